//! Finds the calls whose receiver has certainly been given an object. A body has no loops, so one pass tells.

use rustc_hash::FxHashSet;

use super::checked::{BodyKind, OoProgram, Op, Operand};
use super::with_stack;
use crate::program::{Global, Local, Method, Place};

/// See [`Program::safe_calls`](crate::program::Program::safe_calls).
pub fn safe_calls(program: &OoProgram, method: Method) -> Vec<u32> {
    let Some(body) = program.bodies.get(method.index()) else { return Vec::new() };
    let (mut walk, mut filled) = (Walk { program, safe: Vec::new() }, Filled::default());
    filled.set(Place::Local(Local(0)), !matches!(body.kind, BodyKind::Function));
    walk.block(body.ops.start, body.ops.end, filled);
    walk.safe
}

/// The variables that hold an object on every path to some point.
#[derive(Clone, Default)]
struct Filled {
    locals: FxHashSet<Local>,
    globals: FxHashSet<Global>,
}

impl Filled {
    fn has(&self, operand: Operand) -> bool {
        operand.is_some_and(|place| match place {
            Place::Local(local) => self.locals.contains(&local),
            Place::Global(global, _) => self.globals.contains(&global),
        })
    }

    fn set(&mut self, place: Place, is_filled: bool) {
        match (place, is_filled) {
            (Place::Local(local), true) => self.locals.insert(local),
            (Place::Local(local), false) => self.locals.remove(&local),
            (Place::Global(global, _), true) => self.globals.insert(global),
            (Place::Global(global, _), false) => self.globals.remove(&global),
        };
    }

    fn meet(self, other: Self) -> Self {
        Self { locals: &self.locals & &other.locals, globals: &self.globals & &other.globals }
    }
}

struct Walk<'p, 's> {
    program: &'p OoProgram<'s>,
    safe: Vec<u32>,
}

impl Walk<'_, '_> {
    /// What is filled at the block's end; `None` if every path returns before that.
    fn block(&mut self, mut next: u32, end: u32, mut filled: Filled) -> Option<Filled> {
        while next < end {
            let op = self.program.ops[next as usize];
            next += 1;
            match op {
                Op::New { to, .. } => filled.set(to, true),
                Op::Closure { to, method, .. } => {
                    filled.set(to, true);
                    next = self.program.bodies[method.index()].ops.end;
                }
                Op::Copy { to, from } => filled.set(to, filled.has(from)),
                Op::Cast { to, .. } | Op::Load { to, .. } => filled.set(to, false),
                Op::Call { site } => {
                    let site = &self.program.calls[site as usize];
                    self.safe.extend(filled.has(site.receiver).then_some(site.origin.offset));
                    filled.globals.clear();
                    site.result.into_iter().for_each(|to| filled.set(to, false));
                }
                Op::Return { .. } => return None,
                Op::Choose { end } | Op::Case { end, .. } => {
                    // A `case` may run none of its arms.
                    let skipped = matches!(op, Op::Case { .. }).then(|| filled.clone());
                    filled = with_stack(|| self.alternatives(next, end, &filled, skipped))?;
                    next = end;
                }
                Op::Skip | Op::Store { .. } | Op::Branch { .. } | Op::Arm { .. } => {}
            }
        }
        Some(filled)
    }

    fn alternatives(&mut self, mut next: u32, after: u32, before: &Filled, mut met: Option<Filled>) -> Option<Filled> {
        while next < after
            && let op @ (Op::Branch { end, .. } | Op::Arm { end, .. }) = self.program.ops[next as usize]
        {
            let mut inside = before.clone();
            if let Op::Arm { to, subject, .. } = op {
                subject.into_iter().chain([Place::Local(to)]).for_each(|place| inside.set(place, true));
            }
            met = met.into_iter().chain(self.block(next + 1, end, inside)).reduce(Filled::meet);
            next = end;
        }
        met
    }
}
