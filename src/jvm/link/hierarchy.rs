//! Every class, method and field of the program, by number.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::index::Index;
use super::types::Core;
use crate::jvm::classfile::{AccessFlags, Declaration, LambdaSite, Members, Strings};
use crate::jvm::classpath::{ClassFile, Tier};
use crate::jvm::reads;
use crate::program::hierarchy::{ancestors, closure, supertypes};
use crate::program::{Class, ClassFacts, Field, Method};
use crate::{Error, Result};

/// Where a class comes from.
pub enum Kind<'a> {
    File(&'a ClassFile),
    /// A supertype that is on no path.
    Missing,
    /// All arrays of references, or all arrays of primitives.
    Array,
    /// The objects that one `invokedynamic` constant of a class makes.
    Lambda(Class, Box<LambdaSite<'a>>),
    /// The dynamic proxies of an interface, or those that a class makes for several interfaces at once.
    Proxy(Class),
    /// The subclasses that unknown clients write for an abstract type, or the runtime for an annotation.
    StandIn(Class),
}

/// What a made-up class is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Lambda(Class, u16),
    Proxy(Class),
    StandIn(Class),
}

impl Kind<'_> {
    pub(super) fn purpose(&self) -> Option<Purpose> {
        match self {
            Self::Lambda(host, site) => Some(Purpose::Lambda(*host, site.index)),
            Self::Proxy(class) => Some(Purpose::Proxy(*class)),
            Self::StandIn(class) => Some(Purpose::StandIn(*class)),
            _ => None,
        }
    }
}

/// What is known of a class besides its supertypes.
pub struct ClassInfo<'a> {
    /// For a made-up class, the name of the class that it is made for.
    pub name: &'a str,
    pub kind: Kind<'a>,
    pub tier: Tier,
    pub flags: AccessFlags,
    /// Whether it or a supertype is missing, so that it may have members that nobody declares.
    pub is_incomplete: bool,
    pub is_serialisable: bool,
    pub is_externalisable: bool,
    pub(super) has_initialiser: bool,
    pub(super) has_defaults: bool,
    pub(super) inherits_defaults: bool,
    /// Whether some superinterface has both a default method and an initialiser.
    pub(super) initialises_interfaces: bool,
    /// The nearest proper superclass with an initialiser.
    pub(super) initialising_ancestor: Option<Class>,
    /// The most direct supertypes that lie along one way up from it.
    pub(super) height: u32,
    /// Its subclasses are the classes after it, up to this one.
    pub(super) last_descendant: Class,
    pub(super) methods: Range<u32>,
    pub(super) fields: Range<u32>,
    pub(super) members: OnceLock<Box<Members<'a>>>,
}

impl<'a> ClassInfo<'a> {
    pub(super) fn new(name: &'a str, kind: Kind<'a>, tier: Tier) -> Self {
        Self {
            name,
            kind,
            tier,
            flags: AccessFlags::empty(),
            is_incomplete: false,
            is_serialisable: false,
            is_externalisable: false,
            has_initialiser: false,
            has_defaults: false,
            inherits_defaults: false,
            initialises_interfaces: false,
            initialising_ancestor: None,
            height: 0,
            last_descendant: Class(0),
            methods: 0..0,
            fields: 0..0,
            members: OnceLock::new(),
        }
    }

    pub fn is_interface(&self) -> bool {
        self.flags.contains(AccessFlags::INTERFACE)
    }

    /// How messages name its file.
    pub fn location(&self) -> String {
        match self.kind {
            Kind::File(file) => file.location(),
            _ => self.name.to_owned(),
        }
    }
}

/// The classes in depth-first order. The methods and fields of each have consecutive numbers.
pub struct Hierarchy<'a> {
    pub core: Core,
    pub facts: Vec<ClassFacts>,
    pub strings: &'a Strings,
    /// Why some class has blanks for members.
    pub read_error: OnceLock<Error>,
    pub(super) infos: Vec<ClassInfo<'a>>,
    pub(super) by_name: FxHashMap<&'a str, Class>,
    pub(super) made_for: FxHashMap<Purpose, Class>,
    pub(super) method_owners: Vec<Class>,
    pub(super) field_owners: Vec<Class>,
    /// The classes and interfaces that list each interface.
    pub(super) implementers: OnceLock<FxHashMap<Class, Vec<Class>>>,
    pub(super) index: Index,
}

