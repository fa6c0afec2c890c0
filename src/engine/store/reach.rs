//! What the nodes of a graph lead to, as sets that the nodes share.
//!
//! Along a chain of n nodes, whole answers would have n²/2 elements. So a node's answer is a few pieces: its
//! successors' and itself, merged like the digits of a binary counter. A node is then in about log n sets.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Set, Sets};

/// Whole answers are faster to read, so they are listed until they have this many elements for each id.
const LISTINGS_PER_ID: usize = if cfg!(test) { 0 } else { 6 };
/// The ids of a small program count as this many.
const FEWEST_IDS: usize = 256;

#[derive(Default)]
pub struct Reach {
    listed: usize,
    highest: u32,
    is_circular: bool,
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
        !self.is_circular && self.listed > LISTINGS_PER_ID * FEWEST_IDS.max(self.highest as usize)
    }

    /// Counts an element of a whole answer.
    #[inline]
    pub fn count(&mut self, element: u32) {
        (self.listed, self.highest) = (self.listed + 1, self.highest.max(element));
    }

    /// Sets whose union is `starts` and all that they lead to. `None` if that has a circle.
    pub fn pieces(&mut self, sets: &Sets, starts: &[u32], successors: impl Fn(u32) -> Nodes) -> Option<Vec<Set>> {
        let mut open: Vec<(u32, Option<Nodes>)> = starts.iter().map(|&node| (node, None)).collect();
        while let Some((node, visited)) = open.pop() {
            if let Some(visited) = visited {
                let (merged, start) = (self.merge(sets, &visited, Some(node)), self.pieces.len() as u32);
                self.pieces.extend(merged);
                self.by_node.insert(node, Some(start..self.pieces.len() as u32));
            } else if let Some(known) = self.by_node.get(&node) {
                self.is_circular |= known.is_none();
                if self.is_circular {
                    return None;
                }
            } else {
                let next = successors(node);
                self.by_node.insert(node, None);
                open.push((node, Some(next.clone())));
                open.extend(next.into_iter().map(|node| (node, None)));
            }
        }
        Some(self.merge(sets, starts, None).iter().map(|piece| piece.set).collect())
    }

    /// The pieces of `nodes` and `own`, merged until each is larger than all the smaller ones together.
    fn merge(&self, sets: &Sets, nodes: &[u32], own: Option<u32>) -> SmallVec<[Piece; 24]> {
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
            pieces.push(Piece { size: sets.size(set) as u32, set });
        }
        pieces
    }

    pub fn sets(&self) -> impl Iterator<Item = Set> {
        self.pieces.iter().map(|piece| piece.set)
    }
}
