//! The mechanical rewriting that makes rules fast. It knows no relation by name.
//!
//! 1. [`normalise`] flattens terms, and gives every lookup its `Given` columns.
//! 2. [`unfold`] removes tables that only restate another.
//! 3. [`plan`] cuts rules until each joins at most two growing tables, and keeps `Many` columns
//!    as sets for as long as it can.
//! 4. [`emit`] writes one crepe rule for each table that can set a rule off, with [`clauses`].

mod clauses;
mod emit;
mod ir;
mod normalise;
mod plan;
mod unfold;

use crate::language::ast::RuleSet;

/// The body of a Rust module whose `solve` evaluates `rules`.
pub fn compile(rules: &RuleSet) -> String {
    emit::emit(&plan::plan(unfold::unfold(normalise::normalise(rules))))
}
