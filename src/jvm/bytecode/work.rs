//! Bounds the time and memory that one method can take. 64 KiB of code can ask for billions of steps.

use crate::jvm::classfile::{Decoded, Refusal};

/// A step carries one value across a join, into a handler or to a bootstrap method.
const MOST_STEPS: usize = 20_000_000;
/// So many entries of a table can be passed over in the time of a step.
const GLANCES_PER_STEP: usize = 32;

#[derive(Default)]
pub struct Work(usize);

impl Work {
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Decoded<()> {
        self.0 += steps;
        match self.0 > MOST_STEPS {
            true => Err(Refusal::past_limit("the steps to follow one method's values", MOST_STEPS)),
            false => Ok(()),
        }
    }

    /// Pays for a search of a table.
    #[inline]
    pub fn scan(&mut self, entries: usize) -> Decoded<()> {
        self.spend(entries / GLANCES_PER_STEP)
    }
}
