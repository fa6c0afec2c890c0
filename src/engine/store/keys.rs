//! Maps from ids to numbers.

use rustc_hash::FxHashMap;

use super::Roomy;

pub const NONE: u32 = u32::MAX;

/// A map from `K` ids to a number. Ids are dense, so one id alone indexes an array.
#[derive(Default)]
pub struct KeyMap<const K: usize> {
    dense: Vec<u32>,
    hashed: FxHashMap<Key<K>, u32>,
}

/// Hashes by words; an array would hash as a slice of bytes.
#[derive(PartialEq, Eq)]
pub struct Key<const K: usize>(pub [u32; K]);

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
    pub fn entry(&mut self, key: [u32; K]) -> &mut u32 {
        let [id] = key[..] else { return self.hashed.roomy().entry(Key(key)).or_insert(NONE) };
        if id as usize >= self.dense.len() {
            self.dense.resize((id as usize + 1).next_multiple_of(64), NONE);
        }
        &mut self.dense[id as usize]
    }
}
