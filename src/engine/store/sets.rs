//! Hash-consed sets. An analysis meets the same few sets again and again, so each is stored once,
//! and the result of an operation on two of them is remembered.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::blocks::{self, Accumulator, Block};
use super::hubs::Hubs;
use super::pool::Pool;
use super::recent::Recent;
use super::{Holder, Set};

#[derive(Default)]
pub struct Sets(RefCell<State>);

#[derive(Default)]
struct State {
    pool: Pool,
    scratch: Vec<Block>,
    accumulator: Accumulator,
    intersections: Recent<Set>,
    additions: Recent<(Set, Set)>,
    unions: FxHashMap<Box<[Set]>, Set>,
    hubs: Hubs,
}

impl Sets {
    pub fn swap(&self, other: &Self) {
        self.0.swap(&other.0);
    }

    #[inline]
    pub fn contains(&self, set: Set, element: u32) -> bool {
        self.0.borrow().pool.contains(set, element)
    }

    /// How many elements the set has.
    pub fn size(&self, set: Set) -> usize {
        self.0.borrow().pool.size(set)
    }

    /// Whether the set is a few long ranges of ids.
    #[inline]
    pub fn is_ranged(&self, set: Set) -> bool {
        set.single().is_none() && self.0.borrow().pool.is_ranged(set)
    }

    /// The elements in rising order.
    #[inline]
    pub fn elements(&self, set: Set) -> impl Iterator<Item = u32> + use<> {
        let stored = self.stored(set);
        let (mut block, mut next) = (set.single().map_or(Block { bits: 0, index: 0 }, Block::of), 0);
        std::iter::from_fn(move || {
            if block.bits == 0 {
                block = *stored.as_ref()?.get(next)?;
                next += 1;
            }
            Some(block.pop())
        })
    }

    /// The blocks of a set of several elements.
    #[inline]
    pub(super) fn stored(&self, set: Set) -> Option<Rc<[Block]>> {
        self.0.borrow().pool.stored(set)
    }

    pub(super) fn intern(&self, mut blocks: Vec<Block>) -> Set {
        self.0.borrow_mut().pool.intern(&mut blocks)
    }

    /// The set of these elements, which may repeat.
    pub fn collect(&self, elements: impl Iterator<Item = u32>) -> Set {
        let State { pool, scratch, accumulator, .. } = &mut *self.0.borrow_mut();
        elements.for_each(|element| accumulator.add(&[Block::of(element)]));
        accumulator.drain_into(scratch);
        pool.intern(scratch)
    }

    /// What both sets hold, if anything.
    #[inline]
    pub fn intersect(&self, one: Set, other: Set) -> Option<Set> {
        let (one, other) = (one.min(other), one.max(other));
        match other.single() {
            _ if one == other => one.non_empty(),
            Some(element) => self.contains(one, element).then_some(other),
            None => self.intersect_stored(one, other).non_empty(),
        }
    }

    fn intersect_stored(&self, one: Set, other: Set) -> Set {
        let State { pool, scratch, intersections, .. } = &mut *self.0.borrow_mut();
        intersections.get([one, other], || {
            if let Some(both) = pool.combine(&[one, other], |left, right| left && right) {
                return both;
            }
            blocks::intersection(pool.blocks(one, &mut None), pool.blocks(other, &mut None), scratch);
            pool.intern_part_of(&[one, other], scratch)
        })
    }

    /// The union of `old` and `incoming`, and the part of it that is new.
    #[inline]
    pub fn add(&self, old: Set, incoming: Set) -> (Set, Set) {
        if old == Set::EMPTY {
            (incoming, incoming)
        } else if old == incoming || incoming.single().is_some_and(|element| self.contains(old, element)) {
            (old, Set::EMPTY)
        } else {
            self.add_stored(old, incoming)
        }
    }

    fn add_stored(&self, old: Set, incoming: Set) -> (Set, Set) {
        let State { pool, scratch, additions, .. } = &mut *self.0.borrow_mut();
        additions.get([old, incoming], || {
            if let Some(all) = pool.combine(&[old, incoming], |had, new| had || new)
                && let Some(gained) = pool.combine(&[old, incoming], |had, new| new && !had)
            {
                return (all, gained);
            }
            blocks::mask(pool.blocks(incoming, &mut None), pool.blocks(old, &mut None), |new, had| new & !had, scratch);
            let Some(gained) = pool.intern_part_of(&[incoming], scratch).non_empty() else { return (old, Set::EMPTY) };
            blocks::union(pool.blocks(gained, &mut None), pool.blocks(old, &mut None), scratch);
            (pool.intern(scratch), gained)
        })
    }

    /// The union of `sets`, which are sorted and distinct.
    pub fn union(&self, sets: &[Set]) -> Set {
        let State { pool, scratch, accumulator, unions, .. } = &mut *self.0.borrow_mut();
        let worth_remembering = sets.first().is_some_and(|set| set.single().is_none());
        if let Some(&known) = worth_remembering.then(|| unions.get(sets)).flatten() {
            return known;
        }
        if let Some(union) = pool.combine(sets, |left, right| left || right) {
            return union;
        }
        for &set in sets {
            accumulator.add(pool.blocks(set, &mut None));
        }
        accumulator.drain_into(scratch);
        let union = pool.intern(scratch);
        if worth_remembering {
            unions.insert(sets.into(), union);
            pool.remembered(1, sets.len());
        }
        union
    }

    /// A small number for the set, its hub. The set is then never freed.
    #[inline]
    pub fn pack(&self, set: Set) -> u32 {
        self.0.borrow_mut().hubs.pack(set)
    }

    #[inline]
    pub fn unpack(&self, hub: u32) -> Set {
        self.0.borrow().hubs.set(hub)
    }

    /// The hubs that a large set divides into; none for a small one.
    #[inline]
    pub fn parts(&self, hub: u32) -> impl ExactSizeIterator<Item = u32> {
        let State { pool, scratch, hubs, .. } = &mut *self.0.borrow_mut();
        let positions = hubs.parts(hub, |set| pool.divide(set, scratch));
        positions.map(|position| self.0.borrow().hubs.part(position))
    }

    /// Counts results that are remembered elsewhere towards the next collection.
    pub(super) fn remembered(&self, results: usize) {
        self.0.borrow_mut().pool.remembered(results, 0);
    }

    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.0.borrow().pool.is_crowded()
    }

    /// Frees the sets that no holder keeps. No other set may be in use.
    pub fn free_unused(&self, holders: &[&dyn Holder]) {
        let State { pool, intersections, additions, unions, hubs, .. } = &mut *self.0.borrow_mut();
        intersections.clear();
        additions.clear();
        unions.clear();
        pool.keep_only(|keep| {
            hubs.sets().for_each(&mut *keep);
            holders.iter().for_each(|holder| holder.trace(keep));
        });
    }
}
