//! Generates the `.oo` parser from `grammar/`, and an algorithm from each file in `rules/`.

mod catalogue;
mod folders;
#[allow(dead_code, reason = "the library uses the rest")]
#[path = "../src/language/mod.rs"]
mod language;
mod parsers;
mod reference;
mod schema;
#[allow(dead_code, reason = "the library uses the rest")]
#[path = "../src/text.rs"]
mod text;
mod tuned;

use std::path::PathBuf;
use std::process::ExitCode;

use itertools::Itertools;

use folders::{TEST_RULES, texts};
use language::Purpose;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    match generate() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn generate() -> Outcome {
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    parsers::generate(&out)?;

    let shipped = [texts("rules")?, texts("rules/shared")?].concat();
    let shipped = shipped.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect_vec();
    std::fs::write(out.join("shipped.rs"), format!("&{shipped:?}"))?;
    let read_folder = |folder, purpose| folders::read(&shipped, folder, purpose);

    let mut algorithms = read_folder("rules", Purpose::Algorithm)?;
    std::fs::write(out.join("tuned.rs"), catalogue::tuned(&out, &algorithms)?)?;
    let any = algorithms.values().next().ok_or("there is no rule file in rules/")?;
    std::fs::write(out.join("schema.rs"), schema::compile(any))?;
    let (questions, plain_questions) = catalogue::queries(&out, &read_folder("rules/queries", Purpose::Query)?)?;
    std::fs::write(out.join("queries.rs"), questions)?;
    algorithms.extend(read_folder(TEST_RULES, Purpose::Algorithm)?);
    Ok(std::fs::write(out.join("reference.rs"), catalogue::paired(&out, &algorithms)? + &plain_questions)?)
}
