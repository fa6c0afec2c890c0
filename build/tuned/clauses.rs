//! Prints loop clauses as crepe's `for`, `let` and condition clauses, or as plain Rust.

use heck::ToSnakeCase;
use itertools::Itertools;

use crate::language::tuning::loops::{Alike, Body, Clause, End, Index, Loops, Memo, MemoShape, Nest, Register, Rows};

pub struct Printer<'a> {
    pub loops: &'a Loops,
    pub nest: &'a Nest,
}

/// The field or method that stands for a relation. Relations differ in more than case.
pub fn field(relation: &str) -> String {
    format!("r_{}", relation.to_lowercase())
}

pub fn index_field(loops: &Loops, Index { table, columns }: &Index) -> String {
    format!("by_{}_{}", columns.iter().format("_"), field(&loops.tables[*table].name))
}

impl Printer<'_> {
    /// The body of a crepe rule.
    pub fn for_crepe(&self) -> String {
        let Body { clauses, end } = &self.nest.body;
        let clauses = clauses.iter().map(|clause| self.clause(clause)).chain([format!("({})", self.end(end, ""))]);
        clauses.map(|clause| format!("\n        {clause}")).join(",")
    }

    /// Nested Rust, for use inside a memoised function. A search runs `found` when it succeeds.
    pub fn nested(&self, Body { clauses, end }: &Body, found: &str) -> String {
        clauses.iter().rev().fold(self.end(end, found) + ";", |inner, clause| {
            let clause = self.clause(clause);
            format!("{}{clause} {{ {inner} }}", if clause.starts_with("for ") { "" } else { "if " })
        })
    }

    pub fn name(&self, register: &Register) -> String {
        format!("{}_{register}", self.nest.registers[*register])
    }

    pub fn list(&self, registers: &[Register]) -> String {
        registers.iter().map(|register| self.name(register)).join(", ")
    }

    fn table(&self, table: usize) -> String {
        format!("db.{}", field(&self.loops.tables[table].name))
    }

    fn end(&self, end: &End, found: &str) -> String {
        match end {
            End::Insert { table, row, set } => {
                let set = set.iter().map(|set| format!(", {}", self.name(set))).join("");
                format!("{}.insert(db.run, [{}]{set})", self.table(*table), self.list(row))
            }
            End::Yield { row, element } => {
                format!("out.push(([{}], {}))", self.list(row), element.map_or("0".to_owned(), |it| self.name(&it)))
            }
            End::Found => found.to_owned(),
        }
    }

    fn clause(&self, clause: &Clause) -> String {
        let name = |register| self.name(register);
        let call = |function: &usize, arguments| {
            format!("db.run.{}({})", self.loops.functions[*function], self.list(arguments))
        };
        match clause {
            Clause::Read { rows: rows @ Rows::Input { .. }, row, .. } => {
                format!("for [{}] in {}", self.list(row), self.rows(rows))
            }
            Clause::Read { rows, row, set } => {
                format!(
                    "for ([{}], {}) in {}",
                    self.list(row),
                    set.as_ref().map_or("_".to_owned(), name),
                    self.rows(rows)
                )
            }
            Clause::Absent(search) => format!("('search: {{ {} true }})", self.nested(search, "break 'search false")),
            Clause::Number { to, number } => format!("let {} = {number}u32", name(to)),
            Clause::Apply { to, function, arguments } => format!("let {} = {}", name(to), call(function, arguments)),
            Clause::Test { function, arguments } => format!("({})", call(function, arguments)),
            Clause::Compare { left, right, equal } => {
                format!("({} {} {})", name(left), if *equal { "==" } else { "!=" }, name(right))
            }
            Clause::Singleton { to, element } => format!("let {} = Set::of({})", name(to), name(element)),
            Clause::Elements { to, set } => format!("for {} in db.run.sets.elements({})", name(to), name(set)),
            Clause::Contains { set, element } => format!("(db.run.sets.contains({}, {}))", name(set), name(element)),
            Clause::Intersect { to, sets } => {
                format!("let Some({}) = db.run.sets.intersect({})", name(to), self.list(sets))
            }
            Clause::Pack { to, set } => format!("let {} = db.run.sets.pack({})", name(to), name(set)),
            Clause::Unpack { to, hub } => format!("let {} = db.run.sets.unpack({})", name(to), name(hub)),
            Clause::Parts { to, hub } => format!("for {} in db.run.sets.parts({})", name(to), name(hub)),
            Clause::Undivided { hub } => format!("(db.run.sets.parts({}).len() == 0)", name(hub)),
            Clause::Preimage { to, set, target, function } => format!(
                "let Some({}) = db.preimage{function}.get(&db.run.sets, {}, {}, |element| db.run.{}(element))",
                name(to),
                name(set),
                name(target),
                self.loops.functions[*function]
            ),
            Clause::Memo(memo) => self.memo(memo),
        }
    }

    fn rows(&self, rows: &Rows) -> String {
        match rows {
            Rows::Input { input, key } => {
                format!("db.run.facts.{}_rows({})", self.loops.inputs[*input].name.to_snake_case(), self.list(key))
            }
            Rows::OnDemand { relation, key } => {
                format!("db.{}([{}])", field(&self.loops.on_demand[*relation].name), self.list(key))
            }
            Rows::Batch { table } => format!("{}.batch()", self.table(*table)),
            Rows::All { table } => format!("{}.all()", self.table(*table)),
            Rows::Get { table, key } => format!("{}.get([{}])", self.table(*table), self.list(key)),
            Rows::Find { index, key } => {
                let index @ Index { table, columns } = &self.loops.indexes[*index];
                format!(
                    "{}.find(&db.{}, {columns:?}, [{}])",
                    self.table(*table),
                    index_field(self.loops, index),
                    self.list(key)
                )
            }
        }
    }

    fn memo(&self, Memo { memo, set, key, element, body, row, result, alike }: &Memo) -> String {
        let (set, key) = (self.name(set), self.list(key));
        let samples = alike.as_ref().map(|alike| match alike {
            Alike::Heirs { selector, are_values } => format!("heirs({set}, {}, {are_values})", self.name(selector)),
            Alike::Members { relation, key } => {
                format!("members({set}, || {})", self.rows(&Rows::OnDemand { relation: *relation, key: key.clone() }))
            }
        });
        let samples = samples.map_or("None".to_owned(), |samples| format!("db.run.{samples}"));
        let call = format!("db.memo{memo}.get(&db.run.sets, {set}, [{key}], || {samples}");
        let (element, result, body) = (self.name(element), self.name(result), self.nested(body, "return true"));
        match self.loops.memos[*memo] {
            MemoShape::Filter { .. } => format!("let Some({result}) = {call}, |{element}| {{ {body} false }})"),
            MemoShape::Image { .. } => format!("let Some({result}) = {call}, |{element}, out| {{ {body} }})"),
            MemoShape::Split { .. } => {
                format!("for ([{}], {result}) in {call}, |{element}, out| {{ {body} }})", self.list(row))
            }
        }
    }
}
