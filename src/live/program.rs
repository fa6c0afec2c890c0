//! A loaded version with edits on top, as one [`Program`].

use std::sync::Arc;

use itertools::Itertools;

use super::call_ids::{CallIds, Shape};
use super::load::Load;
use super::{CallId, SharedMap, Version};
use crate::program::names::{listed, no_class};
use crate::program::{
    Body, Call, Class, ClassDeclaration, ClassFacts, Field, Global, IdKind, Method, MethodDeclaration, Origin, Program,
    Role, Selector, Topic, find_methods,
};
use crate::{Error, Result};

/// A program that takes [`Edit`](super::Edit)s and new [`Version`]s, and whose ids last through them.
///
/// What is deleted keeps its id and its name, and has that id again if it comes back. Meanwhile a method is
/// [`Role::Hidden`] with an empty body, so that no graph shows it, and a class is abstract and has no supertypes.
///
/// A clone is cheap, and is a snapshot: it shares the ids, and no later edit.
#[derive(Clone)]
pub struct LiveProgram {
    pub(super) load: Arc<Load>,
    pub(super) classes: Arc<Vec<ClassFacts>>,
    pub(super) edited: Edited,
    pub(super) call_ids: SharedMap<Method, Arc<CallIds>>,
}

/// Where the program differs from its loaded version. An edit that is taken back leaves nothing here.
#[derive(Clone, Default)]
pub(super) struct Edited {
    pub bodies: SharedMap<Method, Arc<Body>>,
    pub methods: SharedMap<Method, Fate>,
    /// The methods that were added to classes.
    pub members: SharedMap<(Class, Selector), Method>,
    /// Whether each class exists that was added, deleted or moved.
    pub classes: SharedMap<Class, bool>,
    /// How many of `methods` each class has.
    pub owners: SharedMap<Class, usize>,
}

impl Edited {
    /// Whether the classes and their methods are those of the loaded version.
    pub fn is_as_declared(&self) -> bool {
        self.methods.is_empty() && self.classes.is_empty()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Deleted,
    Added(Option<(Class, Selector)>),
}

impl LiveProgram {
    /// Reads the hierarchy, and no body.
    pub fn new(version: impl Into<Version>) -> Self {
        Self::unedited(Load::new(version.into(), Arc::default(), 0), SharedMap::default())
    }

    pub(super) fn unedited(load: Load, call_ids: SharedMap<Method, Arc<CallIds>>) -> Self {
        Self { classes: load.classes.clone(), load: Arc::new(load), edited: Edited::default(), call_ids }
    }

    /// What was loaded last, without any edits.
    pub fn version(&self) -> &Version {
        &self.load.version
    }

    pub(super) fn as_it_was_loaded(&self) -> Self {
        Self { classes: self.load.classes.clone(), edited: Edited::default(), ..self.clone() }
    }

    pub(super) fn is_edited(&self, method: Method) -> bool {
        self.edited.bodies.contains_key(&method) || self.edited.methods.contains_key(&method)
    }

    /// The method that `name` means, in any spelling that [`find_methods`] takes.
    pub fn method(&self, name: &str) -> Result<Method> {
        find_methods(self, name)?.into_iter().exactly_one().map_err(|overloads| {
            let names = overloads.map(|method| self.method_name(method)).collect();
            Error::Setup(format!("{name} is overloaded{}", listed("; it may mean:", names)))
        })
    }

    /// The class of this name. Dots and slashes are the same.
    pub fn class(&self, name: &str) -> Result<Class> {
        let all = || (0..self.classes.len()).map(Class::at).filter(|&class| self.has_class(class));
        let wanted = name.replace('.', "/");
        let found = all().find(|&class| self.class_name(class).replace('.', "/") == wanted);
        found.ok_or_else(|| no_class(name, all().map(|class| self.class_name(class))))
    }

    /// The id of the method with exactly this name, whether or not it exists: `Cat.purr`, or `pets/Cat.purr:()V`.
    pub fn method_id(&self, name: &str) -> Method {
        Method(self.id(IdKind::Method, name))
    }

    /// The id of the class with exactly this name, whether or not it exists: `Cat`, or `pets/Cat`.
    pub fn class_id(&self, name: &str) -> Class {
        Class(self.id(IdKind::Class, name))
    }

    /// The id of the selector `purr`, or `purr:()V`.
    pub fn selector_id(&self, name: &str) -> Selector {
        Selector(self.id(IdKind::Selector, name))
    }

    /// The id of the field `Box.item`, or `pets/Box.item:Lpets/Cat;`.
    pub fn field_id(&self, name: &str) -> Field {
        Field(self.id(IdKind::Field, name))
    }

    /// The id of the global `stray`, or `pets/Home.stray:Lpets/Cat;`.
    pub fn global_id(&self, name: &str) -> Global {
        Global(self.id(IdKind::Global, name))
    }

