//! Decides in which batch each gain of a row's set is passed on.
//!
//! A few large sets gain a little in nearly every round, and everything downstream would follow
//! each step. So a row that keeps changing rests between batches, and passes its gains on together.

use std::collections::VecDeque;

use smallvec::SmallVec;

use crate::engine::run::Run;
use crate::engine::store::{Roomy, Set};

/// The most rounds for which a row rests.
const LONGEST_REST: u32 = 32;
/// In a table with fewer rows, the extra rounds cost more than resting saves. Tests rest small ones too.
const RESTING_ROWS: usize = if cfg!(test) { 0 } else { 200 };
/// A row that has been in this many batches is restless: see [`Sleepers`].
const RESTLESS: u32 = if cfg!(test) { 3 } else { 48 };
/// Waiting sets are merged once there are this many, to bound their memory.
const MOST_WAITING: usize = 1 << 20;

/// The part of a table that does not depend on its width.
#[derive(Default)]
pub struct Growth {
    rows: Vec<Row>,
    /// How many rows have been in a batch.
    pub sealed: usize,
    /// What each row gained at the last seal.
    pub batch: Vec<(u32, Set)>,
    /// The number of the next seal.
    clock: u32,
    next: Waiting,
    /// For later seals, by their number modulo [`LONGEST_REST`]. Empty until a row rests.
    later: Vec<Waiting>,
    sleepers: Sleepers,
    waiting_rows: usize,
    /// The run's activity at the last seal.
    activity: u32,
}

/// A restless row is in one batch a wave, and sleeps on what it gains after that. A wave starts with one sleeper when the
/// run has nothing else to do, and with all when it is a quarter older. So a set that gains in each round of a long run
/// is in few batches, and a chain of sets that all gain at once is swept from end to end.
#[derive(Default)]
struct Sleepers {
    /// Some have woken since.
    rows: VecDeque<u32>,
    /// Only its sets are used.
    waiting: Waiting,
    /// A restless row's `batches` is [`RESTLESS`] plus the wave of its last batch.
    wave: u32,
    /// The seal at which all wake.
    alarm: u32,
}

/// When a sleeper is due.
const ASLEEP: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Row {
    sealed: Set,
    /// The last set that came since, if any.
    latest: Set,
    /// The first seal at which it can be in a batch again.
    due: u32,
    batches: u32,
}

#[derive(Default)]
struct Waiting {
    rows: Vec<u32>,
    /// The sets that came before a row's latest.
    sets: Vec<(u32, Set)>,
}

impl Growth {
    pub fn insert(&mut self, run: &Run, number: usize, set: Set) -> bool {
        if number == self.rows.len() {
            self.rows.roomy().push(Row::default());
        }
        let row = &mut self.rows[number];
        if set == row.sealed || set == row.latest {
            return false;
        }
        let waiting = if row.due <= self.clock {
            &mut self.next
        } else if row.due == ASLEEP {
            return self.insert_asleep(run, number, set);
        } else {
            self.later.resize_with(LONGEST_REST as usize, Waiting::default);
            &mut self.later[(row.due % LONGEST_REST) as usize]
        };
        let Some(earlier) = std::mem::replace(&mut row.latest, set).non_empty() else {
            waiting.rows.roomy().push(number as u32);
            self.waiting_rows += 1;
            return self.waiting_rows == 1;
        };
        waiting.sets.push((number as u32, earlier));
        if waiting.sets.len() >= MOST_WAITING {
            waiting.merge(run, &mut self.rows);
        }
        false
    }

    #[cold]
    fn insert_asleep(&mut self, run: &Run, number: usize, set: Set) -> bool {
        let Self { rows, next, sleepers, waiting_rows, .. } = self;
        let (earlier, wakes) =
            (std::mem::replace(&mut rows[number].latest, set), rows[number].batches != RESTLESS + sleepers.wave);
        if wakes {
            rows[number].due = 0;
            next.rows.push(number as u32);
        } else if earlier == Set::EMPTY {
            sleepers.rows.push_back(number as u32);
        }
        let waiting = if wakes { next } else { &mut sleepers.waiting };
        waiting.sets.extend(earlier.non_empty().map(|earlier| (number as u32, earlier)));
        if waiting.sets.len() >= MOST_WAITING {
            waiting.merge(run, rows);
        }
        *waiting_rows += usize::from(earlier == Set::EMPTY);
        earlier == Set::EMPTY && *waiting_rows == 1
    }

