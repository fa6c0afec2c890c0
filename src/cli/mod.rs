//! The command line: flags in, reports out, and an exit status.

mod analysis;
mod arguments;
mod choice;
mod dead;
mod devirt;
mod diff;
mod display;
mod explore;
mod facts;
mod generate;
mod graph;
mod input;
mod install;
mod messages;
mod neighbours;
mod output;
mod progress;
mod subject;
mod trace;
mod watch;
mod why;
mod workers;

use std::io;
use std::process::ExitCode;

use calligraph::graph::Direction;
use calligraph::report::printable;
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use arguments::{AnalysisArguments, Arguments, Command};
use messages::{say, say_lines};
use output::Output;

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Input(#[from] calligraph::Error),
    #[error("cannot write the result: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Usage(String),
    /// The result is whole, and fails a check that the user asked for.
    #[error("{0}")]
    Check(String),
}

impl Failure {
    fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}

type Outcome<T = ()> = Result<T, Failure>;

pub fn main() -> ExitCode {
    let mut command = Arguments::command();
    let matches = command.get_matches_mut();
    match run(&matches) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) if failure.is_closed_pipe() => ExitCode::SUCCESS,
        Err(Failure::Usage(message)) => {
            let own = matches.subcommand_name().and_then(|name| command.find_subcommand(name)).cloned();
            own.unwrap_or(command).error(clap::error::ErrorKind::ArgumentConflict, printable(&message)).exit()
        }
        Err(failure) => {
            say_error(&failure);
            ExitCode::FAILURE
        }
    }
}

fn run(matches: &ArgMatches) -> Outcome {
    let arguments = Arguments::from_arg_matches(matches).unwrap_or_else(|error| error.exit());
    arguments.refuse_command_as_input()?;
    // Any command can be run as it is on each host.
    let own = matches.subcommand().map_or(matches, |(_, own)| own);
    if own.try_contains_id("process").unwrap_or(false)
        && let Ok(analysis) = AnalysisArguments::from_arg_matches(own)
        && let Some(outcome) = analysis.workers.follow(analysis.memory_limit())
    {
        return outcome;
    }
    let has_file = arguments.output.is_some();
    let mut out = output::open(arguments.output.as_deref(), matches)?;
    match &arguments.command {
        None => graph::print(&arguments.graph, &mut out)?,
        Some(Command::Why(arguments)) => why::print(arguments, &mut out)?,
        Some(Command::Dead(arguments)) => match dead::print(arguments, &mut out) {
            Err(Failure::Check(found)) => return output::finish_failing(out, found),
            outcome => outcome?,
        },
        Some(Command::Devirt(arguments)) => devirt::print(arguments, &mut out)?,
        Some(Command::Callers(arguments)) => neighbours::print(arguments, Direction::Callers, &mut out)?,
        Some(Command::Callees(arguments)) => neighbours::print(arguments, Direction::Callees, &mut out)?,
        Some(Command::Path(arguments)) => neighbours::print_path(arguments, &mut out)?,
        Some(Command::Diff(arguments)) => diff::print(arguments, &mut out)?,
        Some(Command::Trace(arguments)) => trace::print(arguments, &mut out)?,
        Some(Command::Facts(arguments)) => facts::print(arguments, matches, &mut out)?,
        Some(Command::Explore(page)) => explore::print(page, has_file, &mut out)?,
        Some(Command::Watch(watched)) => watch::run(watched, has_file, &mut out)?,
        Some(Command::Gen(arguments)) => generate::print(arguments, &mut out)?,
        Some(Command::Run(arguments)) => graph::print_dynamic(arguments, &mut out)?,
        Some(Command::Examples(arguments)) => {
            output::refuse(has_file, "examples writes folders; name the one for them without -o")?;
            install::write_examples(arguments)?;
        }
        Some(Command::Completions(arguments)) => install::print_completions(arguments, &mut out)?,
        Some(Command::Man(arguments)) => install::print_man(arguments, has_file, &mut out)?,
    }
    Ok(output::finish(out)?)
}

fn say_error(failure: &Failure) {
    match failure {
        Failure::Input(calligraph::Error::Source(rendered)) => say_lines(rendered),
        Failure::Input(calligraph::Error::Setup(message)) => say_lines(&format!("error: {message}")),
        _ => say(&format!("error: {failure}")),
    }
}
