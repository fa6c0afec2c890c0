use std::collections::BTreeSet;

use calligraph::oo::generate::{call_chain, nested_closures};

use super::*;

#[test]
fn rta_reaches_its_fixed_point_in_the_rule_files_rounds() {
    let text = printed(&["trace", "--hide", "CallEdge"], RUNNING);
    let wanted = [
        "round 1 Reachable(main)",
        "round 2 Invokes(main:22, report)",
        "Instantiated(Circle)",
        "Instantiated(Square)",
        "Called(Shape, area)",
        "Called(Shape, draw)",
        "round 3 Reachable(report)",
        "Target(Shape, area, Circle.area)",
        "Target(Shape, area, Square.area)",
        "Target(Shape, draw, Shape.draw)",
        "Target(Shape, draw, Square.draw)",
        "round 4 Reachable(Circle.area)",
        "Reachable(Shape.draw)",
        "Reachable(Square.area)",
        "Reachable(Square.draw)",
        "round 5 (2 not shown)",
        "round 6 adds nothing: the least fixed point of rta has 28 facts, 15 shown",
    ];
    assert_eq!(lines(&text), wanted);
    let cited = text.lines().find(|line| line.contains("Instantiated(Square)")).unwrap().split_once("by ").unwrap().1;
    let rule = "Instantiated(class) <- Reachable(body), New(body, _, _, class);";
    assert!(text.lines().any(|line| line.starts_with(cited) && line.contains(rule)), "{text}");
}

#[test]
fn premises_are_shown_on_request() {
    let text = printed(&["trace", "--premises", "--only", "Instantiated"], RUNNING);
    let wanted = "Instantiated(Square) from Reachable(main), New(main, main::b, Square@main:15, Square)";
    assert!(lines(&text).contains(&wanted.to_owned()), "{text}");
}

#[test]
fn every_algorithm_traces_the_methods_that_it_reports_and_cites_its_own_rules() {
    for (algorithm, program) in itertools::iproduct!(algorithms(), [RUNNING, MIXED]) {
        let trace = json(&["trace", "--algo", algorithm], program);
        let (last, rounds) = items(&trace["rounds"]).split_last().unwrap();
        assert!(items(&last["facts"]).is_empty() && rounds.iter().all(|round| !items(&round["facts"]).is_empty()));
        let facts = || rounds.iter().flat_map(|round| items(&round["facts"]));
        for fact in facts() {
            let rule = items(&trace["rules"]).iter().find(|rule| rule["number"] == fact["rule"]).unwrap();
            let head = format!("{}(", fact["relation"].as_str().unwrap());
            assert!(rule["text"].as_str().unwrap().starts_with(&head), "{algorithm}: {fact} by {rule}");
        }
        let traced = facts().filter(|fact| fact["relation"] == "Reachable").map(|it| it["values"][0].as_str().unwrap());
        // A graph leaves out what a pointer runs.
        let traced: BTreeSet<&str> = traced.filter(|name| !name.starts_with('&')).collect();
        let reported = printed(&["--algo", algorithm, "--format", "methods"], program);
        assert_eq!(traced, reported.lines().collect(), "{algorithm}");
    }
}

#[test]
fn the_order_of_declarations_changes_no_round_and_no_proof() {
    let parts = [
        "class A extends Top",
        "class B extends Top",
        "method A.m { var x: Top  x = new B  s1: x.m() }",
        "method B.m { var y: Top  y = new A  y = new B  s2: y.m() }",
        "method Top.m { }",
        "func main { var z: Top  z = new B  z = new A  s3: z.m() }",
    ];
    let forwards = format!("class Top {}", parts.join(" "));
    let backwards = format!("class Top {}", parts.into_iter().rev().collect::<Vec<_>>().join(" "));
    for algorithm in algorithms() {
        let trace = |program| printed(&["trace", "--premises", "--algo", algorithm], program);
        assert_eq!(trace(&forwards), trace(&backwards), "{algorithm}");
    }
}

#[test]
fn a_long_chain_of_calls_takes_a_round_a_step() {
    let text = printed(&["trace", "--only", "Reachable"], &call_chain(20_000));
    assert!(text.matches("Reachable(").count() > 20_000 && text.contains("round 20000 "));
}

#[test]
fn the_memory_limit_holds() {
    let (status, out, errors) = run(&["trace", "--algo", "kcfa", "--max-memory", "100"], &nested_closures(24));
    assert!(status == 1 && out.is_empty() && errors.contains("needs more than 100 MB"), "{errors}");
}

#[test]
fn mistakes_are_explained() {
    fails(&["trace", "--only", "Instantiate"], 1, "did you mean `Instantiated`?");
    fails(&["trace", "--only", "Lookup"], 1, "`facts --only Lookup` lists it");
    fails(&["trace", "--algo", "dyn"], 2, "has no rules");
    fails(&["trace", "--format", "dot"], 2, "invalid value");
}
