//! A method's body, reduced to what moves references. Order and control flow are gone.

use super::{Class, Field, Global, Local, Method, Selector, Topic};

/// A lowered body. Values of primitive type appear nowhere in it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Body {
    /// The declared type of each [`Local`]. Only [`Statement::Cast`] and [`Statement::Load`] filter
    /// by type, so every other flow must be well typed.
    pub locals: Vec<Class>,
    /// The receiver.
    pub this: Option<Local>,
    /// The parameters after the receiver; `None` for one of primitive type.
    pub parameters: Vec<Option<Local>>,
    /// The local that every `return` assigns. It has the declared result type.
    pub result: Option<Local>,
    /// Everything but the calls.
    pub statements: Vec<Statement>,
    /// The call sites, in source order.
    pub calls: Vec<Call>,
    /// The arguments of all calls; `None` for null and for primitives.
    pub arguments: Vec<Option<Local>>,
    /// What the front end could not model here.
    pub gaps: Vec<Gap>,
    /// The `case` arms and `instanceof` tests, in source order. They move nothing.
    pub tests: Vec<TypeTest>,
    /// Filled in only if the caller puts empty ones here. An analysis does not.
    pub notes: Option<Box<Notes>>,
}

/// A body that may never be asked for. See [`Program::draft`](super::Program::draft).
pub struct Draft {
    /// It may hold placeholders for ids.
    pub body: Body,
    /// What the front end needs to replace them.
    pub rest: Option<Box<dyn std::any::Any + Send>>,
}

/// What an explanation needs to speak of a [`Body`] in the source's terms.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Notes {
    /// The locals that the source declares, each with its name and its line.
    pub variables: Vec<(Local, String, u32)>,
    /// The line of each of [`Body::statements`]; 0 if the input has none.
    pub lines: Vec<u32>,
}

impl Body {
    /// Adds a local of type `declared`.
    pub fn local(&mut self, declared: Class) -> Local {
        self.locals.push(declared);
        Local::at(self.locals.len() - 1)
    }

    /// Notes the line of the statements that have none yet, if notes are wanted.
    #[inline]
    pub fn note_line(&mut self, line: impl FnOnce() -> u32) {
        if let Some(notes) = &mut self.notes {
            notes.lines.resize(self.statements.len(), line());
        }
    }

    /// Stores a call's arguments and returns the value for [`Call::arguments`].
    pub fn pass(&mut self, arguments: impl IntoIterator<Item = Option<Local>>) -> std::ops::Range<u32> {
        let start = self.arguments.len() as u32;
        self.arguments.extend(arguments);
        start..self.arguments.len() as u32
    }

    /// The arguments of one of this body's calls.
    pub fn arguments_of(&self, call: &Call) -> &[Option<Local>] {
        &self.arguments[call.arguments.start as usize..call.arguments.end as usize]
    }

    /// Empties the body and keeps its buffers.
    pub fn clear(&mut self) {
        self.locals.clear();
        self.this = None;
        self.parameters.clear();
        self.result = None;
        self.statements.clear();
        self.calls.clear();
        self.arguments.clear();
        self.gaps.clear();
        self.tests.clear();
        self.notes = None;
    }
}

/// A variable that can be assigned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    /// A variable of this body.
    Local(Local),
    /// A global and its declared type, which is the same wherever it is used.
    Global(Global, Class),
}

/// Where something stands in the input.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    /// The source line, from 1; 0 if the input has none.
    pub line: u32,
    /// The bytecode offset in the method, or the byte offset in the `.oo` file.
    pub offset: u32,
}

/// One way in which a body makes or moves a reference.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each variant's sentence names its fields")]
pub enum Statement {
    /// `to = new class`: an allocation site of its own.
    New { to: Place, class: Class, origin: Origin },
    /// `to` gets an instance of `class` that is not worth telling from others, such as a string.
    /// All such instances of a class are one abstract object.
    Pooled { to: Local, class: Class, origin: Origin },
    /// `to = from`.
    Assign { to: Place, from: Place },
    /// `to = from`, for the values that fit the type of `to`.
    Cast { to: Local, from: Local },
    /// `to = from`, for the values that are not instances of `class`.
    Reject { to: Local, from: Local, class: Class },
    /// `to = base.field`, for the values that fit the type of `to`.
    Load { to: Local, base: Local, field: Field },
    /// `base.field = from`, where the field has type `declared`.
    Store { base: Local, field: Field, from: Local, declared: Class },
    /// Once this body is reachable, every call of `topic` may run `callee`.
    Offer { topic: Topic, callee: Method },
}

/// A call site.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    /// How the callee is found.
    pub target: Target,
    /// Why the call happens.
    pub kind: CallKind,
    /// What becomes the callee's `this`; `None` if there is no receiver or it is always null.
    pub receiver: Option<Local>,
    /// A range of [`Body::arguments`], matched by position with [`Body::parameters`].
    pub arguments: std::ops::Range<u32>,
    /// Where the result goes.
    pub result: Option<Local>,
    /// Where the call stands.
    pub origin: Origin,
}

/// How a call finds its callees.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    /// It names one.
    Direct(Method),
    /// The receiver's class selects one.
    Virtual {
        /// The receiver's static type.
        declared: Class,
        /// What is asked of it.
        selector: Selector,
    },
    /// It runs whatever reachable bodies offer under the topic ([`Statement::Offer`]). This is how
    /// a reflective call meets a class that some other method names.
    Offered(Topic),
}

/// Why a call happens.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CallKind {
    /// The program says so.
    Written,
    /// A class is initialised on first use.
    Initialiser,
    /// The runtime makes it: a thread starts, a finalizer runs, a bootstrap method links.
    Runtime,
    /// Reflection or a service loader makes it.
    Reflective,
}

/// A branch that runs only if a value is an instance of a class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TypeTest {
    /// The value; `None` if it is always null.
    pub subject: Option<Local>,
    /// The class.
    pub class: Class,
    /// Equal for the arms of one `case`, of which only the first that fits runs; `None` for an `instanceof`.
    pub case: Option<u32>,
    /// Where the test stands.
    pub origin: Origin,
}

/// Something that the graph may miss.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gap {
    /// What sort of thing is unknown.
    pub kind: GapKind,
    /// The class, member, reflective operation or bootstrap method concerned.
    pub subject: String,
    /// Where the body needs it.
    pub origin: Origin,
    /// A hidden method that does all that the unknown might do. No analysis calls it.
    pub might_call: Option<Method>,
}

/// What sort of thing is unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum GapKind {
    /// A class that is on no path.
    MissingClass,
    /// A method or field that its class does not have.
    MissingMember,
    /// A reflective call whose targets are guessed or unknown.
    Reflection,
    /// An `invokedynamic` or dynamic constant with an unknown bootstrap method.
    Bootstrap,
}
