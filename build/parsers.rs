//! Makes two parsers of `grammar/oo.lalrpop`.
//!
//! Recursive ascent is lalrpop's faster form, but only its tables can recover from a mistake.

use std::path::Path;

use lalrpop::Configuration;

use crate::Outcome;

const GRAMMAR: &str = "grammar/oo.lalrpop";

/// How the fast grammar differs. `#[cfg]` cannot say it: lalrpop refuses recovery before it looks at those.
const FOR_SPEED: [(&str, &str); 4] = [
    ("\ngrammar<", "\n#[recursive_ascent]\ngrammar<"),
    ("Program <error:!> =>? recover(error, tree, errors),", ""),
    ("Statements <error:!> =>? recover(error, tree, errors),", ""),
    ("type Location = u32;", ""),
];

pub fn generate(out: &Path) -> Outcome {
    println!("cargo::rerun-if-changed=grammar");
    Configuration::new().set_in_dir("grammar").set_out_dir(out).process()?;
    let (mut grammar, fast) = (std::fs::read_to_string(GRAMMAR)?, out.join("oo_fast.lalrpop"));
    for (old, new) in FOR_SPEED {
        if grammar.matches(old).count() != 1 {
            return Err(format!("{GRAMMAR} must have `{}` once", old.trim()).into());
        }
        grammar = grammar.replace(old, new);
    }
    std::fs::write(&fast, grammar)?;
    Configuration::new().set_out_dir(out).process_file(fast)
}