    fn id(&self, kind: IdKind, name: &str) -> u32 {
        self.load.names.id(kind, name, || name.to_owned())
    }

    /// Whether the method exists now.
    pub fn has_method(&self, method: Method) -> bool {
        match self.edited.methods.get(&method) {
            Some(&fate) => fate != Fate::Deleted,
            None => self.load.own_method(method).is_some(),
        }
    }

    /// Whether the class exists now.
    pub fn has_class(&self, class: Class) -> bool {
        self.edited.classes.get(&class).copied().unwrap_or_else(|| self.load.own_class(class).is_some())
    }

    /// The method's body as it is now.
    pub fn body(&self, method: Method) -> Result<Body> {
        let mut body = Body::default();
        self.lower(method, &mut body).map(|()| body)
    }

    /// The id of each of the method's [`Body::calls`]. It may lower the body to count them; [`Self::call_id`] does not.
    pub fn call_ids(&self, method: Method) -> Vec<CallId> {
        self.calls_of(method, || self.body(method).map_or(0, |body| body.calls.len())).ids
    }

    /// The id of the call at `index` of the method's [`Body::calls`].
    pub fn call_id(&self, method: Method, index: usize) -> CallId {
        self.call_ids.get(&method).map_or(CallId(index as u32), |changed| changed.ids[index])
    }

    pub(super) fn calls_of(&self, method: Method, count: impl FnOnce() -> usize) -> CallIds {
        self.call_ids.get(&method).map_or_else(|| CallIds::by_index(count()), |changed| CallIds::clone(changed))
    }

    pub(super) fn set_call_ids(&mut self, method: Method, calls: CallIds) {
        if calls.is_by_index() {
            self.call_ids.remove(&method);
        } else {
            self.call_ids.insert(method, Arc::new(calls));
        }
    }

    pub(super) fn shape(&self, method: Method, call: &Call) -> Shape {
        Shape::of(call, self.label(method, call.origin))
    }

    pub(super) fn shapes(&self, method: Method, body: &Body) -> Vec<Shape> {
        body.calls.iter().map(|call| self.shape(method, call)).collect()
    }

    /// The loaded version's id for a method that was neither deleted nor added.
    fn loaded(&self, method: Method) -> Option<Method> {
        if self.edited.methods.contains_key(&method) { None } else { self.load.own_method(method) }
    }

    /// The same, if its body was not changed either.
    fn unedited_body(&self, method: Method) -> Option<Method> {
        self.load.own_method(method).filter(|_| !self.is_edited(method))
    }

    fn added(&self) -> impl Iterator<Item = Method> {
        self.edited.methods.iter().filter(|(_, fate)| **fate != Fate::Deleted).map(|(method, _)| *method).sorted()
    }

    fn still_loaded(&self, own: Vec<Method>) -> impl Iterator<Item = Method> {
        let methods = own.into_iter().map(|own| self.load.lasting_method(own));
        methods.filter(|method| !self.edited.methods.contains_key(method))
    }

    /// Unlike [`Program::methods_of`], it leaves none out.
    pub(super) fn all_methods_of(&self, class: Class) -> Vec<Method> {
        let (program, own) = (self.load.program(), self.load.own_class(class));
        let owned = program.methods().into_iter().filter(|&method| own.is_some() && program.owner(method) == own);
        self.still_loaded(owned.collect()).chain(self.methods_of(class)).unique().collect()
    }

    /// What the loaded version says of a thing or, if it lacks that, `otherwise` of its name.
    fn about<T>(&self, kind: IdKind, id: u32, ask: impl Fn(&dyn Program, u32) -> T, otherwise: fn(String) -> T) -> T {
        match self.load.own(kind, id) {
            Some(own) => ask(self.load.program(), own),
            None => otherwise(self.load.names.name(kind, id).to_owned()),
        }
    }

    fn name_of(&self, kind: IdKind, id: u32) -> String {
        self.about(kind, id, |program, own| kind.name(program, own), |name| name)
    }
}

impl Program for LiveProgram {
    fn name(&self) -> &str {
        self.load.program().name()
    }

    fn classes(&self) -> &[ClassFacts] {
        &self.classes
    }

    fn entries(&self) -> &[Method] {
        &self.load.entries
    }

    fn methods(&self) -> Vec<Method> {
        self.still_loaded(self.load.program().methods()).chain(self.added()).collect()
    }

    fn defines(&self, class: Class, selector: Selector) -> Option<Method> {
        self.supplied(class, selector)
    }

    fn definers(&self, selector: Selector) -> Option<Vec<Class>> {
        let own = self.load.own(IdKind::Selector, selector.0).filter(|_| self.edited.is_as_declared())?;
        Some(self.load.program().definers(Selector(own))?.into_iter().map(|it| self.load.lasting_class(it)).collect())
    }

