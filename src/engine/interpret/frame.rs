//! Runs one nest of loops.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow::{self, Break, Continue};

use smallvec::{SmallVec, smallvec};

use super::{Evaluator, Memo};
use crate::engine::run::Run;
use crate::engine::store::{Found, Set};
use crate::engine::tables::AnyTable;
use crate::language::tuning::loops::{self, Alike, Body, Clause, End, Nest, Register, Rows};

/// More than the calls for one register's clause take, also without optimisation.
const STACK_PER_REGISTER: usize = 4 << 10;
const SPARE_STACK: usize = 128 << 10;

/// Breaks when a search has succeeded, or the run has stopped.
type Flow = ControlFlow<()>;

#[derive(Clone, Copy)]
pub struct Frame<'f, 'r> {
    evaluator: &'f Evaluator,
    run: &'f Run<'r>,
    registers: &'f [Cell<u32>],
    /// Where [`End::Yield`] puts its rows.
    found: &'f RefCell<Found<2>>,
    end: &'f End,
}

impl Frame<'_, '_> {
    /// Runs `nest` with `passed` in its first registers.
    pub fn run(evaluator: &Evaluator, run: &Run, nest: &Nest, passed: &[u32], found: &RefCell<Found<2>>) {
        let mut values: SmallVec<[u32; 32]> = smallvec![0; nest.registers.len()];
        values[..passed.len()].copy_from_slice(passed);
        let registers = Cell::from_mut(&mut values[..]).as_slice_of_cells();
        let frame = Frame { evaluator, run, registers, found, end: &nest.body.end };
        let stack = SPARE_STACK + STACK_PER_REGISTER * registers.len();
        _ = stacker::maybe_grow(stack, 8 * stack, || frame.go(&nest.body.clauses));
    }

    /// Runs the clauses. Those that match at most once need no call of their own.
    fn go(&self, mut clauses: &[Clause]) -> Flow {
        let sets = &self.run.sets;
        while let [clause, rest @ ..] = clauses {
            clauses = rest;
            let matches = match *clause {
                Clause::Read { ref rows, ref row, set } => return self.read(rows, row, set, rest),
                Clause::Memo(ref memo) => return self.memo(memo, rest),
                Clause::Elements { to, set } => match self.set(set).single() {
                    Some(element) => self.put(to, element),
                    None => return self.each(to, sets.elements(self.set(set)), rest),
                },
                Clause::Parts { to, hub } => return self.each(to, sets.parts(self.get(hub)), rest),
                Clause::Absent(ref search) => !self.finds(search),
                Clause::Number { to, number } => self.put(to, number),
                Clause::Apply { to, function, ref arguments } => self.put(to, self.call(function, arguments)),
                Clause::Test { function, ref arguments } => self.call(function, arguments) != 0,
                Clause::Compare { left, right, equal } => (self.get(left) == self.get(right)) == equal,
                Clause::Singleton { to, element } => self.put(to, Set::of(self.get(element)).number()),
                Clause::Contains { set, element } => sets.contains(self.set(set), self.get(element)),
                Clause::Intersect { to, sets: [one, other] } => {
                    sets.intersect(self.set(one), self.set(other)).is_some_and(|both| self.put(to, both.number()))
                }
                Clause::Preimage { to, set, target, function } => {
                    let apply = |element: u32| self.evaluator.functions[function](self.run, &[element]);
                    let kept = self.evaluator.preimages[function].get(sets, self.set(set), self.set(target), apply);
                    kept.is_some_and(|kept| self.put(to, kept.number()))
                }
                Clause::Pack { to, set } => self.put(to, sets.pack(self.set(set))),
                Clause::Unpack { to, hub } => self.put(to, sets.unpack(self.get(hub)).number()),
                Clause::Undivided { hub } => sets.parts(self.get(hub)).len() == 0,
            };
            if !matches {
                return Continue(());
            }
        }
        self.finish()
    }

    fn finish(&self) -> Flow {
        match self.end {
            End::Found => return Break(()),
            _ if !self.run.step() => return Break(()),
            End::Insert { table, row, set } => {
                let set = set.map_or(Set::EMPTY, |set| self.set(set));
                self.with(row, |row| self.evaluator.tables[*table].insert(self.run, row, set));
            }
            End::Yield { row, element } => {
                self.found.borrow_mut().push((self.pack(row), element.map_or(0, |element| self.get(element))));
            }
        }
        Continue(())
    }

    #[inline(never)]
    fn each(&self, to: Register, mut values: impl Iterator<Item = u32>, rest: &[Clause]) -> Flow {
        values.try_for_each(|value| {
            self.put(to, value);
            self.go(rest)
        })
    }

