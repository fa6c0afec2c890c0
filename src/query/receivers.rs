//! Which classes make a virtual call select its callee, and where one of them is allocated.
//!
//! A chain may have as many calls as the program has classes, so no call goes through them one by one.

use std::cell::{OnceCell, RefCell};
use std::cmp::Ordering;
use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Evidence;
use crate::engine::evidence::{Allocation, RawSite, Value, Values};
use crate::graph::Search;
use crate::program::hierarchy::Hierarchy;
use crate::program::{Class, Method, Role, Selector};

/// How many populations are kept for the calls that follow.
const KEPT: usize = 16;

/// An example of the classes that select a callee.
pub(super) struct Receiver {
    pub class: Class,
    pub allocation: Option<Allocation>,
    pub other_classes: usize,
}

pub(super) struct Receivers<'e> {
    evidence: &'e Evidence<'e>,
    /// It tells which allocations are near an entry point.
    search: &'e Search<'e>,
    hierarchy: Hierarchy<'e>,
    /// The reachable allocations, under each value that means them.
    allocations: OnceCell<FxHashMap<Value, Vec<Allocation>>>,
    held: RefCell<FxHashMap<Values, Rc<Population>>>,
    allocated: OnceCell<Population>,
    declared: OnceCell<Population>,
}

/// Some values, by the positions of their classes.
struct Population {
    values: FxHashSet<Value>,
    classes: Vec<Class>,
    /// Where the allocations of each class start, and then where they end.
    starts: Vec<usize>,
    allocations: Vec<Allocation>,
    /// The best of each range of `allocations` that has been asked about.
    best: RefCell<FxHashMap<Range<usize>, Allocation>>,
}

impl<'e> Receivers<'e> {
    pub fn new(evidence: &'e Evidence<'e>, search: &'e Search<'e>) -> Self {
        let (allocations, held, allocated, declared) = Default::default();
        Self { evidence, search, hierarchy: Hierarchy::new(evidence.program()), allocations, held, allocated, declared }
    }

    /// A class that the analysis says reaches the receiver, or else one that is allocated, or else any that is declared.
    pub fn of(&self, site: RawSite, declared: Class, selector: Selector, callee: Method) -> Option<Receiver> {
        let among = |population: &Population| {
            self.example(population, &self.selecting(population, declared, selector, callee), site.caller)
        };
        let allocated = || self.population(self.allocations().keys().map(|&(class, _)| (class, None)));
        let concrete = || {
            let classes = self.evidence.program().classes().iter().positions(|facts| facts.concrete);
            self.population(classes.map(|class| (Class::at(class), None)))
        };
        (self.evidence.receivers(site).and_then(|values| among(&self.held(values))))
            .or_else(|| among(self.allocated.get_or_init(allocated)))
            .or_else(|| among(self.declared.get_or_init(concrete)))
    }

    fn held(&self, values: Values) -> Rc<Population> {
        let held = &mut *self.held.borrow_mut();
        if held.len() > KEPT {
            held.clear();
        }
        held.entry(values).or_insert_with(|| self.population(self.evidence.each(values)).into()).clone()
    }

    fn allocations(&self) -> &FxHashMap<Value, Vec<Allocation>> {
        self.allocations.get_or_init(|| {
            let mut by_value = FxHashMap::<_, Vec<_>>::default();
            for allocation in self.evidence.reachable().flat_map(|method| self.evidence.allocations(method)) {
                meanings(allocation).into_iter().for_each(|value| by_value.entry(value).or_default().push(allocation));
            }
            by_value
        })
    }

