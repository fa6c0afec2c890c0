//! 0-CFA as a textbook has it: a bitset for each variable, a graph of copies, and a worklist of what is new.
//! Nothing is shared between sets, and no cycle is collapsed.

use std::collections::VecDeque;

use calligraph::Result;
use calligraph::program::{
    Body, Class, Field, Global, Local, Method, Place, Program, Selector, Statement, Target, Topic,
};
use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

/// An index of `Solver::nodes`.
type NodeId = u32;

/// A local, a global or a field. The bits stand for classes, in the order in which they are first allocated.
#[derive(Default)]
struct Node {
    classes: FixedBitSet,
    /// Those of `classes` that have not been passed on.
    fresh: FixedBitSet,
    is_queued: bool,
    copies: Vec<NodeId>,
    /// Each passes on the classes that fit, or those that do not.
    filters: Vec<(NodeId, Class, bool)>,
    /// The virtual calls of which it is the receiver.
    calls: Vec<(usize, Class, Selector)>,
    /// The other calls on it, for as long as it is empty.
    waiting: Vec<(usize, Method)>,
}

struct Site {
    receiver: Option<NodeId>,
    arguments: Vec<Option<NodeId>>,
    result: Option<NodeId>,
}

struct Frame {
    this: Option<NodeId>,
    parameters: Vec<Option<NodeId>>,
    result: Option<NodeId>,
}

#[derive(PartialEq, Eq, Hash)]
enum Shared {
    Global(Global),
    Field(Field),
}

struct Solver<'p> {
    program: &'p dyn Program,
    nodes: Vec<Node>,
    queue: VecDeque<NodeId>,
    shared: FxHashMap<Shared, NodeId>,
    frames: FxHashMap<Method, Frame>,
    /// Reachable bodies whose statements are still to be added, each with its first node.
    unread: Vec<(Body, NodeId)>,
    sites: Vec<Site>,
    edges: FxHashSet<(u32, Method)>,
    allocated: Vec<Class>,
    bits: FxHashMap<Class, usize>,
    /// By type: the allocated classes that fit it.
    below: Vec<FixedBitSet>,
    targets: FxHashMap<(Class, Selector), Option<Method>>,
    topics: FxHashMap<Topic, (Vec<usize>, Vec<Method>)>,
}

/// The reachable methods, hidden ones included.
pub fn solve(program: &dyn Program) -> Result<FxHashSet<Method>> {
    let mut solver = Solver {
        program,
        nodes: Vec::new(),
        queue: VecDeque::new(),
        shared: FxHashMap::default(),
        frames: FxHashMap::default(),
        unread: Vec::new(),
        sites: Vec::new(),
        edges: FxHashSet::default(),
        allocated: Vec::new(),
        bits: FxHashMap::default(),
        below: vec![FixedBitSet::new(); program.classes().len()],
        targets: FxHashMap::default(),
        topics: FxHashMap::default(),
    };
    program.entries().iter().try_for_each(|&entry| solver.reach(entry))?;
    loop {
        if let Some((body, first)) = solver.unread.pop() {
            solver.read(&body, first)?;
        } else if let Some(node) = solver.queue.pop_front() {
            solver.pass_on(node)?;
        } else {
            return Ok(solver.frames.into_keys().collect());
        }
    }
}

