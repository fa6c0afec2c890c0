//! What a front end gives to the analyses: a class hierarchy, and bodies on request.
//!
//! Every answer depends on the input alone, never on what was asked before, so that a fixed point
//! does not depend on the order of evaluation. Ids may: nothing that is printed may follow their
//! order, unless [`Program::sort_methods`] says so.

mod body;
mod declaration;
pub(crate) mod fingerprints;
pub(crate) mod hierarchy;
mod ids;
pub(crate) mod keys;
pub(crate) mod names;
pub(crate) mod span;
pub(crate) mod specific;
pub(crate) mod subtyping;
mod visit;

pub use body::{Body, Call, CallKind, Draft, Gap, GapKind, Notes, Origin, Place, Statement, Target, TypeTest};
pub use declaration::{ClassDeclaration, Form, MethodDeclaration};
pub use fingerprints::{Fingerprints, Part};
pub use ids::{Class, Field, Global, Local, Method, Selector, Topic};
pub use keys::{IdKind, Keys};
pub use names::{Globs, find_methods};

use crate::{Error, Result};

/// A class's place in the hierarchy.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct ClassFacts {
    /// The class that it inherits methods from. An interface's parent is the root class.
    pub parent: Option<Class>,
    /// Its other direct supertypes.
    pub interfaces: Box<[Class]>,
    /// Whether CHA takes it for a receiver even if no reachable code allocates it.
    pub concrete: bool,
    /// Whether its instances are closures: their fields are the variables that they capture, and
    /// their one method is a body that stands inside the one that allocates them.
    pub closure: bool,
}

impl ClassFacts {
    /// Its direct supertypes, the parent first.
    pub fn supertypes(&self) -> impl Iterator<Item = Class> {
        self.parent.into_iter().chain(self.interfaces.iter().copied())
    }
}

/// Whose method it is, which decides where reports show it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// It is in the input.
    Application,
    /// It is in a dependency or the JDK.
    Library,
    /// The front end made it up to model something. Graphs leave it out, and credit its calls to
    /// the sites that call it; what a hidden entry point calls is an entry point.
    Hidden,
}

/// A whole program. Ids of each kind are small and dense, since they index tables.
pub trait Program: Sync {
    /// The program's name in reports.
    fn name(&self) -> &str;

    /// Every class, indexed by [`Class`]. The hierarchy has no cycle and never grows.
    fn classes(&self) -> &[ClassFacts];

    /// The methods at which execution starts. Nobody passes them arguments.
    fn entries(&self) -> &[Method];

    /// Every method of every class and every function, of any [`Role`], reachable or not.
    fn methods(&self) -> Vec<Method>;

    /// The method that `class` itself supplies for `selector`: one that it declares or, if no
    /// ancestor class declares one, the default method that it takes from its interfaces.
    /// `None` sends the search on to the parent.
    fn defines(&self, class: Class, selector: Selector) -> Option<Method>;

    /// Each class for which [`Self::defines`] has a method, and maybe others, if that is cheap to tell.
    /// It spares the engine asking every class of a large hierarchy about every selector.
    fn definers(&self, _selector: Selector) -> Option<Vec<Class>> {
        None
    }

    /// How many questions about a class and a selector should come before the first call of [`Self::definers`], if
    /// that has an index to build.
    fn definers_cost(&self) -> usize {
        0
    }

    /// Writes the body of `method` into `body`, which is empty.
    fn lower(&self, method: Method, body: &mut Body) -> Result<()>;

    /// Fails if one of these bodies is corrupt, for a question that judges them without lowering them.
    fn check_bodies(&self, _methods: &[Method]) -> Result<()> {
        Ok(())
    }

    /// The error that has kept some answer from being right: a file was no longer readable when it was needed.
    fn read_error(&self) -> Option<&Error> {
        None
    }

    /// Whether lowering costs enough for other threads to [draft](Self::draft) bodies before they are asked for.
    fn has_drafts(&self) -> bool {
        false
    }

    /// Does what it can of [`Self::lower`] without giving a method an id, which would then depend on timing.
    /// `buffer` is an empty body to work in. Any error is left for `lower` to find.
    fn draft(&self, _method: Method, _buffer: &mut Body) -> Option<Draft> {
        None
    }

    /// The body that [`Self::lower`] would write now.
    fn finish(&self, draft: Draft) -> Body {
        draft.body
    }

    /// Whose method it is.
    fn role(&self, method: Method) -> Role;

    /// The method's name in reports: `Shape.draw`, or `pkg/Class.name:(descriptor)result`.
    fn method_name(&self, method: Method) -> String;

    /// The class's name in reports.
    fn class_name(&self, class: Class) -> String;

    /// The selector's name in reports: `draw`, or `name:(descriptor)result`.
    fn selector_name(&self, selector: Selector) -> String;

    /// A name that no other selector has, for a program in which two can be spelled alike.
    fn exact_selector_name(&self, selector: Selector) -> String {
        self.selector_name(selector)
    }

    /// The field's name in facts: `Box.content`.
    fn field_name(&self, field: Field) -> String {
        format!("field{}", field.0)
    }

    /// The global's name in facts, and the line that declares it or 0.
    fn global_declaration(&self, global: Global) -> (String, u32) {
        (format!("global{}", global.0), 0)
    }

    /// The topic's name in facts.
    fn topic_name(&self, topic: Topic) -> String {
        format!("topic{}", topic.0)
    }

    /// Puts methods in the order in which reports list them.
    fn sort_methods(&self, methods: &mut [Method]) {
        methods.sort_by_cached_key(|&method| self.method_name(method));
    }

    /// The methods of a class, of any role. Those of the application's own classes may be left to [`Self::methods`].
    fn methods_of(&self, _class: Class) -> Vec<Method> {
        Vec::new()
    }

    /// The class that declares the method or, for a hidden one, a class that it uses.
    fn owner(&self, _method: Method) -> Option<Class> {
        None
    }

    /// Whose class it is. One that no programmer wrote is [`Role::Hidden`].
    fn class_role(&self, _class: Class) -> Role {
        Role::Application
    }

    /// Where the method is declared, and in what form.
    fn method_declaration(&self, _method: Method) -> MethodDeclaration {
        MethodDeclaration::default()
    }

    /// Where the class is declared.
    fn class_declaration(&self, _class: Class) -> ClassDeclaration {
        ClassDeclaration::default()
    }

    /// The name that the input gives to the call at `origin` of `method`.
    fn label(&self, _method: Method, _origin: Origin) -> Option<&str> {
        None
    }

    /// The offsets of the calls in `method` whose receiver is certainly not null.
    fn safe_calls(&self, _method: Method) -> Vec<u32> {
        Vec::new()
    }

    /// How to know this load's things in another. Without it they are known by their names, and finding one
    /// lowers every body.
    fn keys(&self) -> Option<&dyn Keys> {
        None
    }

    /// The files that list `class` as the provider of a service.
    fn service_files(&self, _class: Class) -> Vec<String> {
        Vec::new()
    }
}
