//! Finding rows by some of their columns.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

pub(super) const NONE: u32 = u32::MAX;
/// A table starts with room for this many rows, so that those of a small program never move.
pub(super) const FIRST_ROWS: usize = 28;

/// The map, with room for [`FIRST_ROWS`].
#[inline]
pub(super) fn roomy<K: Eq + std::hash::Hash, V>(map: &mut FxHashMap<K, V>) -> &mut FxHashMap<K, V> {
    if map.capacity() == 0 {
        *map = FxHashMap::with_capacity_and_hasher(FIRST_ROWS, Default::default());
    }
    map
}

/// A map from `K` ids to a number. Ids are dense, so one id alone indexes an array.
#[derive(Default)]
pub struct KeyMap<const K: usize> {
    dense: Vec<u32>,
    hashed: FxHashMap<Key<K>, u32>,
}

/// Hashes by words; an array would hash as a slice of bytes.
#[derive(PartialEq, Eq)]
pub(super) struct Key<const K: usize>(pub [u32; K]);

impl<const K: usize> std::hash::Hash for Key<K> {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&id| state.write_u32(id));
    }
}

impl<const K: usize> KeyMap<K> {
    #[inline]
    pub fn get(&self, key: [u32; K]) -> Option<u32> {
        match key[..] {
            [id] => self.dense.get(id as usize).copied().filter(|&number| number != NONE),
            _ => self.hashed.get(&Key(key)).copied(),
        }
    }

    #[inline]
    pub fn get_or_insert_with(&mut self, key: [u32; K], make: impl FnOnce() -> u32) -> u32 {
        let entry = self.entry(key);
        if *entry == NONE {
            *entry = make();
        }
        *entry
    }

    #[inline]
    pub fn insert(&mut self, key: [u32; K], number: u32) {
        *self.entry(key) = number;
    }

    pub fn remove(&mut self, key: [u32; K]) -> Option<u32> {
        match key[..] {
            [_] => self.get(key).inspect(|_| self.insert(key, NONE)),
            _ => self.hashed.remove(&Key(key)),
        }
    }

    #[inline]
    pub(super) fn entry(&mut self, key: [u32; K]) -> &mut u32 {
        let [id] = key[..] else { return roomy(&mut self.hashed).entry(Key(key)).or_insert(NONE) };
        if id as usize >= self.dense.len() {
            self.dense.resize((id as usize + 1).next_multiple_of(64), NONE);
        }
        &mut self.dense[id as usize]
    }
}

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
