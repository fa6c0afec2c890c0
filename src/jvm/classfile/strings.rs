//! Owns the text that is in no loaded class file as plain UTF-8, so that all names can be borrowed.

use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Up to this length a second copy costs less than the lock. A class can name a text of 64 KiB in two bytes.
const SHORT: usize = 256;

#[derive(Default)]
pub struct Strings {
    texts: boxcar::Vec<String>,
    /// The positions of the long ones.
    long: Mutex<HashTable<usize>>,
}

impl Strings {
    /// Keeps `text` for as long as the program lives.
    pub fn keep(&self, text: String) -> &str {
        self.get(self.number(text))
    }

    pub(super) fn number(&self, text: String) -> usize {
        if text.len() <= SHORT {
            return self.texts.push(text);
        }
        let hash = |text: &str| FxBuildHasher.hash_one(text);
        let mut long = self.long.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = long.entry(hash(&text), |&at| self.get(at) == text, |&at| hash(self.get(at)));
        *entry.or_insert_with(|| self.texts.push(text)).get()
    }

    pub(super) fn get(&self, number: usize) -> &str {
        &self.texts[number]
    }
}
