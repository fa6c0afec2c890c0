//! Relations as lists of facts: to read, or for another Datalog engine.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;

use super::records::{self, RelationRecord};
use crate::report::{Stream, inert, printable};
use crate::trace::{Relation, RelationKind, Trace};

/// Some relations of a trace, with their facts.
pub struct Listing<'t>(pub &'t Trace<'t>, pub &'t [Relation<'t>]);

/// Some relations of a trace, with only the number of their facts.
pub struct Catalogue<'t>(pub &'t Trace<'t>, pub &'t [Relation<'t>]);

#[derive(Serialize)]
struct Body<R> {
    relations: R,
}

#[derive(Serialize)]
struct Entry<'t, F> {
    #[serde(flatten)]
    relation: RelationRecord<'t>,
    count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    facts: Option<F>,
}

impl Listing<'_> {
    /// Writes what each relation means, then a fact a line.
    pub fn text(&self, out: &mut impl Write) -> io::Result<()> {
        for (at, &relation) in self.1.iter().enumerate() {
            writeln!(out, "{}// {}", if at == 0 { "" } else { "\n" }, printable(&description(relation)))?;
            relation.facts().iter().try_for_each(|fact| writeln!(out, "{}", printable(&fact.to_string())))?;
        }
        Ok(())
    }

    /// Writes each relation with its facts, as arrays of names.
    pub fn json(&self, out: &mut impl Write) -> io::Result<()> {
        let entries = self.1.iter().map(|&relation| Entry {
            relation: relation.into(),
            count: relation.count(),
            facts: Some(Stream::new(relation.facts().into_iter().map(records::values))),
        });
        records::write(self.0, Body { relations: Stream::new(entries) }, out)
    }
}

impl Catalogue<'_> {
    /// Writes a relation a line.
    pub fn text(&self, out: &mut impl Write) -> io::Result<()> {
        let width = self.1.iter().map(|relation| relation.count().to_string().len()).max().unwrap_or(0);
        self.1.iter().try_for_each(|&relation| {
            let kind = match relation.kind() {
                RelationKind::Input => "input",
                RelationKind::OnDemand => "on demand",
                RelationKind::Derived => "derived",
            };
            writeln!(out, "{kind:9}  {:width$}  {}", relation.count(), printable(&description(relation)))
        })
    }

    /// Writes each relation with its count.
    pub fn json(&self, out: &mut impl Write) -> io::Result<()> {
        let entries = self.1.iter().map(|&it| Entry { relation: it.into(), count: it.count(), facts: None::<()> });
        records::write(self.0, Body { relations: Stream::new(entries) }, out)
    }
}

fn description(relation: Relation) -> String {
    relation.meaning().unwrap_or_else(|| format!("{}({})", relation.name(), relation.columns().format(", ")))
}

/// Writes a fact a line, with tabs between its names, as Soufflé reads a `.facts` file.
///
/// Control characters are escaped, and a name that a spreadsheet would run as a formula gets a `'`.
pub fn tab_separated(relation: Relation, out: &mut impl Write) -> io::Result<()> {
    relation.facts().into_iter().try_for_each(|fact| match relation.columns().count() {
        0 => writeln!(out, "()"),
        _ => writeln!(out, "{}", fact.values().map(|name| inert(&name).into_owned()).format("\t")),
    })
}

/// Writes the Soufflé program that loads each relation from its `.facts` file.
pub fn souffle_declarations(relations: &[Relation], out: &mut impl Write) -> io::Result<()> {
    for kind in relations.iter().flat_map(|relation| relation.columns()).unique() {
        writeln!(out, ".type {kind} <: {}", if kind == "Position" { "number" } else { "symbol" })?;
    }
    relations.iter().try_for_each(|&relation| {
        let columns = (1..).zip(relation.columns()).map(|(at, kind)| format!("{}{at}: {kind}", kind.to_lowercase()));
        writeln!(out, "\n// {}", printable(&description(relation)))?;
        writeln!(out, ".decl {0}({1})\n.input {0}", relation.name(), columns.format(", "))
    })
}