    fn population(&self, values: impl Iterator<Item = Value>) -> Population {
        let (values, subtyping) = (FxHashSet::from_iter(values), self.hierarchy.subtyping());
        let sorted = values.iter().copied().sorted_unstable_by_key(|&(class, _)| subtyping.position(class));
        let (mut classes, mut starts, mut allocations) = (Vec::new(), Vec::new(), Vec::new());
        for value @ (class, _) in sorted {
            if classes.last() != Some(&class) {
                classes.push(class);
                starts.push(allocations.len());
            }
            allocations.extend(self.allocations().get(&value).into_iter().flatten());
        }
        starts.push(allocations.len());
        Population { values, classes, starts, allocations, best: RefCell::default() }
    }

    /// The sorted parts of a population's classes that fit `declared` and select `callee`.
    fn selecting(&self, of: &Population, declared: Class, selector: Selector, callee: Method) -> Vec<Range<usize>> {
        let (subtyping, mut parts) = (self.hierarchy.subtyping(), Vec::<Range<usize>>::new());
        for Range { mut start, end } in subtyping.fitting(&of.classes, declared) {
            while start < end {
                let (selected, until) = self.hierarchy.selects_until(of.classes[start], selector);
                let next = start + subtyping.count_before(&of.classes[start..end], until);
                match parts.last_mut() {
                    _ if selected != Some(callee) => {}
                    Some(last) if last.end == start => last.end = next,
                    _ => parts.push(start..next),
                }
                start = next;
            }
        }
        parts
    }

    fn example(&self, of: &Population, parts: &[Range<usize>], caller: Method) -> Option<Receiver> {
        let (program, subtyping) = (self.evidence.program(), self.hierarchy.subtyping());
        let other_classes = parts.iter().map(Range::len).sum::<usize>().checked_sub(1)?;
        let is_meant = |allocation: &Allocation| {
            let index = subtyping.count_before(&of.classes, subtyping.position(allocation.class));
            meanings(*allocation).iter().any(|value| of.values.contains(value))
                && parts.get(parts.partition_point(|part| part.end <= index)).is_some_and(|part| part.start <= index)
        };
        let allocation = self.evidence.allocations(caller).find(is_meant).or_else(|| {
            let ranges = parts.iter().map(|part| of.starts[part.start]..of.starts[part.end]);
            ranges.filter(|range| !range.is_empty()).map(|range| self.best(of, range)).min_by(|a, b| self.compare(a, b))
        });
        let classes = parts.iter().flat_map(|part| &of.classes[part.clone()]).copied();
        let class = allocation.map(|it| it.class).or_else(|| classes.min_by_key(|&it| program.class_name(it)))?;
        Some(Receiver { class, allocation, other_classes })
    }

    /// Ranges are cut as in a binary trie, so that they share their parts.
    fn best(&self, of: &Population, range: Range<usize>) -> Allocation {
        let last = range.end - 1;
        let Some(bit) = (range.start ^ last).checked_ilog2() else { return of.allocations[last] };
        let known = of.best.borrow().get(&range).copied();
        known.unwrap_or_else(|| {
            let middle = last >> bit << bit;
            let (one, other) = (self.best(of, range.start..middle), self.best(of, middle..range.end));
            *of.best.borrow_mut().entry(range).or_insert(std::cmp::min_by(one, other, |a, b| self.compare(a, b)))
        })
    }

    /// The nearest to an entry point is the least likely to depend on the call that it explains.
    fn compare(&self, one: &Allocation, other: &Allocation) -> Ordering {
        let (graph, program) = (self.evidence.graph(), self.evidence.program());
        let remoteness = |method: Method| {
            let distance = graph.node(method).and_then(|node| self.search.distance(node));
            (program.role(method) != Role::Application, distance.unwrap_or(usize::MAX))
        };
        let place = |it: &Allocation| (program.method_name(it.method), it.position);
        remoteness(one.method).cmp(&remoteness(other.method)).then_with(|| place(one).cmp(&place(other)))
    }
}

/// The values that stand for an allocation: any instance of its class, and its own object.
fn meanings(allocation: Allocation) -> [Value; 2] {
    [None, Some(allocation.object)].map(|object| (allocation.class, object))
}
