//! Lowers the [`Flow`] of a method, node by node.

use std::sync::Arc;

use smallvec::SmallVec;

use super::builder::{Builder, Dispatch, Value};
use crate::jvm::bytecode::{Assumptions, Flow, Invoke, Op, Operand};
use crate::jvm::classfile::descriptor::MethodType;
use crate::jvm::classfile::{AccessFlags, Constant, Decoded, Member};
use crate::jvm::link::{Signature, Type};
use crate::jvm::made::{Realm, Stub, Subject, Suspicion, Variable};
use crate::jvm::models::Placement;
use crate::jvm::reflect::{Point, Tracer};
use crate::program::{CallKind, Class, GapKind, Global, Place, Statement, Target, TypeTest};

/// How far the type of an element or a merge is sought before it counts as `Object`.
const TYPE_DEPTH: usize = 16;

/// A flow that is being lowered.
pub struct Lowering<'b, 'w, 'a> {
    pub builder: &'b mut Builder<'w, 'a>,
    pub flow: &'b Arc<Flow<'a>>,
    /// The class whose constants the flow refers to.
    pub host: Class,
    used: Vec<bool>,
    types: Vec<Option<Type>>,
    locals: Vec<Value>,
}

impl<'a> Builder<'_, 'a> {
    pub(super) fn declared_method(&mut self) -> Decoded<()> {
        let (classes, method) = (self.classes, self.method);
        let (owner, declaration) = (classes.owner(method), classes.method(method));
        let signature = MethodType::parse(declaration.descriptor)?;
        self.declare((!declaration.is_static()).then_some(owner), &signature);
        self.inside = Some(owner);
        match declaration.name {
            "<clinit>" => self.before_initialiser(owner),
            "<init>" => self.on_construction(owner),
            _ => {}
        }
        let is_modelled = self.body_models(&signature);
        let models = &self.world.models;
        let defaults = |op, _| match op {
            Op::Get(member) | Op::Call(_, member) => models.assumed_value(member),
            _ => None,
        };
        let assumptions = classes.in_jdk(owner).then_some::<Assumptions>(&defaults);
        match Flow::assuming(classes.members_of_owner(owner), declaration, assumptions)? {
            Some(flow) => self.lower_flow(flow, owner)?,
            None if declaration.is(AccessFlags::NATIVE) && !is_modelled && self.body.result.is_some() => {
                let returned = classes.type_of(signature.result).filter(|&it| it != Type::of(classes.core.object));
                let made = returned.and_then(|returned| self.conjure(returned));
                self.assign(self.body.result, made);
            }
            // Some jars, made only to compile against, have had their code taken out.
            None if !declaration.is(AccessFlags::NATIVE | AccessFlags::ABSTRACT) => {
                self.gap(GapKind::MissingMember, classes.method_name(method));
            }
            None => {}
        }
        Ok(())
    }

    fn before_initialiser(&mut self, class: Class) {
        for initialiser in self.classes.inherited_initialisers(class) {
            self.call_once(initialiser, CallKind::Initialiser);
        }
        if self.classes.is_enum(class) {
            self.offer(Subject::Enums(Realm::of(self.classes, class)), Stub::Values(class));
        }
    }

    /// What the runtime may do to any object that a constructor of `class` has run on.
    fn on_construction(&mut self, class: Class) {
        if class != self.classes.core.object
            && let Some(finalizer) = self.classes.declared_method(class, "finalize", "()V")
            && self.classes.method(finalizer).is_virtual()
        {
            self.call_fitting(finalizer, Dispatch::Virtual, CallKind::Runtime, self.body.this, |_| None);
        }
        self.register_serialisable(class, self.body.this);
        self.note_instance(class);
        if self.classes.info(class).is_incomplete {
            for missing in self.classes.direct_supertypes(class).filter(|&above| !self.classes.has_file(above)) {
                self.suspect(GapKind::MissingClass, self.classes.class_name(missing), Suspicion::CallsBack(class));
            }
        }
    }

    pub(super) fn lower_flow(&mut self, flow: Flow<'a>, host: Class) -> Decoded<()> {
        let (count, used, flow) = (flow.nodes.len(), flow.used(), &Arc::new(flow));
        let mut lowering =
            Lowering { builder: self, flow, host, used, types: vec![None; count], locals: vec![None; count] };
        (0..count).try_for_each(|node| lowering.lower_node(node))
    }
}

