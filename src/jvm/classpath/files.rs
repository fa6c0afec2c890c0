//! The class files and resources that a class path holds.

use std::sync::{Arc, OnceLock};

use bytes::Bytes;

use super::Tier;
use super::container::Container;
use super::entry::Entry;
use super::forms::METADATA_PREFIX;
use crate::Result;

/// An entry, by its place in a container.
#[derive(Clone)]
pub(super) struct Slot {
    pub container: Arc<Container>,
    pub index: usize,
}

impl Slot {
    pub fn entry(&self) -> &Entry {
        &self.container.entries[self.index]
    }

    pub fn location(&self) -> impl std::fmt::Display {
        self.entry().location(&self.container.location)
    }

    pub fn read(&self) -> Result<Bytes> {
        self.entry().read(&self.container.location)
    }

    /// The name of the class that a loader would seek here, if this is a class file.
    pub fn class_name(&self) -> Option<&str> {
        let name = self.entry().name().strip_suffix(".class")?;
        let file = &name[memchr::memrchr(b'/', name.as_bytes()).map_or(0, |slash| slash + 1)..];
        (!file.starts_with(METADATA_PREFIX)).then_some(name)
    }
}

/// The definition of a class.
pub struct ClassFile {
    pub(super) slot: Slot,
    /// The name that it declares, where its path does not give it.
    pub(super) declared_name: Option<Box<str>>,
    /// Those of the JDK's classes are read when they are needed.
    pub(super) bytes: OnceLock<Bytes>,
    pub(super) tier: Tier,
}

impl ClassFile {
    /// The class's internal name, such as `java/lang/String`.
    pub fn name(&self) -> &str {
        self.declared_name.as_deref().unwrap_or_else(|| {
            let file = self.slot.entry().name();
            &file[..file.len() - ".class".len()]
        })
    }

    /// The content of the class file, which is kept from now on.
    pub fn bytes(&self) -> Result<&[u8]> {
        if let Some(bytes) = self.bytes.get() {
            return Ok(bytes);
        }
        let bytes = self.slot.read()?;
        Ok(self.bytes.get_or_init(|| bytes))
    }

    /// The same for one look.
    pub(crate) fn glance(&self) -> Result<Bytes> {
        self.bytes.get().cloned().map_or_else(|| self.slot.read(), Ok)
    }

    /// Whose class it is.
    pub fn tier(&self) -> Tier {
        self.tier
    }

    /// Where it is, for messages: a path, followed by `!/entry` for each enclosing archive.
    pub fn location(&self) -> String {
        self.slot.location().to_string()
    }

    /// How messages name the jar, folder or module that holds it.
    pub fn container(&self) -> &str {
        &self.slot.container.location
    }

    /// The name of its module, if its jar, folder or part of the JDK declares one.
    pub fn module(&self) -> Option<&str> {
        self.slot.container.module.as_ref().map(|module| module.name.as_str())
    }

    /// Whether any code may use its package: it is in no module, or its module exports the package to all.
    pub fn is_exported(&self) -> bool {
        let package = self.name().rsplit_once('/').map_or("", |(package, _)| package);
        self.slot.container.module.as_ref().is_none_or(|module| module.exports.contains(package))
    }
}

/// A file on the class path that is not a class.
pub struct Resource(pub(super) Slot);

impl Resource {
    /// The name by which `ClassLoader.getResource` finds it, such as `META-INF/MANIFEST.MF`.
    pub fn name(&self) -> &str {
        self.0.entry().name()
    }

    /// Whose resource it is.
    pub fn tier(&self) -> Tier {
        self.0.container.tier
    }

    /// Its size in bytes, known without reading it.
    pub fn size(&self) -> u64 {
        self.0.entry().size
    }

    /// Reads it. Fails if it is unreadable, corrupt or past the limit on size.
    pub fn bytes(&self) -> Result<Bytes> {
        crate::jvm::reads::whole_program();
        self.0.read()
    }

    /// Where it is, for messages: a path, followed by `!/entry` for each enclosing archive.
    pub fn location(&self) -> String {
        self.0.location().to_string()
    }
}
