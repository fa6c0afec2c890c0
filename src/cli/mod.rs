//! The command line: flags in, reports out, and an exit status.

mod analysis;
mod arguments;
mod generate;
mod graph;
mod input;
mod progress;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use arguments::{Arguments, Command};

/// Standard output, buffered.
type Output<'a> = BufWriter<io::StdoutLock<'a>>;

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Input(#[from] calligraph::Error),
    #[error("cannot write the result: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Usage(String),
}

type Outcome<T = ()> = Result<T, Failure>;

pub fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(Failure::Usage(message)) => {
            Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit()
        }
        Err(Failure::Input(calligraph::Error::Source(rendered))) => {
            say(&rendered);
            ExitCode::FAILURE
        }
        Err(failure) => {
            say(&format!("error: {failure}"));
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Outcome {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match &arguments.command {
        None => graph::print(&arguments.graph, &mut out)?,
        Some(Command::Gen(arguments)) => generate::print(arguments, &mut out)?,
        Some(Command::Run(arguments)) => graph::print_dynamic(arguments, &mut out)?,
    }
    Ok(out.flush()?)
}

/// Tells the user something on standard error. If that is closed too, there is no one to tell.
fn say(message: &str) {
    message.lines().for_each(|line| _ = writeln!(io::stderr(), "{}", calligraph::report::printable(line)));
}
