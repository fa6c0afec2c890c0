//! Dynamic proxies.

use super::builder::{Builder, Dispatch, Value};
use super::site::Site;
use crate::jvm::classfile::AccessFlags;
use crate::jvm::classfile::descriptor::MethodType;
use crate::jvm::link::Purpose;
use crate::jvm::made::{Realm, Stub, Subject, Suspicion};
use crate::program::{CallKind, Class, Field, Method};

impl Site<'_, '_, '_> {
    pub(super) fn proxy(&mut self) {
        let (found, handler, classes) = (self.classes(0), self.value(1), self.builder.classes);
        let mut interfaces: Vec<Class> = found.named().collect();
        if found.is_open() && self.realm == Realm::Program {
            self.report_guess([Suspicion::Proxies]);
            self.builder.call_topic(Subject::Proxies, None, handler, self.result);
            interfaces.extend(self.tracer.casts(&self.point));
        }
        let mut proxies: Vec<Class> = interfaces.iter().filter_map(|&class| self.builder.proxy_of(class)).collect();
        // One object that has all the interfaces survives a cast from one to another.
        if proxies.len() > 1 {
            proxies.extend(classes.made_for(Purpose::Proxy(self.point.host)));
        }
        proxies.into_iter().for_each(|proxy| self.builder.call_stub(Stub::Proxy(proxy), None, handler, self.result));
    }
}

impl Builder<'_, '_> {
    pub(super) fn proxy_of(&self, interface: Class) -> Option<Class> {
        self.classes.made_for(Purpose::Proxy(interface)).filter(|_| self.classes.info(interface).is_interface())
    }

    fn handler_field(&self) -> Option<Field> {
        self.classes.declared_field(
            self.classes.named("java/lang/reflect/Proxy")?,
            "h",
            "Ljava/lang/reflect/InvocationHandler;",
        )
    }

    pub(super) fn make_proxy(&mut self, class: Class, handler: Value) -> Value {
        self.initialise(class);
        self.note_instance(class);
        let proxy = Some(self.allocate(class));
        self.put_field(proxy, self.handler_field()?, handler);
        proxy
    }

    pub(super) fn forward_to_handler(&mut self, method: Method) {
        let (classes, declaration) = (self.classes, self.classes.method(method));
        let signature = MethodType::parse(declaration.descriptor).unwrap_or_default();
        self.declare(Some(classes.owner(method)), &signature);
        let (this, arguments) = (self.body.this, Some(self.allocate(classes.core.reference_array)));
        for (position, kind) in signature.parameters.iter().enumerate() {
            let argument = self.as_object(self.body.parameters[position], kind);
            self.store_element(arguments, argument, classes.core.object);
        }
        let handler = self.handler_field().and_then(|field| self.get_field(this, field));
        let reflected = self.conjure(classes.type_named("java/lang/reflect/Method"));
        let handlers = classes.named("java/lang/reflect/InvocationHandler");
        if let Some(invoke) = handlers.and_then(|class| classes.overloads(class, "invoke").next()) {
            let passed = |position: usize| [this, reflected, arguments].get(position).copied().flatten();
            let result = self.call_fitting(invoke, Dispatch::Virtual, CallKind::Runtime, handler, passed);
            self.assign_fitting(self.body.result, result);
        }
        // The handler is given the method, and may run it on another object or as the default.
        self.offer(Subject::Methods(Realm::Program), Stub::Invoke(method));
        if !declaration.is(AccessFlags::ABSTRACT) {
            self.offer(Subject::Defaults, Stub::InvokeExactly(method));
        }
    }
}
