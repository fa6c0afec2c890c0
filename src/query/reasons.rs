//! Why a site has a target that it does not name.

use std::cell::OnceCell;
use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::receivers::{Receiver, Receivers};
use super::{SiteDetails, Spot};
use crate::Evidence;
use crate::engine::evidence::{Allocation, RawSite};
use crate::graph::{Edge, Search};
use crate::program::{CallKind, Class, GapKind, Method, Role, Selector, Target, Topic};

/// A part of the reason for a call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant's sentence names its fields")]
#[non_exhaustive]
pub enum Reason {
    /// The receiver may be of `class`, which is `allocated` there, or of `other_classes` more that select the callee too.
    Receiver { class: String, allocated: Option<Spot>, other_classes: usize },
    /// The call is of a function value, a `class` that the front end made up, which is `allocated` there.
    FunctionValue { class: String, allocated: Option<Spot>, other_classes: usize },
    /// The caller's use of `class` initialises it.
    Initialiser { class: Option<String> },
    /// The runtime makes the call, on behalf of the `operation` that the caller calls there.
    Runtime { operation: Option<String> },
    /// The reflective `operation` makes the call. Its targets are `guessed` if its operands are not known.
    Reflection { operation: Option<String>, guessed: bool },
    /// The `file` lists `class` as the provider of a service.
    ServiceFile { class: String, file: String },
    /// Reflection finds the callee because the code `at` that place names it or its class.
    Named { at: Spot },
}

pub(super) struct Reasons<'e> {
    evidence: &'e Evidence<'e>,
    receivers: Receivers<'e>,
    /// The hidden methods that make each offer.
    offerers: OnceCell<FxHashMap<(Topic, Method), Vec<Method>>>,
    /// The sites that call each hidden method without dispatch.
    hidden_callers: OnceCell<FxHashMap<Method, Vec<RawSite>>>,
}

impl<'e> Reasons<'e> {
    /// For the calls that `search` found.
    pub fn new(evidence: &'e Evidence<'e>, search: &'e Search<'e>) -> Self {
        let receivers = Receivers::new(evidence, search);
        Self { evidence, receivers, offerers: OnceCell::new(), hidden_callers: OnceCell::new() }
    }

    fn is_hidden(&self, method: Method) -> bool {
        self.evidence.program().role(method) == Role::Hidden
    }

    pub fn of(&self, edge: Edge) -> Vec<Reason> {
        let (program, callee) = (self.evidence.program(), edge.callee.method());
        let owner = program.owner(callee);
        let (hops, mut reasons) = (self.hops(edge), Vec::new());
        match edge.site.kind() {
            CallKind::Written | CallKind::Initialiser => {}
            CallKind::Runtime => reasons.push(Reason::Runtime { operation: operation(edge) }),
            CallKind::Reflective => {
                let gaps = self.evidence.gaps(edge.caller().method());
                let guessed =
                    gaps.iter().any(|gap| gap.kind == GapKind::Reflection && gap.origin == edge.site.origin());
                reasons.push(Reason::Reflection { operation: operation(edge), guessed });
                reasons.extend(owner.into_iter().flat_map(|owner| self.service_files(owner)));
            }
        }
        for &(site, next) in &hops {
            match site.target {
                Target::Virtual { declared, selector } => {
                    reasons.extend(self.receiver(site, declared, selector, next).into_iter().flatten());
                }
                Target::Offered(topic) => reasons.extend(self.named(topic, next).map(|at| Reason::Named { at })),
                Target::Direct(_) if site.kind == CallKind::Initialiser => {
                    reasons.push(Reason::Initialiser { class: owner.map(|owner| program.class_name(owner)) });
                }
                Target::Direct(_) => {}
            }
        }
        reasons.dedup();
        reasons
    }

