//! Deletes and restores random reachable call sites, and holds the time of each update against a fresh run.
//!
//!     cargo bench --bench live -- [--edits N] [--workers N] [ALGORITHM...]

mod support;

use std::num::NonZeroUsize;
use std::process::{Command, ExitCode};
use std::time::Instant;

use calligraph::jvm::JvmProgram;
use calligraph::live::{Edit, LiveProgram, Session, Version};
use calligraph::oo::{Source, generate};
use calligraph::program::{CallKind, Program, Role};
use calligraph::{Algorithm, Settings, Workers};
use clap::Parser;
use itertools::Itertools;
use support::statistics::{median, quantile};
use support::{FLAG, JAVAC, Result};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const FRESH_RUNS: usize = 15;

#[derive(Parser)]
struct Arguments {
    /// `cpa` runs on a generated program of 100,000 lines, and the others on javac
    #[arg(default_values = ["rta", "xta", "0cfa", "cpa"])]
    algorithms: Vec<String>,
    /// How many updates to time: each site is deleted by one and restored by the next
    #[arg(long, default_value_t = 10_000)]
    edits: usize,
    #[arg(long, default_value_t = NonZeroUsize::MIN)]
    workers: NonZeroUsize,
    /// Measure in this process
    #[arg(long, hide = true)]
    here: bool,
}

fn main() -> ExitCode {
    support::run(table)
}

fn table(arguments: Arguments) -> Result {
    if arguments.here {
        return measure(&arguments.algorithms[0], &arguments);
    }
    println!(
        "| | Program | Fresh run | Median update | Ratio | 99th percentile | Ratio | Until the engine is done | Ratio | Warm-up | MB in each fifth of the edits |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    // A process for each, so that its memory is its own.
    for algorithm in &arguments.algorithms {
        let (edits, workers) = (arguments.edits.to_string(), arguments.workers.to_string());
        let mut child = Command::new(std::env::current_exe()?);
        if !child.args([FLAG, "--here", "--edits", &edits, "--workers", &workers, algorithm]).status()?.success() {
            return Err(format!("{algorithm} failed").into());
        }
    }
    Ok(())
}

fn measure(name: &str, arguments: &Arguments) -> Result {
    let algorithm = Algorithm::named(name).ok_or("no such algorithm")?;
    let text = (name == "cpa").then(|| generate::application(100_000, 1));
    let load = || match &text {
        Some(text) => Version::of(Source::new("application.oo", text)),
        None => JvmProgram::load(&support::application(JAVAC, Vec::new())).map(Version::from),
    };
    let mut settings = Settings::default();
    settings.workers = Some(Workers::threads(arguments.workers));
    let mut session = Session::new(LiveProgram::new(load()?), algorithm, &settings)?;
    let warm_up = seconds(|| session.wait_until_warm())?;
    let (deletions, whole) = (deletions(&session)?, session.everything());
    let (mut dice, sites) = (fastrand::Rng::with_seed(1), arguments.edits.div_ceil(2));
    let [mut fresh_times, mut times, mut engine_times, mut megabytes] = <[Vec<f64>; 4]>::default();
    for done in 0..sites {
        // Among the edits, so that a busy moment slows both.
        if done % sites.div_ceil(FRESH_RUNS) == 0 {
            fresh_times.push(seconds(|| algorithm.analyse(load()?.program()).map(drop))?);
        }
        megabytes.push(resident_megabytes());
        let mut edits = vec![dice.choice(&deletions).ok_or("no call is reachable")?.clone()];
        for _ in ["delete", "restore"] {
            let answered = seconds(|| session.edit(std::mem::take(&mut edits)).map(|change| edits = change.undo))?;
            // If a fresh run has won the race, the engine is still at work.
            engine_times.push(answered + seconds(|| session.wait_until_warm())?);
            times.push(answered);
        }
    }
    let fifths = megabytes.chunks(sites.div_ceil(5)).map(|fifth| median(fifth.to_vec()).round());
    let (fresh, memory) = (median(fresh_times), fifths.format(", "));
    if session.everything() != whole {
        return Err("the graph is not what it was".into());
    }

    let program = text.map_or("javac".to_owned(), |text| format!("{} lines", text.lines().count()));
    let update = |time: f64| format!("{:.2} ms | {:.1}", time * 1e3, fresh / time);
    let (typical, rare) = (update(median(times.clone())), update(quantile(times, 0.99)));
    let alone = update(quantile(engine_times, 0.99));
    println!(
        "| `{name}` | {program} | {:.0} ms | {typical} | {rare} | {alone} | {warm_up:.1} s | {memory} |",
        fresh * 1e3
    );
    Ok(())
}

/// An edit for each call that a reachable method of the application has in its code.
fn deletions(session: &Session) -> calligraph::Result<Vec<Edit>> {
    let (graph, program) = (session.graph()?, session.program());
    let own = graph.nodes().filter(|node| program.role(node.method()) == Role::Application);
    let written = own.flat_map(|node| {
        node.sites().filter(|site| site.kind() == CallKind::Written).map(move |site| (node.method(), site.index()))
    });
    Ok(written.map(|(method, index)| Edit::DeleteCall { method, site: program.call_id(method, index) }).collect())
}

fn seconds(work: impl FnOnce() -> calligraph::Result<()>) -> calligraph::Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64())
}

fn resident_megabytes() -> f64 {
    memory_stats::memory_stats().map_or(0, |used| used.physical_mem >> 20) as f64
}
