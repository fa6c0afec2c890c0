//! The lab's format: each labelled site with its targets, then the reachable bodies.

use std::io::{self, Write};

use super::{Names, printable};
use crate::graph::{CallGraph, Node};
use crate::oo::OoProgram;
use crate::program::Program;

/// Writes `graph`, which is of `program`, in the lab's format.
pub fn lab(program: &OoProgram, graph: &CallGraph, out: &mut impl Write) -> io::Result<()> {
    let names = Names::new(graph);
    writeln!(out, "=== {}", printable(program.name()))?;
    for site in program.sites() {
        let targets = graph.node(site.method).into_iter().flat_map(|caller| caller.site(site.call).targets());
        line(site.label, targets, &names, out)?;
    }
    line("reachable", graph.nodes(), &names, out)
}

fn line<'g>(label: &str, nodes: impl Iterator<Item = Node<'g>>, names: &Names, out: &mut impl Write) -> io::Result<()> {
    out.write_all(label.as_bytes())?;
    out.write_all(b":")?;
    let mut end: &[u8] = b" -\n";
    for node in nodes {
        out.write_all(b" ")?;
        out.write_all(names.of(node))?;
        end = b"\n";
    }
    out.write_all(end)
}
