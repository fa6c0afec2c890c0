//! The language of `rules/*.dl`: crepe's syntax, with includes and typed functions.
//!
//! The build script compiles this module too, so it uses nothing else of the crate but `text`.

pub mod ast;
pub mod check;
pub mod files;
pub mod limits;
mod load;
pub mod mistake;
mod parse;
pub mod strata;
pub mod tuning;

use ast::RuleSet;
use files::{Files, Found};
use mistake::Mistake;

/// The declarations that every rule file starts with.
pub const SCHEMA: &str = "rules/shared/schema.dl";

/// What a rule file is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It derives a graph.
    Algorithm,
    /// It answers a question.
    Query,
}

/// Reads `file` with all that it includes, and checks it against the [`SCHEMA`].
pub fn read(files: &mut Files, file: Found, purpose: Purpose) -> Result<RuleSet, Vec<Mistake>> {
    let rules = load::load(files, file).map_err(|mistake| vec![mistake])?;
    let mistakes = check::check(&rules, purpose == Purpose::Algorithm);
    if mistakes.is_empty() { Ok(rules) } else { Err(mistakes) }
}
