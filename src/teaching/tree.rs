//! Draws proofs as trees.

use std::collections::VecDeque;
use std::io::{self, Write};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::notes_column;
use crate::report::printable;
use crate::trace::{Fact, Premise};

/// A deeper fact gets a tree of its own, so that the text grows only as fast as the proof.
const DEEPEST: usize = 16;

/// Writes the proof of each root. A fact's premises are written once, however often it is used.
pub fn write<'t>(roots: &[Fact<'t>], note: impl Fn(Fact) -> String, out: &mut impl Write) -> io::Result<()> {
    let (mut roots, mut proved) = (roots.iter().copied().collect::<VecDeque<_>>(), FxHashSet::default());
    let mut separator = "";
    while let Some(root) = roots.pop_front() {
        let mut lines: Vec<(String, String)> = Vec::new();
        // Each premise with what stands before it, what stands before its own premises, and its depth.
        let mut open = vec![(Premise::Holds(root), String::new(), String::new(), 0)];
        let mut postponed = Vec::new();
        while let Some((premise, branch, trunk, depth)) = open.pop() {
            let note = match premise.fact() {
                None => String::new(),
                Some(fact) if fact.rule().is_none() => note(fact),
                Some(fact) if proved.contains(&fact) => "see above".to_owned(),
                Some(fact) if depth == DEEPEST => {
                    postponed.push(fact);
                    "see below".to_owned()
                }
                Some(fact) => {
                    proved.insert(fact);
                    open.extend(fact.premises().into_iter().rev().enumerate().map(|(from_last, premise)| {
                        let (branch, below) = if from_last == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
                        (premise, format!("{trunk}{branch}"), format!("{trunk}{below}"), depth + 1)
                    }));
                    note(fact)
                }
            };
            lines.push((format!("{branch}{premise}"), note));
        }
        postponed.into_iter().unique().collect_vec().into_iter().rev().for_each(|fact| roots.push_front(fact));

        out.write_all(std::mem::replace(&mut separator, "\n").as_bytes())?;
        let width = notes_column(lines.iter().map(|(fact, _)| fact.chars().count()));
        for (fact, note) in lines {
            writeln!(out, "{}", printable(format!("{fact:width$}  {note}").trim_end()))?;
        }
    }
    Ok(())
}
