//! Relations that are derived for one key at a time.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;

use super::reach::{Nodes, Reach};
use crate::engine::run::{Run, Stop};
use crate::engine::store::{Answers, Found, Holder, Key, Remembered, Set};

/// A relation with `K` columns that are `Given` and `N` ordinary ones.
#[derive(Default)]
pub struct OnDemand<const K: usize, const N: usize> {
    answers: Remembered<Key<K>, N>,
    /// How many answers are being derived, one inside another, and the key of the last at a depth
    /// that is a power of two. A circle soon comes back to that key (Brent, 1980).
    open: Cell<(usize, Option<[u32; K]>)>,
    reach: RefCell<Reach>,
}

impl<const K: usize, const N: usize> OnDemand<K, N> {
    #[inline]
    pub fn get(&self, run: &Run, name: &str, key: [u32; K], derive: impl FnOnce(&mut Found<N>)) -> Answers<'_, N> {
        self.answers.get(&run.sets, Key(key), |found, _| self.guarded(run, name, key, || derive(found)))
    }

    /// The answer that [`close`] would give, for rows that are a set alone and an `extend` that ignores the key.
    #[inline]
    pub fn get_reached(
        &self,
        run: &Run,
        name: &str,
        key: [u32; K],
        start: impl FnOnce(&mut Found<N>),
        extend: impl Fn(([u32; N], u32), &mut Found<N>),
    ) -> Answers<'_, N> {
        let elements = |found: &Found<N>| found.iter().map(|&(_, element)| element).collect::<Nodes>();
        let successors = |element| {
            let mut found = Found::new();
            extend(([0; N], element), &mut found);
            elements(&found)
        };
        self.answers.get(&run.sets, Key(key), |found, whole| {
            self.guarded(run, name, key, || {
                start(found);
                let reach = &mut *self.reach.borrow_mut();
                if reach.pays()
                    && let Some(pieces) = reach.pieces(&run.sets, &elements(found), successors)
                {
                    found.clear();
                    return whole.extend(pieces.into_iter().map(|piece| ([0; N], piece)));
                }
                close(found, &extend);
                found.iter().for_each(|&(_, element)| reach.count(element));
            })
        })
    }

    #[inline]
    pub fn nothing(&self) -> Answers<'_, N> {
        self.answers.nothing()
    }

    #[inline]
    fn guarded(&self, run: &Run, name: &str, key: [u32; K], derive: impl FnOnce()) {
        let (depth, marked) = self.open.get();
        if marked == Some(key) {
            return run.halt(Stop::Circle(name.to_owned()));
        }
        self.open.set((depth + 1, if (depth + 1).is_power_of_two() { Some(key) } else { marked }));
        run.nested(derive);
        self.open.set((depth, marked));
    }
}

impl<const K: usize, const N: usize> Holder for OnDemand<K, N> {
    fn trace(&self, keep: &mut dyn FnMut(Set)) {
        self.answers.trace(keep);
        self.reach.borrow().sets().for_each(keep);
    }
}

/// Runs `extend` once on each row of `found`, and on each row that it adds.
pub fn close<const N: usize>(found: &mut Found<N>, extend: impl Fn(([u32; N], u32), &mut Found<N>)) {
    const SHORT: usize = 16;
    let (mut open, mut seen) = (std::mem::take(found), FxHashSet::default());
    while let Some((row, element)) = open.pop() {
        // A short answer is searched, which is faster than hashing it.
        if found.len() == SHORT && seen.is_empty() {
            seen.extend(found.iter().map(|&(row, element)| (Key(row), element)));
        }
        let is_new = if seen.is_empty() { !found.contains(&(row, element)) } else { seen.insert((Key(row), element)) };
        if is_new {
            found.push((row, element));
            extend((row, element), &mut open);
        }
    }
}
