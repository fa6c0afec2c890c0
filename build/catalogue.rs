//! Writes a module for each rule file, and the lists by which the library and its tests find those.

use std::fmt::Write;
use std::path::Path;

use itertools::Itertools;

use crate::folders::{Algorithms, TEST_RULES};
use crate::language::ast::{Name, RuleSet};
use crate::language::mistake::unknown;
use crate::language::tuning;
use crate::{Outcome, reference, tuned};

/// A module for each algorithm, and the list of them from coarse to fine.
pub fn tuned(out: &Path, algorithms: &Algorithms) -> Outcome<String> {
    let (mut code, mut entries) = (String::new(), Vec::new());
    for (name, rules) in algorithms {
        rank(algorithms, rules, |rules| &rules.guide)?;
        entries.push((rank(algorithms, rules, |rules| &rules.refines)?, compile(out, name, rules, &mut code)?));
    }
    let entries = entries.into_iter().sorted().map(|(_, entry)| entry).join(",\n");
    Ok(format!("{code}pub static ALGORITHMS: &[Compiled] = &[\n{entries}\n];\n"))
}

/// For each query, a constant with its name in capitals; and for the tests, its unrewritten `plain_NAME`.
pub fn queries(out: &Path, queries: &Algorithms) -> Outcome<(String, String)> {
    let (mut tuned, mut plain) = (String::new(), String::new());
    for (file, rules) in queries {
        let entry = compile(out, &format!("query {file}"), rules, &mut tuned)?;
        writeln!(tuned, "pub static {}: Compiled = {entry};", file.to_uppercase())?;
        plain += &module(out, &format!("plain_{file}"), &reference::compile(rules))?;
        writeln!(plain, "pub(super) fn plain_{file}(run: &Run) -> Tuples {{ plain_{file}::solve(run) }}")?;
    }
    Ok((tuned, plain))
}

/// The unrewritten compilation of each rule file, listed with its tuned one.
pub fn paired(out: &Path, algorithms: &Algorithms) -> Outcome<String> {
    let (mut code, mut entries) = (String::new(), String::new());
    for (name, rules) in algorithms {
        let plain = format!("plain_{}", module_name(name));
        code += &module(out, &plain, &reference::compile(rules))?;
        let tuned = if rules.start.file.path.starts_with(TEST_RULES) {
            format!("Algorithm::compiled(&{})", compile(out, name, rules, &mut code)?)
        } else {
            format!("Algorithm::named({name:?}).expect(\"it is in rules/\").clone()")
        };
        writeln!(entries, "Pair {{ tuned: {tuned}, plain: {plain}::solve }},")?;
    }
    Ok(format!("{code}pub(super) fn pairs() -> Vec<Pair> {{ vec![\n{entries}] }}\n"))
}

/// How many steps lead from this algorithm to the coarsest, by `@refines` or `@guided_by`.
fn rank(algorithms: &Algorithms, rules: &RuleSet, link: fn(&RuleSet) -> &Option<Name>) -> Outcome<usize> {
    let mut next = link(rules);
    for rank in 0..algorithms.len() {
        let Some(name) = next else { return Ok(rank) };
        let missing = || name.at.mistake(unknown("algorithm", &name.text, algorithms.keys().map(String::as_str)));
        next = link(algorithms.get(&name.text).ok_or_else(|| missing().to_string())?);
    }
    let at = link(rules).as_ref().map_or(&rules.start, |name| &name.at);
    Err(at.mistake("the algorithms that this leads to name each other in a circle").to_string().into())
}

/// Adds the tuned module of `rules` to `code`, and returns its `Compiled`.
fn compile(out: &Path, name: &str, rules: &RuleSet, code: &mut String) -> Outcome<String> {
    let (loops, own) = (tuning::tune(rules), module_name(name));
    *code += &module(out, &own, &tuned::compile(&loops))?;
    let [refines, guide] = [&rules.refines, &rules.guide].map(|name| name.as_ref().map(|name| &name.text));
    let (summary, path, text) = (&rules.summary, &rules.start.file.path, &rules.start.file.text);
    let uses = loops.uses().collect_vec();
    Ok(format!(
        "Compiled {{ name: {name:?}, summary: {summary:?}, refines: {refines:?}, guide: {guide:?},
            solve: {own}::solve, path: {path:?}, text: {text:?}, uses: &{uses:?} }}"
    ))
}

/// Writes a module to a file of its own, so that editing one rule file leaves the others' code as it was.
fn module(out: &Path, name: &str, code: &str) -> Outcome<String> {
    let path = out.join(name).with_extension("rs");
    std::fs::write(&path, format!("use super::*;\n{code}"))?;
    Ok(format!("#[path = {path:?}]\nmod {name};\n"))
}

/// Any file name makes a valid module name, and no two make the same.
fn module_name(name: &str) -> String {
    let spell = |letter: char| {
        if letter.is_ascii_alphanumeric() { letter.to_string() } else { format!("_{:x}_", letter as u32) }
    };
    format!("rules_{}", name.chars().map(spell).join(""))
}
