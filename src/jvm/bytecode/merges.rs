//! The provisional merges at joins. Most are never read or have one input, and leave no trace.

use smallvec::SmallVec;

use super::work::Work;
use super::{Flow, Op, Operand};
use crate::jvm::classfile::Decoded;
use crate::program::Origin;

/// Operands from this index on stand for provisional merges.
const FIRST: u32 = 1 << 30;

/// A merge with more sources is not spelled out in those that it flows to, or a long method would be quadratic.
const MOST_COPIED_SOURCES: usize = 128;

#[derive(Default)]
pub struct Merges {
    inputs: Vec<SmallVec<[Operand; 2]>>,
    /// What each stands for and whether it may be null besides, once that is known.
    settled: Vec<Option<(Operand, bool)>>,
}

type Sources = SmallVec<[Operand; 4]>;

fn merge_index(operand: Operand) -> Option<usize> {
    operand.node()?.checked_sub(FIRST as usize)
}

impl Merges {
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
    pub fn settle(mut self, flow: &mut Flow, work: &mut Work) -> Decoded<()> {
        self.settled = vec![None; self.inputs.len()];
        let mut seen_by = vec![u32::MAX; self.inputs.len()];
        let mut nodes = rustc_hash::FxHashMap::default();
        for at in 0..flow.operands.len() {
            let Some(merge) = merge_index(flow.operands[at]) else { continue };
            let (value, has_null) = match self.settled[merge] {
                Some(settled) => settled,
                None => {
                    let mut sources = self.sources(merge, flow, &mut seen_by, work)?;
                    let has_null = sources.contains(&Operand::Null);
                    sources.retain(|source| *source != Operand::Null);
                    let value = match sources[..] {
                        [] => Operand::Null,
                        [only] => only,
                        _ => *nodes
                            .entry(sources)
                            .or_insert_with_key(|sources| flow.push(Op::Merge, sources, Origin::default())),
                    };
                    *self.settled[merge].insert((value, has_null))
                }
            };
            flow.operands[at] = value;
            flow.merged_with_null.extend(has_null.then_some(at as u32));
        }
        Ok(())
    }

    fn sources(&self, merge: usize, flow: &Flow, seen_by: &mut [u32], work: &mut Work) -> Decoded<Sources> {
        let (mut sources, mut pending) = (Sources::new(), SmallVec::<[usize; 8]>::from_slice(&[merge]));
        seen_by[merge] = merge as u32;
        while let Some(next) = pending.pop() {
            if let Some((value, has_null)) = self.settled[next] {
                let listed = value.node().filter(|&node| matches!(flow.nodes[node].op, Op::Merge));
                let listed = listed.map(|node| flow.operands(node)).filter(|it| it.len() <= MOST_COPIED_SOURCES);
                work.spend(listed.map_or(1, <[_]>::len))?;
                if value != Operand::Null {
                    sources.extend_from_slice(listed.unwrap_or(&[value]));
                }
                sources.extend(has_null.then_some(Operand::Null));
                continue;
            }
            work.spend(self.inputs[next].len())?;
            for &input in &self.inputs[next] {
                match merge_index(input) {
                    Some(inner) if std::mem::replace(&mut seen_by[inner], merge as u32) != merge as u32 => {
                        pending.push(inner)
                    }
                    Some(_) => {}
                    None => sources.push(input),
                }
            }
        }
        sources.sort_unstable_by_key(|source| source.node());
        sources.dedup();
        Ok(sources)
    }
}
