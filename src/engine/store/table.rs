//! Tables that grow in batches.
//!
//! New rows wait until the table is sealed. Sealing makes them visible, and makes them the batch
//! that sets off the table's rules. So each pair of rows is joined when the later one is sealed.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use super::{Holder, Index, KeyMap, Set};
use crate::engine::run::Run;

/// The rows of a finished table.
pub struct Rows {
    count: usize,
    width: usize,
    columns: Vec<u32>,
    /// Each row's `Many` column, if the table has one.
    sets: Option<Vec<Set>>,
}

impl Rows {
    pub fn iter(&self) -> impl Iterator<Item = (&[u32], Option<Set>)> {
        (0..self.count)
            .map(|row| (&self.columns[row * self.width..][..self.width], self.sets.as_ref().map(|sets| sets[row])))
    }
}

#[derive(Default)]
struct Numbered<const N: usize> {
    rows: Vec<[u32; N]>,
    number_of: KeyMap<N>,
}

impl<const N: usize> Numbered<N> {
    #[inline]
    fn number(&mut self, row: [u32; N]) -> usize {
        self.number_of.get_or_insert_with(row, || {
            self.rows.push(row);
            self.rows.len() as u32 - 1
        }) as usize
    }
}

/// A relation with `N` ordinary columns. Its rows come with an empty set, to look like a [`SetTable`]'s.
#[derive(Default)]
pub struct Table<const N: usize> {
    numbered: RefCell<Numbered<N>>,
    batch_start: Cell<usize>,
    sealed: Cell<usize>,
}

impl<const N: usize> Table<N> {
    /// Whether this is the first row to wait, which is all that crepe needs to run another round.
    #[inline]
    pub fn insert(&self, run: &Run, row: [u32; N]) -> bool {
        run.step() && self.numbered.borrow_mut().number(row) == self.sealed.get()
    }

    /// Always false, since crepe runs it as the condition of a rule that derives nothing.
    pub fn seal(&self, _: &Run) -> bool {
        self.batch_start.set(self.sealed.replace(self.numbered.borrow().rows.len()));
        false
    }

    #[inline]
    fn at(&self, numbers: impl Iterator<Item = usize>) -> impl Iterator<Item = ([u32; N], Set)> {
        numbers.map(|number| (self.numbered.borrow().rows[number], Set::EMPTY))
    }

    pub fn batch(&self) -> impl Iterator<Item = ([u32; N], Set)> {
        self.at(self.batch_start.get()..self.sealed.get())
    }

    pub fn all(&self) -> impl Iterator<Item = ([u32; N], Set)> {
        self.at(0..self.sealed.get())
    }

    #[inline]
    pub fn get(&self, row: [u32; N]) -> Option<([u32; N], Set)> {
        let number = self.numbered.borrow().number_of.get(row)?;
        ((number as usize) < self.sealed.get()).then_some((row, Set::EMPTY))
    }

    #[inline]
    pub fn find<'a, const K: usize>(
        &'a self,
        index: &'a Index<K>,
        columns: [usize; K],
        key: [u32; K],
    ) -> impl Iterator<Item = ([u32; N], Set)> {
        self.at(index.find(&self.numbered.borrow().rows[..self.sealed.get()], columns, key))
    }

    pub fn into_rows(self) -> Rows {
        Rows {
            count: self.sealed.get(),
            width: N,
            columns: self.numbered.into_inner().rows.into_flattened(),
            sets: None,
        }
    }
}

impl<const N: usize> Holder for Table<N> {
    fn trace(&self, _: &mut dyn FnMut(Set)) {}
}

/// A relation with `N` ordinary columns and one that is `Many`.
#[derive(Default)]
pub struct SetTable<const N: usize> {
    state: RefCell<SetRows<N>>,
}

#[derive(Default)]
struct SetRows<const N: usize> {
    numbered: Numbered<N>,
    sets: Vec<RowSets>,
    /// How many rows have been sealed at least once.
    sealed: usize,
    /// The rows with sets that wait, and those sets but each row's latest.
    changed: Vec<u32>,
    waiting: Vec<(u32, Set)>,
    /// What each row gained at the last seal.
    batch: Vec<(u32, Set)>,
}

#[derive(Clone, Copy, Default)]
struct RowSets {
    sealed: Set,
    latest: Set,
}

/// The least number of waiting sets that is worth merging before the seal, to bound their memory.
const MERGE_EARLY: usize = 4 << 20;

