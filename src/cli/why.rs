//! `why`: what makes a method reachable, or what it lacks.

use std::io::Write;

use clap::Args;

use super::analysis::Analyser;
use super::subject::Subject;
use super::{Outcome, Output};

#[derive(Args)]
#[command(after_help = "\
Examples:
  calligraph why Square.area inputs/running.oo")]
pub struct WhyArguments {
    /// A method, such as Square.area or java.util.HashMap.resize
    #[arg(value_name = "METHOD")]
    pub question: String,
    #[command(flatten)]
    pub subject: Subject,
}

impl WhyArguments {
    /// Whether the question is a fact, such as `Instantiated(Square)`, and not a method.
    pub fn is_fact(&self) -> bool {
        let is_relation = |name: &str| name.starts_with(char::is_uppercase) && !name.contains(['.', '/', ':']);
        self.question.trim_start().split_once('(').is_some_and(|(name, _)| is_relation(name))
    }
}

pub fn print(arguments: &WhyArguments, out: &mut Output) -> Outcome {
    if arguments.is_fact() {
        return Err(super::Failure::Usage(format!("{} is not a method", arguments.question)));
    }
    let (subject, analyser) = (&arguments.subject, Analyser::new(&arguments.subject.analysis));
    let graph = analyser.graph(subject.analysis()?, subject.load()?)?;
    let is_reachable = graph.nodes().any(|node| node.name() == arguments.question);
    writeln!(out, "{} is {}", arguments.question, if is_reachable { "reachable" } else { "unreachable" })?;
    analyser.finish();
    Ok(())
}
