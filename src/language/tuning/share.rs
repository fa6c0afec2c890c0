//! Makes one table of the parts that several rules have cut alike.

use std::collections::HashMap;

use itertools::Itertools;

use super::ir::{Program, Rule, Var};

/// `parts` are the tables that planning made, in the order in which it did.
pub fn share(program: &mut Program, parts: &[String]) {
    let by_head = program.rules.iter().into_group_map_by(|rule| rule.head.relation.as_str());
    let (mut by_definition, mut twins) = (HashMap::new(), HashMap::<String, String>::new());
    for part in parts {
        let canonical = |rule: &&Rule| {
            let (mut rule, mut names) = (Rule::clone(rule), HashMap::<Var, Var>::new());
            rule.rename_relations(|name| if name == part { Some(String::new()) } else { twins.get(name).cloned() });
            rule.rename_vars(&mut |var| {
                let next = names.len();
                names.entry(var.clone()).or_insert_with(|| next.to_string()).clone()
            });
            rule
        };
        let rules = by_head[part.as_str()].iter().map(canonical).collect_vec();
        let first = *by_definition.entry((program.relations[part].marks.clone(), rules)).or_insert(part);
        if first != part {
            twins.insert(part.clone(), first.clone());
        }
    }
    program.relations.retain(|name, _| !twins.contains_key(name));
    program.rules.retain(|rule| !twins.contains_key(&rule.head.relation));
    program.rules.iter_mut().for_each(|rule| rule.rename_relations(|name| twins.get(name).cloned()));
}
