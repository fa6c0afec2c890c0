//! Decides which optional parts of the JDK a program has no use for.
//!
//! The JDK finds its cryptography, its network protocols and its look-and-feels by reflection, from
//! code that every program reaches. A part can call back only into classes that refer to its API, so
//! leaving out the others loses none of the program's methods.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::jvm::classfile::Constant;
use crate::jvm::link::Hierarchy;
use crate::jvm::models::Models;
use crate::program::Class;

/// How the names start of the classes in the parts that nothing outside the JDK refers to.
pub fn unused_parts(classes: &Hierarchy, models: &Models, named_in_resources: &[Class]) -> Vec<String> {
    let mut references = FxHashSet::default();
    references.extend(named_in_resources.iter().map(|&class| (classes.info(class).name, "")));
    for class in classes.all_defined().filter(|&class| !classes.in_jdk(class)) {
        let pool = &classes.members_of_owner(class).pool;
        references.extend(pool.members().filter(|it| is_in_jdk(it.class)).map(|it| (it.class, it.name)));
        references.extend(pool.constants().filter_map(|constant| match constant {
            Constant::Class(name) | Constant::String(name) if is_in_jdk(name) => Some((name, "")),
            _ => None,
        }));
    }
    let spelled = references.into_iter().map(|(class, member)| format!("{}.{member}", class.replace('.', "/")));
    let used: BTreeSet<String> = spelled.chain(models.assumed.iter().cloned()).collect();
    let is_used = |start: &String| used.range::<String, _>(start..).next().is_some_and(|name| name.starts_with(start));
    let unused = models.optional.iter().filter(|part| !part.api.iter().chain(&part.classes).any(is_used));
    unused.flat_map(|part| part.classes.iter().cloned()).collect()
}

/// A quick test that spares most of the program's own names.
fn is_in_jdk(name: &str) -> bool {
    ["java", "jdk", "sun", "com/sun", "com.sun", "org/ietf", "org/jcp", "org/w3c", "org/xml"]
        .iter()
        .any(|start| name.starts_with(start))
}
