//! Remembered answers: of on-demand relations, and of steps that run on each element of a set.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::blocks::Block;
use super::keys::Key;
use super::{Holder, Roomy, Set, Sets};

/// Rows of `N` columns, each with one element of its `Many` column.
pub type Found<const N: usize> = SmallVec<[([u32; N], u32); 12]>;

/// The parts of a set, each with an element that yields what all its elements do.
pub type Samples = SmallVec<[(u32, Set); 4]>;

/// The rows of one answer. Several may differ only in their sets.
pub struct Answers<'a, const N: usize> {
    rows: &'a RefCell<Vec<([u32; N], Set)>>,
    positions: Range<u32>,
}

impl<const N: usize> Iterator for Answers<'_, N> {
    type Item = ([u32; N], Set);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.positions.next().map(|position| self.rows.borrow()[position as usize])
    }
}

/// Rows that come with their sets.
type Whole<const N: usize> = Vec<([u32; N], Set)>;

pub struct Remembered<Q, const N: usize> {
    by_question: RefCell<FxHashMap<Q, Range<u32>>>,
    rows: RefCell<Vec<([u32; N], Set)>>,
}

impl<Q, const N: usize> Default for Remembered<Q, N> {
    fn default() -> Self {
        Self { by_question: RefCell::default(), rows: RefCell::default() }
    }
}

impl<Q: Eq + std::hash::Hash, const N: usize> Remembered<Q, N> {
    #[inline]
    pub fn nothing(&self) -> Answers<'_, N> {
        Answers { rows: &self.rows, positions: 0..0 }
    }

    pub fn trace(&self, keep: &mut dyn FnMut(Set)) {
        self.rows.borrow().iter().for_each(|&(_, set)| keep(set));
    }

    #[inline]
    pub fn get(&self, sets: &Sets, question: Q, derive: impl FnOnce(&mut Found<N>, &mut Whole<N>)) -> Answers<'_, N> {
        let known = self.by_question.borrow().get(&question).cloned();
        Answers { rows: &self.rows, positions: known.unwrap_or_else(|| self.derive(sets, question, derive)) }
    }

    #[inline(never)]
    fn derive(&self, sets: &Sets, question: Q, derive: impl FnOnce(&mut Found<N>, &mut Whole<N>)) -> Range<u32> {
        let (mut found, mut whole) = (Found::new(), Whole::new());
        derive(&mut found, &mut whole);
        found.sort_unstable_by_key(|&(row, _)| row);
        let rows = &mut *self.rows.borrow_mut();
        let start = rows.len() as u32;
        rows.roomy()
            .extend(found.chunk_by(|one, other| one.0 == other.0).map(|group| (group[0].0, set_of(sets, group))));
        rows.append(&mut whole);
        self.by_question.borrow_mut().roomy().insert(question, start..rows.len() as u32);
        start..rows.len() as u32
    }
}

#[inline]
fn set_of<const N: usize>(sets: &Sets, found: &[([u32; N], u32)]) -> Set {
    match found {
        [(_, element)] => Set::of(*element),
        _ => sets.collect(found.iter().map(|&(_, element)| element)),
    }
}

/// Groups a set's elements by the `N` values that they yield.
#[derive(Default)]
pub struct Split<const K: usize, const N: usize>(Remembered<(Set, Key<K>), N>);

impl<const K: usize, const N: usize> Split<K, N> {
    /// Asks only the samples, if there are any.
    #[inline]
    pub fn get(
        &self,
        sets: &Sets,
        set: Set,
        key: [u32; K],
        samples: impl FnOnce() -> Option<Samples>,
        each: impl Fn(u32, &mut Found<N>),
    ) -> Answers<'_, N> {
        self.0.get(sets, (set, Key(key)), |found, whole| {
            match set.single().is_none().then(samples).flatten() {
                None => sets.elements(set).for_each(|element| each(element, found)),
                Some(samples) => *whole = split_parts(sets, &samples, &each),
            }
            sets.remembered(1 + (found.len() + whole.len()) / 4);
        })
    }
}

fn split_parts<const N: usize>(sets: &Sets, samples: &Samples, each: &dyn Fn(u32, &mut Found<N>)) -> Whole<N> {
    let (mut parts, mut found) = (Whole::new(), Found::new());
    for &(sample, part) in samples {
        each(sample, &mut found);
        parts.extend(found.drain(..).map(|(row, _)| (row, part)));
    }
    parts.sort_unstable();
    parts.dedup();
    let groups = parts.chunk_by(|one, other| one.0 == other.0);
    groups.map(|group| (group[0].0, unite(sets, group.iter().map(|&(_, part)| part)))).collect()
}

impl<const K: usize, const N: usize> Holder for Split<K, N> {
    fn trace(&self, _: &mut dyn FnMut(Set)) {
        self.0.by_question.borrow_mut().clear();
        self.0.rows.borrow_mut().clear();
    }
}

