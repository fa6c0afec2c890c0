//! Which method a virtual call selects (JVMS 5.4.5 and 5.4.6).

use super::Hierarchy;
use crate::jvm::classfile::{AccessFlags, package_of};
use crate::program::{Class, Method};

/// What a virtual call asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Signature<'a> {
    pub name: &'a str,
    pub descriptor: &'a str,
    /// The package of the resolved method if that is package-private, since others cannot override it.
    pub package: Option<&'a str>,
}

impl<'a> Hierarchy<'a> {
    /// What a call that resolves to `method` asks for.
    pub fn signature(&self, method: Method) -> Signature<'a> {
        let declaration = self.method(method);
        let package = (!self.is_open(method)).then(|| self.package(self.owner(method)));
        Signature { name: declaration.name, descriptor: declaration.descriptor, package }
    }

    fn is_open(&self, method: Method) -> bool {
        self.method(method).is(AccessFlags::PUBLIC | AccessFlags::PROTECTED)
    }

    fn package(&self, class: Class) -> &'a str {
        package_of(self.info(class).name)
    }

    /// The method that `class` supplies, as [`Program::defines`](crate::program::Program::defines) means it.
    pub fn supplied(&self, class: Class, signature: Signature) -> Option<Method> {
        match self.overrider(class, signature) {
            Some(method) => Some(method).filter(|&method| !self.method(method).is(AccessFlags::ABSTRACT)),
            None => self.default_method(class, signature),
        }
    }

    fn virtual_method(&self, class: Class, signature: Signature) -> Option<Method> {
        let declared = self.declared_method(class, signature.name, signature.descriptor);
        declared.filter(|&method| self.method(method).is_virtual())
    }

    fn overrider(&self, class: Class, signature: Signature) -> Option<Method> {
        let method = self.virtual_method(class, signature)?;
        let Some(package) = signature.package.filter(|&package| package != self.package(class)) else {
            return Some(method);
        };
        // From outside the package, it overrides only through a class inside that widened the access.
        self.ancestors_for(class, signature.name, signature.descriptor)
            .filter(|&ancestor| self.package(ancestor) == package)
            .any(|ancestor| self.virtual_method(ancestor, signature).is_some_and(|it| self.is_open(it)))
            .then_some(method)
    }

    /// Whether a proxy hands calls of the owner's method of this name to its handler.
    pub fn is_proxied(&self, owner: Class, name: &str) -> bool {
        self.info(owner).is_interface() || matches!(name, "hashCode" | "equals" | "toString")
    }

    /// A class that adds no interface takes the same defaults as its parent.
    pub(super) fn takes_defaults(&self, class: Class) -> bool {
        !self.facts[class.index()].interfaces.is_empty() && self.info(class).inherits_defaults
    }

    fn default_method(&self, class: Class, signature: Signature) -> Option<Method> {
        if !self.takes_defaults(class) || signature.package.is_some() {
            return None;
        }
        let mut above = self.ancestors_for(class, signature.name, signature.descriptor).skip(1);
        if above.any(|ancestor| self.virtual_method(ancestor, signature).is_some()) {
            return None;
        }
        self.only_concrete(&self.maximally_specific(class, signature.name, signature.descriptor))
    }
}
