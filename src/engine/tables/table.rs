//! Tables that grow in batches.
//!
//! New rows wait until the table is sealed. Sealing makes them visible, and makes them the batch
//! that sets off the table's rules. So each pair of rows is joined when the later one is sealed.

use std::cell::{Cell, RefCell};

use super::index::Firsts;
use super::{Index, Rows};
use crate::engine::run::Run;
use crate::engine::store::{Holder, KeyMap, Roomy, Set};

#[derive(Default)]
pub(super) struct Numbered<const N: usize> {
    pub rows: Vec<[u32; N]>,
    firsts: Firsts,
    others: KeyMap<N>,
}

impl<const N: usize> Numbered<N> {
    #[inline]
    pub fn get(&self, row: [u32; N]) -> Option<usize> {
        self.firsts.get(&row, |first| N <= 1 || self.rows[first] == row, || self.others.get(row))
    }

    #[inline]
    pub fn number(&mut self, row: [u32; N]) -> usize {
        let (next, is) = (self.rows.len(), |first: usize| N <= 1 || self.rows[first] == row);
        let number = self.firsts.number(&row, next, is, || self.others.entry(row));
        if number == next {
            self.rows.roomy().push(row);
        }
        number
    }
}

/// A relation with `N` ordinary columns. Its rows come with an empty set, to look like a [`SetTable`](super::SetTable)'s.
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

    /// Whether rows still wait, which here they never do.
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
        (self.numbered.borrow().get(row)? < self.sealed.get()).then_some((row, Set::EMPTY))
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
