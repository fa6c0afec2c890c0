//! Holds the interpreter to the trace on random rule files, and asks every question of their results.
//!
//! `CALLIGRAPH_TEST_SEEDS=N` tries N more files.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use super::random_rules::random_rules;
use super::{RandomFacts, traced};
use crate::engine::facts::Facts;
use crate::engine::interpret::Evaluator;
use crate::engine::run::Run;
use crate::engine::{Algorithm, Settings};
use crate::explore::{Atlas, Lesson};
use crate::graph::{Selection, View};
use crate::language::tuning;
use crate::oo::Source;
use crate::oo::generate::{Dialect, random_programs};
use crate::program::Program;
use crate::teaching::{Listing, Proofs};
use crate::{Result, query, report};

/// Files that derive more are left out, to keep the test quick.
pub const MOST_FACTS: usize = 3000;

/// What ends a run that takes long enough to report its progress.
struct TooLong;

pub fn settings() -> Settings {
    Settings { progress: Some(Arc::new(|_| resume_unwind(Box::new(TooLong)))), ..Settings::default() }
}

/// Runs `check` on each seed's rules, and returns the sum of its results.
pub fn for_each_seed(seeds: Range<u64>, check: impl Fn(u64, &Algorithm) -> Result<usize>) -> usize {
    let more = std::env::var("CALLIGRAPH_TEST_SEEDS").map_or(0, |count| count.parse().unwrap());
    let checked = (seeds.start..seeds.end + more).map(|seed| {
        let text = random_rules(seed);
        match catch_unwind(AssertUnwindSafe(|| check(seed, &Algorithm::from_text("random.dl", &text)?))) {
            Ok(Ok(count)) => count,
            Ok(Err(error)) if ["keep growing", "that same answer"].iter().any(|it| error.to_string().contains(it)) => 0,
            Ok(Err(error)) => panic!("seed {seed}:\n{text}\n{error}"),
            Err(cause) if cause.is::<TooLong>() => 0,
            Err(_) => panic!("seed {seed}:\n{text}"),
        }
    });
    checked.sum()
}

#[test]
fn interpreted_equals_traced_on_random_rules() {
    let with_own_facts = for_each_seed(0..200, |seed, algorithm| {
        let program = RandomFacts::new(seed * 10);
        let Some(trace) = algorithm.trace_at_most(MOST_FACTS, &program, &settings())? else { return Ok(0) };
        traced::compare(&trace, &Settings::default())?;
        Ok(trace.relations().any(|it| it.name().starts_with("Own") && it.count() > 3).into())
    });
    assert!(with_own_facts > 60, "{with_own_facts} files that derive something are too few to tell");
}

#[test]
fn every_report_takes_the_result_of_random_rules() {
    let sources: Vec<_> =
        random_programs(Dialect::Extended, 8).take(40).map(|text| Source::new("random.oo", text)).collect();
    let sources: Vec<_> = sources.iter().filter(|source| source.text().len() < 1500).collect();
    let (settings, selection) = (settings(), Selection::default());
    let reported = for_each_seed(1000..1040, |seed, algorithm| {
        let (source, out) = (sources[seed as usize % sources.len()], &mut Vec::new());
        let program = &source.programs()?[0];
        let Some(trace) = algorithm.trace_at_most(MOST_FACTS, program, &settings)? else { return Ok(0) };
        traced::compare(&trace, &settings)?;
        let relations: Vec<_> = trace.relations().collect();
        Listing(&trace, &relations).text(out).unwrap();
        Proofs::new(&trace, relations.iter().flat_map(|it| it.facts()).collect(), Some(source)).text(out).unwrap();
        Lesson::new(program, &[algorithm], &settings)?;
        algorithm.inquire(program, &settings, |evidence| {
            let (graph, view) = (evidence.graph(), View::new(evidence.graph(), &selection));
            query::why(evidence, &program.methods(), &selection)?;
            query::dead(evidence, &Default::default())?;
            query::devirt(evidence, &selection);
            Atlas::new(program).add(algorithm, graph);
            report::lab(program, &view, out)
                .and_then(|()| report::graph_dot(&view, report::Cluster::Class, out))
                .unwrap();
            Ok(1)
        })
    });
    assert!(reported > 20, "{reported} files are too few to tell");
}

#[test]
fn an_evaluator_answers_after_its_tables_are_solved() {
    let source = Source::new("pets.oo", "class Pet  class Cat extends Pet  class Rock  func main { }");
    let (program, settings) = (&source.programs().unwrap()[0], Settings::default());
    let facts = Facts::new(program);
    let run = Run::new(&facts, &settings);
    let evaluator = Evaluator::solve(tuning::tune(&Algorithm::named("rta").unwrap().rules()).into(), &run);
    let name = |class| program.class_name(crate::program::Class(class));
    let (pet, mut below) = ((0..).find(|&class| name(class) == "Pet").unwrap(), Vec::new());
    evaluator.answer(&run, evaluator.relation("Subclass").unwrap(), &[pet], |row, set| {
        assert!(row.is_empty());
        below.extend(run.sets.elements(set.unwrap()).map(name));
    });
    below.sort();
    assert_eq!(below, ["Cat", "Pet"]);
}
