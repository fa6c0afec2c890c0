//! `explore`: a page to click through.

use std::io::{self, IsTerminal};

use calligraph::Algorithm;
use calligraph::explore::{Atlas, Lesson};
use clap::Args;
use itertools::Itertools;

use super::analysis::{Analyser, Analysis};
use super::subject::{Loaded, Subject};
use super::trace::with_rules;
use super::{Failure, Outcome, Output, say};

#[derive(Args)]
#[command(after_help = "\
A small .oo program gets its source, rules, rounds and proofs, under every algorithm. Any other gets
search, callers, callees and paths, under rta. --algo a,b,c and --rules choose the algorithms.

Examples:
  calligraph explore inputs/running.oo -o running.html
  calligraph explore --algo rta,0cfa app.jar -o app.html")]
pub struct ExploreArguments {
    #[command(flatten)]
    subject: Subject,
}

pub fn print(ExploreArguments { subject }: &ExploreArguments, has_file: bool, out: &mut Output) -> Outcome {
    if !has_file && io::stdout().is_terminal() {
        return Err(Failure::Usage("explore writes HTML; name a file for it with -o PAGE.html".to_owned()));
    }
    let chosen: Vec<&Algorithm> = subject.analysis.chosen.all()?.iter().map(|&it| with_rules(it)).try_collect()?;
    let chosen = chosen.into_iter().unique_by(|algorithm| algorithm.name()).collect_vec();
    let first = chosen.first().map_or_else(|| with_rules(subject.analysis()?), |&first| Ok(first))?;
    let or_else = |default: Vec<&'static Algorithm>| if chosen.is_empty() { default } else { chosen.clone() };
    let (loaded, analyser) = (subject.load()?, Analyser::new(&subject.analysis)?);

    if let Loaded::Oo(program, _) = loaded {
        if let Some(lesson) = Lesson::new(program, &or_else(Algorithm::all().iter().collect()), &analyser.settings)? {
            for algorithm in &lesson.left_out {
                say(&format!("note: {} derives too many facts for the page; `trace` lists them", algorithm.name()));
            }
            return Ok(lesson.write(first.name(), out)?);
        }
        say("note: the program is too large to draw, so the page shows one method at a time");
    }
    let mut atlas = Atlas::new(loaded.program());
    for algorithm in or_else(vec![first]) {
        atlas.add(algorithm, &analyser.graph(Analysis::Rules(algorithm), loaded)?);
    }
    Ok(atlas.write(out)?)
}
