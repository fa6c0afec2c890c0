//! Runs rules that were read at run time: the same loops that the build prints, on the same sets and memos.

mod frame;

use std::cell::RefCell;
use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::run::Run;
use super::run::schema::{self, FUNCTIONS, INPUTS};
use super::store::{Answers, Filter, Found, Holder, Image, Preimage, Set, Split};
use super::tables::{AnyIndex, AnyTable, OnDemand, Packer, Solution, close};
use crate::language::tuning::loops::{Loops, MemoShape, Nest, Stratum};
use crate::language::tuning::{self, ir};
use frame::Frame;

/// A program's tables at their fixed point, and the answers of its on-demand relations so far.
///
/// It borrows nothing, so it can stand in one struct with its [`Run`]. Every call must pass that same
/// run, whose sets and terms it refers to. If the run has [`stopped`](Run::stopped), the answers are not whole.
///
/// It frees the run's unused sets while it is made, and never after.
pub struct Evaluator {
    loops: Arc<Loops>,
    inputs: Vec<schema::Input>,
    functions: Vec<schema::Function>,
    tables: Vec<AnyTable>,
    indexes: Vec<AnyIndex>,
    on_demand: Vec<OnDemand<2, 2>>,
    memos: Vec<Memo>,
    /// One for each function.
    preimages: Vec<Preimage>,
    /// For the keys and rows of `on_demand` and `memos`.
    packer: Packer,
}

enum Memo {
    Filter(Filter<2>),
    Image(Image<2>),
    Split(Split<2, 2>),
}

impl Evaluator {
    /// Solves the tables of a program that [`tuning::plan`] has planned.
    pub fn new(program: &ir::Program, run: &Run) -> Self {
        Self::solve(Arc::new(tuning::schedule(program)), run)
    }

    /// The number by which [`Self::answer`] knows an on-demand relation.
    pub fn relation(&self, name: &str) -> Option<usize> {
        self.loops.on_demand.iter().position(|relation| relation.name == name)
    }

    /// Emits the rows that have `given` in their `Given` columns: the ordinary columns in order, and
    /// the `Many` column if there is one. `emit` may ask again.
    pub fn answer(&self, run: &Run, relation: usize, given: &[u32], mut emit: impl FnMut(&[u32], Option<Set>)) {
        let shape = &self.loops.on_demand[relation];
        let unite = |(row, set), (other_row, other)| {
            if row == other_row { Ok((row, run.sets.add(set, other).0)) } else { Err(((row, set), (other_row, other))) }
        };
        for (packed, set) in self.answers(run, relation, given).coalesce(unite) {
            emit(&self.unpack(packed, shape.width), shape.has_set.then_some(set));
        }
    }

    pub fn solve(loops: Arc<Loops>, run: &Run) -> Self {
        let memo = |shape: &MemoShape| match shape {
            MemoShape::Filter { .. } => Memo::Filter(Filter::default()),
            MemoShape::Image { .. } => Memo::Image(Image::default()),
            MemoShape::Split { .. } => Memo::Split(Split::default()),
        };
        let evaluator = Self {
            inputs: loops.inputs.iter().map(|input| schema::named(INPUTS, &input.name)).collect(),
            functions: loops.functions.iter().map(|name| schema::named(FUNCTIONS, name)).collect(),
            tables: loops.tables.iter().map(|table| AnyTable::new(table.width, table.has_set)).collect(),
            indexes: loops.indexes.iter().map(|_| AnyIndex::default()).collect(),
            on_demand: loops.on_demand.iter().map(|_| OnDemand::default()).collect(),
            memos: loops.memos.iter().map(memo).collect(),
            preimages: loops.functions.iter().map(|_| Preimage::default()).collect(),
            packer: Packer::default(),
            loops,
        };
        evaluator.loops.strata.iter().for_each(|stratum| evaluator.grow(run, stratum));
        evaluator
    }

    pub fn into_solution(self) -> Solution {
        let outputs = self.loops.tables.iter().zip(self.tables).filter(|(shape, _)| shape.output);
        Solution(outputs.map(|(shape, table)| (shape.name.clone().into(), table.into_rows())).collect())
    }

    fn grow(&self, run: &Run, Stratum { once, rounds }: &Stratum) {
        let nothing = RefCell::default();
        let apply = |nests: &[Nest]| nests.iter().for_each(|nest| Frame::run(self, run, nest, &[], &nothing));
        apply(once);
        while rounds.iter().any(|&(table, _)| self.tables[table].is_waiting()) {
            for (table, nests) in rounds {
                if !run.between_batches(|| self.holders()) {
                    return;
                }
                if self.tables[*table].seal(run) > 0 {
                    apply(nests);
                }
            }
        }
    }

    fn holders(&self) -> Vec<&dyn Holder> {
        let memos = self.memos.iter().map(|memo| match memo {
            Memo::Filter(memo) => memo as &dyn Holder,
            Memo::Image(memo) => memo,
            Memo::Split(memo) => memo,
        });
        let tables = self.tables.iter().map(|table| table as &dyn Holder);
        let answers = self.on_demand.iter().map(|answers| answers as &dyn Holder);
        tables.chain(answers).chain(memos).chain(self.preimages.iter().map(|memo| memo as &dyn Holder)).collect()
    }

    #[inline]
    fn answers(&self, run: &Run, relation: usize, key: &[u32]) -> Answers<'_, 2> {
        let shape = &self.loops.on_demand[relation];
        let apply = |nests: &[Nest], passed: &[u32], found: &mut Found<2>| {
            let lent = RefCell::new(std::mem::take(found));
            nests.iter().for_each(|nest| Frame::run(self, run, nest, passed, &lent));
            *found = lent.into_inner();
        };
        let (answers, mut packed, mut key) = (&self.on_demand[relation], self.packer.pack(key), key);
        if shape.is_inherited {
            let Some(skipped) = run.skip_to_definer(packed) else { return answers.nothing() };
            packed = skipped;
            key = &packed;
        }
        let extend = |(row, element), found: &mut Found<2>| {
            let mut passed = self.unpack(row, shape.width);
            passed.insert_from_slice(0, key);
            passed.extend(shape.has_set.then_some(element));
            apply(&shape.closing, &passed, found);
        };
        if shape.is_reachability {
            return answers.get_reached(run, &shape.name, packed, |found| apply(&shape.once, key, found), extend);
        }
        answers.get(run, &shape.name, packed, |found| {
            apply(&shape.once, key, found);
            if !shape.closing.is_empty() {
                close(found, extend);
            }
        })
    }

    fn unpack(&self, packed: [u32; 2], count: usize) -> SmallVec<[u32; 8]> {
        (0..count).map(|at| self.packer.unpack(packed, count, at)).collect()
    }
}
