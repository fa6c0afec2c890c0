//! Rules with their names resolved. Clauses keep their written order.

use itertools::Itertools;

use crate::engine::run::schema::{self, FUNCTIONS, Function, INPUTS, Input, KINDS, Kind};
use crate::language::ast::{Atom, Clause, Mark, Relation, Role, Rule, RuleSet, Term};

/// A rule set, in its own order.
pub struct Plans {
    pub shapes: Vec<Shape>,
    pub rules: Vec<Plan>,
}

/// A relation.
pub struct Shape {
    pub kinds: Vec<Kind>,
    pub given: Vec<usize>,
    pub input: Option<Input>,
    /// Its rules start once those of all earlier stages are at their fixed point.
    pub stage: usize,
    /// The rules that derive it.
    pub rules: Vec<usize>,
    /// The sets of columns by which rules look it up.
    pub indexes: Vec<Vec<usize>>,
}

impl Shape {
    /// Whether it grows round by round, as opposed to being read or derived when a rule asks.
    pub fn has_rounds(&self) -> bool {
        self.input.is_none() && self.given.is_empty()
    }
}

/// A rule. It works on a frame of cells: the evidence, then the key that is asked about, then the variables.
pub struct Plan {
    pub head: usize,
    pub terms: Vec<Expression>,
    pub steps: Vec<Step>,
    /// How many cells of evidence it has: the row of each premise, and the key of each negation.
    pub evidence: usize,
    pub width: usize,
}

impl Plan {
    /// The steps that read a relation which is still growing.
    pub fn growing(&self) -> impl DoubleEndedIterator<Item = (usize, &Read)> {
        self.steps.iter().enumerate().filter_map(|(at, step)| Some((at, step.read().filter(|read| read.grows)?)))
    }
}

pub enum Step {
    Match(Read),
    Absent(Read),
    Let(usize, Expression),
    Compare { left: Expression, right: Expression, equal: bool },
}

impl Step {
    pub fn read(&self) -> Option<&Read> {
        match self {
            Self::Match(read) | Self::Absent(read) => Some(read),
            _ => None,
        }
    }
}

/// An atom of a rule's body.
pub struct Read {
    pub relation: usize,
    /// The columns whose values are known by now, and those values.
    pub columns: Vec<usize>,
    pub key: Vec<Expression>,
    /// Each column that binds a variable, with the variable's cell.
    pub binds: Vec<(usize, usize)>,
    /// One of [`Shape::indexes`]; `None` if every column is known.
    pub index: Option<usize>,
    /// Its first cell of evidence.
    pub evidence: usize,
    /// Whether the relation is still growing while this rule runs.
    pub grows: bool,
}

pub enum Expression {
    Cell(usize),
    Number(u32),
    Apply { function: Function, arguments: Vec<Expression>, makes_slot: bool },
}

impl Plans {
    pub fn new(rules: &RuleSet) -> Self {
        let mut shapes = rules.relations.iter().map(shape).collect_vec();
        assign_stages(rules, &mut shapes);
        let plan = |(number, rule): (usize, &Rule)| {
            let head = relation_of(rules, &rule.head);
            shapes[head].rules.push(number);
            Planner { rules, shapes: &mut shapes, head, cells: Vec::new(), evidence: 0 }.plan(rule)
        };
        Self { rules: rules.rules.iter().enumerate().map(plan).collect(), shapes }
    }
}

fn shape(relation: &Relation) -> Shape {
    Shape {
        kinds: relation.columns.iter().map(|column| schema::named(KINDS, &column.kind.text)).collect(),
        given: relation.columns.iter().positions(|column| column.mark == Mark::Given).collect(),
        input: (relation.role == Role::Input).then(|| schema::named(INPUTS, &relation.name.text)),
        stage: 0,
        rules: Vec::new(),
        indexes: Vec::new(),
    }
}

fn relation_of(rules: &RuleSet, atom: &Atom) -> usize {
    rules.relations.iter().position(|known| known.name.text == atom.relation.text).expect("the rules are checked")
}

