//! What the benchmarks share.

#![allow(dead_code, reason = "no benchmark uses all of it")]

pub mod corpus;
pub mod process;
pub mod statistics;
pub mod subject;

use std::path::PathBuf;
use std::process::ExitCode;

use calligraph::jvm::{Locations, Options};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The binary that Cargo has just built.
pub const CALLIGRAPH: &str = env!("CARGO_BIN_EXE_calligraph");
pub const JAVAC: &str = "com.sun.tools.javac.Main";
/// `cargo bench` passes this. `cargo test --all-targets` runs the benchmarks too, without it.
pub const FLAG: &str = "--bench";

#[derive(clap::Parser)]
pub struct NoArguments;

/// The `main` of a benchmark.
pub fn run<A: clap::Parser>(benchmark: impl FnOnce(A) -> Result) -> ExitCode {
    let (flags, arguments): (Vec<_>, Vec<_>) = std::env::args_os().partition(|argument| argument == FLAG);
    if !flags.is_empty()
        && let Err(error) = benchmark(A::parse_from(arguments))
    {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// Fails with all that went wrong, if anything did.
pub fn conclude(problems: &[String]) -> Result {
    if problems.is_empty() { Ok(()) } else { Err(problems.join("\nerror: ").into()) }
}

/// With no inputs, the program is part of the JDK.
pub fn application(main: &str, inputs: Vec<PathBuf>) -> Options {
    Options {
        locations: Locations { inputs, main: Some(main.to_owned()), ..Locations::default() },
        ..Options::default()
    }
}
