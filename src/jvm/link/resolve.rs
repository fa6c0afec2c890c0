//! Resolution of fields and methods (JVMS 5.4.3), and what initialising a class runs (JVMS 5.5).

use smallvec::SmallVec;

use super::{Among, Hierarchy};
use crate::jvm::classfile::AccessFlags;
use crate::program::hierarchy::closure;
use crate::program::{Class, Field, Method};

impl Hierarchy<'_> {
    /// The method that a reference to `class` means (JVMS 5.4.3.3 and 5.4.3.4).
    pub fn resolve_method(&self, class: Class, name: &str, descriptor: &str) -> Option<Method> {
        if name == "<init>" {
            return self.declared_method(class, name, descriptor);
        }
        let from_interface = self.info(class).is_interface();
        self.ancestors_for(class, name, descriptor)
            .find_map(|ancestor| {
                let is_visible = |&method: &Method| {
                    !from_interface || ancestor == class || self.method(method).is(AccessFlags::PUBLIC)
                };
                self.declared_method(ancestor, name, descriptor).filter(is_visible)
            })
            .or_else(|| self.signature_polymorphic(class, name))
            .or_else(|| {
                let candidates = self.maximally_specific(class, name, descriptor);
                self.only_concrete(&candidates).or(candidates.first().copied())
            })
    }

    /// A method that takes any descriptor (JVMS 2.9.3).
    fn signature_polymorphic(&self, class: Class, name: &str) -> Option<Method> {
        let may_declare =
            matches!(self.info(class).name, "java/lang/invoke/MethodHandle" | "java/lang/invoke/VarHandle");
        let flags = AccessFlags::NATIVE | AccessFlags::VARARGS;
        may_declare.then(|| self.overloads(class, name).find(|&method| self.method(method).flags.contains(flags)))?
    }

    /// The superinterface methods that no other one overrides.
    pub(super) fn maximally_specific(&self, class: Class, name: &str, descriptor: &str) -> SmallVec<[Method; 2]> {
        if self.is_tall(class) {
            let interfaces = self.nearest(class, Among::Interfaces, name, descriptor).into_iter();
            return interfaces.filter_map(|interface| self.declared_method(interface, name, descriptor)).collect();
        }
        let mut candidates: SmallVec<[Method; 2]> = (self.supertypes(class).into_iter())
            .filter(|&supertype| self.info(supertype).is_interface())
            .filter_map(|interface| self.declared_method(interface, name, descriptor))
            .filter(|&method| self.method(method).is_virtual())
            .collect();
        let mut position = 0;
        while candidates.len() > 1 && position < candidates.len() {
            let kept = candidates[position];
            let overridden = self.supertypes(self.owner(kept));
            candidates.retain(|other| *other == kept || !overridden.contains(&self.owner(*other)));
            position = candidates.iter().take_while(|&&other| other != kept).count() + 1;
        }
        candidates
    }

    pub(super) fn only_concrete(&self, candidates: &[Method]) -> Option<Method> {
        let mut concrete = candidates.iter().filter(|&&method| !self.method(method).is(AccessFlags::ABSTRACT));
        concrete.next().copied().filter(|_| concrete.next().is_none())
    }

    /// The method that `invokespecial` in `caller` runs for a reference to `class`.
    pub fn resolve_special(&self, caller: Class, class: Class, name: &str, descriptor: &str) -> Option<Method> {
        // A `super` call starts at the direct superclass, whichever ancestor the compiler named.
        let is_super_call = name != "<init>" && class != caller && self.descends(caller, class);
        let start = if is_super_call { self.parent(caller)? } else { class };
        self.resolve_method(start, name, descriptor)
    }

    /// The field that a reference to `class` means (JVMS 5.4.3.2).
    pub fn resolve_field(&self, class: Class, name: &str, descriptor: &str) -> Option<Field> {
        let declared = |class| self.declared_field(class, name, descriptor);
        if self.is_tall(class) && declared(class).is_none() {
            let in_class = self.ancestors_for(class, name, descriptor).find_map(declared);
            let interfaces = |class| self.nearest(class, Among::Interfaces, name, descriptor);
            let hides_none = |interface| self.direct_supertypes(interface).all(|above| interfaces(above).is_empty());
            // In these cases the order of the search does not matter.
            match (in_class, &interfaces(class)[..]) {
                (_, []) => return in_class,
                (None, &[interface]) if hides_none(interface) => return declared(interface),
                _ => {}
            }
        }
        self.ancestors(class).find_map(|ancestor| {
            declared(ancestor).or_else(|| {
                let interfaces = self.facts[ancestor.index()].interfaces.iter();
                let inherited = |interface| self.supertypes(interface).into_iter().find_map(declared);
                interfaces.copied().find_map(|interface| declared(interface).or_else(|| inherited(interface)))
            })
        })
    }

    /// The initialisers that start when `class` is first used. Each starts those above it in turn.
    pub fn initialisers(&self, class: Class) -> SmallVec<[Method; 2]> {
        match self.initialiser(class) {
            Some(own) => SmallVec::from_slice(&[own]),
            None => self.inherited_initialisers(class),
        }
    }

    /// The initialisers that run before that of `class`.
    pub fn inherited_initialisers(&self, class: Class) -> SmallVec<[Method; 2]> {
        let info = self.info(class);
        if info.is_interface() {
            return SmallVec::new();
        }
        let above = match (info.initialises_interfaces, self.is_tall(class)) {
            (false, _) => Vec::new(),
            (true, false) => self.supertypes(class),
            (true, true) => closure([class], |below| {
                let nearest = |above| self.nearest(above, Among::InterfacesWithDefaults, "<clinit>", "()V");
                self.direct_supertypes(below).flat_map(nearest)
            }),
        };
        let interfaces = above.into_iter().filter(|&supertype| self.info(supertype).has_defaults);
        info.initialising_ancestor.into_iter().chain(interfaces).filter_map(|above| self.initialiser(above)).collect()
    }

    fn initialiser(&self, class: Class) -> Option<Method> {
        self.info(class).has_initialiser.then(|| self.declared_method(class, "<clinit>", "()V"))?
    }
}
