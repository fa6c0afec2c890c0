//! An analysis's result with all that a graph leaves out: hidden methods, allocations and receivers.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::compiled::queries;
use super::extract::{self, Callees};
use super::facts::Facts;
use super::facts::lowered::MaybeVar;
use super::run::Run;
use super::store::Set;
use super::tables::Solution;
use super::{Algorithm, Settings};
use crate::Result;
use crate::graph::CallGraph;
use crate::program::{Body, CallKind, Class, Gap, Method, Origin, Program, Statement, Target, Topic, TypeTest};

/// A graph, and why it is as it is. The functions of [`query`](crate::query) read it.
pub struct Evidence<'a> {
    run: &'a Run<'a>,
    graph: CallGraph<'a>,
    reachable: FxHashSet<Method>,
    callees: Callees,
    /// By variable, if the algorithm tells.
    watched: Option<FxHashMap<u32, Set>>,
    /// Of the allocations of each method that has been asked about.
    origins: RefCell<FxHashMap<Method, Vec<Origin>>>,
}

/// A call site of any method, hidden or unreachable ones too.
#[derive(Clone, Copy)]
pub(crate) struct RawSite {
    id: usize,
    receiver: MaybeVar,
    pub caller: Method,
    pub target: Target,
    pub kind: CallKind,
    pub origin: Origin,
}

/// A statement that makes an object.
#[derive(Clone, Copy)]
pub(crate) struct Allocation {
    pub method: Method,
    /// Its rank among the method's allocations.
    pub position: usize,
    pub object: u32,
    pub class: Class,
}

/// What a variable may hold: an instance of the class, and maybe only those of one [`Allocation::object`].
pub(crate) type Value = (Class, Option<u32>);

/// All that a variable may hold. Variables that hold the same are equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Values(Set);

impl Algorithm {
    /// Analyses `program`, and lends the [`Evidence`] to `ask`.
    ///
    /// ```
    /// # use calligraph::{Algorithm, Settings, oo::Source, query};
    /// let source = Source::new("idle.oo", "func main { }  func idle { }");
    /// let (program, rta) = (&source.programs()?[0], Algorithm::named("rta").unwrap());
    /// let dead = rta.inquire(program, &Settings::default(), |evidence| query::dead(evidence, &Default::default()))?;
    /// assert_eq!(dead.methods[0].name, "idle");
    /// # Ok::<(), calligraph::Error>(())
    /// ```
    pub fn inquire<T>(
        &self,
        program: &dyn Program,
        settings: &Settings,
        ask: impl FnOnce(&Evidence) -> Result<T>,
    ) -> Result<T> {
        let facts = Facts::new(program);
        self.consult_guide(&facts, settings)?;
        facts.inquiry.is_watching.set(true);
        let run = Run::new(&facts, settings);
        let solution = self.solve_as_set(&run)?;
        Evidence::lend(&run, solution.reachable().collect(), solution.edges(), watched(&solution), ask)
    }
}

/// Like [`observed`](super::observed), but lends the [`Evidence`] to `ask`.
pub fn inquire_observed<T>(
    program: &dyn Program,
    entered: Vec<Method>,
    calls: impl Iterator<Item = (Method, usize, Method)>,
    ask: impl FnOnce(&Evidence) -> Result<T>,
) -> Result<T> {
    let (facts, settings) = (Facts::new(program), Settings::default());
    let run = Run::new(&facts, &settings);
    Evidence::lend(&run, entered, extract::observed_edges(&facts, &run.sets, calls), None, ask)
}

fn watched(solution: &Solution) -> Option<FxHashMap<u32, Set>> {
    Some(solution.rows("WatchedValue")?.iter().map(|(row, values)| (row[0], values.unwrap_or_default())).collect())
}

impl<'a> Evidence<'a> {
    fn lend<T>(
        run: &'a Run<'a>,
        mut reachable: Vec<Method>,
        edges: impl Iterator<Item = (usize, Set)>,
        watched: Option<FxHashMap<u32, Set>>,
        ask: impl FnOnce(&Evidence) -> Result<T>,
    ) -> Result<T> {
        let (facts, callees) = (run.facts, edges.collect::<Callees>());
        let graph = extract::graph(facts.program, facts, &run.sets, &reachable, &callees)?;
        // In the order of lowering, a pass over them reads the facts from front to back.
        reachable.sort_by_cached_key(|method| facts.load(method.0));
        let reachable = facts.inquiry.analysed.get_or_init(|| reachable).iter().copied().collect();
        let answer = ask(&Self { run, graph, reachable, callees, watched, origins: RefCell::default() })?;
        // A question may read bodies that the analysis did not.
        facts.are_whole().map(|()| answer)
    }