impl Solver<'_> {
    fn reach(&mut self, method: Method) -> Result<()> {
        if !self.frames.contains_key(&method) {
            let (mut body, first) = (Body::default(), self.nodes.len() as NodeId);
            self.program.lower(method, &mut body)?;
            self.nodes.resize_with(self.nodes.len() + body.locals.len(), Node::default);
            let node = |local: &Option<Local>| local.map(|local| first + local.0);
            let parameters = body.parameters.iter().map(node).collect();
            self.frames.insert(method, Frame { this: node(&body.this), parameters, result: node(&body.result) });
            self.unread.push((body, first));
        }
        Ok(())
    }

    fn read(&mut self, body: &Body, first: NodeId) -> Result<()> {
        let (node, declared) = (|local: Local| first + local.0, |local: Local| body.locals[local.index()]);
        let place = |solver: &mut Self, place: Place| match place {
            Place::Local(local) => node(local),
            Place::Global(global, _) => solver.shared(Shared::Global(global)),
        };
        for &statement in &body.statements {
            match statement {
                Statement::New { to, class, .. } => {
                    let (to, bit) = (place(self, to), self.bit(class));
                    self.add_one(to, bit);
                }
                Statement::Pooled { to, class, .. } => {
                    let bit = self.bit(class);
                    self.add_one(node(to), bit);
                }
                Statement::Assign { to, from } => {
                    let (from, to) = (place(self, from), place(self, to));
                    self.copy(Some(from), Some(to));
                }
                Statement::Cast { to, from } => self.filter(node(from), node(to), declared(to), true),
                Statement::Reject { to, from, class } => self.filter(node(from), node(to), class, false),
                Statement::Load { to, field, .. } => {
                    let field = self.shared(Shared::Field(field));
                    self.filter(field, node(to), declared(to), true);
                }
                Statement::Store { field, from, declared, .. } => {
                    let field = self.shared(Shared::Field(field));
                    self.filter(node(from), field, declared, true);
                }
                Statement::Offer { topic, callee } => {
                    let (askers, offered) = self.topics.entry(topic).or_default();
                    offered.push(callee);
                    askers.clone().into_iter().try_for_each(|site| self.call_directly(site, callee))?;
                }
            }
        }
        for call in &body.calls {
            let (site, receiver) = (self.sites.len(), call.receiver.map(node));
            let arguments = body.arguments_of(call).iter().map(|argument| argument.map(node)).collect();
            self.sites.push(Site { receiver, arguments, result: call.result.map(node) });
            match (call.target, receiver) {
                (Target::Direct(callee), _) => self.call_directly(site, callee)?,
                (Target::Offered(topic), _) => {
                    let (askers, offered) = self.topics.entry(topic).or_default();
                    askers.push(site);
                    offered.clone().into_iter().try_for_each(|callee| self.call_directly(site, callee))?;
                }
                (Target::Virtual { declared, selector }, Some(receiver)) => {
                    self.nodes[receiver as usize].calls.push((site, declared, selector));
                    self.dispatch((site, declared, selector), &self.nodes[receiver as usize].classes.clone())?;
                }
                (Target::Virtual { .. }, None) => {}
            }
        }
        Ok(())
    }

    fn pass_on(&mut self, id: NodeId) -> Result<()> {
        let node = &mut self.nodes[id as usize];
        let (fresh, copies, filters, calls) =
            (std::mem::take(&mut node.fresh), node.copies.len(), node.filters.len(), node.calls.len());
        node.is_queued = false;
        std::mem::take(&mut node.waiting)
            .into_iter()
            .try_for_each(|(site, callee)| self.call_directly(site, callee))?;
        (0..copies).for_each(|at| self.add(self.nodes[id as usize].copies[at], &fresh));
        (0..filters).for_each(|at| self.add_filtered(self.nodes[id as usize].filters[at], fresh.clone()));
        (0..calls).try_for_each(|at| self.dispatch(self.nodes[id as usize].calls[at], &fresh))
    }

    fn dispatch(
        &mut self,
        (site, declared, selector): (usize, Class, Selector),
        receivers: &FixedBitSet,
    ) -> Result<()> {
        for bit in receivers.intersection(&self.below[declared.index()]).collect::<Vec<usize>>() {
            let (program, class) = (self.program, self.allocated[bit]);
            let ancestors = std::iter::successors(Some(class), |class| program.classes()[class.index()].parent);
            let look_up = || ancestors.into_iter().find_map(|ancestor| program.defines(ancestor, selector));
            let Some(callee) = *self.targets.entry((class, selector)).or_insert_with(look_up) else { continue };
            self.call(site, callee)?;
            if let Some(this) = self.frames[&callee].this {
                self.add_one(this, bit);
            }
        }
        Ok(())
    }

    /// A call with a receiver waits until that has a value.
    fn call_directly(&mut self, site: usize, callee: Method) -> Result<()> {
        let receiver = self.sites[site].receiver;
        if let Some(node) = receiver.map(|id| &mut self.nodes[id as usize]).filter(|node| node.classes.is_clear()) {
            node.waiting.push((site, callee));
            return Ok(());
        }
        self.call(site, callee)?;
        self.copy(receiver, self.frames[&callee].this);
        Ok(())
    }

    fn call(&mut self, site: usize, callee: Method) -> Result<()> {
        if self.edges.insert((site as u32, callee)) {
            self.reach(callee)?;
            for at in 0..self.sites[site].arguments.len().min(self.frames[&callee].parameters.len()) {
                self.copy(self.sites[site].arguments[at], self.frames[&callee].parameters[at]);
            }
            self.copy(self.frames[&callee].result, self.sites[site].result);
        }
        Ok(())
    }

    fn copy(&mut self, from: Option<NodeId>, to: Option<NodeId>) {
        let Some((from, to)) = from.zip(to).filter(|(from, to)| from != to) else { return };
        self.nodes[from as usize].copies.push(to);
        let classes = std::mem::take(&mut self.nodes[from as usize].classes);
        self.add(to, &classes);
        self.nodes[from as usize].classes = classes;
    }

    fn filter(&mut self, from: NodeId, to: NodeId, class: Class, keeps: bool) {
        self.nodes[from as usize].filters.push((to, class, keeps));
        self.add_filtered((to, class, keeps), self.nodes[from as usize].classes.clone());
    }

    fn add_filtered(&mut self, (to, class, keeps): (NodeId, Class, bool), mut classes: FixedBitSet) {
        let mask = &self.below[class.index()];
        if keeps {
            classes.intersect_with(mask)
        } else {
            classes.difference_with(mask)
        }
        self.add(to, &classes);
    }

    fn add(&mut self, to: NodeId, classes: &FixedBitSet) {
        let node = &mut self.nodes[to as usize];
        if !classes.is_subset(&node.classes) {
            let mut gained = classes.clone();
            gained.difference_with(&node.classes);
            node.classes.union_with(&gained);
            node.fresh.union_with(&gained);
            self.wake(to);
        }
    }

    fn add_one(&mut self, to: NodeId, bit: usize) {
        let node = &mut self.nodes[to as usize];
        if !node.classes.contains(bit) {
            node.classes.grow_and_insert(bit);
            node.fresh.grow_and_insert(bit);
            self.wake(to);
        }
    }

    fn wake(&mut self, node: NodeId) {
        if !std::mem::replace(&mut self.nodes[node as usize].is_queued, true) {
            self.queue.push_back(node);
        }
    }

    fn bit(&mut self, class: Class) -> usize {
        *self.bits.entry(class).or_insert_with(|| {
            let (bit, mut above) = (self.allocated.len(), vec![class]);
            self.allocated.push(class);
            while let Some(class) = above.pop() {
                if !self.below[class.index()].contains(bit) {
                    self.below[class.index()].grow_and_insert(bit);
                    let facts = &self.program.classes()[class.index()];
                    above.extend(facts.parent.iter().chain(&facts.interfaces));
                }
            }
            bit
        })
    }

    fn shared(&mut self, key: Shared) -> NodeId {
        *self.shared.entry(key).or_insert_with(|| {
            self.nodes.push(Node::default());
            self.nodes.len() as NodeId - 1
        })
    }
}