/// Puts every relation in the earliest stage that it can have, so that rules without negation all run together.
fn assign_stages(rules: &RuleSet, shapes: &mut [Shape]) {
    let mut reads = Vec::new();
    for rule in &rules.rules {
        let head = relation_of(rules, &rule.head);
        for clause in &rule.body {
            let Some(read) = clause.atom().map(|atom| relation_of(rules, atom)) else { continue };
            // Neither a negation nor an answer that is given on demand can be taken back.
            let needs_all = matches!(clause, Clause::Not(_)) || !shapes[head].has_rounds();
            reads.push((head, read, usize::from(needs_all && shapes[read].has_rounds())));
        }
    }
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(head, read, gap) in &reads {
            let earliest = shapes[read].stage + gap;
            changed |= earliest > shapes[head].stage;
            shapes[head].stage = shapes[head].stage.max(earliest);
        }
    }
}

struct Planner<'a> {
    rules: &'a RuleSet,
    shapes: &'a mut [Shape],
    head: usize,
    /// The variable in each cell of the frame.
    cells: Vec<Option<&'a str>>,
    evidence: usize,
}

impl<'a> Planner<'a> {
    fn plan(mut self, rule: &'a Rule) -> Plan {
        let evidence = rule.body.iter().map(evidence_width).sum();
        self.cells = vec![None; evidence];
        self.cells.extend(self.shapes[self.head].given.iter().map(|&column| match &rule.head.terms[column] {
            Term::Var(name) => Some(name.text.as_str()),
            _ => None,
        }));
        let steps = rule.body.iter().map(|clause| self.step(clause)).collect();
        let terms = rule.head.terms.iter().map(|term| self.expression(term)).collect();
        Plan { head: self.head, terms, steps, evidence, width: self.cells.len() }
    }

    fn step(&mut self, clause: &'a Clause) -> Step {
        let step = match clause {
            Clause::Atom(atom) => Step::Match(self.read(atom)),
            Clause::Not(atom) => Step::Absent(self.read(atom)),
            Clause::Let(name, term) => match (self.cell(&name.text), self.expression(term)) {
                (Some(given), right) => Step::Compare { left: Expression::Cell(given), right, equal: true },
                (None, value) => Step::Let(self.bind(&name.text), value),
            },
            Clause::Compare { left, right, equal } => {
                Step::Compare { left: self.expression(left), right: self.expression(right), equal: *equal }
            }
            Clause::Test(term) => {
                Step::Compare { left: self.expression(term), right: Expression::Number(1), equal: true }
            }
        };
        self.evidence += evidence_width(clause);
        step
    }

    fn read(&mut self, atom: &'a Atom) -> Read {
        let (mut columns, mut key, mut binds) = (Vec::new(), Vec::new(), Vec::new());
        for (column, term) in atom.terms.iter().enumerate() {
            match term {
                Term::Wildcard(_) => {}
                Term::Var(name) if self.cell(&name.text).is_none() => binds.push((column, self.bind(&name.text))),
                known => {
                    columns.push(column);
                    key.push(self.expression(known));
                }
            }
        }
        let relation = relation_of(self.rules, atom);
        let (read, head) = (&self.shapes[relation], &self.shapes[self.head]);
        let grows = relation == self.head || read.has_rounds() && read.stage == head.stage;
        let indexes = &mut self.shapes[relation].indexes;
        let index = (columns.len() < atom.terms.len()).then(|| {
            indexes.iter().position(|known| *known == columns).unwrap_or_else(|| {
                indexes.push(columns.clone());
                indexes.len() - 1
            })
        });
        Read { relation, columns, key, binds, index, evidence: self.evidence, grows }
    }

    fn expression(&self, term: &Term) -> Expression {
        match term {
            Term::Var(name) => Expression::Cell(self.cell(&name.text).expect("the rules are checked")),
            Term::Number(number, _) => Expression::Number(*number),
            Term::Apply(name, arguments) => Expression::Apply {
                function: schema::named(FUNCTIONS, &name.text),
                arguments: arguments.iter().map(|argument| self.expression(argument)).collect(),
                makes_slot: name.text == "slot",
            },
            Term::Wildcard(_) => unreachable!("the rules are checked"),
        }
    }

    fn cell(&self, variable: &str) -> Option<usize> {
        self.cells.iter().position(|&known| known == Some(variable))
    }

    fn bind(&mut self, variable: &'a str) -> usize {
        self.cells.push(Some(variable));
        self.cells.len() - 1
    }
}

fn evidence_width(clause: &Clause) -> usize {
    match clause {
        Clause::Atom(_) => 1,
        Clause::Not(atom) => atom.terms.iter().filter(|term| !matches!(term, Term::Wildcard(_))).count(),
        _ => 0,
    }
}
