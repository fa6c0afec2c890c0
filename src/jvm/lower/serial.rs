//! Java serialisation. An object that is read back is the one that was written, or a new one that fits the cast.

use super::builder::{Builder, Dispatch, Value};
use super::site::Site;
use crate::jvm::classfile::AccessFlags;
use crate::jvm::made::{Realm, Stub, Subject, Suspicion, Variable};
use crate::program::{CallKind, Class, Method};

pub(super) const INPUT_STREAM: &str = "java/io/ObjectInputStream";
pub(super) const OUTPUT_STREAM: &str = "java/io/ObjectOutputStream";

type Callbacks = [(&'static str, &'static str)];

const WRITING: &Callbacks = &[
    ("writeObject", "(Ljava/io/ObjectOutputStream;)V"),
    ("writeExternal", "(Ljava/io/ObjectOutput;)V"),
    ("writeReplace", "()Ljava/lang/Object;"),
];

const READING: &Callbacks = &[
    ("readObject", "(Ljava/io/ObjectInputStream;)V"),
    ("readExternal", "(Ljava/io/ObjectInput;)V"),
    ("readObjectNoData", "()V"),
    ("readResolve", "()Ljava/lang/Object;"),
];

impl Site<'_, '_, '_> {
    pub(super) fn serialise(&mut self) {
        let (stream, object) = (self.value(0), self.value(1));
        self.builder.write(Variable::Serialised, object);
        // The JDK also writes and reads for the program, as in `MarshalledObject`, `SealedObject` and RMI.
        for realm in [Realm::Program, Realm::Jdk] {
            self.call_with_stream(Subject::Writers(realm), OUTPUT_STREAM, stream, None);
        }
    }

    /// Calls the topic once there is a stream. The JDK's collections have code for one that they may never get.
    fn call_with_stream(&mut self, callbacks: Subject, class: &str, stream: Value, result: Value) {
        let world = self.builder.world;
        let Some(class) = world.classes.defined(class).filter(|_| self.realm == Realm::Jdk) else {
            return self.builder.call_topic(callbacks, stream, None, result);
        };
        self.builder.offer_once(Subject::Constructed(class), self.own_topic(), Stub::Relay(world.topic(callbacks)));
        self.builder.call_topic(self.own_topic(), stream, None, result);
    }

    pub(super) fn deserialise(&mut self) {
        let (stream, written) = (self.value(0), self.builder.read(Variable::Serialised));
        self.builder.assign(self.result, written);
        for realm in [Realm::Program, Realm::Jdk] {
            self.call_with_stream(Subject::Readers(realm), INPUT_STREAM, stream, self.result);
        }
        if self.realm == Realm::Program {
            self.report_guess([Suspicion::Revives]);
            self.builder.call_topic(Subject::Enums(Realm::Program), None, None, None);
            for bound in self.tracer.casts(&self.point).into_iter().filter(|&it| !self.builder.classes.in_jdk(it)) {
                self.builder.call_stub(Stub::Revive(bound), stream, None, self.result);
            }
        }
    }
}

impl<'w, 'a> Builder<'w, 'a> {
    fn is_serialisable(&self, class: Class) -> bool {
        self.classes.info(class).is_serialisable
    }

    fn is_externalisable(&self, class: Class) -> bool {
        self.classes.info(class).is_externalisable
    }

    fn callbacks(&self, class: Class, wanted: &'static Callbacks) -> impl Iterator<Item = Method> + use<'w, 'a> {
        let classes = self.classes;
        let declared =
            wanted.iter().filter_map(move |(name, descriptor)| classes.declared_method(class, name, descriptor));
        declared.filter(|&method| !classes.method(method).is_static())
    }

    /// The constructor that reading runs on behalf of `class`: its own, or that of a parent that is not serialisable.
    fn constructor_for_reading(&self, class: Class) -> Option<Method> {
        let parent = self.classes.parent(class)?;
        let constructed = if self.is_externalisable(class) { class } else { parent };
        let runs = constructed == class || parent != self.classes.core.object && !self.is_serialisable(parent);
        self.classes.declared_method(constructed, "<init>", "()V").filter(|_| runs)
    }

