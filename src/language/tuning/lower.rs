//! Turns a rule's steps into loop clauses: chooses each lookup and memo, and takes sets apart where it must.

use std::collections::HashMap;

use itertools::Itertools;

use super::ir::{self, Atom, Held, Program, Rule, Source, Step, Value, Var};
use super::loops::{Alike, Body, Clause, End, Index, Input, Loops, Memo, MemoShape, Nest, Register, Rows};
use super::{position_in, shapes};
use crate::language::ast::Mark;

pub struct Lowering<'a> {
    pub program: &'a Program,
    pub loops: Loops,
    /// The position of each table and on-demand relation in its list.
    pub numbers: HashMap<&'a str, usize>,
}

impl<'a> Lowering<'a> {
    /// Runs `rule`, on the latest batch of the table at step `trigger` if there is one.
    pub fn rule(&mut self, Rule { head, steps }: &'a Rule, trigger: Option<usize>) -> Nest {
        let (relation, table) = (&self.program.relations[&head.relation], self.numbers[head.relation.as_str()]);
        self.nest(|writer| {
            if let Some(atom) = trigger.and_then(|at| steps[at].atom()) {
                writer.read(atom, true);
            }
            steps.iter().enumerate().filter(|&(at, _)| Some(at) != trigger).for_each(|(_, step)| writer.step(step));
            let row = writer.elements(relation.pick(Mark::Plain, &head.vars));
            End::Insert { table, row, set: relation.pick(Mark::Many, &head.vars).next().map(|var| writer.set(var)) }
        })
    }

    /// Runs `rule` for one key. If it `closes` the answer, its first step reads one row of that.
    pub fn on_demand(&mut self, Rule { head, steps }: &'a Rule, closes: bool) -> Nest {
        let relation = &self.program.relations[&head.relation];
        self.nest(|writer| {
            let own = steps.first().filter(|_| closes).and_then(Step::atom).map_or(&[][..], |atom| &atom.vars);
            let key = relation.pick(Mark::Given, &head.vars);
            let passed = key.chain(relation.pick(Mark::Plain, own)).chain(relation.pick(Mark::Many, own)).collect_vec();
            for (register, var) in writer.registers(passed.iter().copied()).into_iter().zip(passed) {
                writer.bind(var, register);
            }
            steps.iter().skip(closes.into()).for_each(|step| writer.step(step));
            let row = writer.elements(relation.pick(Mark::Plain, &head.vars));
            End::Yield { row, element: relation.pick(Mark::Many, &head.vars).next().map(|var| writer.element(var)) }
        })
    }

    fn nest(&mut self, write: impl FnOnce(&mut Writer<'_, 'a>) -> End) -> Nest {
        let mut writer = Writer { lowering: self, registers: Vec::new(), bound: HashMap::new(), clauses: Vec::new() };
        let body = writer.body(write);
        Nest { registers: writer.registers, body }
    }
}

struct Writer<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    registers: Vec<String>,
    bound: HashMap<&'a Var, (Register, Held)>,
    clauses: Vec<Clause>,
}

