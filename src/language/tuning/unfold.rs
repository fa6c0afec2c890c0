//! Removes tables that only restate another.
//!
//! A policy such as `Sends(site, context, push(site, context), value) <- Receives(site, context, value)`
//! is put in the rules that read it. That saves a copy of the table, and keeps its sets whole.

use std::collections::BTreeMap;

use super::ir::{Atom, Program, Rule, Source, Step, Value, Var};
use crate::language::limits::CLAUSES_AND_TERMS;

pub fn unfold(mut program: Program) -> Program {
    while let Some(at) = program.rules.iter().position(|rule| is_restatement(&program, rule)) {
        let definition = program.rules.remove(at);
        program.relations.remove(&definition.head.relation);
        for rule in &mut program.rules {
            if let Some(Step::Read(atom)) = rule.steps.first()
                && atom.relation == definition.head.relation
            {
                let steps = instantiate(&definition, atom);
                rule.steps.splice(..1, steps);
            }
        }
    }
    program
}

/// Whether `rule` alone derives its table, a row for each row of one other, and rules only start with it.
fn is_restatement(program: &Program, Rule { head, steps }: &Rule) -> bool {
    let is_table = |name: &str| program.relations[name].source == Source::Table;
    let [Step::Read(source), rest @ ..] = steps.as_slice() else { return false };
    let reads = |step: &Step| step.atom().is_some_and(|atom| atom.relation == head.relation);
    let only_starts = |rule: &Rule| {
        let may_start = usize::from(
            matches!(rule.steps.first(), Some(first @ Step::Read(_)) if reads(first)) && is_table(&rule.head.relation),
        );
        // A chain of restatements must not make a rule of any length.
        let is_short = rule.steps.len() + steps.len() <= CLAUSES_AND_TERMS;
        !rule.steps.iter().skip(if is_short { may_start } else { 0 }).any(reads)
    };
    is_table(&head.relation)
        && !program.relations[&head.relation].output
        && is_table(&source.relation)
        && source.relation != head.relation
        && source.vars.iter().all(|var| head.vars.contains(var))
        && rest.iter().all(|step| matches!(step, Step::Let { .. }))
        && program.rules.iter().filter(|rule| rule.head.relation == head.relation).count() == 1
        && program.rules.iter().all(only_starts)
}

/// The steps of `definition`, binding the variables of `reader`.
fn instantiate(definition: &Rule, reader: &Atom) -> Vec<Step> {
    let mut names = BTreeMap::<&Var, &Var>::new();
    let mut copies = Vec::new();
    for (own, wanted) in definition.head.vars.iter().zip(&reader.vars) {
        let name = *names.entry(own).or_insert(wanted);
        if name != wanted {
            copies.push(Step::Let { var: wanted.clone(), value: Value::Copy(name.clone()) });
        }
    }
    let mut steps = definition.steps.clone();
    let mut rename =
        |var: &Var| names.get(var).map_or_else(|| format!("own_{var}_in_{}", reader.relation), |&name| name.clone());
    steps.iter_mut().for_each(|step| step.rename_vars(&mut rename));
    [steps, copies].concat()
}
