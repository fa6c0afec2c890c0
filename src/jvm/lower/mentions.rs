//! What follows when reachable code names a class: reflective calls whose class is unknown may mean it.

use super::builder::Builder;
use super::method::Lowering;
use super::serial::{INPUT_STREAM, OUTPUT_STREAM};
use crate::jvm::classfile::{descriptor, package_of};
use crate::jvm::index::{MAIN_CLASSES, dependency_of, file_name};
use crate::jvm::link::Kind;
use crate::jvm::made::{Realm, Relation, Stub, Subject, arity};
use crate::jvm::reflect::{self, Tracer};
use crate::program::Class;

const BASIC_PACKAGES: [&str; 6] =
    ["java/lang", "java/util", "java/util/concurrent", "java/io", "java/math", "java/text"];

impl Lowering<'_, '_, '_> {
    /// Mentions what `text` names, which is all or part of the node's value, unless that is put to no such use.
    pub(super) fn mention_text_at(&mut self, node: usize, text: &str) {
        let (world, realm) = (self.builder.world, Realm::of(self.builder.classes, self.host));
        self.builder.read_resources_in(text, realm);
        let named = reflect::classes_in_constant(world, text, realm);
        let is_trusted = || world.models.trusts(world.classes.info(self.host).name);
        if !named.is_empty() && !is_trusted() && !Tracer::new(world).is_idle(&self.point(node)) {
            self.builder.mention_names(&named, realm);
            named.into_iter().for_each(|class| self.builder.note_adoption(self.host, class));
        }
    }
}

impl Builder<'_, '_> {
    pub(super) fn mention_text(&mut self, text: &str, host: Class) {
        let realm = Realm::of(self.classes, host);
        let named = reflect::classes_in_constant(self.world, text, realm);
        self.read_resources_in(text, realm);
        self.mention_names(&named, realm);
        named.into_iter().for_each(|class| self.note_adoption(host, class));
    }

    fn read_resources_in(&mut self, text: &str, realm: Realm) {
        self.read_resources(file_name(text));
        if realm == Realm::Program && text.contains("Main-Class") {
            self.read_resources(MAIN_CLASSES);
        }
        if realm == Realm::Program && text.trim_end_matches('$').ends_with(".class") {
            self.run(Stub::Scan);
        }
    }

    pub(super) fn read_resources(&mut self, file_name: &str) {
        if self.world.requested_files.contains(file_name) {
            self.run(Stub::Resources(file_name.into()));
        }
    }

    /// Mentions the classes in the dependencies' resources that have this file name.
    pub(super) fn read_resources_named(&mut self, file_name: &str) {
        let named = self.world.index.resources.on_request.get(file_name);
        named.into_iter().for_each(|named| self.mention_names(named, Realm::Program));
    }

    pub(super) fn mention_names(&mut self, named: &[Class], realm: Realm) {
        for &class in named {
            // The JDK's classes name their loggers after themselves.
            if realm == Realm::Program || self.inside != Some(class) {
                self.run(Stub::Mention { class, realm, by_name: true });
            }
        }
    }

    pub(super) fn mention_literal(&mut self, name: &str, host: Class) {
        let Some(class) = self.classes.type_named(name).base.filter(|&class| class != self.classes.core.object) else {
            return;
        };
        let realm = Realm::of(self.classes, host);
        self.note_adoption(host, class);
        // The JDK's literals are legion, and it constructs almost none of them.
        if realm == Realm::Program || self.classes.is_enum(class) || self.world.path.services().contains_key(name) {
            self.run(Stub::Mention { class, realm, by_name: false });
        } else {
            self.run(Stub::Expose(class));
        }
    }

