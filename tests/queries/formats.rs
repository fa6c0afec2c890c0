use std::collections::BTreeSet;

use serde_json::json;

use crate::binary::{printed, run};
use crate::json::{document, items};
use crate::{RUNNING, answer, graphviz};

#[test]
fn json_has_methods_and_sites() {
    let graph = answer("-", "class A\nmethod A.m { }\nfunc main { var a: A  a = new A\n  s: a.m() }");
    let wanted = json!({
        "version": 1, "program": "stdin", "algorithm": "rta",
        "methods": [
            {"name": "A.m", "class": "A", "file": "stdin", "line": 2, "application": true, "has_body": true},
            {"name": "main", "class": null, "file": "stdin", "line": 3, "application": true, "has_body": true},
        ],
        "entries": [1],
        "sites": [{"caller": 1, "line": 4, "offset": 57, "label": "s", "kind": "virtual", "declared": "A.m", "targets": [0]}],
    });
    assert_eq!(graph, wanted);
}

#[test]
fn json_csv_and_dot_hold_the_same_edges() {
    let programs = printed("gen --extended --count 10", "");
    let mut from_json = Vec::new();
    for graph in printed("--format json -", &programs).lines().map(document) {
        let name =
            |index: &serde_json::Value| graph["methods"][index.as_u64().unwrap() as usize]["name"].as_str().unwrap();
        for site in items(&graph["sites"]) {
            let start = [graph["program"].as_str().unwrap(), name(&site["caller"])];
            from_json.extend(items(&site["targets"]).iter().map(|to| [start[0], start[1], name(to)].map(String::from)));
        }
    }
    let table = printed("--format csv -", &programs);
    let rows = csv::Reader::from_reader(table.as_bytes()).into_records().map(Result::unwrap);
    let from_csv: Vec<_> =
        rows.map(|row| [0, 1, 8].map(|at| row[at].to_owned())).filter(|it| !it[2].is_empty()).collect();
    assert!(from_json.len() > 50);
    assert_eq!(from_json, from_csv);
    assert_eq!(printed("--format dot -", &programs).matches(" -> ").count(), BTreeSet::from_iter(from_json).len());
}

#[test]
fn graphviz_draws_each_class_as_a_cluster() {
    for (line, clusters, nodes) in
        [("", 3, 6), ("--cluster none", 0, 6), ("callers Square.area", 2, 4), ("why Square.draw", 1, 2)]
    {
        let Some(svg) = graphviz::svg(&printed(&format!("{line} --format dot {RUNNING}"), "")) else { return };
        assert_eq!(
            ["cluster", "node"].map(|kind| svg.matches(&format!("class=\"{kind}\"")).count()),
            [clusters, nodes],
            "{line}"
        );
    }
}

#[test]
fn globs_filter_what_is_shown_and_not_what_is_analysed() {
    let wanted = "=== running\ns4: Circle.area\ns5: -\ns6: -\nreachable: report Circle.area\n";
    assert_eq!(printed(&format!("--include report --include *.area --exclude Square {RUNNING}"), ""), wanted);
    assert_eq!(printed(&format!("--format methods --exclude {{main,S*}} {RUNNING}"), ""), "Circle.area\nreport\n");
    let malformed = run(&format!("--include {{a {RUNNING}"), "");
    assert!(malformed.status == 2 && malformed.errors.contains("invalid pattern"), "{}", malformed.errors);
}
