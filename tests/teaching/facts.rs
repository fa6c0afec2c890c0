use std::collections::BTreeSet;
use std::fs;

use itertools::Itertools;

use super::*;

#[test]
fn inputs_cover_dead_code_and_derived_relations_do_not() {
    let wanted = "\
// New(body, to, object, class): `to = new class`.
New(main, current, Circle@main:21, Circle)
New(main, main::a, Circle@main:12, Circle)
New(main, main::b, Square@main:15, Square)
New(unused, unused::t, Triangle@unused:35, Triangle)

// Instantiated(class): reachable code allocates it.
Instantiated(Circle)
Instantiated(Square)
";
    assert_eq!(printed(&["facts", "--only", "New,Instantiated"], RUNNING), wanted);
}

#[test]
fn an_on_demand_relation_is_listed_whole() {
    let table = printed(&["facts", "--only", "Lookup", "--format", "tsv"], RUNNING);
    assert_eq!(table.lines().count(), 8);
    assert!(table.contains("Circle\tdraw\tShape.draw\n") && table.contains("Triangle\tdraw\tTriangle.draw\n"));
}

#[test]
fn the_list_counts_what_the_listing_has_and_no_two_facts_read_alike() {
    for algorithm in algorithms() {
        let listing = json(&["facts", "--algo", algorithm], MIXED);
        let list = json(&["facts", "--list", "--algo", algorithm], MIXED);
        for (relation, entry) in items(&listing["relations"]).iter().zip_eq(items(&list["relations"])) {
            let distinct = items(&relation["facts"]).iter().map(Value::to_string).unique().count();
            assert_eq!(entry["count"], distinct, "{algorithm}: {entry}");
        }
    }
    assert!(lines(&printed(&["facts", "--list"], RUNNING)).iter().any(|it| it.starts_with("input 3 Extends(class, ")));
}

#[test]
fn the_files_for_souffle_match_their_declarations_and_join() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("new folder");
    assert_eq!(printed(&["facts", "--inputs", "--souffle", folder.to_str().unwrap()], MIXED), "");
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    let declarations = read("facts.dl");
    let declared = declarations.lines().filter_map(|line| line.strip_prefix(".decl ")?.split_once('(')).collect_vec();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), declared.len() + 1);
    for (name, columns) in declared {
        let width = columns.split(',').count();
        assert!(read(&format!("{name}.facts")).lines().all(|row| row.split('\t').count() == width), "{name}");
        assert!(declarations.contains(&format!("\n.input {name}\n")));
    }
    assert!(declarations.contains(".decl Actual(site1: Site, position2: Position, var3: Var)"));
    assert!(declarations.contains(".type Position <: number") && !declarations.contains("Reachable"));
    let column = |name, at| -> BTreeSet<String> {
        read(name).lines().map(|row| row.split('\t').nth(at).unwrap().to_owned()).collect()
    };
    assert!(column("Actual.facts", 0).len() > 2 && column("Actual.facts", 0).is_subset(&column("SiteIn.facts", 1)));
    assert!(column("Actual.facts", 2).is_subset(&column("HasType.facts", 0)));
}

#[test]
fn a_relation_that_is_too_large_says_so() {
    let each = |text: fn(usize) -> String| (0..2100).map(text).join("\n");
    let classes = each(|at| format!("class C{at}  method C{at}.m{at} {{ s{at}: this.m{at}() }}"));
    let (status, out, errors) = run(
        &["facts", "--only", "Defines"],
        &format!("{classes} func main {{ call go }} func go {{ var c: C7  c = new C7  s: c.m7() }}"),
    );
    assert!(status == 0 && errors.contains("Defines is too large to list whole"), "{errors}");
    assert_eq!(lines(&out)[1..], ["Defines(C7, m7, C7.m7)"]);
}

#[test]
fn mistakes_are_explained() {
    fails(&["facts", "--only", "Holds"], 1, "no relation of rta called `Holds`");
    fails(&["facts", "--format", "tsv"], 2, "name it with --only");
    let file = tempfile::NamedTempFile::new().unwrap();
    fails(&["facts", "--souffle", file.path().to_str().unwrap()], 1, "cannot write");
}
