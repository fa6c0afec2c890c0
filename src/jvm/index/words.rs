//! Finds the words of a text, and the classes that they name.

use crate::jvm::link::Hierarchy;
use crate::program::Class;

pub fn is_separator(letter: char) -> bool {
    !(letter.is_alphanumeric() || matches!(letter, '_' | '$' | '.' | '/'))
}

/// The class that a word names: `a.B`, `a/B.class`, `a.B.member` or `a.B.Nested`.
pub fn class_in_word(classes: &Hierarchy, word: &str) -> Option<Class> {
    let name = word.trim_matches(['.', '/']).replace('.', "/");
    classes.defined(&name).or_else(|| {
        let (outer, last) = name.rsplit_once('/')?;
        let outer = classes.defined(outer)?;
        classes.defined(&format!("{}${last}", classes.info(outer).name)).or(Some(outer))
    })
}
