//! The questions and the output formats, through the binary, on `.oo` programs.

#[path = "../support/binary.rs"]
mod binary;
mod dead;
mod devirt;
mod diff;
mod formats;
#[path = "../support/graphviz.rs"]
mod graphviz;
#[path = "../support/json.rs"]
mod json;
mod library;
mod neighbours;
mod why;

use serde_json::Value;

const RUNNING: &str = "inputs/running.oo";
const ZOO: &str = "tests/queries/zoo.oo";

/// What a command prints with `--format json`.
fn answer(line: &str, input: &str) -> Value {
    json::document(&binary::printed(&format!("{line} --format json"), input))
}

/// Every name that `--algo` takes.
fn analyses() -> impl Iterator<Item = &'static str> {
    calligraph::Algorithm::all().iter().map(|algorithm| algorithm.name()).chain(["dyn"])
}

#[test]
fn the_examples_in_each_help_run() {
    for command in ["why", "dead", "devirt", "callers", "callees", "path", "diff"] {
        let help = binary::printed(&format!("{command} --help"), "");
        let examples = help.lines().filter_map(|line| line.strip_prefix("  calligraph "));
        let outputs: Vec<_> = examples
            .filter(|it| it.ends_with(RUNNING) && !it.contains('\''))
            .map(|it| binary::printed(it, ""))
            .collect();
        assert!(!outputs.is_empty() && outputs.iter().all(|output| !output.is_empty()), "{help}");
    }
}

#[test]
fn a_question_needs_one_program() {
    let two = "=== one\nfunc main { }\n=== two\nfunc main { }  func idle { }\n";
    let refused = binary::run("dead -", two);
    assert!(refused.status == 2 && refused.errors.contains("--program: the input has one, two"), "{}", refused.errors);
    assert_eq!(binary::printed("dead --program two --format methods -", two), "idle\n");
}

#[test]
fn a_very_deep_program_is_answered() {
    let depth = 30_000;
    let calls: String = (0..depth).map(|at| format!("func f{at} {{ call f{} }}\n", at + 1)).collect();
    let program = format!("func main {{ call f0 }}\n{calls}func f{depth} {{ }}");
    for line in [format!("why f{depth} -"), format!("path main f{depth} -"), format!("callers --transitive f{depth} -")]
    {
        assert_eq!(binary::printed(&format!("{line} --format methods"), &program).lines().count(), depth + 2);
    }
}
