//! One fact of a trace, and what it rests on.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use itertools::Itertools;

use super::plan::Step;
use super::table::Proof;
use super::{Relation, RelationKind, Rule};
use crate::engine::run::schema::Kind;
use crate::program::{Class, Method, Role};

/// A row of a [`Relation`]. It prints as `Instantiated(Square)`.
#[derive(Clone, Copy)]
pub struct Fact<'t> {
    pub(super) relation: Relation<'t>,
    pub(super) row: u32,
}

/// A clause of the rule that gave a fact.
#[derive(Clone)]
pub enum Premise<'t> {
    /// This fact holds.
    Holds(Fact<'t>),
    /// No fact is like this one: `!Defines(Circle, draw, _)`.
    Absent(String),
    /// This condition, as the rule has it, is true.
    Condition(String),
}

/// Where an input fact comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Whereabouts {
    /// The method that it is in or about; none for a fact about a class or a global.
    pub method: Option<Method>,
    /// The source line, from 1.
    pub line: u32,
}

impl<'t> Fact<'t> {
    /// The relation that it belongs to.
    pub fn relation(self) -> Relation<'t> {
        self.relation
    }

    /// The name in each column.
    pub fn values(self) -> impl Iterator<Item = Rc<str>> {
        self.typed().map(move |(kind, id)| self.relation.trace.namer().name(kind, id))
    }

    /// The round that first derives it, from 1. Only a [`RelationKind::Derived`] has rounds.
    pub fn round(self) -> Option<u32> {
        self.proof().filter(|_| self.relation.kind() == RelationKind::Derived).map(|proof| proof.rank)
    }

    /// The rule that gave it, unless it is an input. If several did in the same round, the first.
    pub fn rule(self) -> Option<Rule<'t>> {
        self.proof().map(|proof| Rule { trace: self.relation.trace, index: proof.rule as usize })
    }

    /// What made [`Self::rule`] apply, in the rule's order. If several matches did, the first by name.
    pub fn premises(self) -> Vec<Premise<'t>> {
        let Some((proof, rule)) = self.proof().zip(self.rule()) else { return Vec::new() };
        let trace = self.relation.trace;
        let evidence = trace.tables[self.relation.index].evidence(proof);
        let premise = |(step, clause): (&Step, _)| match step {
            Step::Match(read) => {
                let relation = Relation { trace, index: read.relation };
                Some(Premise::Holds(Fact { relation, row: evidence[read.evidence] }))
            }
            Step::Absent(read) => {
                let value = |(column, &kind)| match read.columns.binary_search(&column) {
                    Ok(part) => trace.namer().name(kind, evidence[read.evidence + part]),
                    Err(_) => "_".into(),
                };
                let values = trace.plans.shapes[read.relation].kinds.iter().enumerate().map(value).join(", ");
                Some(Premise::Absent(format!("!{}({values})", Relation { trace, index: read.relation }.name())))
            }
            Step::Compare { .. } => Some(Premise::Condition(format!("{clause}"))),
            Step::Let(..) => None,
        };
        trace.plans.rules[rule.index].steps.iter().zip(&rule.written().body).filter_map(premise).collect()
    }

    /// The method that the value in a column is or belongs to, such as the caller for a site.
    pub fn method_at(self, column: usize) -> Option<Method> {
        let (kind, id) = self.typed().nth(column)?;
        self.relation.trace.namer().owner(kind, id)
    }

    /// The line of the site, variable, object, method or class in a column, if the input tells.
    pub fn line_at(self, column: usize) -> Option<u32> {
        let ((kind, id), trace) = (self.typed().nth(column)?, self.relation.trace);
        let line = match kind {
            Kind::Var | Kind::Site | Kind::Object => trace.namer().thing(kind, id).1,
            Kind::Method => trace.program().method_declaration(Method(id)).line,
            Kind::Class => trace.program().class_declaration(Class(id)).line,
            _ => 0,
        };
        (line > 0).then_some(line)
    }

    /// Whether it, or one of its premises, names a method of the input or something in one.
    pub fn concerns_application(self) -> bool {
        let program = self.relation.trace.program();
        let names_own = |fact: Self| {
            let mut methods = (0..fact.cells().len()).filter_map(|column| fact.method_at(column));
            methods.any(|method| program.role(method) == Role::Application)
        };
        names_own(self) || self.premises().iter().filter_map(Premise::fact).any(names_own)
    }

    /// The statement or the declaration that an input fact stands for, if the input tells its line.
    pub fn whereabouts(self) -> Option<Whereabouts> {
        if self.relation.kind() != RelationKind::Input {
            return None;
        }
        let statement = || {
            let (method, rest) = (self.method_at(0)?, self.cells().get(1..)?);
            let body = self.relation.trace.namer().body(method);
            let line = body.statement_line(self.relation.name(), rest)?;
            Some(Whereabouts { method: Some(method), line })
        };
        let of_kind = |wanted: Kind| {
            let column = self.typed().position(|(kind, _)| kind == wanted)?;
            let method = self.method_at(column);
            // A variable that the source does not declare stands for its method.
            let line =
                self.line_at(column).or_else(|| Some(self.relation.trace.program().method_declaration(method?).line));
            Some(Whereabouts { method, line: line.unwrap_or(0) })
        };
        let narrowest_first = [Kind::Site, Kind::Var, Kind::Method, Kind::Class];
        statement().or_else(|| narrowest_first.into_iter().find_map(of_kind)).filter(|found| found.line > 0)
    }

    pub(super) fn cells(self) -> &'t [u32] {
        self.relation.trace.tables[self.relation.index].row(self.row)
    }

    fn typed(self) -> impl Iterator<Item = (Kind, u32)> {
        self.relation.trace.plans.shapes[self.relation.index].kinds.iter().copied().zip(self.cells().iter().copied())
    }

    fn proof(self) -> Option<Proof> {
        self.relation.trace.tables[self.relation.index].proof(self.row)
    }
}

impl<'t> Premise<'t> {
    /// The fact, unless it is a negation or a condition.
    pub fn fact(&self) -> Option<Fact<'t>> {
        if let Self::Holds(fact) = self { Some(*fact) } else { None }
    }
}

impl PartialEq for Fact<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.relation.index, self.row) == (other.relation.index, other.row)
    }
}

impl Eq for Fact<'_> {}

impl Hash for Fact<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.relation.index, self.row).hash(state);
    }
}

impl fmt::Display for Fact<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}({})", self.relation.name(), self.values().format(", "))
    }
}

impl fmt::Display for Premise<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Holds(fact) => fact.fmt(out),
            Self::Absent(text) | Self::Condition(text) => out.write_str(text),
        }
    }
}
