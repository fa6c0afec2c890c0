//! Stores each distinct set once, as [`blocks`] or as [`Ranges`].

use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::rc::Rc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::blocks::{self, Block};
use super::ranges::Ranges;
use super::room::FIRST_ROWS;
use super::{Set, hubs};

/// Below this many blocks (48 MB), freeing sets costs more than it gives.
const SPARE_BLOCKS: usize = 4 << 20;
/// A remembered result weighs about this many blocks.
const RESULT_WEIGHT: usize = 3;

#[derive(Default)]
pub struct Pool {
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
    pub fn blocks<'a>(&'a self, set: Set, spare: &'a mut Option<Block>) -> &'a [Block] {
        *spare = set.single().map(Block::of);
        set.slot().map_or(spare.as_slice(), |slot| self.stored[slot].get_or_init(|| self.expand(set)))
    }

    #[cold]
    fn expand(&self, set: Set) -> Rc<[Block]> {
        self.ranged[&set].blocks().into()
    }

    /// Combines the sets in turn, if one is stored as ranges and the others have few.
    #[inline]
    pub fn combine(&mut self, sets: &[Set], keeps: fn(bool, bool) -> bool) -> Option<Set> {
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
            Set::numbered(self.stored.len() as u32)
        });
        self.by_content.insert_unique(hash, (hash, set), |&(hash, _)| hash);
        self.made += 2 * RESULT_WEIGHT;
        set
    }

    /// The set with the blocks in `scratch`, which is left empty.
    pub fn intern(&mut self, scratch: &mut Vec<Block>) -> Set {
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
    pub fn intern_part_of(&mut self, wholes: &[Set], scratch: &mut Vec<Block>) -> Set {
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
        self.stored[set.number() as usize - 1] = OnceCell::from(Rc::from(blocks));
        self.made += blocks.len();
        set
    }

    #[inline]
    pub fn contains(&self, set: Set, element: u32) -> bool {
        match set.slot().map(|slot| self.stored[slot].get()) {
            None => set.single() == Some(element),
            Some(Some(blocks)) => blocks::contains(blocks, element),
            Some(None) => self.ranged[&set].contains(element),
        }
    }

    #[inline]
    pub fn size(&self, set: Set) -> usize {
        self.ranged.get(&set).map_or_else(|| blocks::count(self.blocks(set, &mut None)), Ranges::size)
    }

    #[inline]
    pub fn is_ranged(&self, set: Set) -> bool {
        self.ranged.contains_key(&set)
    }

    #[inline]
    pub fn stored(&self, set: Set) -> Option<Rc<[Block]>> {
        Some(self.stored[set.slot()?].get().cloned().unwrap_or_else(|| self.expand(set)))
    }

    /// The parts of a large set; none for a small one.
    pub fn divide(&mut self, set: Set, scratch: &mut Vec<Block>) -> Vec<Set> {
        if let Some(ranges) = self.ranged.get(&set).cloned() {
            let parts = hubs::part_shift(ranges.words()).into_iter().flat_map(|shift| ranges.cut(shift));
            return parts.map(|part| self.intern_ranges(part)).collect();
        }
        let stored = self.stored(set).unwrap_or_default();
        let part = |blocks: &[Block]| {
            scratch.extend_from_slice(blocks);
            self.intern(scratch)
        };
        hubs::divide(&stored).map(part).collect()
    }

    /// Counts remembered results, and the sets that they are remembered by, towards the next collection.
    #[inline]
    pub fn remembered(&mut self, results: usize, keys: usize) {
        self.made += results * RESULT_WEIGHT + keys / 3;
    }

    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.made > self.kept.max(SPARE_BLOCKS)
    }

    /// Frees all sets but those that `trace` reports.
    pub fn keep_only(&mut self, trace: impl FnOnce(&mut dyn FnMut(Set))) {
        let mut used = vec![false; self.stored.len()];
        trace(&mut |set| set.slot().into_iter().for_each(|slot| used[slot] = true));
        self.by_content.retain(|&mut (_, set)| {
            let slot = set.number() as usize - 1;
            if !used[slot] {
                self.stored[slot].take();
                self.free.push(set);
            }
            used[slot]
        });
        self.ranged.retain(|set, _| used[set.number() as usize - 1]);
        let blocks: usize = self.stored.iter().filter_map(OnceCell::get).map(|blocks| blocks.len()).sum();
        self.kept = blocks + self.by_content.len() * 2 * RESULT_WEIGHT;
        self.made = 0;
    }
}
