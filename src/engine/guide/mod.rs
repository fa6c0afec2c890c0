//! What a cheaper analysis, run first, says about where contexts pay. `docs/algorithms.md` has the policy.
//!
//! The choices are made from counts in its fixed point, so they depend neither on the order of
//! evaluation nor on ids.

mod contexts;
mod templates;

use rustc_hash::FxHashMap;

use super::run::{Run, Solution};
use super::store::Set;
pub use contexts::Choice;

#[derive(Default)]
pub struct Guide {
    pub sites: Choice,
    pub objects: Choice,
    blanks: FxHashMap<u32, templates::Blank>,
}

/// The pre-analysis's result.
struct Survey<'a> {
    run: &'a Run<'a>,
    solution: &'a Solution,
    holds: FxHashMap<u32, Set>,
}

impl Survey<'_> {
    fn values_of(&self, var: u32) -> Set {
        self.run.terms.borrow().plain_slot(var).and_then(|slot| self.holds.get(&slot).copied()).unwrap_or_default()
    }
}

impl Guide {
    pub fn new<'a>(run: &'a Run<'a>, solution: &'a Solution) -> Self {
        let holds = solution.rows("Holds").into_iter().flat_map(|rows| rows.iter());
        let holds = holds.filter_map(|(slot, values)| Some((*slot.first()?, values?))).collect();
        let survey = Survey { run, solution, holds };
        let [sites, objects] = contexts::choose(&survey);
        let blanks = solution.edges().map(|(site, _)| (site as u32, templates::blank(&survey, site as u32))).collect();
        Self { sites, objects, blanks }
    }

    /// The positions of a site's templates, in order, each with its only class or `BLANK`.
    pub fn blank(&self, site: u32) -> &[(u32, u32)] {
        self.blanks.get(&site).map_or(&[], |blank| blank)
    }
}
