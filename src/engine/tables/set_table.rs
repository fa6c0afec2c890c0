//! Tables with a `Many` column. They grow in batches like a [`Table`](super::Table), and a batch
//! has what each row gained.

use std::cell::RefCell;

use super::growth::Growth;
use super::table::Numbered;
use super::{Index, Rows};
use crate::engine::run::Run;
use crate::engine::store::{Holder, Set};

/// A relation with `N` ordinary columns and one that is `Many`.
#[derive(Default)]
pub struct SetTable<const N: usize>(RefCell<State<N>>);

#[derive(Default)]
struct State<const N: usize> {
    numbered: Numbered<N>,
    growth: Growth,
}

impl<const N: usize> SetTable<N> {
    /// Whether this is the first set to wait, which is all that crepe needs to run another round.
    #[inline]
    pub fn insert(&self, run: &Run, row: [u32; N], set: Set) -> bool {
        let State { numbered, growth } = &mut *self.0.borrow_mut();
        run.step() && growth.insert(run, numbered.number(row), set)
    }

    /// Whether some sets still wait.
    #[inline]
    pub fn seal(&self, run: &Run) -> bool {
        self.0.borrow_mut().growth.seal(run)
    }

    #[inline]
    fn at(&self, numbers: impl Iterator<Item = usize>) -> impl Iterator<Item = ([u32; N], Set)> {
        numbers.map(|number| {
            let state = self.0.borrow();
            (state.numbered.rows[number], state.growth.set(number))
        })
    }

    pub fn batch(&self) -> impl Iterator<Item = ([u32; N], Set)> {
        let length = self.0.borrow().growth.batch.len();
        (0..length).map(|position| {
            let state = self.0.borrow();
            let (number, gained) = state.growth.batch[position];
            (state.numbered.rows[number as usize], gained)
        })
    }

    pub fn all(&self) -> impl Iterator<Item = ([u32; N], Set)> {
        self.at(0..self.0.borrow().growth.sealed)
    }

    #[inline]
    pub fn get(&self, row: [u32; N]) -> Option<([u32; N], Set)> {
        let state = self.0.borrow();
        Some((row, state.growth.set(state.numbered.get(row)?).non_empty()?))
    }

    #[inline]
    pub fn find<'a, const K: usize>(
        &'a self,
        index: &'a Index<K>,
        columns: [usize; K],
        key: [u32; K],
    ) -> impl Iterator<Item = ([u32; N], Set)> {
        let state = self.0.borrow();
        self.at(index.find(&state.numbered.rows[..state.growth.sealed], columns, key))
    }

    pub fn into_rows(self) -> Rows {
        let State { numbered, growth } = self.0.into_inner();
        Rows { count: growth.sealed, width: N, columns: numbered.rows.into_flattened(), sets: Some(growth.into_sets()) }
    }
}

impl<const N: usize> Holder for SetTable<N> {
    fn trace(&self, keep: &mut dyn FnMut(Set)) {
        self.0.borrow().growth.trace(keep);
    }
}
