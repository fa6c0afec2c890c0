//! Cuts rules into joins of at most two growing tables, and keeps sets whole.
//!
//! Steps run in the order written. What precedes a growing table goes into a table of its own, so
//! that new rows on either side find the other side through an index. A variable that a `Many`
//! column binds stays a set until a step needs its elements. Equal sets are common, so that step
//! then runs once for each distinct set: through a memo if it reads nothing that grows, and else
//! through tables keyed by the set's hub.

use std::collections::{BTreeSet, VecDeque};

use itertools::Itertools;

use super::ir::{Atom, Bindings, Held, Memo, Program, Relation, Rule, Source, Step, Value, Var, vars_of};
use super::share::share;
use crate::language::ast::Mark;

pub fn plan(mut program: Program) -> Program {
    let (strata, mut parts) = (program.strata(), Vec::new());
    for rule in std::mem::take(&mut program.rules) {
        let head = &rule.head.relation;
        if program.relations[head].source == Source::OnDemand {
            program.rules.push(rule);
            continue;
        }
        let mut growing = program.relations.keys().filter(|name| strata.together(name, head)).cloned().collect();
        Planner::run(&mut program, &mut growing, &mut parts, rule);
    }
    share(&mut program, &parts);
    program
}

struct Planner<'a> {
    program: &'a mut Program,
    /// The tables that grow while the rule runs.
    growing: &'a mut BTreeSet<String>,
    /// The tables that planning has made.
    parts: &'a mut Vec<String>,
    head: Atom,
    done: Vec<Step>,
    bound: Bindings,
    rest: VecDeque<Step>,
}

impl<'a> Planner<'a> {
    fn run(program: &'a mut Program, growing: &'a mut BTreeSet<String>, parts: &'a mut Vec<String>, rule: Rule) {
        let Rule { head, steps } = rule;
        let mut planner =
            Self { program, growing, parts, head, done: Vec::new(), bound: Bindings::new(), rest: steps.into() };
        while !planner.rest.is_empty() {
            planner.advance();
        }
        let head = &planner.program.relations[&planner.head.relation];
        let fans_out = head.pick(Mark::Plain, &planner.head.vars).find(|var| planner.is_set(var)).cloned();
        if let Some(set) = fans_out {
            planner.spread(&set);
        }
        planner.program.rules.push(Rule { head: planner.head, steps: planner.done });
    }

    fn advance(&mut self) {
        let step = self.rest[0].clone();
        match self.sets_taken_apart(&step).as_slice() {
            [] if self.grows(&step) && self.can_join_directly(&step) => {
                let lets = self.done.split_off(self.done.len().min(1));
                self.take(1);
                self.done.extend(lets);
            }
            [] if self.grows(&step) => {
                self.hoist_lets();
                let unpack = self.cut(None, None).1;
                self.take(1);
                self.push_all(unpack);
            }
            [] => self.take(1),
            [set] if self.other_sets(&step, set).is_empty() => self.take_apart(set),
            [set, ..] => self.push(Step::Expand(set.clone())),
        }
    }

    /// Plans the steps that need the elements of `set`.
    fn take_apart(&mut self, set: &Var) {
        self.hoist_inputs();
        if let Some(preimage) = self.preimage(set) {
            self.rest.pop_front();
            self.take(1);
            return self.push(preimage);
        }
        let length = self.dependent_steps(set);
        let steps: Vec<Step> = self.rest.iter().take(length).cloned().collect();
        let (mut outputs, live) = (self.outputs(length), self.live_after(length));
        let joins_outputs = |step: &Step| self.grows(step) && step.vars().iter().any(|var| outputs.contains(var));
        if length == 0 || (!live.contains(set) && self.rest.get(length).is_some_and(joins_outputs)) {
            return self.gather(set, length + 1);
        }
        let mapped = if outputs.len() == 1 && length == 1 { outputs.first() } else { self.head_set_var() };
        let carried = mapped.filter(|var| !live.contains(set) && outputs.contains(var)).unwrap_or(set).clone();
        outputs.retain(|var| *var != carried);
        if !outputs.is_empty() {
            self.spread(set);
        }
        let keys = vars_of(&steps).into_iter().filter(|var| var != set && self.bound.contains_key(var)).collect();
        self.rest.drain(..length);
        self.push(Step::Memo(Memo { set: set.clone(), keys, steps, outputs, carried }));
    }

