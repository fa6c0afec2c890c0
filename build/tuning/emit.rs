//! Writes a planned program as a crepe program and the tables that it works on.
//!
//! crepe orders the strata and runs each to its fixed point. A tuple of one of its relations is the
//! number of a batch of new rows; the rows themselves stay in an indexed table, since crepe would
//! copy them once per index and rescan them every round.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::clauses::{Clause, Fields, Writer, array, field};
use super::ir::{Program, Relation, Rule, Source, Step};
use crate::language::ast::Mark;
use crate::language::strata::Strata;

pub fn emit(program: &Program) -> String {
    let mut fields = Fields::default();
    let of = |source: Source| program.relations.iter().filter(move |(_, relation)| relation.source == source);
    let rules = crepe_rules(program, &mut fields);
    let functions =
        of(Source::OnDemand).map(|(name, relation)| on_demand(program, &mut fields, name, relation)).join("\n");

    let mut members: Vec<(String, String)> = of(Source::Table)
        .map(|(name, relation)| {
            let kind = if relation.count(Mark::Many) == 0 { "Table" } else { "SetTable" };
            (field(name), format!("{kind}<{}>", relation.count(Mark::Plain)))
        })
        .collect();
    members.extend(of(Source::OnDemand).map(|(name, relation)| {
        (field(name), format!("OnDemand<{}, {}>", relation.count(Mark::Given), relation.count(Mark::Plain)))
    }));
    members.extend(fields.memos);
    let holders = members.iter().map(|(name, _)| format!("&self.{name}")).join(", ");
    members.extend(fields.indexes);

    let declared = members.iter().map(|(name, kind)| format!("    {name}: {kind},")).join("\n");
    let empty = members.iter().map(|(name, _)| format!("{name}: Default::default()")).join(", ");
    let batches = of(Source::Table).map(|(name, _)| format!("    struct {}(u32);", batch(name))).join("\n");
    let outputs = of(Source::Table).filter(|(_, relation)| relation.output);
    let outputs = outputs.map(|(name, _)| format!("({name:?}, db.{}.into_rows())", field(name))).join(", ");
    format!(
        "pub struct Db<'a> {{
    run: &'a Run<'a>,
{declared}
}}

impl Db<'_> {{
    fn between_batches(&self) -> bool {{
        self.run.between_batches(|| vec![{holders}])
    }}
{functions}
}}

crepe::crepe! {{
    @input
    struct Tables<'a>(Shared<'a, Db<'a>>);
{batches}
{rules}
}}

pub fn solve<'a>(run: &'a Run<'a>) -> Solution {{
    let db = Db {{ run, {empty} }};
    let mut crepe = Crepe::new();
    crepe.extend([Tables(Shared(&db))]);
    crepe.run_with_hasher::<rustc_hash::FxBuildHasher>();
    Solution(vec![{outputs}])
}}
"
    )
}

/// crepe's relation for a table's batches.
fn batch(relation: &str) -> String {
    format!("New_{relation}")
}

/// Each table's rules follow the one that seals its batch, since crepe runs rules in order.
fn crepe_rules(program: &Program, fields: &mut Fields) -> String {
    let strata = program.strata();
    let is_table = |name: &str| program.relations[name].source == Source::Table;
    let rules = program.rules.iter().filter(|rule| is_table(&rule.head.relation)).collect_vec();
    let mut lines = Vec::new();
    let mut orderings = BTreeSet::new();
    for rule in &rules {
        if triggers(rule, &strata).is_empty() {
            lines.push(crepe_rule(program, fields, rule, None));
        }
        let reads = rule.steps.iter().flat_map(Step::reads).collect();
        let reads = program.read_by(reads, |relation| relation.source == Source::OnDemand);
        let earlier = reads.into_iter().filter(|read| is_table(read) && !strata.together(read, &rule.head.relation));
        orderings.extend(earlier.map(|read| (batch(&rule.head.relation), batch(read))));
    }
    for name in program.relations.keys().filter(|name| is_table(name)) {
        let (batch, table) = (batch(name), field(name));
        lines.push(format!("{batch}(n) <- {batch}(n), Tables(db), (db.between_batches() && db.{table}.seal(db.run));"));
        for rule in &rules {
            let set_off = triggers(rule, &strata).into_iter().filter(|&at| rule.steps[at].reads() == [name]);
            lines.extend(set_off.map(|at| crepe_rule(program, fields, rule, Some(at))));
        }
    }
    // These never fire. They show crepe the dependencies that `for` clauses hide from it.
    lines.extend(orderings.iter().map(|(later, earlier)| format!("{later}(n) <- (false), {earlier}(n);")));
    lines.iter().map(|line| format!("    {line}")).join("\n")
}