impl<'a> Lowering<'_, '_, 'a> {
    /// The static type of a node's value.
    fn node_type(&mut self, node: usize, depth: usize) -> Type {
        let classes = self.builder.classes;
        let object = Type::of(classes.core.object);
        if let Some(known) = self.types[node].or((depth > TYPE_DEPTH).then_some(object)) {
            return known;
        }
        self.types[node] = Some(object);
        let (flow, described) = (self.flow, |descriptor| classes.type_of(descriptor));
        let mut operand_types = flow.operands(node).iter().filter_map(|it| Some(self.node_type(it.node()?, depth + 1)));
        let found = match flow.nodes[node].op {
            Op::Merge => operand_types.next().filter(|&first| operand_types.all(|other| other == first)),
            Op::GetElement => operand_types.next().and_then(Type::element),
            Op::This => self.builder.body.this.map(|this| Type::of(self.builder.body.locals[this.index()])),
            Op::Caught(name) => {
                Some(Type::of(name.and_then(|name| classes.named(name)).unwrap_or(classes.core.throwable)))
            }
            Op::NewArray(element) => Some(classes.type_named(element).array()),
            Op::New(name) | Op::NewArrayOfType(name) | Op::Cast(name) => Some(classes.type_named(name)),
            other => other.descriptor().and_then(described),
        };
        *self.types[node].insert(found.unwrap_or(object))
    }

