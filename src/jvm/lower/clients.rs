//! What happens outside the program: the launcher, and the unknown clients of a library.

use super::builder::{Builder, Dispatch};
use super::effects::Scope;
use crate::jvm::classfile::AccessFlags;
use crate::jvm::classfile::descriptor::MethodType;
use crate::jvm::link::{Purpose, Type};
use crate::jvm::made::{Realm, Stub, Variable};
use crate::program::{CallKind, Class, Field, Method};

impl Builder<'_, '_> {
    pub(super) fn start(&mut self) {
        let world = self.world;
        self.apply(&world.models.start, &Scope::default());
        for name in &world.models.assumed {
            let (class, member) = name.split_once('.').unwrap_or((name, ""));
            self.wake_parts(class, member);
        }
        for &(class, main) in &world.roots.mains {
            self.initialise(class);
            let receiver = (!self.classes.method(main).is_static()).then(|| self.allocate(class));
            if let Some(constructor) = receiver.and(self.classes.declared_method(class, "<init>", "()V")) {
                self.call_fitting(constructor, Dispatch::Exact, CallKind::Runtime, receiver, |_| None);
            }
            let arguments = self.conjure(Type::of(self.classes.core.string).array());
            self.call_fitting(main, Dispatch::Exact, CallKind::Runtime, receiver, |_| arguments);
        }
        let called = world.roots.called.iter().map(|&method| Stub::Entry(method));
        for stub in called.chain(world.roots.callbacks.iter().map(|&method| Stub::Callback(method))) {
            self.call_once(self.hidden(stub), CallKind::Runtime);
        }
        for &field in &world.roots.fields {
            self.call_once(self.hidden(Stub::Share(field)), CallKind::Runtime);
        }
        self.mention_names(&world.index.resources.own, Realm::Program);
        self.mention_names(&world.index.resources.foreign, Realm::Program);
        world.index.resources.own.iter().for_each(|&class| self.adopt_if_foreign(class));
    }

    /// A client calls `method` with any objects that it holds or can make, and keeps the result.
    pub(super) fn client_call(&mut self, method: Method, makes_receiver: bool) {
        let (declaration, owner) = (self.classes.method(method), self.classes.owner(method));
        if makes_receiver && !declaration.is_static() {
            self.supply(Type::of(owner));
        }
        let signature = MethodType::parse(declaration.descriptor).unwrap_or_default();
        for parameter in signature.parameters.iter().filter_map(|parameter| self.classes.type_of(parameter)) {
            self.supply(parameter);
        }
        let held = self.read(Variable::Client);
        let exactly = makes_receiver && !declaration.is(AccessFlags::ABSTRACT);
        let is_covered = self.classes.is_tall(owner) && self.world.roots.overriding.contains(&method);
        let virtually = declaration.is_virtual() && !is_covered;
        let dispatches = [exactly.then_some(Dispatch::Exact), virtually.then_some(Dispatch::Virtual)];
        for dispatch in dispatches.into_iter().flatten() {
            let result = self.call_fitting(method, dispatch, CallKind::Runtime, held, |_| held);
            self.hand_to_client(result, signature.result);
        }
    }

    pub(super) fn client_accesses(&mut self, field: Field) {
        let (declaration, held) = (self.classes.field(field), self.read(Variable::Client));
        if declaration.is_static() {
            self.initialise(self.classes.field_owner(field));
        }
        if !declaration.is(AccessFlags::FINAL) {
            self.put_field(held, field, held);
        }
        let value = self.get_field(held, field);
        self.hand_to_client(value, declaration.descriptor);
    }

    fn hand_to_client(&mut self, value: super::builder::Value, descriptor: &str) {
        self.write(Variable::Client, value);
        if descriptor.starts_with('[') {
            let elements = self.load_element(value);
            self.write(Variable::Client, elements);
        }
    }

    fn supply(&mut self, wanted: Type) {
        wanted.base.into_iter().for_each(|class| self.note_use(class, ""));
        let classes = [Some(self.classes.class_of(wanted)), wanted.base];
        classes
            .into_iter()
            .flatten()
            .for_each(|class| self.call_once(self.hidden(Stub::Supply(class)), CallKind::Runtime));
    }

    pub(super) fn client_makes(&mut self, wanted: Class) {
        let classes = self.classes;
        let Some(class) = classes.made_for(Purpose::StandIn(wanted)).or(classes.is_concrete(wanted).then_some(wanted))
        else {
            return;
        };
        self.initialise(class);
        self.note_instance(class);
        let (object, held) = (Some(self.allocate(class)), self.read(Variable::Client));
        self.write(Variable::Client, object);
        if class == classes.core.reference_array {
            self.store_element(object, held, classes.core.object);
        }
        // A library's constructors are entry points already, as far as clients can see them.
        if !self.world.roots.is_library && !classes.in_jdk(wanted) {
            for constructor in
                classes.overloads(wanted, "<init>").filter(|&it| !classes.method(it).is(AccessFlags::PRIVATE))
            {
                self.call_fitting(constructor, Dispatch::Exact, CallKind::Runtime, object, |_| held);
            }
        }
    }

    /// A client's own implementation of `method` keeps its arguments, and returns anything that fits.
    pub(super) fn client_implements(&mut self, method: Method) {
        let signature = MethodType::parse(self.classes.method(method).descriptor).unwrap_or_default();
        self.declare(Some(self.classes.owner(method)), &signature);
        for (position, kind) in signature.parameters.iter().enumerate() {
            self.hand_to_client(self.body.parameters[position], kind);
        }
        if let Some(returned) = self.classes.type_of(signature.result) {
            self.supply(returned);
            let held = self.read(Variable::Client);
            self.assign_fitting(self.body.result, held);
        }
    }
}
