//! Evaluates rules as written, and keeps one proof of each fact.
//!
//! Round `n` derives what follows from the facts of earlier rounds. A partial match that comes to a
//! growing relation waits there, and each new fact wakes only the matches that wait for its key. So
//! no round repeats another's work, and no function has to be run backwards.

use std::cmp::Ordering;
use std::collections::VecDeque;

use itertools::Itertools;
use smallvec::SmallVec;

use super::names::Namer;
use super::plan::{Expression, Plan, Plans, Read, Step};
use super::rows::{Cells, Keyed};
use super::table::Table;
use crate::engine::run::Run;
use crate::engine::run::schema;

const ROOM_PER_FACT: usize = 4;

type Frame = SmallVec<[u32; 24]>;

pub struct Solver<'a> {
    run: &'a Run<'a>,
    plans: &'a Plans,
    namer: Namer<'a>,
    tables: &'a mut [Table],
    /// By rule and step: the frames that have come this far, by the key that they need.
    waiting: Vec<Vec<Keyed>>,
    /// By rule and step: the keys for which a read that lacks a `Given` column has asked for all its values.
    swept: Vec<Vec<Keyed>>,
    /// By relation: what is left to do, while an on-demand one is being derived.
    agendas: Vec<Option<Agenda>>,
    round: u32,
    /// How many more facts the rules may derive, on demand too.
    room: usize,
}

#[derive(Default)]
struct Agenda {
    keys: Vec<Cells>,
    rows: VecDeque<u32>,
}

impl<'a> Solver<'a> {
    pub fn new(run: &'a Run<'a>, plans: &'a Plans, namer: Namer<'a>, tables: &'a mut [Table]) -> Self {
        let by_step = |rest_width: fn(&Plan) -> usize| {
            let key_width = |step: &Step| step.read().map_or(0, |read| read.key.len());
            let of_rule =
                |plan: &Plan| plan.steps.iter().map(|it| Keyed::new(key_width(it), rest_width(plan))).collect();
            plans.rules.iter().map(of_rule).collect()
        };
        let agendas = plans.shapes.iter().map(|_| None).collect();
        Self {
            run,
            plans,
            namer,
            tables,
            waiting: by_step(|plan| plan.width),
            swept: by_step(|_| 0),
            agendas,
            round: 0,
            room: usize::MAX,
        }
    }

    /// Runs to the fixed point, and returns how many rounds added something. Gives up after a
    /// round that brings the derived facts to more than `most`, and at once at many times as many facts of any kind.
    pub fn solve(&mut self, most: usize) -> Option<u32> {
        self.room = most.saturating_mul(ROOM_PER_FACT);
        let shapes = &self.plans.shapes;
        for stage in shapes.iter().map(|shape| shape.stage).sorted().dedup() {
            let relations = shapes.iter().positions(|shape| shape.has_rounds() && shape.stage == stage).collect_vec();
            let rules = relations.iter().flat_map(|&relation| &shapes[relation].rules).copied().collect_vec();
            self.round += 1;
            rules.iter().for_each(|&rule| self.start(rule, &[]));
            while self.next_round(&rules) {
                let derived = shapes.iter().zip(&*self.tables).filter(|(shape, _)| shape.has_rounds());
                if derived.map(|(_, table)| table.len() as usize).sum::<usize>() > most {
                    return None;
                }
            }
            // The next stage starts in the round in which this one adds nothing.
            self.round -= 1;
            self.forget_waiting(&rules);
        }
        (self.room > 0).then_some(self.round)
    }

    /// Joins the facts of the last round, if it had any.
    fn next_round(&mut self, rules: &[usize]) -> bool {
        let reveal = |table: &mut Table| {
            let new = table.visible..table.len();
            table.visible = table.visible.max(new.end);
            new
        };
        let new = self.tables.iter_mut().map(reveal).collect_vec();
        if new.iter().all(|rows| rows.is_empty()) {
            return false;
        }
        self.round += 1;
        for &rule in rules {
            // Last step first: a frame that moves on has seen the new facts of the steps ahead.
            for (step, read) in self.plans.rules[rule].growing().rev() {
                new[read.relation].clone().for_each(|row| self.wake(rule, step, read, row));
            }
        }
        true
    }