    /// The call graph.
    pub fn graph(&self) -> &CallGraph<'a> {
        &self.graph
    }

    pub(crate) fn program(&self) -> &'a dyn Program {
        self.run.facts.program
    }

    /// The reachable methods of every role, in no particular order.
    pub(crate) fn reachable(&self) -> impl Iterator<Item = Method> + Clone {
        self.run.facts.inquiry.analysed.get().into_iter().flatten().copied()
    }

    pub(crate) fn is_reachable(&self, method: Method) -> bool {
        self.reachable.contains(&method)
    }

    /// Says that the sites or allocations of all these will be asked for.
    pub(crate) fn prepare(&self, methods: &[Method]) {
        self.run.facts.load_all(methods);
    }

    /// In the order of [`Body::calls`].
    pub(crate) fn sites(&self, caller: Method) -> impl Iterator<Item = RawSite> {
        self.run.facts.range(caller.0, |span| span.sites).map(move |id| {
            let row = &self.run.facts.lowered().sites[id];
            RawSite { id, receiver: row.receiver, caller, target: row.target, kind: row.kind, origin: row.origin }
        })
    }

    /// What the site calls, with hidden methods, in no particular order.
    pub(crate) fn callees(&self, site: RawSite) -> impl Iterator<Item = Method> {
        self.run.sets.elements(self.callees.of(site.id)).map(Method)
    }

    pub(crate) fn offers(&self, method: Method) -> impl Iterator<Item = (Topic, Method)> {
        self.run.facts.offers_rows(method.0).map(|[topic, callee]| (Topic(topic), Method(callee)))
    }

    pub(crate) fn gaps(&self, method: Method) -> Vec<Gap> {
        let range = self.run.facts.range(method.0, |span| span.gaps);
        self.run.facts.lowered().gaps[range].to_vec()
    }

    pub(crate) fn allocations(&self, method: Method) -> impl Iterator<Item = Allocation> {
        let rows = self.run.facts.new_rows(method.0).enumerate();
        rows.map(move |(position, [_, object, class])| Allocation { method, position, object, class: Class(class) })
    }

    /// Where an allocation stands. Few are ever asked for, so the facts do not keep it.
    pub(crate) fn origin(&self, allocation: Allocation) -> Origin {
        let lower = || {
            let mut body = Body::default();
            let statements = self.program().lower(allocation.method, &mut body).map(|()| body.statements);
            let origins = statements.into_iter().flatten().filter_map(|statement| match statement {
                Statement::New { origin, .. } | Statement::Pooled { origin, .. } => Some(origin),
                _ => None,
            });
            origins.collect()
        };
        let mut origins = self.origins.borrow_mut();
        origins.entry(allocation.method).or_insert_with(lower).get(allocation.position).copied().unwrap_or_default()
    }

    /// The type of the method's `this`.
    pub(crate) fn receiver_type(&self, method: Method) -> Option<Class> {
        self.run.facts.this_rows(method.0).map(|[this]| self.type_of(this))
    }

    fn type_of(&self, var: u32) -> Class {
        self.run.facts.lowered().vars[var as usize].declared
    }

    /// What the receiver of a virtual call may hold, if the algorithm tells.
    pub(crate) fn receivers(&self, site: RawSite) -> Option<Values> {
        self.values(site.receiver)
    }

    /// Each test with its subject's type, unless that is always null, and what it may hold, if the algorithm tells.
    pub(crate) fn tests(&self, method: Method) -> impl Iterator<Item = (TypeTest, Option<Class>, Option<Values>)> {
        self.run.facts.range(method.0, |span| span.tests).map(|at| {
            let (subject, test) = self.run.facts.lowered().tests[at];
            (test, subject.row().map(|[var]| self.type_of(var)), self.values(subject))
        })
    }

    fn values(&self, var: MaybeVar) -> Option<Values> {
        let watched = self.watched.as_ref()?;
        Some(Values(var.row().and_then(|[var]| watched.get(&var).copied()).unwrap_or_default()))
    }

    pub(crate) fn each(&self, Values(values): Values) -> impl Iterator<Item = Value> {
        self.run.sets.elements(values).map(|value| (Class(self.run.class_of(value)), self.run.object_of(value)))
    }

    /// The unreachable methods, of every role, that `rules/queries/doubt.dl` finds might run.
    pub(crate) fn doubtful(&self) -> Result<FxHashSet<Method>> {
        if self.graph.gaps().all(|(_, gap)| gap.might_call.is_none()) {
            return Ok(FxHashSet::default());
        }
        let solution =
            Algorithm::compiled(&queries::DOUBT).solve_whole(&Run::new(self.run.facts, self.run.settings))?;
        Ok(solution.rows("Doubtful").into_iter().flat_map(|rows| rows.iter()).map(|(row, _)| Method(row[0])).collect())
    }
}
