use crate::binary::{printed, run};
use crate::json::fields;
use crate::{RUNNING, ZOO, answer};

#[test]
fn callers_are_listed_with_their_sites() {
    let wanted = "\
Square.area is called by
  main  at inputs/running.oo:13 (s1, virtual)
  report  at inputs/running.oo:28 (s4, virtual)
  Shape.draw  at inputs/running.oo:42 (s7, virtual)
";
    assert_eq!(printed(&format!("callers Square.area {RUNNING}"), ""), wanted);
    assert_eq!(
        printed(&format!("callers --algo xta --format methods Square.area {RUNNING}"), ""),
        "Square.area\nmain\n"
    );
}

#[test]
fn calls_are_followed_to_a_depth_and_through_recursion() {
    let calls = |line: &str| fields(&answer(&format!("{line} {ZOO}"), "")["calls"], &["distance", "caller", "callee"]);
    assert_eq!(calls("callers odd"), ["1 even odd"]);
    assert_eq!(calls("callers --levels 2 odd"), ["1 even odd", "2 fed even"]);
    assert_eq!(calls("callers --transitive odd"), ["1 even odd", "2 fed even", "3 main fed"]);
    assert_eq!(calls("callees --transitive --exclude *.eat main"), ["1 main fed", "2 fed even", "3 even odd"]);
}

#[test]
fn a_path_is_a_shortest_one_through_what_is_shown() {
    let program = "func main { call long  call short }  func long { call longer }  func longer { call end }
        func short { call end }  func end { }";
    let path = |options: &str| answer(&format!("path main end - {options}"), program)["calls"].clone();
    assert_eq!(fields(&path(""), &["callee"]), ["short", "end"]);
    assert_eq!(fields(&path("--exclude short"), &["callee"]), ["long", "longer", "end"]);
    assert!(path("--exclude {short,long}").is_null());
    assert_eq!(printed("path end main -", program), "no path from end to main\n");
}

#[test]
fn an_unreachable_method_gets_a_note() {
    for line in ["callers dust", "callees dust", "path main dust"] {
        let outcome = run(&format!("{line} {ZOO}"), "");
        assert!(outcome.status == 0 && outcome.errors.starts_with("note: dust is unreachable"), "{}", outcome.errors);
    }
}
