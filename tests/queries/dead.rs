use std::collections::BTreeSet;

use crate::binary::{cells, command, printed, run};
use crate::json::fields;
use crate::{RUNNING, ZOO, analyses, answer};

#[test]
fn dead_code_is_grouped_and_counted() {
    let wanted = [
        "Dead code",
        "functions",
        "unused inputs/running.oo:33",
        "in class Shape",
        "Shape.area inputs/running.oo:39",
        "the whole class Triangle inputs/running.oo:5",
        "Triangle.area inputs/running.oo:50",
        "Triangle.draw inputs/running.oo:52",
        "",
        "total dead share uncertain allowed",
        "methods 10 4 40.0% 0 0",
        "classes 4 1 25.0% 0 0",
        "branches 0 0 - 0 0",
    ];
    assert_eq!(cells(&printed(&format!("dead {RUNNING}"), "")), wanted);
}

#[test]
fn an_arm_is_dead_if_no_value_fits_it_first() {
    let arms = |name| fields(&answer(&format!("dead --algo {name} {ZOO}"), "")["branches"], &["class", "line"]);
    assert_eq!(arms("rta"), ["Kitten 24", "Animal 26"]);
    assert_eq!(arms("0cfa"), ["Kitten 24", "Dog 25", "Animal 26"]);
}

#[test]
fn a_case_inside_an_arm_is_a_case_of_its_own() {
    let program = "class A  func main { var a: A  a = new A  case a { x: A { case a { y: A { } } } } }";
    assert_eq!(fields(&answer("dead -", program)["counts"], &["of", "total", "dead"])[2], "branches 2 0");
}

#[test]
fn nothing_that_runs_is_called_dead() {
    let programs = printed("gen --extended --count 4 --seed 11", "");
    for program in programs.split("=== ").skip(1).map(|text| format!("=== {text}")) {
        let methods = |line: &str| BTreeSet::from_iter(printed(line, &program).lines().map(str::to_owned));
        let ran = methods("run --format methods -");
        for name in analyses() {
            let dead = methods(&format!("dead --algo {name} --format methods -"));
            assert!(dead.is_disjoint(&ran), "{name}: {dead:?}");
            let total = &answer(&format!("dead --algo {name} -"), &program)["counts"][0]["total"];
            assert_eq!(total, dead.len() + methods(&format!("--algo {name} --format methods -")).len());
        }
    }
}

#[test]
fn the_check_fails_until_all_is_allowed() {
    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("allowed.txt").display().to_string();
    let failed = run(&format!("dead --check --format methods {RUNNING} -o {list}"), "");
    assert_eq!((failed.status, failed.errors.as_str()), (1, "error: there is dead code (methods: 4, classes: 1)\n"));
    let passed = answer(&format!("dead --check --allow-file {list} {RUNNING}"), "");
    assert_eq!(fields(&passed["counts"], &["dead", "allowed"]), ["0 4", "0 1", "0 0"]);

    let partly =
        run(&format!("dead --check --allow Triangle --allow *.area --allow gone --format methods {RUNNING}"), "");
    assert_eq!((partly.status, partly.out.as_str()), (1, "unused\n"));
    assert!(partly.errors.contains("gone is allowed, but matches no dead code"), "{}", partly.errors);
    assert_eq!(run(&format!("dead --check --allow-file absent.txt {RUNNING}"), "").status, 1);
}

#[test]
fn a_baseline_allows_what_is_dead_now_and_nothing_new() {
    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("allowed.txt").display().to_string();
    let old = "class Empty  class A  method A.m { }  func main { var a: A  case a { x: A { } } }";
    printed(&format!("dead --baseline - -o {list}"), old);
    assert_eq!(std::fs::read_to_string(&list).unwrap(), "A.m\nEmpty\nmain\n");
    assert_eq!(run(&format!("dead --baseline --allow-file {list} - -o {list}"), old).status, 2);
    let check = |program: &str| run(&format!("dead --check --strict --allow-file {list} -"), program).status;
    assert_eq!([check(old), check(&format!("{old}  method A.new_one {{ }}"))], [0, 1]);
}

#[test]
fn a_check_of_nothing_and_a_malformed_glob_are_bad_usage() {
    for options in ["--check --include Typo", "--allow {"] {
        assert_eq!(run(&format!("dead {options} {RUNNING}"), "").status, 2, "{options}");
    }
}

#[test]
fn a_closed_pipe_does_not_pass_the_check() {
    let mut child = command("dead --check -").spawn().unwrap();
    drop(child.stdout.take());
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), b"func main { }  func idle { }").unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn globs_narrow_the_list_and_the_counts() {
    let dead = answer(&format!("dead --include Triangle.* --include Shape.* --exclude *.draw {RUNNING}"), "");
    assert_eq!(fields(&dead["methods"], &["name"]), ["Shape.area", "Triangle.area"]);
    assert_eq!(fields(&dead["counts"], &["total", "dead"]), ["2 2", "2 1", "0 0"]);
    let rows = printed(&format!("dead --format csv --include Triangle {RUNNING}"), "");
    assert_eq!(rows.lines().nth(2), Some("dead,method,Triangle.area,Triangle,inputs/running.oo,50,"));
}
