//! The provisional merges at joins. Most are never read or have one input, and leave no trace.

use smallvec::SmallVec;

use super::{Flow, Op, Operand};
use crate::program::Origin;

/// Operands from this index on stand for provisional merges.
const FIRST: u32 = 1 << 30;

#[derive(Default)]
pub struct Merges {
    inputs: Vec<SmallVec<[Operand; 2]>>,
    /// What each stands for and whether it may be null besides, once that is known.
    settled: Vec<Option<(Operand, bool)>>,
}

fn merge_index(operand: Operand) -> Option<usize> {
    operand.node()?.checked_sub(FIRST as usize)
}

impl Merges {
    pub fn len(&self) -> usize {
        self.inputs.len()
    }

    /// Starts a merge whose first input is `first`.
    pub fn open(&mut self, first: Operand) -> Operand {
        self.inputs.push(SmallVec::new());
        let merge = Operand::Node(FIRST + self.inputs.len() as u32 - 1);
        self.add(merge, first);
        merge
    }

    /// Adds an input, if `merge` is a merge and `input` a reference or null.
    pub fn add(&mut self, merge: Operand, input: Operand) {
        if let (Some(index), Operand::Node(_) | Operand::Null) = (merge_index(merge), input)
            && input != merge
            && self.inputs[index].last() != Some(&input)
        {
            self.inputs[index].push(input);
        }
    }

    /// Replaces each merge that `flow` reads by its only source, or by a node that lists its sources.
    pub fn settle(mut self, flow: &mut Flow) {
        self.settled = vec![None; self.inputs.len()];
        let mut seen_by = vec![usize::MAX; self.inputs.len()];
        let mut nodes = rustc_hash::FxHashMap::default();
        for at in 0..flow.operands.len() {
            let Some(merge) = merge_index(flow.operands[at]) else { continue };
            let settled = self.settled[merge].unwrap_or_else(|| {
                let mut sources = self.sources(merge, &mut seen_by);
                let has_null = sources.contains(&Operand::Null);
                sources.retain(|source| *source != Operand::Null);
                let value = match sources[..] {
                    [] => Operand::Null,
                    [only] => only,
                    _ => *nodes
                        .entry(sources)
                        .or_insert_with_key(|sources| flow.push(Op::Merge, sources, Origin::default())),
                };
                (value, has_null)
            });
            self.settled[merge] = Some(settled);
            flow.operands[at] = settled.0;
            flow.merged_with_null.extend(settled.1.then_some(at as u32));
        }
    }

    fn sources(&self, merge: usize, seen_by: &mut [usize]) -> SmallVec<[Operand; 4]> {
        let mut sources = SmallVec::<[Operand; 4]>::new();
        let mut pending = SmallVec::<[usize; 8]>::from_slice(&[merge]);
        seen_by[merge] = merge;
        while let Some(next) = pending.pop() {
            for &input in &self.inputs[next] {
                match merge_index(input) {
                    Some(inner) if std::mem::replace(&mut seen_by[inner], merge) != merge => pending.push(inner),
                    Some(_) => {}
                    None => sources.push(input),
                }
            }
        }
        sources.sort_unstable_by_key(|source| source.node());
        sources.dedup();
        sources
    }
}
