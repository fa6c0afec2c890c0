//! Results of an operation on two sets. They are mostly wanted again soon or never, so a new one may evict another.

use super::Set;

/// More would no longer fit a processor's cache.
const MOST: usize = 1 << 16;
const FEWEST: usize = 16;

#[derive(Default)]
pub struct Recent<T> {
    /// Two empty sets mark a free place.
    places: Vec<([Set; 2], T)>,
    misses: usize,
}

impl<T: Copy + Default> Recent<T> {
    /// One of the sets is not empty.
    #[inline]
    pub fn get(&mut self, sets: [Set; 2], compute: impl FnOnce() -> T) -> T {
        match self.places.get(self.place(sets)) {
            Some(&(known, result)) if known == sets => result,
            _ => self.note(sets, compute()),
        }
    }

    fn note(&mut self, sets: [Set; 2], result: T) -> T {
        self.misses += 1;
        if self.misses * 2 > self.places.len() && self.places.len() < MOST {
            self.places = vec![Default::default(); FEWEST.max(self.places.len() * 4)];
        }
        let place = self.place(sets);
        self.places[place] = (sets, result);
        result
    }

    #[inline]
    fn place(&self, [one, other]: [Set; 2]) -> usize {
        let both = u64::from(one.number()) << 32 | u64::from(other.number());
        (both.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize & self.places.len().wrapping_sub(1)
    }

    pub fn clear(&mut self) {
        self.places.fill(Default::default());
    }
}
