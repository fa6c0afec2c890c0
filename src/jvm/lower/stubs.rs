//! The bodies of hidden methods.

use super::builder::{Builder, Dispatch, Value};
use crate::jvm::classfile::descriptor::MethodType;
use crate::jvm::classpath::Tier;
use crate::jvm::link::Hierarchy;
use crate::jvm::made::{BEAN_PREFIXES, Realm, Stub, Subject, arity};
use crate::program::{Body, CallKind, Class, Local, Method, Place, Statement, Target};

impl Builder<'_, '_> {
    pub(super) fn stub(&mut self, stub: &Stub) {
        match *stub {
            Stub::Start => self.start(),
            Stub::Entry(method) => self.client_call(method, true),
            Stub::Callback(method) => self.client_call(method, false),
            Stub::Share(field) => self.client_accesses(field),
            Stub::Supply(class) => self.client_makes(class),
            Stub::Unwritten(method) => self.client_implements(method),
            Stub::Element(method) => self.annotation_element(method),
            Stub::Forward(method) => self.forward_to_handler(method),
            Stub::Mention { class, realm, by_name } => self.mention(class, realm, by_name),
            Stub::Resources(ref name) => self.read_resources_named(name),
            Stub::Scan => self.scan(),
            Stub::Instance(class) => self.instance(class),
            Stub::Signature(method) => self.mention_signature(method),
            Stub::Expose(class) => self.expose(class),
            Stub::Relatives(class, relation) => self.mention_relatives(class, relation),
            Stub::Initialise(class) => self.initialise(class),
            Stub::Suspect(ref suspicion) => self.do_all(suspicion),
            Stub::Wake(part) => self.call_topic(Subject::Part(part), None, None, None),
            Stub::Awake(waiting, passed) => self.stub_when_ready(waiting, passed),
            Stub::Gate(topic, callee) => self.add(Statement::Offer { topic, callee }),
            Stub::Match(class, ref query, need) => self.offer_matches(class, query, need),
            Stub::Buildable(class) => self.offer_constructors(class, Realm::Program, &[self.classes.core.object]),
            Stub::Adopt(class) => self.adopt(class),
            _ => {
                let (target, argument) = (Some(self.any_local()), Some(self.any_local()));
                self.body.result = self.reflective_stub(stub, target, argument);
                // An analysis with one set per method would pour all its callers' objects into an idle parameter.
                self.body.parameters =
                    [target, argument].map(|parameter| parameter.filter(|&it| reads(self.body, it))).into();
            }
        }
    }

    /// Returns the stub's result, whose local has the narrowest type known.
    fn reflective_stub(&mut self, stub: &Stub, target: Value, argument: Value) -> Value {
        let classes = self.classes;
        match *stub {
            Stub::Construct(constructor) => {
                let object = self.make_reflectively(classes.owner(constructor));
                if self.leads_to_types(constructor) {
                    self.mention_signature(constructor);
                }
                self.call_fitting(constructor, Dispatch::Exact, CallKind::Reflective, object, |_| argument);
                object
            }
            Stub::Allocate(class) => self.make_reflectively(class),
            Stub::Proxy(class) => self.make_proxy(class, argument),
            Stub::Invoke(method) => self.invoke(method, Dispatch::Virtual, target, argument),
            Stub::InvokeExactly(method) => self.invoke(method, Dispatch::Exact, target, argument),
            Stub::Access(field) => {
                if classes.field(field).is_static() {
                    self.initialise(classes.field_owner(field));
                }
                self.mention_described(classes.field(field).descriptor);
                self.put_field(target, field, argument);
                self.get_field(target, field)
            }
            Stub::Values(class) => {
                let values = classes.declared_method(class, "values", &format!("()[L{};", classes.info(class).name))?;
                self.call_fitting(values, Dispatch::Exact, CallKind::Reflective, None, |_| None)
            }
            Stub::Annotations => self.all_annotations(),
            Stub::Write(class) => self.write_callbacks(class, target),
            Stub::Read(class) => self.read_callbacks(class, target),
            Stub::Revive(class) => self.revive(class, target),
            Stub::ConstructAny(bound, wanted) | Stub::ConstructOwn(bound, wanted) => {
                let last_tier =
                    if matches!(stub, Stub::ConstructOwn(..)) { Tier::Application } else { Tier::Dependency };
                let fits = |&class: &Class| classes.info(class).tier <= last_tier && is_nameable(classes, class);
                let result = Some(self.body.local(bound));
                for class in classes.subtypes(bound).into_iter().filter(fits) {
                    for constructor in self.constructors(class) {
                        if wanted.is_none_or(|wanted| wanted == arity(classes, constructor)) {
                            self.call_stub(Stub::Construct(constructor), None, argument, result);
                        }
                    }
                }
                result
            }
            Stub::Search(ref query) => {
                self.search(query);
                let result = Some(self.any_local());
                self.call_topic(Subject::Matching(query.clone()), target, argument, result);
                result
            }
            Stub::Relay(topic) => {
                let result = Some(self.any_local());
                self.call(Target::Offered(topic), CallKind::Reflective, None, &[target, argument], result);
                result
            }
            _ => unreachable!("the other stubs have other signatures"),
        }
    }

