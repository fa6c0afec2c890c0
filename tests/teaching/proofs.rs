use itertools::Itertools;

use super::*;

#[test]
fn a_proof_ends_in_lines_of_the_source() {
    let wanted = [
        "Target(Shape, draw, Shape.draw) in round 3",
        "├─ Called(Shape, draw) in round 2",
        "│ ├─ Reachable(main) in round 1",
        "│ │ └─ Entry(main) stdin:9 func main {",
        "│ └─ VCall(main, s2, Shape, draw) stdin:19 s2: b.draw()",
        "├─ Subclass(Circle, Shape)",
        "│ ├─ Subclass(Shape, Shape)",
        "│ │ └─ Declared(Shape) stdin:2 class Shape",
        "│ └─ Extends(Circle, Shape) stdin:3 class Circle extends Shape",
        "├─ Instantiated(Circle) in round 2",
        "│ ├─ Reachable(main) see above",
        "│ └─ New(main, current, Circle@main:21, Circle) stdin:21 current = new Circle",
        "└─ Lookup(Circle, draw, Shape.draw)",
        "├─ Extends(Circle, Shape) stdin:3 class Circle extends Shape",
        "├─ Lookup(Shape, draw, Shape.draw)",
        "│ └─ Defines(Shape, draw, Shape.draw) stdin:41 method Shape.draw {",
        "└─ !Defines(Circle, draw, _)",
    ];
    assert_eq!(lines(&printed(&["why", "Target(Shape,draw, Shape.draw)"], RUNNING)), wanted);
}

#[test]
fn every_algorithm_proves_each_edge_from_inputs_that_have_lines() {
    for algorithm in algorithms() {
        let proof = json(&["why", "CallEdge(_, _)", "--algo", algorithm], MIXED);
        let facts = items(&proof["facts"]);
        let (edges, _) = facts.split_at(proof["matches"].as_u64().unwrap() as usize);
        assert!(edges.iter().any(|edge| edge["values"] == serde_json::json!(["s1", "Cat.speak"])), "{algorithm}");
        for fact in facts {
            let premises = fact["premises"].as_array().into_iter().flatten().filter_map(Value::as_u64);
            assert!(
                premises
                    .map(|at| &facts[at as usize])
                    .all(|it| it["round"].as_u64() < fact["round"].as_u64().or(Some(1)))
            );
            // No line declares the built-in types, or the class of a function value.
            let is_about_classes = fact["values"]
                .as_array()
                .unwrap()
                .iter()
                .all(|name| ["Any", "Fn", "&pick", "main/greet"].contains(&name.as_str().unwrap()));
            assert!(fact["rule"].is_u64() || fact["line"].is_u64() || is_about_classes, "{algorithm}: {fact}");
        }
    }
}

#[test]
fn each_statement_is_cited_at_its_own_line() {
    // The header moves each line down by one.
    let cases = [
        ("Store(main, _, Box.content, main::cat, Pet)", 11),
        ("Load(main, main::out, _, Box.content)", 12),
        ("Assign(pick, pick::$result, pick::pet)", 6),
        ("Store(main, _, main/greet.out, main::out, _)", 14),
        ("Load(main/greet, main/greet::out, main/greet::this, _)", 14),
        ("Call(main, main:14#2, pick)", 13),
        ("New(main, _, Cat@main:10#2, Cat)", 9),
        ("HasType(shelf, Box)", 3),
        ("HasType(main::later, Fn)", 8),
    ];
    for (fact, line) in cases {
        let proof = json(&["why", fact], &format!("=== named\n{MIXED}").replace('\n', "\r\n"));
        assert_eq!((&proof["matches"], &proof["facts"][0]["line"]), (&1.into(), &(line + 1).into()), "{fact}");
    }
}

#[test]
fn a_fact_that_no_rule_asked_about_is_derived_for_the_question() {
    let text = printed(&["why", "Subclass(Triangle, Triangle)"], RUNNING);
    assert_eq!(lines(&text)[1], "└─ Declared(Triangle) stdin:5 class Triangle extends Shape");
}

#[test]
fn a_fact_that_does_not_hold_gets_the_rules_that_could_give_it() {
    let text = printed(&["why", "Instantiated(Triangle)"], RUNNING);
    assert!(text.starts_with("Instantiated(Triangle) does not hold") && text.contains("Instantiated(class) <- "));
    assert_eq!(json(&["why", "Instantiated(Triangle)"], RUNNING)["matches"], 0);
    assert_eq!(json(&["why", "Reachable(Triangle.draw)", "--algo", "cha"], RUNNING)["matches"], 1);
}

#[test]
fn a_deep_hierarchy_gives_a_proof_of_its_own_size() {
    let depth = 30_000;
    let classes = (1..=depth).map(|at| format!("class C{at} extends C{}\n", at - 1)).join("");
    let program =
        format!("class C0\n{classes}method C0.m {{ }}\nfunc main {{\nvar x: C0\nx = new C{depth}\ns: x.m()\n}}");
    let text = printed(&["why", "CallEdge(s, C0.m)"], &program);
    assert!(text.contains("Defines(C0, m, C0.m)") && text.contains("Declared(C0)") && text.contains("see below"));
    assert_eq!(text.matches("!Defines(C").count(), depth);
    assert!(text.lines().all(|line| line.chars().count() < 200));
}

#[test]
fn mistakes_are_explained() {
    fails(&["why", "Instantiated(Sqare)"], 1, "did you mean `Square`?");
    fails(&["why", "Instanciated(Square)"], 1, "did you mean `Instantiated`?");
    fails(&["why", "CallEdge(s1)"], 1, "`CallEdge(Site, Method)`");
    fails(&["why", "CallEdge(s1, "], 1, "is not a fact");
    fails(&["why", "Reachable(main)", "--format", "dot"], 2, "text or json");
}
