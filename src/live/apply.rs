//! Applies edits, and finds the edits that take them back.

use std::mem::replace;
use std::sync::Arc;

use super::call_ids::CallIds;
use super::program::Fate;
use super::{CallId, Edit, LiveProgram, NewCall, Touched};
use crate::program::hierarchy::Hierarchy;
use crate::program::{Body, Class, ClassFacts, IdKind, Method, Program, Selector};
use crate::{Error, Result};

impl LiveProgram {
    /// Applies the edits in order: all of them or, if one is bad, none.
    ///
    /// An edit of a call or a statement takes time in proportion to its body.
    pub fn apply(&mut self, edits: impl IntoIterator<Item = Edit>) -> Result<Touched> {
        let mut editor = Editor { program: self.clone(), touched: Touched::default() };
        edits.into_iter().try_for_each(|edit| editor.apply(edit))?;
        let Editor { program, mut touched } = editor;
        touched.bodies.sort_unstable();
        touched.bodies.dedup();
        touched.undo.reverse();
        *self = program;
        Ok(touched)
    }
}

struct Editor {
    program: LiveProgram,
    /// Its `undo` is backwards.
    touched: Touched,
}

/// A body under edit.
struct Draft {
    method: Method,
    body: Body,
    calls: CallIds,
}

fn bad<T>(cause: String) -> Result<T> {
    Err(Error::Setup(format!("bad edit: {cause}")))
}

impl Editor {
    fn apply(&mut self, edit: Edit) -> Result<()> {
        let undo = match edit {
            Edit::DeleteCall { method, site } => self.in_body(method, |program, draft| {
                let index = draft.index_of(program, site)?;
                let call = draft.body.calls.remove(index);
                draft.calls.remove(index, program.shape(method, &call));
                Ok(Edit::InsertCall {
                    method,
                    index,
                    call: NewCall { id: Some(site), ..NewCall::of(&draft.body, &call) },
                })
            }),
            Edit::InsertCall { method, index, call } => self.in_body(method, |program, draft| {
                draft.require(program, "place for a call", index, draft.body.calls.len() + 1)?;
                let (wanted, call) = (call.id, call.pass(&mut draft.body));
                draft.calls.insert(index, &program.shape(method, &call), wanted);
                draft.body.calls.insert(index, call);
                Ok(Edit::DeleteCall { method, site: draft.calls.ids[index] })
            }),
            Edit::ReplaceCall { method, site, call } => self.in_body(method, |program, draft| {
                let (index, call) = (draft.index_of(program, site)?, call.pass(&mut draft.body));
                let old = replace(&mut draft.body.calls[index], call);
                Ok(Edit::ReplaceCall { method, site, call: NewCall::of(&draft.body, &old) })
            }),
            Edit::DeleteStatement { method, index } => self.in_body(method, |program, draft| {
                draft.require(program, "statement", index, draft.body.statements.len())?;
                Ok(Edit::InsertStatement { method, index, statement: draft.body.statements.remove(index) })
            }),
            Edit::InsertStatement { method, index, statement } => self.in_body(method, |program, draft| {
                draft.require(program, "place for a statement", index, draft.body.statements.len() + 1)?;
                draft.body.statements.insert(index, statement);
                Ok(Edit::DeleteStatement { method, index })
            }),
            Edit::ReplaceStatement { method, index, statement } => self.in_body(method, |program, draft| {
                draft.require(program, "statement", index, draft.body.statements.len())?;
                let statement = replace(&mut draft.body.statements[index], statement);
                Ok(Edit::ReplaceStatement { method, index, statement })
            }),
            Edit::AddLocal { method, declared } => self.in_body(method, |_, draft| {
                draft.body.local(declared);
                Ok(Edit::DropLocal(method))
            }),
            Edit::DropLocal(method) => self.in_body(method, |program, draft| {
                draft.require(program, "local", 0, draft.body.locals.len())?;
                Ok(Edit::AddLocal { method, declared: draft.body.locals.remove(draft.body.locals.len() - 1) })
            }),
            Edit::ReplaceBody { method, body } => {
                self.require_method(method, true)?;
                self.swap_body(method, *body).map(|old| Edit::ReplaceBody { method, body: old.into() })
            }
            Edit::Renumber { method, ids } => self.in_body(method, |program, draft| match draft.calls.renumber(ids) {
                Some(ids) => Ok(Edit::Renumber { method, ids }),
                None => bad(format!("those are no ids for the calls of {}", program.method_name(method))),
            }),
            Edit::InsertMethod { method, member, body } => self.insert_method(method, member, *body),
            Edit::DeleteMethod(method) => self.delete_method(method),
            Edit::RestoreMethod(method) => self.restore_method(method),
            Edit::InsertClass { class, facts } => {
                self.require_class(class, false)?;
                self.place(class, Some(facts)).map(|_| Edit::DeleteClass(class))
            }
            Edit::ReplaceClass { class, facts } => {
                self.require_class(class, true)?;
                self.place(class, Some(facts)).map(|facts| Edit::ReplaceClass { class, facts })
            }
            Edit::DeleteClass(class) => {
                self.require_class(class, true)?;
                self.program.all_methods_of(class).into_iter().try_for_each(|it| self.apply(Edit::DeleteMethod(it)))?;
                self.place(class, None).map(|facts| Edit::InsertClass { class, facts })
            }
        }?;
        self.touched.undo.push(undo);
        Ok(())
    }