    fn definers_cost(&self) -> usize {
        self.load.program().definers_cost()
    }

    fn lower(&self, method: Method, body: &mut Body) -> Result<()> {
        let Some(edited) = self.edited.bodies.get(&method) else {
            return if self.edited.methods.contains_key(&method) { Ok(()) } else { self.load.lower(method, body) };
        };
        *body = Body { notes: body.notes.take(), ..Body::clone(edited) };
        body.note_line(|| 0);
        Ok(())
    }

    fn check_bodies(&self, methods: &[Method]) -> Result<()> {
        self.load.program().check_bodies(&methods.iter().filter_map(|&method| self.unedited_body(method)).collect_vec())
    }

    fn read_error(&self) -> Option<&Error> {
        self.load.program().read_error()
    }

    fn role(&self, method: Method) -> Role {
        match self.edited.methods.get(&method) {
            Some(Fate::Added(_)) => Role::Application,
            Some(Fate::Deleted) => Role::Hidden,
            None => self.load.own_method(method).map_or(Role::Hidden, |own| self.load.program().role(own)),
        }
    }

    fn method_name(&self, method: Method) -> String {
        self.name_of(IdKind::Method, method.0)
    }

    /// A lambda class's own name would change with its class file.
    fn class_name(&self, class: Class) -> String {
        self.load.names.key(IdKind::Class, class.0).unwrap_or_default().to_owned()
    }

    fn selector_name(&self, selector: Selector) -> String {
        self.about(IdKind::Selector, selector.0, |program, own| program.selector_name(Selector(own)), |name| name)
    }

    fn exact_selector_name(&self, selector: Selector) -> String {
        self.name_of(IdKind::Selector, selector.0)
    }

    fn field_name(&self, field: Field) -> String {
        self.name_of(IdKind::Field, field.0)
    }

    fn global_declaration(&self, global: Global) -> (String, u32) {
        self.about(IdKind::Global, global.0, |program, own| program.global_declaration(Global(own)), |name| (name, 0))
    }

    fn topic_name(&self, topic: Topic) -> String {
        self.name_of(IdKind::Topic, topic.0)
    }

    /// The loaded version's order, and then the others by name.
    fn sort_methods(&self, methods: &mut [Method]) {
        let mut own = methods.iter().filter_map(|&method| self.load.own_method(method)).collect_vec();
        self.load.program().sort_methods(&mut own);
        let others = methods.iter().copied().filter(|&method| self.load.own_method(method).is_none());
        let others = others.sorted_by_cached_key(|&method| self.method_name(method));
        let sorted = own.into_iter().map(|own| self.load.lasting_method(own)).chain(others);
        methods.iter_mut().zip(sorted).for_each(|(slot, method)| *slot = method);
    }

    fn methods_of(&self, class: Class) -> Vec<Method> {
        let own = self.load.own_class(class).map(|own| self.load.program().methods_of(own)).unwrap_or_default();
        let added = self.edited.owners.contains_key(&class).then(|| self.added()).into_iter().flatten();
        self.still_loaded(own).chain(added.filter(|&method| self.owner(method) == Some(class))).collect()
    }

    fn owner(&self, method: Method) -> Option<Class> {
        match self.edited.methods.get(&method) {
            Some(Fate::Added(member)) => member.map(|(class, _)| class),
            _ => self.load.program().owner(self.load.own_method(method)?).map(|own| self.load.lasting_class(own)),
        }
    }

    fn class_role(&self, class: Class) -> Role {
        match self.load.own_class(class) {
            _ if !self.has_class(class) => Role::Hidden,
            Some(own) => self.load.program().class_role(own),
            None => Role::Application,
        }
    }

    fn method_declaration(&self, method: Method) -> MethodDeclaration {
        self.loaded(method).map(|own| self.load.program().method_declaration(own)).unwrap_or_default()
    }

    fn class_declaration(&self, class: Class) -> ClassDeclaration {
        let Some(own) = self.load.own_class(class) else { return ClassDeclaration::default() };
        let declaration = self.load.program().class_declaration(own);
        ClassDeclaration { outer: declaration.outer.map(|outer| self.load.lasting_class(outer)), ..declaration }
    }

    fn label(&self, method: Method, origin: Origin) -> Option<&str> {
        self.load.program().label(self.load.own_method(method)?, origin)
    }

    fn safe_calls(&self, method: Method) -> Vec<u32> {
        self.unedited_body(method).map(|own| self.load.program().safe_calls(own)).unwrap_or_default()
    }

    fn service_files(&self, class: Class) -> Vec<String> {
        self.load.own_class(class).map(|own| self.load.program().service_files(own)).unwrap_or_default()
    }
}
