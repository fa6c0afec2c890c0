//! Prints a [`Trace`](crate::trace::Trace): its rounds, its proofs and its relations.

mod proof;
mod records;
mod relations;
mod rounds;
mod tree;

pub use proof::Proofs;
pub use relations::{Catalogue, Listing, souffle_declarations, tab_separated};
pub use rounds::Rounds;

pub(crate) use proof::ProofStep;
pub(crate) use records::{RelationRecord, RuleRecord};

use std::io::{self, Write};

use itertools::Itertools;

use crate::report::printable;
use crate::trace::Rule;

/// Notes start in one column, unless a fact is wider than this.
const WIDEST_FACT: usize = 64;

/// The column in which notes start, after texts of these widths.
fn notes_column(widths: impl Iterator<Item = usize>) -> usize {
    widths.filter(|&width| width <= WIDEST_FACT).max().unwrap_or(0)
}

/// Each of the rules once, in order.
fn distinct<'t>(rules: impl Iterator<Item = Rule<'t>>) -> Vec<Rule<'t>> {
    rules.unique_by(|rule| rule.number()).sorted_by_key(|rule| rule.number()).collect()
}

/// Spells out the rules that the text above cites by number.
fn legend(rules: &[Rule], out: &mut impl Write) -> io::Result<()> {
    if !rules.is_empty() {
        writeln!(out)?;
    }
    rules.iter().try_for_each(|rule| {
        let file = rule.file().rsplit(['/', '\\']).next().unwrap_or_default();
        let line = format!("rule {:<2}  {rule}  // {file}:{}", rule.number(), rule.line());
        writeln!(out, "{}", printable(&line))
    })
}
