//! The flags, as clap reads them.

use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand};

use super::analysis::Analysis;
use super::choice::Choices;
use super::dead::DeadArguments;
use super::devirt::DevirtArguments;
use super::diff::DiffArguments;
use super::display::Display;
use super::explore::ExploreArguments;
use super::facts::FactsArguments;
use super::generate::GenArguments;
use super::install::{CompletionsArguments, ExamplesArguments, ManArguments};
use super::neighbours::{CALLEES_EXAMPLES, CALLERS_EXAMPLES, NeighbourArguments, PathArguments};
use super::trace::TraceArguments;
use super::watch::WatchArguments;
use super::why::WhyArguments;
use super::workers::WorkerArguments;
use super::{Failure, Outcome};

const EXAMPLES: &str = "\
Exit status: 0 when done, 1 for bad input or a failed check, 2 for bad usage.
Environment: JAVA_HOME, NO_COLOR, RAYON_NUM_THREADS.

Examples (the first writes inputs/; app.jar stands for your own program):
  calligraph examples
  calligraph --algo rta inputs/running.oo
  calligraph --table --xta inputs/running.oo inputs/visitor.oo
  calligraph --rules inputs/per_class.dl inputs/running.oo
  calligraph --format dot inputs/running.oo | dot -Tsvg -o running.svg
  javac -d classes inputs/shop/*.java && calligraph --algo xta classes
  calligraph --format methods --classpath 'lib/*' app.jar
  calligraph --main com.sun.tools.javac.Main --format methods";

/// Call graphs for object-oriented programs, as least fixed points of Datalog rules
#[derive(Parser)]
#[command(version, after_help = format!("{}\n{EXAMPLES}", Analysis::help()), arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Write the result to this file, which is replaced only once the result is whole
    #[arg(id = super::output::OPTION, short = 'o', long = "output", value_name = "FILE", global = true)]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub graph: GraphArguments,
}

impl Arguments {
    /// To clap, a command that is misplaced or misspelled is an INPUT.
    pub fn refuse_command_as_input(&self) -> Outcome {
        let Some(word) = self.graph.input.inputs.first().filter(|path| !path.exists()) else { return Ok(()) };
        let (word, command) = (word.to_string_lossy(), Self::command());
        let names = command.get_subcommands().map(clap::Command::get_name);
        match names.map(|name| (strsim::osa_distance(&word.to_lowercase(), name), name)).min() {
            Some((_, name)) if name == word => {
                Err(Failure::Usage(format!("the command goes before its options: calligraph {name} ...")))
            }
            Some((0 | 1, name)) => {
                Err(Failure::Usage(format!("{word} is no file and no command; did you mean {name}?")))
            }
            _ => Ok(()),
        }
    }
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is one a process")]
pub enum Command {
    /// Show how a method is reached or what keeps it unreachable, or prove a fact
    Why(WhyArguments),
    /// List the methods, classes and branches that cannot run
    Dead(DeadArguments),
    /// List the virtual calls that have one target
    Devirt(DevirtArguments),
    /// List what calls a method
    #[command(after_help = CALLERS_EXAMPLES)]
    Callers(NeighbourArguments),
    /// List what a method calls
    #[command(after_help = CALLEES_EXAMPLES)]
    Callees(NeighbourArguments),
    /// Show a shortest chain of calls from one method to another
    Path(PathArguments),
    /// Compare two algorithms, or two versions of a program
    Diff(DiffArguments),
    /// Show the rules reach their fixed point, round by round
    Trace(TraceArguments),
    /// List the input and derived relations, or write them for Soufflé
    Facts(FactsArguments),
    /// Write one HTML page on which to explore the graph, its rules and its proofs
    Explore(ExploreArguments),
    /// Print how the graph changes, whenever the inputs or the rules do
    Watch(WatchArguments),
    /// Write random well-typed .oo programs
    Gen(GenArguments),
    /// Execute .oo programs over their `choose` branches, and print the calls that they make
    Run(RunArguments),
    /// Write out the example programs and the rule files, to try and to edit
    Examples(ExamplesArguments),
    /// Print a script that completes commands and options in a shell
    Completions(CompletionsArguments),
    /// Print the manual page, or write one for each command
    Man(ManArguments),
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  calligraph run inputs/running.oo
  calligraph run --format csv --steps 1000 inputs/visitor.oo")]
pub struct RunArguments {
    /// `.oo` files (`-` is standard input)
    #[arg(value_name = "INPUT", required = true)]
    pub inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub display: Display,
    #[command(flatten)]
    pub bound: Bound,
}

#[derive(Args)]
pub struct Bound {
    /// Stop when the process holds this many megabytes [default: 70% of what is available]
    #[arg(long, value_name = "MB")]
    pub max_memory: Option<u32>,
    /// Stop running a program after this many steps, over all its branches
    #[arg(long, value_name = "N", default_value_t = calligraph::oo::DEFAULT_STEPS)]
    pub steps: u64,
}

#[derive(Args)]
pub struct GraphArguments {
    #[command(flatten)]
    pub analysis: AnalysisArguments,
    /// Print the numbers of sites, edges and reachable bodies: of cha and rta, or of each --algo and --rules
    #[arg(long, conflicts_with_all = ["format", "include", "exclude"])]
    pub table: bool,
    /// Add xta to the table
    #[arg(long, requires = "table")]
    pub xta: bool,
    #[command(flatten)]
    pub display: Display,
    #[command(flatten)]
    pub input: InputArguments,
}

#[derive(Args)]
pub struct AnalysisArguments {
    #[command(flatten)]
    pub chosen: Choices,
    /// How many call sites or allocation sites a context remembers
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub depth: u8,
    #[command(flatten)]
    pub bound: Bound,
    #[command(flatten)]
    pub workers: WorkerArguments,
}

#[derive(Args, Clone)]
pub struct InputArguments {
    /// `.oo` files (`-` is standard input), or the jars, class folders and class files of one application
    #[arg(value_name = "INPUT", required_unless_present_any = ["main", "process"])]
    pub inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub jvm: JvmArguments,
}

#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "JVM programs")]
pub struct JvmArguments {
    /// The main class [default: the manifest's, or the only one]. With no INPUT, its JDK module is the application
    #[arg(long, value_name = "CLASS")]
    pub main: Option<String>,
    /// Dependencies, as for `java -cp`; `lib/*` means every jar in `lib`
    #[arg(long, value_name = "A:B")]
    pub classpath: Vec<std::ffi::OsString>,
    /// The JDK to analyse against [default: JAVA_HOME, then the `java` on PATH]
    #[arg(long, value_name = "DIR")]
    pub jdk: Option<PathBuf>,
    /// Start at the methods that match, such as 'com.shop.*Test.test*'
    #[arg(long, value_name = "GLOB")]
    pub entry: Vec<String>,
    /// Start at the whole public API, with unknown callers and subclasses
    #[arg(long)]
    pub library: bool,
    /// Also keep the methods that match, such as those that a framework calls
    #[arg(long, value_name = "GLOB")]
    pub keep: Vec<String>,
    /// Also keep the methods in this file, one name or glob a line
    #[arg(long, value_name = "FILE")]
    pub keep_file: Vec<PathBuf>,
    /// Add a table of models for native and reflective methods
    #[arg(long, value_name = "FILE")]
    pub models: Vec<PathBuf>,
    /// List each missing class and unresolved site on standard error, instead of their numbers
    #[arg(long)]
    pub unknown: bool,
}
