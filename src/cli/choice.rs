//! `--algo` and `--rules`: the analyses that the user chose, in the order given.

use std::cell::OnceCell;
use std::path::PathBuf;

use calligraph::Algorithm;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use itertools::Itertools;

use super::analysis::Analysis;
use super::{Failure, Outcome};

pub const SEVERAL: &str = "only --table, devirt, diff and explore take several of --algo and --rules";

#[derive(Args)]
struct Flags {
    /// The algorithm, which `calligraph --help` lists; where several are compared, separate them by commas [default: rta]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = Analysis::parser(), hide_possible_values = true)]
    #[arg(ignore_case = true)]
    algo: Vec<Analysis>,
    /// A rule file of your own, in place of an algorithm or beside it
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
}

pub enum Choice {
    Named(Analysis),
    File(PathBuf),
}

pub struct Choices {
    pub given: Vec<Choice>,
    /// A rule file is read once, since it may be a pipe.
    read: OnceCell<calligraph::Result<Vec<Analysis>>>,
}

impl Choices {
    /// Empty if the user chose none. Rule files live until the process ends.
    pub fn all(&self) -> Outcome<&[Analysis]> {
        for choice in &self.given {
            if let Choice::File(path) = choice
                && let Some(name) = path.to_str().filter(|&name| !path.exists() && Analysis::named(name).is_some())
            {
                return Err(Failure::Usage(format!("there is no file {name}; for the algorithm, give --algo {name}")));
            }
        }
        let read = |choice: &Choice| match choice {
            Choice::Named(analysis) => Ok(*analysis),
            Choice::File(path) => Ok(Analysis::Rules(Box::leak(Box::new(Algorithm::from_file(path)?)))),
        };
        Ok(self.read.get_or_init(|| self.given.iter().map(read).collect()).as_deref().map_err(Clone::clone)?)
    }

    /// The analysis of a command that takes one.
    pub fn only(&self) -> Outcome<Analysis> {
        match self.given.len() {
            0 => Analysis::named("rta").ok_or_else(|| Failure::Usage("choose an algorithm with --algo".to_owned())),
            1 => Ok(self.all()?[0]),
            _ => Err(Failure::Usage(SEVERAL.to_owned())),
        }
    }
}

impl FromArgMatches for Choices {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let Flags { algo, rules } = Flags::from_arg_matches(matches)?;
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let named = places("algo").zip(algo.into_iter().map(Choice::Named));
        let files = places("rules").zip(rules.into_iter().map(Choice::File));
        let given = named.merge_by(files, |one, other| one.0 < other.0).map(|(_, choice)| choice).collect();
        Ok(Self { given, read: OnceCell::new() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|choices| *self = choices)
    }
}

impl Args for Choices {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}
