//! Adds well-typed statements and calls to a body.

use std::cell::RefCell;

use smallvec::SmallVec;

use super::drafts::Unnumbered;
use crate::jvm::classfile::AccessFlags;
use crate::jvm::classfile::descriptor::{self, MethodType};
use crate::jvm::link::Hierarchy;
use crate::jvm::made::{Stub, Subject, Variable};
use crate::jvm::world::World;
use crate::program::{
    Body, Call, CallKind, Class, Field, Gap, GapKind, Global, Local, Method, Origin, Place, Statement, Target,
};

/// A reference; `None` where there is none, or it is null.
pub type Value = Option<Local>;

/// Whether a call lets the receiver's class choose.
#[derive(Clone, Copy, PartialEq)]
pub enum Dispatch {
    Virtual,
    Exact,
}

pub struct Builder<'w, 'a> {
    pub world: &'w World<'a>,
    pub classes: &'w Hierarchy<'a>,
    pub method: Method,
    pub body: &'w mut Body,
    /// Where what is added next stands.
    pub origin: Origin,
    /// A class whose initialisation has begun whenever this body runs.
    pub inside: Option<Class>,
    /// `None` unless the body is a draft.
    pub unnumbered: Option<RefCell<Unnumbered>>,
    pooled: SmallVec<[(Class, Local); 4]>,
    called_once: rustc_hash::FxHashSet<Method>,
}

impl<'w, 'a> Builder<'w, 'a> {
    pub fn new(world: &'w World<'a>, method: Method, body: &'w mut Body) -> Self {
        let (origin, pooled, called_once) = Default::default();
        Self {
            world,
            classes: &world.classes,
            method,
            body,
            origin,
            inside: None,
            unnumbered: None,
            pooled,
            called_once,
        }
    }

    /// The method that is this stub.
    pub fn hidden(&self, stub: Stub) -> Method {
        match &self.unnumbered {
            Some(unnumbered) => unnumbered.borrow_mut().placeholder(stub),
            None => self.world.stub(stub),
        }
    }

    pub fn add(&mut self, statement: Statement) {
        self.body.statements.push(statement);
        self.body.note_line(|| self.origin.line);
    }

    pub fn gap(&mut self, kind: GapKind, subject: String) {
        self.body.gaps.push(Gap { kind, subject, origin: self.origin, might_call: None });
    }

    pub fn any_local(&mut self) -> Local {
        self.body.local(self.classes.core.object)
    }

    /// A local for a value of this descriptor, if such values are followed.
    pub fn tracked_local(&mut self, descriptor: &str) -> Value {
        let class = self.classes.is_tracked(descriptor).then(|| self.classes.class_described(descriptor))??;
        Some(self.body.local(class))
    }

    /// Gives the body the receiver, parameters and result of a method.
    pub fn declare(&mut self, receiver: Option<Class>, signature: &MethodType) {
        self.body.this = receiver.map(|class| self.body.local(class));
        for parameter in &signature.parameters {
            let local = self.tracked_local(parameter);
            self.body.parameters.push(local);
        }
        self.body.result = self.tracked_local(signature.result);
    }

    /// The one instance of `class` that stands for all.
    pub fn pooled(&mut self, class: Class) -> Local {
        if let Some(&(_, local)) = self.pooled.iter().find(|(known, _)| *known == class) {
            return local;
        }
        let to = self.body.local(class);
        self.add(Statement::Pooled { to, class, origin: self.origin });
        self.pooled.push((class, to));
        to
    }

    /// The value of this descriptor, if it is one that is not followed.
    pub fn untracked(&mut self, descriptor: &str) -> Value {
        let class = (!self.classes.is_tracked(descriptor)).then(|| self.classes.class_described(descriptor))??;
        Some(self.pooled(class))
    }

    /// What reflection makes of a primitive.
    fn boxed(&mut self, descriptor: &str) -> Value {
        Some(self.pooled(self.classes.named(descriptor::box_of(descriptor)?)?))
    }

    /// The value of this descriptor as an object: `tracked` itself, a pooled instance or a box.
    pub fn as_object(&mut self, tracked: Value, descriptor: &str) -> Value {
        tracked.or_else(|| self.untracked(descriptor)).or_else(|| self.boxed(descriptor))
    }

    pub fn allocate(&mut self, class: Class) -> Local {
        if self.classes.is_pooled(class) {
            return self.pooled(class);
        }
        let class = if class == self.classes.core.reference_array { self.classes.core.fillable_array } else { class };
        let to = self.body.local(class);
        self.add(Statement::New { to: Place::Local(to), class, origin: self.origin });
        to
    }

