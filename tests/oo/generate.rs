//! Generated programs are sound, repeatable, and worth analysing.

use calligraph::oo::generate::{self, Dialect, MAX_CLOSURE_LEVELS, random_programs};
use calligraph::oo::{DEFAULT_STEPS, Source, run};
use calligraph::program::{Program, Statement};

use crate::{errors, lowered, naive, site_lines, with_program};

fn corpus(dialect: Dialect, seed: u64, count: usize) -> String {
    random_programs(dialect, seed).take(count).collect()
}

#[test]
fn random_programs_are_well_typed_and_depend_on_the_seed_alone() {
    for dialect in [Dialect::Lab, Dialect::Extended] {
        let source = Source::new("random.oo", corpus(dialect, 5, 2000));
        let names = source.map_programs(|program| Ok(program.name().to_owned())).unwrap_or_else(|it| panic!("{it}"));
        assert_eq!(names, (1..=2000).map(|number| format!("p{number}")).collect::<Vec<_>>());
        assert!(source.text().starts_with(&corpus(dialect, 5, 20)));
        assert!(!source.text().starts_with(&corpus(dialect, 6, 1)));
    }
}

#[test]
fn two_thousand_lab_programs_are_as_long_as_the_labs_corpus() {
    // Exact, so that a platform or a new version of a dependency that changes the bytes is noticed.
    let text = corpus(Dialect::Lab, 5, 2000);
    assert_eq!((text.lines().count(), text.len()), (184_890, 2_158_501));
}

#[test]
fn lab_programs_tell_the_three_analyses_apart_and_run_within_them() {
    let (mut rta_gains, mut xta_gains) = (0, 0);
    for text in random_programs(Dialect::Lab, 7).take(100) {
        let [cha, rta, xta] = ["cha", "rta", "xta"].map(|algorithm| naive::output(algorithm, "", &text));
        rta_gains += usize::from(rta != cha);
        xta_gains += usize::from(xta != rta);
        let executed = with_program(&text, |program| site_lines(program, &run(program, 100_000)));
        for (executed, allowed) in executed.iter().zip(xta.lines().skip(1)) {
            let is_allowed = |word| word == "-" || allowed.split(' ').any(|other| other == word);
            assert!(executed.split(' ').all(is_allowed), "{executed} but {allowed} in:\n{text}");
        }
    }
    assert!(rta_gains >= 30 && xta_gains >= 30, "{rta_gains}, {xta_gains}");
}

#[test]
fn the_naive_reference_gives_the_labs_edge_counts() {
    let edges = |text, algorithm| {
        let output = naive::output(algorithm, "example", text);
        output.lines().filter(|line| !line.starts_with("reachable")).map(|it| it.matches('.').count()).sum::<usize>()
    };
    let algorithms = ["cha", "rta", "xta"];
    assert_eq!(algorithms.map(|algorithm| edges(include_str!("../../inputs/running.oo"), algorithm)), [21, 12, 9]);
    assert_eq!(algorithms.map(|algorithm| edges(include_str!("../../inputs/visitor.oo"), algorithm)), [15, 8, 8]);
}

#[test]
fn extended_programs_use_every_extension() {
    let text = corpus(Dialect::Extended, 5, 500);
    let marks =
        ["interface ", "abstract ", "implements ", "field ", "return ", "null", " as ", "case ", " fn ", "super."];
    for mark in marks.into_iter().chain(["&f", "&C", "&I", ": Any", "method I", " = call "]) {
        assert!(text.matches(mark).count() >= 20, "{mark:?} is rare");
    }
}

#[test]
fn both_worst_cases_run_and_hand_every_variable_to_the_innermost_body() {
    for family in [generate::nested_closures, generate::nested_objects] {
        for levels in 0..5 {
            with_program(&family(levels), |program| {
                let graph = run(program, DEFAULT_STEPS);
                assert!(!graph.cut_short);
                let lines = site_lines(program, &graph);
                assert_eq!(lines.len(), 3 * levels + 1);
                assert!(lines.iter().all(|line| !line.ends_with('-')), "{lines:?}");
                let loads = |method| {
                    lowered(program, method).statements.iter().filter(|it| matches!(it, Statement::Load { .. })).count()
                };
                assert_eq!(program.methods().into_iter().map(loads).max(), Some(levels));
            });
        }
    }
}

#[test]
fn closures_nest_up_to_the_stated_limit() {
    let deepest = with_program(&generate::nested_closures(MAX_CLOSURE_LEVELS), |program| {
        program.method_name(*program.methods().last().unwrap())
    });
    assert_eq!(deepest.matches('/').count(), MAX_CLOSURE_LEVELS + 1);
    assert!(errors(&generate::nested_closures(MAX_CLOSURE_LEVELS + 1)).contains("nest more than 1000 deep"));
}
