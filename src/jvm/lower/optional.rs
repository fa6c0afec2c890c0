//! Keeps reflection out of the optional parts of the JDK until the program uses them.
//!
//! The JDK finds its cryptography, its network protocols and its look-and-feels by reflection, from
//! code that every program reaches. A part calls back only into code that uses its API, so leaving
//! out the others loses none of the program's methods.

use super::builder::Builder;
use crate::jvm::index::MAIN_CLASSES;
use crate::jvm::made::{Stub, Subject};
use crate::program::{Class, Method};

impl Builder<'_, '_> {
    /// Notes that the program uses a class, or its member of this name.
    pub(super) fn note_use(&mut self, class: Class, member: &str) {
        if self.classes.in_jdk(class) {
            let name = self.classes.info(class).name;
            self.wake_parts(name, member);
            if ["java/util/jar/Manifest", "java/util/jar/Attributes"].contains(&name) {
                self.read_resources(MAIN_CLASSES);
            }
        }
    }

    pub(super) fn wake_parts(&mut self, class: &str, member: &str) {
        for part in self.world.models.parts_used_by(class, member) {
            self.run(Stub::Wake(part));
        }
    }

    /// The topics that must be called before the stub does anything.
    fn conditions(&self, stub: &Stub) -> Vec<Subject> {
        let (classes, models) = (self.classes, &self.world.models);
        let class = match *stub {
            Stub::Initialise(class) | Stub::Allocate(class) => class,
            Stub::Construct(method) | Stub::Invoke(method) => classes.owner(method),
            _ => return Vec::new(),
        };
        let Some(name) = classes.in_jdk(class).then(|| classes.info(class).name) else { return Vec::new() };
        let served = models.served_by(name).and_then(|served| classes.defined(served));
        models.part_of(name).map(Subject::Part).into_iter().chain(served.map(Subject::Constructed)).collect()
    }

    /// Writes the body of a stub of whose conditions the first `passed` hold, or a wait for the next.
    pub(super) fn stub_when_ready(&mut self, method: Method, passed: usize) {
        let Some(stub) = self.world.as_stub(method) else { return };
        let Some(condition) = self.conditions(stub).into_iter().nth(passed) else { return self.stub(stub) };
        let own = Subject::Site(self.method, 0);
        let gate = Stub::Gate(self.world.topic(own.clone()), self.hidden(Stub::Awake(method, passed + 1)));
        self.offer(condition, gate);
        let [target, argument, result] = [(); 3].map(|()| Some(self.any_local()));
        (self.body.parameters, self.body.result) = (vec![target, argument], result);
        self.call_topic(own, target, argument, result);
    }
}
