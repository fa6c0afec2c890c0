//! The second engine: the same rules on differential-dataflow, planned at run time.
//!
//! [`planner`] makes a [`plan`] of the rules, and [`render`] a dataflow of that on each worker of a
//! [`team`]. The first worker has the [`oracle`], which reads the program and numbers terms.
//! [`solve`] runs a plan once; a [`Flow`] can also go on after an edit.

mod compaction;
mod flow;
mod jobs;
mod machine;
mod mirror;
mod oracle;
mod order;
mod pacer;
mod phase;
pub mod plan;
pub mod planner;
mod render;
mod sorter;
mod team;

use rustc_hash::FxHashMap;

pub use flow::Flow;
pub use oracle::Stale;
pub use render::Diff;
pub use team::Team;

use super::Workers;
use super::run::Run;
use super::tables::{Rows, Solution};
use crate::Result;
use crate::language::ast::{Mark, RuleSet};
use crate::language::tuning;

/// Those of the `wanted` outputs that `rules` have, at their fixed point. They are incomplete if `run` has stopped.
pub fn solve(rules: &RuleSet, wanted: &[&str], run: &Run, workers: &Workers) -> Result<Solution> {
    let program = tuning::flatten(rules);
    let outputs: Vec<&str> =
        wanted.iter().copied().filter(|&name| program.relations.get(name).is_some_and(|it| it.output)).collect();
    let plan = planner::plan(rules, &program, &outputs, &|_| None)?;
    let (mut team, mut ends) = workers.start(std::slice::from_ref(&plan))?;
    let mut flow = Flow::new(&program, plan, ends.remove(0));

    // Each output's last column is gathered into sets if it is `Many`.
    let marks: Vec<&[Mark]> = outputs.iter().map(|&name| &*program.relations[name].marks).collect();
    let mut found = vec![FxHashMap::<Vec<u32>, Vec<u32>>::default(); outputs.len()];
    flow.advance(&mut team, run, &Stale::default(), |output, row, _| {
        let with =
            |mark: Mark| row.iter().zip(marks[output]).filter(move |(_, other)| **other == mark).map(|(&id, _)| id);
        found[output].entry(with(Mark::Plain).collect()).or_default().extend(with(Mark::Many));
    })?;
    let rows = found.into_iter().zip(marks).map(|(rows, marks)| {
        let set = |elements: Vec<u32>| marks.contains(&Mark::Many).then(|| run.sets.collect(elements.into_iter()));
        Rows::from_iter(rows.into_iter().map(|(row, elements)| (row, set(elements))))
    });
    Ok(Solution(outputs.into_iter().map(|name| name.to_owned().into()).zip(rows).collect()))
}
