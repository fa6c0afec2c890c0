//! Executes a program along every `choose` branch, to see which calls really happen.
//!
//! This reads the checked syntax tree and never the lowered bodies, so it can serve as their oracle.
//!
//! There is no call stack. A call's outcomes depend only on the callee, the values passed and the
//! memory, so each such *activation* is explored once and its outcomes are handed to all of its
//! callers (Sharir and Pnueli's functional approach). Even endless recursion is then exhausted,
//! unless it keeps making objects that have state.

mod state;
mod step;

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::convert::Infallible;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::checked::{CallSite, OoProgram};
use crate::memory::Budget;
use crate::program::{Method, Program};
use crate::{Error, Result};
use state::{Memory, State, Value, Values};

/// A bound for [`run`] that is reached in about a second.
pub const DEFAULT_STEPS: u64 = 10_000_000;
/// How many steps are taken between two looks at the memory.
const STEPS_PER_CHECK: u64 = 1 << 18;

/// A call that some execution makes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DynamicEdge {
    /// The body that makes the call.
    pub caller: Method,
    /// The index in the caller's [`Body::calls`](crate::program::Body::calls).
    pub call: usize,
    /// The body that runs. It is never hidden: a call through a pointer shows the real target.
    pub callee: Method,
}

/// What the explored executions did.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DynamicGraph {
    /// The bodies that were entered, `main` included, in textual order.
    pub entered: Vec<Method>,
    /// The calls that were made, direct ones included, sorted.
    pub edges: Vec<DynamicEdge>,
    /// Whether the bound ended the exploration. If not, no execution does anything more.
    pub cut_short: bool,
}

/// Explores the executions of `program` for about `steps` steps. A step executes one statement or
/// saves one value, so the bound holds for memory as well as time.
///
/// Nothing fails at run time: a call or a load that cannot happen, or a failed cast, gives null.
///
/// ```
/// use calligraph::oo::{DEFAULT_STEPS, Source, run};
///
/// let source = Source::new("loop.oo", "func main { call spin  call never }  func spin { call spin }  func never { }");
/// let graph = run(&source.programs()?[0], DEFAULT_STEPS);
/// assert_eq!((graph.entered.len(), graph.edges.len(), graph.cut_short), (2, 2, false));
/// # Ok::<(), calligraph::Error>(())
/// ```
pub fn run(program: &OoProgram<'_>, steps: u64) -> DynamicGraph {
    let Ok(graph) = explore::<Infallible>(program, steps, || Ok(()));
    graph
}

/// The same, but fails once the process holds `memory_limit` bytes or, by default, 70% of what it can have.
pub fn run_within(program: &OoProgram<'_>, steps: u64, memory_limit: Option<u64>) -> Result<DynamicGraph> {
    let budget = LazyCell::new(|| Budget::new(memory_limit));
    explore(program, steps, || {
        let Some(limit) = budget.exceeded() else { return Ok(()) };
        let (name, megabytes) = (program.name(), limit >> 20);
        Err(Error::Limit(format!("running {name} needs more than {megabytes} MB of memory; give fewer --steps")))
    })
}

fn explore<E>(program: &OoProgram<'_>, steps: u64, check: impl Fn() -> Result<(), E>) -> Result<DynamicGraph, E> {
    let mut explorer = Explorer {
        program,
        values: Values::new(program),
        steps_left: steps,
        cut_short: false,
        activations: Vec::new(),
        activation_ids: FxHashMap::default(),
        outcomes: FxHashSet::default(),
        seen: FxHashSet::default(),
        scheduled: Vec::new(),
        queue: BinaryHeap::new(),
        visits: vec![0; program.ops.len() + 1],
        edges: BTreeSet::new(),
    };
    if let Some(main) = program.main {
        let locals = vec![Value::Null; program.bodies[main.index()].locals.len()];
        explorer.activate(main, locals, Rc::default());
    }
    let mut checked_at = steps;
    while let Some((_, index)) = explorer.queue.pop().filter(|_| !explorer.cut_short) {
        if checked_at - explorer.steps_left > STEPS_PER_CHECK {
            checked_at = explorer.steps_left;
            check()?;
        }
        explorer.execute(State::clone(&explorer.scheduled[index]));
    }
    let entered: BTreeSet<_> = explorer.activations.iter().map(|activation| activation.method).collect();
    Ok(DynamicGraph {
        entered: entered.into_iter().collect(),
        edges: explorer.edges.into_iter().collect(),
        cut_short: explorer.cut_short,
    })
}

