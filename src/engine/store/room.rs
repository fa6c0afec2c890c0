//! Lists and maps start with room for a small program, so that its rows never move.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// As many as a hash table of 32 places holds.
pub const FIRST_ROWS: usize = 28;

pub trait Roomy {
    /// Makes the room now, unless that was done: most tables of a run stay empty.
    fn roomy(&mut self) -> &mut Self;
}

impl<T> Roomy for Vec<T> {
    #[inline]
    fn roomy(&mut self) -> &mut Self {
        if self.capacity() == 0 {
            *self = room();
        }
        self
    }
}

impl<K: Eq + Hash, V> Roomy for FxHashMap<K, V> {
    #[inline]
    fn roomy(&mut self) -> &mut Self {
        if self.capacity() == 0 {
            *self = Self::with_capacity_and_hasher(FIRST_ROWS, Default::default());
        }
        self
    }
}

/// For a list that every run fills.
pub fn room<T>() -> Vec<T> {
    Vec::with_capacity(FIRST_ROWS)
}
