//! Runs rules on a program. Nothing here knows a front end or an algorithm.

mod ahead;
mod compiled;
pub(crate) mod differential;
pub(crate) mod evidence;
mod extract;
#[allow(dead_code, reason = "it serves any rule file, not only those in `rules/` today")]
mod facts;
mod guide;
mod inquiry;
pub(crate) mod interpret;
mod kept;
mod lineage;
mod links;
mod lowered;
mod memory;
mod rule_file;
mod run;
mod schema;
mod store;
mod terms;
#[cfg(test)]
mod tests;
pub mod trace;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use differential::Workers;
use facts::Facts;
use guide::{Advice, Guide};
pub(crate) use kept::KeptBodies;
use rule_file::RuleFile;
use run::{Run, Solution, Stop};
use terms::Arguments;

use crate::graph::CallGraph;
use crate::program::{Method, Program};
use crate::{Error, Result};

/// An analysis: a file of `rules/`, which the build has compiled, or one that was read at run time. It is cheap to clone.
#[derive(Clone)]
pub struct Algorithm(RuleFile);

/// How to run an [`Algorithm`].
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// How many call sites or allocation sites a context remembers. The default is 1.
    pub depth: usize,
    /// Give up once the process holds this many bytes. The default is 70% of what it can have.
    pub memory_limit: Option<u64>,
    /// Called now and then during a long run, with the number of bodies read so far.
    pub progress: Option<Arc<dyn Fn(usize) + Send + Sync>>,
    /// Run on the differential engine, with these workers. By default only a session does, with one.
    pub workers: Option<Workers>,
    /// Another thread can set this to make a long run end soon, with an error.
    pub cancelled: Option<Arc<AtomicBool>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { depth: 1, memory_limit: None, progress: None, workers: None, cancelled: None }
    }
}

impl Algorithm {
    /// Every algorithm, from coarse to fine.
    pub fn all() -> &'static [Self] {
        compiled::ALGORITHMS
    }

    /// The algorithm in `rules/NAME.dl`.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|algorithm| algorithm.name() == name)
    }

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
            active.into_iter().flat_map(store::Rows::iter).filter_map(template).collect()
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
    fn consult_guide<'a>(&self, facts: &'a Facts<'a>, settings: &'a Settings) -> Result<()> {
        let Some(guide) = self.guide() else { return Ok(()) };
        let (advice, mut found) = (self.advice(), Guide::default());
        if Guide::is_needed(&advice, facts.program) {
            guide.consult_guide(facts, settings)?;
            let run = Run::new(facts, settings);
            found = Guide::new(&advice, &run, &guide.solve_whole(&run)?);
        }
        facts.guide.replace(found);
        Ok(())
    }

    /// The fixed point, from the engine that the settings choose.
    fn solve_as_set<'a>(&self, run: &'a Run<'a>) -> Result<Solution> {
        let Some(workers) = &run.settings.workers else { return self.solve_whole(run) };
        let solution = differential::solve(&self.rules(), &["Reachable", "CallEdge", "WatchedValue"], run, workers)?;
        self.ended_whole(run).map(|()| solution)
    }

    fn solve_whole<'a>(&self, run: &'a Run<'a>) -> Result<Solution> {
        let solution = run.facts.lowering_ahead(|| self.solve(run));
        self.ended_whole(run).map(|()| solution)
    }

    fn ended_whole(&self, run: &Run) -> Result<()> {
        match run.stopped() {
            None => Ok(()),
            Some(Stop::Circle(name)) => {
                let (rules, cause) =
                    (self.rules(), "needs an answer to derive that same answer; remove `Given` from its columns");
                let at = rules.relation(name).map_or(&rules.start, |relation| &relation.name.at);
                Err(Error::Source(at.mistake(format!("on this program, `{name}` {cause}")).to_string()))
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

/// The graph of calls that were seen to happen: (caller, index into its body's calls, callee).
pub fn observed<'p>(
    program: &'p dyn Program,
    entered: Vec<Method>,
    calls: impl Iterator<Item = (Method, usize, Method)>,
) -> Result<CallGraph<'p>> {
    let (facts, sets) = (Facts::new(program), store::Sets::default());
    extract::graph(program, &facts, &sets, &entered, &extract::observed_edges(&facts, &sets, calls).collect())
}
