//! Turns flat rules into a [`Plan`].
//!
//! Derived tables become collections. Everything else is a [`Question`] to the oracle, which lowers
//! bodies only when they are asked about. The oracle always repeats its first answer, so that a
//! retraction finds the rows that the insertion did. Where an edit can change an answer, the rule
//! also joins with the corrections.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::order::{self, Item};
use super::plan::{
    CORRECTION_HEAD, CORRECTIONS, Edits, KEY_WIDTH, Keyed, Node, NodeId, Plan, Question, Register, START, Source,
    Stage, Step, Subject, Use, WIDTH,
};
use crate::language::ast::{Mark, RuleSet};
use crate::language::tuning::ir::{self, Atom, Value, Var};
use crate::language::tuning::position_in;
use crate::{Error, Result};

/// The table in which values start to flow. Pacing the sets of XTA too makes its long updates longer.
const PACED: &str = "Holds";

/// Tells which edits can change what a subject says.
pub type Volatility<'a> = &'a dyn Fn(&Subject) -> Option<Edits>;

/// `program` is the flat form of `rules`.
pub fn plan(rules: &RuleSet, program: &ir::Program, outputs: &[&str], volatility: Volatility) -> Result<Plan> {
    let phases = order::phases(program, outputs);
    let tables: BTreeMap<&str, NodeId> = phases.iter().flatten().copied().zip(CORRECTIONS + 1..).collect();
    let mut plan = Plan { outputs: outputs.iter().map(|name| tables[name]).collect(), ..Plan::default() };
    let undistinct = &order::seldom_repeating(program) - &outputs.iter().copied().collect();
    let table = |name: &&str| Node {
        width: program.relations[*name].marks.len(),
        paced: program.relations[*name].marks.iter().position(|&mark| mark == Mark::Many && *name == PACED),
        distinct: !undistinct.contains(name),
        stages: Vec::new(),
    };
    plan.nodes
        .extend([START, CORRECTIONS].map(|_| Node::default()).into_iter().chain(phases.iter().flatten().map(table)));
    for phase in phases {
        plan.phases.push(Vec::new());
        for name in phase {
            for rule in program.rules.iter().filter(|rule| rule.head.relation == name) {
                let stages = RulePlanner::new(program, &tables, volatility, &mut plan).plan(rule);
                let stages = stages.ok_or_else(|| too_wide(rules, name))?;
                plan.nodes[tables[name]].stages.extend(stages);
            }
            plan.phases.last_mut().expect("one was just added").push(tables[name]);
        }
    }
    Ok(plan)
}

fn too_wide(rules: &RuleSet, name: &str) -> Error {
    let at = rules.place_of(name);
    let cause = format!("keeps more than {WIDTH} variables at once, which the incremental engine cannot");
    Error::Limit(format!("a rule for `{name}` ({}:{}) {cause}", at.file.path, at.line()))
}

struct RulePlanner<'a> {
    program: &'a ir::Program,
    tables: &'a BTreeMap<&'a str, NodeId>,
    volatility: Volatility<'a>,
    plan: &'a mut Plan,
    /// The variables that the present rows have.
    bound: BTreeMap<Var, Register>,
    registers: usize,
    /// The present rows are the sum of these.
    branches: Vec<(Source, Vec<Step>)>,
    /// The variables that this item, a later one or the head needs.
    live: BTreeSet<Var>,
    widest: usize,
}

impl<'a> RulePlanner<'a> {
    fn new(
        program: &'a ir::Program,
        tables: &'a BTreeMap<&'a str, NodeId>,
        volatility: Volatility<'a>,
        plan: &'a mut Plan,
    ) -> Self {
        let (bound, live, branches) =
            (BTreeMap::new(), BTreeSet::new(), vec![(Source::Scan(START, Vec::new()), Vec::new())]);
        Self { program, tables, volatility, plan, bound, registers: 0, branches, live, widest: 0 }
    }

    /// `None` if the rule needs rows that are too wide.
    fn plan(mut self, ir::Rule { head, steps }: &ir::Rule) -> Option<Vec<Stage>> {
        let items = order::schedule(self.program, steps);
        let last_use: BTreeMap<&Var, usize> =
            items.iter().enumerate().flat_map(|(at, item)| item.vars().into_iter().map(move |var| (var, at))).collect();
        for (at, item) in items.iter().enumerate() {
            let after = |first: usize| {
                let later = last_use.iter().filter(|&(_, &last)| last >= first).map(|(&var, _)| var);
                later.chain(&head.vars).cloned().collect::<BTreeSet<Var>>()
            };
            self.live = after(at);
            self.item(item, &after(at + 1));
        }
        let stages = self.stages(self.registers_of(&head.vars));
        (self.widest <= WIDTH).then_some(stages)
    }

