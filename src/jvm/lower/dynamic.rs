//! `invokedynamic` and dynamic constants: lambdas, string concatenation, records, switches and the rest.

use super::builder::{Builder, Dispatch, Value};
use super::method::Lowering;
use crate::jvm::bytecode::{Flow, Invoke, Op, Operand};
use crate::jvm::classfile::descriptor::{self, MethodType};
use crate::jvm::classfile::{Bootstrap, Constant, Decoded, Handle, Member, MethodKind};
use crate::jvm::link::{Kind, Purpose};
use crate::jvm::made::{Realm, Stub, Subject, Variable};
use crate::program::{CallKind, Class, GapKind, Origin, Statement};

impl<'a> Lowering<'_, '_, 'a> {
    pub(super) fn dynamic_call(&mut self, node: usize, index: u16) -> Decoded<()> {
        let classes = self.builder.classes;
        if let Some(lambda) = classes.made_for(Purpose::Lambda(self.host, index)) {
            return self.make_lambda(node, lambda);
        }
        let site = classes.members_of_owner(self.host).pool.bootstrap(index)?;
        let operands: Vec<Value> = self.flow.operands(node).iter().map(|&operand| self.value(operand)).collect();
        let (result, builder, realm) = (self.output(node), &mut *self.builder, Realm::of(classes, self.host));
        match site.method.member.class {
            "java/lang/invoke/StringConcatFactory" => {
                for (&operand, kind) in operands.iter().zip(MethodType::parse(site.descriptor)?.parameters) {
                    builder.call_object_method("toString", operand, kind, None);
                }
                for argument in site.arguments {
                    if let Constant::String(recipe) = argument {
                        recipe.split(['\u{1}', '\u{2}']).for_each(|text| self.mention_text_at(node, text));
                    }
                }
            }
            "java/lang/runtime/ObjectMethods" => builder.record_method(&site, &operands),
            "java/lang/runtime/SwitchBootstraps" => {
                builder.switch_labels(self.host, &site)?;
                for label in &site.arguments {
                    if let (Constant::Class(name), Some(&subject)) = (label, self.flow.operands(node).first()) {
                        self.test(subject, name, true);
                    }
                }
            }
            _ => {
                builder.gap(GapKind::Bootstrap, format!("{}.{}", site.method.member.class, site.method.member.name));
                builder.run_bootstrap(self.host, &site);
                // It may link the site to any handle that it was given or has looked up.
                let (arguments, returned) = (builder.union(&operands), Some(builder.any_local()));
                builder.call_topic(Subject::Methods(realm), arguments, arguments, returned);
                builder.assign_fitting(result, returned);
            }
        }
        Ok(())
    }

    fn make_lambda(&mut self, node: usize, lambda: Class) -> Decoded<()> {
        let classes = self.builder.classes;
        let Kind::Lambda(_, site) = &classes.info(lambda).kind else { return Ok(()) };
        self.builder.initialise(lambda);
        let object = Some(self.builder.allocate(lambda));
        self.produce(node, object);
        let captures = MethodType::parse(site.captures)?.parameters;
        for (position, (kind, &operand)) in captures.into_iter().zip(self.flow.operands(node)).enumerate() {
            if let Some(declared) = self.builder.tracked_class(kind) {
                let (field, value) =
                    (self.builder.world.field(Variable::Captured(lambda, position)), self.value(operand));
                self.builder.store(object, field, value, declared);
            }
        }
        if let Some(reviver) = classes.overloads(self.host, "$deserializeLambda$").next()
            && classes.info(lambda).is_serialisable
        {
            self.builder.offer(Subject::Readers(Realm::of(classes, self.host)), Stub::Invoke(reviver));
        }
        Ok(())
    }

    pub(super) fn captured(&mut self, node: usize, position: usize) {
        if let (Some(to), Some(base)) = (self.output(node), self.builder.body.this) {
            let field = self.builder.world.field(Variable::Captured(self.builder.body.locals[base.index()], position));
            self.builder.add(Statement::Load { to, base, field });
        }
    }
}

