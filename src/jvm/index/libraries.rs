//! Which jars know of each other.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::jvm::classpath::Tier;
use crate::jvm::link::{Hierarchy, Kind};
use crate::program::Class;

/// For each jar or folder, the dependencies that it refers to or that refer to it, and itself if it is one.
#[derive(Default)]
pub struct Acquaintances<'a>(FxHashMap<&'a str, BTreeSet<&'a str>>);

/// The jar or folder that holds a class of the program.
fn home_of<'a>(classes: &Hierarchy<'a>, class: Class) -> Option<&'a str> {
    match classes.info(class).kind {
        Kind::File(file) if !classes.in_jdk(class) => Some(file.container()),
        _ => None,
    }
}

/// The jar or folder that holds a class of a dependency.
pub fn dependency_of<'a>(classes: &Hierarchy<'a>, class: Class) -> Option<&'a str> {
    home_of(classes, class).filter(|_| classes.info(class).tier == Tier::Dependency)
}

impl<'a> Acquaintances<'a> {
    pub(super) fn of(classes: &Hierarchy<'a>) -> Self {
        let own: Vec<_> = classes.outside_jdk().collect();
        if own.iter().all(|&class| dependency_of(classes, class).is_none()) {
            return Self::default();
        }
        let pairs_of = |&class: &Class| {
            let named = classes.members_of_owner(class).pool.classes().filter_map(|name| classes.defined(name));
            let both_ways = named.flat_map(|other| [(class, other), (other, class)]);
            let pairs = both_ways.filter_map(|(one, other)| home_of(classes, one).zip(dependency_of(classes, other)));
            pairs.collect::<FxHashSet<_>>()
        };
        let mut known = FxHashMap::<_, BTreeSet<_>>::default();
        for (home, dependency) in own.iter().flat_map(pairs_of) {
            known.entry(home).or_default().insert(dependency);
        }
        Self(known)
    }

    /// Those of the jar that holds `class`.
    pub fn of_class(&self, classes: &Hierarchy<'a>, class: Class) -> impl Iterator<Item = &'a str> {
        self.0.get(home_of(classes, class).unwrap_or_default()).into_iter().flatten().copied()
    }
}
