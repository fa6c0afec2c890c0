//! Lowered bodies that outlast a run.

use super::facts::Facts;
use super::lowered::Lowered;
use crate::program::{Method, Program};

/// The bodies that runs on earlier versions of a program have lowered, so that the next run need not.
#[derive(Default)]
pub struct KeptBodies {
    lowered: Lowered,
    forgotten: usize,
}

impl KeptBodies {
    /// The next run lowers these again, if it needs them.
    pub fn forget(&mut self, changed: &[Method]) {
        self.forgotten += changed.iter().filter(|&&method| self.lowered.forget(method)).count();
        // Their rows stay, and must not pile up.
        if self.forgotten > self.lowered.bodies.len() / 2 {
            *self = Self::default();
        }
    }

    /// Runs `work` on facts that start with these bodies, and keeps those that it adds.
    pub(super) fn lend<T>(&mut self, program: &dyn Program, work: impl for<'f> FnOnce(&'f Facts<'f>) -> T) -> T {
        let Self { lowered, forgotten } = std::mem::take(self);
        let facts = Facts::resume(program, lowered);
        let outcome = work(&facts);
        // A corrupt body is stored as an empty one.
        if facts.failure.get().is_none() {
            *self = Self { lowered: facts.take_lowered(), forgotten };
        }
        outcome
    }
}
