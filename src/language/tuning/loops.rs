//! Planned rules as nested loops over the engine's tables. The build prints these as Rust, and
//! the interpreter runs them as they are.

use std::collections::BTreeSet;

/// A variable of one [`Nest`]. It is assigned in one place, and holds an id or a set.
pub type Register = usize;

/// Clauses name tables, inputs and so on by their positions in these lists.
#[derive(Default)]
pub struct Loops {
    pub tables: Vec<Table>,
    pub on_demand: Vec<OnDemand>,
    pub inputs: Vec<Input>,
    pub functions: Vec<String>,
    /// Those of `functions` that a [`Clause::Preimage`] has.
    pub inverted: BTreeSet<usize>,
    pub indexes: Vec<Index>,
    pub memos: Vec<MemoShape>,
    /// Earliest first.
    pub strata: Vec<Stratum>,
}

pub struct Table {
    pub name: String,
    /// How many columns are not `Many`.
    pub width: usize,
    pub has_set: bool,
    pub output: bool,
}

/// A relation that is derived for one key at a time. A nest's first registers hold the key.
pub struct OnDemand {
    pub name: String,
    pub keys: usize,
    pub width: usize,
    pub has_set: bool,
    pub once: Vec<Nest>,
    /// These run on each row of the answer. The registers after the key hold it, and its `Many` column's element.
    pub closing: Vec<Nest>,
    /// The closing nests do not read the key, so answers can share what they find.
    pub is_reachability: bool,
    /// The key is a class and a selector, and a class that does not define that has its parent's answer.
    pub is_inherited: bool,
}

#[derive(PartialEq)]
pub struct Input {
    pub name: String,
    /// The positions of the columns that are not `Given`.
    pub columns: Vec<usize>,
}

#[derive(PartialEq)]
pub struct Index {
    pub table: usize,
    pub columns: Vec<usize>,
}

#[derive(Clone, Copy)]
pub enum MemoShape {
    /// Keeps the elements for which the body finds something.
    Filter { keys: usize },
    /// The set of what the body yields.
    Image { keys: usize },
    /// A set for each row that the body yields.
    Split { keys: usize, width: usize },
}

/// Tables that grow together.
pub struct Stratum {
    /// The rules that read none of them.
    pub once: Vec<Nest>,
    /// In each round, each table in turn is sealed, and its batch sets off these rules.
    pub rounds: Vec<(usize, Vec<Nest>)>,
}

impl Stratum {
    pub fn is_recursive(&self) -> bool {
        self.rounds.iter().any(|(_, nests)| !nests.is_empty())
    }
}

/// One way to run one rule.
pub struct Nest {
    /// What each register stands for.
    pub registers: Vec<String>,
    pub body: Body,
}

/// Each clause runs the rest for each of its matches.
pub struct Body {
    pub clauses: Vec<Clause>,
    pub end: End,
}

pub enum End {
    Insert {
        table: usize,
        row: Vec<Register>,
        set: Option<Register>,
    },
    /// Adds to the answer of an on-demand relation or a memo.
    Yield {
        row: Vec<Register>,
        element: Option<Register>,
    },
    /// Ends a search.
    Found,
}

pub enum Clause {
    Read { rows: Rows, row: Vec<Register>, set: Option<Register> },
    Absent(Body),
    Number { to: Register, number: u32 },
    Apply { to: Register, function: usize, arguments: Vec<Register> },
    Test { function: usize, arguments: Vec<Register> },
    Compare { left: Register, right: Register, equal: bool },
    Singleton { to: Register, element: Register },
    Elements { to: Register, set: Register },
    Contains { set: Register, element: Register },
    Intersect { to: Register, sets: [Register; 2] },
    Pack { to: Register, set: Register },
    Unpack { to: Register, hub: Register },
    Parts { to: Register, hub: Register },
    Undivided { hub: Register },
    Preimage { to: Register, set: Register, target: Register, function: usize },
    Memo(Box<Memo>),
}

pub enum Rows {
    Input { input: usize, key: Vec<Register> },
    OnDemand { relation: usize, key: Vec<Register> },
    Batch { table: usize },
    All { table: usize },
    Get { table: usize, key: Vec<Register> },
    Find { index: usize, key: Vec<Register> },
}

/// Runs `body` on each `element` of `set`, and goes on with each `row` and `result` that this gives.
pub struct Memo {
    pub memo: usize,
    pub set: Register,
    pub key: Vec<Register>,
    pub element: Register,
    pub body: Body,
    pub row: Vec<Register>,
    pub result: Register,
    pub alike: Option<Alike>,
}

/// For which elements a memo's body does the same.
pub enum Alike {
    /// Classes or values that inherit the selector from one class.
    Heirs { selector: Register, are_values: bool },
    /// Values whose classes are all in the answer of an on-demand relation, or all outside.
    Members { relation: usize, key: Vec<Register> },
}

impl Loops {
    /// The inputs and the functions that the rules use.
    pub fn uses(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().map(|input| &input.name).chain(&self.functions).map(String::as_str)
    }
}
