//! Follows an object that reflection has made forwards, to the casts that say what it is.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Classes, Point, Tracer};
use crate::jvm::bytecode::{Op, Operand};
use crate::jvm::models::{Path, Root};
use crate::program::Class;

/// How one method uses the object.
#[derive(Default)]
struct Uses {
    casts: Vec<Class>,
    /// Whether its type is tested, so that a cast may hold on some paths only.
    is_tested: bool,
    is_returned: bool,
    escapes: bool,
}

impl<'a> Tracer<'_, 'a> {
    /// The types to which the result of a call is cast. `Object` is among them if it may be used without a cast.
    pub fn casts(&mut self, call: &Point<'a>) -> Vec<Class> {
        self.renew();
        let (mut casts, mut pending, mut seen) = (Vec::new(), vec![call.clone()], FxHashSet::default());
        while let Some(point) = pending.pop() {
            let mut uses = self.uses_of(&point);
            let is_settled = !uses.casts.is_empty() && !uses.is_tested;
            uses.escapes |= uses.casts.is_empty() && !uses.is_returned && point.method == call.method;
            if !is_settled && uses.is_returned && seen.insert(point.method) {
                let (callers, is_complete) = self.callers(point.method);
                uses.escapes |= !is_complete || callers.iter().any(|caller| matches!(caller.op(), Op::Dynamic(..)));
                pending.extend(callers.into_iter().filter(|caller| matches!(caller.op(), Op::Call(..))));
            }
            casts.extend(uses.casts);
            casts.extend((!is_settled && uses.escapes).then_some(self.classes.core.object));
        }
        if casts.is_empty() {
            casts.push(self.classes.core.object);
        }
        casts.sort_unstable();
        casts.dedup();
        casts
    }

    fn uses_of(&mut self, point: &Point<'a>) -> Uses {
        let (flow, mut uses) = (&point.flow, Uses::default());
        let (mut aliases, mut position) = (IndexSet::<_, FxBuildHasher>::from_iter([point.node]), 0);
        while let Some(&alias) = aliases.get_index(position) {
            position += 1;
            uses.escapes |= !self.spend();
            for user in flow.users(alias) {
                let is_receiver = flow.receiver_and_arguments(user).0 == Some(Operand::Node(alias as u32));
                let mut passes_on = false;
                match flow.nodes[user].op {
                    Op::Cast(name) => uses.casts.push(self.classes.class_of(self.classes.type_named(name))),
                    Op::InstanceOf(_) => uses.is_tested = true,
                    Op::Return => uses.is_returned = true,
                    Op::Merge => passes_on = true,
                    Op::Call(_, member) if (member.class, member.name) == ("java/lang/Class", "cast") => {
                        let mut types = Classes::default();
                        self.add_classes(&point.at(user), &Path { root: Root::This, steps: Vec::new() }, 0, &mut types);
                        passes_on = types.is_open();
                        uses.casts.extend(types.named().filter(|_| !passes_on));
                    }
                    Op::Call(..) if is_receiver => {}
                    _ => uses.escapes = true,
                }
                aliases.extend(passes_on.then_some(user));
            }
        }
        uses
    }
}
