//! All that lowering may consult.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::classfile::AccessFlags;
use super::classpath::ClassPath;
use super::entries::Roots;
use super::index::Index;
use super::interner::Interner;
use super::link::{Hierarchy, Kind, Signature};
use super::made::{Stub, Subject, Variable};
use super::models::{Models, Row};
use super::reads::Searched;
use crate::program::{Class, Field, Global, Method, Selector, Topic};

/// The linked program, with the numbers given out so far.
pub struct World<'a> {
    pub path: &'a ClassPath,
    pub classes: Hierarchy<'a>,
    pub models: Models,
    pub roots: Searched<Roots>,
    pub index: Searched<Index<'a>>,
    /// The file names of the resources that wait to be asked for. They are outside `index` since every string is held to them.
    pub requested_files: BTreeSet<String>,
    /// The field that stands for the elements of all arrays.
    pub elements: Field,
    signatures: Interner<Signature<'a>>,
    /// Each declared method's selector, so that most calls take no lock.
    selectors: Vec<OnceLock<Selector>>,
    stubs: Interner<Stub>,
    subjects: Interner<Subject>,
    variables: Interner<Variable>,
}

impl<'a> World<'a> {
    pub fn new(path: &'a ClassPath, classes: Hierarchy<'a>, models: Models, roots: Roots, index: Index<'a>) -> Self {
        let variables = Interner::default();
        Self {
            path,
            elements: Field::at(classes.field_count() + variables.number(Variable::Elements)),
            selectors: vec![OnceLock::new(); classes.method_count()],
            classes,
            models,
            roots: Searched(roots),
            requested_files: index.resources.on_request.keys().cloned().collect(),
            index: Searched(index),
            signatures: Interner::default(),
            stubs: Interner::default(),
            subjects: Interner::default(),
            variables,
        }
    }

    pub fn selector(&self, signature: Signature<'a>) -> Selector {
        Selector::at(self.signatures.number(signature))
    }

    /// The selector of a call that resolves to `method`.
    pub fn selector_of(&self, method: Method) -> Selector {
        *self.selectors[method.index()].get_or_init(|| self.selector(self.classes.signature(method)))
    }

    pub fn signature(&self, selector: Selector) -> Signature<'a> {
        *self.signatures.get(selector.index())
    }

    pub fn stub(&self, stub: Stub) -> Method {
        Method::at(self.classes.method_count() + self.stubs.number(stub))
    }

    /// What a method stands for, unless a class file declares it.
    pub fn as_stub(&self, method: Method) -> Option<&Stub> {
        method.index().checked_sub(self.classes.method_count()).map(|number| self.stubs.get(number))
    }

    pub fn topic(&self, subject: Subject) -> Topic {
        Topic::at(self.subjects.number(subject))
    }

    pub fn subject(&self, topic: Topic) -> &Subject {
        self.subjects.get(topic.index())
    }

    pub fn field(&self, variable: Variable) -> Field {
        Field::at(self.classes.field_count() + self.variables.number(variable))
    }

    /// What a field or a global stands for, unless a class file declares it.
    pub fn as_variable(&self, field: Field) -> Option<&Variable> {
        field.index().checked_sub(self.classes.field_count()).map(|number| self.variables.get(number))
    }

    pub fn global(&self, variable: Variable) -> Global {
        Global(self.field(variable).0)
    }

    /// The rows of the models table for a declared method.
    pub fn rows(&self, method: Method) -> impl Iterator<Item = &Row> {
        self.models.rows(self.classes.info(self.classes.owner(method)).name, self.classes.method(method))
    }

    /// See [`Program::defines`](crate::program::Program::defines).
    pub fn defines(&self, class: Class, selector: Selector) -> Option<Method> {
        let signature = self.signature(selector);
        let resolve = || self.classes.resolve_method(class, signature.name, signature.descriptor);
        let made_up = match &self.classes.info(class).kind {
            Kind::Lambda(_, site) if site.name == signature.name => {
                site.descriptors.iter().position(|it| *it == signature.descriptor).map(|at| Stub::Lambda(class, at))
            }
            Kind::Proxy(_) => resolve()
                .filter(|&method| self.classes.is_proxied(self.classes.owner(method), signature.name))
                .map(Stub::Forward),
            Kind::StandIn(above) if self.classes.is_annotation(*above) => {
                self.classes.declared_method(*above, signature.name, signature.descriptor).map(Stub::Element)
            }
            Kind::StandIn(_) => {
                resolve().filter(|&method| self.classes.method(method).is(AccessFlags::ABSTRACT)).map(Stub::Unwritten)
            }
            _ => None,
        };
        made_up.map(|stub| self.stub(stub)).or_else(|| self.classes.supplied(class, signature))
    }
}
