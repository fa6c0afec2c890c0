//! What the hierarchy needs of a class. Every class is read this far, so it keeps little.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use smallvec::{SmallVec, smallvec};

use super::descriptor::{self, MethodType};
use super::{AccessFlags, Bootstrap, Constant, Decoded, Handle, Member, Outline};

static MAKES_PROXIES: LazyLock<Finder> = LazyLock::new(|| Finder::new("newProxyInstance"));

/// A class's supertypes, and the classes that the runtime would make for it.
pub struct Header<'a> {
    pub flags: AccessFlags,
    pub parent: Option<&'a str>,
    pub interfaces: Vec<&'a str>,
    pub method_count: u16,
    pub field_count: u16,
    pub has_initialiser: bool,
    /// Whether it is an interface with an instance method that has a body.
    pub has_defaults: bool,
    pub lambdas: Vec<LambdaSite<'a>>,
    /// If it makes dynamic proxies, every class that it names, since their interfaces may be among these.
    pub proxied: Vec<&'a str>,
}

/// An `invokedynamic` constant that `LambdaMetafactory` links.
pub struct LambdaSite<'a> {
    /// Its position in the constant pool.
    pub index: u16,
    pub interfaces: SmallVec<[&'a str; 1]>,
    /// The name of the interface's method.
    pub name: &'a str,
    /// The descriptors of that method and its bridges.
    pub descriptors: SmallVec<[&'a str; 1]>,
    /// A method descriptor whose parameters are the captured values.
    pub captures: &'a str,
    pub implementation: Handle<'a>,
}

impl<'a> Header<'a> {
    /// Holds what `keep` makes of each name, and none of the class's bytes.
    /// Also checks all that [`Members::read`](super::Members::read) relies on.
    pub fn of(class: &Outline, keep: &impl Fn(&str) -> &'a str) -> Decoded<Self> {
        let pool = &class.pool;
        let class_name = |index| pool.class_name(index).map(keep);
        let mut header = Self {
            flags: class.flags,
            parent: (class.parent != 0).then(|| class_name(class.parent)).transpose()?,
            interfaces: class.interfaces.iter().copied().map(class_name).collect::<Decoded<_>>()?,
            method_count: class.methods.len() as u16,
            field_count: class.fields.len() as u16,
            has_initialiser: false,
            has_defaults: false,
            lambdas: Vec::new(),
            proxied: Vec::new(),
        };
        for member in class.fields.iter().chain(&class.methods) {
            pool.raw_text(member.name).and(pool.raw_text(member.descriptor))?;
        }
        for method in &class.methods {
            let is_initialiser = pool.raw_text(method.name)? == b"<clinit>";
            header.has_initialiser |= is_initialiser;
            header.has_defaults |= header.flags.contains(AccessFlags::INTERFACE)
                && !is_initialiser
                && !method.flags.intersects(AccessFlags::ABSTRACT | AccessFlags::STATIC);
        }
        for index in pool.call_sites() {
            header.lambdas.extend(LambdaSite::of(index, &pool.bootstrap(index)?, keep));
        }
        if pool.has_text(&MAKES_PROXIES) {
            header.proxied.extend(pool.classes().map(keep));
        }
        Ok(header)
    }
}

impl<'a> LambdaSite<'a> {
    const SERIALIZABLE: i32 = 1;

    fn of(index: u16, site: &Bootstrap, keep: &impl Fn(&str) -> &'a str) -> Option<Self> {
        let [Constant::MethodType(erased), Constant::Handle(implementation), _, extras @ ..] = &site.arguments[..]
        else {
            return None;
        };
        if site.method.member.class != "java/lang/invoke/LambdaMetafactory" {
            return None;
        }
        let Member { class, name, descriptor } = implementation.member;
        let member = Member { class: keep(class), name: keep(name), descriptor: keep(descriptor) };
        let mut lambda = Self {
            index,
            interfaces: smallvec![keep(descriptor::class_name(MethodType::parse(site.descriptor).ok()?.result)?)],
            name: keep(site.name),
            descriptors: smallvec![keep(erased)],
            captures: keep(site.descriptor),
            implementation: Handle { kind: implementation.kind, member },
        };
        // `altMetafactory` adds flags, then counted lists of markers and bridges, which differ in kind.
        if matches!(extras.first(), Some(Constant::Integer(flags)) if flags & Self::SERIALIZABLE != 0) {
            lambda.interfaces.push("java/io/Serializable");
        }
        for extra in extras {
            match *extra {
                Constant::Class(marker) => lambda.interfaces.push(keep(marker)),
                Constant::MethodType(bridge) => lambda.descriptors.push(keep(bridge)),
                _ => {}
            }
        }
        Some(lambda)
    }
}
