//! Keeps the guide's templates up to date from the changes to its `Holds`.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::engine::differential::Diff;
use crate::engine::guide::{Classes, blank};
use crate::engine::run::Run;

#[derive(Default)]
pub struct Counts {
    /// By slot: how many values it has, and their exclusive or, which is the value if it has one.
    slots: Vec<(Diff, u32)>,
    changed: FxHashSet<u32>,
}

impl Counts {
    pub fn note(&mut self, slot: u32, value: u32, diff: Diff) {
        self.slots.resize(self.slots.len().max(slot as usize + 1), (0, 0));
        let (count, mixed) = &mut self.slots[slot as usize];
        *count += diff;
        *mixed ^= if diff % 2 == 0 { 0 } else { value };
        self.changed.insert(slot);
    }

    /// Advises anew on the sites of `edited` bodies and of those whose slots changed. Returns those sites.
    pub fn advise(&mut self, run: &Run, edited: &[u32]) -> Vec<u32> {
        let (facts, terms) = (run.facts, run.terms.borrow());
        let locals = std::mem::take(&mut self.changed).into_iter().map(|slot| terms.var_of(slot));
        let bodies = locals.map(|var| facts.lowered().body_with(var, |span| span.vars).0).chain(edited.iter().copied());
        let sites = bodies.unique().flat_map(|body| facts.site_in_rows(body)).map(|[site]| site).collect_vec();
        let classes = |var: u32| {
            let (count, mixed) =
                terms.plain_slot(var).and_then(|slot| self.slots.get(slot as usize).copied()).unwrap_or_default();
            if count == 1 { Classes::Only(run.class_of(mixed)) } else { Classes::Count(count as usize) }
        };
        sites.iter().for_each(|&site| facts.guide.borrow_mut().set_blank(site, blank(facts, site, classes)));
        sites
    }
}
