//! The options that choose the differential engine, and spread it over threads and processes.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use calligraph::{Error, Workers, text};
use clap::Args;
use clap::builder::{RangedU64ValueParser, TypedValueParser};
use itertools::Itertools;

use super::{Outcome, say};

/// Each pair of workers has channels of its own.
const MOST_WORKERS: u64 = 256;
const HEADING: &str = "Differential engine";
/// How long the leader waits for the others before it says so.
const SILENCE: Duration = Duration::from_secs(5);
const LIST_MEBIBYTES: usize = 1;

#[derive(Args)]
pub struct WorkerArguments {
    /// Run on the differential engine with N threads. It is made for `watch`: a single run is far quicker without
    #[arg(long, help_heading = HEADING, value_name = "N", value_parser = worker_count())]
    workers: Option<NonZeroUsize>,
    /// Share the work with one process for each HOST:PORT line of this file. They trust each other
    #[arg(long, help_heading = HEADING, value_name = "FILE")]
    hosts: Option<PathBuf>,
    /// This process's line in --hosts, from 0. Process 0 reads the input and prints; the others only work for it
    #[arg(long, help_heading = HEADING, value_name = "I", requires = "hosts")]
    process: Option<usize>,
}

impl WorkerArguments {
    /// With a host list, this waits for the other processes.
    pub fn lead(&self) -> Outcome<Option<Workers>> {
        let Some(list) = &self.hosts else { return Ok(self.workers.map(Workers::threads)) };
        let (hosts, (_waiting, ended)) = (hosts(list)?, channel::<()>());
        let note = format!("note: waiting for the other processes of {}; start each with --process", list.display());
        std::thread::spawn(move || (ended.recv_timeout(SILENCE) == Err(RecvTimeoutError::Timeout)).then(|| say(&note)));
        Ok(Some(Workers::lead(&hosts, self.workers.unwrap_or(NonZeroUsize::MIN))?))
    }

    /// If this process is to work for another, it does so until that one ends.
    pub fn follow(&self, memory_limit: Option<u64>) -> Option<Outcome> {
        let (list, position) = (self.hosts.as_ref()?, NonZeroUsize::new(self.process?)?);
        Some(hosts(list).and_then(|hosts| Workers::follow(&hosts, position, memory_limit)).map_err(Into::into))
    }
}

fn worker_count() -> impl TypedValueParser<Value = NonZeroUsize> {
    RangedU64ValueParser::<usize>::new().range(1..=MOST_WORKERS).try_map(NonZeroUsize::try_from)
}

fn hosts(list: &Path) -> calligraph::Result<Vec<String>> {
    let wrong = |cause: String| Error::File { file: list.display().to_string(), cause };
    let text = text::read(list, LIST_MEBIBYTES).map_err(|cause| wrong(cause.to_string()))?;
    let hosts = text::entries(&text).map(str::to_owned).collect_vec();
    if let Some(twice) = hosts.iter().duplicates().next() {
        return Err(wrong(format!("{twice} is listed twice; each process needs a port of its own")));
    }
    if hosts.is_empty() {
        return Err(wrong("it lists no HOST:PORT".to_owned()));
    }
    hush_lost_connections();
    Ok(hosts)
}

/// timely reports a lost connection by a panic in each of its threads. The engine makes one error of them.
fn hush_lost_connections() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("timely_communication")) {
            report(panic);
        }
    }));
}