    fn item(&mut self, item: &Item, later: &BTreeSet<Var>) {
        match item {
            Item::Collect { atom, set } => {
                let whole = |(var, usual): (&Var, Use)| if var == set { Use::WantedAsSet } else { usual };
                let columns = atom.vars.iter().zip(self.uses(atom, false, later)).map(whole).collect();
                self.ask(Subject::of(self.program, &atom.relation), columns, false, &atom.vars);
            }
            Item::Member { set, element, wanted } => {
                self.step(Step::Member { set: self.bound[set], element: self.bound[element], wanted: *wanted });
            }
            Item::Step(step @ (ir::Step::Read(atom) | ir::Step::Absent(atom))) => {
                let negated = matches!(step, ir::Step::Absent(_));
                match self.tables.get(atom.relation.as_str()) {
                    Some(&table) if negated => self.antijoin(table, &atom.vars),
                    Some(&table) => self.read(table, &atom.vars),
                    None => self.ask(
                        Subject::of(self.program, &atom.relation),
                        self.uses(atom, negated, later),
                        negated,
                        &atom.vars,
                    ),
                }
            }
            Item::Step(ir::Step::Let { var, value }) => self.evaluate(value, var),
            Item::Step(ir::Step::Test(Value::Apply(function, arguments))) => self.apply(function, arguments, None),
            Item::Step(ir::Step::Compare { left, right, equal }) => {
                self.step(Step::Compare { left: self.bound[left], right: self.bound[right], equal: *equal });
            }
            Item::Step(_) => unreachable!("only tuning makes the other steps"),
        }
    }

    fn evaluate(&mut self, value: &Value, var: &Var) {
        if let Value::Apply(function, arguments) = value
            && (self.volatility)(&Subject::Function(function.clone())).is_some()
        {
            let columns = arguments.iter().map(|_| Use::Given).chain([Use::Wanted]).collect();
            let vars = arguments.iter().chain([var]).cloned().collect_vec();
            return self.ask(Subject::Function(function.clone()), columns, false, &vars);
        }
        let to = self.fresh();
        match value {
            Value::Number(number) => self.step(Step::Constant { to, value: *number }),
            Value::Copy(other) => self.step(Step::Copy { to, from: self.bound[other] }),
            Value::Apply(function, arguments) => self.apply(function, arguments, Some(to)),
        }
        self.bind([var], &[to]);
    }

    fn apply(&mut self, function: &str, arguments: &[Var], to: Option<Register>) {
        let arguments = self.registers_of(arguments);
        let step = match to {
            Some(to) if function == "class_of" => Step::ClassOf { to, value: arguments[0] },
            _ => Step::Apply { function: position_in(&mut self.plan.functions, function.to_owned()), arguments, to },
        };
        self.step(step);
    }

    fn uses(&self, atom: &Atom, negated: bool, later: &BTreeSet<Var>) -> Vec<Use> {
        let usage = |(var, &mark): (&Var, &Mark)| match (mark, self.bound.contains_key(var)) {
            (Mark::Given, _) => Use::Given,
            (_, true) if negated => Use::Matched,
            (_, false) if !later.contains(var) && atom.vars.iter().filter(|&other| other == var).count() == 1 => {
                Use::Ignored
            }
            _ => Use::Wanted,
        };
        atom.vars.iter().zip(&self.program.relations[&atom.relation].marks).map(usage).collect()
    }

    fn ask(&mut self, subject: Subject, columns: Vec<Use>, negated: bool, vars: &[Var]) {
        let with = |uses: [Use; 2]| {
            vars.iter()
                .zip(&columns)
                .filter(|(_, usage)| uses.contains(usage))
                .map(|(var, _)| var.clone())
                .collect_vec()
        };
        let (key, wanted) = (with([Use::Given, Use::Matched]), with([Use::Wanted, Use::WantedAsSet]));
        let changed_by = (self.volatility)(&subject);
        let question = position_in(&mut self.plan.questions, Question { subject, columns, negated, changed_by });
        let to = wanted.iter().map(|_| self.fresh()).collect_vec();
        if changed_by.is_none() {
            self.step(Step::Ask { question, key: self.registers_of(&key), to: to.clone() });
            return self.bind(&wanted, &to);
        }

        let (node, loaded) = self.settle();
        let key = self.registers_of(&key);
        let (left, mut into) = keyed_by(node, &loaded, &key[..key.len().min(KEY_WIDTH)]);
        let (tag, expected) = (self.fresh(), self.fresh());
        let mut checks = vec![Step::Constant { to: expected, value: question as u32 }, equal(tag, expected)];
        into.push(tag);
        for &register in key.iter().skip(KEY_WIDTH) {
            into.push(self.fresh());
            checks.push(equal(register, self.registers - 1));
        }
        into.extend(&to);
        self.widest = self.widest.max(CORRECTION_HEAD + key.len().saturating_sub(KEY_WIDTH) + to.len());
        let right = Keyed { node: CORRECTIONS, key: (0..KEY_WIDTH).collect(), rest: (KEY_WIDTH..WIDTH).collect() };
        self.branches = vec![
            (Source::Scan(node, loaded), vec![Step::Ask { question, key, to: to.clone() }]),
            (Source::Join { left, right, into, subtracts: false }, checks),
        ];
        self.bind(&wanted, &to);
    }

