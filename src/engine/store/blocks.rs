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
    touched: Vec<u32>,
}

impl Accumulator {
    #[inline]
    pub fn add(&mut self, block: Block) {
        let index = block.index as usize;
        if index >= self.words.len() {
            self.words.resize(index + 1, 0);
        }
        if self.words[index] == 0 {
            self.touched.push(block.index);
        }
        self.words[index] |= block.bits;
    }

    /// Writes what was added, and starts afresh.
    pub fn drain_into(&mut self, out: &mut Vec<Block>) {
        if self.touched.len() * 8 > self.words.len() {
            self.touched.clear();
            self.touched.extend((0..self.words.len() as u32).filter(|&index| self.words[index as usize] != 0));
        } else {
            self.touched.sort_unstable();
        }
        out.extend(
            self.touched.drain(..).map(|index| Block { bits: std::mem::take(&mut self.words[index as usize]), index }),
        );
    }
}
