//! Hash-consed sets. An analysis meets the same few sets again and again, so each is stored once,
//! and the result of an operation on two of them is remembered.

use std::cell::{OnceCell, RefCell};
use std::hash::BuildHasher;
use std::rc::Rc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Holder;
use super::blocks::{self, Accumulator, Block};
use super::hubs::{self, Hubs};
use super::keys::FIRST_ROWS;
use super::ranges::Ranges;
use super::recent::Recent;

/// A set of ids. Equal sets are equal numbers; a set of one element is that element, tagged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set(u32);

impl Set {
    pub const EMPTY: Self = Self(0);
    const SINGLE: u32 = 1 << 31;

    #[inline]
    pub fn of(element: u32) -> Self {
        Self(element | Self::SINGLE)
    }

    /// The element, if there is exactly one.
    #[inline]
    pub fn single(self) -> Option<u32> {
        (self.0 >= Self::SINGLE).then_some(self.0 & !Self::SINGLE)
    }

    #[inline]
    pub fn non_empty(self) -> Option<Self> {
        (self != Self::EMPTY).then_some(self)
    }

    #[inline]
    pub fn number(self) -> u32 {
        self.0
    }

    /// The set that has this [`Self::number`].
    #[inline]
    pub fn numbered(number: u32) -> Self {
        Self(number)
    }

    /// Where a set of several elements is stored.
    #[inline]
    fn slot(self) -> Option<usize> {
        (self.0.wrapping_sub(1) < Self::SINGLE - 1).then(|| self.0 as usize - 1)
    }
}

/// Below this many blocks (48 MB), freeing sets costs more than it gives.
const SPARE_BLOCKS: usize = 4 << 20;
/// A remembered result weighs about this many blocks.
const RESULT_WEIGHT: usize = 3;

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

#[derive(Default)]
struct Pool {
    /// A set that is in `ranged` gets blocks only when an operation needs them.
    stored: Vec<OnceCell<Rc<[Block]>>>,
    ranged: FxHashMap<Set, Ranges>,
    by_content: HashTable<(u64, Set)>,
    free: Vec<Set>,
    /// The blocks that the last collection kept, and those made since.
    kept: usize,
    made: usize,
}

impl Pool {
    #[inline]
    fn blocks<'a>(&'a self, set: Set, spare: &'a mut Option<Block>) -> &'a [Block] {
        *spare = set.single().map(Block::of);
        set.slot().map_or(spare.as_slice(), |slot| self.stored[slot].get_or_init(|| self.expand(set)))
    }

    #[cold]
    fn expand(&self, set: Set) -> Rc<[Block]> {
        self.ranged[&set].blocks().into()
    }

    /// Combines the sets in turn, if one is stored as ranges and the others have few.
    #[inline]
    fn combine(&mut self, sets: &[Set], keeps: fn(bool, bool) -> bool) -> Option<Set> {
        if self.ranged.is_empty() || !sets.iter().any(|set| self.ranged.contains_key(set)) {
            return None;
        }
        let ranges = |set: Set| self.ranged.get(&set).cloned().or_else(|| Ranges::of(self.blocks(set, &mut None)));
        let next =
            |all: Ranges, &set: &Set| Some(all.combine(&ranges(set)?, keeps)).filter(Ranges::are_worth_combining);
        let all = sets[1..].iter().try_fold(ranges(sets[0])?, next)?;
        Some(self.intern_ranges(all))
    }

    fn intern_ranges(&mut self, ranges: Ranges) -> Set {
        if !ranges.are_long() {
            return self.intern(&mut ranges.blocks());
        }
        let hash = FxBuildHasher.hash_one(&ranges);
        let same = |&(other, set): &(u64, Set)| other == hash && self.ranged.get(&set) == Some(&ranges);
        self.by_content.find(hash, same).map(|&(_, set)| set).unwrap_or_else(|| {
            let set = self.allot(hash);
            self.ranged.insert(set, ranges);
            set
        })
    }

    fn allot(&mut self, hash: u64) -> Set {
        if self.stored.is_empty() {
            self.stored.reserve(FIRST_ROWS);
            self.by_content.reserve(FIRST_ROWS, |&(hash, _)| hash);
        }
        let set = self.free.pop().unwrap_or_else(|| {
            self.stored.push(OnceCell::new());
            Set(self.stored.len() as u32)
        });
        self.by_content.insert_unique(hash, (hash, set), |&(hash, _)| hash);
        self.made += 2 * RESULT_WEIGHT;
        set
    }