impl<'a> Writer<'_, 'a> {
    /// The clauses that `write` adds. What they bind is not seen outside them.
    fn body(&mut self, write: impl FnOnce(&mut Self) -> End) -> Body {
        let (bound, outer) = (self.bound.clone(), std::mem::take(&mut self.clauses));
        let end = write(self);
        self.bound = bound;
        Body { clauses: std::mem::replace(&mut self.clauses, outer), end }
    }

    fn step(&mut self, step: &'a Step) {
        match step {
            Step::Read(atom) => self.read(atom, false),
            Step::Absent(atom) => {
                atom.vars.iter().for_each(|var| self.expand(var));
                let search = self.body(|inner| {
                    inner.read(atom, false);
                    End::Found
                });
                self.clauses.push(Clause::Absent(search));
            }
            Step::Let { var, value } => {
                self.expand(var);
                let register = match value {
                    &Value::Number(number) => self.assign(var, |to| Clause::Number { to, number }),
                    Value::Copy(other) => self.element(other),
                    Value::Apply(name, arguments) => {
                        let (function, arguments) = (self.function(name), self.elements(arguments));
                        self.assign(var, |to| Clause::Apply { to, function, arguments })
                    }
                };
                self.bind(var, register);
            }
            Step::Compare { left, right, equal } => {
                let (left, right) = (self.element(left), self.element(right));
                self.clauses.push(Clause::Compare { left, right, equal: *equal });
            }
            Step::Test(value) => {
                let Value::Apply(name, arguments) = value else { unreachable!("only a function gives a `bool`") };
                let (function, arguments) = (self.function(name), self.elements(arguments));
                self.clauses.push(Clause::Test { function, arguments });
            }
            Step::Pack { hub, set } => {
                let set = self.set(set);
                let unpacked = self.clauses.iter().find_map(|clause| match *clause {
                    Clause::Unpack { to, hub } if to == set => Some(hub),
                    _ => None,
                });
                let register = unpacked.unwrap_or_else(|| self.assign(hub, |to| Clause::Pack { to, set }));
                self.bound.insert(hub, (register, Held::One));
            }
            Step::Unpack { hub, set } => {
                let hub = self.element(hub);
                let found = self.assign(set, |to| Clause::Unpack { to, hub });
                self.bind_set(set, found);
            }
            Step::Divide { hub, part } => {
                let hub = self.element(hub);
                self.rebind(part, Held::One, |to| Clause::Parts { to, hub });
            }
            Step::Undivided(hub) => {
                let hub = self.element(hub);
                self.clauses.push(Clause::Undivided { hub });
            }
            Step::Preimage { set: var, function, target } => {
                let (set, target, function) = (self.set(var), self.set(target), self.function(function));
                self.lowering.loops.inverted.insert(function);
                self.rebind(var, Held::Set, |to| Clause::Preimage { to, set, target, function });
            }
            Step::Expand(set) => self.expand(set),
            Step::Memo(memo) => self.memo(memo),
        }
    }

    /// Reads the rows that match what is bound: those of the table's batch, or all by the best lookup.
    fn read(&mut self, atom: &'a Atom, is_batch: bool) {
        let (name, relation) = (atom.relation.as_str(), &self.lowering.program.relations[&atom.relation]);
        let key = self.elements(relation.pick(Mark::Given, &atom.vars));
        let columns = relation.pick(Mark::Plain, &atom.vars).collect_vec();
        columns.iter().for_each(|var| self.expand(var));
        let mut matched = Vec::new();
        let rows = match relation.source {
            Source::Input => {
                let columns = relation.marks.iter().positions(|&mark| mark == Mark::Plain).collect();
                let input = position_in(&mut self.lowering.loops.inputs, Input { name: name.to_owned(), columns });
                Rows::Input { input, key }
            }
            Source::OnDemand => Rows::OnDemand { relation: self.lowering.numbers[name], key },
            Source::Table if is_batch => Rows::Batch { table: self.lowering.numbers[name] },
            Source::Table => {
                matched.extend(columns.iter().positions(|var| self.bound.contains_key(var)));
                let (table, key) = (self.lowering.numbers[name], self.elements(matched.iter().map(|&at| columns[at])));
                if key.len() == columns.len() {
                    Rows::Get { table, key }
                } else if key.is_empty() {
                    Rows::All { table }
                } else {
                    let index =
                        position_in(&mut self.lowering.loops.indexes, Index { table, columns: matched.clone() });
                    Rows::Find { index, key }
                }
            }
        };
        let many = relation.pick(Mark::Many, &atom.vars).next();
        let (row, set) = (self.registers(columns.iter().copied()), many.map(|var| self.register(var)));
        self.clauses.push(Clause::Read { rows, row: row.clone(), set });
        (0..row.len()).filter(|at| !matched.contains(at)).for_each(|at| self.bind(columns[at], row[at]));
        if let Some((var, set)) = many.zip(set) {
            self.bind_set(var, set);
        }
    }

    fn memo(&mut self, memo: &'a ir::Memo) {
        let ir::Memo { set: var, keys, steps, outputs, carried } = memo;
        let (key, set, element) = (self.elements(keys), self.set(var), self.register(var));
        let heirs = shapes::asks_heir(self.lowering.program, memo)
            .map(|(selector, are_values)| Alike::Heirs { selector: self.element(selector), are_values });
        let alike = heirs.or_else(|| {
            let (name, key) = shapes::tests_membership(self.lowering.program, memo)?;
            Some(Alike::Members { relation: self.lowering.numbers[name], key: self.elements(key) })
        });
        let shape = match outputs.len() {
            0 if carried == var => MemoShape::Filter { keys: key.len() },
            0 => MemoShape::Image { keys: key.len() },
            width => MemoShape::Split { keys: key.len(), width },
        };
        let body = self.body(|inner| {
            inner.bound.insert(var, (element, Held::One));
            steps.iter().for_each(|step| inner.step(step));
            match shape {
                MemoShape::Filter { .. } => End::Found,
                _ => End::Yield { row: inner.elements(outputs), element: Some(inner.element(carried)) },
            }
        });
        let (memo, row) = (self.lowering.loops.memos.len(), self.registers(outputs));
        self.lowering.loops.memos.push(shape);
        self.bound.extend(outputs.iter().zip(&row).map(|(var, &register)| (var, (register, Held::One))));
        self.rebind(carried, Held::Set, |result| {
            Clause::Memo(Box::new(Memo { memo, set, key, element, body, row, result, alike }))
        });
    }

    /// Gives `var` the value in `register`, or checks that it has it.
    fn bind(&mut self, var: &'a Var, register: Register) {
        match self.bound.get(var) {
            None => _ = self.bound.insert(var, (register, Held::One)),
            Some(&(known, _)) => self.clauses.push(Clause::Compare { left: register, right: known, equal: true }),
        }
    }

    /// Keeps the values of `var` that are in `set`.
    fn bind_set(&mut self, var: &'a Var, set: Register) {
        match self.bound.get(var) {
            None => _ = self.bound.insert(var, (set, Held::Set)),
            Some(&(element, Held::One)) => self.clauses.push(Clause::Contains { set, element }),
            Some(&(known, Held::Set)) => self.rebind(var, Held::Set, |to| Clause::Intersect { to, sets: [known, set] }),
        }
    }

    fn rebind(&mut self, var: &'a Var, held: Held, clause: impl FnOnce(Register) -> Clause) {
        let register = self.assign(var, clause);
        self.bound.insert(var, (register, held));
    }

    /// Adds a clause that fills a new register, which is named after `var`.
    fn assign(&mut self, var: &Var, clause: impl FnOnce(Register) -> Clause) -> Register {
        let register = self.register(var);
        self.clauses.push(clause(register));
        register
    }

    fn register(&mut self, var: &Var) -> Register {
        self.registers.push(var.clone());
        self.registers.len() - 1
    }

    fn registers(&mut self, vars: impl IntoIterator<Item = &'a Var>) -> Vec<Register> {
        vars.into_iter().map(|var| self.register(var)).collect()
    }

    /// If `var` is held as a set, goes on with each of its elements.
    fn expand(&mut self, var: &'a Var) {
        if let Some(&(set, Held::Set)) = self.bound.get(var) {
            self.rebind(var, Held::One, |to| Clause::Elements { to, set });
        }
    }

    fn element(&mut self, var: &'a Var) -> Register {
        self.expand(var);
        self.bound[var].0
    }

    fn elements(&mut self, vars: impl IntoIterator<Item = &'a Var>) -> Vec<Register> {
        vars.into_iter().map(|var| self.element(var)).collect()
    }

    fn set(&mut self, var: &Var) -> Register {
        match self.bound[var] {
            (set, Held::Set) => set,
            (element, Held::One) => self.assign(var, |to| Clause::Singleton { to, element }),
        }
    }

    fn function(&mut self, name: &str) -> usize {
        position_in(&mut self.lowering.loops.functions, name.to_owned())
    }
}