    /// The calls that the graph contracted into `edge`: each site with its callee, of which all but the last are hidden.
    fn hops(&self, edge: Edge) -> Vec<(RawSite, Method)> {
        let (evidence, wanted) = (self.evidence, edge.callee.method());
        let mut open = VecDeque::from_iter(evidence.sites(edge.caller().method()).nth(edge.site.index()));
        let mut came_from = FxHashMap::default();
        while !came_from.contains_key(&wanted)
            && let Some(site) = open.pop_front()
        {
            let leads_on = |&callee: &Method| callee == wanted || self.is_hidden(callee);
            let mut callees =
                evidence.callees(site).filter(|it| !came_from.contains_key(it)).filter(leads_on).collect_vec();
            evidence.program().sort_methods(&mut callees);
            came_from.extend(callees.iter().map(|&callee| (callee, site)));
            open.extend(callees.into_iter().flat_map(|callee| evidence.sites(callee)));
        }
        let hop = |callee| Some((*came_from.get(&callee)?, callee));
        let before = |&(site, _): &(RawSite, Method)| hop(site.caller).filter(|_| self.is_hidden(site.caller));
        let mut hops = std::iter::successors(hop(wanted), before).collect_vec();
        hops.reverse();
        hops
    }

    fn receiver(&self, site: RawSite, declared: Class, selector: Selector, callee: Method) -> Option<Vec<Reason>> {
        let program = self.evidence.program();
        let Receiver { class: id, allocation, other_classes } = self.receivers.of(site, declared, selector, callee)?;
        let (class, allocated) = (program.class_name(id), allocation.map(|it| self.place_of(it)));
        let is_function = self.is_hidden(callee) || program.classes()[id.index()].closure;
        let mut reasons = vec![match is_function {
            true => Reason::FunctionValue { class, allocated, other_classes },
            false => Reason::Receiver { class, allocated, other_classes },
        }];
        if allocation.is_some_and(|it| self.is_hidden(it.method)) {
            reasons.extend(self.service_files(id));
        }
        Some(reasons)
    }

    fn service_files(&self, provider: Class) -> impl Iterator<Item = Reason> {
        let program = self.evidence.program();
        let listing = move |file| Reason::ServiceFile { class: program.class_name(provider), file };
        program.service_files(provider).into_iter().map(listing)
    }

    /// Where the allocation stands or, if reflection makes it, the site that asks for it.
    fn place_of(&self, allocation: Allocation) -> Spot {
        let own = || Spot::new(self.evidence.program(), allocation.method, self.evidence.origin(allocation));
        self.is_hidden(allocation.method).then(|| self.cause(vec![allocation.method])).flatten().unwrap_or_else(own)
    }

    /// The code that makes a hidden method offer `callee` under `topic`. A lookup's own offers add nothing to its site.
    fn named(&self, topic: Topic, callee: Method) -> Option<Spot> {
        let offerers = self.offerers.get_or_init(|| {
            let hidden = self.evidence.reachable().filter(|&body| self.is_hidden(body));
            let offers = hidden.flat_map(|body| self.evidence.offers(body).map(move |offer| (offer, body)));
            offers.into_group_map().into_iter().collect()
        });
        self.cause(offerers.get(&(topic, callee))?.clone())
    }

    /// A site in a method of the graph that leads to one of these hidden methods through the fewest others.
    fn cause(&self, mut level: Vec<Method>) -> Option<Spot> {
        let (evidence, program) = (self.evidence, self.evidence.program());
        let callers = self.hidden_callers.get_or_init(|| {
            let sites = evidence.reachable().flat_map(|method| evidence.sites(method));
            let modelled =
                sites.filter(|site| site.kind != CallKind::Written && !matches!(site.target, Target::Virtual { .. }));
            let calls = modelled.flat_map(|site| evidence.callees(site).map(move |callee| (callee, site)));
            calls.filter(|&(callee, _)| self.is_hidden(callee)).into_group_map().into_iter().collect()
        });
        let mut seen = FxHashSet::default();
        while !level.is_empty() {
            let sites = level.iter().filter_map(|method| callers.get(method)).flatten();
            let (hidden, visible): (Vec<RawSite>, Vec<RawSite>) = sites.partition(|site| self.is_hidden(site.caller));
            let rank = |site: &RawSite| {
                (program.role(site.caller) != Role::Application, program.method_name(site.caller), site.origin)
            };
            if let Some(site) = visible.into_iter().min_by_key(rank) {
                return Some(Spot::new(program, site.caller, site.origin));
            }
            level = hidden.into_iter().map(|site| site.caller).filter(|&caller| seen.insert(caller)).collect();
        }
        None
    }
}

/// What the code calls at the place of a modelled site.
fn operation(edge: Edge) -> Option<String> {
    let mut sites = edge.caller().sites();
    SiteDetails::of(sites.find(|site| site.kind() == CallKind::Written && site.origin() == edge.site.origin())?)
        .declared
}
