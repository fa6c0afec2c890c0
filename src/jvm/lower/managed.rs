//! What another process may do to an object that is registered with JMX or exported by RMI.

use super::builder::Value;
use super::site::Site;
use crate::jvm::classfile::AccessFlags;
use crate::jvm::classfile::descriptor::MethodType;
use crate::jvm::link::Hierarchy;
use crate::jvm::made::{Realm, Stub, is_accessor};
use crate::program::hierarchy::closure;
use crate::program::{Class, Method};

impl Site<'_, '_, '_> {
    /// Calls whatever the object's management and remote interfaces declare.
    pub(super) fn manage(&mut self) {
        if self.realm == Realm::Jdk {
            return;
        }
        let (object, held, classes) = (self.value(0), self.value(1), self.builder.classes);
        let remote = classes.named("java/rmi/Remote");
        let is_managed = |class: Class| {
            classes.info(class).name.ends_with("MBean") || remote.is_some_and(|it| classes.is_subtype(class, it))
        };
        let own = classes.outside_jdk().filter(|&class| classes.info(class).is_interface());
        let (mut open, others): (Vec<Class>, Vec<Class>) = own.partition(|&class| is_mx_bean(classes, class));
        open.extend(self.classes(2).named());
        for method in others.into_iter().filter(|&class| is_managed(class)).flat_map(|it| own_methods(classes, it)) {
            self.call_from_afar(method, object);
        }
        let operations = open.iter().flat_map(|&class| own_methods(classes, class));
        for method in operations.clone().filter(|&method| classes.method(method).is_virtual()) {
            self.builder.call_stub(Stub::Invoke(method), object, held, self.result);
        }
        let in_properties = |class| {
            let accessors = own_methods(classes, class).filter(|&method| converts(classes, method));
            accessors.flat_map(|method| own_types(classes, method)).collect::<Vec<_>>()
        };
        for class in closure(operations.flat_map(|method| own_types(classes, method)), in_properties) {
            self.convert(class, held);
        }
    }

    fn call_from_afar(&mut self, method: Method, object: Value) {
        let classes = self.builder.classes;
        if !classes.method(method).is_virtual() {
            return;
        }
        let sent = Some(self.builder.any_local());
        let parameters = MethodType::parse(classes.method(method).descriptor).unwrap_or_default().parameters;
        for class in parameters.iter().filter_map(|it| classes.type_of(it)?.base).filter(|&it| !classes.in_jdk(it)) {
            self.builder.call_stub(Stub::Revive(class), None, None, sent);
        }
        self.builder.call_stub(Stub::Invoke(method), object, sent, None);
    }

    /// An MXBean's values travel as open data, which the JDK makes from their getters and turns back into objects.
    fn convert(&mut self, class: Class, held: Value) {
        let classes = self.builder.classes;
        let constructors = self.builder.constructors(class).filter(|&it| classes.method(it).is(AccessFlags::PUBLIC));
        let methods = own_methods(classes, class).filter(|&method| converts(classes, method));
        let constants = classes.is_enum(class).then_some(Stub::Values(class));
        for stub in constructors.map(Stub::Construct).chain(methods.map(Stub::Invoke)).chain(constants) {
            self.builder.call_stub(stub, held, held, self.result);
        }
    }
}

fn is_mx_bean(classes: &Hierarchy, class: Class) -> bool {
    classes.info(class).name.ends_with("MXBean")
        || classes.members_of_owner(class).class_may_have_annotation(|name| name == "javax/management/MXBean")
}

/// Those that the class declares or inherits, outside the JDK.
fn own_methods(classes: &Hierarchy, class: Class) -> impl Iterator<Item = Method> + Clone {
    let own = classes.supertypes(class).into_iter().filter(|&it| !classes.in_jdk(it));
    own.flat_map(|it| classes.methods(it)).collect::<Vec<_>>().into_iter()
}

/// Whether the JDK may call it to turn an object into open data, or back.
fn converts(classes: &Hierarchy, method: Method) -> bool {
    let it = classes.method(method);
    it.is(AccessFlags::PUBLIC)
        && (["from", "toCompositeData"].contains(&it.name)
            || it.is_virtual() && ["get", "is", "set"].iter().any(|prefix| it.name.starts_with(prefix))
            || is_accessor(classes, classes.owner(method), it))
}

/// The program's classes in the method's signature, type arguments included.
fn own_types(classes: &Hierarchy, method: Method) -> impl Iterator<Item = Class> {
    let declaration = classes.method(method);
    let MethodType { parameters, result, .. } = MethodType::parse(declaration.descriptor).unwrap_or_default();
    let plain = parameters.into_iter().chain([result]).filter_map(|it| classes.type_of(it)?.base);
    let arguments = classes.members_of_owner(classes.owner(method)).type_arguments(|name| name == declaration.name);
    let all = plain.chain(arguments.into_iter().filter_map(|name| classes.defined(name)));
    all.filter(|&class| classes.has_file(class) && !classes.in_jdk(class))
}
