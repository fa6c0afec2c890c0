//! Digests of what `reads` notes: one for each class outside the JDK, and one for all the rest.

use std::hash::Hash;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::index::dependency_of;
use super::link::Kind;
use super::world::World;
use crate::program::fingerprints::digest;
use crate::program::hierarchy::supertypes_first;
use crate::program::{Class, Fingerprints, Part};

impl World<'_> {
    pub fn fingerprints(&self) -> Fingerprints {
        let classes = &self.classes;
        let (in_jdk, others): (Vec<_>, Vec<_>) =
            (0..classes.facts.len()).map(Class::at).partition(|&it| classes.in_jdk(it));
        let own: FxHashMap<_, _> = others.par_iter().map(|&class| (class, self.digests_of(class))).collect();
        let mut inherited = vec![0; classes.facts.len()];
        for class in supertypes_first(inherited.len(), |it| &classes.facts[it.index()]).expect("linking found no cycle")
        {
            let above = classes.direct_supertypes(class).map(|above| inherited[above.index()]);
            inherited[class.index()] = digest(&(own.get(&class).map(|it| it.content), above.collect::<Vec<_>>()));
        }
        let with_supertypes = |class: Class| inherited[class.index()];

        // A made-up class has the name of the class that it is made for, and so is in its part.
        let mut by_name: Vec<_> = others.iter().map(|&it| (classes.info(it).name, with_supertypes(it), it)).collect();
        by_name.sort_unstable();
        let mut fingerprints = Fingerprints::default();
        by_name.iter().for_each(|&(name, content, _)| fingerprints.add(Part::named(name), content));
        fingerprints.declarations = own.values().fold(0, |sum, digests| sum.wrapping_add(digests.declarations));

        let hasher = &mut Xxh3::new();
        (self.path.jdk_stamp(), self.path.services(), format!("{:?}", self.models), in_jdk.len()).hash(hasher);
        self.path.resources().iter().for_each(|resource| resource.name().hash(hasher));
        self.requested_files.hash(hasher);
        // The application may be a part of the JDK, or supply a class that the JDK lacks.
        let members = in_jdk.iter().fold(0, |sum: u128, &class| {
            let supplied = classes.direct_supertypes(class).filter(|above| own.contains_key(above));
            supplied
                .map(with_supertypes)
                .fold(sum.wrapping_add(xxh3_128(classes.info(class).name.as_bytes())), u128::wrapping_add)
        });
        members.hash(hasher);
        fingerprints.setting = hasher.digest128();
        fingerprints
    }

    fn digests_of(&self, class: Class) -> Digests {
        let (classes, info) = (&self.classes, self.classes.info(class));
        let hasher = &mut Xxh3::new();
        (info.name, info.tier, info.flags.bits(), std::mem::discriminant(&info.kind)).hash(hasher);
        classes.direct_supertypes(class).for_each(|above| classes.info(above).name.hash(hasher));
        for method in classes.members(class).iter().flat_map(|members| &members.methods) {
            (method.name, method.descriptor, method.flags.bits()).hash(hasher);
        }
        if let Kind::Lambda(_, site) = &info.kind {
            (self.class_key(class), site.name, &site.descriptors).hash(hasher);
        }
        let declarations = hasher.digest128();
        if let Kind::File(file) = info.kind {
            (file.bytes().ok(), file.module(), file.is_exported(), dependency_of(classes, class)).hash(hasher);
        }
        Digests { declarations, content: hasher.digest128() }
    }
}

struct Digests {
    declarations: u128,
    content: u128,
}
