//! Method handles that run a method without dispatch, as `super` does.

use itertools::Itertools;

use super::site::Site;
use crate::jvm::classfile::AccessFlags;
use crate::jvm::made::{Kind, Pattern, Query, Realm, Stub, Subject};
use crate::program::Class;

impl Site<'_, '_, '_> {
    pub(super) fn find_special(&mut self) {
        let names = self.tracer.texts(&self.point, &self.operands[0]);
        self.offer_undispatched(self.own_topic(), names);
    }

    /// The handle is traced to the same lookups as the method that it is made from.
    pub(super) fn make_special(&mut self) {
        let (lookups, is_open) = self.tracer.lookups(&self.point, &self.operands[0]);
        for (lookup, operands) in lookups {
            let names = operands.get(1).map(|name| self.tracer.texts(&lookup, name)).unwrap_or_default();
            self.offer_undispatched(lookup.site(), names);
        }
        if is_open {
            self.offer_undispatched(Subject::Methods(self.realm), vec![Pattern::any()]);
        }
    }

    /// Offers the methods of these names in and above the class that the handle calls from.
    fn offer_undispatched(&mut self, subject: Subject, names: Vec<Pattern>) {
        if self.realm == Realm::Jdk {
            return;
        }
        let (caller, classes) = (self.classes(1), self.builder.classes);
        let callers = caller.named().chain(caller.is_open().then_some(self.point.host));
        let above: Vec<Class> = callers.flat_map(|class| classes.supertypes(class)).collect();
        for query in names.into_iter().map(|name| Query::new(Kind::AnyMethod, name)) {
            let mut owners = above.clone();
            if query.is_blind() {
                owners.retain(|&class| !classes.in_jdk(class));
                self.offer_defaults(subject.clone());
            } else if caller.is_open() {
                owners.extend(classes.outside_jdk());
            }
            for owner in owners.into_iter().unique() {
                for (stub, member) in query.members(classes, owner) {
                    let has_body = member.is_virtual() && !member.is(AccessFlags::ABSTRACT);
                    let (Stub::Invoke(method), true) = (stub, has_body) else { continue };
                    let exactly = Stub::InvokeExactly(method);
                    match classes.in_jdk(owner) {
                        true => self.builder.offer(subject.clone(), exactly),
                        false => self.builder.offer_once(Subject::Constructed(owner), subject.clone(), exactly),
                    }
                }
            }
        }
    }

    /// Before Java 16, such a handle is how a proxy's handler runs a default method.
    fn offer_defaults(&mut self, subject: Subject) {
        let defaults = self.builder.world.topic(Subject::Defaults);
        self.builder.offer(subject, Stub::Relay(defaults));
    }
}
