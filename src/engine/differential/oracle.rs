//! Answers the dataflow's questions from the program, and works out how an edit changes the answers.

use std::cell::{OnceCell, RefCell};

use differential_dataflow::consolidation::consolidate;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use scoped_tls_hkt::scoped_thread_local;
use smallvec::SmallVec;

use super::mirror::{Bits, Mirror};
use super::plan::{Edits, Plan, Question, Row, Subject, Use, correction};
use super::render::Diff;
use crate::engine::interpret::Evaluator;
use crate::engine::run::Run;
use crate::engine::run::schema::{self, FUNCTIONS, INPUTS, KINDS};
use crate::engine::store::Set;
use crate::language::ast::Mark;
use crate::language::tuning::{self, ir};

// Operators cannot borrow, and the program is only lent to the engine for one update.
scoped_thread_local!(pub static ORACLE: for<'a> &'a (dyn Consult + 'a));

pub trait Consult {
    fn apply(&self, function: usize, arguments: &[u32]) -> u32;

    /// The first answer that the question ever got.
    fn ask(&self, question: usize, key: &[u32]) -> Answer;
}

type Columns = SmallVec<[u32; 4]>;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Answer {
    count: usize,
    columns: Columns,
}

impl Answer {
    pub fn rows(&self, width: usize) -> impl Iterator<Item = &[u32]> {
        (0..self.count).map(move |row| &self.columns[row * width..][..width])
    }
}

/// What an oracle keeps from one update to the next.
pub struct Memory {
    /// For each question that an edit can change.
    answers: Vec<RefCell<FxHashMap<Columns, Given>>>,
    set_numbers: RefCell<FxHashMap<Set, u32>>,
    /// The on-demand relations, with all that they read. The other engine answers for them.
    derived: ir::Program,
    evaluator: OnceCell<Evaluator>,
    derived_follow_classes: bool,
    functions: Vec<schema::Function>,
    lookups: Vec<Lookup>,
}

struct Given {
    first: Answer,
    /// The answer that the corrections make of it, if they change it.
    corrected: Option<Box<Answer>>,
}

#[derive(Clone, Copy)]
enum Lookup {
    Input(schema::Input),
    Function(schema::Function),
    Every(schema::Kind),
    OnDemand,
}

impl Memory {
    pub fn new(program: &ir::Program, plan: &Plan) -> Self {
        let lookup = |question: &Question| match &question.subject {
            Subject::Input(name) => Lookup::Input(schema::named(INPUTS, name)),
            Subject::Function(name) => Lookup::Function(schema::named(FUNCTIONS, name)),
            Subject::Every(kind) => Lookup::Every(schema::named(KINDS, &heck::AsUpperCamelCase(kind).to_string())),
            Subject::OnDemand(_) => Lookup::OnDemand,
        };
        let on_demand = plan.questions.iter().filter_map(|question| match &question.subject {
            Subject::OnDemand(name) => Some((name.as_str(), question.changed_by)),
            _ => None,
        });
        Self {
            answers: plan.questions.iter().map(|_| RefCell::default()).collect(),
            set_numbers: RefCell::default(),
            derived: tuning::plan(program.needed_for(on_demand.clone().map(|(name, _)| name))),
            evaluator: OnceCell::new(),
            derived_follow_classes: on_demand.clone().all(|(_, changes)| changes == Some(Edits::Classes)),
            functions: plan.functions.iter().map(|name| schema::named(FUNCTIONS, name)).collect(),
            lookups: plan.questions.iter().map(lookup).collect(),
        }
    }

    pub fn forget_derived(&mut self, stale: &Stale) {
        if stale.classes || !self.derived_follow_classes {
            self.evaluator.take();
        }
    }
}

pub struct Oracle<'a, 'r> {
    pub run: &'a Run<'r>,
    pub plan: &'a Plan,
    pub memory: &'a Memory,
    pub mirror: &'a RefCell<Mirror>,
}

/// What may have changed since the last update.
#[derive(Default)]
pub struct Stale<'a> {
    pub bodies: &'a [u32],
    pub classes: bool,
    /// The sites whose templates changed.
    pub sites: &'a [u32],
}

impl Consult for Oracle<'_, '_> {
    fn apply(&self, function: usize, arguments: &[u32]) -> u32 {
        let result = self.memory.functions[function](self.run, arguments);
        self.reflect_values();
        result
    }

    fn ask(&self, question: usize, key: &[u32]) -> Answer {
        if self.plan.questions[question].changed_by.is_none() {
            return self.answer(question, key);
        }
        let known = self.memory.answers[question].borrow().get(key).map(|given| given.first.clone());
        known.unwrap_or_else(|| {
            let first = self.answer(question, key);
            self.memory.answers[question]
                .borrow_mut()
                .insert(key.into(), Given { first: first.clone(), corrected: None });
            first
        })
    }
}

impl Oracle<'_, '_> {
    /// Asks again whatever may be stale, and returns the changes to the corrections.
    pub fn reconsider(&self, stale: &Stale) -> Vec<(Row, Diff)> {
        let mut changes = Vec::new();
        for (question, Question { columns, .. }) in self.plan.questions.iter().enumerate() {
            let width = columns.iter().filter(|usage| matches!(usage, Use::Wanted | Use::WantedAsSet)).count();
            for key in self.stale_keys(question, stale) {
                let now = self.answer(question, &key);
                let mut answers = self.memory.answers[question].borrow_mut();
                let given = answers.get_mut(&key).expect("it was asked before");
                let before = given.corrected.as_deref().unwrap_or(&given.first);
                if *before != now {
                    let rows = before.rows(width).map(|row| (row, -1)).chain(now.rows(width).map(|row| (row, 1)));
                    changes.extend(rows.map(|(row, diff)| (correction(question, &key, row), diff)));
                    given.corrected = (now != given.first).then(|| Box::new(now));
                }
            }
        }
        consolidate(&mut changes);
        changes
    }

    fn stale_keys(&self, question: usize, stale: &Stale) -> Vec<Columns> {
        let answers = &self.memory.answers[question].borrow();
        let starts = match self.plan.questions[question].changed_by {
            Some(Edits::All) => return answers.keys().cloned().collect(),
            Some(Edits::Classes) if stale.classes => return answers.keys().cloned().collect(),
            Some(Edits::Body) => stale.bodies,
            Some(Edits::Templates) => stale.sites,
            _ => return Vec::new(),
        };
        let key =
            self.plan.questions[question].columns.iter().filter(|usage| matches!(usage, Use::Given | Use::Matched));
        if key.count() == 1 {
            return starts
                .iter()
                .map(|&start| Columns::from_elem(start, 1))
                .filter(|key| answers.contains_key(key))
                .collect();
        }
        answers.keys().filter(|key| starts.contains(&key[0])).cloned().collect()
    }

    /// What the program says now.
    fn answer(&self, question: usize, key: &[u32]) -> Answer {
        let Question { subject, columns, negated, .. } = &self.plan.questions[question];
        let keyed =
            || columns.iter().enumerate().filter(|(_, usage)| matches!(usage, Use::Given | Use::Matched)).zip(key);
        let given: Columns = keyed().filter(|((_, usage), _)| **usage == Use::Given).map(|(_, &value)| value).collect();
        let (mut answer, mut whole) = (Answer::default(), columns.contains(&Use::WantedAsSet).then_some(Set::EMPTY));
        let mut take = |row: &[u32]| {
            if keyed().all(|((column, _), &value)| row[column] == value) {
                answer.count += 1;
                answer.columns.extend(
                    row.iter().zip(columns).filter(|(_, usage)| **usage == Use::Wanted).map(|(&value, _)| value),
                );
            }
        };
        match (self.memory.lookups[question], subject) {
            (Lookup::Input(input), _) => input(self.run.facts, &given, &mut take),
            (Lookup::Function(function), _) => take(&[&given[..], &[function(self.run, &given)]].concat()),
            (Lookup::Every(kind), _) => schema::every(self.run.facts, kind).into_iter().for_each(|id| take(&[id])),
            (_, Subject::OnDemand(name)) => self.derive(name, &given, whole.as_mut(), &mut take),
            _ => unreachable!("a lookup is made from its subject"),
        }
        self.reflect_values();
        match whole {
            Some(set) => Answer { count: 1, columns: Columns::from_elem(self.number(set), 1) },
            None if *negated => Answer { count: usize::from(answer.count == 0), columns: Columns::new() },
            None if answer.count > 1 && columns.contains(&Use::Ignored) => distinct(&answer),
            None => answer,
        }
    }

    /// Emits the whole rows of an on-demand relation, or else puts the set of its one row in `whole`.
    fn derive(&self, name: &str, given: &[u32], mut whole: Option<&mut Set>, emit: &mut impl FnMut(&[u32])) {
        let evaluator = self.memory.evaluator.get_or_init(|| Evaluator::new(&self.memory.derived, self.run));
        let (relation, marks) =
            (evaluator.relation(name).expect("it was kept"), &self.memory.derived.relations[name].marks);
        evaluator.answer(self.run, relation, given, |plain, set| {
            let mut with = |element: u32| {
                let (mut given, mut plain) = (given.iter().copied(), plain.iter().copied());
                let column = |mark: &Mark| match mark {
                    Mark::Given => given.next(),
                    Mark::Plain => plain.next(),
                    Mark::Many => Some(element),
                };
                emit(&marks.iter().filter_map(column).collect::<Columns>());
            };
            match (set, &mut whole) {
                (Some(set), Some(whole)) => **whole = set,
                (Some(set), None) => self.run.sets.elements(set).for_each(with),
                (None, _) => with(0),
            }
        });
    }

    fn number(&self, set: Set) -> u32 {
        *self.memory.set_numbers.borrow_mut().entry(set).or_insert_with(|| {
            // A packed set is never freed, so no other set takes its place.
            self.run.sets.pack(set);
            let sets = &mut self.mirror.borrow_mut().sets;
            sets.push(Bits::of(self.run.sets.elements(set)));
            sets.len() as u32 - 1
        })
    }

    fn reflect_values(&self) {
        let classes = &mut self.mirror.borrow_mut().classes;
        let made = self.run.terms.borrow().value_count();
        classes.extend((classes.len() as u32..made).map(|value| self.run.class_of(value)));
    }
}

fn distinct(answer: &Answer) -> Answer {
    let rows = answer.rows(answer.columns.len() / answer.count).sorted().dedup().collect_vec();
    Answer { count: rows.len(), columns: rows.into_iter().flatten().copied().collect() }
}
