//! Writes a planned program as crepe programs and the tables that it works on.
//!
//! Rows stay in indexed tables, since crepe would copy them once per index and rescan them every
//! round. crepe's own relation counts rounds: each rule that adds a row derives the next round, and
//! crepe runs until none does.
//!
//! Each recursive stratum ends a crepe program. With two such relations in one, crepe would declare them
//! in a random order, and rustc would check the whole crate again after any edit.

mod clauses;

use itertools::Itertools;

use crate::language::tuning::loops::{Loops, MemoShape, Nest, OnDemand, Stratum, Table};
use clauses::{Printer, field, index_field};

/// The body of a Rust module whose `solve` runs `loops`.
pub fn compile(loops: &Loops) -> String {
    let stages = loops.strata.split_inclusive(Stratum::is_recursive).enumerate();
    let modules = stages.clone().map(|(at, strata)| stage(at, &crepe_rules(loops, strata))).join("\n");
    let runs = stages.map(|(at, _)| format!("stage{at}::run(&db);")).join(" ");
    let functions = loops.on_demand.iter().map(|relation| on_demand(loops, relation)).join("\n");

    let tables = loops.tables.iter().map(|Table { name, width, has_set, .. }| {
        (field(name), format!("{}<{width}>", if *has_set { "SetTable" } else { "Table" }))
    });
    let answers = loops
        .on_demand
        .iter()
        .map(|OnDemand { name, keys, width, .. }| (field(name), format!("OnDemand<{keys}, {width}>")));
    let memos = loops.memos.iter().enumerate().map(|(at, shape)| {
        let kind = match shape {
            MemoShape::Filter { keys } => format!("Filter<{keys}>"),
            MemoShape::Image { keys } => format!("Image<{keys}>"),
            MemoShape::Split { keys, width } => format!("Split<{keys}, {width}>"),
        };
        (format!("memo{at}"), kind)
    });
    let preimages = loops.inverted.iter().map(|function| (format!("preimage{function}"), "Preimage".to_owned()));
    let mut members = tables.chain(answers).chain(memos).chain(preimages).collect_vec();
    let holders = members.iter().map(|(name, _)| format!("&self.{name}")).join(", ");
    members.extend(
        loops.indexes.iter().map(|index| (index_field(loops, index), format!("Index<{}>", index.columns.len()))),
    );

    let declared = members.iter().map(|(name, kind)| format!("    {name}: {kind},")).join("\n");
    let empty = members.iter().map(|(name, _)| format!("{name}: Default::default()")).join(", ");
    let outputs = loops.tables.iter().filter(|table| table.output);
    let outputs =
        outputs.map(|Table { name, .. }| format!("({name:?}.into(), db.{}.into_rows())", field(name))).join(", ");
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

{modules}
pub fn solve<'a>(run: &'a Run<'a>) -> Solution {{
    let db = Db {{ run, {empty} }};
    {runs}
    Solution(vec![{outputs}])
}}
"
    )
}

fn stage(at: usize, rules: &str) -> String {
    format!(
        "mod stage{at} {{
use super::*;

crepe::crepe! {{
    @input
    struct Tables<'a>(Shared<'a, Db<'a>>);
    struct Round<'a>(Shared<'a, Db<'a>>, u32);
    {rules}
}}

pub fn run<'a>(db: &'a Db<'a>) {{
    let mut crepe = Crepe::new();
    crepe.extend([Tables(Shared(db))]);
    crepe.run_with_hasher::<rustc_hash::FxBuildHasher>();
}}
}}
"
    )
}

/// crepe runs the rules in the order written, and those that do not read its rounds only
/// once, before the others. A table that is not recursive is filled and sealed among those.
fn crepe_rules(loops: &Loops, strata: &[Stratum]) -> String {
    let (mut lines, once) = (Vec::new(), "Round(db, 0) <- Tables(db)");
    for stratum in strata {
        let again = if stratum.is_recursive() { "Round(db, n + 1) <- Round(db, n)" } else { once };
        let rule = |start: &str, nest| format!("{start}, {};", Printer { loops, nest }.for_crepe());
        lines.extend(stratum.once.iter().map(|nest| rule(once, nest)));
        for (table, nests) in &stratum.rounds {
            let table = field(&loops.tables[*table].name);
            lines.push(format!("{again}, (db.between_batches() && db.{table}.seal(db.run));"));
            lines.extend(nests.iter().map(|nest| rule(again, nest)));
        }
    }
    lines.join("\n    ")
}

/// A method that derives the rows for one value of the `Given` columns, and remembers them.
fn on_demand(loops: &Loops, relation: &OnDemand) -> String {
    let OnDemand { name, keys, width, has_set, once, closing, is_reachability, is_inherited } = relation;
    let rule = |nest: &Nest, closes: bool| {
        let printer = Printer { loops, nest };
        let list = |from: usize, count: usize| printer.list(&(from..from + count).collect_vec());
        let mut passed = format!("let [{}] = key;", list(0, *keys));
        if closes {
            let element = if *has_set { printer.name(&(keys + width)) } else { "_".to_owned() };
            passed += &format!(" let ([{}], {element}) = own;", list(*keys, *width));
        }
        format!("{passed} {}", printer.nested(&nest.body, ""))
    };
    let [once, closing] = [(once, false), (closing, true)]
        .map(|(nests, closes)| nests.iter().map(|nest| rule(nest, closes)).join("\n            "));
    let (get, derive) = if *is_reachability {
        ("get_reached", format!("|out| {{ {once} }}, |own, out| {{ {closing} }}"))
    } else if closing.is_empty() {
        ("get", format!("|out| {{ {once} }}"))
    } else {
        ("get", format!("|out| {{ {once} close(out, |own, out| {{ {closing} }}); }}"))
    };
    let method = field(name);
    let skip = format!("let Some(key) = db.run.skip_to_definer(key) else {{ return db.{method}.nothing() }};");
    let skip = if *is_inherited { &skip } else { "" };
    format!(
        "    #[inline]
    fn {method}(&self, key: [u32; {keys}]) -> Answers<'_, {width}> {{
        let db = self;
        {skip}
        db.{method}.{get}(db.run, {name:?}, key,
            {derive})
    }}"
    )
}
