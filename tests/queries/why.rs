use crate::binary::{printed, run};
use crate::json::{fields, items};
use crate::{RUNNING, ZOO, analyses, answer};

#[test]
fn a_path_gives_the_reason_for_each_step_that_needs_one() {
    let wanted = "\
odd is reachable, 3 calls from an entry point
  main
  -> fed  at tests/queries/zoo.oo:29 (s2, virtual)
       the receiver may be the function value &fed, made in main at tests/queries/zoo.oo:28
  -> even  at tests/queries/zoo.oo:33
  -> odd  at tests/queries/zoo.oo:34
";
    assert_eq!(printed(&format!("why odd {ZOO}"), ""), wanted);
    assert_eq!(printed(&format!("why main {ZOO}"), ""), "main is reachable: it is an entry point\n");
}

#[test]
fn every_analysis_names_the_receivers_class_and_its_allocation() {
    for name in analyses() {
        let why = answer(&format!("why --algo {name} Square.draw {RUNNING}"), "");
        let steps = &why["answers"][0]["steps"];
        assert_eq!(fields(steps, &["caller", "label", "callee"]), ["main s2 Square.draw"], "{name}");
        let reason = &steps[0]["reasons"][0];
        assert_eq!((&reason["class"], &reason["allocated"]["line"]), (&"Square".into(), &15.into()), "{name}");
    }
}

#[test]
fn the_receiver_is_as_precise_as_the_algorithm() {
    let program = "class Pet  class Cat extends Pet  class Dog extends Pet  method Pet.speak { }
        func main { var stray: Pet  stray = new Cat  call walk }
        func walk { var other: Pet  var mine: Pet
          other = new Dog
          mine = new Dog
          s: mine.speak() }";
    let reason =
        |name| answer(&format!("why --algo {name} Pet.speak -"), program)["answers"][0]["steps"][1]["reasons"].clone();
    assert_eq!(fields(&reason("rta"), &["other_classes"]), ["1"]);
    for name in ["xta", "vta", "0cfa", "cpa"] {
        assert_eq!(fields(&reason(name), &["class", "other_classes"]), ["Dog 0"], "{name}");
    }
    for name in ["pta", "kcfa", "mcfa", "kobj"] {
        assert_eq!(reason(name)[0]["allocated"]["line"], 5, "{name}");
    }
}

#[test]
fn cha_owns_up_to_a_class_that_is_never_allocated() {
    let why = printed(&format!("why --algo cha Dodo.eat {ZOO}"), "");
    assert!(why.contains("of class Dodo, which no reachable code allocates"), "{why}");
}

#[test]
fn an_unreachable_method_is_told_what_it_lacks() {
    for (method, kind, call, allocation) in [
        ("museum", "no_caller", None, None),
        ("dust", "dead_callers", Some(40), None),
        ("Dodo.eat", "never_instantiated", Some(21), Some(39)),
        ("Dog.eat", "never_reaches_receiver", Some(21), Some(20)),
        ("Animal.eat", "overridden", Some(21), None),
        ("main/spare", "never_applied", None, Some(30)),
    ] {
        let why = answer(&format!("why --algo 0cfa {method} {ZOO}"), "");
        let obstacles = &why["answers"][0]["obstacles"];
        assert_eq!(fields(obstacles, &["kind"]), [kind], "{method}");
        let lines = ["calls", "allocations"].map(|list| obstacles[0][list][0]["line"].as_u64());
        assert_eq!(lines, [call, allocation], "{method}");
    }
    let pointer = answer("why aim -", "func main { }  func idle { var f: Fn  f = &aim }  func aim { }");
    assert_eq!(fields(&pointer["answers"][0]["obstacles"], &["kind"]), ["dead_value"]);
}

#[test]
fn every_method_of_a_generated_program_is_explained() {
    for (seed, name) in analyses().enumerate() {
        let program = printed(&format!("gen --extended --seed {seed}"), "");
        let live = printed(&format!("--algo {name} --format methods -"), &program);
        let dead = printed(&format!("dead --algo {name} --format methods -"), &program);
        for method in live.lines().chain(dead.lines()) {
            let why = &answer(&format!("why --algo {name} {method} -"), &program)["answers"][0];
            let is_live = live.lines().any(|it| it == method);
            assert_eq!(
                (why["reachable"].as_bool(), items(&why["obstacles"]).is_empty()),
                (Some(is_live), is_live),
                "{why}"
            );
            let mut reached = "main";
            for step in items(&why["steps"]) {
                assert!(
                    step["caller"] == reached && (step["kind"] == "direct") == items(&step["reasons"]).is_empty(),
                    "{why}"
                );
                reached = step["callee"].as_str().unwrap();
            }
            assert_eq!(reached == method, is_live, "{why}");
        }
    }
}

#[test]
fn a_misspelt_or_ambiguous_name_gets_suggestions() {
    for (name, message) in [
        ("Cat.eet", "there is no method Cat.eet; did you mean one of these?\n  Cat.eat\n"),
        ("musuem", "there is no method musuem; did you mean one of these?\n  museum\n"),
        ("eat", "eat is ambiguous; it may mean:\n  Animal.eat\n  Cat.eat\n  Dodo.eat\n  Dog.eat\n"),
        ("nothing_like_it", "there is no method nothing_like_it\n"),
    ] {
        let outcome = run(&format!("why {name} {ZOO}"), "");
        assert_eq!((outcome.status, outcome.out.as_str(), outcome.errors), (1, "", format!("error: {message}")));
    }
}
