//! Gives numbers to values, on any thread.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};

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
        let (hash, mut numbers) = (short_hash(&value), self.lock());
        let entry = numbers.entry(spread(hash), |&it| self.is(it, hash, &value), |&(_, hash)| spread(hash));
        entry.or_insert_with(|| (self.values.push(value) as u32, hash)).get().0 as usize
    }

    pub fn find(&self, value: &T) -> Option<usize> {
        let hash = short_hash(value);
        self.lock().find(spread(hash), |&it| self.is(it, hash, value)).map(|&(number, _)| number as usize)
    }

    pub fn get(&self, number: usize) -> &T {
        &self.values[number]
    }

    fn is(&self, (number, its_hash): (u32, u32), hash: u32, value: &T) -> bool {
        its_hash == hash && self.get(number as usize) == value
    }

    fn lock(&self) -> MutexGuard<'_, HashTable<(u32, u32)>> {
        self.numbers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn short_hash(value: &impl Hash) -> u32 {
    FxBuildHasher.hash_one(value) as u32
}

fn spread(hash: u32) -> u64 {
    FxBuildHasher.hash_one(hash)
}
