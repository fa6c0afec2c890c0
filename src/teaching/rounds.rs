//! The fixed point, round by round.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;

use super::records::{self, FactRecord, RuleRecord};
use super::{distinct, legend, notes_column};
use crate::report::{Stream, printable};
use crate::trace::{Fact, Premise, RelationKind, Rule, Trace};

/// So many facts decide how wide the columns are.
const MEASURED: usize = 1000;

/// The facts that each round of a trace adds.
pub struct Rounds<'t> {
    trace: &'t Trace<'t>,
    rounds: Vec<Round<'t>>,
}

#[derive(Clone, Default)]
struct Round<'t> {
    shown: Vec<Fact<'t>>,
    hidden: usize,
}

impl<'t> Rounds<'t> {
    /// Shows the facts that pass a test, and only counts the others.
    pub fn new(trace: &'t Trace<'t>, is_shown: impl Fn(Fact) -> bool) -> Self {
        let mut rounds = vec![Round::default(); trace.rounds() as usize];
        let index = |fact: Fact| fact.round().map_or(0, |round| round as usize - 1);
        for relation in trace.relations().filter(|relation| relation.kind() == RelationKind::Derived) {
            let shown = relation.facts_where(|&fact| {
                let is_shown = is_shown(fact);
                rounds[index(fact)].hidden += usize::from(!is_shown);
                is_shown
            });
            shown.into_iter().for_each(|fact| rounds[index(fact)].shown.push(fact));
        }
        Self { trace, rounds }
    }

    fn facts(&self) -> impl Iterator<Item = Fact<'t>> {
        self.rounds.iter().flat_map(|round| round.shown.iter().copied())
    }

    fn rules(&self) -> Vec<Rule<'t>> {
        distinct(self.facts().filter_map(Fact::rule))
    }

    /// Writes a fact a line, with its rule and, if asked, its premises; then the rules.
    pub fn text(&self, with_premises: bool, out: &mut impl Write) -> io::Result<()> {
        let width = notes_column(self.facts().take(MEASURED).map(|fact| fact.to_string().chars().count()));
        let last = format!("round {}", self.rounds.len() + 1);
        for (number, round) in (1..).zip(&self.rounds) {
            let line = |fact: &Fact| {
                let premises = with_premises.then(|| fact.premises()).filter(|premises| !premises.is_empty());
                let premises = premises.map(|premises| format!(" from {}", premises.iter().format(", ")));
                let rule = fact.rule().map_or(0, Rule::number);
                format!("{:width$}  by rule {rule}{}", fact.to_string(), premises.unwrap_or_default())
            };
            let hidden = round.shown.is_empty().then(|| format!("({} not shown)", round.hidden));
            let mut heading = format!("round {number}");
            for line in round.shown.iter().map(line).chain(hidden) {
                writeln!(out, "{:1$}  {2}", std::mem::take(&mut heading), last.len(), printable(&line))?;
            }
        }
        let (shown, hidden) = (self.facts().count(), self.rounds.iter().map(|round| round.hidden).sum::<usize>());
        let part = if hidden == 0 { String::new() } else { format!(", {shown} shown") };
        let (algorithm, all) = (self.trace.algorithm().name(), shown + hidden);
        let noun = if all == 1 { "fact" } else { "facts" };
        writeln!(out, "{last}  adds nothing: the least fixed point of {algorithm} has {all} {noun}{part}")?;
        legend(&self.rules(), out)
    }

    /// Writes the rounds, the empty one included, and the rules that they cite.
    pub fn json(&self, out: &mut impl Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Derivation<'t> {
            #[serde(flatten)]
            fact: FactRecord<'t>,
            premises: Vec<String>,
        }
        #[derive(Serialize)]
        struct RoundRecord<F> {
            round: usize,
            facts: F,
            hidden: usize,
        }
        #[derive(Serialize)]
        struct Body<'t, R> {
            rounds: R,
            rules: Vec<RuleRecord<'t>>,
        }
        let derivation = |&fact: &Fact<'t>| Derivation {
            fact: fact.into(),
            premises: fact.premises().iter().map(Premise::to_string).collect(),
        };
        let last = Round::default();
        let rounds = (1..).zip(self.rounds.iter().chain([&last])).map(|(round, Round { shown, hidden })| RoundRecord {
            round,
            facts: Stream::new(shown.iter().map(derivation)),
            hidden: *hidden,
        });
        records::write(
            self.trace,
            Body { rounds: Stream::new(rounds), rules: self.rules().into_iter().map_into().collect() },
            out,
        )
    }
}
