//! All that an unresolved site might do to the program's classes. `dead` asks; no analysis does.

use super::builder::Builder;
use crate::jvm::made::{Stub, Suspicion};
use crate::program::{Class, GapKind};

impl Builder<'_, '_> {
    /// Records a gap, and what might happen there.
    pub(super) fn suspect(&mut self, kind: GapKind, subject: String, suspicion: Suspicion) {
        self.gap(kind, subject);
        let might_call = self.hidden(Stub::Suspect(suspicion));
        if let Some(gap) = self.body.gaps.last_mut() {
            gap.might_call = Some(might_call);
        }
    }

    pub(super) fn do_all(&mut self, suspicion: &Suspicion) {
        let classes = self.classes;
        let mut suspects: Vec<Class> = match *suspicion {
            Suspicion::Constructs(bound, arity) => return self.run(Stub::ConstructAny(bound, arity)),
            Suspicion::CallsBack(class) => [classes.subtypes(class), classes.supertypes(class)].concat(),
            _ => classes.all_defined().collect(),
        };
        // The providers of a service of the JDK may be the program's.
        suspects.retain(|&class| !classes.in_jdk(class) || *suspicion == Suspicion::Provides);
        for class in suspects {
            self.stubs_for(suspicion, class).into_iter().for_each(|stub| self.run(stub));
        }
    }

    fn stubs_for(&self, suspicion: &Suspicion, class: Class) -> Vec<Stub> {
        let classes = self.classes;
        let only_if = |applies: bool, stub: Stub| Vec::from_iter(applies.then_some(stub));
        match suspicion {
            Suspicion::Initialises => vec![Stub::Initialise(class)],
            Suspicion::Allocates => only_if(classes.is_concrete(class), Stub::Allocate(class)),
            Suspicion::Revives => only_if(classes.info(class).is_serialisable, Stub::Revive(class)),
            Suspicion::Proxies => self.proxy_of(class).map(Stub::Proxy).into_iter().collect(),
            Suspicion::Provides => self.providers(class),
            Suspicion::Uses(query) => query.members(classes, class).into_iter().map(|(stub, _)| stub).collect(),
            Suspicion::CallsBack(_) => {
                classes.methods(class).filter(|&it| classes.method(it).is_virtual()).map(Stub::Invoke).collect()
            }
            Suspicion::Constructs(..) => Vec::new(),
        }
    }
}
