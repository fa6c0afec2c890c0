//! Numbers for sets, so that rows can be keyed by a set.

use std::ops::Range;

use super::blocks::{self, Block};
use super::{KeyMap, Roomy, Set};

/// A set with no more elements than this has no parts. Tests divide small sets too.
const UNDIVIDED: usize = if cfg!(test) { 1 } else { 24 };
/// A set has at most 2^this many parts.
const PART_BITS: u32 = 3;

#[derive(Default)]
pub struct Hubs {
    hubs: Vec<Hub>,
    by_element: KeyMap<1>,
    by_number: KeyMap<1>,
    parts: Vec<u32>,
}

struct Hub {
    set: Set,
    parts: Option<Range<u32>>,
}

impl Hubs {
    #[inline]
    pub fn pack(&mut self, set: Set) -> u32 {
        let (known, key) = match set.single() {
            Some(element) => (&mut self.by_element, element),
            None => (&mut self.by_number, set.number()),
        };
        known.get_or_insert_with([key], || {
            self.hubs.roomy().push(Hub { set, parts: set.single().map(|_| 0..0) });
            self.hubs.len() as u32 - 1
        })
    }

    #[inline]
    pub fn set(&self, hub: u32) -> Set {
        self.hubs[hub as usize].set
    }

    pub fn sets(&self) -> impl Iterator<Item = Set> {
        self.hubs.iter().map(|hub| hub.set)
    }

    /// Positions for [`Self::part`].
    #[inline]
    pub fn parts(&mut self, hub: u32, divide: impl FnOnce(Set) -> Vec<Set>) -> Range<u32> {
        self.hubs[hub as usize].parts.clone().unwrap_or_else(|| {
            let start = self.parts.len() as u32;
            for set in divide(self.set(hub)) {
                let part = self.pack(set);
                self.parts.push(part);
            }
            self.hubs[hub as usize].parts.insert(start..self.parts.len() as u32).clone()
        })
    }

    #[inline]
    pub fn part(&self, position: u32) -> u32 {
        self.parts[position as usize]
    }
}

/// A set from the first word to the last has parts of 2^this many words.
pub fn part_shift([first, last]: [u32; 2]) -> Option<u32> {
    (first ^ last).checked_ilog2().map(|bit| bit - bit % PART_BITS)
}

/// Cuts a large set at fixed ids, as a trie would, so that sets which agree on a range share that part.
pub fn divide(blocks: &[Block]) -> impl Iterator<Item = &[Block]> {
    let ends = blocks.first().zip(blocks.last()).filter(|_| blocks::count(blocks) > UNDIVIDED);
    let shift = ends.and_then(|(first, last)| part_shift([first.index, last.index]));
    shift
        .into_iter()
        .flat_map(move |shift| blocks.chunk_by(move |one, other| one.index >> shift == other.index >> shift))
}
