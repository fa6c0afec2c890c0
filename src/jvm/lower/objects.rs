//! Reflective calls that load classes and make objects.

use super::site::Site;
use crate::jvm::bytecode::{Op, Operand};
use crate::jvm::classfile::AccessFlags;
use crate::jvm::made::{Parameters, Realm, Stub, Subject, Suspicion, arity};
use crate::jvm::reflect::{self, Classes};
use crate::program::Class;

/// Casts that say nothing about what was made.
const VAGUE: [&str; 4] = ["java/lang/Object", "java/io/Serializable", "java/lang/Cloneable", "java/lang/Comparable"];

/// Every library has some of its own, which are data and no plug-ins.
const CONTAINERS: [&str; 2] = ["java/util/Collection", "java/util/Map"];

/// Common supertypes to which the JDK casts copies and classes of its own, not those of a user's settings.
const NO_PLUG_INS: [&str; 5] =
    ["java/lang/Throwable", "java/io/InputStream", "java/awt/Component", "org/xml/sax/ContentHandler", reflect::BUNDLE];

impl Site<'_, '_, '_> {
    pub(super) fn load_class(&mut self) {
        if self.operand(1) == Some(Operand::Small(0)) {
            return;
        }
        let found = self.classes(0);
        self.run_for(&found, None, |_, class| vec![Stub::Initialise(class)]);
        if found.is_open() {
            self.report_guess([Suspicion::Initialises]);
            self.builder.call_topic(Subject::Initialisers(self.realm), None, None, None);
        }
    }

    /// The program hands a class's name to the JDK, whose own guesses may then mean it.
    pub(super) fn configure(&mut self) {
        if self.realm == Realm::Jdk {
            return;
        }
        if self.lacks(0) {
            let mentioned = Subject::Constructors(Realm::Program, self.builder.classes.core.object, Some(0));
            return self.builder.call_topic(mentioned, None, None, None);
        }
        let found = self.classes(0);
        self.run_for(&found, None, |_, class| vec![Stub::Mention { class, realm: Realm::Jdk, by_name: true }]);
    }

    /// Mentions each class of the program that has an instance, and that `java.beans` could make another of.
    pub(super) fn mention_beans(&mut self) {
        if self.realm == Realm::Jdk {
            return;
        }
        let classes = self.builder.classes;
        for class in classes.outside_jdk() {
            let mut constructors = self.builder.constructors(class).map(|it| classes.method(it));
            if constructors.any(|it| it.is(AccessFlags::PUBLIC) && it.descriptor == "()V") {
                let mention = Stub::Mention { class, realm: Realm::Program, by_name: false };
                self.builder.offer(Subject::Constructed(class), mention);
            }
        }
    }

    /// Runs the stubs for each class that the trace has found.
    fn run_for(&mut self, found: &Classes, argument: super::builder::Value, stubs: impl Fn(&Self, Class) -> Vec<Stub>) {
        for &class in found.exact.iter().chain(&found.made).chain(&found.matching) {
            for stub in stubs(self, class) {
                self.builder.call_stub(stub, None, argument, self.result);
            }
        }
        for &class in &found.from_callers {
            for stub in stubs(self, class) {
                self.builder.offer_once(Subject::Exposed(class), self.own_topic(), stub);
            }
        }
        if !found.from_callers.is_empty() {
            self.builder.call_topic(self.own_topic(), None, argument, self.result);
        }
    }

    pub(super) fn construct(&mut self) {
        let (mut found, classes) = (self.classes(0), self.builder.classes);
        let passed = match self.operand(1) {
            _ if self.lacks(1) => Parameters::unknown_types(0),
            Some(array) => Parameters::of_length(&self.point.flow, array),
            None => Parameters::default(),
        };
        let wanted = if found.parameters.is_known() { found.parameters.clone() } else { passed };
        let argument = self.value(1);
        let bounds = if found.is_open() || !found.matching.is_empty() { self.bounds(&found) } else { Vec::new() };
        found.matching.retain(|&class| bounds.iter().any(|&bound| classes.is_subtype(class, bound)));
        self.run_for(&found, argument, |site, class| {
            let fitting = site.builder.constructors(class).filter(|&it| wanted.accepts(classes.method(it).descriptor));
            fitting.map(Stub::Construct).collect()
        });

        let (own, foreign): (Vec<Class>, Vec<Class>) = found.below.iter().partition(|&&bound| !classes.in_jdk(bound));
        for bound in own {
            self.builder.call_stub(Stub::ConstructAny(bound, wanted.arity()), None, argument, self.result);
        }
        if found.unknown || !foreign.is_empty() {
            // Every class below a telling bound is made anyway.
            let vague = bounds.iter().filter(|&&bound| VAGUE.contains(&classes.info(bound).name));
            self.report_guess(vague.map(|&bound| Suspicion::Constructs(bound, wanted.arity())));
            bounds.into_iter().for_each(|bound| self.construct_below(bound, wanted.arity(), argument));
        }
    }

    /// The types that the new object must have, going by `asSubclass` and by the casts that follow.
    fn bounds(&mut self, found: &Classes) -> Vec<Class> {
        if found.bounds.is_empty() { self.tracer.casts(&self.point) } else { found.bounds.clone() }
    }

    /// Makes an instance of a class of unknown name below `bound`.
    fn construct_below(&mut self, bound: Class, arity: Option<usize>, argument: super::builder::Value) {
        let is_telling = !VAGUE.contains(&self.builder.classes.info(bound).name);
        for realm in [Realm::Program, Realm::Jdk].into_iter().filter(|&realm| is_telling || realm == self.realm) {
            self.builder.call_topic(Subject::Constructors(realm, bound, arity), None, argument, self.result);
        }
        if bound == self.builder.classes.core.object {
            self.builder.open_acquaintances(self.point.host, Subject::Built);
        }
        let classes = self.builder.classes;
        let is_among = |names: &[&str]| {
            let mut types = names.iter().filter_map(|name| classes.named(name));
            classes.in_jdk(bound) && types.any(|it| classes.is_subtype(bound, it))
        };
        let stub = match self.realm {
            _ if !is_telling => return,
            Realm::Program if !is_among(&CONTAINERS) => Stub::ConstructAny(bound, arity),
            Realm::Jdk if is_among(&CONTAINERS) || is_among(&NO_PLUG_INS) => return,
            // The JDK takes such names from properties and files outside the inputs.
            _ => Stub::ConstructOwn(bound, arity),
        };
        self.builder.call_stub(stub, None, argument, self.result);
    }

    pub(super) fn find_constructor_handle(&mut self) {
        let (found, classes) = (self.classes(0), self.builder.classes);
        for class in found.named() {
            for constructor in self.builder.constructors(class) {
                self.builder.offer(self.own_topic(), Stub::Construct(constructor));
            }
        }
        if found.is_open() {
            self.report_guess([Suspicion::Constructs(classes.core.object, None)]);
            self.builder.open_acquaintances(self.point.host, Subject::Built);
            let mentioned = self.builder.world.topic(Subject::Constructors(self.realm, classes.core.object, None));
            self.builder.offer(self.own_topic(), Stub::Relay(mentioned));
        }
        self.publish(Subject::Methods(self.realm));
    }

    pub(super) fn allocate(&mut self) {
        let (mut found, classes) = (self.classes(0), self.builder.classes);
        if found.is_open() && self.realm == Realm::Program {
            self.report_guess([Suspicion::Allocates]);
            self.builder.call_topic(Subject::Allocations, None, None, self.result);
            let bounds = self.bounds(&found).into_iter().chain(found.below.clone()).filter(|&it| !classes.in_jdk(it));
            found.matching.extend(bounds.flat_map(|bound| classes.subtypes(bound)));
        }
        self.run_for(&found, None, |_, class| {
            classes.is_concrete(class).then_some(Stub::Allocate(class)).into_iter().collect()
        });
    }

    pub(super) fn services(&mut self) {
        let found = self.classes(0);
        self.run_for(&found, None, |site, service| site.builder.providers(service));
        if found.is_open() {
            self.report_guess([Suspicion::Provides]);
            for &realm in self.realms() {
                self.builder.call_topic(Subject::Providers(realm), None, None, self.result);
            }
        }
    }

    /// The providers of a service, but for those of the JDK whose `name()` is not the one asked for.
    pub(super) fn named_services(&mut self) {
        let (classes, wanted) = (self.builder.classes, self.tracer.texts(&self.point, &self.operands[0]));
        let Op::Call(_, member) = self.point.op() else { return };
        let Some(service) = classes.defined(member.class) else { return };
        for provider in self.builder.providers(service) {
            if let Stub::Construct(constructor) = provider
                && classes.in_jdk(classes.owner(constructor))
                && let Some(name) = self.tracer.own_name(classes.owner(constructor))
                && !wanted.iter().any(|it| it.matches(name))
            {
                continue;
            }
            self.builder.call_stub(provider, None, None, self.result);
        }
    }

    pub(super) fn bundle(&mut self) {
        let (world, classes) = (self.builder.world, self.builder.classes);
        let Some(bundle) = classes.named(reflect::BUNDLE) else { return };
        let mut found = Classes::default();
        for name in self.tracer.texts(&self.point, &self.operands[0]) {
            match name.as_exact() {
                Some(name) => found.exact.extend(reflect::bundle_family(world, &name.replace('.', "/"))),
                None => found.unknown = true,
            }
        }
        self.run_for(&found, None, |site, class| {
            let fits = |&it: &_| classes.descends(class, bundle) && arity(classes, it) == 0;
            site.builder.constructors(class).filter(fits).map(Stub::Construct).collect()
        });
        if found.unknown {
            self.construct_below(bundle, Some(0), None);
        }
    }

    pub(super) fn enum_values(&mut self, mut found: Classes) {
        let classes = self.builder.classes;
        let enumeration = classes.core.enumeration;
        for bound in std::mem::take(&mut found.below) {
            match bound != enumeration && classes.descends(bound, enumeration) {
                true => found.exact.push(bound),
                false => found.unknown = true,
            }
        }
        self.run_for(&found, None, |_, class| {
            let declaring = classes.ancestors(class).find(|&it| classes.parent(it) == Some(enumeration));
            declaring.map(Stub::Values).into_iter().collect()
        });
        if found.unknown {
            for &realm in self.realms() {
                self.builder.call_topic(Subject::Enums(realm), None, None, self.result);
            }
        }
    }
}
