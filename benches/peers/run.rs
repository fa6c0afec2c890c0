//! Runs one tool with one algorithm under the caps, and scores its graph.

use std::collections::{BTreeSet, HashSet};
use std::process::{Command, Stdio};

use crate::peer::OUT_OF_MEMORY;
use crate::support::Result;
use crate::support::process::{Measured, attempt};

#[derive(Clone, Copy, clap::Args)]
pub struct Caps {
    /// Stop a run after this much wall time
    #[arg(long = "max-time", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    pub seconds: u32,
    /// The most heap for a peer, and the most memory for calligraph
    #[arg(long = "max-memory", default_value_t = 8192)]
    pub megabytes: u32,
}

pub struct Entrant {
    /// `None` is calligraph.
    pub peer: Option<&'static str>,
    pub algorithm: &'static str,
    pub outcome: Outcome,
    command: Command,
}

pub enum Outcome {
    Finished(Vec<Figures>),
    /// With the seconds that it had.
    OutOfTime(u32),
    OutOfMemory,
    /// With the line that best says why.
    Failed(String),
}

pub struct Figures {
    pub seconds: f64,
    /// User and system time, over all threads.
    pub cpu_seconds: f64,
    pub megabytes: f64,
    pub methods: f64,
    /// Pairs of a call site and a target.
    pub edges: f64,
    pub recall: f64,
}

impl Entrant {
    pub fn new(peer: Option<&'static str>, algorithm: &'static str, command: Command) -> Self {
        Self { peer, algorithm, outcome: Outcome::Finished(Vec::new()), command }
    }

    pub fn tool(&self) -> &'static str {
        self.peer.unwrap_or("calligraph")
    }

    /// Runs once more, unless an earlier run did not finish.
    pub fn run(&mut self, subject: &str, executed: &BTreeSet<String>, caps: Caps) -> Result<()> {
        let (tool, is_peer) = (self.tool(), self.peer.is_some());
        let Outcome::Finished(runs) = &mut self.outcome else { return Ok(()) };
        // Whatever a tool writes there, the next run does not find.
        let folder = tempfile::tempdir()?;
        let mut capped = Command::new("timeout");
        capped.args(["--foreground", "--signal=KILL", &caps.seconds.to_string()]);
        capped.arg(self.command.get_program()).args(self.command.get_args());
        let run = attempt(capped.current_dir(&folder).stdin(Stdio::null()))?;
        eprintln!("{subject}, {}, {tool}: {:.1} s, {}", self.algorithm, run.seconds, run.status);

        let is_out_of_memory = if is_peer {
            run.status.code() == Some(OUT_OF_MEMORY)
        } else {
            run.errors.contains(&format!("needs more than {} MB", caps.megabytes))
        };
        if run.status.success() {
            runs.push(score(&run, is_peer, executed)?);
        } else if run.seconds >= caps.seconds.into() {
            self.outcome = Outcome::OutOfTime(caps.seconds);
        } else if is_out_of_memory {
            self.outcome = Outcome::OutOfMemory;
        } else {
            eprintln!("{}", run.errors);
            self.outcome = Outcome::Failed(cause(&run));
        }
        Ok(())
    }
}

/// Each line is a method, but a driver's first is its number of edges.
fn score(run: &Measured, is_peer: bool, executed: &BTreeSet<String>) -> Result<Figures> {
    let mut lines = run.output.lines();
    let edges = if is_peer { lines.next().ok_or("a driver printed nothing")?.parse()? } else { f64::NAN };
    let reached: HashSet<&str> = lines.collect();
    let found = executed.iter().filter(|method| reached.contains(method.as_str())).count();
    Ok(Figures {
        seconds: run.seconds,
        cpu_seconds: run.user_seconds + run.system_seconds,
        megabytes: run.megabytes,
        methods: reached.len() as f64,
        edges,
        recall: found as f64 / executed.len() as f64,
    })
}

fn cause(run: &Measured) -> String {
    let starts = ["Caused by: ", "Exception in thread \"main\" ", "error: "];
    let said = run.errors.lines().rev().find_map(|line| starts.iter().find_map(|start| line.strip_prefix(start)));
    said.map_or_else(|| run.status.to_string(), String::from)
}

/// Counts the rows with a callee in calligraph's CSV, which can be gigabytes long.
pub fn count_edges(mut command: Command) -> Result<f64> {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut rows = csv::Reader::from_reader(child.stdout.take().ok_or("no pipe")?);
    let callee = rows.headers()?.iter().position(|title| title == "callee").ok_or("the CSV has no callees")?;
    let (mut row, mut edges) = (csv::ByteRecord::new(), 0_u64);
    while rows.read_byte_record(&mut row)? {
        edges += u64::from(!row[callee].is_empty());
    }
    let status = child.wait()?;
    if status.success() { Ok(edges as f64) } else { Err(format!("{command:?} failed ({status})").into()) }
}
