//! Lowered bodies that outlast a run.

use super::Facts;
use super::lowered::Lowered;
use crate::program::{Method, Program};

/// The bodies that runs on earlier versions of a program have lowered, so that the next run need not.
#[derive(Default)]
pub struct KeptBodies {
    lowered: Lowered,
    /// The rows of bodies that have changed since.
    forgotten: usize,
}

impl KeptBodies {
    /// The next run lowers these again, if it needs them.
    pub fn forget(&mut self, changed: &[Method]) {
        self.forgotten += changed.iter().map(|&method| self.lowered.forget(method)).sum::<usize>();
        // Their rows stay, and must not pile up.
        if self.forgotten > self.lowered.rows() / 2 {
            *self = Self::default();
        }
    }

    /// Runs `work` on facts that start with these bodies, and keeps those that it adds.
    pub fn lend<T>(&mut self, program: &dyn Program, work: impl for<'f> FnOnce(&'f Facts<'f>) -> T) -> T {
        let Self { lowered, forgotten } = std::mem::take(self);
        let facts = Facts::resume(program, lowered);
        let outcome = work(&facts);
        // A corrupt body is stored as an empty one.
        if facts.are_whole().is_ok() {
            *self = Self { lowered: facts.take_lowered(), forgotten };
        }
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::oo::Source;

    #[test]
    fn the_versions_of_one_large_body_do_not_pile_up() {
        let small: String = (0..100).map(|n| format!("func f{n} {{ }} ")).collect();
        let calls: String = (0..100).map(|n| format!("call f{n} ")).collect();
        let source = Source::new("large.oo", format!("{small} func main {{ {calls} }}"));
        let (program, mut kept) = (&source.programs().unwrap()[0], KeptBodies::default());
        let mut rows_after_an_edit = || {
            kept.forget(program.entries());
            kept.lend(program, |facts| program.methods().iter().for_each(|method| _ = facts.load(method.0)));
            kept.lowered.rows()
        };
        let first = rows_after_an_edit();
        (0..40).for_each(|_| assert!(rows_after_an_edit() <= 3 * first));
    }
}
