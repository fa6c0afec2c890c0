//! The lab's table: sites, edges and reachable bodies, by program and analysis.

use std::io::{self, Write};

use super::printable;
use crate::graph::{CallGraph, CallSite, Scope};
use crate::oo::OoProgram;
use crate::program::{CallKind, Target};

/// One very long name should not pad every line.
const WIDEST_COLUMN: usize = 60;

/// The size of one graph.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    /// The call sites whose targets are counted.
    pub sites: usize,
    /// The sum of their numbers of targets.
    pub edges: usize,
    /// The reachable bodies.
    pub reachable: usize,
}

impl Counts {
    /// As the lab counts: every labelled site, reached or not.
    pub fn of_lab(program: &OoProgram, graph: &CallGraph) -> Self {
        let reached = program.sites().filter_map(|site| Some(graph.node(site.method)?.site(site.call)));
        Self {
            sites: program.sites().count(),
            edges: reached.map(|site| site.targets().len()).sum(),
            reachable: graph.nodes().len(),
        }
    }

    /// The virtual call sites in the reachable methods of `scope`.
    pub fn of(graph: &CallGraph, scope: Scope) -> Self {
        let is_virtual =
            |site: &CallSite| site.kind() == CallKind::Written && matches!(site.declared(), Target::Virtual { .. });
        let mut counts = Self::default();
        for caller in scope.callers(graph) {
            counts.reachable += 1;
            for site in caller.sites().filter(is_virtual) {
                counts.sites += 1;
                counts.edges += site.targets().len();
            }
        }
        counts
    }
}

/// One program's line of the table.
#[derive(Debug, Clone)]
pub struct TableRow {
    /// The program's name.
    pub name: String,
    /// One for each analysis.
    pub counts: Vec<Counts>,
}

/// Writes a line for each program and one for their total, under the names of `analyses`.
pub fn table(analyses: &[&str], rows: &[TableRow], out: &mut impl Write) -> io::Result<()> {
    let titles = |what: &'static str| analyses.iter().map(move |name| format!("{name}-{what}"));
    let header = ["program", "sites"].map(String::from).into_iter().chain(titles("edges")).chain(titles("reachable"));
    let mut lines: Vec<Vec<String>> = vec![header.collect()];
    let mut total = vec![0; 1 + 2 * analyses.len()];
    let line = |name: &str, numbers: &[usize]| {
        [printable(name).into_owned()].into_iter().chain(numbers.iter().map(usize::to_string)).collect()
    };
    for TableRow { name, counts } in rows {
        let sites = counts.iter().map(|counts| counts.sites).max();
        let (edges, reachable) =
            (counts.iter().map(|counts| counts.edges), counts.iter().map(|counts| counts.reachable));
        let numbers: Vec<usize> = sites.into_iter().chain(edges).chain(reachable).collect();
        total.iter_mut().zip(&numbers).for_each(|(sum, number)| *sum += number);
        lines.push(line(name, &numbers));
    }
    lines.push(line("TOTAL", &total));
    aligned(&lines, out)
}

/// Writes rows of equal length in columns: the first to the left, and the others to the right.
pub(super) fn aligned(lines: &[Vec<String>], out: &mut impl Write) -> io::Result<()> {
    let width = |column: usize| lines.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..lines[0].len()).map(|column| width(column).min(WIDEST_COLUMN)).collect();
    for cells in lines {
        write!(out, "{:1$}", cells[0], widths[0])?;
        cells.iter().zip(&widths).skip(1).try_for_each(|(cell, &width)| write!(out, "  {cell:>width$}"))?;
        writeln!(out)?;
    }
    Ok(())
}
