//! Tests of the `.oo` front end on its own, without any analysis.

mod diagnostics;
mod files;
mod generate;
mod lowering;
#[path = "../support/naive.rs"]
mod naive;
mod run;
mod scale;
mod superset;

use calligraph::oo::{DEFAULT_STEPS, DynamicGraph, OoProgram, Source};
use calligraph::program::{Body, Method, Program};

/// Passes the only program of `text`, which must be sound, to `inspect`.
fn with_program<T>(text: &str, inspect: impl FnOnce(&OoProgram<'_>) -> T) -> T {
    let source = Source::new("test.oo", text);
    let programs = source.programs().unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(programs.len(), 1);
    inspect(&programs[0])
}

/// The report on `text`, which must have mistakes.
fn errors(text: &str) -> String {
    match Source::new("test.oo", text).programs() {
        Ok(_) => panic!("accepted:\n{text}"),
        Err(error) => error.to_string(),
    }
}

fn lowered(program: &OoProgram<'_>, method: Method) -> Body {
    let mut body = Body::default();
    program.lower(method, &mut body).unwrap();
    body
}

/// A line `label: targets` for each site.
fn site_lines(program: &OoProgram<'_>, graph: &DynamicGraph) -> Vec<String> {
    let line = |site: calligraph::oo::Site<'_>| {
        let edges = graph.edges.iter().filter(|edge| (edge.caller, edge.call) == (site.method, site.call));
        let targets: Vec<_> = edges.map(|edge| program.method_name(edge.callee)).collect();
        format!("{}: {}", site.label, if targets.is_empty() { "-".to_owned() } else { targets.join(" ") })
    };
    program.sites().map(line).collect()
}

/// Requires the executions of `text` to be exhausted, with exactly these targets.
#[track_caller]
fn check_run(text: &str, expected: &[&str]) {
    let (lines, cut_short) = with_program(text, |program| {
        let graph = calligraph::oo::run(program, DEFAULT_STEPS);
        (site_lines(program, &graph), graph.cut_short)
    });
    assert_eq!(lines, expected, "in:\n{text}");
    assert!(!cut_short);
}