    /// If the next two steps only ask whether a function of each element is in a `Many` column, as
    /// `Subclass(class_of(value), declared)` does: the step that does so once that column is read.
    fn preimage(&self, set: &Var) -> Option<Step> {
        let (Step::Let { var, value: Value::Apply(function, arguments) }, read) =
            (self.rest.front()?, self.rest.get(1)?)
        else {
            return None;
        };
        let Step::Read(atom) = read else { return None };
        let columns = atom.vars.iter().zip(&self.program.relations[&atom.relation].marks);
        let is_in_place = |(other, &mark): (&Var, &Mark)| match mark {
            Mark::Many => other == var,
            _ => self.bound.get(other) == Some(&Held::One),
        };
        let is_private = !self.bound.contains_key(var) && !self.live_after(2).contains(var);
        let applies = *arguments == [set.clone()] && is_private && !self.grows(read) && atom.vars.contains(var);
        let step = || Step::Preimage { set: set.clone(), function: function.clone(), target: var.clone() };
        (applies && columns.into_iter().all(is_in_place)).then(step)
    }

    /// How many of the next steps work on one element of `set`, and read nothing that grows.
    fn dependent_steps(&self, set: &Var) -> usize {
        let mut length = 0;
        while let Some(step) = self.rest.get(length) {
            let outputs = self.outputs(length);
            let depends = step.vars().into_iter().any(|var| var == set || outputs.contains(var));
            // A filter and a map each have a faster form of their own, so neither takes more steps.
            let filter = length > 0 && outputs.is_empty();
            let map = length == 1 && outputs.len() == 1 && !self.live_after(1).contains(set);
            let repacks = matches!(step, Step::Pack { .. } | Step::Unpack { .. });
            if !depends || filter || map || repacks || self.grows(step) || !self.other_sets(step, set).is_empty() {
                break;
            }
            length += 1;
        }
        length
    }

    /// Joins the elements of `set` with a growing table, in the next `length` steps, once per hub.
    fn gather(&mut self, set: &Var, length: usize) {
        let steps: Vec<Step> = self.rest.iter().take(length).cloned().collect();
        for other in steps.iter().flat_map(|step| self.other_sets(step, set)).unique().collect_vec() {
            self.push(Step::Expand(other));
        }
        self.hoist_lets();
        let mut outputs = self.outputs(length);
        if self.live_after(length).contains(set) {
            outputs.push(set.clone());
        }
        let joined = steps.last().and_then(Step::atom).expect("a gather ends with a table");
        let its_set = self.program.relations[&joined.relation].pick(Mark::Many, &joined.vars).next();
        let many = its_set.into_iter().chain([set]).find(|var| outputs.contains(var)).cloned();

        let keys = vars_of(&steps).into_iter().filter(|var| var != set && self.bound.contains_key(var)).collect_vec();
        let (uses, unpack) = self.cut(None, Some(set));
        let (hub, unpack) = (hub_of(set), unpack.into_iter().filter(|step| !step.vars().contains(&set)).collect());
        let keys = [vec![hub.clone()], keys].concat();
        let hubs = self.new_table(keys.clone(), None);
        self.program.rules.push(Rule { head: hubs.clone(), steps: vec![Step::Read(uses)] });
        let gathered = self.new_table([keys, outputs].concat(), many.as_ref());
        let mut start = vec![Step::Read(hubs.clone())];
        if many.is_some_and(|many| many != *set) {
            let (divide, of_part) = (self.pass_to_parts(&hubs, &hub), for_part(&gathered, &hub));
            let steps = vec![Step::Read(hubs), divide, Step::Read(of_part)];
            Planner::run(self.program, self.growing, self.parts, Rule { head: gathered.clone(), steps });
            start.push(Step::Undivided(hub.clone()));
        }
        let elements = vec![Step::Unpack { hub, set: set.clone() }, Step::Expand(set.clone())];
        Planner::run(
            self.program,
            self.growing,
            self.parts,
            Rule { head: gathered.clone(), steps: [start, elements, steps].concat() },
        );

        self.rest.drain(..length);
        self.push(Step::Read(gathered));
        self.push_all(unpack);
    }

