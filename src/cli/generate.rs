//! `gen`: writes programs to analyse.

use std::io::Write;

use calligraph::oo::generate::{self, Dialect, MAX_CLOSURE_LEVELS};
use clap::{Args, ValueEnum};

use super::{Failure, Outcome, Output};

/// A chain this deep is near the limit on a file's size.
const DEEPEST_CHAIN: usize = 1_000_000;
/// And so is an application of this many lines.
const LONGEST_APPLICATION: usize = 2_000_000;

#[derive(Args)]
#[command(after_help = "\
Examples:
  calligraph gen --count 100 --seed 7 | calligraph --table --algo cha,rta,dyn -
  calligraph gen --family closures --size 12 | calligraph --algo kcfa -")]
pub struct GenArguments {
    /// How many random programs to write
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: usize,
    /// The same seed gives the same programs
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Use the language's extensions too: interfaces, parameters, fields, closures and the rest
    #[arg(long)]
    extended: bool,
    /// Write one program of a family instead
    #[arg(long, value_enum, conflicts_with_all = ["count", "extended"], requires = "size")]
    family: Option<Family>,
    /// The family's depth, or its number of levels or lines
    #[arg(long, value_name = "N", requires = "family")]
    size: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Family {
    /// A chain of virtual calls
    Chain,
    /// Nested closures: the worst case of k-CFA
    Closures,
    /// The same program, written with objects
    Objects,
    /// Random modules that call each other, in about --size lines
    Application,
}

pub fn print(arguments: &GenArguments, out: &mut Output) -> Outcome {
    let Some((family, size)) = arguments.family.zip(arguments.size) else {
        let dialect = if arguments.extended { Dialect::Extended } else { Dialect::Lab };
        let mut programs = generate::random_programs(dialect, arguments.seed).take(arguments.count);
        return Ok(programs.try_for_each(|text| out.write_all(text.as_bytes()))?);
    };
    let (write, largest): (&dyn Fn(usize) -> String, usize) = match family {
        Family::Chain => (&generate::call_chain, DEEPEST_CHAIN),
        Family::Closures => (&generate::nested_closures, MAX_CLOSURE_LEVELS),
        Family::Objects => (&generate::nested_objects, MAX_CLOSURE_LEVELS),
        Family::Application => (&|lines| generate::application(lines, arguments.seed), LONGEST_APPLICATION),
    };
    if !(1..=largest).contains(&size) {
        return Err(Failure::Usage(format!("--size is from 1 to {largest} for this family")));
    }
    Ok(out.write_all(write(size).as_bytes())?)
}