    pub(super) fn mention(&mut self, class: Class, realm: Realm, by_name: bool) {
        let classes = self.classes;
        if by_name {
            self.offer(Subject::Initialisers(realm), Stub::Initialise(class));
            self.run(Stub::Mention { class, realm, by_name: false });
            if classes.named(reflect::BUNDLE).is_some_and(|bundle| classes.descends(class, bundle)) {
                for class in reflect::bundle_family(self.world, classes.info(class).name) {
                    self.run(Stub::Mention { class, realm, by_name: false });
                }
            }
            return;
        }
        self.run(Stub::Expose(class));
        if realm == Realm::Program {
            self.note_use(class, "");
        }
        let own_realm = Realm::of(classes, class);
        if self.classes.is_enum(class) {
            self.offer(Subject::Enums(own_realm), Stub::Values(class));
        }
        for provider in self.providers(class) {
            self.offer(Subject::Providers(own_realm), provider);
        }
        let mut supertypes = classes.supertypes(class);
        // With no cast to go by, a program is taken to make its own classes and the JDK's basic ones.
        if (realm, own_realm) == (Realm::Program, Realm::Jdk)
            && !BASIC_PACKAGES.contains(&package_of(classes.info(class).name))
        {
            supertypes.retain(|&bound| bound != classes.core.object);
        }
        if let Some(jar) = dependency_of(classes, class).filter(|_| realm == Realm::Program) {
            supertypes.retain(|&bound| bound != classes.core.object);
            self.offer(Subject::Built(jar.into()), Stub::Buildable(class));
            self.offer(Subject::Adopted(class), Stub::Buildable(class));
        }
        self.offer_constructors(class, realm, &supertypes);
        if realm == Realm::Program {
            if let Some(proxy) = self.proxy_of(class) {
                self.offer(Subject::Proxies, Stub::Proxy(proxy));
            }
            if own_realm == Realm::Program && classes.is_concrete(class) {
                self.offer(Subject::Allocations, Stub::Allocate(class));
            }
        }
    }

    pub(super) fn offer_constructors(&mut self, class: Class, realm: Realm, bounds: &[Class]) {
        for constructor in self.constructors(class) {
            for &bound in bounds {
                for arity in [None, Some(arity(self.classes, constructor))] {
                    self.offer(Subject::Constructors(realm, bound, arity), Stub::Construct(constructor));
                }
            }
        }
    }

    /// Mentions a class to which reflection has gone on from another, and which it may therefore build.
    pub(super) fn mention_relative(&mut self, class: Class) {
        self.run(Stub::Mention { class, realm: Realm::Program, by_name: false });
        if dependency_of(self.classes, class).is_some() {
            self.run(Stub::Buildable(class));
        }
    }

    /// Notes that `class` has an instance, if anything may wait for that.
    pub(super) fn note_instance(&mut self, class: Class) {
        let name = self.classes.info(class).name;
        if !self.classes.in_jdk(class)
            || [INPUT_STREAM, OUTPUT_STREAM].contains(&name)
            || self.world.models.is_served(name)
        {
            self.run(Stub::Instance(class));
        }
    }

    pub(super) fn instance(&mut self, class: Class) {
        self.call_topic(Subject::Constructed(class), None, None, None);
        for above in self.classes.direct_supertypes(class) {
            self.note_instance(above);
            self.note_adoption(class, above);
        }
    }

    pub(super) fn expose(&mut self, class: Class) {
        let classes = self.classes;
        self.call_topic(Subject::Exposed(class), None, None, None);
        if self.world.path.services().contains_key(classes.info(class).name) {
            self.read_resources(&classes.info(class).name.replace('/', "."));
        }
        if classes.in_jdk(class) {
            return;
        }
        for relation in Relation::ALL {
            self.offer(Subject::Relatives(relation), Stub::Relatives(class, relation));
        }
        for above in classes.direct_supertypes(class).filter(|&above| !classes.in_jdk(above)) {
            self.run(Stub::Expose(above));
            self.note_adoption(class, above);
        }
        for value in classes.members(class).map(|members| members.annotation_values()).unwrap_or_default() {
            match descriptor::class_name(value) {
                Some(name) => self.mention_literal(name, class),
                None => self.mention_text(value, class),
            }
        }
    }

    fn has_service_file(&self, service: Class) -> bool {
        let name = format!("META-INF/services/{}", self.classes.info(service).name.replace('/', "."));
        self.world.path.resources().iter().any(|resource| resource.name() == name)
    }

    /// What a service loader runs to make each provider of `service`.
    pub(super) fn providers(&self, service: Class) -> Vec<Stub> {
        let classes = self.classes;
        let names = self.world.path.services().get(classes.info(service).name).into_iter().flatten();
        let providers = names.filter_map(|name| classes.defined(name)).flat_map(|class| {
            let is_factory = |&it: &_| classes.method(it).is_static() && arity(classes, it) == 0;
            let factory = classes.overloads(class, "provider").find(is_factory).map(Stub::Invoke);
            let constructor = self.constructors(class).find(|&it| arity(classes, it) == 0).map(Stub::Construct);
            // Only a module's factory method counts, but its service file means that it may be on the class path.
            let in_module = matches!(classes.info(class).kind, Kind::File(file) if file.module().is_some());
            let factory = factory.filter(|_| in_module);
            let constructor = constructor.filter(|_| factory.is_none() || self.has_service_file(service));
            factory.into_iter().chain(constructor)
        });
        providers.collect()
    }
}
