//! Reads and checks the rule files of a folder.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;

use crate::language::ast::RuleSet;
use crate::language::files::{Files, Found};
use crate::language::{self, Purpose, mistake};
use crate::{Outcome, text};

/// Rule files that only the tests compile, to try the rewriting on shapes that `rules/` lacks.
pub const TEST_RULES: &str = "tests/rules";

/// By the stems of their files.
pub type Algorithms = BTreeMap<String, RuleSet>;

/// The path and the text of each rule file in a folder.
pub fn texts(folder: &str) -> Outcome<Vec<(String, String)>> {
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

pub fn read(shipped: &[(&str, &str)], folder: &str, purpose: Purpose) -> Outcome<Algorithms> {
    let (mut algorithms, mut mistakes) = (Algorithms::new(), Vec::new());
    for (path, text) in texts(folder)? {
        let name = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy();
        match language::read(&mut Files::new(shipped), Found::text(&path, &text), purpose) {
            Ok(rules) => drop(algorithms.insert(name.into_owned(), rules)),
            Err(found) => mistakes.extend(found),
        }
    }
    if mistakes.is_empty() { Ok(algorithms) } else { Err(mistake::report(&mistakes).into()) }
}
