//! Which classes inherit alike or are subtypes alike, so that a rule need not ask each of them.
//!
//! Classes get positions in the preorder of `Extends`. The classes that define a selector then cut the positions
//! into stretches, in each of which all classes have the same nearest definer.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Run;
use crate::engine::store::{Answers, Samples, Set};
use crate::program::span::Span;
use crate::program::subtyping::subtrees;
use crate::program::{Class, Selector};

/// Up to this many classes, in a program or a set, it is faster to ask each. Tests take no short cut.
const FEW: usize = if cfg!(test) { 1 } else { 48 };
/// The same for a set with this many elements for each stretch.
const PER_STRETCH: usize = if cfg!(test) { 0 } else { 4 };
/// So many answers that are remembered cost as much as one question to the program.
const READS_PER_QUESTION: usize = 16;

#[derive(Default)]
pub struct Lineage {
    /// How often an inherited relation was read before the first definers were listed.
    reads: Cell<usize>,
    /// The positions of each class and its descendants. Its own is the first.
    subtrees: OnceCell<Vec<Span>>,
    /// Indexed by selector, once asked for. `None` within if the program cannot list the definers.
    by_selector: RefCell<Vec<Option<Option<Range<u32>>>>>,
    stretches: RefCell<Vec<Stretch>>,
    /// By hub, and whether its elements are values or classes.
    hulls: RefCell<FxHashMap<(u32, bool), Hull>>,
}

/// The positions between which a set lies, and one of its elements.
#[derive(Clone, Copy)]
struct Hull {
    lowest: u32,
    highest: u32,
    sample: u32,
}

/// The positions from `start` to that of the next stretch.
#[derive(Clone, Copy)]
struct Stretch {
    start: u32,
    definer: Option<Class>,
}

