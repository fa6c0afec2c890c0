//! Keeps reflection out of the optional parts of the JDK until the program uses them.
//!
//! The JDK finds its cryptography, its network protocols and its look-and-feels by reflection, from
//! code that every program reaches. A part calls back only into code that uses its API, so leaving
//! out the others loses none of the program's methods.

use super::builder::Builder;
use crate::jvm::made::{Stub, Subject};
use crate::program::Class;

impl Builder<'_, '_> {
    /// Notes that the program uses a class, or its member of this name.
    pub(super) fn note_use(&mut self, class: Class, member: &str) {
        if self.classes.in_jdk(class) {
            self.wake_parts(self.classes.info(class).name, member);
        }
    }

    pub(super) fn wake_parts(&mut self, class: &str, member: &str) {
        for part in self.world.models.parts_used_by(class, member) {
            self.run(Stub::Wake(part));
        }
    }

    /// If the stub reaches into an optional part, makes it wait for a use of that part, and says so.
    pub(super) fn wait_for_part(&mut self, stub: &Stub) -> bool {
        let class = match *stub {
            Stub::Initialise(class) | Stub::Allocate(class) => class,
            Stub::Construct(method) | Stub::Invoke(method) => self.classes.owner(method),
            _ => return false,
        };
        let part = self.classes.in_jdk(class).then(|| self.world.models.part_of(self.classes.info(class).name));
        let Some(part) = part.flatten() else { return false };
        let own = Subject::Site(self.method, 0);
        let gate = Stub::Gate(self.world.topic(own.clone()), self.world.stub(Stub::Awake(self.method)));
        self.offer(Subject::Part(part), gate);
        let [target, argument, result] = [(); 3].map(|()| Some(self.any_local()));
        (self.body.parameters, self.body.result) = (vec![target, argument], result);
        self.call_topic(own, target, argument, result);
        true
    }
}
