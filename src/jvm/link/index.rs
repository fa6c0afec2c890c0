//! Finds members by their names, where a walk over supertypes would be long. Ordinary programs never build this.

use std::hash::BuildHasher;
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::definers::Takers;
use super::{Hierarchy, Kind};
use crate::jvm::classfile::{AccessFlags, Outline};
use crate::program::Class;
use crate::program::specific::Specific;
use crate::program::subtyping::Subtyping;

/// Up to this height, the supertypes of a class are walked.
const TALL: u32 = 128;

#[derive(Default)]
pub struct Index {
    subtyping: OnceLock<Subtyping>,
    /// They are sorted.
    members: OnceLock<Vec<Member>>,
    tables: Mutex<FxHashMap<(Among, String, String), Specific<()>>>,
    pub(super) takers: OnceLock<Takers>,
}

/// A field, a method, or the method of a lambda.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Member {
    /// Of its name and descriptor.
    hash: u32,
    pub owner: Class,
    pub is_abstract: bool,
}

/// Which declarations of a member count.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Among {
    Classes,
    /// Their fields and virtual methods.
    Interfaces,
    /// Those that are initialised along with the classes that implement them.
    InterfacesWithDefaults,
    /// The types that a library's clients can name.
    Public,
}

fn hash(name: &str, descriptor: &str) -> u32 {
    FxBuildHasher.hash_one((name, descriptor)) as u32
}

impl Hierarchy<'_> {
    /// Whether questions about what it inherits go to the index.
    pub fn is_tall(&self, class: Class) -> bool {
        self.info(class).height > TALL
    }

    pub(super) fn subtyping(&self) -> &Subtyping {
        self.index.subtyping.get_or_init(|| Subtyping::new(&self.facts).expect("linking found no cycle"))
    }

    /// The members with this name and descriptor, and now and then another.
    pub(super) fn namesakes(&self, name: &str, descriptor: &str) -> &[Member] {
        let members = self.index.members.get_or_init(|| {
            let classes = (0..self.facts.len()).into_par_iter().map(Class::at);
            let mut members: Vec<_> = classes.flat_map_iter(|class| self.glance_at_members(class)).collect();
            members.par_sort_unstable();
            members
        });
        let wanted = hash(name, descriptor);
        let rest = &members[members.partition_point(|member| member.hash < wanted)..];
        &rest[..rest.partition_point(|member| member.hash == wanted)]
    }

    /// It keeps neither the declarations nor the bytes of the class.
    fn glance_at_members(&self, owner: Class) -> Vec<Member> {
        match &self.info(owner).kind {
            Kind::File(file) => {
                let members_in = |bytes: &[u8]| {
                    let Outline { pool, fields, methods, .. } = Outline::read(bytes, self.strings).ok()?;
                    let members = fields.iter().chain(&methods).filter_map(|item| {
                        let hash = hash(pool.text(item.name).ok()?, pool.text(item.descriptor).ok()?);
                        Some(Member { hash, owner, is_abstract: item.flags.contains(AccessFlags::ABSTRACT) })
                    });
                    Some(members.collect())
                };
                self.read_again(file, file.glance().map(|bytes| members_in(&bytes))).unwrap_or_default()
            }
            Kind::Lambda(_, site) => {
                let hashes = site.descriptors.iter().map(|descriptor| hash(site.name, descriptor));
                hashes.map(|hash| Member { hash, owner, is_abstract: false }).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Of `class` and its supertypes, the most specific that declare a member, sorted by name.
    pub fn nearest(&self, class: Class, among: Among, name: &str, descriptor: &str) -> SmallVec<[Class; 2]> {
        let subtyping = self.subtyping();
        let mut tables = self.index.tables.lock().unwrap_or_else(PoisonError::into_inner);
        let table = tables.entry((among, name.to_owned(), descriptor.to_owned())).or_insert_with(|| {
            let owners = self.namesakes(name, descriptor).iter().map(|member| member.owner);
            let declarers = owners.filter(|&it| self.declares(it, among, name, descriptor));
            Specific::of(subtyping, declarers.map(|declarer| (declarer, ())))
        });
        let mut nearest: SmallVec<[Class; 2]> = table.at(subtyping.position(class)).iter().map(|it| it.0).collect();
        nearest.sort_unstable_by_key(|&declarer| self.info(declarer).name);
        nearest
    }

    /// Whether the class itself declares the member.
    pub fn declares(&self, class: Class, among: Among, name: &str, descriptor: &str) -> bool {
        let info = self.info(class);
        let counts = match among {
            Among::Classes => !info.is_interface(),
            Among::Interfaces => info.is_interface(),
            Among::InterfacesWithDefaults => info.has_defaults,
            Among::Public => self.is_public(class),
        };
        let is_inherited = |method| among != Among::Interfaces || self.method(method).is_virtual();
        counts
            && (self.declared_method(class, name, descriptor).is_some_and(is_inherited)
                || self.declared_field(class, name, descriptor).is_some())
    }

    /// Whether code outside its package and module can name the class.
    pub fn is_public(&self, class: Class) -> bool {
        let info = self.info(class);
        info.flags.contains(AccessFlags::PUBLIC) && !matches!(info.kind, Kind::File(file) if !file.is_exported())
    }

    /// The class, then its superclasses, of which those that do not declare the member may be left out.
    pub fn ancestors_for(&self, class: Class, name: &str, descriptor: &str) -> impl Iterator<Item = Class> {
        let mut last = None;
        // Not `successors`, which would seek an ancestor before it is wanted.
        std::iter::from_fn(move || {
            let Some(below) = last else { return Some(*last.insert(class)) };
            let mut next = self.parent(below)?;
            if self.is_tall(next) {
                let mut declarers = self.nearest(next, Among::Classes, name, descriptor).into_iter();
                next = declarers.find(|&declarer| self.descends(next, declarer))?;
            }
            Some(*last.insert(next))
        })
    }
}
