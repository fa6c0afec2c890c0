//! What holds for every program, tried on seeded random ones.

use std::collections::{BTreeMap, BTreeSet};

use calligraph::CallGraph;
use calligraph::oo::Source;
use calligraph::oo::generate::{Dialect, call_chain, nested_closures, nested_objects, random_programs};

use crate::algorithms::ALGORITHMS;
use crate::{graph, lab_text, naive};

/// The reachable methods, and each edge as (caller, site, callee).
fn contents(graph: &CallGraph) -> BTreeSet<Vec<u32>> {
    let mut contents = BTreeSet::new();
    for caller in graph.nodes() {
        contents.insert(vec![caller.method().0]);
        for (index, site) in (0..).zip(caller.sites()) {
            contents.extend(site.targets().map(|callee| vec![caller.method().0, index, callee.method().0]));
        }
    }
    contents
}

/// Each analysis with one whose graph must contain its own.
fn inclusions() -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    for &(finer, coarser) in ALGORITHMS {
        pairs.push(("dyn".to_owned(), finer.to_owned()));
        pairs.extend(coarser.iter().map(|&coarser| (finer.to_owned(), coarser.to_owned())));
    }
    for name in ["kcfa", "mcfa", "kobj"] {
        pairs.extend([("dyn".to_owned(), format!("{name}/2")), (format!("{name}/2"), name.to_owned())]);
    }
    pairs
}

/// Checks every inclusion, and returns those that were strict on some program.
fn check_ladder(dialect: Dialect, count: usize) -> BTreeSet<(String, String)> {
    let (inclusions, mut strict) = (inclusions(), BTreeSet::new());
    for text in random_programs(dialect, 1).take(count) {
        let source = Source::new("random.oo", &text);
        let program = &source.programs().unwrap()[0];
        let names: BTreeSet<&String> = inclusions.iter().flat_map(|(finer, coarser)| [finer, coarser]).collect();
        let graphs: BTreeMap<_, _> = names.into_iter().map(|name| (name, contents(&graph(name, program)))).collect();
        for (finer, coarser) in &inclusions {
            let outside: Vec<_> = graphs[finer].difference(&graphs[coarser]).collect();
            assert!(outside.is_empty(), "{finer} has {outside:?}, which {coarser} lacks, on\n{text}");
            if graphs[finer] != graphs[coarser] {
                strict.insert((finer.clone(), coarser.clone()));
            }
        }
    }
    strict
}

#[test]
fn lab_programs_keep_the_ladder() {
    let strict = check_ladder(Dialect::Lab, 200);
    for (finer, coarser) in [("rta", "cha"), ("xta", "rta"), ("dyn", "xta")] {
        assert!(strict.contains(&(finer.into(), coarser.into())), "no program tells {finer} from {coarser}");
    }
}

#[test]
fn extended_programs_keep_the_ladder() {
    let strict = check_ladder(Dialect::Extended, 400);
    for &(finer, coarser) in ALGORITHMS {
        for &coarser in coarser {
            assert!(strict.contains(&(finer.into(), coarser.into())), "no program tells {finer} from {coarser}");
        }
    }
}

#[test]
fn lab_programs_get_the_naive_answer() {
    for text in random_programs(Dialect::Lab, 2).take(300) {
        let source = Source::new("random.oo", &text);
        let program = &source.programs().unwrap()[0];
        for name in ["cha", "rta", "xta"] {
            assert_eq!(lab_text(name, program), naive::output(name, "random", &text), "{name} on\n{text}");
        }
    }
}

#[test]
fn a_deep_call_chain_is_followed_to_its_end() {
    let source = Source::new("chain.oo", call_chain(5_000));
    let program = &source.programs().unwrap()[0];
    for &(name, _) in ALGORITHMS {
        assert!(graph(name, program).nodes().len() > 5_000, "{name}");
    }
}

#[test]
fn a_deep_hierarchy_is_searched_to_its_root() {
    let classes: String = (1..100_000).map(|class| format!("class C{class} extends C{}\n", class - 1)).collect();
    let text = format!("class C0 {classes} method C0.m {{ }} func main {{ var x: C0  x = new C99999  s: x.m() }}");
    let source = Source::new("deep.oo", text);
    let program = &source.programs().unwrap()[0];
    for &(name, _) in ALGORITHMS {
        assert_eq!(lab_text(name, program), "=== deep\ns: C0.m\nreachable: C0.m main\n", "{name}");
    }
}

/// At 64 levels, an analysis that is exponential on these would never end.
#[test]
fn flat_closures_and_objects_escape_the_worst_case() {
    for (name, text) in [("mcfa", nested_closures(64)), ("kcfa", nested_objects(64))] {
        let source = Source::new("worst.oo", text);
        assert!(graph(name, &source.programs().unwrap()[0]).nodes().len() > 64, "{name}");
    }
}