impl<'a> Builder<'_, 'a> {
    /// The method of a lambda class. It is written as a flow, so that `Class::forName` is modelled like a call.
    pub(super) fn lambda_method(&mut self, lambda: Class, position: usize) -> Decoded<()> {
        let Kind::Lambda(host, site) = &self.classes.info(lambda).kind else { return Ok(()) };
        let signature = MethodType::parse(site.descriptors[position])?;
        self.declare(Some(lambda), &signature);
        self.inside = Some(*host);

        let Handle { kind, member } = site.implementation;
        let callee = MethodType::parse(member.descriptor)?;
        let mut flow = Flow::default();
        let captured = MethodType::parse(site.captures)?
            .parameters
            .into_iter()
            .enumerate()
            .map(|(at, it)| (Op::Captured(at, it), it));
        let passed = signature.parameters.iter().enumerate().map(|(at, &it)| (Op::Parameter(at, it), it));
        let inputs: Vec<_> =
            captured.chain(passed).map(|(op, kind)| (produce(&mut flow, op, &[], kind), kind)).collect();

        let mut inputs = inputs.into_iter();
        let mut operands = Vec::new();
        match kind {
            MethodKind::InvokeStatic => {}
            MethodKind::NewInvokeSpecial => operands.push(produce(&mut flow, Op::New(member.class), &[], "L")),
            _ => {
                let (receiver, _) = inputs.next().ok_or("a method reference has no receiver")?;
                operands.push(produce(&mut flow, Op::Cast(member.class), &[receiver], "L"));
            }
        }
        if inputs.len() != callee.parameters.len() {
            return Err("a lambda's implementation has the wrong number of parameters".into());
        }
        for ((input, from), to) in inputs.zip(&callee.parameters) {
            operands.push(self.convert(&mut flow, input, from, to));
        }
        let invoke = match kind {
            MethodKind::InvokeStatic => Invoke::Static,
            MethodKind::InvokeSpecial | MethodKind::NewInvokeSpecial => Invoke::Special,
            _ => Invoke::Virtual,
        };
        let returned = produce(&mut flow, Op::Call(invoke, member), &operands, callee.result);
        if descriptor::is_reference(signature.result) {
            let result = match kind {
                MethodKind::NewInvokeSpecial => operands[0],
                _ => self.convert(&mut flow, returned, callee.result, signature.result),
            };
            flow.push(Op::Return, &[result], Origin::default());
        }
        self.lower_flow(flow, *host)
    }

    /// Casts or boxes, as a lambda class does between the interface and the implementation.
    fn convert(&self, flow: &mut Flow<'a>, value: Operand, from: &'a str, to: &'a str) -> Operand {
        if from == to || !descriptor::is_reference(to) {
            return value;
        }
        match descriptor::box_of(from) {
            Some(class) => {
                let descriptor = self.classes.strings.keep(format!("({from})L{class};"));
                produce(flow, Op::Call(Invoke::Static, Member { class, name: "valueOf", descriptor }), &[value], to)
            }
            None if to == "Ljava/lang/Object;" => value,
            None => produce(flow, Op::Cast(descriptor::class_name(to).unwrap_or(to)), &[value], to),
        }
    }

    /// Calls `toString`, `hashCode` or `equals` on a value of the given descriptor.
    fn call_object_method(&mut self, name: &str, receiver: Value, descriptor: &str, argument: Value) {
        let classes = self.classes;
        let Some(declared) = classes.class_described(descriptor).filter(|&class| class != classes.core.string) else {
            return;
        };
        for method in classes.overloads(classes.core.object, name) {
            let arguments = if name == "equals" { &[argument][..] } else { &[] };
            self.call(self.target(method, declared, Dispatch::Virtual), CallKind::Runtime, receiver, arguments, None);
        }
    }

    /// A record's `toString`, `hashCode` or `equals` calls the same method on each component.
    fn record_method(&mut self, site: &Bootstrap, operands: &[Value]) {
        for argument in &site.arguments {
            if let Constant::Handle(Handle { member, .. }) = argument
                && descriptor::is_reference(member.descriptor)
                && let Some(field) = self
                    .classes
                    .named(member.class)
                    .and_then(|it| self.classes.resolve_field(it, member.name, member.descriptor))
            {
                let [own, other] = [0, 1].map(|at| operands.get(at).and_then(|&record| self.get_field(record, field)));
                self.call_object_method(site.name, own, member.descriptor, other);
            }
        }
    }

    /// A pattern switch resolves its labels that are enum constants through `values()`.
    fn switch_labels(&mut self, host: Class, site: &Bootstrap<'a>) -> Decoded<()> {
        let switched =
            MethodType::parse(site.descriptor)?.parameters.first().and_then(|it| self.classes.class_described(it));
        if let Some(class) = switched.filter(|_| site.method.member.name == "enumSwitch") {
            self.call_stub(Stub::Values(class), None, None, None);
        }
        for &label in &site.arguments {
            if matches!(label, Constant::Dynamic { .. }) {
                self.load_constant(host, label);
                self.call_topic(Subject::Enums(Realm::of(self.classes, host)), None, None, None);
            }
        }
        Ok(())
    }

    pub(super) fn load_constant(&mut self, host: Class, constant: Constant<'a>) -> Value {
        let realm = Realm::of(self.classes, host);
        match constant {
            Constant::Integer(_) => return self.as_object(None, "I"),
            Constant::Number(kind) => return self.as_object(None, kind),
            Constant::String(text) => self.mention_text(text, host),
            Constant::Class(name) => self.mention_literal(name, host),
            Constant::MethodType(_) => {}
            Constant::Handle(handle) => {
                if let Some(stub) = self.handle_stub(handle) {
                    self.offer(Subject::Methods(realm), stub);
                }
                return self.classes.defined("java/lang/invoke/DirectMethodHandle").map(|class| self.pooled(class));
            }
            Constant::Dynamic { index, descriptor } => {
                let computed = Some(self.any_local());
                let stub = self.hidden(Stub::Constant(host, index));
                self.call(crate::program::Target::Direct(stub), CallKind::Runtime, None, &[], computed);
                let fitting = self.cast_described(computed, descriptor);
                return self.as_object(fitting, descriptor);
            }
        }
        self.conjure(self.classes.type_of(Op::Constant(constant).descriptor()?)?)
    }

    /// What invoking a method handle constant does.
    fn handle_stub(&self, Handle { kind, member }: Handle) -> Option<Stub> {
        let class = self.classes.named(member.class)?;
        let method = || self.classes.resolve_method(class, member.name, member.descriptor);
        match kind {
            MethodKind::NewInvokeSpecial => method().map(Stub::Construct),
            MethodKind::InvokeSpecial => method().map(Stub::InvokeExactly),
            MethodKind::InvokeStatic | MethodKind::InvokeVirtual | MethodKind::InvokeInterface => {
                method().map(Stub::Invoke)
            }
            _ => self.classes.resolve_field(class, member.name, member.descriptor).map(Stub::Access),
        }
    }

    /// Calls a bootstrap method as the JVM does, and returns its result.
    fn run_bootstrap(&mut self, host: Class, site: &Bootstrap<'a>) -> Value {
        let mut values: Vec<Value> =
            site.arguments.iter().map(|&constant| self.load_constant(host, constant)).collect();
        let constants = self.union(&values);
        let rest = Some(self.allocate(self.classes.core.reference_array));
        self.store_element(rest, constants, self.classes.core.object);
        values.push(rest);
        for name in ["java/lang/invoke/MethodHandles$Lookup", "java/lang/invoke/MethodType"] {
            values.push(self.conjure(self.classes.type_named(name)));
        }
        let (arguments, result) = (self.union(&values), Some(self.any_local()));
        let stub = self.hidden(self.handle_stub(site.method)?);
        self.call(crate::program::Target::Direct(stub), CallKind::Runtime, None, &[None, arguments], result);
        result
    }

    pub(super) fn dynamic_constant(&mut self, host: Class, index: u16) -> Decoded<()> {
        let site = self.classes.members_of_owner(host).pool.bootstrap(index)?;
        let result = Some(self.any_local());
        self.body.result = result;
        if site.method.member.class != "java/lang/invoke/ConstantBootstraps" {
            let computed = self.run_bootstrap(host, &site);
            self.assign(result, computed);
            return Ok(());
        }
        let own_type = descriptor::class_name(site.descriptor).unwrap_or_default();
        match (site.method.member.name, &site.arguments[..]) {
            ("invoke", [Constant::Handle(handle), rest @ ..]) => {
                let values: Vec<Value> = rest.iter().map(|&constant| self.load_constant(host, constant)).collect();
                let arguments = self.union(&values);
                self.handle_stub(*handle)
                    .into_iter()
                    .for_each(|stub| self.call_stub(stub, arguments, arguments, result));
            }
            ("getStaticFinal" | "enumConstant", arguments) => {
                let class = if let [Constant::Class(class)] = arguments { class } else { own_type };
                let member = Member { class, name: site.name, descriptor: site.descriptor };
                let getter = self.handle_stub(Handle { kind: MethodKind::GetStatic, member });
                getter.into_iter().for_each(|stub| self.call_stub(stub, None, None, result));
            }
            _ => {
                let computed = self.run_bootstrap(host, &site);
                self.assign(result, computed);
            }
        }
        Ok(())
    }
}

/// Adds a node whose value has the given descriptor.
fn produce<'a>(flow: &mut Flow<'a>, op: Op<'a>, operands: &[Operand], descriptor: &str) -> Operand {
    let value = flow.push(op, operands, Origin::default());
    if descriptor::is_reference(descriptor) { value } else { Operand::Primitive }
}
