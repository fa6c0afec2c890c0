use crate::binary::{printed, run};
use crate::json::fields;
use crate::{RUNNING, answer};

#[test]
fn two_algorithms_are_compared_site_by_site() {
    let wanted = "\
- call Shape.draw -> Square.area  at inputs/running.oo:42 (s7, virtual)
- call report -> Square.area  at inputs/running.oo:28 (s4, virtual)
- call report -> Square.draw  at inputs/running.oo:29 (s5, virtual)
only in rta (-): 0 methods, 3 calls
only in xta (+): 0 methods, 0 calls
";
    assert_eq!(printed(&format!("diff --algo rta,xta {RUNNING}"), ""), wanted);
    // `main` calls Square.draw under both, from `s2`.
    let calls =
        fields(&answer(&format!("diff --algo 0cfa,xta {RUNNING}"), "")["calls"], &["change", "label", "callee"]);
    assert_eq!(calls, ["added s1 Square.area", "added s3 Square.draw"]);
}

#[test]
fn two_versions_are_compared_whatever_has_moved() {
    let old = std::fs::read_to_string(RUNNING).unwrap();
    assert!(printed(&format!("diff {RUNNING} -"), &format!("\n\n{old}")).starts_with("only in"));
    let new = old.replace("  call report", "  call unused");
    for line in [format!("diff {RUNNING} -"), format!("diff --old {RUNNING} -")] {
        let diff = answer(&format!("{line} --exclude *.*"), &new);
        assert_eq!(fields(&diff["methods"], &["change", "name"]), ["removed report", "added unused"]);
        assert_eq!(fields(&diff["calls"], &["change", "callee"]), ["removed report", "added unused"]);
    }
}

#[test]
fn there_must_be_two_things_to_compare() {
    for options in ["", "--algo cha,rta,xta", "--algo cha,rta --old inputs/visitor.oo", "--algo cha,rta --format dot"] {
        assert_eq!(run(&format!("diff {options} {RUNNING}"), "").status, 2, "{options}");
    }
}