    /// Makes sure that an input or an on-demand relation has its rows for this key.
    pub fn ask(&mut self, relation: usize, key: &[u32]) {
        let (shape, table) = (&self.plans.shapes[relation], &mut self.tables[relation]);
        if !self.run.step() || !table.asked.insert(key) {
            return;
        }
        if let Some(input) = shape.input {
            input(self.run.facts, key, &mut |row| _ = table.facts.insert(row));
        } else if let Some(agenda) = &mut self.agendas[relation] {
            agenda.keys.push(key.into());
        } else {
            // Each relation that is asked in turn adds the calls for one rule's clauses.
            stacker::maybe_grow(1 << 20, 8 << 20, || self.derive_on_demand(relation, key));
        }
    }

    /// Follows a relation's recursion on an agenda, so that a deep hierarchy needs no deep stack.
    fn derive_on_demand(&mut self, relation: usize, key: &[u32]) {
        let (plans, rules) = (self.plans, &self.plans.shapes[relation].rules);
        self.agendas[relation] = Some(Agenda::default());
        rules.iter().for_each(|&rule| self.start(rule, key));
        while let Some(agenda) = &mut self.agendas[relation] {
            if let Some(key) = agenda.keys.pop() {
                rules.iter().for_each(|&rule| self.start(rule, &key));
            } else if let Some(row) = agenda.rows.pop_front() {
                for &rule in rules {
                    plans.rules[rule].growing().for_each(|(step, read)| self.wake(rule, step, read, row));
                }
            } else {
                self.agendas[relation] = None;
            }
        }
        self.forget_waiting(rules);
    }

    fn forget_waiting(&mut self, rules: &[usize]) {
        for &rule in rules {
            self.plans.rules[rule].growing().for_each(|(step, _)| self.waiting[rule][step].clear());
        }
    }

    fn start(&mut self, rule: usize, key: &[u32]) {
        let plan = &self.plans.rules[rule];
        let mut frame = Frame::from_elem(0, plan.width);
        frame[plan.evidence..][..key.len()].copy_from_slice(key);
        self.advance(rule, 0, &mut frame);
    }

    /// Lets the frames that wait at a step go on with a new fact.
    fn wake(&mut self, rule: usize, step: usize, read: &Read, row: u32) {
        let key: Cells = read.columns.iter().map(|&column| self.tables[read.relation].row(row)[column]).collect();
        let mut next = self.waiting[rule][step].first(&key);
        while let Some(waiter) = next {
            let mut frame = Frame::from_slice(self.waiting[rule][step].rest(waiter));
            self.take(rule, step, read, row, &mut frame);
            next = self.waiting[rule][step].next(waiter);
        }
    }

    fn take(&mut self, rule: usize, step: usize, read: &Read, row: u32, frame: &mut [u32]) {
        let cells = self.tables[read.relation].row(row);
        read.binds.iter().for_each(|&(column, cell)| frame[cell] = cells[column]);
        frame[read.evidence] = row;
        self.advance(rule, step + 1, frame);
    }

    fn advance(&mut self, rule: usize, step: usize, frame: &mut [u32]) {
        if self.room == 0 || !self.run.step() {
            return;
        }
        match self.plans.rules[rule].steps.get(step) {
            None => self.derive(rule, frame),
            Some(Step::Match(read)) => {
                let key = self.values(&read.key, frame);
                if read.grows {
                    self.waiting[rule][step].add(&key, frame);
                }
                let mut next = self.first(rule, step, read, &key);
                while let Some(row) = next {
                    self.take(rule, step, read, row, frame);
                    next = self.tables[read.relation].next(read.index, row);
                }
            }
            Some(Step::Absent(read)) => {
                let key = self.values(&read.key, frame);
                if self.first(rule, step, read, &key).is_none() {
                    frame[read.evidence..][..key.len()].copy_from_slice(&key);
                    self.advance(rule, step + 1, frame);
                }
            }
            Some(Step::Let(cell, value)) => {
                frame[*cell] = self.value(value, frame);
                self.advance(rule, step + 1, frame);
            }
            Some(Step::Compare { left, right, equal }) => {
                if (self.value(left, frame) == self.value(right, frame)) == *equal {
                    self.advance(rule, step + 1, frame);
                }
            }
        }
    }

