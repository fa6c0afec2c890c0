//! `dead`: lists what cannot run, and fails a check if there is any.

use std::path::PathBuf;

use calligraph::program::Globs;
use calligraph::query::{self, DeadOptions};
use calligraph::report;
use clap::Args;
use itertools::Itertools;

use super::analysis::Analyser;
use super::display::{Display, Format, globs};
use super::input::read_names;
use super::subject::Subject;
use super::{Failure, Outcome, Output, say};

#[derive(Args)]
#[command(mut_arg("format", Format::without(&[Format::Dot])))]
#[command(mut_arg("cluster", |it| it.hide(true)), mut_arg("all", |it| it.hide(true)))]
#[command(after_help = "\
Examples:
  calligraph dead inputs/running.oo
  calligraph dead --include '*.javac.comp.*' --main com.sun.tools.javac.Main
  calligraph dead --algo 0cfa --keep 'shop.Webhook.on*' app.jar
  calligraph dead --baseline app.jar -o known-dead.txt
  calligraph dead --check --allow-file known-dead.txt app.jar")]
pub struct DeadArguments {
    /// Exit with status 1 if anything is dead that is not allowed
    #[arg(long)]
    check: bool,
    /// With --check, fail on uncertain code too
    #[arg(long, requires = "check")]
    strict: bool,
    /// Allow the methods and classes that match to be dead
    #[arg(long, value_name = "GLOB")]
    allow: Vec<String>,
    /// Allow those in this file, one name or glob a line
    #[arg(long, value_name = "FILE")]
    allow_file: Vec<PathBuf>,
    /// Print a list for --allow-file that allows all that is dead or uncertain now, apart from --allow
    #[arg(long, conflicts_with_all = ["format", "allow_file"])]
    baseline: bool,
    #[command(flatten)]
    display: Display,
    #[command(flatten)]
    subject: Subject,
}

pub fn print(arguments: &DeadArguments, out: &mut Output) -> Outcome {
    let DeadArguments { check, strict, allow, allow_file, baseline, display, subject } = arguments;
    if display.all {
        return Err(Failure::Usage(
            "dead judges the INPUT only; make a dependency an INPUT to judge it too".to_owned(),
        ));
    }
    globs(allow)?;
    let mut allowed = allow.clone();
    for file in allow_file {
        allowed.extend(read_names(file)?);
    }
    let options = DeadOptions { selection: display.selection()?, allowed: Globs::new(&allowed)? };
    let (analysis, loaded, analyser) = (subject.analysis()?, subject.load()?, Analyser::new(&subject.analysis)?);
    let (dead, gaps) =
        analyser.inquire(analysis, loaded, &subject.input, |evidence| query::dead(evidence, &options))?;
    if dead.counts.iter().all(|tally| tally.total == 0) {
        const NOTHING: &str = "nothing was judged; do --include and --exclude leave any of the INPUT?";
        if *check {
            return Err(Failure::Usage(NOTHING.to_owned()));
        }
        say(&format!("note: {NOTHING}"));
    }
    let printed = match baseline {
        true => report::baseline(&dead, out).map_err(Failure::from),
        false => display.print(loaded.program(), analysis.name(), &dead, out),
    };
    let printed = printed.and_then(|()| analyser.close(&gaps, out));
    for (_, pattern) in allowed.iter().enumerate().filter(|(position, _)| !dead.used_allowances.contains(position)) {
        say(&format!("note: {pattern} is allowed, but matches no dead code"));
    }

    let failing = dead.counts.iter().map(|tally| (tally.of, tally.dead + if *strict { tally.uncertain } else { 0 }));
    let found = failing.filter(|&(_, count)| count > 0).map(|(of, count)| format!("{of}: {count}")).join(", ");
    match printed {
        Err(failure) if !failure.is_closed_pipe() => Err(failure),
        _ if *check && !found.is_empty() => Err(Failure::Check(format!("there is dead code ({found})"))),
        printed => printed,
    }
}
