//! The front end for JVM programs.
//!
//! Files (`classpath`) are read (`classfile`) and linked (`link`) up front. A body is made on
//! request: `bytecode` turns it into a graph of values, and `lower` turns that into statements, with
//! the help of `models` for what the runtime does unseen and of `reflect` for reflection.

mod bytecode;
mod classfile;
// It is public for the tests, and no part of the library's interface.
#[doc(hidden)]
pub mod classpath;
mod declarations;
mod entries;
mod fingerprints;
mod index;
mod interner;
mod keys;
mod link;
mod lower;
mod made;
mod models;
mod names;
mod options;
mod reads;
mod reflect;
mod world;

use std::path::PathBuf;
use std::sync::OnceLock;

use classfile::Strings;
pub use classpath::Locations;
use classpath::{ClassPath, Tier};
use entries::Roots;
use index::Index;
use link::{Hierarchy, Kind};
use made::Stub;
use models::Models;
pub use options::Options;
use world::World;

use crate::program::keys::KeyTable;
use crate::program::{
    Body, Class, ClassDeclaration, ClassFacts, Draft, Field, Global, Keys, Method, MethodDeclaration, Program, Role,
    Selector, Topic,
};
use crate::{Error, Result};

/// Listing definers reads every class again. That waits until dispatch has cost several times as much.
const QUESTIONS_PER_CLASS: usize = 64;

self_cell::self_cell! {
    struct Linked {
        owner: (ClassPath, Strings),
        #[not_covariant]
        dependent: World,
    }
}

/// An application with its dependencies and the JDK.
///
/// ```no_run
/// use calligraph::jvm::{JvmProgram, Locations, Options};
/// use calligraph::program::Program;
///
/// let locations = Locations { inputs: vec!["app.jar".into()], ..Locations::default() };
/// let program = JvmProgram::load(&Options { locations, ..Options::default() })?;
/// println!("{} and its libraries have {} methods", program.name(), program.methods().len());
/// # Ok::<(), calligraph::Error>(())
/// ```
pub struct JvmProgram {
    name: String,
    start: [Method; 1],
    linked: Linked,
    class_keys: OnceLock<KeyTable>,
}

impl JvmProgram {
    /// Reads the class hierarchy and finds the entry points. Bodies are read when they are lowered.
    ///
    /// Fails if a file is unreadable or corrupt, or if it is not clear where the program starts.
    pub fn load(options: &Options) -> Result<Self> {
        let models = Models::load(&options.models)?;
        let files = (ClassPath::open(&options.locations)?, Strings::default());
        let linked = Linked::try_new(files, |(path, strings)| {
            let has_clients = options.library || !options.entries.is_empty() || !options.keep.is_empty();
            let classes = Hierarchy::of(path.class_files(), strings, has_clients)?;
            let roots = Roots::find(&classes, path, options)?;
            let index = Index::of(&classes, path)?;
            Ok(World::new(path, classes, models, roots, index))
        })?;
        let (name, start) = linked.with_dependent(|_, world| {
            let main = world.roots.mains.first().map(|&(class, _)| world.classes.class_name(class));
            let input = options.locations.inputs.first().map(|input| input.display().to_string());
            (main.or(input).unwrap_or_default(), world.stub(Stub::Start))
        });
        Ok(Self { name, start: [start], linked, class_keys: OnceLock::new() })
    }

    /// What the user may want to know about the class path. Each is one line.
    pub fn notes(&self) -> &[String] {
        self.linked.borrow_owner().0.notes()
    }

    /// The files and folders that were read or sought for it, apart from the JDK's.
    pub fn paths(&self) -> &[PathBuf] {
        self.linked.borrow_owner().0.paths()
    }

    fn with_world<'s, T>(&'s self, ask: impl for<'a> FnOnce(&'s World<'a>) -> T) -> T {
        self.linked.with_dependent(|_, world| ask(world))
    }
}

impl Program for JvmProgram {
    fn name(&self) -> &str {
        &self.name
    }

    fn classes(&self) -> &[ClassFacts] {
        self.with_world(|world| &world.classes.facts[..])
    }

