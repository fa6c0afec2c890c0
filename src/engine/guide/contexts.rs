//! Chooses the call sites and the allocation sites that make contexts.
//!
//! Each one makes a copy of the bodies that it enters: a call site's callees, or the methods that
//! run on an object. Those in the application come first, then those in the bodies that they enter,
//! and so on outwards, the cheapest of each ring first, while the budget lasts.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Survey;
use crate::engine::facts::Choice;
use crate::engine::store::Set;
use crate::program::{Method, Role};

/// How many variables the copies may have in all; and as many again for contexts longer than one.
const BUDGET: u64 = 1_000_000;
/// A context costs as much as this many variables even if it enters nothing: it makes sets larger.
const LEAST_COST: u64 = 20;
/// The constructors of a chain of n classes run on n²/2 objects in all. Past this many, those are not priced.
const MOST_IN_CHAINS: usize = 1 << 22;

/// A call site or an allocation site.
struct Candidate {
    id: u32,
    body: u32,
    enters: Rc<[u32]>,
}

pub fn call_sites(survey: &Survey) -> Choice {
    let Survey { run, solution, .. } = survey;
    let mut lists = FxHashMap::default();
    let sites = solution.edges().filter(|&(site, _)| run.facts.initialises_rows(site as u32).is_none());
    let candidate = |(site, callees): (usize, Set)| Candidate {
        id: site as u32,
        body: run.facts.lowered().sites[site].body.0,
        enters: Rc::clone(lists.entry(callees).or_insert_with(|| run.sets.elements(callees).collect())),
    };
    choose_among(survey, &sites.map(candidate).collect_vec())
}

pub fn allocation_sites(survey: &Survey) -> Choice {
    let (run, facts, reachable) = (survey.run, survey.run.facts, &survey.solution.reachable().collect_vec());
    let mut methods_on = FxHashMap::<u32, Vec<u32>>::default();
    let receivers = |method: &Method| facts.this_rows(method.0).map_or(Set::EMPTY, |[this]| survey.values_of(this));
    let unpriced = in_long_chains(survey, reachable.iter().map(receivers));
    for method in reachable.iter().filter(|it| unpriced.is_empty() || !run.sets.is_ranged(receivers(it))) {
        let objects = run.sets.elements(receivers(method)).filter_map(|value| run.terms.borrow().object_of(value));
        objects.for_each(|object| methods_on.entry(object).or_default().push(method.0));
    }

    // A callee that has no receiver runs in its caller's context.
    let is_static = |site: u32| facts.receiver_rows(site).is_none() && facts.initialises_rows(site).is_none();
    let static_calls = survey.solution.edges().filter(|&(site, _)| is_static(site as u32));
    let static_callees =
        static_calls.map(|(site, callees)| (facts.lowered().sites[site].body.0, callees)).into_group_map();
    let with_static_callees = |methods: &Vec<u32>| -> Rc<[u32]> {
        let (mut open, mut seen) = (methods.clone(), FxHashSet::default());
        while let Some(method) = open.pop() {
            if seen.insert(method) {
                open.extend(
                    static_callees.get(&method).into_iter().flatten().flat_map(|&callees| run.sets.elements(callees)),
                );
            }
        }
        seen.into_iter().collect()
    };

    let mut lists = FxHashMap::default();
    let made = reachable.iter().flat_map(|method| facts.new_rows(method.0).map(|[_, object, _]| (object, method.0)));
    let candidate = |(id, body): (u32, u32)| {
        let enters = lists.entry(methods_on.remove(&id).unwrap_or_default()).or_insert_with_key(with_static_callees);
        Candidate { id, body, enters: Rc::clone(enters) }
    };
    let own =
        made.filter(|&(object, _)| !facts.lowered().objects[object as usize].pooled && !unpriced.contains(&object));
    choose_among(survey, &own.map(candidate).collect_vec())
}

/// The objects in the sets that are long ranges, if there are too many to go through.
fn in_long_chains(Survey { run, .. }: &Survey, sets: impl Iterator<Item = Set>) -> FxHashSet<u32> {
    let ranged = sets.filter(|&set| run.sets.is_ranged(set)).collect_vec();
    if ranged.iter().map(|&set| run.sets.size(set)).sum::<usize>() <= MOST_IN_CHAINS {
        return FxHashSet::default();
    }
    let all = ranged.into_iter().fold(Set::EMPTY, |all, set| run.sets.add(all, set).0);
    run.sets.elements(all).filter_map(|value| run.terms.borrow().object_of(value)).collect()
}

fn choose_among(survey: &Survey, candidates: &[Candidate]) -> Choice {
    let (facts, depth) = (survey.run.facts, survey.run.settings.depth);
    let cost = |candidate: &Candidate| -> u64 {
        candidate
            .enters
            .iter()
            .map(|&body| {
                let number = facts.load(body);
                1 + u64::from(facts.lowered().bodies[number].locals)
            })
            .sum::<u64>()
            .max(LEAST_COST)
    };

    // For each body, how many of the chosen enter it.
    let mut copies = FxHashMap::<u32, u64>::default();
    let (mut budget, mut rings, mut outside) = (BUDGET, Vec::new(), candidates.iter().collect_vec());
    for _ in 0..=depth {
        let is_next = |candidate: &&Candidate| {
            copies.contains_key(&candidate.body) || facts.program.role(Method(candidate.body)) == Role::Application
        };
        let (ring, further): (Vec<_>, Vec<_>) = outside.into_iter().partition(is_next);
        let chosen = cheapest(ring, cost, &mut budget);
        chosen
            .iter()
            .flat_map(|candidate| candidate.enters.iter())
            .for_each(|&body| *copies.entry(body).or_default() += 1);
        rings.push(chosen);
        outside = further;
    }
    let starting = rings.iter().flatten().map(|candidate| candidate.id).collect();

    // A longer context repeats the copy for each context of the body that the candidate stands in.
    let repeats = |candidate: &Candidate| {
        copies.get(&candidate.body).map_or(0, |count| count.saturating_pow(depth.saturating_sub(1) as u32))
    };
    budget = BUDGET;
    let extending = rings
        .into_iter()
        .flat_map(|ring| cheapest(ring, |candidate| cost(candidate).saturating_mul(repeats(candidate)), &mut budget));
    Choice::Only { starting, extending: extending.map(|candidate| candidate.id).collect() }
}

/// The cheapest of `ring` that `budget` pays for. Those of equal cost are taken all or none.
fn cheapest<'a>(ring: Vec<&'a Candidate>, cost: impl Fn(&Candidate) -> u64, budget: &mut u64) -> Vec<&'a Candidate> {
    let priced =
        ring.into_iter().map(|candidate| (cost(candidate), candidate)).sorted_by_key(|&(cost, _)| cost).collect_vec();
    let affordable = priced.chunk_by(|one, other| one.0 == other.0).map_while(|equals| {
        *budget = budget.checked_sub(equals[0].0.saturating_mul(equals.len() as u64))?;
        Some(equals)
    });
    affordable.flatten().map(|&(_, candidate)| candidate).collect()
}