    pub fn point(&self, node: usize) -> Point<'a> {
        Point::new(self.builder.method, self.host, self.flow, node)
    }

    pub fn operand_type(&mut self, operand: Operand) -> Option<Type> {
        Some(self.node_type(operand.node()?, 0))
    }

    pub fn value(&mut self, operand: Operand) -> Value {
        let node = operand.node()?;
        if self.locals[node].is_none() {
            let class = self.builder.classes.class_of(self.node_type(node, 0));
            let is_untracked = self.builder.classes.is_untracked(class);
            self.locals[node] =
                Some(if is_untracked { self.builder.pooled(class) } else { self.builder.body.local(class) });
        }
        self.locals[node]
    }

    /// The local that a node must fill, unless nothing reads it or its type says what it holds.
    pub fn output(&mut self, node: usize) -> Value {
        let classes = self.builder.classes;
        let is_wanted = self.used[node] && !classes.is_untracked(classes.class_of(self.node_type(node, 0)));
        is_wanted.then(|| self.value(Operand::Node(node as u32)))?
    }

    /// Makes `value`, which is of the node's type, what the node produces.
    pub fn produce(&mut self, node: usize, value: Value) {
        match self.locals[node] {
            // A use earlier in a loop has given the node a local already.
            Some(local) => self.builder.assign(Some(local), value),
            None => self.locals[node] = value,
        }
    }

    fn lower_node(&mut self, node: usize) -> Decoded<()> {
        let (flow, classes) = (self.flow, self.builder.classes);
        let (op, operands) = (flow.nodes[node].op, flow.operands(node));
        self.builder.origin = flow.nodes[node].origin;
        match op {
            Op::This => self.produce(node, self.builder.body.this),
            Op::Parameter(position, _) => self.produce(node, self.builder.body.parameters[position]),
            Op::Captured(position, _) => self.captured(node, position),
            Op::Caught(_) => {
                if let Some(to) = self.output(node)
                    && let Some(from) = self.builder.read(Variable::Thrown)
                {
                    self.builder.add(Statement::Cast { to, from });
                }
            }
            Op::Merge => {
                if let to @ Some(_) = self.output(node) {
                    for &source in operands {
                        let from = self.value(source);
                        self.builder.assign(to, from);
                    }
                }
            }
            Op::Constant(constant) => self.constant(node, constant),
            Op::New(name) => {
                if let Some(class) = self.class_named(name).filter(|&class| classes.has_file(class)) {
                    self.builder.initialise(class);
                    self.builder.note_adoption(self.host, class);
                    let object = self.builder.allocate(class);
                    self.produce(node, Some(object));
                }
            }
            Op::NewArray(_) | Op::NewArrayOfType(_) => self.new_array(node, operands),
            Op::Get(field) => self.access_field(node, field, operands.first().copied(), None),
            Op::Put(field) => {
                self.access_field(node, field, operands.iter().rev().nth(1).copied(), operands.last().copied())
            }
            Op::GetElement => {
                if let Some(to) = self.output(node)
                    && let Some(base) = self.value(operands[0])
                {
                    self.builder.add(Statement::Load { to, base, field: self.builder.world.elements });
                }
            }
            Op::PutElement => {
                let element = self.operand_type(operands[0]).and_then(Type::element);
                let declared = element.map_or(classes.core.object, |element| classes.class_of(element));
                let (array, value) = (self.value(operands[0]), self.value(operands[1]));
                self.builder.store_element(array, value, declared);
            }
            Op::Cast(_) => {
                if let Some(to) = self.output(node)
                    && let Some(from) = self.value(operands[0])
                {
                    self.builder.add(Statement::Cast { to, from });
                }
            }
            Op::InstanceOf(name) => self.test(operands[0], name, false),
            Op::Call(invoke, member) => self.call(node, invoke, member)?,
            Op::Dynamic(index, _) => self.dynamic_call(node, index)?,
            Op::Return => {
                let value = self.builder.body.result.and_then(|_| self.value(operands[0]));
                self.builder.assign(self.builder.body.result, value);
            }
            Op::Throw => {
                if operands[0].node().is_some_and(|thrown| !matches!(flow.nodes[thrown].op, Op::Caught(_))) {
                    let value = self.value(operands[0]);
                    self.builder.write(Variable::Thrown, value);
                }
            }
        }
        Ok(())
    }

    /// Records a test of a value's class, unless the analyses do not follow that value or know that class.
    pub(super) fn test(&mut self, operand: Operand, name: &str, is_arm: bool) {
        let classes = self.builder.classes;
        let is_followed = self.operand_type(operand).is_some_and(|it| !classes.is_untracked(classes.class_of(it)));
        if let Some(class) = classes.defined(name).filter(|&class| is_followed && !classes.is_untracked(class)) {
            // A guard may pass a value on to the next arm, so each is a case of its own.
            let (subject, case) = (self.value(operand), is_arm.then_some(self.builder.body.tests.len() as u32));
            self.builder.body.tests.push(TypeTest { subject, class, case, origin: self.builder.origin });
        }
    }

    fn class_named(&mut self, name: &str) -> Option<Class> {
        let classes = self.builder.classes;
        let class = if name.starts_with('[') { Some(classes.core.object) } else { classes.named(name) };
        if !class.is_some_and(|class| classes.has_file(class)) {
            self.builder.gap(GapKind::MissingClass, name.to_owned());
        }
        class
    }

    fn missing_member(&mut self, class: Class, member: Member) {
        if !self.builder.classes.info(class).is_incomplete {
            self.builder.gap(GapKind::MissingMember, format!("{}.{}:{}", member.class, member.name, member.descriptor));
        }
    }

    fn constant(&mut self, node: usize, constant: Constant<'a>) {
        match constant {
            Constant::String(text) => self.mention_text_at(node, text),
            Constant::Class(_) if Tracer::new(self.builder.world).is_idle(&self.point(node)) => {}
            Constant::Class(name) => self.builder.mention_literal(name, self.host),
            _ => {
                let value = self.builder.load_constant(self.host, constant);
                self.produce(node, value);
            }
        }
    }

    fn new_array(&mut self, node: usize, lengths: &[Operand]) {
        let classes = self.builder.classes;
        let mut level = self.node_type(node, 0);
        if lengths.first() == Some(&Operand::Small(0)) {
            let empty = self.builder.pooled(classes.class_of(level));
            return self.produce(node, Some(empty));
        }
        let mut array = self.builder.allocate(classes.class_of(level));
        self.produce(node, Some(array));
        for _ in 1..lengths.len() {
            let Some(inner) = level.element().filter(|inner| inner.dimensions > 0) else { break };
            let element = self.builder.allocate(classes.class_of(inner));
            self.builder.store_element(Some(array), Some(element), classes.class_of(inner));
            (level, array) = (inner, element);
        }
    }

    fn access_field(&mut self, node: usize, member: Member, base: Option<Operand>, stored: Option<Operand>) {
        let classes = self.builder.classes;
        let is_tracked = classes.is_tracked(member.descriptor) && (stored.is_some() || self.used[node]);
        if base.is_some() && !is_tracked {
            return;
        }
        let Some(class) = self.class_named(member.class) else { return };
        let Some(field) = classes.resolve_field(class, member.name, member.descriptor) else {
            return self.missing_member(class, member);
        };
        if base.is_none() {
            self.builder.initialise(classes.field_owner(field));
        }
        let Some(declared) = classes.class_described(member.descriptor).filter(|_| is_tracked) else { return };
        let Some(local) = (match stored {
            Some(stored) => self.value(stored),
            None => self.output(node),
        }) else {
            return;
        };
        let (global, place) = (Place::Global(Global(field.0), declared), Place::Local(local));
        let statement = match (base.map(|base| self.value(base)), stored) {
            (None, None) => Statement::Assign { to: place, from: global },
            (None, Some(_)) => Statement::Assign { to: global, from: place },
            (Some(Some(base)), None) => Statement::Load { to: local, base, field },
            (Some(Some(base)), Some(_)) => Statement::Store { base, field, from: local, declared },
            (Some(None), _) => return,
        };
        self.builder.add(statement);
    }

    fn call(&mut self, node: usize, invoke: Invoke, member: Member<'a>) -> Decoded<()> {
        let (world, classes) = (self.builder.world, self.builder.classes);
        let Some(class) = self.class_named(member.class) else { return Ok(()) };
        if !classes.in_jdk(self.host) {
            self.builder.note_use(class, member.name);
        }
        let declared =
            if member.class.starts_with('[') { classes.class_of(classes.type_named(member.class)) } else { class };
        let resolved = match invoke {
            Invoke::Special => classes.resolve_special(self.host, class, member.name, member.descriptor),
            _ => classes.resolve_method(class, member.name, member.descriptor),
        };
        let target = match (resolved, invoke) {
            (Some(method), Invoke::Virtual) => self.builder.target(method, declared, Dispatch::Virtual),
            (Some(method), _) => Target::Direct(method),
            // A missing supertype may declare it, and classes that are present override it.
            (None, Invoke::Virtual) if classes.info(class).is_incomplete => {
                let selector =
                    world.selector(Signature { name: member.name, descriptor: member.descriptor, package: None });
                Target::Virtual { declared, selector }
            }
            (None, _) => {
                self.missing_member(class, member);
                return Ok(());
            }
        };
        if let (Some(method), Invoke::Static) = (resolved, invoke) {
            self.builder.initialise(classes.owner(method));
        }

        let mut is_bypassed = false;
        for row in
            resolved.into_iter().flat_map(|method| world.rows(method)).filter(|row| row.placement != Placement::In)
        {
            is_bypassed |= row.placement == Placement::Around;
            self.site_models(node, row);
        }
        // A signature-polymorphic method declares other parameters than the call passes.
        is_bypassed |= resolved.is_some_and(|method| classes.method(method).descriptor != member.descriptor);

        let (receiver, operands) = self.flow.receiver_and_arguments(node);
        let receiver = receiver.and_then(|receiver| self.value(receiver));
        let signature = MethodType::parse(member.descriptor)?;
        let arguments: SmallVec<[Value; 6]> = (signature.parameters.iter().zip(operands))
            .map(|(kind, &operand)| (!is_bypassed && classes.is_tracked(kind)).then(|| self.value(operand))?)
            .collect();
        let result = if is_bypassed { None } else { self.output(node) };
        self.builder.call(target, CallKind::Written, receiver, &arguments, result);
        Ok(())
    }
}
