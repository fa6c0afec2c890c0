//! What an unreachable method lacks.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::dead::{Unresolved, unresolved};
use super::neighbours::nodes_meant;
use super::records::sort_by_method;
use super::{SiteRecord, Spot};
use crate::engine::evidence::{Allocation, RawSite};
use crate::program::hierarchy::{Classes, Hierarchy};
use crate::program::{Class, Form, Method, Role, Selector, Target};
use crate::{Evidence, Result};

/// How many allocations an obstacle cites. Finding the place of one means lowering its body again.
const CITED_ALLOCATIONS: usize = 20;

/// One thing that keeps a method unreachable.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant's sentence names its fields")]
#[non_exhaustive]
pub enum Obstacle {
    /// It has no code. Calls of it run the `implementations`.
    Abstract { implementations: Vec<String> },
    /// No call in reachable code or in the application could mean it.
    NoCaller,
    /// These `calls` could mean it, but they are in unreachable code.
    DeadCallers { calls: Vec<SiteRecord> },
    /// Reachable `calls` would run it on one of the `classes`, which have only `allocations` in unreachable code.
    NeverInstantiated { classes: Vec<String>, calls: Vec<SiteRecord>, allocations: Vec<Spot> },
    /// Reachable `calls` would run it on one of the `classes`, but their `allocations` do not flow to the receivers.
    NeverReachesReceiver { classes: Vec<String>, calls: Vec<SiteRecord>, allocations: Vec<Spot> },
    /// Reachable `calls` name it, but every class that can have instances overrides it.
    Overridden { calls: Vec<SiteRecord> },
    /// Reachable `calls` name it, but the analysis finds that they never happen.
    NeverHappens { calls: Vec<SiteRecord> },
    /// Reachable code makes it a function value in these `allocations`, but calls no value of that type.
    NeverApplied { allocations: Vec<Spot> },
    /// Only unreachable code makes it a function value, in these `allocations`.
    DeadValue { allocations: Vec<Spot> },
    /// It might run after all, by way of one of these `sites`.
    Unresolved { sites: Vec<Unresolved> },
}

pub(super) struct Obstacles<'e> {
    evidence: &'e Evidence<'e>,
    hierarchy: Hierarchy<'e>,
    /// Of reachable code, the application, and the function values that they make.
    sites: Vec<RawSite>,
    allocations: Vec<Allocation>,
    doubtful: FxHashSet<Method>,
}

/// The classes that run a method for one selector, and the types of the receivers that may hold them.
struct Selecting {
    classes: Classes,
    types: Classes,
}

impl<'e> Obstacles<'e> {
    pub fn new(evidence: &'e Evidence<'e>) -> Result<Self> {
        let program = evidence.program();
        let is_dead = |&method: &Method| !evidence.is_reachable(method);
        let own = program.methods().into_iter().filter(|&method| program.role(method) == Role::Application);
        let mut bodies = evidence.reachable().chain(own.filter(is_dead)).collect_vec();
        evidence.prepare(&bodies);
        let allocations = bodies.iter().flat_map(|&body| evidence.allocations(body)).collect_vec();
        let made: Classes = allocations.iter().map(|allocation| allocation.class).collect();
        let of_made = made.into_iter().flat_map(|class| program.methods_of(class));
        bodies.extend(of_made.filter(|&method| program.role(method) == Role::Hidden).filter(is_dead));
        let sites = bodies.into_iter().flat_map(|body| evidence.sites(body)).collect();
        Ok(Self { evidence, hierarchy: Hierarchy::new(program), sites, allocations, doubtful: evidence.doubtful()? })
    }

    pub fn of(&self, method: Method) -> Vec<Obstacle> {
        let (evidence, program) = (self.evidence, self.evidence.program());
        if program.method_declaration(method).form == Form::Abstract {
            let nodes = nodes_meant(evidence.graph(), &[method]);
            return vec![Obstacle::Abstract { implementations: nodes.iter().map(|node| node.name()).collect() }];
        }
        let (mut obstacles, mut dead_calls) = (Vec::new(), Vec::new());
        // A function value that would call the method stands for it.
        let (mut open, mut seen) = (vec![method], FxHashSet::default());
        while let Some(callee) = open.pop() {
            let (calls, classes) = self.calls_of(callee);
            let (live, dead): (Vec<_>, Vec<_>) = calls.into_iter().partition(|site| evidence.is_reachable(site.caller));
            let (hidden, visible): (Vec<_>, Vec<_>) =
                dead.into_iter().partition(|site| program.role(site.caller) == Role::Hidden);
            let mut stand_ins =
                hidden.iter().map(|site| site.caller).filter(|&caller| seen.insert(caller)).collect_vec();
            program.sort_methods(&mut stand_ins);
            if callee == method {
                open.extend(stand_ins.into_iter().rev());
                dead_calls = visible;
            }
            obstacles.extend(self.in_live_code(live, &classes));
        }
        if !dead_calls.is_empty() {
            obstacles.push(Obstacle::DeadCallers { calls: self.records(dead_calls) });
        }
        if obstacles.is_empty() {
            obstacles.push(Obstacle::NoCaller);
        }
        if self.doubtful.contains(&method) {
            obstacles.push(Obstacle::Unresolved { sites: unresolved(evidence) });
        }
        obstacles
    }

