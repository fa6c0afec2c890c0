//! Holds the tuned build of every rule file, and its interpretation, to crepe's compilation of the file as written.

mod differential;
mod interpreted;
mod questions;
mod random_facts;
mod random_rules;
mod reference;
mod traced;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::facts::Facts;
use super::run::Run;
use super::tables::Solution;
use super::{Algorithm, Settings};
use crate::oo::Source;
use crate::oo::generate::{Dialect, random_programs};
use crate::program::Program;
use random_facts::RandomFacts;

/// Every row of every output relation.
type Tuples = BTreeMap<String, BTreeSet<Vec<u32>>>;

struct Pair {
    tuned: Algorithm,
    plain: fn(&Run) -> Tuples,
}

/// Each rule file, and the same file read at run time.
static PAIRS: LazyLock<Vec<(Pair, Algorithm)>> = LazyLock::new(|| {
    let read = |pair: &Pair| Algorithm::from_text("copy", &pair.tuned.rules().start.file.text).unwrap();
    reference::pairs().into_iter().map(|pair| (read(&pair), pair)).map(|(read, pair)| (pair, read)).collect()
});

fn tuples(run: &Run, solution: &Solution) -> Tuples {
    let flatten = |(row, set): (&[u32], Option<_>)| match set {
        None => vec![row.to_vec()],
        Some(set) => run.sets.elements(set).map(|element| [row, &[element]].concat()).collect(),
    };
    solution.0.iter().map(|(name, rows)| (name.to_string(), rows.iter().flat_map(flatten).collect())).collect()
}

/// Returns how many rows each algorithm derived.
fn check(program: &dyn Program, depth: usize) -> BTreeMap<String, usize> {
    let settings = Settings { depth, ..Settings::default() };
    let check_one = |(Pair { tuned, plain }, read): &(Pair, Algorithm)| {
        let facts = Facts::new(program);
        tuned.consult_guide(&facts, &settings).unwrap();
        facts.inquiry.is_watching.set(true);
        // One run for both, so that they number slots and values alike.
        let run = Run::new(&facts, &settings);
        let found = tuples(&run, &tuned.solve_whole(&run).unwrap());
        assert!(
            found == tuples(&run, &read.solve_whole(&run).unwrap()),
            "{} differs when it is interpreted on {}",
            tuned.name(),
            program.name()
        );
        let wanted = reference::lend(&run, || plain(&run));
        for (relation, rows) in &wanted {
            let missing: Vec<_> = rows.difference(&found[relation]).take(5).collect();
            let extra: Vec<_> = found[relation].difference(rows).take(5).collect();
            let context = format!("{} at depth {depth} on {}", tuned.name(), program.name());
            assert!(
                missing.is_empty() && extra.is_empty(),
                "{context}: {relation} lacks {missing:?} and adds {extra:?}"
            );
        }
        (tuned.name().to_owned(), found.values().map(BTreeSet::len).sum())
    };
    PAIRS.iter().map(check_one).collect()
}

#[test]
fn tuned_equals_unrewritten_on_arbitrary_facts() {
    let mut largest = BTreeMap::new();
    for seed in 0..150 {
        for (name, rows) in check(&RandomFacts::new(seed), 1 + seed as usize % 2) {
            largest.entry(name).and_modify(|most| *most = rows.max(*most)).or_insert(rows);
        }
    }
    assert!(largest.values().all(|&rows| rows > 50), "the programs are too small to tell: {largest:?}");
}

#[test]
fn tuned_equals_unrewritten_on_generated_programs() {
    for dialect in [Dialect::Lab, Dialect::Extended] {
        for (index, text) in random_programs(dialect, 3).take(60).enumerate() {
            check(&Source::new("random.oo", text).programs().unwrap()[0], 1 + index % 2);
        }
    }
}
