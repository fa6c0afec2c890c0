//! Sets that are a few long ranges of ids. A chain of classes or calls makes n sets that differ a little, and as
//! bitsets those would take quadratic time and memory.

use itertools::Itertools;
use smallvec::SmallVec;

use super::blocks::Block;

/// Where ranges start and end, in rising order. A range does not hold its end.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Ranges(SmallVec<[u32; 8]>);

/// A set is stored as ranges if it has at most so many, of this length on average. Tests store small sets so.
const MOST_RANGES: usize = if cfg!(test) { 2 } else { 8 };
const LONG: usize = if cfg!(test) { 2 } else { 256 };

impl Ranges {
    /// `None` if they are many.
    pub fn of(blocks: &[Block]) -> Option<Self> {
        let mut bounds = SmallVec::new();
        for &Block { bits, index } in blocks {
            let mut changes = Block { bits: bits ^ (bits << 1), index };
            if bits & 1 == 1 && bounds.last() == Some(&(index * 64)) {
                bounds.pop();
                changes.pop();
            }
            if bounds.len() + changes.bits.count_ones() as usize > 2 * MOST_RANGES {
                return None;
            }
            while changes.bits != 0 {
                bounds.push(changes.pop());
            }
            bounds.extend((bits >> 63 == 1).then(|| (index + 1) * 64));
        }
        Some(Self(bounds))
    }

    /// The ranges of a set that is stored as those.
    #[inline]
    pub fn if_long(blocks: &[Block]) -> Option<Self> {
        (blocks.len() * 64 >= LONG).then(|| Self::of(blocks)).flatten().filter(Self::are_long)
    }

    /// A union may have more ranges on the way than in the end.
    pub fn are_worth_combining(&self) -> bool {
        self.0.len() <= 8 * MOST_RANGES
    }

    pub fn are_long(&self) -> bool {
        self.0.len() <= 2 * MOST_RANGES && self.size() >= LONG * (self.0.len() / 2).max(1)
    }

    fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        self.0.iter().copied().tuples()
    }

    /// How many elements they hold.
    pub fn size(&self) -> usize {
        self.pairs().map(|(start, end)| (end - start) as usize).sum()
    }

    pub fn contains(&self, element: u32) -> bool {
        self.0.partition_point(|&bound| bound <= element) % 2 == 1
    }

    /// The elements for which `keeps` holds, given whether each side has them.
    pub fn combine(&self, other: &Self, keeps: impl Fn(bool, bool) -> bool) -> Self {
        let (mut bounds, mut left, mut right) = (SmallVec::new(), &self.0[..], &other.0[..]);
        while let Some(&bound) = left.first().into_iter().chain(right.first()).min() {
            [left, right] = [left, right].map(|rest| rest.strip_prefix(&[bound]).unwrap_or(rest));
            if keeps(left.len() % 2 == 1, right.len() % 2 == 1) != (bounds.len() % 2 == 1) {
                bounds.push(bound);
            }
        }
        Self(bounds)
    }

    /// The first and the last word that they touch.
    pub fn words(&self) -> [u32; 2] {
        [self.0[0] / 64, (self.0[self.0.len() - 1] - 1) / 64]
    }

    /// What they hold of each aligned run of 2^`shift` words.
    pub fn cut(&self, shift: u32) -> impl Iterator<Item = Self> {
        let [first, last] = self.words().map(|word| word >> shift);
        let window = move |at: u32| Self([at, at + 1].iter().map(|at| (at << shift).saturating_mul(64)).collect());
        (first..=last).map(move |at| self.combine(&window(at), |own, near| own && near)).filter(|it| !it.0.is_empty())
    }

    pub fn blocks(&self) -> Vec<Block> {
        let mut blocks: Vec<Block> = Vec::new();
        for (start, end) in self.pairs() {
            let shared = blocks.pop_if(|last| last.index == start / 64).map_or(0, |last| last.bits);
            let (first, last) = (blocks.len(), blocks.len() + ((end - 1) / 64 - start / 64) as usize);
            blocks.extend((start / 64..=(end - 1) / 64).map(|index| Block { bits: !0, index }));
            blocks[first].bits &= !0 << (start % 64);
            blocks[last].bits &= !0 >> (63 - (end - 1) % 64);
            blocks[first].bits |= shared;
        }
        blocks
    }
}
