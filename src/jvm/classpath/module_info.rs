//! What `module-info.class` says about exports, services and the main class.

use bytes::{Buf, TryGetError};
use noak::error::DecodeError;
use noak::reader::Class;
use noak::reader::cpool::{self, ConstantPool, Index};
use rustc_hash::FxHashSet;

/// A module's declaration. Packages and classes have their internal names.
#[derive(Debug, Default)]
pub(super) struct ModuleInfo {
    pub name: String,
    /// The packages that every other module may use.
    pub exports: FxHashSet<String>,
    /// Pairs of a service and a provider.
    pub provides: Vec<(String, String)>,
    pub main_class: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Corrupt {
    #[error("corrupt class file: {0}")]
    Class(#[from] DecodeError),
    #[error("corrupt class file: a module attribute ends too early")]
    Attribute(#[from] TryGetError),
}

impl ModuleInfo {
    pub fn parse(bytes: &[u8]) -> Result<Self, Corrupt> {
        let class = Class::new(bytes)?;
        let pool = class.pool();
        let mut module = Self::default();
        for attribute in class.attributes() {
            let attribute = attribute?;
            let mut content = attribute.content();
            match pool.retrieve(attribute.name())?.as_bytes() {
                b"Module" => module.read_directives(pool, content)?,
                b"ModuleMainClass" => module.main_class = Some(class_name(pool, content.try_get_u16()?)?),
                _ => {}
            }
        }
        Ok(module)
    }

    /// Reads the `Module` attribute (JVMS 4.7.25). noak's reader rejects a `requires` that has no version.
    fn read_directives(&mut self, pool: &ConstantPool, mut content: &[u8]) -> Result<(), Corrupt> {
        let content = &mut content;
        let [name, _flags, _version] = words(content)?;
        self.name = pool.retrieve(Index::<cpool::Module>::new(name)?)?.name.display().to_string();
        for _ in 0..content.try_get_u16()? {
            let [_required, _flags, _version] = words(content)?;
        }
        for _ in 0..content.try_get_u16()? {
            let [package, _flags] = words(content)?;
            if list(content)?.is_empty() {
                self.exports.insert(pool.retrieve(Index::<cpool::Package>::new(package)?)?.name.display().to_string());
            }
        }
        for _ in 0..content.try_get_u16()? {
            let [_opened, _flags] = words(content)?;
            let _to = list(content)?;
        }
        let _uses = list(content)?;
        for _ in 0..content.try_get_u16()? {
            let service = class_name(pool, content.try_get_u16()?)?;
            for provider in list(content)? {
                self.provides.push((service.clone(), class_name(pool, provider)?));
            }
        }
        Ok(())
    }
}

fn words<const N: usize>(content: &mut &[u8]) -> Result<[u16; N], TryGetError> {
    let mut words = [0; N];
    for word in &mut words {
        *word = content.try_get_u16()?;
    }
    Ok(words)
}

fn list(content: &mut &[u8]) -> Result<Vec<u16>, TryGetError> {
    (0..content.try_get_u16()?).map(|_| content.try_get_u16()).collect()
}

fn class_name(pool: &ConstantPool, index: u16) -> Result<String, DecodeError> {
    Ok(pool.retrieve(Index::<cpool::Class>::new(index)?)?.name.display().to_string())
}
