//! What the JSON outputs have in common.

use std::io::{self, Write};

use serde::Serialize;

use crate::report::{self, Heading};
use crate::trace::{Fact, Relation, RelationKind, Rule, Trace};

/// Writes `body`'s fields after those that say what was traced.
pub fn write(trace: &Trace, body: impl Serialize, out: &mut impl Write) -> io::Result<()> {
    report::json(Heading { program: trace.program().name(), algorithm: trace.algorithm().name() }, &body, out)
}

#[derive(Serialize)]
pub struct FactRecord<'t> {
    relation: &'t str,
    values: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    round: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<usize>,
}

impl<'t> From<Fact<'t>> for FactRecord<'t> {
    fn from(fact: Fact<'t>) -> Self {
        let (relation, rule) = (fact.relation().name(), fact.rule().map(Rule::number));
        Self { relation, values: values(fact), round: fact.round(), rule }
    }
}

pub fn values(fact: Fact) -> Vec<String> {
    fact.values().map(|name| name.to_string()).collect()
}

#[derive(Serialize)]
pub struct RuleRecord<'t> {
    number: usize,
    text: String,
    comment: String,
    file: &'t str,
    line: u32,
}

impl<'t> From<Rule<'t>> for RuleRecord<'t> {
    fn from(rule: Rule<'t>) -> Self {
        Self { number: rule.number(), text: rule.text(), comment: rule.comment(), file: rule.file(), line: rule.line() }
    }
}

#[derive(Serialize)]
pub struct RelationRecord<'t> {
    name: &'t str,
    kind: RelationKind,
    columns: Vec<&'t str>,
    meaning: Option<String>,
}

impl<'t> From<Relation<'t>> for RelationRecord<'t> {
    fn from(it: Relation<'t>) -> Self {
        Self { name: it.name(), kind: it.kind(), columns: it.columns().collect(), meaning: it.meaning() }
    }
}
