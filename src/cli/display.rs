//! The options that choose what is shown, and in what format.

use calligraph::graph::{Scope, Selection};
use calligraph::program::{Globs, Program};
use calligraph::report::{self, Answer, Cluster, Heading};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args, ValueEnum};

use super::{Failure, Outcome, Output};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For reading
    Text,
    /// One versioned document on a line
    Json,
    /// A header and rows
    Csv,
    /// A drawing, for Graphviz
    Dot,
    /// Each method on a line, sorted
    Methods,
}

impl Format {
    /// Narrows `--format`, for a command whose answer does not fit all.
    pub fn without(unfit: &'static [Self]) -> impl Fn(Arg) -> Arg {
        move |argument| {
            let fit =
                Self::value_variants().iter().filter(|it| !unfit.contains(it)).filter_map(Self::to_possible_value);
            argument.value_parser(PossibleValuesParser::new(fit).try_map(|name| Self::from_str(&name, false)))
        }
    }
}

#[derive(Args)]
pub struct Display {
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// What --format dot draws boxes around
    #[arg(long, value_enum, value_name = "BY", default_value_t)]
    pub cluster: Cluster,
    /// Show the calls that dependencies and the JDK make, too
    #[arg(long)]
    pub all: bool,
    /// Show only the methods and classes that match, such as 'com.shop.*'
    #[arg(long, value_name = "GLOB")]
    pub include: Vec<String>,
    /// Do not show those that match
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
}

pub fn globs(patterns: &[String]) -> Outcome<Globs> {
    Globs::new(patterns).map_err(|error| Failure::Usage(error.to_string()))
}

impl Display {
    pub fn selection(&self) -> Outcome<Selection> {
        let scope = if self.all { Scope::All } else { Scope::Application };
        Ok(Selection { scope, include: globs(&self.include)?, exclude: globs(&self.exclude)? })
    }

    pub fn print(&self, program: &dyn Program, algorithm: &str, answer: &impl Answer, out: &mut Output) -> Outcome {
        match self.format {
            Format::Text => report::answer_text(answer, out)?,
            Format::Json => report::json(Heading { program: program.name(), algorithm }, answer, out)?,
            Format::Csv => report::answer_csv(answer, out)?,
            Format::Dot => report::answer_dot(program, answer, self.cluster, out)?,
            Format::Methods => report::answer_methods(program, answer, out)?,
        }
        Ok(())
    }
}
