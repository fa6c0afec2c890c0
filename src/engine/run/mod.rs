//! What the rules share while they run: the schema's functions, the numbers that those give out, and the limits.

mod lineage;
pub mod links;
pub mod schema;
pub mod terms;

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::atomic::Ordering;

use super::Settings;
use super::facts::Facts;
use super::store::{Holder, Sets};
use crate::memory::Budget;
use lineage::Lineage;
use terms::Terms;

/// How many rows are derived between two looks at the memory and the progress.
const STEPS_PER_CHECK: u32 = 1 << 17;

pub struct Run<'a> {
    pub facts: &'a Facts<'a>,
    pub sets: Sets,
    pub terms: RefCell<Terms>,
    pub lineage: Lineage,
    pub settings: &'a Settings,
    steps_left: Cell<u32>,
    budget: OnceCell<Budget>,
    stop: OnceCell<Stop>,
}

/// Why the rules were stopped short of their fixed point.
pub enum Stop {
    /// The process came near this many bytes.
    Memory(u64),
    /// Contexts grew past the limit on links.
    Links,
    Cancelled,
    /// This on-demand relation needs an answer to derive that same answer.
    Circle(String),
}

impl<'a> Run<'a> {
    pub fn new(facts: &'a Facts<'a>, settings: &'a Settings) -> Self {
        Self {
            facts,
            sets: Sets::default(),
            terms: RefCell::default(),
            lineage: Lineage::default(),
            settings,
            steps_left: Cell::new(STEPS_PER_CHECK),
            budget: OnceCell::new(),
            stop: OnceCell::new(),
        }
    }

    pub fn stopped(&self) -> Option<&Stop> {
        self.stop.get()
    }

    /// Counts one derived row. False once the run is stopped, so that no table grows any more.
    #[inline]
    pub fn step(&self) -> bool {
        let Some(left) = self.steps_left.get().checked_sub(1) else { return self.check() };
        self.steps_left.set(left);
        true
    }

    /// Changes with each derived row.
    #[inline]
    pub fn activity(&self) -> u32 {
        self.steps_left.get()
    }

    /// Looks at the memory and reports progress. False once the run is stopped.
    #[cold]
    pub fn check(&self) -> bool {
        if self.settings.cancelled.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            self.halt(Stop::Cancelled);
        }
        if self.stop.get().is_some() {
            return false;
        }
        if let Some(limit) = self.budget.get_or_init(|| Budget::new(self.settings.memory_limit)).exceeded() {
            self.halt(Stop::Memory(limit));
            return false;
        }
        if let Some(progress) = &self.settings.progress {
            progress(self.facts.lowered().bodies.len());
        }
        self.steps_left.set(STEPS_PER_CHECK);
        true
    }

    pub fn halt(&self, stop: Stop) {
        self.stop.get_or_init(|| stop);
        self.steps_left.set(0);
    }

    /// Frees unused sets if it is time to; no rule is running now. False once the run is stopped.
    #[inline]
    pub fn between_batches<'h>(&self, holders: impl FnOnce() -> Vec<&'h dyn Holder>) -> bool {
        if self.sets.is_crowded() {
            self.sets.free_unused(&holders());
            self.steps_left.set(0);
        }
        self.stop.get().is_none()
    }

    /// Derives an on-demand relation's answer, on a stack that grows as needed.
    #[inline]
    pub fn nested(&self, derive: impl FnOnce()) {
        if self.step() {
            stacker::maybe_grow(128 << 10, 4 << 20, derive);
        }
    }
}
