//! What a lookup of members reaches when its class is unknown.

use std::sync::Arc;

use rayon::prelude::*;

use super::builder::Builder;
use crate::jvm::classfile::AccessFlags;
use crate::jvm::classpath::Tier;
use crate::jvm::index::dependency_of;
use crate::jvm::made::{BEAN_PREFIXES, Kind, Need, Pattern, Query, Sign, Stub, Subject, is_accessor};
use crate::jvm::world::World;
use crate::program::Class;

impl Builder<'_, '_> {
    /// Offers what a lookup on an unknown class of the program may find, each member once its need is met.
    pub(super) fn search(&mut self, query: &Arc<Query>) {
        let (world, classes) = (self.world, self.classes);
        let own: Vec<_> = classes.outside_jdk().collect();
        let guesses: Vec<_> =
            own.par_iter().with_min_len(256).map(|&class| query.guessed_members(world, class)).collect();
        for (class, guesses) in own.into_iter().zip(guesses) {
            let mut needs = Vec::new();
            for (stub, need) in guesses {
                if need == (Need { sign: Sign::Nothing, acquaintance: false }) {
                    self.offer(Subject::Matching(query.clone()), stub);
                } else if !needs.contains(&need) {
                    needs.push(need);
                }
            }
            needs.into_iter().for_each(|need| self.offer_when_met(class, query, need));
        }
    }

    fn offer_when_met(&mut self, class: Class, query: &Arc<Query>, need: Need) {
        let mut offers = Stub::Match(class, query.clone(), need);
        let sign = need.sign.subject(class);
        let Some(jar) = dependency_of(self.classes, class).filter(|_| need.acquaintance) else {
            return sign.into_iter().for_each(|sign| self.offer(sign, offers.clone()));
        };
        if let Some(sign) = sign {
            offers = Stub::Gate(self.world.topic(sign), self.hidden(offers));
        }
        self.offer(Subject::Searched(jar.into()), offers.clone());
        self.offer(Subject::Adopted(class), offers);
    }

    pub(super) fn offer_matches(&mut self, class: Class, query: &Arc<Query>, met: Need) {
        for (stub, _) in query.guessed_members(self.world, class).into_iter().filter(|&(_, need)| need == met) {
            self.offer(Subject::Matching(query.clone()), stub);
        }
    }

    /// Lets a kind of guess into the dependencies that the jar of `host` knows of, or that know of it.
    pub(super) fn open_acquaintances(&mut self, host: Class, guess: fn(Box<str>) -> Subject) {
        if self.classes.in_jdk(host) {
            return;
        }
        for jar in self.world.index.acquaintances(self.classes).of_class(self.classes, host) {
            self.call_topic(guess(jar.into()), None, None, None);
        }
    }

    /// Notes that the code of `user` makes, names or extends `class`.
    pub(super) fn note_adoption(&mut self, user: Class, class: Class) {
        if dependency_of(self.classes, user) != dependency_of(self.classes, class) {
            self.adopt_if_foreign(class);
        }
    }

    pub(super) fn adopt_if_foreign(&mut self, class: Class) {
        if self.classes.info(class).tier == Tier::Dependency {
            self.run(Stub::Adopt(class));
        }
    }

    pub(super) fn adopt(&mut self, class: Class) {
        self.call_topic(Subject::Adopted(class), None, None, None);
        self.classes.direct_supertypes(class).for_each(|above| self.adopt_if_foreign(above));
    }
}

impl Query {
    /// The members of `class` that the lookup may find if its class is unknown, each with a need that suffices.
    fn guessed_members(&self, world: &World, class: Class) -> Vec<(Stub, Need)> {
        let (classes, is_blind) = (&world.classes, self.is_blind());
        let is_conventional = BEAN_PREFIXES.iter().any(|prefix| self.name == Pattern::starting(prefix));
        let reads_beans = self.on_any_object && ["get", "is"].contains(&self.name.prefix.as_str());
        let is_foreign = is_blind && self.kind != Kind::Field && dependency_of(classes, class).is_some();
        let names_annotation = self.annotation.as_ref().is_some_and(|it| it.known() > 0);
        let mut guesses = Vec::new();
        for (stub, member) in self.members(classes, class) {
            let is_annotated =
                names_annotation || is_blind && classes.members_of_owner(class).has_telling_annotation(member);
            let is_hidden = member.is(AccessFlags::SYNTHETIC) && !member.is(AccessFlags::PUBLIC);
            let is_singled_out = match (is_blind, is_conventional) {
                _ if self.kind == Kind::Field => is_annotated || !is_blind && !is_conventional,
                (true, _) if is_annotated => true,
                (true, _) if is_hidden || member.name == "main" => continue,
                (true, _) => self.on_any_object && world.index.spells(classes, member.name),
                (false, true) => reads_beans && member.descriptor.starts_with("()"),
                (false, false) => true,
            };
            let is_property = || BEAN_PREFIXES[..3].iter().any(|prefix| member.name.starts_with(prefix));
            let acquaintance = is_foreign && !is_annotated && !is_property() && !is_accessor(classes, class, member);
            let needs: &[Sign] = match is_singled_out && !member.is_static() {
                // A virtual call or an access waits for an instance by itself.
                true if member.is_virtual() || self.kind == Kind::Field => &[Sign::Nothing],
                true if self.on_any_object && !is_conventional => &[Sign::Instance, Sign::Exposure],
                _ => &[Sign::Exposure],
            };
            guesses.extend(needs.iter().map(|&sign| (stub.clone(), Need { sign, acquaintance })));
        }
        guesses
    }
}
