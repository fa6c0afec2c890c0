//! What a lookup of members reaches when its class is unknown.

use std::sync::Arc;

use rayon::prelude::*;

use super::builder::Builder;
use crate::jvm::classpath::Tier;
use crate::jvm::made::{Stub, Subject};
use crate::jvm::reflect::{Need, Query, Sign, dependency_of};
use crate::program::Class;

impl Builder<'_, '_> {
    /// Offers what a lookup on an unknown class of the program may find, each member once its need is met.
    pub(super) fn search(&mut self, query: &Arc<Query>) {
        let (world, classes) = (self.world, self.classes);
        let own: Vec<_> = classes.all_defined().filter(|&class| !classes.in_jdk(class)).collect();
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