    fn in_body(
        &mut self,
        method: Method,
        change: impl FnOnce(&LiveProgram, &mut Draft) -> Result<Edit>,
    ) -> Result<Edit> {
        self.require_method(method, true)?;
        let mut draft = self.draft(method)?;
        let undo = change(&self.program, &mut draft)?;
        self.store(draft).map(|()| undo)
    }

    fn draft(&self, method: Method) -> Result<Draft> {
        let body = self.program.body(method)?;
        Ok(Draft { method, calls: self.program.calls_of(method, || body.calls.len()), body })
    }

    fn swap_body(&mut self, method: Method, body: Body) -> Result<Body> {
        let mut draft = self.draft(method)?;
        if !draft.calls.ids.is_empty() {
            self.touched.undo.push(Edit::Renumber { method, ids: draft.calls.ids.clone() });
        }
        draft.calls.align(&self.program.shapes(method, &draft.body), &self.program.shapes(method, &body));
        let old = replace(&mut draft.body, body);
        self.store(draft).map(|()| old)
    }

    fn store(&mut self, Draft { method, mut body, calls }: Draft) -> Result<()> {
        self.check(method, &mut body)?;
        let (body, program) = (packed(body), &mut self.program);
        let mut unedited = Body::default();
        let is_lowered =
            program.edited.methods.contains_key(&method) || program.load.lower(method, &mut unedited).is_ok();
        if is_lowered && packed(unedited) == body {
            program.edited.bodies.remove(&method);
        } else {
            program.edited.bodies.insert(method, Arc::new(body));
        }
        program.set_call_ids(method, calls);
        self.touched.bodies.push(method);
        Ok(())
    }

    fn check(&self, method: Method, body: &mut Body) -> Result<()> {
        let name = || self.program.method_name(method);
        let mut known = Ok(());
        body.visit_ids(|kind, &mut id| known = replace(&mut known, Ok(())).and_then(|()| self.require_id(kind, id)));
        known?;
        if let Some(local) = body.used_locals().find(|local| local.index() >= body.locals.len()) {
            return bad(format!("{} uses local {}, and has {}", name(), local.0, body.locals.len()));
        }
        let range = |at: usize| body.calls[at].arguments.start as usize..body.calls[at].arguments.end as usize;
        match (0..body.calls.len()).find(|&at| body.arguments.get(range(at)).is_none()) {
            Some(at) => bad(format!("the arguments of call {at} of {} are out of range", name())),
            None => Ok(()),
        }
    }

    fn insert_method(&mut self, method: Method, member: Option<(Class, Selector)>, body: Body) -> Result<Edit> {
        self.require_method(method, false)?;
        if let Some((class, selector)) = member {
            self.require_class(class, true)?;
            self.require_id(IdKind::Selector, selector.0)?;
            if let Some(rival) = self.program.declared(class, selector) {
                return bad(format!("its class has {} already", self.program.method_name(rival)));
            }
        }
        self.set_fate(method, Some(Fate::Added(member)));
        self.swap_body(method, body).map(|_| Edit::DeleteMethod(method))
    }

    fn delete_method(&mut self, method: Method) -> Result<Edit> {
        self.require_method(method, true)?;
        let was_edited = self.program.edited.bodies.contains_key(&method);
        let body = Box::new(self.swap_body(method, Body::default())?);
        self.program.edited.bodies.remove(&method);
        let fate = self.program.edited.methods.get(&method).copied();
        self.set_fate(method, self.program.load.own_method(method).map(|_| Fate::Deleted));
        if let Some(Fate::Added(member)) = fate {
            return Ok(Edit::InsertMethod { method, member, body });
        }
        self.touched.undo.extend(was_edited.then_some(Edit::ReplaceBody { method, body }));
        Ok(Edit::RestoreMethod(method))
    }

