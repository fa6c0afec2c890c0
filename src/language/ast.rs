//! Rules as written. They print as crepe's syntax.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::mistake::{Location, SourceFile};

#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub at: Location,
}

#[derive(Clone)]
pub enum Term {
    Var(Name),
    Wildcard(Location),
    Number(u32, Location),
    Apply(Name, Vec<Term>),
}

#[derive(Clone)]
pub struct Atom {
    pub relation: Name,
    pub terms: Vec<Term>,
}

#[derive(Clone)]
pub enum Clause {
    Atom(Atom),
    Not(Atom),
    Let(Name, Term),
    Compare {
        left: Term,
        right: Term,
        equal: bool,
    },
    /// A function whose result is `bool`.
    Test(Term),
}

#[derive(Clone)]
pub struct Rule {
    /// From its head to its semicolon.
    pub at: Location,
    pub head: Atom,
    pub body: Vec<Clause>,
}

/// A hint on a column. It never changes what the rules mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mark {
    Plain,
    /// The relation is derived or read only for the values of this column that are asked about.
    Given,
    /// Rows that differ only in this column are held as one set.
    Many,
}

#[derive(Clone)]
pub struct Column {
    pub kind: Name,
    pub mark: Mark,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Input,
    Internal,
    Output,
}

#[derive(Clone)]
pub struct Relation {
    pub name: Name,
    pub role: Role,
    pub columns: Vec<Column>,
}

#[derive(Clone)]
pub struct Function {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub result: Name,
}

pub enum Item {
    Include { path: Name, prefix: Option<Name> },
    Refines(Name),
    GuidedBy(Name),
    Type(Name),
    Function(Function),
    Relation(Relation),
    Rule(Rule),
}

/// One algorithm: a rule file and all that it includes.
pub struct RuleSet {
    pub start: Location,
    /// The schema, the file itself, then what it includes.
    pub files: Vec<Arc<SourceFile>>,
    /// The first line of the file's opening comment.
    pub summary: String,
    /// The next coarser algorithm.
    pub refines: Option<Name>,
    /// The pre-analysis, which runs first and says where contexts pay.
    pub guide: Option<Name>,
    pub types: Vec<Name>,
    pub functions: Vec<Function>,
    pub relations: Vec<Relation>,
    pub rules: Vec<Rule>,
}

impl RuleSet {
    pub fn relation(&self, name: &str) -> Option<&Relation> {
        self.relations.iter().find(|relation| relation.name.text == name)
    }

    /// Where the relation is declared; for one that the rewriting made, the start of the file.
    pub fn place_of(&self, relation: &str) -> &Location {
        self.relation(relation).map_or(&self.start, |relation| &relation.name.at)
    }
}

impl Relation {
    /// Whether rules derive it, and only on demand.
    pub fn on_demand(&self) -> bool {
        self.role != Role::Input && self.columns.iter().any(|column| column.mark == Mark::Given)
    }
}

impl Rule {
    /// Every term, with those inside others.
    pub fn terms(&self) -> Vec<&Term> {
        let mut terms = self.head.terms.iter().collect_vec();
        for clause in &self.body {
            match clause {
                Clause::Atom(atom) | Clause::Not(atom) => terms.extend(&atom.terms),
                Clause::Let(_, term) | Clause::Test(term) => terms.push(term),
                Clause::Compare { left, right, .. } => terms.extend([left, right]),
            }
        }
        let mut next = 0;
        while let Some(term) = terms.get(next) {
            if let Term::Apply(_, arguments) = term {
                terms.extend(arguments);
            }
            next += 1;
        }
        terms
    }
}

impl Clause {
    pub fn atom(&self) -> Option<&Atom> {
        match self {
            Self::Atom(atom) | Self::Not(atom) => Some(atom),
            _ => None,
        }
    }
}

impl Term {
    pub fn at(&self) -> &Location {
        match self {
            Self::Var(name) | Self::Apply(name, _) => &name.at,
            Self::Wildcard(at) | Self::Number(_, at) => at,
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Var(name) => name.fmt(out),
            Self::Wildcard(_) => out.write_str("_"),
            Self::Number(number, _) => write!(out, "Position({number})"),
            Self::Apply(function, arguments) => write!(out, "{function}({})", arguments.iter().format(", ")),
        }
    }
}

impl fmt::Display for Atom {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}({})", self.relation, self.terms.iter().format(", "))
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Atom(atom) => atom.fmt(out),
            Self::Not(atom) => write!(out, "!{atom}"),
            Self::Let(name, term) => write!(out, "let {name} = {term}"),
            Self::Test(term) => write!(out, "({term})"),
            Self::Compare { left, right, equal } => {
                write!(out, "({left} {} {right})", if *equal { "==" } else { "!=" })
            }
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arrow = if self.body.is_empty() { "" } else { " <- " };
        write!(out, "{}{arrow}{};", self.head, self.body.iter().format(", "))
    }
}
