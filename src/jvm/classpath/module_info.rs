//! What `module-info.class` says about exports, services and the main class.

use rustc_hash::FxHashSet;

use super::limits::LIST_SIZE;
use crate::jvm::classfile::{Decoded, Input, Outline, Pool, Refusal, Strings};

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

impl ModuleInfo {
    pub fn parse(bytes: &[u8]) -> Decoded<Self> {
        let (strings, mut module) = (Strings::default(), Self::default());
        let Outline { pool, attributes, .. } = Outline::read(bytes, &strings)?;
        if let Some(content) = pool.attribute(attributes, "Module")? {
            module.read_directives(&pool, content)?;
        }
        if let Some(mut content) = pool.attribute(attributes, "ModuleMainClass")? {
            module.main_class = Some(pool.class_name(content.u16()?)?.to_owned());
        }
        Ok(module)
    }

    /// Reads the `Module` attribute (JVMS 4.7.25).
    fn read_directives(&mut self, pool: &Pool, mut content: Input) -> Decoded<()> {
        let mut size = 0;
        let mut copy = |name: &str| {
            size += name.len() + 1;
            let refuse = || Refusal::past_limit("the bytes of its exports and providers", LIST_SIZE as usize);
            (size as u64 <= LIST_SIZE).then(|| name.to_owned()).ok_or_else(refuse)
        };
        let [name, _flags, _version] = content.words()?;
        self.name = pool.module_name(name)?.to_owned();
        let _requires = content.table::<3>()?;
        for _ in 0..content.u16()? {
            let [package, _flags] = content.words()?;
            if content.table::<1>()?.len() == 0 {
                self.exports.insert(copy(pool.module_name(package)?)?);
            }
        }
        for _ in 0..content.u16()? {
            let [_opened, _flags] = content.words()?;
            let _to = content.table::<1>()?;
        }
        let _uses = content.table::<1>()?;
        for _ in 0..content.u16()? {
            let service = pool.class_name(content.u16()?)?;
            for [provider] in content.table()? {
                self.provides.push((copy(service)?, copy(pool.class_name(provider)?)?));
            }
        }
        Ok(())
    }
}
