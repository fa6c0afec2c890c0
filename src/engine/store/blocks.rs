//! Sparse bitsets: the non-empty 64-bit words, in order.

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C, packed(4))]
pub struct Block {
    pub bits: u64,
    pub index: u32,
}

impl Block {
    #[inline]
    pub fn of(element: u32) -> Self {
        Self { bits: 1 << (element % 64), index: element / 64 }
    }

    /// Removes and returns the lowest element of a block that has one.
    #[inline]
    pub fn pop(&mut self) -> u32 {
        let bits = self.bits;
        self.bits = bits & (bits - 1);
        self.index * 64 + bits.trailing_zeros()
    }
}

pub fn hash(blocks: &[Block]) -> u64 {
    // Each block is mixed on its own, so the multiplications overlap.
    let mix = |block: &Block| {
        let place = (u64::from(block.index) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
        let product = u128::from(block.bits ^ 0x2d35_8dcc_aa6c_78a5) * u128::from(place);
        product as u64 ^ (product >> 64) as u64
    };
    blocks.iter().map(mix).fold(0, u64::wrapping_add).wrapping_mul(0xf135_7aea_2e62_a9c5)
}

/// The position of the first block at or after `index`. It gallops, so a small set meets a large
/// one in time that follows the small one.
#[inline]
fn seek(blocks: &[Block], index: u32) -> usize {
    let mut reach = 1;
    while reach <= blocks.len() && blocks[reach - 1].index < index {
        reach *= 2;
    }
    let start = reach / 2;
    start + blocks[start..blocks.len().min(reach - 1)].partition_point(|block| block.index < index)
}

#[inline]
pub fn contains(blocks: &[Block], element: u32) -> bool {
    let wanted = Block::of(element);
    blocks
        .binary_search_by_key(&{ wanted.index }, |block| block.index)
        .is_ok_and(|at| blocks[at].bits & wanted.bits != 0)
}

#[inline]
pub fn count(blocks: &[Block]) -> usize {
    blocks.iter().map(|block| block.bits.count_ones() as usize).sum()
}

/// Writes what both have.
pub fn intersection(one: &[Block], other: &[Block], out: &mut Vec<Block>) {
    let (small, large) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    mask(small, large, |left, right| left & right, out);
}

/// Writes each block of `left`, combined with the same word of `right`.
#[inline]
pub fn mask(left: &[Block], mut right: &[Block], combine: impl Fn(u64, u64) -> u64, out: &mut Vec<Block>) {
    for block in left {
        right = &right[seek(right, block.index)..];
        let mut other = 0;
        if let Some((first, rest)) = right.split_first().filter(|(first, _)| first.index == block.index) {
            (other, right) = (first.bits, rest);
        }
        let bits = combine(block.bits, other);
        if bits != 0 {
            out.push(Block { bits, index: block.index });
        }
    }
}

/// Writes the union, copying whole runs of `large`.
pub fn union(small: &[Block], mut large: &[Block], out: &mut Vec<Block>) {
    for &(mut block) in small {
        let (before, rest) = large.split_at(seek(large, block.index));
        out.extend_from_slice(before);
        large = rest;
        if let Some((first, rest)) = large.split_first().filter(|(first, _)| first.index == block.index) {
            block.bits |= first.bits;
            large = rest;
        }
        out.push(block);
    }
    out.extend_from_slice(large);
}

/// A dense bitset that takes blocks in any order.
#[derive(Default)]
pub struct Accumulator {
    words: Vec<u64>,
    /// The indexes of the words in use, each once.
    touched: Vec<u32>,
    count: usize,
}

impl Accumulator {
    #[inline]
    pub fn add(&mut self, blocks: &[Block]) {
        let Some(last) = blocks.last() else { return };
        if last.index as usize >= self.words.len() {
            self.words.resize(last.index as usize + 1, 0);
            self.touched.resize(self.words.len() + 1, 0);
        }
        let (words, touched, mut count) = (&mut self.words[..], &mut self.touched[..], self.count);
        for block in blocks {
            // No branch, since none could be predicted.
            let word = &mut words[block.index as usize];
            touched[count] = block.index;
            count += usize::from(*word == 0);
            *word |= block.bits;
        }
        self.count = count;
    }

    /// Writes what was added, and starts afresh.
    pub fn drain_into(&mut self, out: &mut Vec<Block>) {
        let count = std::mem::take(&mut self.count);
        if count * 8 > self.words.len() {
            let mut next = 0;
            for (index, &word) in (0..).zip(&self.words) {
                self.touched[next] = index;
                next += usize::from(word != 0);
            }
        } else {
            self.touched[..count].sort_unstable();
        }
        let take = |&index: &u32| Block { bits: std::mem::take(&mut self.words[index as usize]), index };
        out.extend(self.touched[..count].iter().map(take));
    }
}
