//! Says what a graph may miss.

use std::collections::BTreeSet;
use std::io::{self, Write};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::printable;
use crate::CallGraph;
use crate::program::GapKind;

/// What one gap of a kind is called, and several.
fn words(kind: GapKind) -> [&'static str; 2] {
    match kind {
        GapKind::MissingClass => ["missing class", "missing classes"],
        GapKind::MissingMember => ["missing member", "missing members"],
        GapKind::Reflection => ["unresolved reflective site", "unresolved reflective sites"],
        GapKind::Bootstrap => ["unresolved bootstrap", "unresolved bootstraps"],
    }
}

/// How many gaps of each kind `graph` has, in a phrase; `None` if it has none.
pub fn gap_summary(graph: &CallGraph) -> Option<String> {
    // What is missing counts once, however many methods need it.
    let distinct: FxHashSet<_> = graph
        .gaps()
        .map(|(method, gap)| {
            let is_site = matches!(gap.kind, GapKind::Reflection | GapKind::Bootstrap);
            (gap.kind, &gap.subject, is_site.then_some((method, gap.origin)))
        })
        .collect();
    let counts = distinct.iter().map(|&(kind, ..)| kind).sorted().dedup_with_count();
    let phrase = counts.map(|(count, kind)| format!("{count} {}", words(kind)[usize::from(count > 1)])).join(", ");
    (!phrase.is_empty()).then_some(phrase)
}

/// Writes every gap of `graph` on a line, with the place that has it.
pub fn gap_list(graph: &CallGraph, out: &mut impl Write) -> io::Result<()> {
    let gaps = graph
        .gaps()
        .map(|(method, gap)| (gap.kind, &gap.subject, graph.program().method_name(method), gap.origin.line));
    for (kind, subject, method, line) in gaps.collect::<BTreeSet<_>>() {
        let line = if line == 0 { String::new() } else { format!(" line {line}") };
        writeln!(out, "{} {} in {}{line}", words(kind)[0], printable(subject), printable(&method))?;
    }
    Ok(())
}
