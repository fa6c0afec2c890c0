//! A rule set as a dataflow, in a form that can be sent to other processes.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::language::tuning::ir;

/// The most columns that a collection can have.
pub const WIDTH: usize = 8;
/// The most columns by which a join finds its rows. It compares any further ones afterwards.
pub const KEY_WIDTH: usize = 2;

/// Unused columns are 0.
pub type Row = [u32; WIDTH];
/// A variable of a rule.
pub type Register = usize;
/// An index into [`Plan::nodes`].
pub type NodeId = usize;

/// The node with one empty row, which sets a dataflow off.
pub const START: NodeId = 0;
/// The node that says how the answers to questions differ from the first ones given. See [`correction`].
pub const CORRECTIONS: NodeId = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Plan {
    pub nodes: Vec<Node>,
    /// Each phase runs to its fixed point before the next starts.
    pub phases: Vec<Vec<NodeId>>,
    pub outputs: Vec<NodeId>,
    pub questions: Vec<Question>,
    pub functions: Vec<String>,
}

/// A collection: a relation, or the matches of a rule's first clauses.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Node {
    pub stages: Vec<Stage>,
    pub width: usize,
    pub distinct: bool,
    /// The column whose values each get a round to start in: see [`Pacer`](super::pacer::Pacer).
    pub paced: Option<usize>,
}

/// Runs `steps` on each row of the source, and adds the `output` registers to its node.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stage {
    pub source: Source,
    pub steps: Vec<Step>,
    pub output: Vec<Register>,
    pub registers: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Source {
    /// Loads a node's columns into these registers.
    Scan(NodeId, Vec<Register>),
    /// Loads the key of a pair of rows, then the rest of the left one, then the rest of the right one.
    Join { left: Keyed, right: Keyed, into: Vec<Register>, subtracts: bool },
}

/// A collection that is indexed by some of its columns.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Keyed {
    pub node: NodeId,
    pub key: Vec<usize>,
    pub rest: Vec<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Step {
    Constant {
        to: Register,
        value: u32,
    },
    Copy {
        to: Register,
        from: Register,
    },
    Compare {
        left: Register,
        right: Register,
        equal: bool,
    },
    ClassOf {
        to: Register,
        value: Register,
    },
    Member {
        set: Register,
        element: Register,
        wanted: bool,
    },
    /// Without a register for its result, the function is a test.
    Apply {
        function: usize,
        arguments: Vec<Register>,
        to: Option<Register>,
    },
    /// Goes on with each row of the answer.
    Ask {
        question: usize,
        key: Vec<Register>,
        to: Vec<Register>,
    },
}

impl Step {
    /// Whether only the worker that has the program can run it.
    pub fn needs_oracle(&self) -> bool {
        matches!(self, Self::Apply { .. } | Self::Ask { .. })
    }

    /// Those that it reads, and those that it writes.
    fn registers(&self) -> (Vec<Register>, Vec<Register>) {
        match self.clone() {
            Self::Constant { to, .. } => (Vec::new(), vec![to]),
            Self::Copy { to, from } | Self::ClassOf { to, value: from } => (vec![from], vec![to]),
            Self::Compare { left, right, .. } | Self::Member { set: left, element: right, .. } => {
                (vec![left, right], Vec::new())
            }
            Self::Apply { arguments, to, .. } => (arguments, to.into_iter().collect()),
            Self::Ask { key, to, .. } => (key, to),
        }
    }
}

/// A way to read something that is no collection.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub subject: Subject,
    pub columns: Vec<Use>,
    /// The answer is then one empty row if nothing matches, and else none.
    pub negated: bool,
    /// Which edits can change the answer, if any can.
    pub changed_by: Option<Edits>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subject {
    Input(String),
    OnDemand(String),
    /// A function's arguments and its result.
    Function(String),
    /// All ids of a type.
    Every(String),
}

impl Subject {
    pub fn of(program: &ir::Program, relation: &str) -> Self {
        match (program.relations[relation].source, relation.strip_prefix("every_")) {
            (ir::Source::Input, Some(kind)) => Self::Every(kind.to_owned()),
            (ir::Source::Input, None) => Self::Input(relation.to_owned()),
            _ => Self::OnDemand(relation.to_owned()),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Use {
    /// It is in the key, and the subject is looked up by it.
    Given,
    /// It is in the key, and rows must have it.
    Matched,
    Wanted,
    /// The answer is one row, with a number for the set of this column's values.
    WantedAsSet,
    Ignored,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Edits {
    /// Those to the body that the key starts with.
    Body,
    /// Those to the hierarchy, or to which methods there are.
    Classes,
    /// Those that change the guide's advice for the site that the key starts with.
    Templates,
    All,
}

/// How many columns of a correction come before those of the answer.
pub const CORRECTION_HEAD: usize = KEY_WIDTH + 1;

/// A row of [`CORRECTIONS`]: the start of the key, the question, the rest of the key, and a row of the answer.
pub fn correction(question: usize, key: &[u32], answer: &[u32]) -> Row {
    let (start, rest) = key.split_at(key.len().min(KEY_WIDTH));
    let start = start.iter().copied().chain(std::iter::repeat(0)).take(KEY_WIDTH);
    row(start.chain([question as u32]).chain(rest.iter().chain(answer).copied()))
}

#[inline]
pub fn row(columns: impl IntoIterator<Item = u32>) -> Row {
    let mut row = Row::default();
    row.iter_mut().zip(columns).for_each(|(column, value)| *column = value);
    row
}

impl Node {
    /// The nodes that it reads.
    pub fn reads(&self) -> impl Iterator<Item = NodeId> {
        self.stages.iter().flat_map(|stage| match &stage.source {
            Source::Scan(node, _) => vec![*node],
            Source::Join { left, right, .. } => vec![left.node, right.node],
        })
    }
}

impl Stage {
    /// The part that any worker can run, and the rest. The first puts out what the second reads.
    pub fn split(&self) -> (Self, Self) {
        let (near, far) = self.steps.split_at(self.steps.iter().take_while(|step| !step.needs_oracle()).count());
        let written: Vec<Register> = far.iter().flat_map(|step| step.registers().1).collect();
        let read = far.iter().flat_map(|step| step.registers().0).chain(self.output.iter().copied());
        let output = read.filter(|register| !written.contains(register)).unique().collect();
        (Self { steps: near.to_vec(), output, ..self.clone() }, Self { steps: far.to_vec(), ..self.clone() })
    }
}
