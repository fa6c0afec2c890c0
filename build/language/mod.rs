//! The language of `rules/*.dl`: crepe's syntax, with includes and typed functions.

pub mod ast;
mod check;
mod load;
pub mod mistake;
mod parse;
pub mod strata;

use std::path::Path;

use ast::RuleSet;
use mistake::Mistake;

/// Reads the rule file at `path` with all that it includes, and checks it against `schema`.
pub fn read(schema: &Path, path: &Path) -> Result<RuleSet, Vec<Mistake>> {
    let rules = load::load(schema, path).map_err(|mistake| vec![mistake])?;
    let mistakes = check::check(&rules);
    if mistakes.is_empty() { Ok(rules) } else { Err(mistakes) }
}
