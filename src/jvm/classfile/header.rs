//! What the hierarchy needs of a class. Every class is read this far, so it keeps little.

use noak::AccessFlags;
use noak::reader::cpool::Item;
use smallvec::{SmallVec, smallvec};

use super::descriptor::{self, MethodType};
use super::{Bootstrap, Constant, Decoded, Handle, Pool, Strings};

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
    /// Also checks all that [`Members::read`](super::Members::read) relies on.
    pub fn read(bytes: &'a [u8], strings: &'a Strings) -> Decoded<Self> {
        let pool = Pool::read(bytes, strings)?;
        let class = &pool.class;
        let mut header = Self {
            flags: class.access_flags(),
            parent: class.super_class().map(|index| pool.class_name(index)).transpose()?,
            interfaces: class.interfaces().iter().map(|index| pool.class_name(index?)).collect::<Decoded<_>>()?,
            method_count: 0,
            field_count: 0,
            has_initialiser: false,
            has_defaults: false,
            lambdas: Vec::new(),
            proxied: Vec::new(),
        };
        for field in class.fields() {
            let field = field?;
            pool.raw().get(field.name())?;
            pool.raw().get(field.descriptor())?;
            header.field_count += 1;
        }
        for method in class.methods() {
            let method = method?;
            pool.raw().get(method.descriptor())?;
            let is_initialiser = pool.raw().get(method.name())?.content.as_bytes() == b"<clinit>";
            header.has_initialiser |= is_initialiser;
            header.has_defaults |= header.flags.contains(AccessFlags::INTERFACE)
                && !is_initialiser
                && !method.access_flags().intersects(AccessFlags::ABSTRACT | AccessFlags::STATIC);
            header.method_count += 1;
        }
        if pool.has_bootstraps() {
            for index in pool.indices(|item| matches!(item, Item::InvokeDynamic(_))) {
                header.lambdas.extend(LambdaSite::of(index, &pool.bootstrap(index)?));
            }
        }
        if pool
            .raw()
            .iter()
            .any(|item| matches!(item, Item::Utf8(text) if text.content.as_bytes() == b"newProxyInstance"))
        {
            let classes =
                pool.constants().filter_map(|it| if let Constant::Class(name) = it { Some(name) } else { None });
            header.proxied.extend(classes);
        }
        Ok(header)
    }
}

impl<'a> LambdaSite<'a> {
    const SERIALIZABLE: i32 = 1;

    fn of(index: u16, site: &Bootstrap<'a>) -> Option<Self> {
        let [Constant::MethodType(erased), Constant::Handle(implementation), _, extras @ ..] = &site.arguments[..]
        else {
            return None;
        };
        if site.method.member.class != "java/lang/invoke/LambdaMetafactory" {
            return None;
        }
        let mut lambda = Self {
            index,
            interfaces: smallvec![descriptor::class_name(MethodType::parse(site.descriptor).ok()?.result)?],
            name: site.name,
            descriptors: smallvec![*erased],
            captures: site.descriptor,
            implementation: *implementation,
        };
        // `altMetafactory` adds flags, then counted lists of markers and bridges, which differ in kind.
        if matches!(extras.first(), Some(Constant::Integer(flags)) if flags & Self::SERIALIZABLE != 0) {
            lambda.interfaces.push("java/io/Serializable");
        }
        for extra in extras {
            match *extra {
                Constant::Class(marker) => lambda.interfaces.push(marker),
                Constant::MethodType(bridge) => lambda.descriptors.push(bridge),
                _ => {}
            }
        }
        Some(lambda)
    }
}
