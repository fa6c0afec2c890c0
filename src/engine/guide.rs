//! What a cheaper analysis, run first, says about where contexts pay.
//!
//! The choices are made from its fixed point, so they do not depend on the order of evaluation.

use rustc_hash::{FxHashMap, FxHashSet};

use super::run::{Run, Solution};
use super::store::Set;
use super::terms::BLANK;

/// An argument with more classes than this is megamorphic, and gets no templates of its own.
const MOST_CLASSES: usize = 8;
/// One call makes no more templates than this; the arguments with the fewest classes come first.
const MOST_TEMPLATES: usize = 64;

#[derive(Default)]
pub struct Guide {
    without_contexts: FxHashSet<u32>,
    /// By site: positions in order, each with its only class or [`BLANK`].
    blanks: FxHashMap<u32, Vec<(u32, u32)>>,
}

impl Guide {
    pub fn new(run: &Run, solution: &Solution) -> Self {
        let holds = solution.rows("Holds").into_iter().flat_map(|rows| rows.iter());
        let holds: FxHashMap<u32, Set> = holds.map(|(slot, values)| (slot[0], values.unwrap_or_default())).collect();
        let values_of = |var: u32| {
            run.terms.borrow().plain_slot(var).and_then(|slot| holds.get(&slot).copied()).unwrap_or_default()
        };
        let sites = solution.edges().map(|(site, _)| site as u32);
        Self {
            without_contexts: FxHashSet::default(),
            blanks: sites.map(|site| (site, blank(run, site, &values_of))).collect(),
        }
    }

    pub fn keeps_contexts(&self, body: u32) -> bool {
        !self.without_contexts.contains(&body)
    }

    pub fn blank(&self, site: u32) -> &[(u32, u32)] {
        self.blanks.get(&site).map_or(&[], Vec::as_slice)
    }
}

fn blank(run: &Run, site: u32, values_of: &impl Fn(u32) -> Set) -> Vec<(u32, u32)> {
    let passed = run.facts.receiver_rows(site).map(|[var]| [0, var]).into_iter().chain(run.facts.actual_rows(site));
    let count = |values: Set| run.sets.elements(values).take(MOST_CLASSES + 1).count();
    let mut passed: Vec<_> = passed.map(|[position, var]| (count(values_of(var)), position, values_of(var))).collect();
    passed.sort_unstable_by_key(|&(classes, position, _)| (classes, position));
    let (mut templates, mut positions) = (1, Vec::new());
    for (classes, position, values) in passed {
        if let Some(only) = values.single() {
            positions.push((position, run.class_of(only)));
        } else if (2..=MOST_CLASSES).contains(&classes) && templates * (classes + 1) <= MOST_TEMPLATES {
            templates *= classes + 1;
            positions.push((position, BLANK));
        }
    }
    positions.sort_unstable();
    positions
}