    #[inline(never)]
    fn read(&self, rows: &Rows, row: &[Register], set: Option<Register>, rest: &[Clause]) -> Flow {
        let Evaluator { loops, inputs, tables, indexes, .. } = self.evaluator;
        let visit = |table: &AnyTable, number: usize, gained: Option<Set>| {
            table.row(number, |ids| row.iter().zip(ids).for_each(|(&to, &id)| _ = self.put(to, id)));
            if let Some(to) = set {
                self.put(to, gained.unwrap_or_else(|| table.set(number)).number());
            }
            self.go(rest)
        };
        match *rows {
            Rows::Input { input, ref key } => {
                let (columns, mut flow) = (&loops.inputs[input].columns, Continue(()));
                let mut emit = |ids: &[u32]| {
                    if flow.is_continue() {
                        row.iter().zip(columns).for_each(|(&to, &at)| _ = self.put(to, ids[at]));
                        flow = self.go(rest);
                    }
                };
                self.with(key, |key| inputs[input](self.run.facts, key, &mut emit));
                flow
            }
            Rows::OnDemand { relation, ref key } => {
                self.each_answer(self.with(key, |key| self.evaluator.answers(self.run, relation, key)), row, set, rest)
            }
            Rows::Batch { table } => {
                tables[table].batch().try_for_each(|(number, gained)| visit(&tables[table], number, Some(gained)))
            }
            Rows::All { table } => tables[table].all().try_for_each(|number| visit(&tables[table], number, None)),
            Rows::Get { table, ref key } => {
                // The key is the whole row, so nothing reads the row's registers.
                let Some(number) = self.with(key, |key| tables[table].get(key)) else { return Continue(()) };
                set.inspect(|&to| _ = self.put(to, tables[table].set(number).number()));
                self.go(rest)
            }
            Rows::Find { index, ref key } => {
                let loops::Index { table, ref columns } = loops.indexes[index];
                let mut numbers = self.with(key, |key| tables[table].find(&indexes[index], columns, key));
                numbers.try_for_each(|number| visit(&tables[table], number, None))
            }
        }
    }

    fn each_answer(
        &self,
        mut answers: impl Iterator<Item = ([u32; 2], Set)>,
        row: &[Register],
        set: Option<Register>,
        rest: &[Clause],
    ) -> Flow {
        answers.try_for_each(|(packed, elements)| {
            for (at, &to) in row.iter().enumerate() {
                self.put(to, self.evaluator.packer.unpack(packed, row.len(), at));
            }
            set.inspect(|&to| _ = self.put(to, elements.number()));
            self.go(rest)
        })
    }

    #[inline(never)]
    fn memo(&self, memo: &loops::Memo, rest: &[Clause]) -> Flow {
        let loops::Memo { element, ref body, ref row, result, .. } = *memo;
        let (sets, set, key) = (&self.run.sets, self.set(memo.set), self.pack(&memo.key));
        let inner = Frame { end: &body.end, ..*self };
        // A table's rule yields nothing itself, and memos do not nest, so `self.found` is free for this.
        let each = |value: u32, found: &mut Found<2>| {
            self.put(element, value);
            _ = inner.go(&body.clauses);
            found.extend(self.found.borrow_mut().drain(..));
        };
        let samples = || match *memo.alike.as_ref()? {
            Alike::Heirs { selector, are_values } => self.run.heirs(set, self.get(selector), are_values),
            Alike::Members { relation, ref key } => {
                self.run.members(set, || self.with(key, |key| self.evaluator.answers(self.run, relation, key)))
            }
        };
        let elements = match &self.evaluator.memos[memo.memo] {
            Memo::Filter(filter) => {
                filter.get(sets, set, key, samples, |value| self.put(element, value) && self.finds(body))
            }
            Memo::Image(image) => image.get(sets, set, key, samples, each),
            Memo::Split(split) => {
                return self.each_answer(split.get(sets, set, key, samples, each), row, Some(result), rest);
            }
        };
        self.each(result, elements.into_iter().map(Set::number), rest)
    }

    fn finds(&self, search: &Body) -> bool {
        Frame { end: &search.end, ..*self }.go(&search.clauses).is_break()
    }

    #[inline]
    fn call(&self, function: usize, arguments: &[Register]) -> u32 {
        self.with(arguments, |arguments| self.evaluator.functions[function](self.run, arguments))
    }

    #[inline]
    fn pack(&self, registers: &[Register]) -> [u32; 2] {
        self.with(registers, |ids| self.evaluator.packer.pack(ids))
    }

    /// Lends the values of `registers`.
    #[inline]
    fn with<T>(&self, registers: &[Register], take: impl FnOnce(&[u32]) -> T) -> T {
        let (mut few, many): ([u32; 6], Vec<u32>);
        take(if registers.len() <= 6 {
            few = [0; 6];
            few.iter_mut().zip(registers).for_each(|(id, &register)| *id = self.get(register));
            &few[..registers.len()]
        } else {
            many = registers.iter().map(|&register| self.get(register)).collect();
            &many
        })
    }

    #[inline]
    fn get(&self, register: Register) -> u32 {
        self.registers[register].get()
    }

    #[inline]
    fn set(&self, register: Register) -> Set {
        Set::numbered(self.get(register))
    }

    /// Always true: an assignment is a clause that matches.
    #[inline]
    fn put(&self, register: Register, value: u32) -> bool {
        self.registers[register].set(value);
        true
    }
}
