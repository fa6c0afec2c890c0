//! Static types, and the classes that stand for them.

use rustc_hash::FxHashMap;

use super::Hierarchy;
use crate::jvm::classfile::descriptor;
use crate::program::Class;
use crate::{Error, Result};

/// The classes that the JVM itself knows.
pub struct Core {
    pub object: Class,
    pub string: Class,
    pub string_builder: Class,
    pub class: Class,
    pub throwable: Class,
    pub enumeration: Class,

    /// The type of all arrays of references, and the class of the empty ones.
    pub reference_array: Class,
    /// The others. Collections share an empty array, which must not seem to hold what they all store.
    pub fillable_array: Class,
    pub primitive_array: Class,
    /// Boxes and buffers, whose instances hold no references worth following.
    pub plain: Vec<Class>,
}

impl Core {
    /// Each with its parent.
    pub(super) const ARRAYS: [(&'static str, &'static str); 3] =
        [("[reference", "java/lang/Object"), ("[primitive", "java/lang/Object"), ("[fillable", "[reference")];

    pub(super) fn find(classes: &FxHashMap<&str, Class>) -> Result<Self> {
        let find = |name| classes.get(name).copied().ok_or_else(|| Error::Setup(format!("the JDK has no {name}")));
        let boxes = ["Z", "B", "C", "S", "I", "J", "F", "D"].into_iter().filter_map(descriptor::box_of);
        Ok(Self {
            object: find("java/lang/Object")?,
            string: find("java/lang/String")?,
            string_builder: find("java/lang/StringBuilder")?,
            class: find("java/lang/Class")?,
            throwable: find("java/lang/Throwable")?,
            enumeration: find("java/lang/Enum")?,

            reference_array: find(Self::ARRAYS[0].0)?,
            fillable_array: find(Self::ARRAYS[2].0)?,
            primitive_array: find(Self::ARRAYS[1].0)?,
            plain: boxes.chain(["java/lang/StringBuffer"]).map(find).collect::<Result<_>>()?,
        })
    }
}

/// A static type. Unlike a [`Class`], it tells arrays apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Type {
    /// The class under all dimensions; `None` for a primitive.
    pub base: Option<Class>,
    pub dimensions: u8,
}

impl Type {
    pub fn of(class: Class) -> Self {
        Self { base: Some(class), dimensions: 0 }
    }

    pub fn array(self) -> Self {
        Self { dimensions: self.dimensions.saturating_add(1), ..self }
    }

    /// The type of its elements, if they are references.
    pub fn element(self) -> Option<Self> {
        let dimensions = self.dimensions.checked_sub(1)?;
        (dimensions > 0 || self.base.is_some()).then_some(Self { dimensions, ..self })
    }
}

impl Hierarchy<'_> {
    /// The type of a descriptor, unless it is primitive. A missing class counts as `Object`.
    pub fn type_of(&self, descriptor: &str) -> Option<Type> {
        let base = descriptor.trim_start_matches('[');
        let dimensions = u8::try_from(descriptor.len() - base.len()).unwrap_or(u8::MAX);
        let base = descriptor::class_name(base).map(|name| self.named(name).unwrap_or(self.core.object));
        (dimensions > 0 || base.is_some()).then_some(Type { base, dimensions })
    }

    /// The type of a class constant, which is an internal name or an array's descriptor.
    pub fn type_named(&self, name: &str) -> Type {
        let found = if name.starts_with('[') { self.type_of(name) } else { self.named(name).map(Type::of) };
        found.unwrap_or(Type::of(self.core.object))
    }

    pub fn class_of(&self, of: Type) -> Class {
        match of {
            Type { base: Some(class), dimensions: 0 } => class,
            Type { base: None, dimensions: 0 | 1 } => self.core.primitive_array,
            _ => self.core.reference_array,
        }
    }

    /// The class of a descriptor, unless it is primitive.
    pub fn class_described(&self, descriptor: &str) -> Option<Class> {
        self.type_of(descriptor).map(|described| self.class_of(described))
    }

    /// Whether a variable of this class is known to hold its one pooled instance, so that nothing need flow to it.
    pub fn is_untracked(&self, class: Class) -> bool {
        [self.core.string, self.core.string_builder, self.core.class, self.core.primitive_array].contains(&class)
    }

    /// Whether values of this descriptor are references that must be followed. It agrees with [`Self::is_untracked`].
    pub fn is_tracked(&self, descriptor: &str) -> bool {
        descriptor::is_reference(descriptor)
            && descriptor.len() > 2
            && !matches!(descriptor, "Ljava/lang/String;" | "Ljava/lang/StringBuilder;" | "Ljava/lang/Class;")
    }

    /// Whether all instances of the class count as one object.
    pub fn is_pooled(&self, class: Class) -> bool {
        self.is_untracked(class) || self.descends(class, self.core.throwable) || self.core.plain.contains(&class)
    }
}
