//! The mechanical rewriting that makes rules fast. It knows no relation by name.
//!
//! 1. [`normalise`] flattens terms, and gives every lookup its `Given` columns.
//! 2. [`unfold`] removes tables that only restate another.
//! 3. [`plan()`] cuts rules until each joins at most two growing tables, and keeps `Many` columns
//!    as sets for as long as it can. [`share`] merges the parts that come out alike.
//! 4. [`schedule()`] orders the tables, and [`lower`] writes each rule as [`loops`]. They note the [`shapes`]
//!    of recursion that the engine has short cuts for.

pub mod ir;
pub mod loops;
mod lower;
mod normalise;
mod plan;
mod schedule;
mod shapes;
mod share;
mod unfold;

pub use plan::plan;
pub use schedule::schedule;

use super::ast::RuleSet;

/// The rules as flat steps, of which any number may read a growing table.
pub fn flatten(rules: &RuleSet) -> ir::Program {
    unfold::unfold(normalise::normalise(rules))
}

/// The rules as they run on the engine's tables and sets.
pub fn tune(rules: &RuleSet) -> loops::Loops {
    schedule(&plan(shapes::test_before_inheriting(flatten(rules))))
}

/// The position of `item` in `list`, to which it is added if it is new.
pub fn position_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
