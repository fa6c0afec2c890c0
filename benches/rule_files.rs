//! Prints what `--rules` costs: each shipped file interpreted against the same file compiled, on javac and on `running.oo`.
//!
//! `cargo bench --bench rule_files`. It fails if the graphs differ, or if a target is missed.

mod support;

use std::process::{Command, ExitCode};

use calligraph::Algorithm;
use support::{CALLIGRAPH, JAVAC, NoArguments, Result, process};

const ON_JAVAC: [&str; 2] = ["--main", JAVAC];
/// How much longer than the compiled rules the interpreter may take on javac.
const MOST_RATIO: f64 = 2.0;
/// From a saved rule file to its result on `running.oo`.
const MOST_SECONDS: f64 = 1.0;

fn main() -> ExitCode {
    support::run(|NoArguments| table())
}

fn table() -> Result {
    println!("| | javac: CPU time, interpreted to compiled | memory | `running.oo`, ms |\n|---|--:|--:|--:|");
    let mut missed = Vec::new();
    for name in Algorithm::all().iter().map(Algorithm::name) {
        let file = format!("rules/{name}.dl");
        let (compiled, read) = (run(["--algo", name], &ON_JAVAC)?, run(["--rules", &file], &ON_JAVAC)?);
        let (ratio, small) =
            (read.user_seconds / compiled.user_seconds, run(["--rules", &file], &["inputs/running.oo"])?.seconds);
        println!("| `{name}` | {ratio:.2} | {:.2} | {:.0} |", read.megabytes / compiled.megabytes, small * 1000.0);
        if read.output != compiled.output || ratio > MOST_RATIO || small > MOST_SECONDS {
            missed.push(name);
        }
    }
    if missed.is_empty() { Ok(()) } else { Err(format!("too slow, or another graph: {missed:?}").into()) }
}

fn run(choice: [&str; 2], input: &[&str]) -> std::io::Result<process::Measured> {
    let mut command = Command::new(CALLIGRAPH);
    process::measure(command.args(choice).args(["--all", "--format", "methods"]).args(input))
}
