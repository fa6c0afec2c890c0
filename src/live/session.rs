//! An analysed program that takes edits.

use std::time::Duration;

use super::found::Found;
use super::incremental::Incremental;
use super::{Change, Edit, LiveProgram, Touched, Version};
use crate::engine::{Difference, KeptBodies};
use crate::program::Method;
use crate::{Algorithm, CallGraph, Error, Result, Settings};

/// How long the incremental engine has to itself.
const HEAD_START: Duration = Duration::from_millis(25);

/// A program and its call graph, which follows each change. A change that fails leaves both as they were.
///
/// Once the incremental engine is [warm](Self::wait_until_warm), a change costs in proportion to what it
/// affects. If the engine takes long over one, a fresh run races it, and the first answer counts. While the
/// engine is behind, and once it has [given up](Self::engine_failure), each change costs a fresh run.
/// The answers are the same.
pub struct Session {
    program: LiveProgram,
    algorithm: Algorithm,
    settings: Settings,
    found: Found,
    /// For fresh runs, which therefore take less time than a single run.
    kept: KeptBodies,
    engine: Engine,
}

enum Engine {
    Cold,
    Running(Incremental),
    Failed(Error),
}

impl Session {
    /// Analyses `program`, and starts to warm the incremental engine up in the background.
    pub fn new(program: LiveProgram, algorithm: &Algorithm, settings: &Settings) -> Result<Self> {
        let mut session = Self::cold(program, algorithm, settings)?;
        session.start_engine();
        Ok(session)
    }

    /// The same for a program that may never change: the warm-up starts with the first change.
    pub fn cold(program: LiveProgram, algorithm: &Algorithm, settings: &Settings) -> Result<Self> {
        let mut kept = KeptBodies::default();
        let found = Found::by(algorithm, &program, &mut kept, &for_fresh_runs(settings))?;
        let (algorithm, settings) = (algorithm.clone(), settings.clone());
        Ok(Self { program, algorithm, settings, found, kept, engine: Engine::Cold })
    }

    /// The program as it is now.
    pub fn program(&self) -> &LiveProgram {
        &self.program
    }

