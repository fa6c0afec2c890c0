//! Method handles that run a method without dispatch, as `super` does.

use itertools::Itertools;

use super::site::Site;
use crate::jvm::classfile::AccessFlags;
use crate::jvm::made::{Kind, Pattern, Query, Realm, Stub, Subject, Suspicion};
use crate::jvm::models::Path;
use crate::jvm::reflect::Point;
use crate::program::Class;

impl<'a> Site<'_, '_, 'a> {
    pub(super) fn find_special(&mut self) {
        self.offer_undispatched(&self.point.clone(), self.operands);
    }

    /// The handle is traced to the same lookups as the method that it is made from.
    pub(super) fn make_special(&mut self) {
        let (lookups, is_open) = self.tracer.lookups(&self.point, &self.operands[0]);
        lookups.into_iter().for_each(|(lookup, operands)| self.offer_undispatched(&lookup, operands));
        if is_open && self.realm == Realm::Program {
            self.offer_defaults(Subject::Methods(self.realm));
            self.report_guess([Suspicion::Uses(Query::new(Kind::AnyMethod, Pattern::any()).into())]);
        }
    }

    fn offer_undispatched(&mut self, lookup: &Point<'a>, operands: &[Path]) {
        let ([class, name, ..], Realm::Program) = (operands, self.realm) else { return };
        let (found, classes) = (self.tracer.classes(lookup, class), self.builder.classes);
        let named: Vec<Class> = found.named().flat_map(|class| classes.supertypes(class)).collect();
        for query in self.tracer.texts(lookup, name).into_iter().map(|name| Query::new(Kind::AnyMethod, name)) {
            let mut owners = named.clone();
            if found.is_open() && query.is_blind() {
                self.offer_defaults(lookup.site());
            } else if found.is_open() {
                owners.extend(classes.all_defined().filter(|&class| !classes.in_jdk(class)));
            }
            for owner in owners.into_iter().unique() {
                for (stub, member) in query.members(classes, owner) {
                    let has_body = member.is_virtual() && !member.is(AccessFlags::ABSTRACT);
                    let (Stub::Invoke(method), true) = (stub, has_body) else { continue };
                    let exactly = Stub::InvokeExactly(method);
                    match classes.in_jdk(owner) {
                        true => self.builder.offer(lookup.site(), exactly),
                        false => self.builder.offer_once(Subject::Constructed(owner), lookup.site(), exactly),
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
