//! The changes that a program takes, and what they touch.

use super::CallId;
use crate::program::{Body, Call, CallKind, Class, ClassFacts, Local, Method, Origin, Selector, Statement, Target};

/// One change to a [`LiveProgram`](super::LiveProgram), in terms of lowered bodies.
///
/// An index is a position in the body as the edits before this one have left it. Types are not checked: as in any
/// [`Body`], each flow must be well typed, and a global has the same type everywhere.
#[derive(Debug, Clone, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant's sentence names its fields")]
#[non_exhaustive]
pub enum Edit {
    /// Deletes the call `site` of `method`.
    DeleteCall { method: Method, site: CallId },
    /// Puts `call` at `index` of the calls of `method`.
    InsertCall { method: Method, index: usize, call: NewCall },
    /// Puts `call` in the place of `site`, whose id it takes.
    ReplaceCall { method: Method, site: CallId, call: NewCall },
    /// Deletes the statement at `index` of `method`.
    DeleteStatement { method: Method, index: usize },
    /// Puts `statement` at `index` of the statements of `method`.
    InsertStatement { method: Method, index: usize, statement: Statement },
    /// Puts `statement` in the place of the one at `index`.
    ReplaceStatement { method: Method, index: usize, statement: Statement },
    /// Gives `method` one more local, of type `declared`: the one that [`Body::local`] would give.
    AddLocal { method: Method, declared: Class },
    /// Deletes the last local of the method, which must be unused.
    DropLocal(Method),
    /// Gives `method` another `body`. Calls that it had before keep their ids.
    ReplaceBody { method: Method, body: Box<Body> },
    /// Gives the calls of `method` these `ids`, which its calls have or once had. Undoing needs this for calls that
    /// look alike.
    Renumber { method: Method, ids: Vec<CallId> },
    /// Adds a function or, with `member`, the method that a class has for a selector.
    /// [`method_id`](super::LiveProgram::method_id) gives an id for it.
    InsertMethod { method: Method, member: Option<(Class, Selector)>, body: Box<Body> },
    /// Deletes a method. Calls of it stay, and are broken.
    DeleteMethod(Method),
    /// Brings a deleted method back, as the loaded version has it.
    RestoreMethod(Method),
    /// Adds a class without methods. [`class_id`](super::LiveProgram::class_id) gives an id for it.
    InsertClass { class: Class, facts: ClassFacts },
    /// Gives `class` another place in the hierarchy.
    ReplaceClass { class: Class, facts: ClassFacts },
    /// Deletes a class and its methods. Its subclasses stay below it, and inherit nothing through it.
    DeleteClass(Class),
}

/// A [`Call`] that stands in no body yet, and so holds its own arguments.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NewCall {
    /// How the callee is found.
    pub target: Target,
    /// Why the call happens.
    pub kind: CallKind,
    /// What becomes the callee's `this`.
    pub receiver: Option<Local>,
    /// `None` for null and for primitives.
    pub arguments: Vec<Option<Local>>,
    /// Where the result goes.
    pub result: Option<Local>,
    /// Where the call stands.
    pub origin: Origin,
    /// The id that it had before it was deleted. Without one, it takes that of a deleted call like it, or a new one.
    pub id: Option<CallId>,
}

impl NewCall {
    /// A call of `callee`, with no arguments and no result.
    pub fn direct(callee: Method) -> Self {
        Self {
            target: Target::Direct(callee),
            kind: CallKind::Written,
            receiver: None,
            arguments: Vec::new(),
            result: None,
            origin: Origin::default(),
            id: None,
        }
    }

    /// `receiver.selector()`, where `receiver` has the type `declared`.
    pub fn on(receiver: Local, declared: Class, selector: Selector) -> Self {
        Self { target: Target::Virtual { declared, selector }, receiver: Some(receiver), ..Self::direct(Method(0)) }
    }

    /// A copy of one of the calls of `body`.
    pub fn of(body: &Body, call: &Call) -> Self {
        let Call { target, kind, receiver, result, origin, .. } = *call;
        Self { target, kind, receiver, arguments: body.arguments_of(call).to_vec(), result, origin, id: None }
    }

    /// Stores its arguments in `body`, and returns the call to put among [`Body::calls`].
    pub fn pass(self, body: &mut Body) -> Call {
        let Self { target, kind, receiver, arguments, result, origin, .. } = self;
        Call { target, kind, receiver, arguments: body.pass(arguments), result, origin }
    }
}

/// What an analysis has to read again after a program has changed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Touched {
    /// Each method whose body or call ids may differ, in more than origins, from what was last given out.
    /// Methods that were never lowered may be left out.
    pub bodies: Vec<Method>,
    /// Whether `classes`, `defines`, `methods`, `entries` or `role` may answer differently.
    pub classes: bool,
    /// The edits that take these edits back. A reload has none.
    pub undo: Vec<Edit>,
}
