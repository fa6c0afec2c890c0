//! Which classes may supply a method for a virtual call.

use super::index::Member;
use super::{Hierarchy, Kind, Signature};
use crate::program::Class;

/// With more classes than this that supply a method of a supertype's, a list of them saves nothing.
const MOST_TAKERS: usize = 256;

/// The classes that may supply a method which they do not declare. Each list is sorted by position.
pub struct Takers {
    /// Proxies and stand-ins.
    of_any: Vec<Class>,
    of_defaults: Vec<Class>,
}

impl Hierarchy<'_> {
    /// See [`Program::definers`](crate::program::Program::definers).
    pub fn definers(&self, Signature { name, descriptor, .. }: Signature) -> Option<Vec<Class>> {
        let (subtyping, takers) = (self.subtyping(), self.takers());
        let (members, mut taking) = (self.namesakes(name, descriptor), Vec::new());
        for &Member { owner, is_abstract, .. } in members {
            let lists = [
                (&takers.of_any, is_abstract || self.is_proxied(owner, name)),
                (&takers.of_defaults, !is_abstract && self.info(owner).is_interface()),
            ];
            for (list, _) in lists.into_iter().filter(|&(_, applies)| applies) {
                for part in subtyping.fitting(list, owner) {
                    (taking.len() + part.len() <= MOST_TAKERS).then(|| taking.extend(&list[part]))?;
                }
            }
        }
        Some(members.iter().map(|member| member.owner).chain(taking).collect())
    }

    fn takers(&self) -> &Takers {
        self.index.takers.get_or_init(|| {
            let sorted = |has: &dyn Fn(Class) -> bool| {
                self.subtyping().sorted((0..self.facts.len()).map(Class::at).filter(|&class| has(class)))
            };
            Takers {
                of_any: sorted(&|class| matches!(self.info(class).kind, Kind::Proxy(_) | Kind::StandIn(_))),
                of_defaults: sorted(&|class| self.takes_defaults(class)),
            }
        })
    }
}