    fn restore_method(&mut self, method: Method) -> Result<Edit> {
        self.require_method(method, false)?;
        if self.program.load.own_method(method).is_none() {
            return bad(format!("the loaded version has no {}", self.program.method_name(method)));
        }
        if let Some(owner) = self.program.owner(method) {
            self.require_class(owner, true)?;
        }
        let mut draft = self.draft(method)?;
        self.set_fate(method, None);
        draft.body = self.program.body(method)?;
        draft.calls.align(&[], &self.program.shapes(method, &draft.body));
        self.store(draft).map(|()| Edit::DeleteMethod(method))
    }

    fn set_fate(&mut self, method: Method, fate: Option<Fate>) {
        let program = &mut self.program;
        if let Some(&old) = program.edited.methods.get(&method) {
            if let Some(owner) = program.owner(method) {
                let others = program.edited.owners.remove(&owner).map_or(0, |count| count - 1);
                program.edited.owners.extend((others > 0).then_some((owner, others)));
            }
            if let Fate::Added(Some(member)) = old {
                program.edited.members.remove(&member);
            }
            program.edited.methods.remove(&method);
        }
        if let Some(fate) = fate {
            program.edited.methods.insert(method, fate);
            if let Fate::Added(Some(member)) = fate {
                program.edited.members.insert(member, method);
            }
            if let Some(owner) = program.owner(method) {
                *program.edited.owners.entry(owner).or_default() += 1;
            }
        }
        self.touched.classes = true;
    }

    /// Gives the class its facts or, for `None`, deletes it. Returns the facts that it had.
    fn place(&mut self, class: Class, facts: Option<ClassFacts>) -> Result<ClassFacts> {
        let classes = Arc::make_mut(&mut self.program.classes);
        classes.resize(classes.len().max(class.index() + 1), ClassFacts::default());
        let mut above = facts.iter().flat_map(|facts| facts.parent.iter().chain(&facts.interfaces));
        above.try_for_each(|above| self.require_id(IdKind::Class, above.0))?;

        let program = &mut self.program;
        let as_loaded = program.load.own_class(class).map(|_| &program.load.classes[class.index()]);
        if as_loaded == facts.as_ref() {
            program.edited.classes.remove(&class);
        } else {
            program.edited.classes.insert(class, facts.is_some());
        }
        let old = replace(&mut Arc::make_mut(&mut program.classes)[class.index()], facts.unwrap_or_default());
        if Hierarchy::new(program).supertypes(class).contains(&class) {
            return bad(format!("{} would inherit from itself", program.class_name(class)));
        }
        self.touched.classes = true;
        Ok(old)
    }

    /// A class must have its row in [`Program::classes`], as one has that was deleted.
    fn require_id(&self, kind: IdKind, id: u32) -> Result<()> {
        let program = &self.program;
        if !program.load.names.has(kind, id) {
            bad(format!("{kind:?}({id}) is no id of this program"))
        } else if kind == IdKind::Class && id as usize >= program.classes.len() {
            bad(format!("there is no class {}", program.class_name(Class(id))))
        } else {
            Ok(())
        }
    }

    fn require_method(&self, method: Method, exists: bool) -> Result<()> {
        self.require_id(IdKind::Method, method.0)?;
        require_existence("method", exists, self.program.has_method(method), || self.program.method_name(method))
    }

    fn require_class(&self, class: Class, exists: bool) -> Result<()> {
        if !self.program.load.names.has(IdKind::Class, class.0) {
            return self.require_id(IdKind::Class, class.0);
        }
        require_existence("class", exists, self.program.has_class(class), || self.program.class_name(class))
    }
}

fn require_existence(what: &str, wanted: bool, found: bool, name: impl FnOnce() -> String) -> Result<()> {
    match (wanted, found) {
        (true, false) => bad(format!("there is no {what} {}", name())),
        (false, true) => bad(format!("there is a {what} {} already", name())),
        _ => Ok(()),
    }
}

impl Draft {
    fn index_of(&self, program: &LiveProgram, site: CallId) -> Result<usize> {
        let index = self.calls.ids.iter().position(|&id| id == site);
        index.map_or_else(|| bad(format!("{} has no call with id {}", program.method_name(self.method), site.0)), Ok)
    }

    fn require(&self, program: &LiveProgram, what: &str, index: usize, count: usize) -> Result<()> {
        if index < count {
            Ok(())
        } else {
            bad(format!("{} has no {what} at {index}", program.method_name(self.method)))
        }
    }
}

/// With the arguments in the order of their calls, and none that no call passes.
fn packed(mut body: Body) -> Body {
    let arguments = std::mem::take(&mut body.arguments);
    for index in 0..body.calls.len() {
        let range = body.calls[index].arguments.clone();
        body.calls[index].arguments = body.pass(arguments[range.start as usize..range.end as usize].iter().copied());
    }
    Body { notes: None, ..body }
}
