//! The order of a plan's tables, and of each rule's steps.

use std::collections::{BTreeSet, VecDeque};

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use crate::language::ast::Mark;
use crate::language::tuning::ir::{Atom, Program, Rule, Source, Step, Var};

/// The tables that `outputs` need, in phases. A table is in a later phase than one that it negates.
/// It is also later than a recursion that keeps no set per site, since each fact that moves between rounds there
/// could move a great many edges. Otherwise a phase costs more than it saves.
pub fn phases<'a>(program: &'a Program, outputs: &[&'a str]) -> Vec<Vec<&'a str>> {
    let is_table = |name: &&str| program.relations[*name].source == Source::Table;
    let needed = program.read_by(outputs.to_vec(), |relation| relation.source == Source::Table);
    // An edge is true if it is a negation.
    let mut reads = DiGraphMap::<&str, bool>::new();
    needed.iter().copied().filter(is_table).for_each(|name| _ = reads.add_node(name));
    for rule in program.rules.iter().filter(|rule| needed.contains(&*rule.head.relation)) {
        for (step, read) in rule.steps.iter().flat_map(|step| step.reads().pop().map(|read| (step, read))) {
            let head = rule.head.relation.as_str();
            if is_table(&head) && is_table(&read) && reads.edge_weight(head, read) != Some(&true) {
                reads.add_edge(head, read, matches!(step, Step::Absent(_)));
            }
        }
    }

    let (mut phases, mut recursive) = (vec![Vec::new()], BTreeSet::<&str>::new());
    for group in kosaraju_scc(&reads) {
        let phase = phases.last().expect("it starts with one");
        let waits =
            |(_, read, &negated): (&str, &str, &bool)| (negated || recursive.contains(read)) && phase.contains(&read);
        if group.iter().flat_map(|&name| reads.edges(name)).any(waits) {
            phases.push(Vec::new());
        }
        let mut tables = group.iter().map(|&name| &program.relations[name]);
        if is_recursive(&reads, &group) && !tables.any(|table| table.has_site && table.count(Mark::Many) > 0) {
            recursive.extend(group.iter().copied());
        }
        phases.last_mut().expect("it starts with one").extend(group);
    }
    phases
}

/// The tables that are not worth making distinct. A row about one call site is seldom derived twice,
/// unless its rule drops the element of a set. Every recursion keeps a table that is.
pub fn seldom_repeating(program: &Program) -> BTreeSet<&str> {
    let per_site =
        program.relations.iter().filter(|(_, relation)| relation.source == Source::Table && relation.has_site);
    let mut tables: BTreeSet<&str> = per_site.map(|(name, _)| name.as_str()).collect();
    for Rule { head, steps } in &program.rules {
        let atoms = steps.iter().filter_map(Step::atom).map(|atom| (atom, &program.relations[&atom.relation]));
        let mut elements = atoms
            .filter(|(_, relation)| relation.source == Source::Table)
            .flat_map(|(atom, relation)| relation.pick(Mark::Many, &atom.vars));
        if elements.any(|element| !head.vars.contains(element)) {
            tables.remove(head.relation.as_str());
        }
    }
    let reads = program
        .rules
        .iter()
        .flat_map(|rule| rule.steps.iter().flat_map(Step::reads).map(|read| (&*rule.head.relation, read)));
    let reads =
        DiGraphMap::<&str, ()>::from_edges(reads.filter(|(head, read)| tables.contains(head) && tables.contains(read)));
    let circles = kosaraju_scc(&reads).into_iter().filter(|group| is_recursive(&reads, group));
    &tables - &circles.flatten().collect()
}

/// Whether a strongly connected group of tables reads itself.
fn is_recursive<'a, E>(reads: &DiGraphMap<&'a str, E>, group: &[&'a str]) -> bool {
    group.len() > 1 || reads.contains_edge(group[0], group[0])
}

/// A step of a rule, or one half of a test for membership.
#[derive(Clone)]
pub enum Item {
    Step(Step),
    /// Binds `set` to all values of the atom's `Many` column.
    Collect {
        atom: Atom,
        set: Var,
    },
    Member {
        set: Var,
        element: Var,
        wanted: bool,
    },
}

impl Item {
    pub fn vars(&self) -> Vec<&Var> {
        match self {
            Self::Step(step) => step.vars(),
            Self::Collect { atom, set } => atom.vars.iter().chain([set]).collect(),
            Self::Member { set, element, .. } => vec![set, element],
        }
    }
}

/// The steps in the order in which they run.
///
/// A join with a table can multiply the rows by thousands, so what does not need its result runs
/// before it. A test such as `Subclass(class, declared)` is split for that: the set is fetched
/// before the join, and each row of the join is only looked up in it.
pub fn schedule(program: &Program, steps: &[Step]) -> Vec<Item> {
    let mut rest = split_tests(program, steps);
    let (mut done, mut bound) = (Vec::new(), BTreeSet::new());
    while let Some(first) = rest.front() {
        let at = if reads_table(program, first) && !done.is_empty() { first_ready(program, &rest, &bound) } else { 0 };
        let item = rest.remove(at).expect("the position is in range");
        bound.extend(item.vars().into_iter().cloned());
        done.push(item);
    }
    done
}

fn reads_table(program: &Program, item: &Item) -> bool {
    matches!(item, Item::Step(Step::Read(atom) | Step::Absent(atom)) if program.relations[&atom.relation].source == Source::Table)
}

/// The first item that needs nothing from those before it, other than a join; or else 0.
fn first_ready(program: &Program, rest: &VecDeque<Item>, bound: &BTreeSet<Var>) -> usize {
    let mut pending = BTreeSet::new();
    let is_ready = |item: &Item| {
        let is_free = item.vars().into_iter().all(|var| !pending.contains(var));
        pending.extend(item.vars().into_iter().filter(|&var| !bound.contains(var)).cloned());
        is_free && !reads_table(program, item)
    };
    rest.iter().position(is_ready).unwrap_or(0)
}

fn split_tests(program: &Program, steps: &[Step]) -> VecDeque<Item> {
    let (mut items, mut bound) = (VecDeque::new(), BTreeSet::new());
    for step in steps {
        let tested = step.atom().and_then(|atom| {
            let relation = &program.relations[&atom.relation];
            let is_set = relation.source == Source::OnDemand && relation.count(Mark::Plain) == 0;
            let element = relation.pick(Mark::Many, &atom.vars).find(|&var| is_set && bound.contains(var))?;
            Some((atom, element, relation.marks.iter().position(|&mark| mark == Mark::Many)?))
        });
        if let Some((atom, element, column)) = tested {
            let (set, mut atom) = (format!("set{}", items.len()), atom.clone());
            atom.vars[column] = set.clone();
            let member =
                Item::Member { set: set.clone(), element: element.clone(), wanted: matches!(step, Step::Read(_)) };
            items.extend([Item::Collect { atom, set }, member]);
        } else {
            items.push_back(Item::Step(step.clone()));
        }
        bound.extend(step.vars());
    }
    items
}
