//! How the rules of an algorithm reach their fixed point: each fact with its round, rule and premises.
//!
//! The compiled algorithms are rewritten for speed, so their rounds are not those of the rule files. A
//! trace evaluates the files as written. It is slower, and an analysis that is not traced pays nothing for it.

mod bodies;
mod fact;
mod names;
mod pattern;
mod plan;
mod rows;
mod rule;
mod solve;
mod table;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::sync::Arc;

use itertools::Itertools;

pub use fact::{Fact, Premise, Whereabouts};
pub use pattern::Query;
pub use rule::{Relation, RelationKind, Rule};

use super::facts::Facts;
use super::run::Run;
use super::run::schema::Kind;
use super::run::terms::Terms;
use super::{Algorithm, Settings};
use crate::language::ast::RuleSet;
use crate::language::mistake::unknown;
use crate::program::{Program, Role};
use crate::{Error, Result};
use names::{Namer, Names};
use plan::Plans;
use solve::Solver;
use table::Table;

/// [`Trace::complete`] asks about no more combinations than this, and derives no more facts.
const MOST_KEYS: usize = 1 << 22;

/// The facts that an algorithm derives from a program, each with one shortest proof.
///
/// ```
/// use calligraph::{Algorithm, Settings, oo::Source};
///
/// let source = Source::new("pets.oo", "class Cat  func main { var c: Cat  c = new Cat }");
/// let program = &source.programs()?[0];
/// let mut trace = Algorithm::named("rta").unwrap().trace(program, &Settings::default())?;
/// let query = trace.query("Instantiated(_)")?;
/// let fact = trace.matches(&query)?[0];
/// assert_eq!((fact.to_string().as_str(), fact.round()), ("Instantiated(Cat)", Some(2)));
/// assert_eq!(fact.premises()[0].to_string(), "Reachable(main)");
/// # Ok::<(), calligraph::Error>(())
/// ```
pub struct Trace<'p> {
    algorithm: Algorithm,
    settings: Settings,
    rules: Arc<RuleSet>,
    plans: Plans,
    facts: Facts<'p>,
    terms: RefCell<Terms>,
    names: Names,
    tables: Vec<Table>,
    rounds: u32,
}

impl Algorithm {
    /// Evaluates the rule file as written. Like [`Self::analyse_with`], it gives a whole result or an error.
    pub fn trace<'p>(&self, program: &'p dyn Program, settings: &Settings) -> Result<Trace<'p>> {
        Ok(self.trace_at_most(usize::MAX, program, settings)?.expect("memory runs out first"))
    }

    /// `None` if the rounds derive more than `most` facts.
    pub(crate) fn trace_at_most<'p>(
        &self,
        most: usize,
        program: &'p dyn Program,
        settings: &Settings,
    ) -> Result<Option<Trace<'p>>> {
        let rules = self.rules();
        let (facts, plans) = (Facts::new(program), Plans::new(&rules));
        self.consult_guide(&facts, settings)?;
        let tables = plans.shapes.iter().map(Table::new).collect();
        let (settings, terms, names) = (settings.clone(), RefCell::default(), Names::default());
        let mut trace =
            Trace { algorithm: self.clone(), settings, rules, plans, facts, terms, names, tables, rounds: 0 };
        Ok(trace.with_solver(|solver| solver.solve(most))?.map(|rounds| Trace { rounds, ..trace }))
    }
}

impl<'p> Trace<'p> {
    /// The algorithm that was traced.
    pub fn algorithm(&self) -> &Algorithm {
        &self.algorithm
    }

    /// The program that it ran on.
    pub fn program(&self) -> &'p dyn Program {
        self.facts.program
    }

    /// How many rounds added a fact. The next one added none.
    pub fn rounds(&self) -> u32 {
        self.rounds
    }

    /// The inputs, then the relations of the rule file and of what it includes, as they are declared.
    pub fn relations(&self) -> impl Iterator<Item = Relation<'_>> + Clone {
        (0..self.tables.len()).map(|index| Relation { trace: self, index })
    }

    /// The relation with this name. The error suggests another.
    pub fn relation(&self, name: &str) -> Result<Relation<'_>> {
        self.relations().find(|relation| relation.name() == name).ok_or_else(|| {
            let what = format!("relation of {} called", self.algorithm.name());
            Error::Setup(unknown(&what, name, self.relations().map(Relation::name)))
        })
    }

    /// The rules, with those of an included file where it is included.
    pub fn rules(&self) -> impl Iterator<Item = Rule<'_>> {
        (0..self.plans.rules.len()).map(|index| Rule { trace: self, index })
    }

    /// An input or an on-demand relation has only the facts that the rules asked about. This adds the
    /// others: about all classes, the application's methods, the bodies that were read and the selectors in them.
    ///
    /// Returns false, and adds nothing, if that would be millions of questions or of derived facts.
    pub fn complete(&mut self, relation: &str) -> Result<bool> {
        let relation = self.relation(relation)?.index;
        self.ask_about(relation, |trace, column| trace.domain(trace.plans.shapes[relation].kinds[column]))
    }

    /// As [`Self::complete`], for the values that `choose` gives for each `Given` column.
    fn ask_about(&mut self, relation: usize, choose: impl Fn(&Self, usize) -> Vec<u32>) -> Result<bool> {
        let shape = &self.plans.shapes[relation];
        if shape.has_rounds() {
            return Ok(true);
        }
        let choices = shape.given.iter().map(|&column| choose(self, column)).collect_vec();
        if choices.len() > 1 && choices.iter().map(Vec::len).fold(1, usize::saturating_mul) > MOST_KEYS {
            return Ok(false);
        }
        let before = self.tables[relation].listed();
        let most = if shape.input.is_some() { u32::MAX } else { before.saturating_add(MOST_KEYS as u32) };
        let is_whole = self.with_solver(|solver| solver.ask_all(relation, choices, most))?;
        self.tables[relation].cut = (!is_whole).then_some(before);
        Ok(is_whole)
    }

    /// The values of a type that [`Self::complete`] covers; none for a type that cannot be listed.
    fn domain(&self, kind: Kind) -> Vec<u32> {
        let facts = &self.facts;
        let own = facts.program.methods().into_iter().filter(|&method| facts.program.role(method) != Role::Library);
        own.for_each(|method| _ = facts.load(method.0));
        let lowered = facts.lowered();
        let first = |count: usize| (0..count as u32).collect();
        match kind {
            Kind::Class => first(facts.program.classes().len()),
            Kind::Method => lowered.bodies.iter().map(|body| body.method.0).collect(),
            Kind::Var => first(lowered.vars.len()),
            Kind::Site => first(lowered.sites.len()),
            Kind::Object => first(lowered.objects.len()),
            Kind::Selector => (0..lowered.sites.len() as u32)
                .filter_map(|site| facts.selector_of_rows(site))
                .flatten()
                .unique()
                .collect(),
            _ => Vec::new(),
        }
    }

    fn with_solver<T>(&mut self, work: impl FnOnce(&mut Solver) -> T) -> Result<T> {
        let run = Run::new(&self.facts, &self.settings);
        run.terms.swap(&self.terms);
        let namer = Namer { facts: &self.facts, terms: &run.terms, names: &self.names };
        let result = self.facts.lowering_ahead(|| work(&mut Solver::new(&run, &self.plans, namer, &mut self.tables)));
        run.terms.swap(&self.terms);
        self.algorithm.ended_whole(&run)?;
        self.facts.are_whole().map(|()| result)
    }

    fn namer(&self) -> Namer<'_> {
        Namer { facts: &self.facts, terms: &self.terms, names: &self.names }
    }
}