    /// The first row that a read finds, after asking for those that it could find.
    fn first(&mut self, rule: usize, step: usize, read: &Read, key: &[u32]) -> Option<u32> {
        let shape = &self.plans.shapes[read.relation];
        if !shape.has_rounds() {
            let known = |column: &usize| read.columns.binary_search(column).ok().map(|part| key[part]);
            if let Some(given) = shape.given.iter().map(known).collect::<Option<Cells>>() {
                self.ask(read.relation, &given);
            } else {
                let mut part: Cells = shape.given.iter().filter_map(known).collect();
                part.resize(key.len(), 0);
                if self.swept[rule][step].insert(&part) {
                    let every = |column: usize| schema::every(self.run.facts, shape.kinds[column]);
                    let choices = shape.given.iter().map(|at| known(at).map_or_else(|| every(*at), |one| vec![one]));
                    self.ask_all(read.relation, choices.collect(), u32::MAX);
                }
            }
        }
        self.tables[read.relation].first(read.index, key)
    }

    /// Asks about every combination of the choices for the `Given` columns. False if it stops at more than `most` rows.
    pub fn ask_all(&mut self, relation: usize, choices: Vec<Vec<u32>>, most: u32) -> bool {
        let run = self.run;
        let keys = choices.iter().map(|values| values.iter().copied()).multi_cartesian_product();
        keys.take_while(|_| run.stopped().is_none()).all(|key| {
            self.ask(relation, &key);
            self.tables[relation].len() <= most
        })
    }

    fn values(&self, expressions: &[Expression], frame: &[u32]) -> Cells {
        expressions.iter().map(|expression| self.value(expression, frame)).collect()
    }

    fn value(&self, expression: &Expression, frame: &[u32]) -> u32 {
        match expression {
            Expression::Cell(cell) => frame[*cell],
            Expression::Number(number) => *number,
            Expression::Apply { function, arguments, makes_slot } => {
                let arguments = self.values(arguments, frame);
                let result = function(self.run, &arguments);
                if *makes_slot {
                    self.namer.note_slot(result, arguments[0], arguments[1]);
                }
                result
            }
        }
    }

    fn derive(&mut self, rule: usize, frame: &[u32]) {
        let plan = &self.plans.rules[rule];
        let (shape, cells) = (&self.plans.shapes[plan.head], self.values(&plan.terms, frame));
        let (evidence, asked) = frame.split_at(plan.evidence);
        if shape.given.iter().zip(asked).any(|(&column, &value)| cells[column] != value) {
            return;
        }
        let table = &self.tables[plan.head];
        let above = |(_, read): (_, &Read)| table.proof(evidence[read.evidence]).map(|proof| proof.rank + 1);
        let rank = if shape.has_rounds() { self.round } else { plan.growing().find_map(above).unwrap_or(0) };
        let known = table.facts.first(&cells);
        let old = known.and_then(|row| table.proof(row));
        // Of several proofs, keep the shortest, then that of the first rule, then the first by name.
        let by_name = |old| self.compare_evidence(plan, evidence, table.evidence(old));
        if old.is_some_and(|old| (rank, rule as u32).cmp(&(old.rank, old.rule)).then_with(|| by_name(old)).is_ge()) {
            return;
        }
        let table = &mut self.tables[plan.head];
        let row = known.unwrap_or_else(|| {
            table.facts.add(&cells, &[]);
            table.len() - 1
        });
        self.room -= usize::from(known.is_none());
        table.prove(row, rank, rule as u32, evidence);
        if let Some(agenda) = self.agendas[plan.head].as_mut().filter(|_| old.is_none_or(|old| rank < old.rank)) {
            agenda.rows.push_back(row);
        }
    }

    /// The first premise that differs decides, since a rule's premises settle all else in it.
    fn compare_evidence(&self, plan: &Plan, one: &[u32], other: &[u32]) -> Ordering {
        let differs = |step: &Step| {
            let Step::Match(read) = step else { return None };
            let (one, other, table) = (one[read.evidence], other[read.evidence], &self.tables[read.relation]);
            let kinds = &self.plans.shapes[read.relation].kinds;
            (one != other).then(|| self.namer.compare(kinds, table.row(one), table.row(other)))
        };
        plan.steps.iter().find_map(differs).unwrap_or(Ordering::Equal)
    }
}