/// Maps a set to the set of what its elements yield.
#[derive(Default)]
pub struct Image<const K: usize>(RefCell<FxHashMap<(Set, Key<K>), Set>>);

impl<const K: usize> Image<K> {
    /// Asks only the samples, if there are any.
    #[inline]
    pub fn get<const N: usize>(
        &self,
        sets: &Sets,
        set: Set,
        key: [u32; K],
        samples: impl FnOnce() -> Option<Samples>,
        each: impl Fn(u32, &mut Found<N>),
    ) -> Option<Set> {
        let map = |set| {
            let mut found = Found::new();
            sets.elements(set).for_each(|element| each(element, &mut found));
            set_of(sets, &found)
        };
        self.remember(sets, set, key, || match set.single().is_none().then(samples).flatten() {
            Some(samples) => map(sets.collect(samples.iter().map(|&(sample, _)| sample))),
            None if sets.is_ranged(set) => self.map_parts(sets, sets.pack(set), key, &map),
            None => map(set),
        })
    }

    /// Long ranges that differ at their ends share their other parts.
    fn map_parts(&self, sets: &Sets, hub: u32, key: [u32; K], map: &dyn Fn(Set) -> Set) -> Set {
        let image = |part| self.remember(sets, sets.unpack(part), key, || self.map_parts(sets, part, key, map));
        match sets.parts(hub) {
            parts if parts.len() == 0 => map(sets.unpack(hub)),
            parts => unite(sets, parts.filter_map(image)),
        }
    }

    #[inline]
    fn remember(&self, sets: &Sets, set: Set, key: [u32; K], compute: impl FnOnce() -> Set) -> Option<Set> {
        if set.single().is_some() {
            return compute().non_empty();
        }
        let known = self.0.borrow().get(&(set, Key(key))).copied();
        let image = known.unwrap_or_else(|| {
            sets.remembered(1);
            let image = compute();
            self.0.borrow_mut().roomy().insert((set, Key(key)), image);
            image
        });
        image.non_empty()
    }
}

impl<const K: usize> Holder for Image<K> {
    fn trace(&self, _: &mut dyn FnMut(Set)) {
        self.0.borrow_mut().clear();
    }
}

/// Keeps the elements of a set that pass a test. Each element is tested once per key.
#[derive(Default)]
pub struct Filter<const K: usize> {
    results: Image<K>,
    words: RefCell<FxHashMap<(u32, Key<K>), Verdicts>>,
}

#[derive(Default)]
struct Verdicts {
    tested: u64,
    passed: u64,
}

impl<const K: usize> Filter<K> {
    /// Tests only the samples, if there are any.
    #[inline]
    pub fn get(
        &self,
        sets: &Sets,
        set: Set,
        key: [u32; K],
        samples: impl FnOnce() -> Option<Samples>,
        passes: impl Fn(u32) -> bool,
    ) -> Option<Set> {
        let narrow = |block: Block| {
            let mut words = self.words.borrow_mut();
            let verdicts = words.entry((block.index, Key(key))).or_default();
            let mut untested = Block { bits: block.bits & !verdicts.tested, ..block };
            verdicts.tested |= block.bits;
            while untested.bits != 0 {
                let element = untested.pop();
                verdicts.passed |= u64::from(passes(element)) << (element % 64);
            }
            Some(Block { bits: block.bits & verdicts.passed, ..block }).filter(|block| block.bits != 0)
        };
        self.results.remember(sets, set, key, || {
            if let Some(samples) = set.single().is_none().then(samples).flatten() {
                return filter_parts(sets, &samples, &passes);
            }
            match sets.stored(set) {
                Some(blocks) => sets.intern(blocks.iter().copied().filter_map(narrow).collect()),
                None => set.single().map(Block::of).and_then(narrow).map_or(Set::EMPTY, |_| set),
            }
        })
    }
}

fn filter_parts(sets: &Sets, samples: &Samples, passes: &dyn Fn(u32) -> bool) -> Set {
    unite(sets, samples.iter().filter(|&&(sample, _)| passes(sample)).map(|&(_, part)| part))
}

/// The union of the sets. Single elements are gathered first, so that they count as one set.
fn unite(sets: &Sets, parts: impl Iterator<Item = Set>) -> Set {
    let (singles, mut parts): (Vec<_>, Vec<_>) = parts.partition(|part| part.single().is_some());
    parts.extend(sets.collect(singles.into_iter().filter_map(Set::single)).non_empty());
    parts.sort_unstable();
    parts.dedup();
    if let [only] = parts[..] { only } else { sets.union(&parts) }
}

impl<const K: usize> Holder for Filter<K> {
    fn trace(&self, keep: &mut dyn FnMut(Set)) {
        self.results.trace(keep);
    }
}
