//! Prints how much of what real programs execute each algorithm finds, and at what cost.

#[path = "../../tests/support/algorithms.rs"]
mod algorithms;
#[path = "../support/mod.rs"]
mod support;
mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use algorithms::refines;
use clap::Parser;
use support::Result;
use support::corpus::Corpus;
use support::process::{self, Measured};
use support::subject::Subject;
use table::{Score, Table};

/// Prints the recall table. Fails if a program cannot be measured, or a finer graph leaves a coarser one.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench recall --")]
struct Options {
    #[command(flatten)]
    corpus: Corpus,
    /// The algorithms to compare
    #[arg(long, default_value = "cha,rta,xta", value_delimiter = ',')]
    algo: Vec<String>,
    /// List the executed methods that were missed, in DIR/PROGRAM.ALGORITHM.txt
    #[arg(long, value_name = "DIR")]
    missed: Option<PathBuf>,
}

fn main() -> ExitCode {
    support::run(|options| measure_all(&options))
}

fn measure_all(options: &Options) -> Result {
    let subjects = options.corpus.subjects(BTreeMap::new())?;
    let java = options.corpus.jdk()?.join("bin/java");

    let mut table = Table::start(&options.algo);
    let mut problems = Vec::new();
    for (name, subject) in &subjects {
        let found = measure(name, subject, &java, options, &mut table).unwrap_or_else(|error| vec![error.to_string()]);
        problems.extend(found.iter().map(|problem| format!("{name}: {problem}")));
    }
    table.finish();
    if problems.is_empty() && options.algo.len() > 1 {
        println!("\nEvery graph lies within those of the coarser algorithms.");
    }
    support::conclude(&problems)
}

/// Adds a program's row, and returns the breaches of containment.
fn measure(name: &str, subject: &Subject, java: &Path, options: &Options, table: &mut Table) -> Result<Vec<String>> {
    let executed = subject.executed(java)?;
    let (mut scores, mut graphs) = (Vec::new(), Vec::new());
    for algorithm in &options.algo {
        let mut command = options.corpus.calligraph(subject, algorithm, "methods")?;
        let Measured { output, seconds, megabytes, .. } = process::measure(&mut command)?;
        let reached: BTreeSet<String> = output.lines().map(String::from).collect();
        let missed: Vec<_> = executed.difference(&reached).map(|method| format!("{method}\n")).collect();
        if let Some(folder) = &options.missed {
            fs::create_dir_all(folder)?;
            fs::write(folder.join(format!("{name}.{algorithm}.txt")), missed.concat())?;
        }
        let recall = (executed.len() - missed.len()) as f64 / executed.len() as f64;
        scores.push(Score { recall, methods: reached.len() as f64, seconds, megabytes });
        graphs.push((algorithm, reached));
    }
    table.add(name, executed.len(), scores);

    let mut breaches = Vec::new();
    for (finer, narrow) in &graphs {
        for (coarser, wide) in graphs.iter().filter(|(coarser, _)| refines(finer, coarser)) {
            if let Some(example) = narrow.difference(wide).next() {
                let count = narrow.difference(wide).count();
                breaches.push(format!("{finer} reaches {count} methods that {coarser} does not, such as {example}"));
            }
        }
    }
    Ok(breaches)
}