    fn read(&mut self, table: NodeId, vars: &[Var]) {
        if let [(source @ Source::Scan(START, _), steps)] = &mut self.branches[..]
            && steps.is_empty()
        {
            let to = (self.registers..self.registers + vars.len()).collect_vec();
            (*source, self.registers) = (Source::Scan(table, to.clone()), self.registers + vars.len());
            return self.bind(vars, &to);
        }
        self.join(table, vars, false);
    }

    fn join(&mut self, table: NodeId, vars: &[Var], subtracts: bool) {
        let (node, loaded) = self.settle();
        let shared = (0..vars.len()).filter(|&at| self.bound.contains_key(&vars[at])).take(KEY_WIDTH).collect_vec();
        let (left, mut into) = keyed_by(node, &loaded, &self.registers_of(shared.iter().map(|&at| &vars[at])));
        let rest = (0..vars.len()).filter(|at| !shared.contains(at)).collect_vec();
        let to = rest.iter().map(|_| self.fresh()).collect_vec();
        into.extend(&to);
        let right = Keyed { node: table, key: shared, rest: rest.clone() };
        self.branches = vec![(Source::Join { left, right, into, subtracts }, Vec::new())];
        self.bind(rest.iter().map(|&at| &vars[at]), &to);
    }

    /// All rows, less those that join with the table's distinct values for the bound variables.
    fn antijoin(&mut self, table: NodeId, vars: &[Var]) {
        let output = (0..vars.len()).filter(|&at| self.bound.contains_key(&vars[at])).collect_vec();
        let bound = output.iter().map(|&at| vars[at].clone()).collect_vec();
        let source = Source::Scan(table, (0..vars.len()).collect());
        let stages = vec![Stage { source, steps: Vec::new(), output, registers: vars.len() }];
        // They must all be there in the first round, as the table is.
        let present = self.add(Node { stages, width: bound.len(), distinct: true, paced: None }, 1);
        let (node, loaded) = self.settle();
        self.join(present, &bound, true);
        self.branches.push((Source::Scan(node, loaded), Vec::new()));
    }

    /// Makes the present rows a collection. Returns it, and the registers of its columns.
    fn settle(&mut self) -> (NodeId, Vec<Register>) {
        if let [(Source::Scan(node, loaded), steps)] = &self.branches[..]
            && steps.is_empty()
        {
            return (*node, loaded.clone());
        }
        self.bound.retain(|var, _| self.live.contains(var));
        let kept = self.bound.values().copied().collect_vec();
        let stages = self.stages(kept.clone());
        let node = self.add(Node { stages, width: kept.len(), distinct: false, paced: None }, 0);
        self.branches = vec![(Source::Scan(node, kept.clone()), Vec::new())];
        (node, kept)
    }

    fn stages(&mut self, output: Vec<Register>) -> Vec<Stage> {
        let stage = |(source, steps)| Stage { source, steps, output: output.clone(), registers: self.registers };
        let stages = std::mem::take(&mut self.branches).into_iter().map(stage).collect_vec();
        let joins = stages.iter().filter(|stage| matches!(stage.source, Source::Join { .. }));
        self.widest = joins.map(|stage| stage.split().0.output.len()).fold(self.widest.max(output.len()), usize::max);
        stages
    }

    fn add(&mut self, node: Node, phases_back: usize) -> NodeId {
        let phase = self.plan.phases.iter_mut().nth_back(phases_back).expect("a negated table is in an earlier phase");
        phase.push(self.plan.nodes.len());
        self.plan.nodes.push(node);
        self.plan.nodes.len() - 1
    }

    /// Gives each variable its register or, if it has one, requires the two to be equal.
    fn bind<'v>(&mut self, vars: impl IntoIterator<Item = &'v Var>, registers: &[Register]) {
        for (var, &register) in vars.into_iter().zip(registers) {
            let known = *self.bound.entry(var.clone()).or_insert(register);
            if known != register {
                self.step(equal(known, register));
            }
        }
    }

    fn step(&mut self, step: Step) {
        self.branches.iter_mut().for_each(|(_, steps)| steps.push(step.clone()));
    }

    fn fresh(&mut self) -> Register {
        self.registers += 1;
        self.registers - 1
    }

    fn registers_of<'v>(&self, vars: impl IntoIterator<Item = &'v Var>) -> Vec<Register> {
        vars.into_iter().map(|var| self.bound[var]).collect()
    }
}

/// The node indexed by the columns that load into `key`, and the registers for its key and its rest.
fn keyed_by(node: NodeId, loaded: &[Register], key: &[Register]) -> (Keyed, Vec<Register>) {
    let column = |register: &Register| loaded.iter().position(|other| other == register).expect("it is bound");
    let key = key.iter().map(column).collect_vec();
    let rest = (0..loaded.len()).filter(|at| !key.contains(at)).collect_vec();
    let into = key.iter().chain(&rest).map(|&at| loaded[at]).collect();
    (Keyed { node, key, rest }, into)
}

fn equal(left: Register, right: Register) -> Step {
    Step::Compare { left, right, equal: true }
}
