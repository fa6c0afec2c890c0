//! Plain listings of a graph's methods and calls.

use std::io::{self, Write};

use super::{Names, printable};
use crate::graph::{CallGraph, CallSite, Node};
use crate::program::{CallKind, Target};

/// How much of a graph a report shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The input's methods, and what they call.
    Application,
    /// Dependencies and the JDK too.
    All,
}

impl Scope {
    /// The methods whose calls are shown.
    pub fn callers<'g>(self, graph: &'g CallGraph) -> impl Iterator<Item = Node<'g>> {
        graph.nodes().filter(move |node| self == Self::All || node.is_application())
    }

    /// The callers and what they call, in the graph's order.
    pub fn nodes<'g>(self, graph: &'g CallGraph) -> impl Iterator<Item = Node<'g>> {
        let mut shown = vec![self == Self::All; graph.nodes().len()];
        if self == Self::Application {
            let mut lists = rustc_hash::FxHashSet::default();
            for caller in self.callers(graph) {
                let unseen = caller.sites().filter(|site| site.targets().len() == 1 || lists.insert(site.list_id()));
                unseen.flat_map(CallSite::targets).chain([caller]).for_each(|node| shown[node.index()] = true);
            }
        }
        graph.nodes().filter(move |node| shown[node.index()])
    }
}

/// Writes each method in `scope` on a line, sorted by name.
pub fn methods(graph: &CallGraph, scope: Scope, out: &mut impl Write) -> io::Result<()> {
    let names = Names::new(graph);
    let mut lines: Vec<&[u8]> = scope.nodes(graph).map(|node| names.of(node)).collect();
    lines.sort();
    lines.into_iter().try_for_each(|name| line(b"", name, out))
}

/// Writes each method in `scope`, and under it its call sites with their targets.
pub fn calls(graph: &CallGraph, scope: Scope, out: &mut impl Write) -> io::Result<()> {
    let names = Names::new(graph);
    for caller in scope.callers(graph) {
        line(b"", names.of(caller), out)?;
        // A modelled call that finds nothing is not a call that the reader could see in the code.
        for site in caller.sites().filter(|site| site.kind() == CallKind::Written || site.targets().len() > 0) {
            describe(graph, site, out)?;
            let (end, indent): (&[u8], &[u8]) = match site.targets().len() {
                0 => (b": -\n", b""),
                1 => (b":", b" "),
                _ => (b":\n", b"    "),
            };
            out.write_all(end)?;
            site.targets().try_for_each(|target| line(indent, names.of(target), out))?;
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
