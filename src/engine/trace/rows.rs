//! Rows of any width, and ways to find them.

use std::hash::Hasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;
use smallvec::SmallVec;

/// A row, or some of its columns.
pub type Cells = SmallVec<[u32; 6]>;

const NONE: u32 = u32::MAX;

/// A list of rows that only grows.
pub struct Rows {
    width: usize,
    count: u32,
    cells: Vec<u32>,
}

impl Rows {
    pub fn new(width: usize) -> Self {
        Self { width, count: 0, cells: Vec::new() }
    }

    pub fn len(&self) -> u32 {
        self.count
    }

    pub fn get(&self, row: u32) -> &[u32] {
        &self.cells[row as usize * self.width..][..self.width]
    }

    fn push(&mut self, parts: &[&[u32]]) {
        parts.iter().for_each(|part| self.cells.extend_from_slice(part));
        self.count += 1;
    }
}

/// Chains the rows that agree in some columns, newest first. Adding rows never disturbs a walk along a chain.
pub struct Index {
    pub columns: Vec<usize>,
    newest: HashTable<u32>,
    older: Vec<u32>,
}

impl Index {
    pub fn new(columns: Vec<usize>) -> Self {
        Self { columns, newest: HashTable::new(), older: Vec::new() }
    }

    /// Takes in the rows before `end`.
    pub fn catch_up(&mut self, rows: &Rows, end: u32) {
        let key = |row: u32| self.columns.iter().map(move |&column| rows.get(row)[column]);
        for row in self.older.len() as u32..end {
            let entry = self.newest.entry(hash(key(row)), |&other| key(other).eq(key(row)), |&other| hash(key(other)));
            self.older.push(match entry {
                Entry::Occupied(mut chain) => std::mem::replace(chain.get_mut(), row),
                Entry::Vacant(place) => {
                    place.insert(row);
                    NONE
                }
            });
        }
    }

    pub fn first(&self, rows: &Rows, key: &[u32]) -> Option<u32> {
        let has_key = |&row: &u32| self.columns.iter().zip(key).all(|(&column, &value)| rows.get(row)[column] == value);
        self.newest.find(hash(key.iter().copied()), has_key).copied()
    }

    pub fn next(&self, row: u32) -> Option<u32> {
        Some(self.older[row as usize]).filter(|&older| older != NONE)
    }
}

fn hash(cells: impl Iterator<Item = u32>) -> u64 {
    let mut hasher = FxHasher::default();
    cells.for_each(|cell| hasher.write_u32(cell));
    hasher.finish()
}

/// Rows that are found by their first columns.
pub struct Keyed {
    pub rows: Rows,
    index: Index,
}

impl Keyed {
    pub fn new(key_width: usize, rest_width: usize) -> Self {
        Self { rows: Rows::new(key_width + rest_width), index: Index::new((0..key_width).collect()) }
    }

    pub fn add(&mut self, key: &[u32], rest: &[u32]) {
        self.rows.push(&[key, rest]);
        self.index.catch_up(&self.rows, self.rows.len());
    }

    /// Adds a key that stands alone, and returns whether it is new.
    pub fn insert(&mut self, key: &[u32]) -> bool {
        let is_new = self.first(key).is_none();
        if is_new {
            self.add(key, &[]);
        }
        is_new
    }

    pub fn first(&self, key: &[u32]) -> Option<u32> {
        self.index.first(&self.rows, key)
    }

    pub fn next(&self, row: u32) -> Option<u32> {
        self.index.next(row)
    }

    /// What follows the key.
    pub fn rest(&self, row: u32) -> &[u32] {
        &self.rows.get(row)[self.index.columns.len()..]
    }

    pub fn clear(&mut self) {
        let key_width = self.index.columns.len();
        *self = Self::new(key_width, self.rows.width - key_width);
    }
}