impl<const N: usize> SetTable<N> {
    /// Whether this is the first set to wait, as for [`Table::insert`].
    #[inline]
    pub fn insert(&self, run: &Run, row: [u32; N], set: Set) -> bool {
        if !run.step() {
            return false;
        }
        let state = &mut *self.state.borrow_mut();
        let number = state.numbered.number(row);
        if number == state.sets.len() {
            state.sets.push(RowSets::default());
        }
        let sets = &mut state.sets[number];
        if set == sets.sealed || set == sets.latest {
            return false;
        }
        let is_first = state.changed.is_empty();
        match std::mem::replace(&mut sets.latest, set).non_empty() {
            None => state.changed.push(number as u32),
            Some(earlier) => state.waiting.push((number as u32, earlier)),
        }
        if state.waiting.len() >= MERGE_EARLY {
            state.merge_waiting(run);
        }
        is_first
    }

    /// Always false, like [`Table::seal`].
    #[inline]
    pub fn seal(&self, run: &Run) -> bool {
        let state = &mut *self.state.borrow_mut();
        state.batch.clear();
        if !state.changed.is_empty() {
            state.seal(run);
        }
        false
    }

    #[inline]
    fn at(&self, numbers: impl Iterator<Item = usize>) -> impl Iterator<Item = ([u32; N], Set)> {
        numbers.map(|number| {
            let state = self.state.borrow();
            (state.numbered.rows[number], state.sets[number].sealed)
        })
    }

    pub fn batch(&self) -> impl Iterator<Item = ([u32; N], Set)> {
        let positions: Range<usize> = 0..self.state.borrow().batch.len();
        positions.map(|position| {
            let state = self.state.borrow();
            let (number, gained) = state.batch[position];
            (state.numbered.rows[number as usize], gained)
        })
    }

    pub fn all(&self) -> impl Iterator<Item = ([u32; N], Set)> {
        self.at(0..self.state.borrow().sealed)
    }

    #[inline]
    pub fn get(&self, row: [u32; N]) -> Option<([u32; N], Set)> {
        let state = self.state.borrow();
        Some((row, state.sets[state.numbered.number_of.get(row)? as usize].sealed.non_empty()?))
    }

    #[inline]
    pub fn find<'a, const K: usize>(
        &'a self,
        index: &'a Index<K>,
        columns: [usize; K],
        key: [u32; K],
    ) -> impl Iterator<Item = ([u32; N], Set)> {
        let state = self.state.borrow();
        self.at(index.find(&state.numbered.rows[..state.sealed], columns, key))
    }

    pub fn into_rows(self) -> Rows {
        let state = self.state.into_inner();
        let sets = state.sets.iter().map(|sets| sets.sealed).collect();
        Rows { count: state.sealed, width: N, columns: state.numbered.rows.into_flattened(), sets: Some(sets) }
    }
}

impl<const N: usize> SetRows<N> {
    fn seal(&mut self, run: &Run) {
        self.merge_waiting(run);
        for number in self.changed.drain(..) {
            let sets = &mut self.sets[number as usize];
            let (all, gained) = run.sets.add(sets.sealed, std::mem::take(&mut sets.latest));
            sets.sealed = all;
            self.batch.extend(gained.non_empty().map(|gained| (number, gained)));
        }
        self.sealed = self.sets.len();
    }

    /// Leaves each row one waiting set, its `latest`.
    fn merge_waiting(&mut self, run: &Run) {
        let Self { waiting, sets, .. } = self;
        waiting.sort_unstable_by_key(|&(number, set)| u64::from(number) << 32 | u64::from(set.number()));
        waiting.dedup();
        let mut parts = smallvec::SmallVec::<[Set; 16]>::new();
        for group in waiting.chunk_by(|one, other| one.0 == other.0) {
            let latest = &mut sets[group[0].0 as usize].latest;
            parts.clear();
            parts.extend(group.iter().map(|&(_, set)| set));
            if let Err(at) = parts.binary_search(latest) {
                parts.insert(at, *latest);
            }
            *latest = run.sets.union(&parts);
        }
        waiting.clear();
    }
}

impl<const N: usize> Holder for SetTable<N> {
    fn trace(&self, keep: &mut dyn FnMut(Set)) {
        let state = self.state.borrow();
        state.sets.iter().flat_map(|sets| [sets.sealed, sets.latest]).for_each(&mut *keep);
        state.waiting.iter().chain(&state.batch).for_each(|&(_, set)| keep(set));
    }
}