impl<'a> Hierarchy<'a> {
    pub fn info(&self, class: Class) -> &ClassInfo<'a> {
        &self.infos[class.index()]
    }

    /// The class or placeholder of this internal name.
    pub fn named(&self, name: &str) -> Option<Class> {
        let class = self.by_name.get(name).copied();
        reads::class(name, || class.is_some_and(|class| self.in_jdk(class)));
        class
    }

    /// The class that a file of this internal name defines.
    pub fn defined(&self, name: &str) -> Option<Class> {
        self.named(name).filter(|&class| self.has_file(class))
    }

    pub fn has_file(&self, class: Class) -> bool {
        matches!(self.info(class).kind, Kind::File(_))
    }

    /// The classes that files define.
    pub fn all_defined(&self) -> impl Iterator<Item = Class> {
        reads::whole_program();
        (0..self.infos.len()).map(Class::at).filter(|&class| self.has_file(class))
    }

    /// Those of the application and its dependencies.
    pub fn outside_jdk(&self) -> impl Iterator<Item = Class> {
        self.all_defined().filter(|&class| !self.in_jdk(class))
    }

    pub fn application(&self) -> impl Iterator<Item = Class> {
        self.all_defined().filter(|&class| self.info(class).tier == Tier::Application)
    }

    pub fn made_for(&self, purpose: Purpose) -> Option<Class> {
        let (Purpose::Lambda(host, _) | Purpose::Proxy(host) | Purpose::StandIn(host)) = purpose;
        self.note_read(host);
        self.made_for.get(&purpose).copied()
    }

    /// Notes that the body which is being lowered depends on the class.
    pub fn note_read(&self, class: Class) {
        reads::class(self.info(class).name, || self.in_jdk(class));
    }

    pub fn in_jdk(&self, class: Class) -> bool {
        self.info(class).tier == Tier::Jdk
    }

    pub fn is_concrete(&self, class: Class) -> bool {
        self.facts[class.index()].concrete
    }

    pub fn parent(&self, class: Class) -> Option<Class> {
        self.facts[class.index()].parent
    }

    /// The class, then its superclasses.
    pub fn ancestors(&self, class: Class) -> impl Iterator<Item = Class> {
        ancestors(&self.facts, class)
    }

    pub fn direct_supertypes(&self, class: Class) -> impl Iterator<Item = Class> {
        self.facts[class.index()].supertypes()
    }

    /// The class, then all its supertypes, nearest first.
    pub fn supertypes(&self, class: Class) -> Vec<Class> {
        supertypes(&self.facts, [class])
    }

    /// The class and all its subtypes that files define.
    pub fn subtypes(&self, class: Class) -> Vec<Class> {
        reads::whole_program();
        let implementers = self.implementers.get_or_init(|| {
            let mut implementers = FxHashMap::<_, Vec<_>>::default();
            for class in self.all_defined() {
                for &interface in &self.facts[class.index()].interfaces {
                    implementers.entry(interface).or_default().push(class);
                }
            }
            implementers
        });
        let mut tops = closure([class], |class| implementers.get(&class).into_iter().flatten().copied());
        tops.sort_unstable();
        let mut next = 0;
        let mut subtypes = Vec::new();
        for top in tops {
            let end = self.info(top).last_descendant.0 + 1;
            subtypes.extend((top.0.max(next)..end).map(Class).filter(|&class| self.has_file(class)));
            next = next.max(end);
        }
        subtypes
    }

    /// Whether `class` is `ancestor` or has it as a superclass.
    pub fn descends(&self, class: Class, ancestor: Class) -> bool {
        (ancestor..=self.info(ancestor).last_descendant).contains(&class)
    }

    pub fn is_subtype(&self, class: Class, supertype: Class) -> bool {
        let implements = || match self.is_tall(class) {
            true => self.subtyping().fits(class, supertype),
            false => self.supertypes(class).contains(&supertype),
        };
        self.descends(class, supertype) || self.info(supertype).is_interface() && implements()
    }

    /// What a class file declares; `None` for a class without one.
    pub fn members(&self, class: Class) -> Option<&Members<'a>> {
        let info = self.info(class);
        let Kind::File(file) = info.kind else { return None };
        Some(info.members.get_or_init(|| Box::new(self.read_members(file, info))))
    }

    fn read_members(&self, file: &'a ClassFile, info: &ClassInfo) -> Members<'a> {
        let counts = (info.methods.len(), info.fields.len());
        let read =
            |bytes| Members::read(bytes, self.strings).ok().filter(|it| (it.methods.len(), it.fields.len()) == counts);
        self.read_again(file, file.bytes().map(read))
            .unwrap_or_else(|| Members::blank(counts.0, counts.1, self.strings))
    }

    /// Reading the header has checked a class, but one of the JDK comes from its file again. A failure ends the run later.
    pub(super) fn read_again<T>(&self, file: &ClassFile, decoded: Result<Option<T>>) -> Option<T> {
        let changed = || Error::file(file.location(), "it has changed during the run");
        decoded.and_then(|it| it.ok_or_else(changed)).map_err(|error| self.read_error.get_or_init(|| error)).ok()
    }

    pub fn methods(&self, class: Class) -> impl Iterator<Item = Method> + use<> {
        self.info(class).methods.clone().map(Method)
    }

    /// Static and instance fields alike.
    pub fn fields(&self, class: Class) -> impl Iterator<Item = Field> + use<> {
        self.info(class).fields.clone().map(Field)
    }

    /// How many methods the class files declare. Higher numbers are free for made-up ones.
    pub fn method_count(&self) -> usize {
        self.method_owners.len()
    }

    /// How many fields the class files declare. Higher numbers are free for made-up ones.
    pub fn field_count(&self) -> usize {
        self.field_owners.len()
    }

    pub fn owner(&self, method: Method) -> Class {
        self.method_owners[method.index()]
    }

    pub fn field_owner(&self, field: Field) -> Class {
        self.field_owners[field.index()]
    }

    pub fn is_annotation(&self, class: Class) -> bool {
        self.info(class).flags.contains(AccessFlags::ANNOTATION)
    }

    pub fn is_enum(&self, class: Class) -> bool {
        self.parent(class) == Some(self.core.enumeration)
    }

    /// The members of a class that declares some.
    pub fn members_of_owner(&self, owner: Class) -> &Members<'a> {
        self.members(owner).expect("only class files declare members")
    }

    pub fn method(&self, method: Method) -> &Declaration<'a> {
        let owner = self.owner(method);
        &self.members_of_owner(owner).methods[(method.0 - self.info(owner).methods.start) as usize]
    }

    pub fn field(&self, field: Field) -> &Declaration<'a> {
        let owner = self.field_owner(field);
        &self.members_of_owner(owner).fields[(field.0 - self.info(owner).fields.start) as usize]
    }

    /// The method that the class itself declares.
    pub fn declared_method(&self, class: Class, name: &str, descriptor: &str) -> Option<Method> {
        Some(Method(self.info(class).methods.start + self.members(class)?.method(name, descriptor)? as u32))
    }

    /// The field that the class itself declares.
    pub fn declared_field(&self, class: Class, name: &str, descriptor: &str) -> Option<Field> {
        Some(Field(self.info(class).fields.start + self.members(class)?.field(name, descriptor)? as u32))
    }

    /// The methods of this name that the class itself declares.
    pub fn overloads(&self, class: Class, name: &str) -> impl Iterator<Item = Method> {
        self.methods(class).filter(move |&method| self.method(method).name == name)
    }

    /// `pkg/Class.name:(descriptor)result`.
    pub fn method_name(&self, method: Method) -> String {
        let Declaration { name, descriptor, .. } = self.method(method);
        [self.info(self.owner(method)).name, ".", name, ":", descriptor].concat()
    }

    pub fn class_name(&self, class: Class) -> String {
        let info = self.info(class);
        match &info.kind {
            Kind::Lambda(_, site) => {
                format!("{}$$Lambda${}${}", info.name, site.implementation.member.name, site.index)
            }
            Kind::Proxy(_) => format!("{}$$Proxy", info.name),
            Kind::StandIn(_) => format!("{}$$Client", info.name),
            _ => info.name.to_owned(),
        }
    }
}
