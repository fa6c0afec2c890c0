//! Prints the size and the cost of every algorithm's graph of three real programs, JDK included.
//!
//! `cargo bench --bench ladder`, with Debian's `libantlr-java` and `jflex` installed.

#[path = "support/process.rs"]
mod process;

use std::io;
use std::process::Command;

use calligraph::Algorithm;

const PROGRAMS: [(&str, &[&str]); 3] = [
    ("antlr", &["--main", "antlr.Tool", "/usr/share/java/antlr.jar"]),
    ("jflex", &["--main", "jflex.Main", "/usr/share/java/jflex.jar", "/usr/share/java/cup.jar"]),
    ("javac", &["--main", "com.sun.tools.javac.Main"]),
];

fn main() -> io::Result<()> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    println!("| | {} |", PROGRAMS.map(|(name, _)| format!("{name}: methods | edges | s | MB")).join(" | "));
    println!("|---|{}", "--:|".repeat(4 * PROGRAMS.len()));
    for (name, depth) in Algorithm::all().iter().map(|algorithm| (algorithm.name(), "1")).chain([("kobj", "2")]) {
        let cells: io::Result<Vec<String>> = PROGRAMS.iter().map(|(_, input)| cells(name, depth, input)).collect();
        let title = if depth == "1" { format!("`{name}`") } else { format!("`{name}`, depth {depth}") };
        println!("| {title} | {} |", cells?.join(" | "));
    }
    Ok(())
}

fn cells(algorithm: &str, depth: &str, input: &[&str]) -> io::Result<String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_calligraph"));
    let run = process::measure(command.args(["--table", "--all", "--algo", algorithm, "--depth", depth]).args(input))?;
    let [.., edges, methods] = run.output.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err(io::Error::other("the table is empty"));
    };
    Ok(format!("{methods} | {edges} | {:.1} | {}", run.seconds, run.megabytes))
}
