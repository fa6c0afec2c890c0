//! Rules with flat steps, in the order in which they run.

use std::collections::{BTreeMap, BTreeSet};

use crate::language::ast::Mark;
use crate::language::strata::Strata;

pub type Var = String;

/// Where a relation's rows come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// The facts, read in place.
    Input,
    /// A memoised function of the `Given` columns.
    OnDemand,
    /// A table that rules fill.
    Table,
}

#[derive(Clone)]
pub struct Relation {
    pub source: Source,
    pub marks: Vec<Mark>,
    pub output: bool,
    /// Whether a column is a call site.
    pub has_site: bool,
}

impl Relation {
    pub fn table(marks: Vec<Mark>) -> Self {
        Self { source: Source::Table, marks, output: false, has_site: false }
    }

    pub fn count(&self, mark: Mark) -> usize {
        self.marks.iter().filter(|&&other| other == mark).count()
    }

    /// The entries of `row` whose columns have `mark`.
    pub fn pick<'a, T>(&'a self, mark: Mark, row: &'a [T]) -> impl Iterator<Item = &'a T> {
        row.iter().zip(&self.marks).filter(move |&(_, &other)| other == mark).map(|(entry, _)| entry)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Atom {
    pub relation: String,
    /// Every column has a variable; a wildcard's is used nowhere else.
    pub vars: Vec<Var>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    Read(Atom),
    Absent(Atom),
    Let {
        var: Var,
        value: Value,
    },
    Compare {
        left: Var,
        right: Var,
        equal: bool,
    },
    Test(Value),
    /// Gives a set a number, its hub, so that it can stand in an ordinary column.
    Pack {
        hub: Var,
        set: Var,
    },
    /// The reverse. If `set` is bound already, the two are intersected.
    Unpack {
        hub: Var,
        set: Var,
    },
    /// Goes on with each part of a large hub. Large sets that differ a little share most parts.
    Divide {
        hub: Var,
        part: Var,
    },
    /// Goes on only if the hub has no parts.
    Undivided(Var),
    /// Goes on with each element of a set in turn.
    Expand(Var),
    /// Keeps the elements of `set` that the function maps into the set `target`.
    Preimage {
        set: Var,
        function: String,
        target: Var,
    },
    /// Steps that run once for each element of a set, and are remembered for the whole set.
    Memo(Memo),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Value {
    Number(u32),
    Copy(Var),
    Apply(String, Vec<Var>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Memo {
    pub set: Var,
    /// What else the steps read.
    pub keys: Vec<Var>,
    pub steps: Vec<Step>,
    /// What later steps read, one row at a time.
    pub outputs: Vec<Var>,
    /// What later steps read as a set: `set` itself, narrowed, or a variable that the steps bind.
    pub carried: Var,
}

impl Step {
    pub fn atom(&self) -> Option<&Atom> {
        match self {
            Self::Read(atom) | Self::Absent(atom) => Some(atom),
            _ => None,
        }
    }

    pub fn vars(&self) -> Vec<&Var> {
        match self {
            Self::Read(atom) | Self::Absent(atom) => atom.vars.iter().collect(),
            Self::Let { var, value } => value.vars().iter().chain([var]).collect(),
            Self::Compare { left, right, .. } => vec![left, right],
            Self::Test(value) => value.vars().iter().collect(),
            Self::Pack { hub, set } | Self::Unpack { hub, set } => vec![hub, set],
            Self::Divide { hub, part } => vec![hub, part],
            Self::Preimage { set, target, .. } => vec![set, target],
            Self::Expand(var) | Self::Undivided(var) => vec![var],
            Self::Memo(memo) => memo.steps.iter().flat_map(Self::vars).collect(),
        }
    }

    pub fn rename_vars(&mut self, rename: &mut dyn FnMut(&Var) -> Var) {
        let vars: Vec<&mut Var> = match self {
            Self::Read(atom) | Self::Absent(atom) => atom.vars.iter_mut().collect(),
            Self::Let { var, value } => value.vars_mut().iter_mut().chain([var]).collect(),
            Self::Test(value) => value.vars_mut().iter_mut().collect(),
            Self::Compare { left: one, right: other, .. }
            | Self::Pack { hub: one, set: other }
            | Self::Unpack { hub: one, set: other }
            | Self::Divide { hub: one, part: other }
            | Self::Preimage { set: one, target: other, .. } => vec![one, other],
            Self::Expand(var) | Self::Undivided(var) => vec![var],
            Self::Memo(Memo { set, keys, steps, outputs, carried }) => {
                steps.iter_mut().for_each(|step| step.rename_vars(rename));
                keys.iter_mut().chain(outputs).chain([set, carried]).collect()
            }
        };
        vars.into_iter().for_each(|var| *var = rename(var));
    }

    /// The relations that the step reads.
    pub fn reads(&self) -> Vec<&str> {
        match self {
            Self::Memo(memo) => memo.steps.iter().flat_map(Self::reads).collect(),
            _ => self.atom().map(|atom| atom.relation.as_str()).into_iter().collect(),
        }
    }
}

impl Value {
    pub fn vars(&self) -> &[Var] {
        match self {
            Self::Number(_) => &[],
            Self::Copy(var) => std::slice::from_ref(var),
            Self::Apply(_, arguments) => arguments,
        }
    }

    fn vars_mut(&mut self) -> &mut [Var] {
        match self {
            Self::Number(_) => &mut [],
            Self::Copy(var) => std::slice::from_mut(var),
            Self::Apply(_, arguments) => arguments,
        }
    }
}

pub fn vars_of(steps: &[Step]) -> BTreeSet<Var> {
    steps.iter().flat_map(Step::vars).cloned().collect()
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    pub head: Atom,
    pub steps: Vec<Step>,
}

impl Rule {
    pub fn rename_vars(&mut self, rename: &mut dyn FnMut(&Var) -> Var) {
        self.steps.iter_mut().for_each(|step| step.rename_vars(rename));
        self.head.vars.iter_mut().for_each(|var| *var = rename(var));
    }

    /// Renames the relations for which `renamed` has a name, except in memos, which read nothing that planning makes.
    pub fn rename_relations(&mut self, renamed: impl Fn(&str) -> Option<String>) {
        let read = self.steps.iter_mut().filter_map(|step| match step {
            Step::Read(atom) | Step::Absent(atom) => Some(atom),
            _ => None,
        });
        for atom in read.chain([&mut self.head]) {
            if let Some(name) = renamed(&atom.relation) {
                atom.relation = name;
            }
        }
    }
}

#[derive(Default)]
pub struct Program {
    pub relations: BTreeMap<String, Relation>,
    pub rules: Vec<Rule>,
}

impl Program {
    pub fn strata(&self) -> Strata {
        Strata::new(
            self.rules.iter().flat_map(|rule| {
                rule.steps.iter().flat_map(Step::reads).map(|read| (rule.head.relation.as_str(), read))
            }),
        )
    }

    /// The program without what none of `wanted` depends on.
    pub fn needed_for<'a>(&'a self, wanted: impl Iterator<Item = &'a str>) -> Self {
        let used = self.read_by(wanted.collect(), |_| true);
        Self {
            relations: used.iter().map(|&name| (name.to_owned(), self.relations[name].clone())).collect(),
            rules: self.rules.iter().filter(|rule| used.contains(&*rule.head.relation)).cloned().collect(),
        }
    }

    /// The relations that `start` reads, directly or through those that `through` accepts.
    pub fn read_by<'a>(&'a self, start: Vec<&'a str>, through: impl Fn(&Relation) -> bool) -> BTreeSet<&'a str> {
        let (mut found, mut open) = (BTreeSet::new(), start);
        while let Some(name) = open.pop() {
            if found.insert(name) && through(&self.relations[name]) {
                let rules = self.rules.iter().filter(|rule| rule.head.relation == name);
                open.extend(rules.flat_map(|rule| &rule.steps).flat_map(Step::reads));
            }
        }
        found
    }

    /// If `step` reads the relation that the on-demand `head` defines, for the same `Given` values.
    pub fn reads_own_answer(&self, head: &Atom, step: &Step) -> bool {
        let relation = &self.relations[&head.relation];
        matches!(step, Step::Read(atom) if atom.relation == head.relation
            && relation.source == Source::OnDemand
            && relation.pick(Mark::Given, &atom.vars).eq(relation.pick(Mark::Given, &head.vars)))
    }
}

/// How a bound variable is held.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Held {
    One,
    Set,
}

pub type Bindings = BTreeMap<Var, Held>;
