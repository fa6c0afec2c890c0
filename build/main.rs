//! Generates the `.oo` parser from `grammar/`, and an algorithm from each file in `rules/`.

#[allow(dead_code, reason = "the library uses the rest")]
#[path = "../src/language/mod.rs"]
mod language;
mod reference;
mod schema;
#[allow(dead_code, reason = "the library uses the rest")]
#[path = "../src/text.rs"]
mod text;
mod tuned;

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use itertools::Itertools;

use language::Purpose;
use language::ast::{Name, RuleSet};
use language::files::{Files, Found};
use language::mistake::{Mistake, unknown};

/// Rule files that only the tests compile, to try the rewriting on shapes that `rules/` lacks.
const TEST_RULES: &str = "tests/rules";

type Algorithms = BTreeMap<String, RuleSet>;
type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match generate() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

/// Recursive ascent is lalrpop's faster form, but only its tables can recover from a mistake or need locations.
fn parsers(out: &Path) -> Outcome {
    println!("cargo::rerun-if-changed=grammar");
    lalrpop::Configuration::new().set_in_dir("grammar").set_out_dir(out).process()?;
    let (grammar, fast) = (std::fs::read_to_string("grammar/oo.lalrpop")?, out.join("oo_fast.lalrpop"));
    let grammar =
        grammar.lines().filter(|line| !line.contains("<error:!>") && !line.contains("type Location")).join("\n");
    std::fs::write(&fast, grammar.replacen("\ngrammar<", "\n#[recursive_ascent]\ngrammar<", 1))?;
    lalrpop::Configuration::new().set_out_dir(out).process_file(fast)
}

fn generate() -> Outcome {
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    parsers(&out)?;

    let shipped = [texts("rules")?, texts("rules/shared")?].concat();
    let shipped = shipped.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect_vec();
    std::fs::write(out.join("shipped.rs"), format!("&{shipped:?}"))?;
    let read_folder = |folder, purpose| read_folder(&shipped, folder, purpose);

    let mut algorithms = read_folder("rules", Purpose::Algorithm)?;
    std::fs::write(out.join("tuned.rs"), tuned(&out, &algorithms)?)?;
    let any = algorithms.values().next().ok_or("there is no rule file in rules/")?;
    std::fs::write(out.join("schema.rs"), schema::compile(any))?;
    let (questions, plain_questions) = queries(&out, &read_folder("rules/queries", Purpose::Query)?)?;
    std::fs::write(out.join("queries.rs"), questions)?;
    algorithms.extend(read_folder(TEST_RULES, Purpose::Algorithm)?);
    Ok(std::fs::write(out.join("reference.rs"), paired(&out, &algorithms)? + &plain_questions)?)
}

/// The path and the text of each rule file in a folder.
fn texts(folder: &str) -> Outcome<Vec<(String, String)>> {
    println!("cargo::rerun-if-changed={folder}");
    let names: Vec<_> = std::fs::read_dir(folder)?.map_ok(|entry| entry.file_name()).try_collect()?;
    let names = names.iter().map(|name| name.to_string_lossy()).sorted();
    // Editors leave hidden files beside the one that is open.
    let names = names.filter(|name| name.to_lowercase().ends_with(".dl") && !name.starts_with('.'));
    let read = |path: String| {
        Ok((
            path.clone(),
            text::read(Path::new(&path), language::limits::FILE_MEBIBYTES)
                .map_err(|cause| format!("{path}: {cause}"))?,
        ))
    };
    names.map(|name| read(format!("{folder}/{name}"))).collect()
}

fn read_folder(shipped: &[(&str, &str)], folder: &str, purpose: Purpose) -> Outcome<Algorithms> {
    let (mut algorithms, mut mistakes) = (Algorithms::new(), Vec::<Mistake>::new());
    for (path, text) in texts(folder)? {
        let name = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy();
        match language::read(&mut Files::new(shipped), Found::text(&path, &text), purpose) {
            Ok(rules) => drop(algorithms.insert(name.into_owned(), rules)),
            Err(found) => mistakes.extend(found),
        }
    }
    // A mistake in a shared group is found once for each file that includes it.
    let report = mistakes.iter().map(Mistake::to_string).unique().join("\n\n");
    if report.is_empty() { Ok(algorithms) } else { Err(report.into()) }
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

fn entry(name: &str, rules: &RuleSet) -> String {
    let [refines, guide] = [&rules.refines, &rules.guide].map(|name| name.as_ref().map(|name| &name.text));
    let (summary, module) = (&rules.summary, module_name(name));
    let (path, text) = (&rules.start.file.path, &rules.start.file.text);
    let loops = language::tuning::schedule(&language::tuning::tune(rules));
    let uses = loops.uses().collect_vec();
    format!(
        "Compiled {{ name: {name:?}, summary: {summary:?}, refines: {refines:?}, guide: {guide:?},
            solve: {module}::solve, path: {path:?}, text: {text:?}, uses: &{uses:?} }}"
    )
}

/// A module for each algorithm, and the list of them from coarse to fine.
fn tuned(out: &Path, algorithms: &Algorithms) -> Outcome<String> {
    let (mut code, mut entries) = (String::new(), Vec::new());
    for (name, rules) in algorithms {
        code += &module(out, &module_name(name), &tuned::compile(rules))?;
        rank(algorithms, rules, |rules| &rules.guide)?;
        entries.push((rank(algorithms, rules, |rules| &rules.refines)?, entry(name, rules)));
    }
    let entries = entries.into_iter().sorted().map(|(_, entry)| entry).join(",\n");
    Ok(format!("{code}pub static ALGORITHMS: &[Compiled] = &[\n{entries}\n];\n"))
}

/// For each query, a constant with its name in capitals; and for the tests, its unrewritten `plain_NAME`.
fn queries(out: &Path, queries: &Algorithms) -> Outcome<(String, String)> {
    let (mut tuned, mut plain) = (String::new(), String::new());
    for (file, rules) in queries {
        let name = format!("query {file}");
        tuned += &module(out, &module_name(&name), &tuned::compile(rules))?;
        writeln!(tuned, "pub static {}: Compiled = {};", file.to_uppercase(), entry(&name, rules))?;
        plain += &module(out, &format!("plain_{file}"), &reference::compile(rules))?;
        writeln!(plain, "pub(super) fn plain_{file}(run: &Run) -> Tuples {{ plain_{file}::solve(run) }}")?;
    }
    Ok((tuned, plain))
}

/// The unrewritten compilation of each rule file, listed with its tuned one.
fn paired(out: &Path, algorithms: &Algorithms) -> Outcome<String> {
    let (mut code, mut entries) = (String::new(), String::new());
    for (name, rules) in algorithms {
        let plain = format!("plain_{}", module_name(name));
        code += &module(out, &plain, &reference::compile(rules))?;
        let tuned = if rules.start.file.path.starts_with(TEST_RULES) {
            code += &module(out, &module_name(name), &tuned::compile(rules))?;
            format!("Algorithm::compiled(&{})", entry(name, rules))
        } else {
            format!("Algorithm::named({name:?}).expect(\"it is in rules/\").clone()")
        };
        writeln!(entries, "Pair {{ tuned: {tuned}, plain: {plain}::solve }},")?;
    }
    Ok(format!("{code}pub(super) fn pairs() -> Vec<Pair> {{ vec![\n{entries}] }}\n"))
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