    /// The sites that would call `method` given the right receiver, and the classes of such receivers.
    fn calls_of(&self, method: Method) -> (Vec<RawSite>, Classes) {
        let owner = self.evidence.receiver_type(method);
        let mut by_selector = FxHashMap::<Selector, Option<Selecting>>::default();
        let would_call = |site: &&RawSite| match site.target {
            Target::Direct(callee) => callee == method,
            Target::Virtual { declared, selector } => {
                let selecting = by_selector.entry(selector).or_insert_with(|| self.selecting(owner?, selector, method));
                selecting.as_ref().is_some_and(|selecting| selecting.types.contains(&declared))
            }
            Target::Offered(_) => false,
        };
        let calls = self.sites.iter().filter(would_call).copied().collect();
        let mut classes: Classes = by_selector.into_values().flatten().flat_map(|it| it.classes).collect();
        classes.extend(owner.filter(|&owner| self.is_made_up(owner)));
        (calls, classes)
    }

    fn selecting(&self, owner: Class, selector: Selector, method: Method) -> Option<Selecting> {
        let program = self.evidence.program();
        program.defines(owner, selector).filter(|&defined| defined == method)?;
        let selects = |&class: &Class| self.hierarchy.selects(class, selector) == Some(method);
        let inheriting = self.hierarchy.below(owner).filter(selects).collect_vec();
        let can_exist = |&class: &Class| program.classes()[class.index()].concrete || self.is_made_up(class);
        let types = self.hierarchy.above(inheriting.iter().copied());
        Some(Selecting { classes: inheriting.into_iter().filter(can_exist).collect(), types })
    }

    fn is_made_up(&self, class: Class) -> bool {
        self.evidence.program().class_role(class) == Role::Hidden
    }

    /// Why reachable `calls` do not run a method that instances of `classes` would select.
    fn in_live_code(&self, calls: Vec<RawSite>, classes: &Classes) -> Vec<Obstacle> {
        let (direct, dispatched): (Vec<_>, Vec<_>) =
            calls.into_iter().partition(|site| matches!(site.target, Target::Direct(_)));
        let allocations = self.allocations.iter().copied().filter(|it| classes.contains(&it.class));
        let (live, dead): (Vec<_>, Vec<_>) = allocations.partition(|it| self.evidence.is_reachable(it.method));
        let declared =
            |site: &RawSite| if let Target::Virtual { declared, .. } = site.target { Some(declared) } else { None };

        // A class counts for a call only if it fits the receiver's type.
        let made_types = self.hierarchy.above(live.iter().map(|it| it.class));
        let (starved, unserved): (Vec<_>, Vec<_>) =
            dispatched.into_iter().partition(|site| declared(site).is_some_and(|it| made_types.contains(&it)));
        let is_function = classes.len() == 1 && classes.iter().all(|&class| self.is_made_up(class));
        let made: Classes = live.iter().map(|it| it.class).collect();
        let by_dispatch = if !starved.is_empty() {
            let (classes, calls) = (self.names(&made), self.records(starved));
            Some(Obstacle::NeverReachesReceiver { classes, calls, allocations: self.spots(live) })
        } else if is_function && !live.is_empty() {
            Some(Obstacle::NeverApplied { allocations: self.spots(live) })
        } else if is_function {
            Some(Obstacle::DeadValue { allocations: self.spots(dead) })
        } else if unserved.is_empty() {
            None
        } else if classes.len() == made.len() {
            Some(Obstacle::Overridden { calls: self.records(unserved) })
        } else {
            let (classes, calls) = (self.names(&(classes - &made)), self.records(unserved));
            Some(Obstacle::NeverInstantiated { classes, calls, allocations: self.spots(dead) })
        };
        by_dispatch
            .into_iter()
            .chain((!direct.is_empty()).then(|| Obstacle::NeverHappens { calls: self.records(direct) }))
            .collect()
    }

    fn names(&self, classes: &Classes) -> Vec<String> {
        classes.iter().map(|&class| self.evidence.program().class_name(class)).sorted().collect()
    }

    fn records(&self, mut sites: Vec<RawSite>) -> Vec<SiteRecord> {
        let program = self.evidence.program();
        sort_by_method(program, &mut sites, |site| site.caller);
        sites
            .into_iter()
            .map(|site| SiteRecord::new(program, site.caller, site.target, site.kind, site.origin))
            .collect()
    }

    fn spots(&self, mut allocations: Vec<Allocation>) -> Vec<Spot> {
        let program = self.evidence.program();
        sort_by_method(program, &mut allocations, |it| it.method);
        let cited = allocations.into_iter().take(CITED_ALLOCATIONS);
        cited.map(|it| Spot::new(program, it.method, self.evidence.origin(it))).collect()
    }
}
