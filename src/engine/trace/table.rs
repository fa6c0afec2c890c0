//! The facts of one relation, each with its proof.

use super::plan::Shape;
use super::rows::{Index, Keyed};

pub struct Table {
    pub facts: Keyed,
    /// Rules see only the rows before this one: the others are of the round under way.
    pub visible: u32,
    /// The values of the `Given` columns that have been asked about.
    pub asked: Keyed,
    /// The rows from this one on are not listed: they are what came of asking about too much.
    pub cut: Option<u32>,
    indexes: Vec<Index>,
    proofs: Vec<Proof>,
    evidence: Vec<u32>,
}

/// The last step of a fact's derivation.
#[derive(Clone, Copy)]
pub struct Proof {
    /// The round; in an on-demand relation, how many of its own facts the derivation goes through.
    pub rank: u32,
    pub rule: u32,
    evidence: usize,
}

impl Table {
    pub fn new(shape: &Shape) -> Self {
        Self {
            facts: Keyed::new(shape.kinds.len(), 0),
            visible: if shape.has_rounds() { 0 } else { u32::MAX },
            asked: Keyed::new(shape.given.len(), 0),
            indexes: shape.indexes.iter().cloned().map(Index::new).collect(),
            cut: None,
            proofs: Vec::new(),
            evidence: Vec::new(),
        }
    }

    pub fn len(&self) -> u32 {
        self.facts.rows.len()
    }

    pub fn listed(&self) -> u32 {
        self.cut.unwrap_or(self.len())
    }

    pub fn row(&self, row: u32) -> &[u32] {
        self.facts.rows.get(row)
    }

    /// The newest visible row with `key` in the columns of `index`, or in all columns if there is none.
    pub fn first(&mut self, index: Option<usize>, key: &[u32]) -> Option<u32> {
        let Some(index) = index else { return self.facts.first(key).filter(|&row| row < self.visible) };
        let (rows, index) = (&self.facts.rows, &mut self.indexes[index]);
        index.catch_up(rows, self.visible.min(rows.len()));
        index.first(rows, key)
    }

    pub fn next(&self, index: Option<usize>, row: u32) -> Option<u32> {
        self.indexes[index?].next(row)
    }

    /// `None` for an input.
    pub fn proof(&self, row: u32) -> Option<Proof> {
        self.proofs.get(row as usize).copied()
    }

    /// Starts with the proof's evidence, which is laid out as [`Plan::evidence`](super::plan::Plan::evidence) says.
    pub fn evidence(&self, proof: Proof) -> &[u32] {
        &self.evidence[proof.evidence..]
    }

    /// Gives the newest row its proof, or an older one a better proof.
    pub fn prove(&mut self, row: u32, rank: u32, rule: u32, evidence: &[u32]) {
        let reusable = self.proof(row).filter(|old| old.rule == rule);
        let start = reusable.map_or(self.evidence.len(), |old| old.evidence);
        self.evidence.resize(self.evidence.len().max(start + evidence.len()), 0);
        self.evidence[start..][..evidence.len()].copy_from_slice(evidence);
        let proof = Proof { rank, rule, evidence: start };
        match self.proofs.get_mut(row as usize) {
            Some(old) => *old = proof,
            None => self.proofs.push(proof),
        }
    }
}
