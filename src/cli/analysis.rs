//! Where a graph comes from: a rule file, or running the program.

use std::io::Write;
use std::sync::Mutex;

use calligraph::jvm::JvmProgram;
use calligraph::oo::{self, OoProgram};
use calligraph::program::{Method, Program};
use calligraph::{Algorithm, CallGraph, Evidence, Settings, report};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::arguments::{AnalysisArguments, Bound, InputArguments};
use super::progress::with_progress;
use super::subject::Loaded;
use super::{Failure, Outcome, Output, say};

#[derive(Clone, Copy)]
pub enum Analysis {
    Rules(&'static Algorithm),
    Dynamic,
}

impl Analysis {
    fn all() -> impl Iterator<Item = Self> {
        Algorithm::all().iter().map(Self::Rules).chain([Self::Dynamic])
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|analysis| analysis.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Rules(algorithm) => algorithm.name(),
            Self::Dynamic => "dyn",
        }
    }

    /// The rule file, for a program that cannot be run.
    fn rules(self) -> Outcome<&'static Algorithm> {
        match self {
            Self::Rules(algorithm) => Ok(algorithm),
            Self::Dynamic => {
                Err(Failure::Usage("dyn runs .oo programs only: calligraph never runs bytecode".to_owned()))
            }
        }
    }

    fn summary(self) -> &'static str {
        match self {
            Self::Rules(algorithm) => algorithm.summary(),
            Self::Dynamic => "No analysis: the calls that `run` sees an .oo program make",
        }
    }

    pub fn parser() -> impl TypedValueParser<Value = Self> {
        PossibleValuesParser::new(Self::all().map(Self::name))
            .try_map(|name| Self::named(&name).ok_or("no such algorithm"))
    }

    pub fn help() -> String {
        let width = Self::all().map(|analysis| analysis.name().len()).max().unwrap_or(0);
        let line = |analysis: Self| format!("  {:width$}  {}\n", analysis.name(), analysis.summary());
        format!("Algorithms, from coarse to fine:\n{}", Self::all().map(line).collect::<String>())
    }
}

impl Bound {
    fn memory_limit(&self) -> Option<u64> {
        self.max_memory.map(|megabytes| u64::from(megabytes) << 20)
    }
}

impl AnalysisArguments {
    pub fn memory_limit(&self) -> Option<u64> {
        self.bound.memory_limit()
    }

    /// The analysis of a command that takes one.
    pub fn only(&self) -> Outcome<Analysis> {
        self.chosen.only()
    }
}

/// Makes graphs with the user's settings.
pub struct Analyser {
    pub settings: Settings,
    steps: u64,
    /// The programs whose run ended at the bound.
    cut_short: Mutex<Vec<String>>,
}

impl Analyser {
    pub fn new(arguments: &AnalysisArguments) -> Outcome<Self> {
        let mut analyser = Self::running(&arguments.bound);
        analyser.settings.depth = arguments.depth.into();
        analyser.settings.workers = arguments.workers.lead()?;
        Ok(analyser)
    }

    pub fn running(bound: &Bound) -> Self {
        let mut settings = Settings::default();
        settings.memory_limit = bound.memory_limit();
        Self { settings, steps: bound.steps, cut_short: Mutex::default() }
    }

    pub fn graph(&self, analysis: Analysis, loaded: Loaded) -> Outcome<CallGraph<'static>> {
        match loaded {
            Loaded::Oo(program, _) => Ok(self.oo(analysis, program)?),
            Loaded::Jvm(program) => self.jvm(analysis, program),
        }
    }

    pub fn oo<'p>(&self, analysis: Analysis, program: &'p OoProgram) -> calligraph::Result<CallGraph<'p>> {
        if let Analysis::Rules(algorithm) = analysis {
            return algorithm.analyse_with(program, &self.settings);
        }
        let (entered, calls) = self.observe(program)?;
        calligraph::observed(program, entered, calls)
    }

    /// The methods that a run of the program enters, and the calls that it makes.
    fn observe(
        &self,
        program: &OoProgram,
    ) -> calligraph::Result<(Vec<Method>, impl Iterator<Item = (Method, usize, Method)> + use<>)> {
        let seen = oo::run_within(program, self.steps, self.settings.memory_limit)?;
        if let (true, Ok(mut names)) = (seen.cut_short, self.cut_short.lock()) {
            names.push(program.name().to_owned());
        }
        Ok((seen.entered, seen.edges.into_iter().map(|edge| (edge.caller, edge.call, edge.callee))))
    }

    pub fn jvm<'p>(&self, analysis: Analysis, program: &'p JvmProgram) -> Outcome<CallGraph<'p>> {
        let algorithm = analysis.rules()?;
        Ok(with_progress(algorithm.name(), self.settings.clone(), |settings| {
            algorithm.analyse_with(program, settings)
        })?)
    }

    /// The answer that `ask` gives, and the notes on the graph's gaps that are for [`Self::close`].
    pub fn inquire<T>(
        &self,
        analysis: Analysis,
        loaded: Loaded,
        input: &InputArguments,
        ask: impl FnOnce(&Evidence) -> calligraph::Result<T>,
    ) -> Outcome<(T, Vec<u8>)> {
        let ask = |evidence: &Evidence| Ok((ask(evidence)?, gap_notes(evidence.graph(), input)));
        if let (Analysis::Dynamic, Loaded::Oo(program, _)) = (analysis, loaded) {
            let (entered, calls) = self.observe(program)?;
            return Ok(calligraph::inquire_observed(program, entered, calls, ask)?);
        }
        let algorithm = analysis.rules()?;
        Ok(with_progress(algorithm.name(), self.settings.clone(), |settings| {
            algorithm.inquire(loaded.program(), settings, ask)
        })?)
    }

    /// Ends a command: says, after its result, what `graph` may miss.
    pub fn conclude(self, graph: &CallGraph, input: &InputArguments, out: &mut Output) -> Outcome {
        self.close(&gap_notes(graph, input), out)
    }

    /// The same, once the graph is gone.
    pub fn close(self, gap_notes: &[u8], out: &mut Output) -> Outcome {
        out.flush()?;
        super::say_lines(&String::from_utf8_lossy(gap_notes));
        self.finish();
        Ok(())
    }

    /// Says which dynamic graphs are incomplete.
    pub fn finish(self) {
        let names = self.cut_short.into_inner().unwrap_or_default();
        if let Some(first) = names.iter().min() {
            let others = if names.len() > 1 { format!(" and {} more", names.len() - 1) } else { String::new() };
            say(&format!(
                "note: {first}{others} stopped after {} steps, and may make more calls; see --steps",
                self.steps
            ));
        }
    }
}

fn gap_notes(graph: &CallGraph, input: &InputArguments) -> Vec<u8> {
    let mut notes = Vec::new();
    // Writing to memory does not fail.
    if input.jvm.unknown {
        _ = report::gap_list(graph, &mut notes);
    } else if let Some(summary) = report::gap_summary(graph) {
        _ = writeln!(notes, "note: the graph may miss calls: {summary} (--unknown lists them)");
    }
    notes
}