    fn make_reflectively(&mut self, class: Class) -> Value {
        self.initialise(class);
        if !self.classes.in_jdk(class) {
            self.run(Stub::Expose(class));
            self.note_instance(class);
        }
        Some(self.allocate(class))
    }

    fn invoke(&mut self, method: Method, dispatch: Dispatch, target: Value, argument: Value) -> Value {
        let owner = self.classes.owner(method);
        if self.leads_to_types(method) {
            // A guess takes in methods of classes that reflection never meets.
            self.offer(Subject::Exposed(owner), Stub::Signature(method));
            self.offer(Subject::Constructed(owner), Stub::Signature(method));
        }
        self.call_fitting(method, dispatch, CallKind::Reflective, target, |_| argument)
    }

    /// Frameworks go on to the types of a bean's properties, and to those that they are to inject.
    fn leads_to_types(&self, method: Method) -> bool {
        let (declaration, owner) = (self.classes.method(method), self.classes.owner(method));
        !self.classes.in_jdk(owner)
            && (BEAN_PREFIXES.iter().any(|prefix| declaration.name.starts_with(prefix))
                || self.classes.members_of_owner(owner).has_telling_annotation(declaration))
    }

    fn mention_signature(&mut self, method: Method) {
        let signature = MethodType::parse(self.classes.method(method).descriptor).unwrap_or_default();
        signature.parameters.iter().chain([&signature.result]).for_each(|it| self.mention_described(it));
    }

    fn mention_described(&mut self, descriptor: &str) {
        if let Some(class) =
            self.classes.type_of(descriptor).and_then(|it| it.base).filter(|&it| !self.classes.in_jdk(it))
        {
            self.mention_relative(class);
        }
    }
}

fn reads(body: &Body, local: Local) -> bool {
    let in_statement = |statement: &Statement| match *statement {
        Statement::Assign { from, .. } => from == Place::Local(local),
        Statement::Cast { from, .. } | Statement::Reject { from, .. } | Statement::Load { base: from, .. } => {
            from == local
        }
        Statement::Store { base, from, .. } => base == local || from == local,
        Statement::New { .. } | Statement::Pooled { .. } | Statement::Offer { .. } => false,
    };
    body.arguments.contains(&Some(local))
        || body.calls.iter().any(|call| call.receiver == Some(local))
        || body.statements.iter().any(in_statement)
}

/// Whether a configuration could name the class: it is not anonymous.
fn is_nameable(classes: &Hierarchy, class: Class) -> bool {
    let last_part = classes.info(class).name.rsplit_once('$').map(|(_, last)| last);
    !last_part.is_some_and(|last| last.starts_with(|first: char| first.is_ascii_digit()))
}
