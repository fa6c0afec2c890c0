//! What each statement does.

use std::rc::Rc;

use super::Explorer;
use super::state::{Cell, State, Value};
use crate::oo::checked::{BodyInfo, BodyKind, CallSite, Op};
use crate::program::{Class, Method, Place, Target};

impl Explorer<'_, '_> {
    /// Runs from `state` up to the next `choose`, call or return.
    pub(super) fn execute(&mut self, mut state: State) {
        let program = self.program;
        let body_end = self.body_of(&state).ops.end;
        while self.spend(1) {
            if state.next == body_end {
                return self.finish(state, Value::Null);
            }
            state.next += 1;
            match program.ops[state.next as usize - 1] {
                Op::Skip => {}
                Op::New { to, class, .. } => {
                    let object = self.values.object(class, &mut state);
                    state.set(to, object);
                }
                Op::Copy { to, from } => state.set(to, state.get(from)),
                Op::Cast { to, from, class } => state.set(to, self.cast(state.get(from), class)),
                Op::Load { to, base, field } => match state.get(Some(base)) {
                    Value::Object(_, object) => state.set(to, state.load(Cell::Field(object, field))),
                    _ => state.set(to, Value::Null),
                },
                Op::Store { base, field, from } => {
                    if let Value::Object(_, object) = state.get(Some(base)) {
                        state.store(Cell::Field(object, field), state.get(from));
                    }
                }
                Op::Closure { to, class, method, .. } => {
                    let captured: Rc<[_]> =
                        program.captures_of(method).map(|(_, capture)| state.locals[capture.outer.index()]).collect();
                    self.spend(captured.len());
                    state.set(to, self.values.closure(class, captured));
                    state.next = program.bodies[method.index()].ops.end;
                }
                Op::Call { site } => {
                    let site = &program.calls[site as usize];
                    let arguments = program.arguments[site.arguments.range()].iter().map(|&from| state.get(from));
                    self.spend(site.arguments.len());
                    match self.dispatch(site.target, state.get(site.receiver), arguments.collect()) {
                        Some((callee, locals)) => return self.call(state, site, callee, locals),
                        None => self.receive(&mut state, site, Value::Null),
                    }
                }
                Op::Return { value } => {
                    let result = state.get(value);
                    return self.finish(state, result);
                }
                Op::Choose { end } => return self.choose(&state, end),
                Op::Case { subject, end } => {
                    let subject = state.get(subject);
                    self.case(&mut state, subject, end);
                }
                // Reached only by running off the end of the alternative before.
                Op::Branch { after, .. } | Op::Arm { after, .. } => state.next = after,
            }
        }
    }

    fn choose(&mut self, state: &State, after: u32) {
        let mut branch = state.next;
        while branch < after
            && let Op::Branch { end, .. } = self.program.ops[branch as usize]
            && self.schedule(State { next: branch + 1, ..state.clone() })
        {
            branch = end;
        }
    }

    /// Moves into the first arm that `subject` fits, or past the last.
    fn case(&mut self, state: &mut State, subject: Value, after: u32) {
        while state.next < after
            && let Op::Arm { to, end, .. } = self.program.ops[state.next as usize]
            && self.spend(1)
        {
            if self.cast(subject, self.declared(state, Place::Local(to))) != Value::Null {
                state.locals[to.index()] = subject;
                state.next += 1;
                return;
            }
            state.next = end;
        }
    }

    /// The written body that a call runs, and the locals that it starts with.
    fn dispatch(&self, target: Target, receiver: Value, mut arguments: Vec<Value>) -> Option<(Method, Vec<Value>)> {
        let program = self.program;
        let callee = match target {
            Target::Direct(callee) => callee,
            Target::Virtual { selector, .. } => program.lookup(receiver.class()?, selector)?,
            Target::Offered(_) => return None,
        };
        if let Some(pointer) = program.stub(callee) {
            let receiver = match pointer.target {
                Target::Virtual { declared, .. } => self.cast(arguments.remove(0), declared),
                _ => Value::Null,
            };
            self.cast_all(&mut arguments, &program.parameters[pointer.parameters.range()]);
            return self.dispatch(pointer.target, receiver, arguments);
        }
        let body = &program.bodies[callee.index()];
        match body.kind {
            BodyKind::Function => {}
            // Only `super.m()` gets here with a null receiver.
            BodyKind::Method { .. } if receiver == Value::Null => return None,
            BodyKind::Method { .. } => arguments.insert(0, receiver),
            BodyKind::Closure { .. } => {
                self.cast_all(&mut arguments, program.signature(callee).0);
                arguments.insert(0, receiver);
            }
        }
        let mut locals = arguments;
        locals.resize(body.locals.len(), Value::Null);
        if let Value::Closure(_, id) = receiver {
            for ((_, capture), &value) in program.captures_of(callee).zip(self.values.captured(id)) {
                locals[capture.inner.index()] = value;
            }
        }
        Some((callee, locals))
    }

    /// Assigns a call's result. That of a function value has no static type, so it is cast.
    pub(super) fn receive(&self, state: &mut State, site: &CallSite, mut result: Value) {
        let Some(to) = site.result else { return };
        if self.program.is_through_value(site.target) {
            result = self.cast(result, self.declared(state, to));
        }
        state.set(to, result);
    }

    fn cast(&self, value: Value, declared: Class) -> Value {
        if value.class().is_some_and(|class| self.program.hierarchy.fits(class, declared)) {
            value
        } else {
            Value::Null
        }
    }

    fn cast_all(&self, values: &mut [Value], declared: &[Class]) {
        for (value, &declared) in values.iter_mut().zip(declared) {
            *value = self.cast(*value, declared);
        }
    }

    fn declared(&self, state: &State, place: Place) -> Class {
        match place {
            Place::Local(local) => self.program.locals[self.body_of(state).locals.range()][local.index()],
            Place::Global(_, class) => class,
        }
    }

    fn body_of(&self, state: &State) -> &BodyInfo {
        &self.program.bodies[self.activations[state.activation].method.index()]
    }
}
