//! Orders a planned program's tables, and lowers each rule once for each table that can set it off.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{DfsPostOrder, NodeFiltered, Walker};

use super::ir::{Program, Rule, Source, Step};
use super::loops::{Loops, OnDemand, Stratum, Table};
use super::lower::Lowering;
use super::shapes;
use crate::language::ast::Mark;

pub fn schedule(program: &Program) -> Loops {
    let mut lowering = Lowering { program, loops: Loops::default(), numbers: Default::default() };
    for (name, relation) in &program.relations {
        let (width, has_set, loops) =
            (relation.count(Mark::Plain), relation.count(Mark::Many) > 0, &mut lowering.loops);
        if relation.source == Source::Table {
            lowering.numbers.insert(name, loops.tables.len());
            loops.tables.push(Table { name: name.clone(), width, has_set, output: relation.output });
        } else if relation.source == Source::OnDemand {
            lowering.numbers.insert(name, loops.on_demand.len());
            let keys = relation.count(Mark::Given);
            loops.on_demand.push(OnDemand {
                name: name.clone(),
                keys,
                width,
                has_set,
                once: Vec::new(),
                closing: Vec::new(),
                is_reachability: shapes::is_reachability(program, name),
                is_inherited: shapes::is_inherited(program, name),
            });
        }
    }
    let rules = program.rules.iter().into_group_map_by(|rule| rule.head.relation.as_str());
    for group in groups(program) {
        let rules = group.iter().filter_map(|name| rules.get(name)).flatten().copied();
        let stratum = stratum(&mut lowering, &group, rules);
        lowering.loops.strata.push(stratum);
    }
    for rule in program.rules.iter().filter(|rule| program.relations[&rule.head.relation].source == Source::OnDemand) {
        let closes = rule.steps.first().is_some_and(|step| program.reads_own_answer(&rule.head, step));
        let nest = lowering.on_demand(rule, closes);
        let relation = &mut lowering.loops.on_demand[lowering.numbers[rule.head.relation.as_str()]];
        if closes { &mut relation.closing } else { &mut relation.once }.push(nest);
    }
    lowering.loops
}

/// The tables in groups that grow together, earliest first. Within a group a table comes before
/// those that it feeds, where it can, so that a row travels far in one round.
fn groups(program: &Program) -> Vec<Vec<&str>> {
    let mut feeds = DiGraphMap::<&str, ()>::new();
    program.relations.keys().for_each(|name| _ = feeds.add_node(name));
    for rule in &program.rules {
        rule.steps.iter().flat_map(Step::reads).for_each(|read| _ = feeds.add_edge(read, &rule.head.relation, ()));
    }
    let in_order = |group: Vec<_>| {
        let members: HashSet<&str> = group.iter().copied().collect();
        let within = NodeFiltered::from_fn(&feeds, |name| members.contains(name));
        // The table that most others read is the one to start from.
        let start = group.into_iter().max_by_key(|&name| (feeds.neighbors(name).count(), name));
        let finished =
            start.into_iter().flat_map(|start| DfsPostOrder::new(&within, start).iter(&within)).collect_vec();
        finished.into_iter().rev().filter(|&name| program.relations[name].source == Source::Table).collect_vec()
    };
    kosaraju_scc(&feeds).into_iter().rev().map(in_order).filter(|group| !group.is_empty()).collect()
}

fn stratum<'a>(lowering: &mut Lowering<'a>, group: &[&str], rules: impl Iterator<Item = &'a Rule>) -> Stratum {
    let places: HashMap<&str, usize> = group.iter().copied().zip(0..).collect();
    let rounds = group.iter().map(|name| (lowering.numbers[name], Vec::new())).collect();
    let mut stratum = Stratum { once: Vec::new(), rounds };
    for rule in rules {
        let place = |step: &Step| step.reads().iter().find_map(|read| places.get(read).copied());
        let triggers = rule.steps.iter().enumerate().filter_map(|(at, step)| Some((at, place(step)?))).collect_vec();
        if triggers.is_empty() {
            stratum.once.push(lowering.rule(rule, None));
        }
        for (at, place) in triggers {
            assert!(at < 2, "a rule for {} was not cut", rule.head.relation);
            stratum.rounds[place].1.push(lowering.rule(rule, Some(at)));
        }
    }
    stratum
}