    /// The call graph as it is now, for reports and questions. It costs a fresh run.
    pub fn graph(&self) -> Result<CallGraph<'_>> {
        self.algorithm.analyse_with(&self.program, &for_fresh_runs(&self.settings))
    }

    /// The reachable methods, in the order of their ids.
    pub fn methods(&self) -> impl ExactSizeIterator<Item = Method> {
        self.found.methods.iter().copied()
    }

    /// All that there is now, as a change from nothing.
    pub fn everything(&self) -> Change {
        self.found.since(&Found::default())
    }

    /// Applies the edits, as [`LiveProgram::apply`] does.
    pub fn edit(&mut self, edits: impl IntoIterator<Item = Edit>) -> Result<Change> {
        let mut program = self.program.clone();
        let touched = program.apply(edits)?;
        let change = self.take(program, &touched)?;
        Ok(Change { undo: touched.undo, ..change })
    }

    /// Takes a new version of the program, as [`LiveProgram::reload`] does.
    pub fn reload(&mut self, version: impl Into<Version>) -> Result<Change> {
        let mut program = self.program.clone();
        let touched = program.reload(version)?;
        self.take(program, &touched)
    }

    /// Analyses the program with other rules from now on. The incremental engine warms up again.
    pub fn set_algorithm(&mut self, algorithm: &Algorithm) -> Result<Change> {
        let found = self.run_afresh(algorithm, &self.program.clone(), &for_fresh_runs(&self.settings))?;
        let (change, was_cold) = (found.since(&self.found), matches!(self.engine, Engine::Cold));
        (self.algorithm, self.found, self.engine) = (algorithm.clone(), found, Engine::Cold);
        if !was_cold {
            self.start_engine();
        }
        Ok(change)
    }

    /// Waits until the incremental engine can answer the next change. It is an error if it has given up.
    pub fn wait_until_warm(&mut self) -> Result<()> {
        self.start_engine();
        self.catch_up(Duration::MAX);
        self.engine_failure().map_or(Ok(()), |error| Err(error.clone()))
    }

    /// Why the incremental engine has given up, if it has: it ran out of memory, say, or lost a worker.
    pub fn engine_failure(&mut self) -> Option<&Error> {
        self.catch_up(Duration::ZERO);
        if let Engine::Failed(error) = &self.engine { Some(error) } else { None }
    }

    fn take(&mut self, program: LiveProgram, touched: &Touched) -> Result<Change> {
        self.kept.forget(&touched.bodies);
        // If the change is refused, the bodies that were read may be of a version that never was.
        let change = self.answer(&program, touched).inspect_err(|_| self.kept = KeptBodies::default())?;
        self.program = program;
        self.start_engine();
        Ok(change)
    }

    fn answer(&mut self, program: &LiveProgram, touched: &Touched) -> Result<Change> {
        let is_warm = self.catch_up(Duration::ZERO).is_some();
        match &mut self.engine {
            Engine::Running(engine) if is_warm => {
                let settings =
                    Settings { cancelled: Some(engine.ask(program, touched)), ..for_fresh_runs(&self.settings) };
                // The engine has the change, so it cannot go on without it.
                self.race(program, touched, &settings).inspect_err(|_| self.engine = Engine::Cold)
            }
            _ => {
                let change = self.take_afresh(program, touched, &for_fresh_runs(&self.settings))?;
                if let Engine::Running(engine) = &mut self.engine {
                    engine.tell(program);
                }
                Ok(change)
            }
        }
    }

    /// The engine's answer, or that of a fresh run if it comes first. The engine's cancels that run.
    fn race(&mut self, program: &LiveProgram, touched: &Touched, settings: &Settings) -> Result<Change> {
        if let Some(difference) = self.catch_up(HEAD_START) {
            return Ok(self.found.follow(difference));
        }
        let fresh = self.take_afresh(program, touched, settings);
        let outcome = fresh.or_else(|error| self.catch_up(Duration::ZERO).map(|it| self.found.follow(it)).ok_or(error));
        // The engine reads every edited body again, and a new one reads only those that it reaches.
        if let Engine::Failed(Error::File { .. }) = self.engine {
            self.engine = Engine::Cold;
        }
        outcome
    }

    fn take_afresh(&mut self, program: &LiveProgram, touched: &Touched, settings: &Settings) -> Result<Change> {
        if touched.bodies.is_empty() && !touched.classes {
            return Ok(Change::default());
        }
        let found = self.run_afresh(&self.algorithm.clone(), program, settings)?;
        let old = std::mem::replace(&mut self.found, found);
        Ok(self.found.since(&old))
    }

    fn run_afresh(&mut self, algorithm: &Algorithm, program: &LiveProgram, settings: &Settings) -> Result<Found> {
        match (Found::by(algorithm, program, &mut self.kept, settings), &self.engine) {
            // The engine's memory counts against the run's.
            (Err(error @ Error::Limit(_)), Engine::Running(_)) => {
                self.engine = Engine::Cold;
                Found::by(algorithm, program, &mut self.kept, settings).inspect(|_| self.engine = Engine::Failed(error))
            }
            (outcome, _) => outcome,
        }
    }

    fn start_engine(&mut self) {
        if let Engine::Cold = self.engine {
            let started = Incremental::start(&self.program, &self.algorithm, &self.settings);
            self.engine = started.map_or_else(Engine::Failed, Engine::Running);
        }
    }

    /// See [`Incremental::catch_up`]. `None` also if there is no engine, or it has just failed.
    fn catch_up(&mut self, patience: Duration) -> Option<Difference> {
        let Engine::Running(engine) = &mut self.engine else { return None };
        engine.catch_up(patience).map_err(|error| self.engine = Engine::Failed(error)).ok()?
    }
}

/// The workers are the incremental engine's.
fn for_fresh_runs(settings: &Settings) -> Settings {
    Settings { workers: None, ..settings.clone() }
}