/// The steps that read a table which grows with the rule's own. Planning leaves at most the first two.
fn triggers(rule: &Rule, strata: &Strata) -> Vec<usize> {
    let grows = |step: &Step| matches!(step, Step::Read(atom) if strata.together(&atom.relation, &rule.head.relation));
    let found = rule.steps.iter().positions(grows).collect_vec();
    assert!(found.iter().all(|&at| at < 2), "a rule for {} was not cut", rule.head.relation);
    found
}

fn crepe_rule(program: &Program, fields: &mut Fields, Rule { head, steps }: &Rule, trigger: Option<usize>) -> String {
    let mut writer = Writer::new(program, fields);
    let mut start = String::new();
    if let Some(atom) = trigger.and_then(|at| steps[at].atom()) {
        start = format!("{}(_), ", batch(&atom.relation));
        writer.read(atom, Some(format!("db.{}.batch()", field(&atom.relation))));
    }
    steps.iter().enumerate().filter(|&(at, _)| Some(at) != trigger).for_each(|(_, step)| writer.step(step));

    let relation = &program.relations[&head.relation];
    writer.expand_all(relation.pick(Mark::Plain, &head.vars));
    let set = relation.pick(Mark::Many, &head.vars).map(|var| format!(", {}", writer.as_set(var))).join("");
    let insert =
        format!("db.{}.insert(db.run, {}{set})", field(&head.relation), array(relation.pick(Mark::Plain, &head.vars)));
    writer.clauses.push(Clause::Let("Some(n)".to_owned(), insert));
    format!(
        "{}(n) <- {start}Tables(db),\n        {};",
        batch(&head.relation),
        writer.clauses.iter().format(",\n        ")
    )
}

/// A method that derives the rows for one value of the `Given` columns, and remembers them.
fn on_demand(program: &Program, fields: &mut Fields, name: &str, relation: &Relation) -> String {
    let (mut once, mut closing) = (Vec::new(), Vec::new());
    for Rule { head, steps } in program.rules.iter().filter(|rule| rule.head.relation == name) {
        let mut writer = Writer::new(program, fields);
        let keys = relation.pick(Mark::Given, &head.vars).cloned().collect_vec();
        writer.bind_row(&keys, None, |row, _| Clause::Let(row, "key".to_owned()));
        let own = steps.first().filter(|step| program.reads_own_answer(head, step)).and_then(Step::atom);
        if let Some(atom) = own {
            writer.read(atom, Some("[(row, Set::of(element))]".to_owned()));
        }
        steps.iter().skip(own.iter().len()).for_each(|step| writer.step(step));
        writer.expand_all(&head.vars);
        let element = relation.pick(Mark::Many, &head.vars).next().map_or("0", String::as_str);
        let push = format!("out.push(({}, {element}));", array(relation.pick(Mark::Plain, &head.vars)));
        if own.is_some() { &mut closing } else { &mut once }.push(writer.nest(&push));
    }
    if !closing.is_empty() {
        once.push(format!("close(out, |(row, element), out| {{ {} }});", closing.join("\n")));
    }
    let (method, keys, columns) = (field(name), relation.count(Mark::Given), relation.count(Mark::Plain));
    format!(
        "    #[inline]
    fn {method}(&self, key: [u32; {keys}]) -> Answers<'_, {columns}> {{
        let db = self;
        db.{method}.get(db.run, {name:?}, key, |out| {{
            {}
        }})
    }}",
        once.join("\n            ")
    )
}
