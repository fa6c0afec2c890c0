//! The leader's hold on one plan's dataflow.

use super::oracle::{Memory, ORACLE, Oracle, Stale};
use super::phase::Tagged;
use super::plan::{CORRECTIONS, Plan, Row, START};
use super::render::{Diff, Ends};
use super::team::Team;
use crate::Result;
use crate::engine::run::Run;
use crate::language::tuning::ir;
use crate::memory::Pace;

pub struct Flow {
    plan: Plan,
    ends: Ends,
    memory: Memory,
}

impl Flow {
    pub fn new(program: &ir::Program, plan: Plan, ends: Ends) -> Self {
        Self { memory: Memory::new(program, &plan), plan, ends }
    }

    /// Brings the dataflow to its fixed point for the program of `run`, unless that stops. `receive`
    /// gets each change to an output, and some of those may cancel.
    pub fn advance(
        &mut self,
        team: &mut Team,
        run: &Run,
        stale: &Stale,
        mut receive: impl FnMut(usize, &Row, Diff),
    ) -> Result<()> {
        let Ends { input, probe, mirror, changes } = &mut self.ends;
        self.memory.forget_derived(stale);
        let oracle = Oracle { run, plan: &self.plan, memory: &self.memory, mirror };
        let rows = oracle.reconsider(stale).into_iter().map(|(row, diff)| (CORRECTIONS, row, diff));
        let mut rows = rows.chain((*input.time() == 0).then_some((START, Row::default(), 1))).peekable();
        if rows.peek().is_none() {
            return Ok(());
        }
        rows.for_each(|(node, row, diff)| input.update(Tagged { node: node as u32, row }, diff));
        input.advance_to(input.time() + 1);
        input.flush();
        let mut pace = Pace::default();
        ORACLE.set(&oracle, || {
            while probe.less_than(input.time()) && run.stopped().is_none() {
                team.step()?;
                changes.take().iter().for_each(|(output, row, diff)| receive(*output, row, *diff));
                if pace.is_due() {
                    run.check();
                }
            }
            // The merges that a large update sets off would otherwise slow the next small ones.
            while run.stopped().is_none() && team.tidy()? {}
            Ok(())
        })
    }
}
