//! Finding rows by some of their columns.

use std::cell::RefCell;

use crate::engine::store::{FIRST_ROWS, KeyMap, NONE};

/// Finds most rows of a table without hashing. A row's highest id is often a site or a slot, which no other row has.
#[derive(Default)]
pub(super) struct Firsts(KeyMap<1>);

impl Firsts {
    /// The number of the first row with the same highest id.
    #[inline]
    pub fn get(&self, row: &[u32]) -> Option<u32> {
        self.0.get(Self::key(row))
    }

    /// The same, where the row itself gets the number `next` if it is the first.
    #[inline]
    pub fn get_or_insert(&mut self, row: &[u32], next: u32) -> u32 {
        self.0.get_or_insert_with(Self::key(row), || next)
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
            older.reserve(FIRST_ROWS.saturating_sub(older.len()));
            older.push(std::mem::replace(newest.entry(columns.map(|column| row[column])), older.len() as u32));
        }
        let older = |&row: &u32| Some(self.0.borrow().older[row as usize]).filter(|&row| row != NONE);
        std::iter::successors(newest.get(key), older).map(|row| row as usize)
    }
}