    /// An instance of the type, made out of sight. An array holds one too.
    pub fn conjure(&mut self, mut of: crate::jvm::link::Type) -> Value {
        let class = self.classes.class_of(of);
        if of.element().is_none() {
            return self.classes.is_concrete(class).then(|| self.pooled(class));
        }
        let array = self.allocate(class);
        of = of.element()?;
        let element = self.conjure(of);
        self.store_element(Some(array), element, self.classes.class_of(of));
        Some(array)
    }

    pub fn assign(&mut self, to: Value, from: Value) {
        if let (Some(to), Some(from)) = (to, from)
            && to != from
        {
            self.add(Statement::Assign { to: Place::Local(to), from: Place::Local(from) });
        }
    }

    fn type_of(&self, local: Local) -> Class {
        self.body.locals[local.index()]
    }

    /// The part of `value` that is of the class.
    pub fn cast(&mut self, value: Value, class: Class) -> Value {
        if self.classes.is_untracked(class) {
            return Some(self.pooled(class));
        }
        let from = value?;
        if self.classes.descends(self.type_of(from), class) {
            return value;
        }
        let to = self.body.local(class);
        self.add(Statement::Cast { to, from });
        Some(to)
    }

    /// The part of `value` that fits the descriptor, if such values are followed.
    pub fn cast_described(&mut self, value: Value, descriptor: &str) -> Value {
        let class = self.classes.is_tracked(descriptor).then(|| self.classes.class_described(descriptor))??;
        self.cast(value, class)
    }

    /// Adds to `to` the part of `from` that fits it.
    pub fn assign_fitting(&mut self, to: Value, from: Value) {
        let fitting = to.and_then(|to| self.cast(from, self.type_of(to)));
        self.assign(to, fitting);
    }

    /// Any of the values.
    pub fn union(&mut self, values: &[Value]) -> Value {
        let mut present = values.iter().flatten().copied();
        let first = present.next()?;
        if present.all(|other| other == first) {
            return Some(first);
        }
        let all = Some(self.any_local());
        values.iter().for_each(|&value| self.assign(all, value));
        all
    }

    pub fn load(&mut self, base: Value, field: Field, class: Class) -> Value {
        if self.classes.is_untracked(class) {
            return Some(self.pooled(class));
        }
        let (base, to) = (base?, self.body.local(class));
        self.add(Statement::Load { to, base, field });
        Some(to)
    }

    pub fn store(&mut self, base: Value, field: Field, value: Value, declared: Class) {
        if let (Some(base), Some(from)) = (base, value) {
            self.add(Statement::Store { base, field, from, declared });
        }
    }

    pub fn load_element(&mut self, array: Value) -> Value {
        self.load(array, self.world.elements, self.classes.core.object)
    }

    pub fn store_element(&mut self, array: Value, value: Value, declared: Class) {
        let fillable = value.and_then(|_| self.cast(array, self.classes.core.fillable_array));
        self.store(fillable, self.world.elements, value, declared);
    }

    pub fn read_global(&mut self, global: Global, class: Class) -> Value {
        let to = self.body.local(class);
        self.add(Statement::Assign { to: Place::Local(to), from: Place::Global(global, class) });
        Some(to)
    }

    pub fn write_global(&mut self, global: Global, class: Class, value: Value) {
        if let Some(from) = value {
            self.add(Statement::Assign { to: Place::Global(global, class), from: Place::Local(from) });
        }
    }

    fn variable_type(&self, variable: &Variable) -> Class {
        match variable {
            Variable::Thrown => self.classes.core.throwable,
            Variable::Instances(class) => *class,
            _ => self.classes.core.object,
        }
    }

    pub fn read(&mut self, variable: Variable) -> Value {
        let class = self.variable_type(&variable);
        self.read_global(self.world.global(variable), class)
    }

    pub fn write(&mut self, variable: Variable, value: Value) {
        let class = self.variable_type(&variable);
        let fitting = self.cast(value, class);
        self.write_global(self.world.global(variable), class, fitting);
    }

    /// Reads a declared field, of whichever objects in `base` have it, as an object.
    pub fn get_field(&mut self, base: Value, field: Field) -> Value {
        let declaration = self.classes.field(field);
        let Some(class) = self.tracked_class(declaration.descriptor) else {
            return self.as_object(None, declaration.descriptor);
        };
        if declaration.is_static() {
            return self.read_global(Global(field.0), class);
        }
        let base = self.cast(base, self.classes.field_owner(field));
        self.load(base, field, class)
    }