impl Run<'_> {
    /// The same question, for an ancestor if the classes up to that one do not define the selector. `None` if no
    /// class from here up does.
    #[inline]
    pub fn skip_to_definer(&self, [class, selector]: [u32; 2]) -> Option<[u32; 2]> {
        let Some(stretches) = self.stretches(selector) else { return Some([class, selector]) };
        let found = self.stretch_at(&stretches, self.position(class, false));
        self.lineage.stretches.borrow()[found].definer.map(|definer| [definer.0, selector])
    }

    /// Cuts a set of classes or values into parts that inherit alike, unless it is as fast to ask each element.
    pub fn heirs(&self, set: Set, selector: u32, are_values: bool) -> Option<Samples> {
        let stretches = self.stretches(selector)?;
        let is_large = self.sets.size(set) > FEW.max(PER_STRETCH * stretches.len());
        is_large.then(|| self.samples(set, are_values, &|position| self.stretch_at(&stretches, position)))
    }

    /// Cuts a set of values into parts whose classes are all in `classes` or all outside. That takes whole runs of
    /// positions on one side, and pays only if the ids on the other follow a pattern too.
    #[inline]
    pub fn members<'s, const N: usize>(
        &self,
        values: Set,
        classes: impl FnOnce() -> Answers<'s, N>,
    ) -> Option<Samples> {
        if !self.sets.is_ranged(values) {
            return None;
        }
        let mut bounds = Vec::new();
        for (_, piece) in classes() {
            let Hull { lowest, highest, .. } = self.hull(self.sets.pack(piece), false);
            if self.sets.size(piece) <= (highest - lowest) as usize {
                return None;
            }
            bounds.push([lowest, highest + 1]);
        }
        bounds.sort_unstable();
        bounds.dedup_by(|next, run| (next[0] <= run[1]).then(|| run[1] = run[1].max(next[1])).is_some());
        Some(self.samples(values, true, &|position| bounds.as_flattened().partition_point(|&bound| bound <= position)))
    }

    /// Divides a set until each part lies in one stretch of positions.
    fn samples(&self, set: Set, are_values: bool, stretch: &dyn Fn(u32) -> usize) -> Samples {
        let (mut samples, mut open) = (Samples::new(), vec![self.sets.pack(set)]);
        while let Some(hub) = open.pop() {
            let (part, hull, before) = (self.sets.unpack(hub), self.hull(hub, are_values), open.len());
            if stretch(hull.lowest) == stretch(hull.highest) {
                samples.push((hull.sample, part));
                continue;
            }
            open.extend(self.sets.parts(hub));
            if open.len() == before {
                let elements = self.sets.elements(part);
                for (_, alike) in &elements.chunk_by(|&element| stretch(self.position(element, are_values))) {
                    let alike: SmallVec<[u32; 64]> = alike.collect();
                    samples.push((alike[0], self.sets.collect(alike.into_iter())));
                }
            }
        }
        samples
    }

    fn hull(&self, hub: u32, are_values: bool) -> Hull {
        let known = self.lineage.hulls.borrow().get(&(hub, are_values)).copied();
        known.unwrap_or_else(|| {
            let join = |one: Hull, other: Hull| Hull {
                lowest: one.lowest.min(other.lowest),
                highest: one.highest.max(other.highest),
                ..one
            };
            let of_element = |sample| {
                let position = self.position(sample, are_values);
                Hull { lowest: position, highest: position, sample }
            };
            let hull = (self.sets.parts(hub).map(|part| self.hull(part, are_values)).reduce(join))
                .or_else(|| self.sets.elements(self.sets.unpack(hub)).map(of_element).reduce(join))
                .expect("rules see no empty set");
            self.lineage.hulls.borrow_mut().insert((hub, are_values), hull);
            hull
        })
    }

    fn position(&self, element: u32, is_value: bool) -> u32 {
        self.subtrees()[if is_value { self.class_of(element) } else { element } as usize].start
    }

    fn stretch_at(&self, stretches: &Range<u32>, position: u32) -> usize {
        let own = &self.lineage.stretches.borrow()[stretches.start as usize..stretches.end as usize];
        stretches.start as usize + own.partition_point(|stretch| stretch.start <= position) - 1
    }

    #[inline]
    fn stretches(&self, selector: u32) -> Option<Range<u32>> {
        if self.facts.class_count() <= FEW {
            return None;
        }
        let reads = self.lineage.reads.get();
        if self.facts.definitions_sought() + reads / READS_PER_QUESTION < self.facts.definers_cost {
            self.lineage.reads.set(reads + 1);
            return None;
        }
        let known = self.lineage.by_selector.borrow().get(selector as usize).cloned().flatten();
        known.unwrap_or_else(|| self.learn(selector))
    }

    #[inline(never)]
    fn learn(&self, selector: u32) -> Option<Range<u32>> {
        let stretches = self.facts.program.definers(Selector(selector)).map(|definers| {
            let all = &mut *self.lineage.stretches.borrow_mut();
            let start = all.len() as u32;
            cut(definers, self.subtrees(), all);
            start..all.len() as u32
        });
        let by_selector = &mut *self.lineage.by_selector.borrow_mut();
        by_selector.resize(by_selector.len().max(selector as usize + 1), None);
        by_selector[selector as usize].insert(stretches).clone()
    }

    fn subtrees(&self) -> &[Span] {
        self.lineage.subtrees.get_or_init(|| {
            let classes = self.facts.program.classes();
            // Children come in the order of their ids, so that a run of ids is often a run of positions.
            subtrees(&(0..classes.len()).map(Class::at).collect_vec(), |class| classes[class.index()].parent)
        })
    }
}

/// Appends stretches that start at position 0. Of those with one start, the last counts.
fn cut(mut definers: Vec<Class>, subtrees: &[Span], stretches: &mut Vec<Stretch>) {
    definers.sort_unstable_by_key(|class| subtrees[class.index()].start);
    definers.dedup();
    stretches.push(Stretch { start: 0, definer: None });
    let mut above = Vec::new();
    for next in definers.into_iter().map(Some).chain([None]) {
        let start = next.map_or(u32::MAX, |class| subtrees[class.index()].start);
        while let Some(ended) = above.pop_if(|class: &mut Class| subtrees[class.index()].end <= start) {
            stretches.push(Stretch { start: subtrees[ended.index()].end, definer: above.last().copied() });
        }
        above.extend(next);
        stretches.extend(next.map(|_| Stretch { start, definer: next }));
    }
}
