//! What one phase of a plan does with each row. [`render`](super::render) builds the operators that ask.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::machine::Machine;
use super::mirror::Mirror;
use super::plan::{Keyed, Node, NodeId, Plan, Register, Row, Source, Stage, Step, row};
use crate::language::tuning::position_in;

/// A row of a node.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tagged {
    pub node: u32,
    pub row: Row,
}

/// The number of a join's right side, and the columns by which the two sides meet.
pub type Key = [u32; 3];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// With its position in [`Phase::meetings`].
    Left(u32),
    /// Most rows of an analysis are in a set per key, so a right side with one more column has a compact index.
    Narrow,
    Wide,
}

/// One way in which a node's rows enter an index.
#[derive(PartialEq, Eq)]
pub struct Indexing {
    pub side: Side,
    right: u32,
    keyed: Keyed,
}

impl Indexing {
    #[inline]
    pub fn key(&self, of: &Row) -> Key {
        let column = |at: usize| self.keyed.key.get(at).map_or(0, |&column| of[column]);
        [self.right, column(0), column(1)]
    }

    #[inline]
    pub fn rest(&self, of: &Row) -> Row {
        row(self.keyed.rest.iter().map(|&column| of[column]))
    }
}

/// A stage, ready to run.
pub struct Runner {
    machine: RefCell<Machine>,
    /// The registers for the key, the left and the right of a join; or for the row of a scan.
    into: [Vec<Register>; 3],
    pub target: u32,
    pub subtracts: bool,
}

impl Runner {
    #[inline]
    pub fn run(&self, parts: [&[u32]; 3], emit: &mut dyn FnMut(Row)) {
        let mut machine = self.machine.borrow_mut();
        self.into.iter().zip(parts).for_each(|(into, columns)| machine.load(into, columns));
        machine.run(emit);
    }
}

/// What becomes of a node's rows.
#[derive(Default)]
pub struct Route {
    pub scans: Vec<Runner>,
    pub indexings: Vec<Indexing>,
    /// Only for the nodes that a phase makes up, to bring the rows of a join to the leader.
    pub rest_of_join: Option<Runner>,
    pub needs_oracle: bool,
    pub is_exported: bool,
    /// Whether this phase makes them distinct.
    pub is_distinct: bool,
    /// Whether its rows are there in the round that makes them, and not in the next.
    pub is_immediate: bool,
    pub width: usize,
    pub paced: Option<usize>,
}

pub struct Phase {
    /// By node.
    pub routes: Vec<Route>,
    /// The stages that run on each pair of a left side and a right side.
    pub meetings: Vec<Vec<Runner>>,
}

impl Phase {
    pub fn new(plan: &Plan, number: usize, is_shared: bool, mirror: &Rc<RefCell<Mirror>>) -> Self {
        let route = |node: &Node| Route { width: node.width, paced: node.paced, ..Route::default() };
        let mut phase = Self { routes: plan.nodes.iter().map(route).collect(), meetings: Vec::new() };
        let (mut rights, mut pairs) = (Vec::new(), Vec::new());
        let read_later = plan.phases[number + 1..].iter().flatten().flat_map(|&node| plan.nodes[node].reads());
        let exported: Vec<NodeId> = read_later.chain(plan.outputs.iter().copied()).collect();
        for &id in &plan.phases[number] {
            let node = &plan.nodes[id];
            phase.routes[id].is_distinct = node.distinct;
            phase.routes[id].is_exported = exported.contains(&id);
            // A join takes a round. What is added to its rows must take as long, or a correction would come too late.
            phase.routes[id].is_immediate =
                !node.distinct && node.stages.iter().all(|stage| matches!(stage.source, Source::Scan(..)));
            for stage in &node.stages {
                match &stage.source {
                    Source::Scan(read, _) => {
                        phase.routes[*read].needs_oracle |= stage.steps.iter().any(Step::needs_oracle);
                        phase.routes[*read].scans.push(runner(stage, id, mirror));
                    }
                    Source::Join { left, right, .. } => {
                        let (number, meeting) =
                            (position_in(&mut rights, right), position_in(&mut pairs, (left, right)));
                        phase.index(left, number, Side::Left(meeting as u32));
                        phase.index(right, number, if right.rest.len() <= 1 { Side::Narrow } else { Side::Wide });
                        phase.meetings.resize_with(pairs.len(), Vec::new);
                        let is_remote = is_shared && stage.steps.iter().any(Step::needs_oracle);
                        let runner = if is_remote { phase.split(stage, id, mirror) } else { runner(stage, id, mirror) };
                        phase.meetings[meeting].push(runner);
                    }
                }
            }
        }
        // An immediate node is worked on where the rows that it reads are.
        let mut open = plan.phases[number].clone();
        while let Some(id) = open.pop() {
            if phase.routes[id].is_immediate && phase.routes[id].needs_oracle {
                open.extend(
                    plan.nodes[id]
                        .reads()
                        .filter(|&read| !std::mem::replace(&mut phase.routes[read].needs_oracle, true)),
                );
            }
        }
        phase
    }

    pub fn has(&self, side: Side) -> bool {
        self.routes.iter().flat_map(|route| &route.indexings).any(|indexing| indexing.side == side)
    }

    /// The part of a join's stage that any worker can run. It leads to a new node, which has the rest.
    fn split(&mut self, stage: &Stage, target: NodeId, mirror: &Rc<RefCell<Mirror>>) -> Runner {
        let (near, far) = stage.split();
        let rest_of_join = Some(runner(
            &Stage { source: Source::Scan(self.routes.len(), near.output.clone()), ..far },
            target,
            mirror,
        ));
        self.routes.push(Route { rest_of_join, needs_oracle: true, ..Route::default() });
        runner(&near, self.routes.len() - 1, mirror)
    }

    fn index(&mut self, keyed: &Keyed, right: usize, side: Side) {
        position_in(
            &mut self.routes[keyed.node].indexings,
            Indexing { side, right: right as u32, keyed: keyed.clone() },
        );
    }
}

fn runner(stage: &Stage, target: NodeId, mirror: &Rc<RefCell<Mirror>>) -> Runner {
    let (into, subtracts) = match &stage.source {
        Source::Scan(_, into) => ([into, &[][..], &[]], false),
        Source::Join { left, into, subtracts, .. } => {
            let (key, rest) = into.split_at(left.key.len());
            let (left, right) = rest.split_at(left.rest.len());
            ([key, left, right], *subtracts)
        }
    };
    Runner {
        machine: RefCell::new(Machine::new(stage, mirror)),
        into: into.map(<[_]>::to_vec),
        target: target as u32,
        subtracts,
    }
}
