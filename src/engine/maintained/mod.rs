//! An analysis that follows the edits to its program.

mod counts;
mod volatility;

use differential_dataflow::consolidation::consolidate;
use itertools::Itertools;

use super::compiled::SHIPPED;
use super::differential::plan::{Edits, Row};
use super::differential::{Diff, Flow, Stale, Team, planner};
use super::facts::lowered::{Labels, Lowered};
use super::facts::{Facts, Guidance};
use super::guide::Advice;
use super::run::Run;
use super::run::terms::{Arguments, Terms};
use super::store::Sets;
use super::{Algorithm, Settings};
use crate::language::Purpose;
use crate::language::ast::Mark;
use crate::language::files::{Files, Found};
use crate::language::tuning::{self, ir};
use crate::program::{Method, Program};
use crate::{Result, language};
use counts::Counts;
use volatility::Volatility;

/// A version of the program, and how it differs from the last one.
pub struct Edited<'a> {
    pub program: &'a dyn Program,
    /// For the call at an index of a body, a number that it keeps through edits.
    pub label: &'a dyn Fn(Method, usize) -> u32,
    pub bodies: &'a [Method],
    /// Whether the hierarchy or the methods that there are may differ.
    pub classes: bool,
}

/// Rows gained (1) and lost (-1). No hidden method is among them.
#[derive(Default)]
pub struct Difference {
    pub methods: Vec<(Method, Diff)>,
    /// The caller, the call's label and the callee.
    pub edges: Vec<((Method, u32, Method), Diff)>,
    pub templates: Vec<((Method, Arguments), Diff)>,
}

pub struct Maintained {
    algorithm: Algorithm,
    settings: Settings,
    main: Analysis,
    /// A guide that only counts classes is kept up to date too. Any other is run again.
    counting: Option<(Analysis, Counts)>,
    lowered: Lowered,
    guide: Guidance,
    /// By site.
    labels: Vec<u32>,
    team: Team,
}

/// A dataflow, with the numbers that its rows are made of.
struct Analysis {
    flow: Flow,
    sets: Sets,
    terms: Terms,
}

const METHODS: usize = 0;
const EDGES: usize = 1;

impl Maintained {
    /// The first [`update`](Self::update) does all the work of a run.
    pub fn new(algorithm: &Algorithm, settings: &Settings) -> Result<Self> {
        let rules = algorithm.rules();
        let mut program = tuning::flatten(&rules);
        let advice = algorithm.advice();
        let counter = algorithm.guide().filter(|guide| advice == [Advice::Templates] && guide.guide().is_none());
        let counter = counter.map(Algorithm::rules).map(|rules| (tuning::flatten(&rules), rules));
        let counter = counter.filter(|(program, _)| program.relations.get("Holds").is_some_and(|holds| holds.output));

        let has_active =
            program.relations.get("Active").is_some_and(|active| active.output && active.marks == [Mark::Plain; 2]);
        add_shown(&mut program);
        let outputs = ["ShownMethod", "ShownEdge", "ShownTemplate"].map(shown_name);
        let has_templates = advice.contains(&Advice::Templates) && has_active;
        let outputs = outputs.iter().map(String::as_str).take(2 + usize::from(has_templates)).collect_vec();
        let changes = if counter.is_some() { Edits::Templates } else { Edits::All };
        let volatility = Volatility { rules: &rules, program: &program, advice: algorithm.guide().map(|_| changes) };
        let mut plans = vec![planner::plan(&rules, &program, &outputs, &|subject| volatility.of(subject))?];
        if let Some((program, rules)) = &counter {
            plans.push(planner::plan(rules, program, &["Holds"], &|subject| {
                Volatility { rules, program, advice: None }.of(subject)
            })?);
        }

        let (team, ends) = settings.workers.clone().unwrap_or_default().start(&plans)?;
        let programs = [&program].into_iter().chain(counter.iter().map(|(program, _)| program));
        let mut analyses = programs.zip(plans).zip(ends).map(|((program, plan), ends)| Analysis {
            flow: Flow::new(program, plan, ends),
            sets: Sets::default(),
            terms: Terms::default(),
        });
        let (main, counting) =
            (analyses.next().expect("it has a plan"), analyses.next().map(|it| (it, Counts::default())));
        let (algorithm, settings, (lowered, guide, labels)) = (algorithm.clone(), settings.clone(), Default::default());
        Ok(Self { algorithm, settings, main, counting, lowered, guide, labels, team })
    }