    /// Stores what fits of `value` in a declared field, of whichever objects in `base` have it.
    pub fn put_field(&mut self, base: Value, field: Field, value: Value) {
        let declaration = self.classes.field(field);
        let Some(class) = self.tracked_class(declaration.descriptor).filter(|_| value.is_some()) else { return };
        let value = self.cast(value, class);
        if declaration.is_static() {
            return self.write_global(Global(field.0), class, value);
        }
        let base = self.cast(base, self.classes.field_owner(field));
        self.store(base, field, value, class);
    }

    /// The class of a descriptor whose values are followed.
    pub fn tracked_class(&self, descriptor: &str) -> Option<Class> {
        self.classes.is_tracked(descriptor).then(|| self.classes.class_described(descriptor))?
    }

    pub fn call(&mut self, target: Target, kind: CallKind, receiver: Value, arguments: &[Value], result: Value) {
        let arguments = self.body.pass(arguments.iter().copied());
        self.body.calls.push(Call { target, kind, receiver, arguments, result, origin: self.origin });
    }

    /// How to call `method` on a receiver whose static type is `declared`.
    pub fn target(&self, method: Method, declared: Class, dispatch: Dispatch) -> Target {
        match dispatch == Dispatch::Virtual && self.classes.method(method).is_virtual() {
            true => Target::Virtual { declared, selector: self.world.selector_of(method) },
            false => Target::Direct(method),
        }
    }

    /// Calls a declared method with whatever fits of `receiver`, and of `argument` for each position.
    /// Returns the result as an object.
    pub fn call_fitting(
        &mut self,
        method: Method,
        dispatch: Dispatch,
        kind: CallKind,
        receiver: Value,
        argument: impl Fn(usize) -> Value,
    ) -> Value {
        let (declaration, owner) = (self.classes.method(method), self.classes.owner(method));
        let receiver = if declaration.is_static() { None } else { self.cast(receiver, owner) };
        if declaration.is_static() {
            self.initialise(owner);
        }
        // A bad descriptor is reported when the callee is lowered.
        let signature = MethodType::parse(declaration.descriptor).unwrap_or_default();
        let arguments: SmallVec<[Value; 4]> =
            signature.parameters.iter().enumerate().map(|(at, kind)| self.cast_described(argument(at), kind)).collect();
        let result = self.tracked_local(signature.result);
        self.call(self.target(method, owner, dispatch), kind, receiver, &arguments, result);
        self.as_object(result, signature.result)
    }

    /// Runs the initialisers that the first use of `class` would, but for those that must have run.
    pub fn initialise(&mut self, class: Class) {
        if self.inside != Some(class) {
            for initialiser in self.classes.initialisers(class) {
                if !self.has_begun(self.classes.owner(initialiser)) {
                    self.call_once(initialiser, CallKind::Initialiser);
                }
            }
        }
    }

    fn has_begun(&self, class: Class) -> bool {
        self.inside.is_some_and(|inside| self.classes.descends(inside, class))
    }

    /// Calls a method that takes nothing, unless the body already does.
    pub fn call_once(&mut self, method: Method, kind: CallKind) {
        if self.called_once.insert(method) {
            self.call(Target::Direct(method), kind, None, &[], None);
        }
    }

    /// Runs a stub that takes and returns nothing.
    pub fn run(&mut self, stub: Stub) {
        self.call_once(self.hidden(stub), CallKind::Reflective);
    }

    pub fn offer(&mut self, subject: Subject, stub: Stub) {
        self.add(Statement::Offer { topic: self.world.topic(subject), callee: self.hidden(stub) });
    }

    /// Offers the stub only once `condition` is called.
    pub fn offer_once(&mut self, condition: Subject, subject: Subject, stub: Stub) {
        self.offer(condition, Stub::Gate(self.world.topic(subject), self.hidden(stub)));
    }

    /// Calls a reflective stub, and adds what it returns to `result`.
    pub fn call_stub(&mut self, stub: Stub, target: Value, argument: Value, result: Value) {
        self.call(Target::Direct(self.hidden(stub)), CallKind::Reflective, None, &[target, argument], result);
    }

    /// Calls the reflective stubs that are offered under a topic, and adds what they return to `result`.
    pub fn call_topic(&mut self, subject: Subject, target: Value, argument: Value, result: Value) {
        self.call(Target::Offered(self.world.topic(subject)), CallKind::Reflective, None, &[target, argument], result);
    }

    /// The constructors through which reflection can make an instance of `class`.
    pub fn constructors(&self, class: Class) -> impl Iterator<Item = Method> + use<'w, 'a> {
        let classes = self.classes;
        let can_make = classes.is_concrete(class) && !classes.info(class).flags.contains(AccessFlags::ENUM);
        classes.overloads(class, "<init>").filter(move |_| can_make)
    }
}
