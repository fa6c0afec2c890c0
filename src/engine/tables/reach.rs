//! What the nodes of a graph lead to, as sets that the nodes share.
//!
//! Along a chain of n nodes, whole answers would have n²/2 elements. So a node's answer is a few pieces: its
//! successors' and itself, merged like the digits of a binary counter. A node is then in about log n sets.
//! Where many paths meet, pieces overlap and that fails, so whole answers are listed after all.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::engine::store::{Set, Sets};

/// Whole answers are faster to read, so they are listed until they have this many elements for each id.
const LISTINGS_PER_ID: usize = if cfg!(test) { 0 } else { 6 };
/// The ids of a small program count as this many.
const FEWEST_IDS: usize = 256;
/// The pieces may have this many elements for each node, which is more than log n.
const MERGED_PER_NODE: usize = 64;

#[derive(Default)]
pub struct Reach {
    listed: usize,
    highest: u32,
    /// The elements of the pieces that are stored one by one.
    merged: usize,
    has_failed: bool,
    /// `None` while the node's successors are being visited.
    by_node: FxHashMap<u32, Option<Range<u32>>>,
    pieces: Vec<Piece>,
}

#[derive(Clone, Copy, PartialEq)]
struct Piece {
    size: u32,
    set: Set,
}

pub type Nodes = SmallVec<[u32; 4]>;

impl Reach {
    /// Whether the next answer should come from [`Self::pieces`].
    #[inline]
    pub fn pays(&self) -> bool {
        !self.has_failed && self.listed > LISTINGS_PER_ID * FEWEST_IDS.max(self.highest as usize)
    }

    /// Counts an element of a whole answer.
    #[inline]
    pub fn count(&mut self, element: u32) {
        (self.listed, self.highest) = (self.listed + 1, self.highest.max(element));
    }

    /// Sets whose union is `starts` and all that they lead to. `None` if that has a circle, or too many overlaps.
    pub fn pieces(&mut self, sets: &Sets, starts: &[u32], successors: impl Fn(u32) -> Nodes) -> Option<Vec<Set>> {
        let mut open: Vec<(u32, Option<Nodes>)> = starts.iter().map(|&node| (node, None)).collect();
        while let Some((node, visited)) = open.pop() {
            if let Some(visited) = visited {
                let (merged, start) = (self.merge(sets, &visited, Some(node)), self.pieces.len() as u32);
                self.pieces.extend(merged);
                self.by_node.insert(node, Some(start..self.pieces.len() as u32));
            } else if let Some(known) = self.by_node.get(&node) {
                self.has_failed = known.is_none();
            } else {
                let next = successors(node);
                self.by_node.insert(node, None);
                open.push((node, Some(next.clone())));
                open.extend(next.into_iter().map(|node| (node, None)));
            }
            if self.has_failed || self.merged > self.listed + MERGED_PER_NODE * self.by_node.len() {
                *self = Self { has_failed: true, ..Self::default() };
                return None;
            }
        }
        Some(self.merge(sets, starts, None).iter().map(|piece| piece.set).collect())
    }

    /// The pieces of `nodes` and `own`, merged until each is larger than all the smaller ones together.
    fn merge(&mut self, sets: &Sets, nodes: &[u32], own: Option<u32>) -> SmallVec<[Piece; 24]> {
        let ranges = nodes.iter().filter_map(|node| self.by_node[node].clone());
        let mut pieces: SmallVec<[Piece; 24]> = ranges.flatten().map(|at| self.pieces[at as usize]).collect();
        pieces.extend(own.map(|node| Piece { size: 1, set: Set::of(node) }));
        pieces.sort_unstable_by_key(|piece| (Reverse(piece.size), piece.set));
        pieces.dedup();
        let mut smaller: usize = pieces.iter().map(|piece| piece.size as usize).sum();
        let outweighed = pieces.iter().position(|piece| {
            smaller -= piece.size as usize;
            piece.size as usize <= smaller
        });
        if let Some(first) = outweighed {
            let mut parts: SmallVec<[Set; 24]> = pieces.drain(first..).map(|piece| piece.set).collect();
            parts.sort_unstable();
            let set = sets.union(&parts);
            let size = sets.size(set);
            self.merged += if sets.is_ranged(set) { 0 } else { size };
            pieces.push(Piece { size: size as u32, set });
        }
        pieces
    }

    pub fn sets(&self) -> impl Iterator<Item = Set> {
        self.pieces.iter().map(|piece| piece.set)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_has_pieces_and_a_ladder_gives_up() {
        // Every other id, so that no piece is a range.
        let pieces = |steps: &[u32]| {
            let below = |node: u32| steps.iter().filter_map(|&step| node.checked_sub(step)).collect();
            let sets = Sets::default();
            let pieces = Reach::default().pieces(&sets, &[4000], below)?;
            Some(pieces.iter().map(|&piece| sets.size(piece)).sum::<usize>())
        };
        assert_eq!(pieces(&[2]), Some(2001));
        assert_eq!(pieces(&[2, 4]), None);
    }
}
