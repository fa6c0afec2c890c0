//! Plain listings of a graph's methods and calls.

use std::io::{self, Write};

use rayon::prelude::*;

use super::{Names, printable, printable_name};
use crate::graph::{CallGraph, CallSite, View};
use crate::program::{CallKind, Target};

/// Writes each method in view on a line, sorted by name.
pub fn graph_methods(view: &View, out: &mut impl Write) -> io::Result<()> {
    let nodes: Vec<_> = view.nodes().collect();
    let mut lines: Vec<_> = nodes.into_par_iter().with_min_len(1024).map(printable_name).collect();
    lines.sort();
    lines.iter().try_for_each(|name| line(b"", name.as_bytes(), out))
}

/// Writes each method in view, and under it its call sites with their targets.
pub fn graph_text(view: &View, out: &mut impl Write) -> io::Result<()> {
    let (graph, names) = (view.graph(), Names::new(view.graph()));
    for caller in view.callers() {
        line(b"", names.of(caller), out)?;
        for site in view.sites(caller) {
            describe(graph, site, out)?;
            let (end, indent): (&[u8], &[u8]) = match site.targets().len() {
                0 => (b": -\n", b""),
                1 => (b":", b" "),
                _ => (b":\n", b"    "),
            };
            out.write_all(end)?;
            view.targets(site).try_for_each(|target| line(indent, names.of(target), out))?;
        }
    }
    Ok(())
}

fn line(indent: &[u8], name: &[u8], out: &mut impl Write) -> io::Result<()> {
    [indent, name, b"\n"].iter().try_for_each(|part| out.write_all(part))
}

fn describe(graph: &CallGraph, site: CallSite, out: &mut impl Write) -> io::Result<()> {
    let origin = site.origin();
    match origin.line {
        0 => write!(out, "  @{}", origin.offset)?,
        line => write!(out, "  line {line} @{}", origin.offset)?,
    }
    match (site.kind(), site.declared()) {
        (CallKind::Written, Target::Virtual { .. }) if site.targets().len() == 1 => out.write_all(b" virtual"),
        (CallKind::Written, Target::Virtual { declared, selector }) => {
            let (class, selector) = (graph.program().class_name(declared), graph.program().selector_name(selector));
            write!(out, " virtual {}.{}", printable(&class), printable(&selector))
        }
        (CallKind::Written, _) => Ok(()),
        (CallKind::Initialiser, _) => out.write_all(b" initialiser"),
        (CallKind::Runtime, _) => out.write_all(b" runtime"),
        (CallKind::Reflective, _) => out.write_all(b" reflective"),
    }
}