    /// The set with the blocks in `scratch`, which is left empty.
    fn intern(&mut self, scratch: &mut Vec<Block>) -> Set {
        let set = match scratch[..] {
            [] => Set::EMPTY,
            [mut block] if block.bits.is_power_of_two() => Set::of(block.pop()),
            _ => self.find_or_store(scratch),
        };
        scratch.clear();
        set
    }

    /// The same if the set may well be one of `wholes`, which saves the search.
    #[inline]
    fn intern_part_of(&mut self, wholes: &[Set], scratch: &mut Vec<Block>) -> Set {
        let same = wholes.iter().copied().find(|&whole| self.blocks(whole, &mut None) == &scratch[..]);
        same.inspect(|_| scratch.clear()).unwrap_or_else(|| self.intern(scratch))
    }

    fn find_or_store(&mut self, blocks: &[Block]) -> Set {
        if let Some(ranges) = Ranges::if_long(blocks) {
            return self.intern_ranges(ranges);
        }
        let hash = blocks::hash(blocks);
        let same = |&(other, set): &(u64, Set)| other == hash && self.blocks(set, &mut None) == blocks;
        if let Some(&(_, set)) = self.by_content.find(hash, same) {
            return set;
        }
        let set = self.allot(hash);
        self.stored[set.0 as usize - 1] = OnceCell::from(Rc::from(blocks));
        self.made += blocks.len();
        set
    }
}

impl Sets {
    pub fn swap(&self, other: &Self) {
        self.0.swap(&other.0);
    }

    #[inline]
    pub fn contains(&self, set: Set, element: u32) -> bool {
        let pool = &self.0.borrow().pool;
        match set.slot().map(|slot| pool.stored[slot].get()) {
            None => set.single() == Some(element),
            Some(Some(blocks)) => blocks::contains(blocks, element),
            Some(None) => pool.ranged[&set].contains(element),
        }
    }

    /// How many elements the set has.
    pub fn size(&self, set: Set) -> usize {
        let pool = &self.0.borrow().pool;
        let count = || blocks::count(pool.blocks(set, &mut None));
        pool.ranged.get(&set).map_or_else(count, Ranges::size)
    }

    /// Whether the set is a few long ranges of ids.
    #[inline]
    pub fn is_ranged(&self, set: Set) -> bool {
        set.single().is_none() && self.0.borrow().pool.ranged.contains_key(&set)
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
        let pool = &self.0.borrow().pool;
        Some(pool.stored[set.slot()?].get().cloned().unwrap_or_else(|| pool.expand(set)))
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
            pool.made += RESULT_WEIGHT + sets.len() / 3;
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
        let positions = hubs.parts(hub, |set| {
            if let Some(ranges) = pool.ranged.get(&set).cloned() {
                let parts = hubs::part_shift(ranges.words()).into_iter().flat_map(|shift| ranges.cut(shift));
                return parts.map(|part| pool.intern_ranges(part)).collect();
            }
            let stored = set.slot().and_then(|slot| pool.stored[slot].get().cloned()).unwrap_or_default();
            let part = |blocks: &[Block]| {
                scratch.extend_from_slice(blocks);
                pool.intern(scratch)
            };
            hubs::divide(&stored).map(part).collect()
        });
        positions.map(|position| self.0.borrow().hubs.part(position))
    }

    /// Counts results that are remembered elsewhere towards the next collection.
    pub(super) fn remembered(&self, results: usize) {
        self.0.borrow_mut().pool.made += results * RESULT_WEIGHT;
    }

    #[inline]
    pub fn is_crowded(&self) -> bool {
        let pool = &self.0.borrow().pool;
        pool.made > pool.kept.max(SPARE_BLOCKS)
    }

    /// Frees the sets that no holder keeps. No other set may be in use.
    pub fn free_unused(&self, holders: &[&dyn Holder]) {
        let State { pool, intersections, additions, unions, hubs, .. } = &mut *self.0.borrow_mut();
        intersections.clear();
        additions.clear();
        unions.clear();
        let mut used = vec![false; pool.stored.len()];
        let mut keep = |set: Set| set.slot().into_iter().for_each(|slot| used[slot] = true);
        hubs.sets().for_each(&mut keep);
        holders.iter().for_each(|holder| holder.trace(&mut keep));
        pool.by_content.retain(|&mut (_, set)| {
            let slot = set.0 as usize - 1;
            if !used[slot] {
                pool.stored[slot].take();
                pool.free.push(set);
            }
            used[slot]
        });
        pool.ranged.retain(|set, _| used[set.0 as usize - 1]);
        let blocks: usize = pool.stored.iter().filter_map(OnceCell::get).map(|blocks| blocks.len()).sum();
        pool.kept = blocks + pool.by_content.len() * 2 * RESULT_WEIGHT;
        pool.made = 0;
    }
}
