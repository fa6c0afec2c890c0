//! A class's fields and methods, read when the class is first needed.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::input::Attributes;
use super::outline::Item;
use super::{AccessFlags, Code, Constant, Decoded, Outline, Pool, Strings};

/// How the descriptors end of the annotations that only document.
const DOCUMENTING: [&str; 6] =
    ["Deprecated;", "SafeVarargs;", "Nullable;", "Nonnull;", "CheckForNull;", "CheckReturnValue;"];

/// A field or method as its class declares it.
pub struct Declaration<'a> {
    pub name: &'a str,
    pub descriptor: &'a str,
    pub flags: AccessFlags,
    attributes: Attributes<'a>,
}

impl Declaration<'_> {
    /// Whether it has any of `flags`.
    pub fn is(&self, flags: AccessFlags) -> bool {
        self.flags.intersects(flags)
    }

    pub fn is_static(&self) -> bool {
        self.is(AccessFlags::STATIC) || self.name == "<clinit>"
    }

    /// Whether it is a method that a virtual call can select.
    pub fn is_virtual(&self) -> bool {
        !self.is(AccessFlags::STATIC | AccessFlags::PRIVATE) && !self.name.starts_with('<')
    }
}

/// The declarations and constants of a class.
pub struct Members<'a> {
    pub pool: Pool<'a>,
    pub methods: Vec<Declaration<'a>>,
    pub fields: Vec<Declaration<'a>>,
    attributes: Attributes<'a>,
    methods_by_name: HashTable<u16>,
    fields_by_name: HashTable<u16>,
}

