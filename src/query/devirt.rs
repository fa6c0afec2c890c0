//! `devirt`: the virtual calls that could be direct ones.

use std::cell::LazyCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{CallRecord, SiteKind};
use crate::Evidence;
use crate::graph::{Edge, Selection};
use crate::program::Method;

/// The virtual sites of reachable methods.
#[derive(Debug, Clone, Serialize)]
pub struct Devirt {
    /// How many have how many targets.
    pub counts: TargetCounts,
    /// Those with one.
    pub calls: Vec<DirectCall>,
    /// By caller and index: 0, 1, or 2 for several.
    #[serde(skip)]
    targets: FxHashMap<(Method, usize), usize>,
}

/// A virtual site with its one target.
#[derive(Debug, Clone, Serialize)]
pub struct DirectCall {
    /// The call.
    #[serde(flatten)]
    pub call: CallRecord,
    /// The method of a lambda, pointer or proxy that the site dispatches to, and that calls the target.
    pub through: Option<String>,
    /// False only if the caller's own code shows that it cannot. Otherwise a direct call needs a check first.
    pub receiver_can_be_null: bool,
}

/// Virtual sites, by their number of targets.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[allow(missing_docs, reason = "each counts what it is named for")]
pub struct TargetCounts {
    pub sites: usize,
    pub no_target: usize,
    pub one_target: usize,
    pub several_targets: usize,
}

impl FromIterator<usize> for TargetCounts {
    fn from_iter<I: IntoIterator<Item = usize>>(targets: I) -> Self {
        let mut counts = [0; 3];
        targets.into_iter().for_each(|targets| counts[targets.min(2)] += 1);
        let [no_target, one_target, several_targets] = counts;
        Self { sites: counts.iter().sum(), no_target, one_target, several_targets }
    }
}

/// Looks at the virtual sites of the callers that `selection` shows.
pub fn devirt(evidence: &Evidence, selection: &Selection) -> Devirt {
    let (program, mut calls, mut targets) = (evidence.program(), Vec::new(), FxHashMap::default());
    for caller in selection.scope.callers(evidence.graph()).filter(|&caller| selection.admits(caller)) {
        let safe = LazyCell::new(|| program.safe_calls(caller.method()).into_iter().sorted().collect_vec());
        let sites = caller.sites().zip(evidence.sites(caller.method()));
        for (site, raw) in sites.filter(|&(site, _)| SiteKind::of(site) == SiteKind::Virtual) {
            // Two lambdas that call one method are still two targets of the dispatch.
            let count = match (evidence.callees(raw).at_most_one(), site.targets().exactly_one()) {
                (Ok(None), _) => 0,
                (Ok(Some(selected)), Ok(callee)) => {
                    // A method reference calls on one of its arguments, of which the site shows nothing.
                    let is_indirect = selected != callee.method();
                    calls.push(DirectCall {
                        call: CallRecord::of(Edge { site, callee }),
                        through: is_indirect.then(|| program.method_name(selected)),
                        receiver_can_be_null: is_indirect || safe.binary_search(&site.origin().offset).is_err(),
                    });
                    1
                }
                _ => 2,
            };
            targets.insert((caller.method(), site.index()), count);
        }
    }
    Devirt { counts: targets.values().copied().collect(), calls, targets }
}

/// Several algorithms' results on one program.
#[derive(Debug, Clone, Serialize)]
pub struct Comparison {
    /// One for each.
    pub algorithms: Vec<Share>,
}

/// One algorithm's line of a [`Comparison`].
#[derive(Debug, Clone, Serialize)]
pub struct Share {
    /// Its name.
    pub algorithm: String,
    /// Over the sites that it reaches.
    pub reached: TargetCounts,
    /// Over the sites that all of them reach, which is the fair comparison: a finer one reaches fewer.
    pub common: TargetCounts,
}

/// Compares the results of the named algorithms, which are of one program.
pub fn compare(results: &[(&str, Devirt)]) -> Comparison {
    let is_common = |site| results.iter().all(|(_, other)| other.targets.contains_key(site));
    let share = |&(algorithm, ref result)| {
        let Devirt { counts, targets, .. }: &Devirt = result;
        let common = targets.iter().filter(|&(site, _)| is_common(site)).map(|(_, &targets)| targets).collect();
        Share { algorithm: str::to_owned(algorithm), reached: *counts, common }
    };
    Comparison { algorithms: results.iter().map(share).collect() }
}