    /// How the result differs from the last one. After an error, the engine is of no more use.
    pub fn update(&mut self, edited: &Edited) -> Result<Difference> {
        let facts = Facts::resume(edited.program, std::mem::take(&mut self.lowered));
        facts.guide.replace(std::mem::take(&mut self.guide));
        let bodies = edited.bodies.iter().map(|body| body.0).filter(|&body| facts.lowered().number_of(body).is_some());
        let bodies = bodies.unique().collect_vec();
        for &body in &bodies {
            let of_call = |index: usize| (edited.label)(Method(body), index);
            facts.revise(Method(body), &Labels { of_sites: &self.labels, of_call: &of_call });
        }

        let mut stale = Stale { bodies: &bodies, classes: edited.classes, sites: &[] };
        let (algorithm, settings, team) = (&self.algorithm, &self.settings, &mut self.team);
        let advised;
        if let Some((guide, counts)) = &mut self.counting {
            advised = guide.resume(&facts, settings, |flow, run| {
                flow.advance(team, run, &stale, |_, row, diff| counts.note(row[0], row[1], diff))?;
                algorithm.ended_whole(run).map(|()| counts.advise(run, &bodies))
            })?;
            stale.sites = &advised;
        } else {
            algorithm.consult_guide(&facts, settings)?;
        }
        let mut rows: Vec<((usize, [u32; 2]), Diff)> = Vec::new();
        self.main.resume(&facts, settings, |flow, run| {
            let receive = |output: usize, row: &Row, diff: Diff| rows.push(((output, [row[0], row[1]]), diff));
            flow.advance(team, run, &stale, receive).and_then(|()| algorithm.ended_whole(run))
        })?;
        facts.are_whole()?;

        self.label_new_sites(&facts, edited);
        (self.lowered, self.guide) = (facts.take_lowered(), facts.guide.take());
        Ok(self.difference(rows))
    }

    fn label_new_sites(&mut self, facts: &Facts, edited: &Edited) {
        let bodies = facts.lowered().sites[self.labels.len()..].iter().map(|site| site.body).dedup().collect_vec();
        self.labels.resize(facts.lowered().sites.len(), 0);
        for body in bodies {
            for (index, [site]) in facts.site_in_rows(body.0).enumerate() {
                self.labels[site as usize] = (edited.label)(body, index);
            }
        }
    }

    fn difference(&self, mut rows: Vec<((usize, [u32; 2]), Diff)>) -> Difference {
        consolidate(&mut rows);
        let mut difference = Difference::default();
        for ((output, [first, second]), diff) in rows {
            match output {
                METHODS => difference.methods.push((Method(first), diff)),
                EDGES => {
                    let (caller, label) = (self.lowered.sites[first as usize].body, self.labels[first as usize]);
                    difference.edges.push(((caller, label, Method(second)), diff));
                }
                _ => {
                    difference.templates.extend(self.main.terms.arguments(second).map(|it| ((Method(first), it), diff)))
                }
            }
        }
        // A call that passes other variables is another site, with the same label.
        consolidate(&mut difference.edges);
        difference
    }
}

impl Analysis {
    /// Lends `work` a run that goes on where the last one ended.
    fn resume<'a, T>(
        &mut self,
        facts: &'a Facts<'a>,
        settings: &'a Settings,
        work: impl for<'r> FnOnce(&mut Flow, &'r Run<'r>) -> T,
    ) -> T {
        let run = Run::new(facts, settings);
        self.swap(&run);
        let outcome = work(&mut self.flow, &run);
        self.swap(&run);
        outcome
    }

    fn swap(&mut self, run: &Run) {
        run.sets.swap(&self.sets);
        std::mem::swap(&mut *run.terms.borrow_mut(), &mut self.terms);
    }
}

/// A name that no rule file can have.
fn shown_name(relation: &str) -> String {
    format!("shown {relation}")
}

/// Adds the rules of `shown.dl`, and renames what they derive.
fn add_shown(program: &mut ir::Program) {
    let file = Found::text("rules/live/shown.dl", include_str!("../../../rules/live/shown.dl"));
    let rules = language::read(&mut Files::new(SHIPPED), file, Purpose::Query).ok().expect("it has no mistake");
    let is_own = |name: &str| rules.rules.iter().any(|rule| rule.head.relation.text == name);
    let renamed = |name: &str| if is_own(name) { shown_name(name) } else { name.to_owned() };
    let shown = tuning::flatten(&rules);
    for (name, relation) in shown.relations {
        program.relations.entry(renamed(&name)).or_insert(relation);
    }
    for mut rule in shown.rules {
        rule.rename_relations(|name| Some(renamed(name)));
        program.rules.push(rule);
    }
}