impl<'a> Members<'a> {
    pub fn read(bytes: &'a [u8], strings: &'a Strings) -> Decoded<Self> {
        let Outline { pool, methods, fields, attributes, .. } = Outline::read(bytes, strings)?;
        let declare = |items: Vec<Item<'a>>| -> Decoded<_> {
            let mut declarations = Vec::with_capacity(items.len());
            for Item { flags, name, descriptor, attributes } in items {
                let (name, descriptor) = (pool.text(name)?, pool.text(descriptor)?);
                declarations.push(Declaration { name, descriptor, flags, attributes });
            }
            Ok(declarations)
        };
        let (methods, fields) = (declare(methods)?, declare(fields)?);
        Ok(Self { methods_by_name: index(&methods), fields_by_name: index(&fields), pool, methods, fields, attributes })
    }

    /// Stands in for a class that has become unreadable, with members that nothing can refer to.
    pub fn blank(method_count: usize, field_count: usize, strings: &'a Strings) -> Self {
        let blanks = |count, descriptor| {
            let (flags, attributes) = (AccessFlags::PRIVATE | AccessFlags::ABSTRACT, Attributes::default());
            (0..count).map(|_| Declaration { name: "", descriptor, flags, attributes }).collect()
        };
        let (methods, fields) = (blanks(method_count, "()V"), blanks(field_count, "I"));
        let (attributes, methods_by_name, fields_by_name) = Default::default();
        Self { pool: Pool::empty(strings), methods, fields, attributes, methods_by_name, fields_by_name }
    }

    /// The position in [`Self::methods`] of a method.
    pub fn method(&self, name: &str, descriptor: &str) -> Option<usize> {
        find(&self.methods_by_name, &self.methods, name, descriptor)
    }

    /// The position in [`Self::fields`] of a field.
    pub fn field(&self, name: &str, descriptor: &str) -> Option<usize> {
        find(&self.fields_by_name, &self.fields, name, descriptor)
    }

    /// A method's code, unless it is abstract or native.
    pub fn code(&self, method: &Declaration<'a>) -> Decoded<Option<Code<'a>>> {
        self.pool.attribute(method.attributes, "Code")?.map(Code::read).transpose()
    }

    /// For each method, whether its code may use a member of this name and descriptor. Nothing is decoded for that.
    pub fn may_use(&self, name: &str, descriptor: &str) -> impl Iterator<Item = bool> {
        let indices = self.pool.ways_to(name, descriptor);
        let has_index = move |code: Code| {
            let has = |index: &u16| memchr::memmem::find(code.instructions, &index.to_be_bytes()).is_some();
            indices.iter().any(has)
        };
        self.methods.iter().map(move |method| self.code(method).ok().flatten().is_some_and(&has_index))
    }

    /// The name of the class's source file, without a folder.
    pub fn source_file(&self) -> Option<&'a str> {
        self.pool.text(self.index_in(self.attributes, "SourceFile")?).ok()
    }

    /// The index of a constant, which is all that the attribute of this name holds.
    fn index_in(&self, attributes: Attributes<'a>, name: &str) -> Option<u16> {
        self.pool.attribute(attributes, name).ok()??.u16().ok()
    }

    /// The string with which the JVM initialises a constant field.
    pub fn constant_string(&self, field: &Declaration<'a>) -> Option<&'a str> {
        match self.pool.constant(self.index_in(field.attributes, "ConstantValue")?) {
            Ok(Constant::String(text)) => Some(text),
            _ => None,
        }
    }

    /// Whether a field or method has annotations that reflection can see.
    pub fn is_annotated(&self, member: &Declaration<'a>) -> bool {
        self.annotations(member.attributes).next().is_some()
    }

    /// Whether it may have one whose class has an internal name that `fits`. A stray match among values only adds a yes.
    pub fn may_have_annotation(&self, member: &Declaration<'a>, fits: impl Fn(&str) -> bool) -> bool {
        self.possible_annotations(member.attributes).any(fits)
    }

    /// The same for the class itself.
    pub fn class_may_have_annotation(&self, fits: impl Fn(&str) -> bool) -> bool {
        self.possible_annotations(self.attributes).any(fits)
    }

    fn possible_annotations(&self, attributes: Attributes<'a>) -> impl Iterator<Item = &'a str> {
        let numbers = self.contents(attributes, &["RuntimeVisibleAnnotations"]).flat_map(|it| it.windows(2));
        let indices = numbers.map(|it| u16::from_be_bytes([it[0], it[1]]));
        indices.filter_map(|index| self.pool.text(index).ok()?.strip_prefix('L')?.strip_suffix(';'))
    }

    /// Whether it has one that might make a framework use it, unlike those that only document.
    pub fn has_telling_annotation(&self, member: &Declaration<'a>) -> bool {
        let on_member = self.contents(member.attributes, &["RuntimeVisibleAnnotations"]).map(|it| (1, it));
        let on_parameters = self.contents(member.attributes, &["RuntimeVisibleParameterAnnotations"]);
        let mut lists =
            on_member.chain(on_parameters.filter_map(|it| it.split_first().map(|(&count, rest)| (count, rest))));
        lists.any(|(count, bytes)| self.only_document(count, bytes).is_none())
    }

    /// Reads this many lists of annotations, up to the first annotation that may do more than document.
    fn only_document(&self, lists: u8, bytes: &[u8]) -> Option<()> {
        let mut numbers = bytes.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair));
        for _ in 0..lists {
            for _ in 0..numbers.next()? {
                let name = self.pool.text(numbers.next()?).ok()?;
                let has_values = numbers.next()? > 0;
                (!has_values && DOCUMENTING.contains(&name.rsplit('/').next()?)).then_some(())?;
            }
        }
        Some(())
    }

    /// The strings and the descriptors of classes and enums that are values in the class's visible annotations.
    ///
    /// Values nest without limit, so this looks for their tags instead of descending. A stray match
    /// only adds a name that the class contains anyway.
    pub fn annotation_values(&self) -> Vec<&'a str> {
        let owners = self.methods.iter().chain(&self.fields).map(|member| member.attributes).chain([self.attributes]);
        owners
            .flat_map(|attributes| self.annotations(attributes))
            .flat_map(|bytes| bytes.windows(3))
            .filter(|value| matches!(value[0], b'c' | b'e' | b's'))
            .map(|value| u16::from_be_bytes([value[1], value[2]]))
            .unique()
            .flat_map(|index| self.pool.text(index))
            .collect()
    }

    /// Whether the class lists the subclasses that it permits.
    pub fn is_sealed(&self) -> bool {
        self.contents(self.attributes, &["PermittedSubclasses"]).next().is_some()
    }

    /// The classes that are type arguments in the signatures of the class, its instance fields and some methods.
    pub fn type_arguments(&self, picks_method: impl Fn(&str) -> bool) -> Vec<&'a str> {
        let members = self.methods.iter().filter(|it| picks_method(it.name)).chain(&self.fields);
        let owners = members.filter(|it| !it.is_static()).map(|it| it.attributes).chain([self.attributes]);
        owners
            .filter_map(|attributes| self.index_in(attributes, "Signature"))
            .filter_map(|index| Some(self.pool.text(index).ok()?.split_once('<')?.1))
            .flat_map(|signature| signature.split(['<', '>', ';', ':', '(', ')']))
            .filter_map(|part| part.trim_start_matches(['[', '+', '-', '*']).strip_prefix('L'))
            .collect()
    }

    fn annotations(&self, attributes: Attributes<'a>) -> impl Iterator<Item = &'a [u8]> {
        self.contents(
            attributes,
            &["RuntimeVisibleAnnotations", "RuntimeVisibleParameterAnnotations", "AnnotationDefault"],
        )
    }

    /// The contents of the attributes with these names.
    fn contents(&self, attributes: Attributes<'a>, names: &'static [&'static str]) -> impl Iterator<Item = &'a [u8]> {
        let is_wanted = move |index| self.pool.text(index).is_ok_and(|name| names.contains(&name));
        attributes.filter_map(move |(name, content)| is_wanted(name).then_some(content))
    }
}

fn hash(name: &str, descriptor: &str) -> u64 {
    FxBuildHasher.hash_one((name, descriptor))
}

fn index(declarations: &[Declaration]) -> HashTable<u16> {
    let hash_at = |&at: &u16| hash(declarations[usize::from(at)].name, declarations[usize::from(at)].descriptor);
    let mut table = HashTable::with_capacity(declarations.len());
    for at in 0..declarations.len() as u16 {
        // Copies of one member would all probe the same slots.
        let Declaration { name, descriptor, .. } = declarations[usize::from(at)];
        table.entry(hash(name, descriptor), declares(declarations, name, descriptor), hash_at).or_insert(at);
    }
    table
}

fn find(table: &HashTable<u16>, declarations: &[Declaration], name: &str, descriptor: &str) -> Option<usize> {
    table.find(hash(name, descriptor), declares(declarations, name, descriptor)).map(|&at| usize::from(at))
}

fn declares(declarations: &[Declaration], name: &str, descriptor: &str) -> impl Fn(&u16) -> bool {
    move |&at| {
        let declaration = &declarations[usize::from(at)];
        declaration.name == name && declaration.descriptor == descriptor
    }
}