    fn entries(&self) -> &[Method] {
        &self.start
    }

    fn methods(&self) -> Vec<Method> {
        self.with_world(|world| {
            let classes = &world.classes;
            let lambdas = (0..classes.facts.len()).map(Class::at).flat_map(|class| {
                let count =
                    if let Kind::Lambda(_, site) = &classes.info(class).kind { site.descriptors.len() } else { 0 };
                (0..count).map(move |position| world.stub(Stub::Lambda(class, position)))
            });
            (0..classes.method_count()).map(Method::at).chain(lambdas).collect()
        })
    }

    fn defines(&self, class: Class, selector: Selector) -> Option<Method> {
        self.with_world(|world| world.defines(class, selector))
    }

    fn definers(&self, selector: Selector) -> Option<Vec<Class>> {
        self.with_world(|world| world.classes.definers(world.signature(selector)))
    }

    fn definers_cost(&self) -> usize {
        QUESTIONS_PER_CLASS * self.classes().len()
    }

    fn lower(&self, method: Method, body: &mut Body) -> Result<()> {
        self.with_world(|world| lower::lower(world, method, body))
    }

    fn check_bodies(&self, methods: &[Method]) -> Result<()> {
        self.with_world(|world| lower::check(world, methods))
    }

    fn read_error(&self) -> Option<&Error> {
        self.with_world(|world| world.classes.read_error.get())
    }

    fn has_drafts(&self) -> bool {
        true
    }

    fn draft(&self, method: Method, buffer: &mut Body) -> Option<Draft> {
        self.with_world(|world| lower::draft(world, method, buffer))
    }

    fn finish(&self, draft: Draft) -> Body {
        self.with_world(|world| lower::finish(world, draft))
    }

    fn sort_methods(&self, methods: &mut [Method]) {
        self.with_world(|world| world.sort_methods(methods));
    }

    fn role(&self, method: Method) -> Role {
        self.with_world(|world| match world.as_stub(method) {
            Some(_) => Role::Hidden,
            None if world.classes.info(world.classes.owner(method)).tier == Tier::Application => Role::Application,
            None => Role::Library,
        })
    }

    fn method_name(&self, method: Method) -> String {
        self.with_world(|world| world.method_name(method))
    }

    fn class_name(&self, class: Class) -> String {
        self.with_world(|world| world.classes.class_name(class))
    }

    fn field_name(&self, field: Field) -> String {
        self.with_world(|world| world.field_name(field))
    }

    fn global_declaration(&self, global: Global) -> (String, u32) {
        (self.field_name(Field(global.0)), 0)
    }

    fn topic_name(&self, topic: Topic) -> String {
        self.with_world(|world| world.topic_name(topic))
    }

    fn exact_selector_name(&self, selector: Selector) -> String {
        let package = self.with_world(|world| world.signature(selector).package.map(|name| format!("@{name}")));
        self.selector_name(selector) + &package.unwrap_or_default()
    }

    fn selector_name(&self, selector: Selector) -> String {
        self.with_world(|world| {
            let signature = world.signature(selector);
            format!("{}:{}", signature.name, signature.descriptor)
        })
    }

    fn methods_of(&self, class: Class) -> Vec<Method> {
        self.with_world(|world| world.methods_of(class))
    }

    fn owner(&self, method: Method) -> Option<Class> {
        self.with_world(|world| world.owner(method))
    }

    fn class_role(&self, class: Class) -> Role {
        self.with_world(|world| world.class_role(class))
    }

    fn method_declaration(&self, method: Method) -> MethodDeclaration {
        self.with_world(|world| world.method_declaration(method))
    }

    fn class_declaration(&self, class: Class) -> ClassDeclaration {
        self.with_world(|world| world.class_declaration(class))
    }

    fn keys(&self) -> Option<&dyn Keys> {
        Some(self)
    }

    fn safe_calls(&self, method: Method) -> Vec<u32> {
        self.with_world(|world| world.safe_calls(method))
    }

    fn service_files(&self, class: Class) -> Vec<String> {
        self.with_world(|world| world.service_files(class))
    }
}
