//! Prints the size and the cost of every algorithm's graph of three real programs, JDK included.
//!
//! `cargo bench --bench ladder`, with Debian's `libantlr-java` and `jflex` installed.

mod support;

use std::process::{Command, ExitCode};

use calligraph::Algorithm;
use support::{CALLIGRAPH, JAVAC, NoArguments, Result, process};

const PROGRAMS: [(&str, &[&str]); 3] = [
    ("antlr", &["--main", "antlr.Tool", "/usr/share/java/antlr.jar"]),
    ("jflex", &["--main", "jflex.Main", "/usr/share/java/jflex.jar", "/usr/share/java/cup.jar"]),
    ("javac", &["--main", JAVAC]),
];

fn main() -> ExitCode {
    support::run(|NoArguments| table())
}

fn table() -> Result {
    println!("| | {} |", PROGRAMS.map(|(name, _)| format!("{name}: methods | edges | s | MB")).join(" | "));
    println!("|---|{}", "--:|".repeat(4 * PROGRAMS.len()));
    for (name, depth) in Algorithm::all().iter().map(|algorithm| (algorithm.name(), "1")).chain([("kobj", "2")]) {
        let cells: Result<Vec<String>> = PROGRAMS.iter().map(|(_, input)| cells(name, depth, input)).collect();
        let title = if depth == "1" { format!("`{name}`") } else { format!("`{name}`, depth {depth}") };
        println!("| {title} | {} |", cells?.join(" | "));
    }
    Ok(())
}

fn cells(algorithm: &str, depth: &str, input: &[&str]) -> Result<String> {
    let mut command = Command::new(CALLIGRAPH);
    let run = process::measure(command.args(["--table", "--all", "--algo", algorithm, "--depth", depth]).args(input))?;
    let [.., edges, methods] = run.output.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err("the table is empty".into());
    };
    Ok(format!("{methods} | {edges} | {:.1} | {}", run.seconds, run.megabytes))
}
