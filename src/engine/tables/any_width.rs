//! Tables whose width is known only at run time. They grow in batches as the others do.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Rows;
use super::growth::Growth;
use super::index::Firsts;
use crate::engine::run::Run;
use crate::engine::store::{Holder, KeyMap, NONE, Set};

/// A [`KeyMap`] for keys of any one length.
#[derive(Default)]
struct AnyKeyMap {
    one: KeyMap<1>,
    two: KeyMap<2>,
    three: KeyMap<3>,
    four: KeyMap<4>,
    more: FxHashMap<SmallVec<[u32; 6]>, u32>,
}

impl AnyKeyMap {
    #[inline]
    fn get(&self, key: &[u32]) -> Option<u32> {
        match *key {
            [] => self.one.get([0]),
            [a] => self.one.get([a]),
            [a, b] => self.two.get([a, b]),
            [a, b, c] => self.three.get([a, b, c]),
            [a, b, c, d] => self.four.get([a, b, c, d]),
            _ => self.more.get(key).copied(),
        }
    }

    /// [`NONE`] if the key is new.
    #[inline]
    fn entry(&mut self, key: &[u32]) -> &mut u32 {
        match *key {
            [] => self.one.entry([0]),
            [a] => self.one.entry([a]),
            [a, b] => self.two.entry([a, b]),
            [a, b, c] => self.three.entry([a, b, c]),
            [a, b, c, d] => self.four.entry([a, b, c, d]),
            _ => self.more.entry(key.into()).or_insert(NONE),
        }
    }
}

/// Makes two ids of any number of them, so that memos of one width serve all.
#[derive(Default)]
pub struct Packer(RefCell<(AnyKeyMap, Vec<u32>)>);

impl Packer {
    #[inline]
    pub fn pack(&self, ids: &[u32]) -> [u32; 2] {
        match *ids {
            [] => [0, 0],
            [a] => [a, 0],
            [a, b] => [a, b],
            _ => [self.store(ids), 0],
        }
    }

    fn store(&self, ids: &[u32]) -> u32 {
        let (starts, stored) = &mut *self.0.borrow_mut();
        let start = starts.entry(ids);
        if *start == NONE {
            *start = stored.len() as u32;
            stored.extend(ids);
        }
        *start
    }

    /// The id at position `at` of the `count` that were packed.
    #[inline]
    pub fn unpack(&self, packed: [u32; 2], count: usize, at: usize) -> u32 {
        if count <= 2 { packed[at] } else { self.0.borrow().1[packed[0] as usize + at] }
    }
}

/// A [`Table`](super::Table) or a [`SetTable`](super::SetTable). Rows are known by their numbers.
pub struct AnyTable(RefCell<State>);

#[derive(Default)]
struct State {
    width: usize,
    columns: Vec<u32>,
    firsts: Firsts,
    others: AnyKeyMap,
    count: usize,
    batch_start: usize,
    sealed: usize,
    growth: Option<Growth>,
}

/// Whether `row` is at `number` of `columns`, given that the two have one highest id. Rows are short, so a loop beats `memcmp`.
#[inline]
fn is_at(columns: &[u32], number: usize, row: &[u32]) -> bool {
    row.len() <= 1 || columns[number * row.len()..][..row.len()].iter().eq(row)
}

/// An [`Index`](super::Index) of an [`AnyTable`].
#[derive(Default)]
pub struct AnyIndex(RefCell<(AnyKeyMap, Vec<u32>)>);

impl AnyTable {
    pub fn new(width: usize, has_set: bool) -> Self {
        Self(RefCell::new(State { width, growth: has_set.then(Growth::default), ..State::default() }))
    }

    #[inline]
    pub fn insert(&self, run: &Run, row: &[u32], set: Set) {
        let state = &mut *self.0.borrow_mut();
        let (next, is) = (state.count, |first| is_at(&state.columns, first, row));
        let number = state.firsts.number(row, next, is, || state.others.entry(row));
        if number == next {
            state.count += 1;
            row.iter().for_each(|&id| state.columns.push(id));
        }
        if let Some(growth) = &mut state.growth {
            growth.insert(run, number, set);
        }
    }

    /// Returns how many rows the new batch has.
    pub fn seal(&self, run: &Run) -> usize {
        let state = &mut *self.0.borrow_mut();
        let Some(growth) = &mut state.growth else {
            state.batch_start = std::mem::replace(&mut state.sealed, state.count);
            return state.sealed - state.batch_start;
        };
        growth.seal(run);
        state.sealed = growth.sealed;
        growth.batch.len()
    }

    pub fn is_waiting(&self) -> bool {
        let state = self.0.borrow();
        state.growth.as_ref().map_or(state.sealed < state.count, Growth::is_waiting)
    }

    /// Each row of the batch, with what it gained.
    pub fn batch(&self) -> impl Iterator<Item = (usize, Set)> {
        (0..).map_while(|position| {
            let state = self.0.borrow();
            match &state.growth {
                Some(growth) => growth.batch.get(position).map(|&(number, gained)| (number as usize, gained)),
                None => Some((state.batch_start + position, Set::EMPTY)).filter(|&(number, _)| number < state.sealed),
            }
        })
    }

    pub fn all(&self) -> std::ops::Range<usize> {
        0..self.0.borrow().sealed
    }

    #[inline]
    pub fn get(&self, row: &[u32]) -> Option<usize> {
        let state = self.0.borrow();
        let number = state.firsts.get(row, |first| is_at(&state.columns, first, row), || state.others.get(row));
        number.filter(|&number| number < state.sealed)
    }

    #[inline]
    pub fn find<'a>(
        &self,
        index: &'a AnyIndex,
        columns: &[usize],
        key: &[u32],
    ) -> impl Iterator<Item = usize> + use<'a> {
        let (state, (newest, older)) = (self.0.borrow(), &mut *index.0.borrow_mut());
        for number in older.len()..state.sealed {
            let key: SmallVec<[u32; 8]> = columns.iter().map(|at| state.columns[number * state.width + at]).collect();
            older.push(std::mem::replace(newest.entry(&key), number as u32));
        }
        let older = |&row: &u32| Some(index.0.borrow().1[row as usize]).filter(|&row| row != NONE);
        std::iter::successors(newest.get(key), older).map(|row| row as usize)
    }

    /// Lends a row's ordinary columns.
    #[inline]
    pub fn row(&self, number: usize, take: impl FnOnce(&[u32])) {
        let state = self.0.borrow();
        take(&state.columns[number * state.width..][..state.width]);
    }

    /// A row's `Many` column.
    #[inline]
    pub fn set(&self, number: usize) -> Set {
        self.0.borrow().growth.as_ref().map_or(Set::EMPTY, |growth| growth.set(number))
    }

    pub fn into_rows(self) -> Rows {
        let State { width, columns, sealed, growth, .. } = self.0.into_inner();
        Rows { count: sealed, width, columns, sets: growth.map(Growth::into_sets) }
    }
}

impl Holder for AnyTable {
    fn trace(&self, keep: &mut dyn FnMut(Set)) {
        self.0.borrow().growth.iter().for_each(|growth| growth.trace(keep));
    }
}
