//! The relations and rules of a trace, as their files have them.

use std::fmt;

use itertools::Itertools;

use super::{Fact, Trace};
use crate::language::ast::{self, Clause, Role};
use crate::language::mistake::Location;

/// A relation of a [`Trace`].
#[derive(Clone, Copy)]
pub struct Relation<'t> {
    pub(super) trace: &'t Trace<'t>,
    pub(super) index: usize,
}

/// Where a relation's facts come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RelationKind {
    /// The program.
    Input,
    /// Rules, as soon as another rule asks: it has `Given` columns.
    OnDemand,
    /// Rules, round by round.
    Derived,
}

impl<'t> Relation<'t> {
    fn declared(self) -> &'t ast::Relation {
        &self.trace.rules.relations[self.index]
    }

    /// Its name in the rules.
    pub fn name(self) -> &'t str {
        &self.declared().name.text
    }

    /// The type of each column.
    pub fn columns(self) -> impl Iterator<Item = &'t str> {
        self.declared().columns.iter().map(|column| column.kind.text.as_str())
    }

    /// Where its facts come from.
    pub fn kind(self) -> RelationKind {
        match self.declared() {
            declared if declared.role == Role::Input => RelationKind::Input,
            declared if declared.on_demand() => RelationKind::OnDemand,
            _ => RelationKind::Derived,
        }
    }

    /// The comment of the form `// Name(columns): meaning` above its declaration, if there is one.
    pub fn meaning(self) -> Option<String> {
        let at = &self.declared().name.at;
        let start = format!("{}(", at.text());
        let above = at.file.text[..at.bytes.start].lines().rev().take_while(|line| !line.trim().is_empty());
        let comments = above.filter_map(comment).collect_vec();
        let mut lines = comments.into_iter().rev().skip_while(|line| !line.starts_with(&start));
        let first = lines.next()?;
        Some(std::iter::once(first).chain(lines.take_while(|line| !line.contains("): "))).join(" "))
    }

    /// The rules that derive it.
    pub fn rules(self) -> impl Iterator<Item = Rule<'t>> {
        self.trace.plans.shapes[self.index].rules.iter().map(move |&index| Rule { trace: self.trace, index })
    }

    /// How many facts it has.
    pub fn count(self) -> usize {
        self.trace.tables[self.index].listed() as usize
    }

    /// Its facts, sorted by the names in them.
    pub fn facts(self) -> Vec<Fact<'t>> {
        self.facts_where(|_| true)
    }

    /// The facts that pass a test, sorted by the names in them.
    pub fn facts_where(self, is_wanted: impl FnMut(&Fact<'t>) -> bool) -> Vec<Fact<'t>> {
        let (namer, kinds) = (self.trace.namer(), &self.trace.plans.shapes[self.index].kinds);
        let wanted = self.unsorted().filter(is_wanted).collect_vec();
        // Each name is ranked once, so that sorting compares numbers.
        let ranks = kinds.iter().enumerate().map(|(column, &kind)| {
            let values = wanted.iter().map(|fact| fact.cells()[column]).collect::<rustc_hash::FxHashSet<_>>();
            values.into_iter().sorted_by_cached_key(|&value| namer.name(kind, value)).zip(0..).collect()
        });
        let ranks: Vec<rustc_hash::FxHashMap<u32, u32>> = ranks.collect();
        let ranked = |fact: &Fact| fact.cells().iter().zip(&ranks).map(|(cell, ranks)| ranks[cell]).collect();
        wanted.into_iter().sorted_by_cached_key(|fact| -> super::rows::Cells { ranked(fact) }).collect()
    }

    pub(super) fn unsorted(self) -> impl Iterator<Item = Fact<'t>> {
        (0..self.count() as u32).map(move |row| Fact { relation: self, row })
    }
}

/// A rule of a [`Trace`]. It prints on one line.
#[derive(Clone, Copy)]
pub struct Rule<'t> {
    pub(super) trace: &'t Trace<'t>,
    pub(super) index: usize,
}

impl<'t> Rule<'t> {
    pub(super) fn written(self) -> &'t ast::Rule {
        &self.trace.rules.rules[self.index]
    }

    /// Its place among [`Trace::rules`], from 1.
    pub fn number(self) -> usize {
        self.index + 1
    }

    /// The path of its file, such as `rules/rta.dl`.
    pub fn file(self) -> &'t str {
        &self.written().at.file.path
    }

    /// The line on which it starts.
    pub fn line(self) -> u32 {
        self.written().at.line()
    }

    /// Its text, in which the relations of a file that is included `as` a copy have their full names.
    pub fn text(self) -> String {
        let ast::Rule { at: Location { file, bytes }, head, body } = self.written();
        let mut text = file.text[bytes.clone()].to_owned();
        for atom in body.iter().rev().filter_map(Clause::atom).chain([head]) {
            let name = &atom.relation;
            text.replace_range(name.at.bytes.start - bytes.start..name.at.bytes.end - bytes.start, &name.text);
        }
        text
    }

    /// The comment directly above it, on one line. It may be empty.
    pub fn comment(self) -> String {
        let Location { file, bytes } = &self.written().at;
        let above = file.text[..bytes.start].trim_end_matches([' ', '\t']).lines().rev();
        above.map_while(comment).collect_vec().into_iter().rev().join(" ")
    }
}

impl fmt::Display for Rule<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.text();
        text.lines().filter_map(|line| line.split("//").next()).flat_map(str::split_whitespace).format(" ").fmt(out)
    }
}

fn comment(line: &str) -> Option<&str> {
    Some(line.trim().strip_prefix("//")?.trim_start_matches('/').trim())
}
