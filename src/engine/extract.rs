//! Turns the rules' result into a [`CallGraph`], without the methods that a front end made up.

use std::collections::hash_map::Entry;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::facts::Facts;
use super::facts::lowered::Lowered;
use super::store::{Set, Sets, room};
use crate::Result;
use crate::graph::{CallGraph, NO_NODE, Parts, SiteParts};
use crate::program::{Method, Program, Role};

/// A hidden method that leads to no more sets than this is skipped by the hidden ones that call it.
const FEW_SETS: usize = 16;

/// What each site calls, hidden methods too.
pub struct Callees(Vec<Set>);

impl Callees {
    pub fn of(&self, site: usize) -> Set {
        self.0.get(site).copied().unwrap_or(Set::EMPTY)
    }
}

impl FromIterator<(usize, Set)> for Callees {
    fn from_iter<I: IntoIterator<Item = (usize, Set)>>(edges: I) -> Self {
        let mut by_site = room();
        for (site, callees) in edges {
            by_site.resize(by_site.len().max(site + 1), Set::EMPTY);
            by_site[site] = callees;
        }
        Self(by_site)
    }
}

/// Groups calls that were seen to happen by their sites.
pub fn observed_edges(
    facts: &Facts,
    sets: &Sets,
    calls: impl Iterator<Item = (Method, usize, Method)>,
) -> impl Iterator<Item = (usize, Set)> {
    let by_site =
        calls.map(|(caller, index, callee)| (facts.range(caller.0, |span| span.sites).start + index, callee.0));
    by_site.into_group_map().into_iter().map(|(site, callees)| (site, sets.collect(callees.into_iter())))
}

pub fn graph<'p>(
    program: &'p dyn Program,
    facts: &Facts,
    sets: &Sets,
    reachable: &[Method],
    callees: &Callees,
) -> Result<CallGraph<'p>> {
    reachable.iter().for_each(|method| _ = facts.load(method.0));
    facts.are_whole()?;
    let lowered = facts.lowered();
    let mut methods = reachable.to_vec();
    methods.retain(|&method| program.role(method) != Role::Hidden);
    program.sort_methods(&mut methods);
    let mut node_of = vec![NO_NODE; reachable.iter().map(|method| method.index() + 1).max().unwrap_or(0)];
    (0..).zip(&methods).for_each(|(node, method)| node_of[method.index()] = node);

    let mut parts = Parts { first_site: Vec::with_capacity(methods.len() + 1), targets: room(), ..Parts::default() };
    let (known, onward) = Default::default();
    let mut lists = Lists { program, lowered: &lowered, sets, callees, node_of: &node_of, known, onward };
    parts.entries = lists.of(sets.collect(program.entries().iter().map(|entry| entry.0)), &mut parts.targets);
    parts.sites.reserve(lowered.sites.len());
    for method in &methods {
        parts.first_site.push(parts.sites.len() as u32);
        for site in facts.range(method.0, |span| span.sites) {
            let (row, targets) = (&lowered.sites[site], lists.of(callees.of(site), &mut parts.targets));
            parts.sites.push(SiteParts { target: row.target, kind: row.kind, origin: row.origin, targets });
        }
    }
    parts.first_site.push(parts.sites.len() as u32);
    for &method in reachable {
        parts
            .gaps
            .extend(lowered.gaps[facts.range(method.0, |span| span.gaps)].iter().map(|gap| (method, gap.clone())));
    }
    Ok(CallGraph::new(program, Parts { methods, node_of, ..parts }))
}

/// Lists each distinct set of callees once, as sorted nodes.
struct Lists<'a> {
    program: &'a dyn Program,
    lowered: &'a Lowered,
    sets: &'a Sets,
    callees: &'a Callees,
    node_of: &'a [u32],
    known: FxHashMap<Set, Range<u32>>,
    /// The sets that lead to the same nodes as a hidden method; `None` while they are being found.
    onward: FxHashMap<u32, Option<SmallVec<[Set; 4]>>>,
}

impl Lists<'_> {
    fn node(&self, method: u32) -> Option<u32> {
        self.node_of.get(method as usize).copied().filter(|&node| node != NO_NODE)
    }

    fn of(&mut self, set: Set, targets: &mut Vec<u32>) -> Range<u32> {
        let start = targets.len() as u32;
        if let Some(node) = set.single().and_then(|method| self.node(method)) {
            targets.push(node);
        } else if let Some(known) = self.known.get(&set) {
            return known.clone();
        } else {
            targets.extend(self.nodes(set));
            self.known.insert(set, start..targets.len() as u32);
        }
        start..targets.len() as u32
    }

    fn is_hidden(&self, method: u32) -> bool {
        self.node(method).is_none() && self.program.role(Method(method)) == Role::Hidden
    }

    /// The nodes in `set`, and those that its hidden methods lead to.
    fn nodes(&mut self, set: Set) -> Vec<u32> {
        let (mut nodes, mut open, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        let mut next = Some(set);
        while let Some(set) = next {
            for method in self.sets.elements(set) {
                if let Some(node) = self.node(method) {
                    nodes.push(node);
                } else if self.is_hidden(method) {
                    open.extend(self.onward(method).filter(|&set| seen.insert(set)));
                }
            }
            next = open.pop();
        }
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    /// What a hidden method calls, with short cuts. A chain of them may be as long as a hierarchy is deep.
    fn onward(&mut self, hidden: u32) -> impl Iterator<Item = Set> {
        let (lowered, callees) = (self.lowered, self.callees);
        let called = |method: u32| {
            let sites = lowered.number_of(method).map(|number| lowered.range(number, |span| span.sites));
            sites.unwrap_or_default().filter_map(|site| callees.of(site).non_empty())
        };
        let mut open = SmallVec::<[_; 8]>::from_elem((hidden, false), 1);
        while let Some((method, is_ready)) = open.pop() {
            if is_ready {
                let mut sets = SmallVec::new();
                for set in called(method) {
                    let short_cut = set.single().and_then(|callee| self.onward.get(&callee)?.as_deref());
                    sets.extend_from_slice(short_cut.filter(|sets| sets.len() <= FEW_SETS).unwrap_or(&[set]));
                }
                sets.sort_unstable();
                sets.dedup();
                self.onward.insert(method, Some(sets));
            } else if let Entry::Vacant(entry) = self.onward.entry(method) {
                entry.insert(None);
                open.push((method, true));
                let direct = called(method).filter_map(Set::single).filter(|&callee| self.is_hidden(callee));
                open.extend(direct.map(|callee| (callee, false)));
            }
        }
        self.onward[&hidden].iter().flatten().copied()
    }
}

/// The graph of calls that were seen to happen: (caller, index into its body's calls, callee).
pub fn observed<'p>(
    program: &'p dyn Program,
    entered: Vec<Method>,
    calls: impl Iterator<Item = (Method, usize, Method)>,
) -> Result<CallGraph<'p>> {
    let (facts, sets) = (Facts::new(program), Sets::default());
    graph(program, &facts, &sets, &entered, &observed_edges(&facts, &sets, calls).collect())
}
