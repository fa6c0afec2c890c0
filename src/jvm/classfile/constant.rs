//! The constant pool and the bootstrap methods, with their indices followed.

use noak::reader::attributes::{BootstrapMethod, BootstrapMethods};
use noak::reader::cpool::{self, Index, Item, MethodKind};

use super::{Decoded, Strings};

/// A reference to a field or method, before resolution.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Member<'a> {
    pub class: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
}

/// A method handle constant.
#[derive(Debug, Clone, Copy)]
pub struct Handle<'a> {
    pub kind: MethodKind,
    pub member: Member<'a>,
}

/// What `ldc` loads, or a bootstrap method takes.
#[derive(Debug, Clone, Copy)]
pub enum Constant<'a> {
    Integer(i32),
    /// Any other number, as the descriptor of its type.
    Number(&'static str),
    String(&'a str),
    /// An internal name or an array descriptor.
    Class(&'a str),
    MethodType(&'a str),
    Handle(Handle<'a>),
    /// A constant that a bootstrap method computes.
    Dynamic {
        index: u16,
        descriptor: &'a str,
    },
}

/// An `invokedynamic` site or a dynamic constant, with the method that links it.
pub struct Bootstrap<'a> {
    pub name: &'a str,
    pub descriptor: &'a str,
    pub method: Handle<'a>,
    pub arguments: Vec<Constant<'a>>,
}

/// A class's constants.
pub struct Pool<'a> {
    pub(super) class: noak::reader::Class<'a>,
    bootstraps: Vec<BootstrapMethod<'a>>,
    strings: &'a Strings,
}

impl<'a> Pool<'a> {
    pub(super) fn read(bytes: &'a [u8], strings: &'a Strings) -> Decoded<Self> {
        let class = noak::reader::Class::new(bytes)?;
        let bootstraps = match class.attributes().find_attribute::<BootstrapMethods>(class.pool())? {
            Some(attribute) => attribute.methods().iter().collect::<Result<_, _>>()?,
            None => Vec::new(),
        };
        Ok(Self { class, bootstraps, strings })
    }

    pub fn raw(&self) -> &cpool::ConstantPool<'a> {
        self.class.pool()
    }

    pub fn text(&self, index: Index<cpool::Utf8<'a>>) -> Decoded<&'a str> {
        let text = self.raw().get(index)?.content;
        Ok(text.to_str().unwrap_or_else(|| self.strings.keep(text.chars_lossy().collect())))
    }

    pub fn class_name(&self, index: Index<cpool::Class<'a>>) -> Decoded<&'a str> {
        self.text(self.raw().get(index)?.name)
    }

    fn item(&self, index: u16) -> Decoded<&Item<'a>> {
        Ok(self.raw().get(Index::<Item>::new(index)?)?)
    }

    fn name_and_type(&self, index: Index<cpool::NameAndType<'a>>) -> Decoded<(&'a str, &'a str)> {
        let pair = self.raw().get(index)?;
        Ok((self.text(pair.name)?, self.text(pair.descriptor)?))
    }

    pub fn member(&self, index: u16) -> Decoded<Member<'a>> {
        let (Item::FieldRef(cpool::FieldRef { class, name_and_type })
        | Item::MethodRef(cpool::MethodRef { class, name_and_type })
        | Item::InterfaceMethodRef(cpool::InterfaceMethodRef { class, name_and_type })) = self.item(index)?
        else {
            return Err("a constant is not the field or method that it is used as".into());
        };
        let (name, descriptor) = self.name_and_type(*name_and_type)?;
        Ok(Member { class: self.class_name(*class)?, name, descriptor })
    }

    /// Every field and method that the class refers to.
    pub fn members(&self) -> impl Iterator<Item = Member<'a>> {
        self.indices(|item| matches!(item, Item::FieldRef(_) | Item::MethodRef(_) | Item::InterfaceMethodRef(_)))
            .filter_map(|index| self.member(index).ok())
    }

    /// Every string, class and method handle among the constants.
    pub fn constants(&self) -> impl Iterator<Item = Constant<'a>> {
        self.indices(|item| matches!(item, Item::String(_) | Item::Class(_) | Item::MethodHandle(_)))
            .filter_map(|index| self.constant(index).ok())
    }

    pub(super) fn indices(&self, wanted: impl Fn(&Item) -> bool) -> impl Iterator<Item = u16> {
        self.raw().iter_indices().filter(move |(_, item)| wanted(item)).map(|(index, _)| index.as_u16())
    }

    pub(super) fn has_bootstraps(&self) -> bool {
        !self.bootstraps.is_empty()
    }

    pub fn constant(&self, index: u16) -> Decoded<Constant<'a>> {
        Ok(match self.item(index)? {
            Item::Integer(integer) => Constant::Integer(integer.value),
            Item::Float(_) => Constant::Number("F"),
            Item::Long(_) => Constant::Number("J"),
            Item::Double(_) => Constant::Number("D"),
            Item::String(string) => Constant::String(self.text(string.string)?),
            Item::Class(class) => Constant::Class(self.text(class.name)?),
            Item::MethodType(method) => Constant::MethodType(self.text(method.descriptor)?),
            Item::MethodHandle(handle) => Constant::Handle(self.handle(handle)?),
            Item::Dynamic(constant) => {
                Constant::Dynamic { index, descriptor: self.name_and_type(constant.name_and_type)?.1 }
            }
            _ => return Err("a constant cannot be loaded".into()),
        })
    }

    fn handle(&self, handle: &cpool::MethodHandle<'a>) -> Decoded<Handle<'a>> {
        Ok(Handle { kind: handle.kind, member: self.member(handle.reference.as_u16())? })
    }

    pub fn bootstrap(&self, index: u16) -> Decoded<Bootstrap<'a>> {
        let (Item::Dynamic(cpool::Dynamic { bootstrap_method_attr, name_and_type })
        | Item::InvokeDynamic(cpool::InvokeDynamic { bootstrap_method_attr, name_and_type })) = self.item(index)?
        else {
            return Err("a constant is not the dynamic call site that it is used as".into());
        };
        let (name, descriptor) = self.name_and_type(*name_and_type)?;
        let entry = self.bootstraps.get(usize::from(*bootstrap_method_attr)).ok_or("a bootstrap method is missing")?;
        let arguments = entry.arguments().iter().map(|index| self.constant(index?.as_u16())).collect::<Decoded<_>>()?;
        Ok(Bootstrap { name, descriptor, method: self.handle(self.raw().get(entry.method_ref())?)?, arguments })
    }
}