    /// Notes that `object` is an instance of `class`, in case serialisation has anything to run for that class.
    pub(super) fn register_serialisable(&mut self, class: Class, object: Value) {
        let has_callbacks = self.callbacks(class, WRITING).chain(self.callbacks(class, READING)).next().is_some();

        let is_relevant = match self.is_serialisable(class) {
            true => has_callbacks || !self.classes.in_jdk(class) && self.constructor_for_reading(class).is_some(),
            // A serialisable subclass inherits `writeReplace` and `readResolve`.
            false => has_callbacks && self.classes.subtypes(class).into_iter().any(|it| self.is_serialisable(it)),
        };
        if is_relevant {
            let realm = Realm::of(self.classes, class);
            self.write(Variable::Instances(class), object);
            self.offer(Subject::Writers(realm), Stub::Write(class));
            self.offer(Subject::Readers(realm), Stub::Read(class));
        }
    }

    fn run_callbacks(&mut self, methods: impl Iterator<Item = Method>, class: Class, stream: Value) -> Value {
        let instances = self.read(Variable::Instances(class));
        let call = |method| self.call_fitting(method, Dispatch::Virtual, CallKind::Runtime, instances, |_| stream);
        let replacements: Vec<Value> = methods.map(call).collect();
        self.union(&replacements)
    }

    pub(super) fn write_callbacks(&mut self, class: Class, stream: Value) -> Value {
        let replacement = self.run_callbacks(self.callbacks(class, WRITING), class, stream);
        self.write(Variable::Serialised, replacement);
        None
    }

    pub(super) fn read_callbacks(&mut self, class: Class, stream: Value) -> Value {
        let constructor = self.constructor_for_reading(class).filter(|_| self.is_serialisable(class));
        let replacement = self.run_callbacks(self.callbacks(class, READING).chain(constructor), class, stream);
        self.write(Variable::Resolved, replacement);
        replacement
    }

    pub(super) fn revive(&mut self, bound: Class, stream: Value) -> Value {
        let (classes, result) = (self.classes, Some(self.body.local(bound)));
        for class in classes.subtypes(bound) {
            if !classes.is_concrete(class) || !self.is_serialisable(class) {
                continue;
            }
            self.initialise(class);
            if classes.info(class).flags.contains(AccessFlags::ENUM) {
                let constant = self.enum_constants(class);
                self.assign_fitting(result, constant);
                continue;
            }
            self.note_instance(class);
            let object = Some(self.allocate(class));
            self.assign(result, object);
            if classes.parent(class) == classes.named("java/lang/Record") {
                for constructor in self.constructors(class) {
                    self.call_fitting(constructor, Dispatch::Exact, CallKind::Runtime, object, |_| None);
                }
            }
            for ancestor in classes.ancestors(class) {
                self.register_serialisable(ancestor, object);
                self.revive_fields(ancestor, object, stream);
            }
        }
        result
    }

    fn revive_fields(&mut self, class: Class, object: Value, stream: Value) {
        let classes = self.classes;
        for field in
            classes.fields(class).filter(|&it| !classes.field(it).is(AccessFlags::STATIC | AccessFlags::TRANSIENT))
        {
            let Some(declared) = classes.type_of(classes.field(field).descriptor) else { continue };
            let Some(base) = declared.base else { continue };
            let (mut value, resolved) = (Some(self.body.local(base)), self.read(Variable::Resolved));
            self.assign_fitting(value, resolved);
            if !classes.in_jdk(base) {
                self.call_stub(Stub::Revive(base), stream, None, value);
            }
            for _ in 0..declared.dimensions {
                let array = Some(self.allocate(classes.core.reference_array));
                self.store_element(array, value, classes.core.object);
                value = array;
            }
            self.put_field(object, field, value);
        }
    }
}