/// A result, and the memory that the callee leaves.
type Outcome = (Value, Rc<Memory>);

/// A method, entered with particular values and memory.
struct Activation<'p> {
    method: Method,
    outcomes: Vec<Outcome>,
    /// Each stands just after its call.
    callers: Vec<(&'p CallSite, Rc<State>)>,
}

struct Explorer<'p, 's> {
    program: &'p OoProgram<'s>,
    values: Values,
    steps_left: u64,
    cut_short: bool,
    activations: Vec<Activation<'p>>,
    activation_ids: FxHashMap<(Method, Vec<Value>, Rc<Memory>), usize>,
    outcomes: FxHashSet<(usize, Outcome)>,
    seen: FxHashSet<Rc<State>>,
    scheduled: Vec<Rc<State>>,
    /// Indices into `scheduled`. Statements that were seldom reached go first, so that one
    /// endless corner of a program cannot use up the bound.
    queue: BinaryHeap<(Reverse<u32>, usize)>,
    visits: Vec<u32>,
    edges: BTreeSet<DynamicEdge>,
}

impl<'p> Explorer<'p, '_> {
    /// Returns false once the bound is reached.
    fn spend(&mut self, steps: usize) -> bool {
        match self.steps_left.checked_sub(steps as u64) {
            Some(left) => self.steps_left = left,
            None => self.cut_short = true,
        }
        !self.cut_short
    }

    /// Queues a state that has not been seen. Returns false once the bound is reached.
    fn schedule(&mut self, state: State) -> bool {
        let (size, state) = (state.size(), Rc::new(state));
        if self.seen.insert(Rc::clone(&state)) {
            let visits = &mut self.visits[state.next as usize];
            *visits += 1;
            self.queue.push((Reverse(*visits), self.scheduled.len()));
            self.scheduled.push(state);
        }
        self.spend(size)
    }

    fn activate(&mut self, method: Method, locals: Vec<Value>, memory: Rc<Memory>) -> usize {
        let key = (method, locals.clone(), Rc::clone(&memory));
        let activation = *self.activation_ids.entry(key).or_insert(self.activations.len());
        if activation == self.activations.len() {
            self.activations.push(Activation { method, outcomes: Vec::new(), callers: Vec::new() });
            self.schedule(State { activation, next: self.program.bodies[method.index()].ops.start, locals, memory });
        }
        activation
    }

    /// Suspends `caller` until `callee`, which starts with `locals`, has outcomes.
    fn call(&mut self, caller: State, site: &'p CallSite, callee: Method, locals: Vec<Value>) {
        self.edges.insert(DynamicEdge { caller: site.caller, call: site.index as usize, callee });
        self.spend(caller.size() + locals.len());
        let activation = self.activate(callee, locals, Rc::clone(&caller.memory));
        for outcome in self.activations[activation].outcomes.clone() {
            if !self.resume(site, &caller, outcome) {
                return;
            }
        }
        self.activations[activation].callers.push((site, Rc::new(caller)));
    }

    fn finish(&mut self, state: State, result: Value) {
        self.spend(state.memory.size());
        let outcome = (result, state.memory);
        if !self.outcomes.insert((state.activation, outcome.clone())) {
            return;
        }
        for (site, caller) in self.activations[state.activation].callers.clone() {
            if !self.resume(site, &caller, outcome.clone()) {
                return;
            }
        }
        self.activations[state.activation].outcomes.push(outcome);
    }

    fn resume(&mut self, site: &CallSite, caller: &State, (result, memory): Outcome) -> bool {
        let mut state = State { memory, locals: caller.locals.clone(), ..*caller };
        self.receive(&mut state, site, result);
        self.schedule(state)
    }
}
