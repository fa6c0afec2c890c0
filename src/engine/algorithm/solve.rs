//! Runs an algorithm: its guide first, then its rules on the engine that the settings choose.

use super::Algorithm;
use crate::engine::facts::{Facts, KeptBodies};
use crate::engine::guide::{self, Advice};
use crate::engine::run::terms::Arguments;
use crate::engine::run::{Run, Stop, links};
use crate::engine::tables::{Rows, Solution};
use crate::engine::{Settings, differential, extract};
use crate::graph::CallGraph;
use crate::program::{Method, Program};
use crate::{Error, Result};

impl Algorithm {
    /// The call graph of `program`, with the default [`Settings`].
    pub fn analyse<'p>(&self, program: &'p dyn Program) -> Result<CallGraph<'p>> {
        self.analyse_with(program, &Settings::default())
    }

    /// The call graph of `program`. It is whole or, if a body is corrupt or memory runs out, an error.
    pub fn analyse_with<'p>(&self, program: &'p dyn Program, settings: &Settings) -> Result<CallGraph<'p>> {
        self.analyse_and(program, &Facts::new(program), settings, |_, _| ()).map(|(graph, ())| graph)
    }

    /// The graph and, if the rules make templates, those of its methods.
    pub(crate) fn analyse_with_templates<'p>(
        &self,
        program: &'p dyn Program,
        kept: &mut KeptBodies,
        settings: &Settings,
    ) -> Result<(CallGraph<'p>, Vec<(Method, Arguments)>)> {
        let templates = |run: &Run, solution: &Solution| {
            let active = solution.rows("Active").filter(|_| self.advice().contains(&Advice::Templates));
            let template = |(row, _): (&[u32], _)| match *row {
                [body, context] if run.facts.hidden_rows(body).is_none() => {
                    Some((Method(body), run.terms.borrow().arguments(context)?))
                }
                _ => None,
            };
            active.into_iter().flat_map(Rows::iter).filter_map(template).collect()
        };
        kept.lend(program, |facts| self.analyse_and(program, facts, settings, templates))
    }

    fn analyse_and<'p, T>(
        &self,
        program: &'p dyn Program,
        facts: &Facts,
        settings: &Settings,
        read: impl FnOnce(&Run, &Solution) -> T,
    ) -> Result<(CallGraph<'p>, T)> {
        self.consult_guide(facts, settings)?;
        let run = Run::new(facts, settings);
        let solution = self.solve_as_set(&run)?;
        let reachable: Vec<Method> = solution.reachable().collect();
        Ok((extract::graph(program, facts, &run.sets, &reachable, &solution.edges().collect())?, read(&run, &solution)))
    }

    /// Runs the pre-analysis, if there is one, and leaves its advice with the facts.
    pub(crate) fn consult_guide<'a>(&self, facts: &'a Facts<'a>, settings: &'a Settings) -> Result<()> {
        let Some(guide) = self.guide() else { return Ok(()) };
        let (advice, mut found) = (self.advice(), Default::default());
        if guide::is_needed(&advice, facts.program) {
            guide.consult_guide(facts, settings)?;
            let run = Run::new(facts, settings);
            found = guide::advise(&advice, &run, &guide.solve_whole(&run)?);
        }
        facts.guide.replace(found);
        Ok(())
    }

    /// The fixed point, from the engine that the settings choose.
    pub(crate) fn solve_as_set<'a>(&self, run: &'a Run<'a>) -> Result<Solution> {
        let Some(workers) = &run.settings.workers else { return self.solve_whole(run) };
        let solution = differential::solve(&self.rules(), &["Reachable", "CallEdge", "WatchedValue"], run, workers)?;
        self.ended_whole(run).map(|()| solution)
    }

    pub(crate) fn solve_whole<'a>(&self, run: &'a Run<'a>) -> Result<Solution> {
        let solution = run.facts.lowering_ahead(|| self.solve(run));
        self.ended_whole(run).map(|()| solution)
    }

    pub(crate) fn ended_whole(&self, run: &Run) -> Result<()> {
        match run.stopped() {
            None => Ok(()),
            Some(Stop::Circle(name)) => {
                let cause = "needs an answer to derive that same answer; remove `Given` from its columns";
                let mistake = self.rules().place_of(name).mistake(format!("on this program, `{name}` {cause}"));
                Err(Error::Source(mistake.to_string()))
            }
            Some(Stop::Cancelled) => Err(Error::Cancelled),
            Some(Stop::Links) => {
                Err(Error::Limit(format!("{} was stopped: {}", self.name(), links::explain(&self.rules()))))
            }
            Some(Stop::Memory(limit)) => {
                let advice = self.refines().map(|cheaper| format!("; {cheaper} is cheaper")).unwrap_or_default();
                Err(Error::Limit(format!("{} needs more than {} MB of memory{advice}", self.name(), limit >> 20)))
            }
        }
    }
}
