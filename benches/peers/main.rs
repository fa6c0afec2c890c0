//! Runs calligraph beside other call graph builders, on the same programs and the same JDK.

mod peer;
mod run;
#[path = "../support/mod.rs"]
mod support;
mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use peer::{Installed, PEERS};
use run::{Caps, Entrant, Outcome};
use serde_json::json;
use support::corpus::Corpus;
use support::subject::Subject;
use support::{JAVAC, Result};

const ALGORITHMS: [&str; 6] = ["cha", "rta", "xta", "vta", "0cfa", "pta"];

/// Prints a table for each subject: hello, javac and the programs in the tables. Fails if calligraph does.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench peers --")]
struct Options {
    #[command(flatten)]
    corpus: Corpus,
    /// The algorithms to compare
    #[arg(long, value_delimiter = ',', default_values = ALGORITHMS, value_parser = ALGORITHMS)]
    algo: Vec<String>,
    /// The peers to compare with, in the order in which they run
    #[arg(long, value_delimiter = ',', default_values = peer::names(), value_parser = peer::names())]
    peer: Vec<String>,
    /// How many runs a median is taken of
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    #[command(flatten)]
    caps: Caps,
    /// Stop a peer once another has finished the same job in less time
    #[arg(long)]
    fastest: bool,
    /// One more option for the peers' JVMs, such as -XX:+UseParallelGC; may be repeated
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    jvm: Vec<String>,
}

fn main() -> ExitCode {
    support::run(|options| compare_all(&options))
}

fn compare_all(options: &Options) -> Result {
    let jdk = options.corpus.jdk()?;
    let subjects = options.corpus.subjects(built_in(&jdk)?)?;
    let chosen = options.peer.iter().filter_map(|name| PEERS.iter().find(|peer| peer.name == name));
    let peers: Vec<_> = chosen.map(|peer| peer.install(&jdk, &options.jvm)).collect::<Result<_>>()?;

    let Caps { seconds, megabytes } = options.caps;
    println!("Runs to a median: {}. Caps: {seconds} s and {megabytes} MB. JDK: {}.", options.runs, jdk.display());
    let problem = |(name, subject)| Some(format!("{name}: {}", compare(name, subject, &peers, options).err()?));
    let subjects = subjects.iter().map(|(name, subject)| (name.as_str(), subject));
    support::conclude(&subjects.filter_map(problem).collect::<Vec<_>>())
}

fn compare(name: &str, subject: &Subject, peers: &[Installed], options: &Options) -> Result<()> {
    let executed = subject.executed(&options.corpus.jdk()?.join("bin/java"))?;
    let mut entrants = entrants(subject, peers, options)?;
    // They take turns, so that a busy moment slows all of them.
    for round in 0..options.runs {
        for at in 0..entrants.len() {
            let best = table::fastest_peer(&entrants, entrants[at].algorithm).filter(|_| options.fastest && round == 0);
            let seconds = best.map_or(options.caps.seconds, |(_, figures)| figures.seconds.ceil() as u32);
            entrants[at].run(name, &executed, Caps { seconds, ..options.caps })?;
        }
    }
    let mut failed = BTreeSet::new();
    for entrant in entrants.iter_mut().filter(|entrant| entrant.peer.is_none()) {
        match &mut entrant.outcome {
            Outcome::Finished(runs) => {
                let edges = run::count_edges(calligraph(subject, entrant.algorithm, "csv", options)?)?;
                runs.iter_mut().for_each(|run| run.edges = edges);
            }
            _ => drop(failed.insert(entrant.algorithm)),
        }
    }
    table::print(name, executed.len(), &entrants, options.caps);
    if failed.is_empty() { Ok(()) } else { Err(format!("calligraph did not finish {failed:?}").into()) }
}

/// Calligraph with each chosen algorithm, and each peer with those and with the ones that they are held against.
fn entrants(subject: &Subject, peers: &[Installed], options: &Options) -> Result<Vec<Entrant>> {
    let mut entrants = Vec::new();
    for algorithm in ALGORITHMS {
        let is_chosen = options.algo.iter().any(|chosen| chosen == algorithm);
        if is_chosen {
            entrants.push(Entrant::new(None, algorithm, calligraph(subject, algorithm, "methods", options)?));
        }
        if is_chosen || options.algo.iter().any(|chosen| table::rival(chosen) == algorithm) {
            for installed in peers.iter().filter(|installed| installed.peer.algorithms.contains(&algorithm)) {
                let command = installed.command(subject, algorithm, options.caps.megabytes)?;
                entrants.push(Entrant::new(Some(installed.peer.name), algorithm, command));
            }
        }
    }
    Ok(entrants)
}

fn calligraph(subject: &Subject, algorithm: &str, format: &str, options: &Options) -> Result<std::process::Command> {
    let mut command = options.corpus.calligraph(subject, algorithm, format)?;
    command.args(["--max-memory", &options.caps.megabytes.to_string()]);
    Ok(command)
}

/// The subjects that need nothing but a JDK.
fn built_in(jdk: &Path) -> Result<BTreeMap<String, Subject>> {
    Ok(serde_json::from_value(json!({
        "hello": {
            "packages": [],
            "classpath": [peer::hello_jar(jdk)?],
            "main": "Hello",
            "args": [],
            "inputs": {},
            "expect": "Hello, world",
        },
        "javac": {
            "packages": [],
            "classpath": [],
            "jdk_package": "com/sun/tools/javac/",
            "main": JAVAC,
            "args": ["Job.java"],
            "inputs": { "Job.java": [include_str!("../drivers/Job.java")] },
            "creates": "Job.class",
        },
    }))?)
}