    /// Before `set` fans out into rows, merges the rows that would fan out alike.
    fn spread(&mut self, set: &Var) {
        let live = self.live_after(0);
        if self.bound.keys().all(|var| live.contains(var)) {
            return;
        }
        let many = self.head_set_var().filter(|&var| var != set && self.is_set(var)).cloned();
        let (table, unpack) = self.cut(many.as_ref(), Some(set));
        if many.is_some() {
            self.pass_to_parts(&table, &hub_of(set));
            self.push(Step::Undivided(hub_of(set)));
        }
        self.push_all(unpack);
    }

    /// Adds the rule that each row of `table` holds for the parts of its hub too. Returns the step
    /// that finds the parts.
    fn pass_to_parts(&mut self, table: &Atom, hub: &Var) -> Step {
        let divide = Step::Divide { hub: hub.clone(), part: PART.to_owned() };
        self.program
            .rules
            .push(Rule { head: for_part(table, hub), steps: vec![Step::Read(table.clone()), divide.clone()] });
        divide
    }

    /// Stores the live variables in a new table, and goes on from that table. Sets other than
    /// `many` are stored as hubs; the returned steps unpack them.
    fn cut(&mut self, many: Option<&Var>, keep: Option<&Var>) -> (Atom, Vec<Step>) {
        let live = self.live_after(0);
        let (mut vars, mut unpack) = (Vec::new(), Vec::new());
        for var in self.bound.keys().filter(|&var| live.contains(var) || Some(var) == keep) {
            if self.is_set(var) && Some(var) != many {
                self.done.push(Step::Pack { hub: hub_of(var), set: var.clone() });
                unpack.push(Step::Unpack { hub: hub_of(var), set: var.clone() });
                vars.push(hub_of(var));
            } else {
                vars.push(var.clone());
            }
        }
        let table = self.new_table(vars, many);
        self.program.rules.push(Rule { head: table.clone(), steps: std::mem::take(&mut self.done) });
        self.bound.clear();
        self.push(Step::Read(table.clone()));
        (table, unpack)
    }

    fn new_table(&mut self, vars: Vec<Var>, many: Option<&Var>) -> Atom {
        let origin = self.head.relation.rsplit('_').next().unwrap_or_default();
        let relation = format!("part{}_{origin}", self.program.relations.len());
        let marks = vars.iter().map(|var| if Some(var) == many { Mark::Many } else { Mark::Plain }).collect();
        self.program.relations.insert(relation.clone(), Relation::table(marks));
        self.growing.insert(relation.clone());
        self.parts.push(relation.clone());
        Atom { relation, vars }
    }

    /// Computes now what would otherwise be computed again for every row that the join yields.
    fn hoist_lets(&mut self) {
        let ready = |step: &Step, bound: &Bindings| matches!(step, Step::Let { value, .. } if value.vars().iter().all(|var| bound.get(var) == Some(&Held::One)));
        // Steps up to the join stay where they are: the caller has counted them.
        let join = self.rest.iter().position(|step| self.grows(step)).unwrap_or_default();
        while let Some(at) = self.rest.iter().skip(join).position(|step| ready(step, &self.bound)) {
            let step = self.rest.remove(join + at).expect("the position is in range");
            self.push(step);
        }
    }

    /// Reads now the inputs that need no element of a set, so that they do not break up the steps that do.
    fn hoist_inputs(&mut self) {
        let ready = |step: &Step, planner: &Self| {
            let Step::Read(atom) = step else { return false };
            let relation = &planner.program.relations[&atom.relation];
            let pending =
                vars_of(&planner.rest.iter().take_while(|other| !std::ptr::eq(*other, step)).cloned().collect_vec());
            relation.source == Source::Input
                && relation.pick(Mark::Given, &atom.vars).all(|key| planner.bound.contains_key(key))
                && atom
                    .vars
                    .iter()
                    .all(|var| planner.bound.get(var).map_or(!pending.contains(var), |&held| held == Held::One))
        };
        loop {
            let Some(at) = self.rest.iter().take_while(|step| !self.grows(step)).position(|step| ready(step, self))
            else {
                return;
            };
            let step = self.rest.remove(at).expect("the position is in range");
            self.push(step);
        }
    }

