//! The lab's format: each labelled site with its targets, then the reachable bodies.

use std::io::{self, Write};

use super::{Names, printable};
use crate::graph::{Node, View};
use crate::oo::OoProgram;
use crate::program::Program;

/// Writes a view of the graph of `program` in the lab's format.
pub fn lab(program: &OoProgram, view: &View, out: &mut impl Write) -> io::Result<()> {
    let (graph, names) = (view.graph(), Names::new(view.graph()));
    writeln!(out, "=== {}", printable(program.name()))?;
    for site in program.sites() {
        let caller = graph.node(site.method);
        if caller.is_some_and(|caller| !view.shows(caller)) {
            continue;
        }
        let targets = caller.into_iter().flat_map(|caller| view.targets(caller.site(site.call)));
        line(site.label, targets, &names, out)?;
    }
    line("reachable", view.nodes(), &names, out)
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
