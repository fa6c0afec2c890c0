//! What the targets share. Any error is a fine outcome; a panic, a hang or a run out of memory is a finding.

#[path = "../../tests/support/class_writer.rs"]
pub mod class_writer;
pub mod jdk;
pub mod statements;

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use calligraph::jvm::{JvmProgram, Locations, Options};
use calligraph::program::{Body, Program};
use calligraph::{Algorithm, Settings, query};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::with_prefix("calligraph-fuzz-").unwrap());

/// Writes a file in this process's own folder.
pub fn save(name: &str, content: &[u8]) -> PathBuf {
    let path = FOLDER.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

/// Settings that end a run before the fuzzer's own limit on memory does.
pub fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.memory_limit = Some(1 << 30);
    settings
}

/// Analyses the program and asks for its dead code, with an algorithm that `choice` picks.
pub fn analyse(program: &dyn Program, choice: usize) {
    let algorithm = &Algorithm::all()[choice % Algorithm::all().len()];
    _ = algorithm.inquire(program, &settings(), |evidence| query::dead(evidence, &Default::default()));
}

/// Lowers every method, reachable or not.
pub fn lower_all(program: &dyn Program) {
    for method in program.methods() {
        _ = (program.lower(method, &mut Body::default()), program.safe_calls(method), program.method_name(method));
    }
}

/// A library that is analysed against the made-up JDK.
pub fn library(input: PathBuf) -> Options {
    let locations = Locations { inputs: vec![input], jdk: Some(jdk::HOME.clone()), ..Locations::default() };
    Options { locations, library: true, ..Options::default() }
}

/// Links the program, lowers all of it and analyses it.
pub fn examine(options: &Options, choice: usize) {
    if let Ok(program) = JvmProgram::load(options) {
        lower_all(&program);
        analyse(&program, choice);
    }
}