    /// Starts a wave with up to `count` sleepers. A chain may run either way, so the two ends take turns.
    fn wake(&mut self, run: &Run, mut count: usize) {
        let Self { rows, next, sleepers, .. } = self;
        sleepers.waiting.merge(run, rows);
        sleepers.wave += 1;
        while count > 0
            && let Some(number) =
                if sleepers.wave % 2 == 0 { sleepers.rows.pop_front() } else { sleepers.rows.pop_back() }
        {
            let row = &mut rows[number as usize];
            if row.due == ASLEEP && row.latest != Set::EMPTY {
                row.due = 0;
                next.rows.push(number);
                count -= 1;
            }
        }
    }

    #[inline]
    pub fn seal(&mut self, run: &Run) -> bool {
        self.batch.clear();
        if self.is_waiting() {
            self.seal_waiting(run);
        } else {
            self.clock += 1;
        }
        self.is_waiting()
    }

    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.waiting_rows > 0
    }

    /// What the row has had in its batches.
    #[inline]
    pub fn set(&self, number: usize) -> Set {
        self.rows[number].sealed
    }

    pub fn into_sets(self) -> Vec<Set> {
        self.rows[..self.sealed].iter().map(|row| row.sealed).collect()
    }

    pub fn trace(&self, keep: &mut dyn FnMut(Set)) {
        let Self { rows, batch, next, later, sleepers, .. } = self;
        rows.iter().flat_map(|row| [row.sealed, row.latest]).for_each(&mut *keep);
        later
            .iter()
            .chain([next, &sleepers.waiting])
            .flat_map(|waiting| &waiting.sets)
            .chain(batch)
            .for_each(|&(_, set)| keep(set));
    }

    fn seal_waiting(&mut self, run: &Run) {
        // If no rule has derived anything for a whole round, there is nothing to wait for.
        let is_idle = std::mem::replace(&mut self.activity, run.activity()) == run.activity();
        if !self.sleepers.rows.is_empty() {
            if self.clock >= self.sleepers.alarm {
                self.sleepers.alarm = self.clock + self.clock / 4;
                self.wake(run, usize::MAX);
            } else if is_idle {
                self.wake(run, 1);
            }
        }
        while is_idle && self.next.rows.is_empty() {
            self.tick();
        }
        self.next.merge(run, &mut self.rows);
        self.waiting_rows -= self.next.rows.len();
        self.batch.roomy().reserve(self.next.rows.len());
        // In order, the rules that the batch sets off walk through memory instead of jumping.
        self.next.rows.sort_unstable();
        let longest = if self.rows.len() > RESTING_ROWS { LONGEST_REST } else { 1 };
        for number in self.next.rows.drain(..) {
            let row = &mut self.rows[number as usize];
            let (all, gained) = run.sets.add(row.sealed, std::mem::take(&mut row.latest));
            if gained != Set::EMPTY {
                let rest = 1 << row.batches.saturating_sub(1).min(longest.ilog2());
                *row = Row { sealed: all, latest: Set::EMPTY, due: self.clock + rest, batches: row.batches + 1 };
                if row.batches >= RESTLESS {
                    (row.due, row.batches) = (ASLEEP, RESTLESS + self.sleepers.wave);
                }
                self.batch.push((number, gained));
            }
        }
        self.sealed = self.rows.len();
        self.tick();
    }

    /// Moves on to the next seal. Nothing waits for the present one.
    fn tick(&mut self) {
        self.clock += 1;
        if let Some(due) = self.later.get_mut((self.clock % LONGEST_REST) as usize) {
            // The emptied lists keep their memory for a later round.
            std::mem::swap(&mut self.next, due);
        }
    }
}

impl Waiting {
    /// Leaves each row one waiting set, its latest.
    fn merge(&mut self, run: &Run, rows: &mut [Row]) {
        self.sets.sort_unstable_by_key(|&(number, set)| u64::from(number) << 32 | u64::from(set.number()));
        self.sets.dedup();
        let mut parts = SmallVec::<[Set; 16]>::new();
        for group in self.sets.chunk_by(|one, other| one.0 == other.0) {
            let latest = &mut rows[group[0].0 as usize].latest;
            parts.clear();
            parts.extend(group.iter().map(|&(_, set)| set));
            if let Err(at) = parts.binary_search(latest) {
                parts.insert(at, *latest);
            }
            *latest = run.sets.union(&parts);
        }
        self.sets.clear();
    }
}
