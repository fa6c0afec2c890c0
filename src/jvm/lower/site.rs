//! A call that the models table marks as reflective.

use super::builder::{Builder, Value};
use super::effects::Scope;
use crate::jvm::bytecode::{Op, Operand};
use crate::jvm::made::{Kind, Realm, Relation, Stub, Subject, Suspicion};
use crate::jvm::models::{Operation, Path, Root};
use crate::jvm::reflect::{Classes, Point, Tracer};
use crate::program::GapKind;

/// One operation at one call.
pub struct Site<'s, 'w, 'a> {
    pub builder: &'s mut Builder<'w, 'a>,
    pub tracer: Tracer<'w, 'a>,
    pub point: Point<'a>,
    pub realm: Realm,
    /// The operation's operands, as the table gives them.
    pub operands: &'s [Path],
    scope: &'s Scope,
    /// What the operation returns.
    pub result: Value,
}

impl<'s, 'w, 'a> Site<'s, 'w, 'a> {
    pub fn new(builder: &'s mut Builder<'w, 'a>, point: Point<'a>, scope: &'s Scope, operands: &'s [Path]) -> Self {
        let (tracer, realm) = (Tracer::new(builder.world), Realm::of(builder.classes, point.host));
        Self { result: Some(builder.any_local()), builder, tracer, point, realm, operands, scope }
    }

    pub fn perform(mut self, operation: Operation) -> Value {
        match operation {
            Operation::LoadClass => self.load_class(),
            Operation::Configure => self.configure(),
            Operation::Construct => self.construct(),
            Operation::Allocate => self.allocate(),
            Operation::Services => self.services(),
            Operation::NamedServices => self.named_services(),
            Operation::Bundle => self.bundle(),
            Operation::EnumValues => {
                let classes = self.classes(0);
                self.enum_values(classes);
            }
            Operation::EnumValuesLike => {
                let classes = self.tracer.classes_of_objects(&self.point, &self.operands[0]);
                self.enum_values(classes);
            }
            Operation::FindConstructorHandle => self.find_constructor_handle(),
            Operation::FindMethod => self.find_methods(Kind::Method),
            Operation::FindPublicMethod => self.find_methods(Kind::PublicMethod),
            Operation::FindAnyMethod => self.find_methods(Kind::AnyMethod),
            Operation::FindSpecial => self.find_special(),
            Operation::MakeSpecial => self.make_special(),
            Operation::FindProperties => self.find_properties(),
            Operation::FindAccessors => self.find_accessors(),
            Operation::NestedClasses => self.list_relatives(Relation::Nested),
            Operation::PermittedClasses => self.list_relatives(Relation::Permitted),
            Operation::TypeArguments => self.list_relatives(Relation::TypeArguments),
            Operation::ParameterTypes => self.list_relatives(Relation::Parameters),
            Operation::FieldTypes => self.list_relatives(Relation::FieldTypes),
            Operation::Interfaces => self.list_relatives(Relation::Interfaces),
            Operation::Beans => self.mention_beans(),
            Operation::Manage => self.manage(),
            Operation::FindField => self.find_fields(Subject::Fields(self.realm)),
            Operation::FindFieldHandle => self.find_fields(Subject::Methods(self.realm)),
            Operation::Invoke => self.use_member(Subject::Methods(self.realm)),
            Operation::InvokeHandle => self.invoke_handle(),
            Operation::Access => self.use_member(Subject::Fields(self.realm)),
            Operation::AccessMemory => self.access_memory(),
            Operation::InvokeDefault => {
                let (proxy, arguments) = (self.value(0), self.value(1));
                self.builder.call_topic(Subject::Defaults, proxy, arguments, self.result);
            }
            Operation::Annotations if self.realm == Realm::Program => {
                self.builder.call_stub(Stub::Annotations, None, None, self.result)
            }
            Operation::Proxy => self.proxy(),
            Operation::Serialise => self.serialise(),
            Operation::Deserialise => self.deserialise(),
            Operation::Annotations
            | Operation::Same
            | Operation::Concatenate
            | Operation::ClassOf
            | Operation::FindClass
            | Operation::Narrow
            | Operation::FindConstructor => {}
        }
        self.result
    }

    /// What flows to the operand at `position`.
    pub fn value(&mut self, position: usize) -> Value {
        self.builder.read_path(&self.operands[position], self.scope)
    }

    pub fn operand(&self, position: usize) -> Option<Operand> {
        self.operands[position].operand(&self.point.flow, self.point.node)
    }

    /// Whether the table has `_` at `position`.
    pub fn lacks(&self, position: usize) -> bool {
        self.operands[position].root == Root::Nothing
    }

    /// The classes that the operand at `position` is or names.
    pub fn classes(&mut self, position: usize) -> Classes {
        self.tracer.classes(&self.point, &self.operands[position])
    }

    /// The topic under which what this call finds is offered.
    pub fn own_topic(&self) -> Subject {
        self.point.site()
    }

    /// The realms whose mentions an unknown name may come from.
    pub fn realms(&self) -> &'static [Realm] {
        match self.realm {
            Realm::Jdk => &[Realm::Jdk],
            Realm::Program => &[Realm::Program, Realm::Jdk],
        }
    }

    /// Records that the call's targets are guessed, and what else it might do.
    /// The JDK's own guesses are the same in every run, and no news.
    pub fn report_guess(&mut self, suspicions: impl IntoIterator<Item = Suspicion>) {
        let (Op::Call(_, member), Realm::Program) = (self.point.op(), self.realm) else { return };
        let (subject, mut suspicions) =
            (format!("{}.{}", member.class, member.name), suspicions.into_iter().peekable());
        match suspicions.peek() {
            None => self.builder.gap(GapKind::Reflection, subject),
            Some(_) => suspicions.for_each(|it| self.builder.suspect(GapKind::Reflection, subject.clone(), it)),
        }
    }
}
