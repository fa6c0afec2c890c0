//! Recognises the recursions for which the engine has something better than one step at a time.

use itertools::Itertools;

use super::ir::{Atom, Memo, Program, Rule, Source, Step, Value, Var};
use crate::language::ast::Mark;

/// Whether each answer of the on-demand relation is all that its first elements lead to, in one graph for all keys.
pub fn is_reachability(program: &Program, name: &str) -> bool {
    let relation = &program.relations[name];
    let closing = program.rules.iter().filter(|Rule { head, steps }| {
        head.relation == name && steps.first().is_some_and(|step| program.reads_own_answer(head, step))
    });
    let ignores_key = |Rule { head, steps }: &Rule| {
        let uses = |key: &Var| steps.iter().flat_map(Step::vars).chain(&head.vars).filter(|&var| var == key).count();
        relation.pick(Mark::Given, &head.vars).all(|key| uses(key) == 2)
    };
    relation.count(Mark::Plain) == 0
        && relation.count(Mark::Many) == 1
        && matches!(closing.map(ignores_key).all_equal_value(), Ok(true))
}

/// Whether the relation is given a class and a selector, and has the parent's rows unless the class `Defines` the selector.
pub fn is_inherited(program: &Program, name: &str) -> bool {
    let relation = &program.relations[name];
    if relation.source != Source::OnDemand
        || !relation.marks.starts_with(&[Mark::Given; 2])
        || relation.count(Mark::Given) > 2
    {
        return false;
    }
    let defines = |head: &Atom, atom: &Atom| atom.relation == "Defines" && atom.vars[..2] == head.vars[..2];
    let inherits = |Rule { head, steps }: &Rule| {
        let reads =
            steps.iter().filter(|step| !matches!(step, Step::Absent(atom) if defines(head, atom))).collect_vec();
        matches!(reads[..], [Step::Read(up), Step::Read(above)] if up.relation == "Extends"
            && up.vars[0] == head.vars[0]
            && above.relation == name
            && above.vars[0] == up.vars[1]
            && above.vars[1..] == head.vars[1..]
            && head.vars.iter().chain([&up.vars[1]]).all_unique())
    };
    let supplies =
        |Rule { head, steps }: &Rule| steps.iter().any(|step| matches!(step, Step::Read(atom) if defines(head, atom)));
    let rules = || program.rules.iter().filter(|rule| rule.head.relation == name);
    rules().any(inherits) && rules().any(supplies) && rules().all(|rule| inherits(rule) || supplies(rule))
}

/// Makes inherited relations test for a definition first, so that a class which has one does not ask its ancestors.
pub fn test_before_inheriting(mut program: Program) -> Program {
    let inherited = program.relations.keys().filter(|name| is_inherited(&program, name)).cloned().collect_vec();
    for Rule { head, steps } in program.rules.iter_mut().filter(|rule| inherited.contains(&rule.head.relation)) {
        if let [Step::Read(up), Step::Read(above), Step::Absent(own)] = &steps[..]
            && above.relation == head.relation
            && own
                .vars
                .iter()
                .all(|var| head.vars[..2].contains(var) || !up.vars.contains(var) && !above.vars.contains(var))
        {
            steps.swap(1, 2);
        }
    }
    program
}

/// If all that the memo does with an element is to ask what it inherits: the selector, and whether the elements are
/// values rather than classes.
pub fn asks_heir<'m>(program: &Program, memo: &'m Memo) -> Option<(&'m Var, bool)> {
    let (class, steps) = after_class_of(memo).unwrap_or((&memo.set, &memo.steps));
    let [Step::Read(atom), rest @ ..] = steps else { return None };
    if !is_inherited(program, &atom.relation) || atom.vars[0] != *class || !memo.keys.contains(&atom.vars[1]) {
        return None;
    }
    // A memo either maps the elements, or groups them by its outputs.
    let mapped = memo.outputs.is_empty().then_some(&memo.carried);
    let mut used = atom.vars[1..].iter().chain(rest.iter().flat_map(Step::vars)).chain(&memo.outputs).chain(mapped);
    let is_blind = used.all(|var| var != class && *var != memo.set);
    (is_blind && (mapped.is_some() || memo.carried == memo.set)).then_some((&atom.vars[1], *class != memo.set))
}

/// If the memo only filters values by whether their classes are in an on-demand set: its relation and key.
pub fn tests_membership<'m>(program: &'m Program, memo: &'m Memo) -> Option<(&'m str, Vec<&'m Var>)> {
    let (class, [Step::Read(atom) | Step::Absent(atom)]) = after_class_of(memo)? else { return None };
    let relation = &program.relations[&atom.relation];
    let key = relation.pick(Mark::Given, &atom.vars).collect_vec();
    let is_test = relation.source == Source::OnDemand
        && relation.count(Mark::Plain) == 0
        && relation.pick(Mark::Many, &atom.vars).eq([class])
        && key.iter().all(|var| memo.keys.contains(var));
    (is_test && memo.outputs.is_empty() && memo.carried == memo.set).then_some((&atom.relation, key))
}

/// If the memo starts by taking the class of its element: that variable, and the other steps.
fn after_class_of(memo: &Memo) -> Option<(&Var, &[Step])> {
    let [Step::Let { var, value: Value::Apply(function, arguments) }, rest @ ..] = &memo.steps[..] else { return None };
    (function == "class_of" && arguments[0] == memo.set && !memo.keys.contains(var)).then_some((var, rest))
}
