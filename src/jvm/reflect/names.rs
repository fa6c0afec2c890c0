//! Finds the classes that a piece of text names.

use smallvec::SmallVec;

use crate::jvm::index::{class_in_word, is_separator};
use crate::jvm::made::{Pattern, Realm};
use crate::jvm::world::World;
use crate::program::Class;

/// The superclass of resource bundles.
pub const BUNDLE: &str = "java/util/ResourceBundle";

/// A pattern with fewer known bytes says nothing about a class's name.
const LEAST_KNOWN: usize = 3;

/// The classes that a string constant names, or whose names it starts.
pub fn classes_in_constant(world: &World, text: &str, realm: Realm) -> SmallVec<[Class; 1]> {
    let classes = &world.classes;
    if realm == Realm::Jdk {
        let may_name = text.contains('.') && !text.contains([' ', '/']);
        return may_name.then(|| classes.defined(&text.replace('.', "/"))).flatten().into_iter().collect();
    }
    // A bare word in a sentence is prose, even if a class in the unnamed package is called so.
    let words = text
        .split(is_separator)
        .filter(|word| word.len() == text.len() || word.trim_matches('.').contains(['.', '/', '$']));
    let mut found: SmallVec<_> = words.filter_map(|word| class_in_word(classes, word)).collect();
    let start = text.split(['%', '{']).next().unwrap_or(text);
    if start.contains('.') && !start.contains(is_separator) && (found.is_empty() || start.ends_with('$')) {
        let prefix = start.replace('.', "/");
        // The name of a package starts those of its classes too, once a dot is added.
        for prefix in [format!("{prefix}/"), prefix] {
            let started = world.index.starting_with(classes, false, &prefix).iter();
            found.extend(
                started.filter(|(name, _)| !name[prefix.len()..].contains(['/', '$'])).map(|&(_, class)| class),
            );
        }
    }
    found
}

/// The classes of the realm whose names fit a pattern that is not exact; `None` if it says too little.
pub fn classes_matching(world: &World, pattern: &Pattern, realm: Realm) -> Option<Vec<Class>> {
    let (pattern, in_jdk) = (pattern.with_slashes(), realm == Realm::Jdk);
    if pattern.known() < LEAST_KNOWN || in_jdk && pattern.prefix.is_empty() {
        return None;
    }
    let started = world.index.starting_with(&world.classes, in_jdk, &pattern.prefix);
    let fitting = || started.iter().filter(|(name, _)| pattern.matches(name));
    // With nothing known after it, the unknown part is taken for a simple name if any class has one there.
    let is_simple = |name: &str| !name[pattern.prefix.len()..].contains(['/', '$']);
    let only_simple = pattern.known() == pattern.prefix.len() && fitting().any(|(name, _)| is_simple(name));
    let found: Vec<_> =
        fitting().filter(|(name, _)| !only_simple || is_simple(name)).map(|&(_, class)| class).collect();
    (!found.is_empty()).then_some(found)
}

/// The classes of a resource bundle with this internal base name, for all locales.
pub fn bundle_family(world: &World, base: &str) -> Vec<Class> {
    let prefix = format!("{base}_");
    let localised =
        [false, true].into_iter().flat_map(|in_jdk| world.index.starting_with(&world.classes, in_jdk, &prefix));
    world.classes.defined(base).into_iter().chain(localised.map(|&(_, class)| class)).collect()
}
