//! Chooses one definition of each class, and reads the chosen ones.

use std::sync::OnceLock;

use bytes::Bytes;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::files::{ClassFile, Slot};
use super::{Tier, limits};
use crate::jvm::bytecode;
use crate::jvm::classfile::{self, Decoded, Outline, Refusal, Strings};
use crate::{Error, Result};

/// Reads the first definition of each class among `slots`, which are class files in search order.
pub(super) fn load(slots: &[Slot], notes: &mut Vec<String>) -> Result<Vec<ClassFile>> {
    // Going by paths first spares reading the classes that are hidden.
    let mut first_tier = FxHashMap::with_capacity_and_hasher(slots.len(), FxBuildHasher);
    let mut hidden_by_jdk = Vec::new();
    let mut chosen = Vec::with_capacity(slots.len());
    let mut total_size = 0;
    for slot in slots {
        let tier = slot.container.tier;
        if !slot.container.loose {
            if let Some(&first) = first_tier.get(&slot.class_name()) {
                if (first, tier) == (Tier::Jdk, Tier::Application) {
                    hidden_by_jdk.push(slot);
                }
                continue;
            }
            first_tier.insert(slot.class_name(), tier);
        }
        limits::check(slot.location(), "its size", slot.entry().size, limits::CLASS_SIZE)?;
        total_size += slot.entry().size;
        limits::check(&slot.container.location, "the size of all classes", total_size, limits::TOTAL_SIZE)?;
        chosen.push(slot);
    }

    // Collected in two steps, so that the error is the first in search order on every run.
    let classes: Vec<_> = chosen.into_par_iter().with_min_len(64).map(read).collect();
    let mut doubts = Vec::new();
    let without_doubt = |(class, doubt): (ClassFile, Option<Box<Error>>)| {
        doubts.extend(doubt);
        class
    };
    let mut classes = classes.into_iter().map_ok(without_doubt).collect::<Result<Vec<_>>>()?;
    if let Some(example) = doubts.first() {
        notes.push(format!("classes that are read only in part: {}, such as {example}", doubts.len()));
    }
    if classes.iter().any(|class| class.declared_name.is_some() || class.slot.container.loose) {
        settle_declared_names(&mut classes, notes);
    }

    if classes.iter().all(|class| class.tier != Tier::Application) {
        // The input is a copy of a part of the JDK, so that part is what the user asks about.
        let names: FxHashSet<_> = hidden_by_jdk.iter().filter_map(|slot| slot.class_name()).collect();
        classes
            .iter_mut()
            .filter(|class| names.contains(class.name()))
            .for_each(|class| class.tier = Tier::Application);
    }
    if let Some(example) = hidden_by_jdk.first() {
        let count = hidden_by_jdk.len();
        notes.push(format!("input classes hidden by the JDK's own: {count}, such as {}", example.location()));
    }
    Ok(classes)
}

/// Also returns what seems wrong with a class whose format is too new to judge.
fn read(slot: &Slot) -> Result<(ClassFile, Option<Box<Error>>)> {
    let unread =
        ClassFile { slot: slot.clone(), declared_name: None, bytes: OnceLock::new(), tier: slot.container.tier };
    // The JDK's paths are right, and most of its classes are never needed.
    if unread.tier == Tier::Jdk {
        return Ok((unread, None));
    }
    let bytes = slot.read()?;
    // Bodies are read later, when a build may have rewritten the archive.
    let bytes = if slot.entry().is_stored() { Bytes::copy_from_slice(&bytes) } else { bytes };
    if bytes.is_empty() {
        return Err(Error::file(slot.location(), "the file is empty"));
    }
    if !bytes.starts_with(&classfile::MAGIC) {
        return Err(Error::file(slot.location(), "not a class file: it does not start with 0xCAFEBABE"));
    }
    let refuse = |cause: Refusal| Error::file(slot.location(), cause.minding_version(&bytes));
    let strings = Strings::default();
    let class = Outline::read(&bytes, &strings).map_err(refuse)?;
    let name = name_of(&class).map_err(refuse)?;
    let declared_name = (Some(name) != slot.class_name()).then(|| name.into());
    // What no analysis reads of a dependency is in no report either.
    let flaw = (unread.tier == Tier::Application).then(|| class.check(bytecode::check).err()).flatten().map(refuse);
    match flaw {
        Some(error) if classfile::unknown_release(&bytes).is_none() => Err(error),
        doubt => Ok((ClassFile { declared_name, bytes: bytes.into(), ..unread }, doubt.map(Box::new))),
    }
}

fn name_of<'a>(class: &Outline<'a>) -> Decoded<&'a str> {
    class.pool.check_texts()?;
    class.pool.class_name(class.name)
}

/// The JVM's own loaders refuse a class whose path is not its name. One of the application's is kept as a last
/// resort all the same: the user may have named a folder above the package root, or the program may load it itself.
fn settle_declared_names(classes: &mut Vec<ClassFile>, notes: &mut Vec<String>) {
    let is_misplaced = |class: &mut ClassFile| class.declared_name.is_some() && !class.slot.container.loose;
    let misplaced: Vec<_> = classes.extract_if(.., is_misplaced).collect();
    if let Some(example) = misplaced.first() {
        let (count, name, location) = (misplaced.len(), example.name(), example.location());
        notes.push(format!("classes whose path is not their name: {count}, such as {name} at {location}"));
    }
    classes.extend(misplaced.into_iter().filter(|class| class.tier == Tier::Application));
    let mut seen = FxHashSet::default();
    classes.retain(|class| seen.insert(class.name().to_owned()));
}
