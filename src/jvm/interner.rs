//! Gives numbers to values, on any thread.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Numbers values in the order in which they are first seen.
pub struct Interner<T> {
    /// Each number with its value's hash, so that growing the table reads no value.
    numbers: Mutex<HashTable<(u32, u32)>>,
    values: boxcar::Vec<T>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { numbers: Mutex::default(), values: boxcar::Vec::new() }
    }
}

impl<T: Eq + Hash> Interner<T> {
    pub fn number(&self, value: T) -> usize {
        let hash = FxBuildHasher.hash_one(&value) as u32;
        let is_equal = |&(number, its_hash): &(u32, u32)| its_hash == hash && *self.get(number as usize) == value;
        let mut numbers = self.numbers.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = numbers.entry(spread(hash), is_equal, |&(_, hash)| spread(hash));
        entry.or_insert_with(|| (self.values.push(value) as u32, hash)).get().0 as usize
    }

    pub fn get(&self, number: usize) -> &T {
        &self.values[number]
    }
}

fn spread(hash: u32) -> u64 {
    FxBuildHasher.hash_one(hash)
}
