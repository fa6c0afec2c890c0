//! Why facts hold: their proofs, down to the lines of the source.

use std::io::{self, Write};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::records::{self, FactRecord, RuleRecord};
use super::{distinct, legend, tree};
use crate::oo::Source;
use crate::report::{Stream, printable};
use crate::trace::{Fact, Premise, Relation, Rule, Trace};

/// The proofs of some facts. They share what they have in common.
pub struct Proofs<'t> {
    trace: &'t Trace<'t>,
    /// The facts that were asked about, then all that they rest on.
    facts: Vec<Fact<'t>>,
    asked: usize,
    numbers: FxHashMap<Fact<'t>, usize>,
    /// The name and the lines of an `.oo` file.
    source: Option<(&'t str, Vec<&'t str>)>,
}

#[derive(Serialize)]
pub struct ProofStep<'t> {
    #[serde(flatten)]
    fact: FactRecord<'t>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    premises: Vec<PremiseRecord>,
    #[serde(flatten)]
    citation: Option<Citation>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum PremiseRecord {
    /// A position in the list of facts.
    Fact(usize),
    /// A negation or a condition.
    Text(String),
}

#[derive(Serialize)]
struct Citation {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    line: u32,
}

impl<'t> Proofs<'t> {
    /// Gathers the proofs of distinct `facts`. With the program's `source`, the text quotes its lines.
    pub fn new(trace: &'t Trace<'t>, mut facts: Vec<Fact<'t>>, source: Option<&'t Source>) -> Self {
        let (asked, mut numbers) = (facts.len(), facts.iter().copied().zip(0..).collect::<FxHashMap<_, _>>());
        let mut done = 0;
        while let Some(fact) = facts.get(done) {
            for premise in fact.premises().iter().filter_map(Premise::fact) {
                numbers.entry(premise).or_insert_with(|| {
                    facts.push(premise);
                    facts.len() - 1
                });
            }
            done += 1;
        }
        let source = source.map(|source| (source.name(), source.text().lines().collect()));
        Self { trace, facts, asked, numbers, source }
    }

    /// Writes a tree for each fact, then the rules in them.
    pub fn text(&self, out: &mut impl Write) -> io::Result<()> {
        tree::write(&self.facts[..self.asked], |fact| self.note(fact), out)?;
        legend(&self.rules(), out)
    }

    /// Says that nothing matches `pattern`, and which rules could have given it.
    pub fn text_of_none(pattern: &str, relation: Relation, out: &mut impl Write) -> io::Result<()> {
        let rules = relation.rules().collect_vec();
        let reason = match rules.len() {
            0 => "the program has no such fact",
            1 => "no match of this rule gives it",
            _ => "no match of these rules gives it",
        };
        writeln!(out, "{} does not hold: {reason}", printable(pattern.trim()))?;
        legend(&rules, out)
    }

    /// Writes the facts as a list, in which premises are positions, and the rules in them.
    pub fn json(&self, out: &mut impl Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Body<'t, F> {
            matches: usize,
            facts: F,
            rules: Vec<RuleRecord<'t>>,
        }
        let rules = self.rules().into_iter().map_into().collect();
        records::write(self.trace, Body { matches: self.asked, facts: Stream::new(self.steps()), rules }, out)
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = ProofStep<'t>> {
        let premise = |premise: &Premise<'t>| match premise.fact() {
            Some(fact) => PremiseRecord::Fact(self.numbers[&fact]),
            None => PremiseRecord::Text(premise.to_string()),
        };
        self.facts.iter().map(move |&fact| ProofStep {
            fact: fact.into(),
            premises: fact.premises().iter().map(premise).collect(),
            citation: self.citation(fact),
        })
    }

    fn rules(&self) -> Vec<Rule<'t>> {
        distinct(self.facts.iter().filter_map(|fact| fact.rule()))
    }

    fn citation(&self, fact: Fact) -> Option<Citation> {
        let found = fact.whereabouts()?;
        let of_method = || self.trace.program().method_declaration(found.method?).file;
        Some(Citation {
            file: self.source.as_ref().map(|(name, _)| (*name).to_owned()).or_else(of_method),
            line: found.line,
        })
    }

    /// What stands beside a fact in the tree.
    fn note(&self, fact: Fact) -> String {
        match (fact.rule().map(Rule::number), fact.round(), self.citation(fact)) {
            (Some(rule), Some(round), _) => format!("by rule {rule} in round {round}"),
            (Some(rule), None, _) => format!("by rule {rule}"),
            (None, _, None) => "input".to_owned(),
            (None, _, Some(Citation { file: None, line })) => format!("line {line}"),
            (None, _, Some(Citation { file: Some(file), line })) => {
                let text = self.source.as_ref().and_then(|(_, lines)| lines.get(line as usize - 1));
                format!("{file}:{line}{}", text.map(|text| format!("  {}", excerpt(text))).unwrap_or_default())
            }
        }
    }
}

/// The start of a line: a whole program can stand on one.
fn excerpt(line: &str) -> String {
    const LONGEST: usize = 72;
    let line = line.trim();
    let cut = line.char_indices().nth(LONGEST).map(|(end, _)| format!("{}...", &line[..end]));
    cut.as_deref().unwrap_or(line).replace('\t', " ")
}