    fn take(&mut self, count: usize) {
        let steps = self.rest.drain(..count).collect();
        self.push_all(steps);
    }

    fn push_all(&mut self, steps: Vec<Step>) {
        steps.into_iter().for_each(|step| self.push(step));
    }

    fn push(&mut self, step: Step) {
        match &step {
            Step::Read(atom) => {
                for (var, mark) in atom.vars.iter().zip(&self.program.relations[&atom.relation].marks) {
                    self.bound.entry(var.clone()).or_insert(if *mark == Mark::Many { Held::Set } else { Held::One });
                }
            }
            Step::Let { var, .. }
            | Step::Expand(var)
            | Step::Pack { hub: var, .. }
            | Step::Divide { part: var, .. } => {
                self.bound.insert(var.clone(), Held::One);
            }
            Step::Unpack { hub, set } => {
                // A hub stands for its set, so dropping it loses nothing that `spread` could merge.
                self.bound.entry(set.clone()).or_insert(Held::Set);
                if !self.head.vars.contains(hub) {
                    self.bound.remove(hub);
                }
            }
            Step::Memo(memo) => {
                self.bound.extend(memo.outputs.iter().map(|var| (var.clone(), Held::One)));
                self.bound.insert(memo.carried.clone(), Held::Set);
            }
            Step::Preimage { target, .. } => _ = self.bound.remove(target),
            Step::Absent(_) | Step::Compare { .. } | Step::Test(_) | Step::Undivided(_) => {}
        }
        self.done.push(step);
    }

    fn grows(&self, step: &Step) -> bool {
        matches!(step, Step::Read(atom) if self.growing.contains(&atom.relation))
    }

    /// Whether no more than a table comes before `join`, but for `let`s that can as well come after it.
    fn can_join_directly(&self, join: &Step) -> bool {
        let [first, lets @ ..] = self.done.as_slice() else { return true };
        let can_wait = |step: &Step| matches!(step, Step::Let { var, .. } if !join.vars().contains(&var));
        matches!(first, Step::Read(atom) if self.program.relations[&atom.relation].source == Source::Table)
            && lets.iter().all(can_wait)
    }

    fn is_set(&self, var: &Var) -> bool {
        self.bound.get(var) == Some(&Held::Set)
    }

    fn other_sets(&self, step: &Step, set: &Var) -> Vec<Var> {
        step.vars().into_iter().filter(|&var| var != set && self.is_set(var)).cloned().collect()
    }

    /// The sets whose single elements `step` needs.
    fn sets_taken_apart(&self, step: &Step) -> Vec<Var> {
        let vars = match step {
            Step::Read(atom) => {
                let columns = atom.vars.iter().zip(&self.program.relations[&atom.relation].marks);
                columns.filter(|&(_, &mark)| mark != Mark::Many).map(|(var, _)| var).collect()
            }
            Step::Absent(_) | Step::Let { .. } | Step::Compare { .. } | Step::Test(_) => step.vars(),
            _ => Vec::new(),
        };
        vars.into_iter().filter(|var| self.is_set(var)).unique().cloned().collect()
    }

    /// The variable that fills the head's `Many` column.
    fn head_set_var(&self) -> Option<&Var> {
        self.program.relations[&self.head.relation].pick(Mark::Many, &self.head.vars).next()
    }

    /// The variables that are needed once the next `count` steps have run.
    fn live_after(&self, count: usize) -> BTreeSet<Var> {
        self.rest.iter().skip(count).flat_map(Step::vars).chain(&self.head.vars).cloned().collect()
    }

    /// The variables that the next `count` steps bind for later use.
    fn outputs(&self, count: usize) -> Vec<Var> {
        let live = self.live_after(count);
        let vars = self.rest.iter().take(count).flat_map(Step::vars);
        vars.filter(|&var| !self.bound.contains_key(var) && live.contains(var)).unique().cloned().collect()
    }
}

fn hub_of(set: &Var) -> Var {
    format!("hub_{set}")
}

const PART: &str = "part";

fn for_part(table: &Atom, hub: &Var) -> Atom {
    let vars = table.vars.iter().map(|var| if var == hub { PART.to_owned() } else { var.clone() });
    Atom { relation: table.relation.clone(), vars: vars.collect() }
}
