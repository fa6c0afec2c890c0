//! What a cheaper analysis, run first, says about where contexts pay. `docs/algorithms.md` has the policy.
//!
//! The choices are made from counts in its fixed point, so they depend neither on the order of
//! evaluation nor on ids.

mod contexts;
mod templates;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::facts::Guidance;
use super::run::Run;
use super::store::Set;
use super::tables::Solution;
use crate::program::{Program, Role};
pub use templates::{Classes, blank};

/// One of the things that a guide decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Advice {
    Sites,
    Objects,
    Templates,
}

impl Advice {
    /// What the function or input relation of this name follows.
    pub fn behind(name: &str) -> Option<Self> {
        match name {
            "push" => Some(Self::Sites),
            "history_of" | "allocated" => Some(Self::Objects),
            "blank" | "Varies" => Some(Self::Templates),
            _ => None,
        }
    }

    pub fn for_all<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Self> {
        names.filter_map(Self::behind).sorted().dedup().collect()
    }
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

/// Whether a pre-analysis could make a difference. A program that is all application keeps all contexts.
pub fn is_needed(advice: &[Advice], program: &dyn Program) -> bool {
    let has_library = || program.methods().into_iter().any(|method| program.role(method) == Role::Library);
    advice.contains(&Advice::Templates) || (!advice.is_empty() && has_library())
}

pub fn advise<'a>(advice: &[Advice], run: &'a Run<'a>, solution: &'a Solution) -> Guidance {
    let holds = solution.rows("Holds").into_iter().flat_map(|rows| rows.iter());
    let holds = holds.filter_map(|(slot, values)| Some((*slot.first()?, values?))).collect();
    let (survey, mut guidance) = (Survey { run, solution, holds }, Guidance::default());
    for advice in advice {
        match advice {
            Advice::Sites => guidance.sites = contexts::call_sites(&survey),
            Advice::Objects => guidance.objects = contexts::allocation_sites(&survey),
            Advice::Templates => {
                let (sites, classes) = (run.facts.lowered().sites.len() as u32, |var| templates::classes(&survey, var));
                (0..sites).for_each(|site| guidance.set_blank(site, blank(run.facts, site, classes)));
            }
        }
    }
    guidance
}
