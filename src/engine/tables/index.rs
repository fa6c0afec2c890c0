//! Finding rows by some of their columns.

use std::cell::RefCell;

use crate::engine::store::{KeyMap, NONE, Roomy};

/// Finds most rows of a table without hashing. A row's highest id is often a site or a slot, which no other row has.
#[derive(Default)]
pub(super) struct Firsts(KeyMap<1>);

impl Firsts {
    /// The row's number. If it `is` not the first with its highest id, `others` knows.
    #[inline]
    pub fn get(
        &self,
        row: &[u32],
        is: impl FnOnce(usize) -> bool,
        others: impl FnOnce() -> Option<u32>,
    ) -> Option<usize> {
        let first = self.0.get(Self::key(row))? as usize;
        if is(first) { Some(first) } else { Some(others()? as usize) }
    }

    /// The same, where a new row gets the number `next`. `others` gives the row's entry, which is [`NONE`] at first.
    #[inline]
    pub fn number<'o>(
        &mut self,
        row: &[u32],
        next: usize,
        is: impl FnOnce(usize) -> bool,
        others: impl FnOnce() -> &'o mut u32,
    ) -> usize {
        let first = self.0.get_or_insert_with(Self::key(row), || next as u32) as usize;
        if first == next || is(first) {
            return first;
        }
        let entry = others();
        *entry = (next as u32).min(*entry);
        *entry as usize
    }

    #[inline]
    fn key(row: &[u32]) -> [u32; 1] {
        [row.iter().copied().max().unwrap_or(0)]
    }
}

/// Chains a table's rows by `K` of their columns. It catches up when it is read, so an index that
/// is not needed costs nothing.
#[derive(Default)]
pub struct Index<const K: usize>(RefCell<Chains<K>>);

#[derive(Default)]
struct Chains<const K: usize> {
    newest: KeyMap<K>,
    older: Vec<u32>,
}

impl<const K: usize> Index<K> {
    /// The numbers of those of `rows` that have `key` in `columns`.
    #[inline]
    pub(super) fn find<'a, const N: usize>(
        &'a self,
        rows: &[[u32; N]],
        columns: [usize; K],
        key: [u32; K],
    ) -> impl Iterator<Item = usize> + use<'a, K, N> {
        let Chains { newest, older } = &mut *self.0.borrow_mut();
        for row in &rows[older.len()..] {
            let before = std::mem::replace(newest.entry(columns.map(|column| row[column])), older.len() as u32);
            older.roomy().push(before);
        }
        let older = |&row: &u32| Some(self.0.borrow().older[row as usize]).filter(|&row| row != NONE);
        std::iter::successors(newest.get(key), older).map(|row| row as usize)
    }
}
