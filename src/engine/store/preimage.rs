//! Keeps the elements of a set that a function maps into another set, as a cast keeps the values of some classes.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::keys::NONE;
use super::recent::Recent;
use super::{Holder, KeyMap, Set, Sets};

/// For one function. Thousands of casts meet thousands of values, and few of those pairs fit. So each
/// target set gets a mask of the elements that fit it, which is made from the target's side.
#[derive(Default)]
pub struct Preimage(RefCell<State>);

#[derive(Default)]
struct State {
    known: Known,
    masks: FxHashMap<Set, Mask>,
    results: Recent<Set>,
}

/// The elements that have been met.
#[derive(Default)]
struct Known {
    all: Set,
    /// In the order in which they were met.
    entries: Vec<Entry>,
    /// The last entry with each image.
    newest: KeyMap<1>,
}

struct Entry {
    element: u32,
    image: u32,
    /// The one before it with the same image.
    older: u32,
}

struct Mask {
    /// Those of the first `covered` entries that fit.
    fitting: Set,
    covered: usize,
    target_size: usize,
    /// How many elements were tested one by one since the mask was last brought up to date.
    tested: usize,
}

/// A set of up to this many elements is tested one by one. Tests take no short cut.
const FEW: usize = if cfg!(test) { 0 } else { 8 };

impl Preimage {
    #[inline]
    pub fn get(&self, sets: &Sets, set: Set, target: Set, function: impl Fn(u32) -> u32) -> Option<Set> {
        match set.single() {
            Some(element) => sets.contains(target, function(element)).then_some(set),
            None => self.of_several(sets, set, target, &function).non_empty(),
        }
    }

    fn of_several(&self, sets: &Sets, set: Set, target: Set, function: &dyn Fn(u32) -> u32) -> Set {
        let State { known, masks, results } = &mut *self.0.borrow_mut();
        results.get([set, target], || {
            let size = sets.size(set);
            if size > FEW {
                known.learn(sets, set, function);
                let new = || Mask { fitting: Set::EMPTY, covered: 0, target_size: sets.size(target), tested: 0 };
                let mask = masks.entry(target).or_insert_with(new);
                mask.tested += size;
                // A large target that meets only small sets is not worth a mask.
                if mask.tested >= mask.target_size.min(known.entries.len() - mask.covered) {
                    mask.catch_up(known, sets, target);
                    return sets.intersect(set, mask.fitting).unwrap_or_default();
                }
            }
            let fits = |&element: &u32| sets.contains(target, function(element));
            let fitting: Elements = sets.elements(set).filter(fits).collect();
            if fitting.len() == size { set } else { sets.collect(fitting.into_iter()) }
        })
    }
}

type Elements = smallvec::SmallVec<[u32; 16]>;

impl Known {
    fn learn(&mut self, sets: &Sets, set: Set, function: &dyn Fn(u32) -> u32) {
        let unknown;
        (self.all, unknown) = sets.add(self.all, set);
        for element in sets.elements(unknown) {
            let image = function(element);
            let older = std::mem::replace(self.newest.entry([image]), self.entries.len() as u32);
            self.entries.push(Entry { element, image, older });
        }
    }
}

impl Mask {
    fn catch_up(&mut self, Known { entries, newest, .. }: &Known, sets: &Sets, target: Set) {
        let pending = &entries[self.covered..];
        let fitting: Elements = if pending.len() <= self.target_size {
            pending.iter().filter(|entry| sets.contains(target, entry.image)).map(|entry| entry.element).collect()
        } else {
            let older = |&at: &u32| Some(entries[at as usize].older).filter(|&at| at != NONE);
            let with_image = |image: u32| {
                std::iter::successors(newest.get([image]), older).take_while(|&at| at as usize >= self.covered)
            };
            sets.elements(target).flat_map(with_image).map(|at| entries[at as usize].element).collect()
        };
        if !fitting.is_empty() {
            self.fitting = sets.add(self.fitting, sets.collect(fitting.into_iter())).0;
        }
        (self.covered, self.tested) = (entries.len(), 0);
    }
}

impl Holder for Preimage {
    fn trace(&self, keep: &mut dyn FnMut(Set)) {
        let State { known, masks, results } = &mut *self.0.borrow_mut();
        results.clear();
        masks.iter().flat_map(|(&target, mask)| [target, mask.fitting]).chain([known.all]).for_each(keep);
    }
}
