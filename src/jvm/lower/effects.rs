//! Carries out the rows of the models table.

use super::builder::{Builder, Dispatch, Value};
use super::method::Lowering;
use super::site::Site;
use crate::jvm::classfile::descriptor::MethodType;
use crate::jvm::made::{Stub, Subject, Variable};
use crate::jvm::models::{self, Effect, Methods, Path, Placement, Root, Row, Step};
use crate::program::{CallKind, Class, Field, GapKind, Method};

/// What the names in a row stand for.
#[derive(Default)]
pub struct Scope {
    /// The class whose method is modelled.
    class: Option<Class>,
    this: Value,
    arguments: Vec<Value>,
    result: Value,
}

impl Lowering<'_, '_, '_> {
    pub(super) fn site_models(&mut self, node: usize, row: &Row) {
        let (world, flow) = (self.builder.world, self.flow);
        let is_trusted = || world.models.trusts(world.classes.info(self.host).name);
        let acts = |effect: &&Effect| match effect.value {
            models::Value::Reflect(operation, _) => !operation.only_describes() && !is_trusted(),
            _ => true,
        };
        let effects: smallvec::SmallVec<[&Effect; 2]> = row.effects.iter().filter(acts).collect();
        if effects.is_empty() {
            return;
        }
        let (receiver, arguments) = flow.receiver_and_arguments(node);
        let scope = Scope {
            class: world.classes.named(&row.methods.class),
            this: receiver.and_then(|receiver| self.value(receiver)),
            arguments: arguments.iter().map(|&argument| self.value(argument)).collect(),
            result: self.output(node),
        };
        for effect in effects {
            let value = match &effect.value {
                models::Value::Reflect(operation, operands) => {
                    let point = self.point(node);
                    Site::new(self.builder, point, &scope, operands).perform(*operation)
                }
                _ => self.builder.compute(effect, &scope),
            };
            self.builder.deliver(effect, value, &scope);
        }
    }
}

impl Builder<'_, '_> {
    /// Adds the effects that the table puts in this method's body, and says whether there are any.
    pub(super) fn body_models(&mut self, signature: &MethodType) -> bool {
        let mut rows = self.world.rows(self.method).filter(|row| row.placement == Placement::In).peekable();
        if rows.peek().is_none() {
            return false;
        }
        let parameters = self.body.parameters.clone().into_iter().zip(&signature.parameters);
        let scope = Scope {
            class: Some(self.classes.owner(self.method)),
            this: self.body.this,
            arguments: parameters.map(|(local, kind)| local.or_else(|| self.untracked(kind))).collect(),
            result: self.body.result,
        };
        rows.for_each(|row| self.apply(&row.effects, &scope));
        true
    }

    pub(super) fn apply(&mut self, effects: &[Effect], scope: &Scope) {
        for effect in effects {
            let value = self.compute(effect, scope);
            self.deliver(effect, value, scope);
        }
    }

    fn compute(&mut self, effect: &Effect, scope: &Scope) -> Value {
        match &effect.value {
            models::Value::Path(path) => self.read_path(path, scope),
            models::Value::New(name) if name.starts_with('[') => {
                Some(self.allocate(self.classes.class_of(self.classes.type_named(name))))
            }
            models::Value::New(name) => {
                let class = self.modelled_class(name, effect)?;
                self.initialise(class);
                Some(self.allocate(class))
            }
            models::Value::PlugIn(name) => {
                let (class, result) = (self.modelled_class(name, effect)?, Some(self.any_local()));
                self.call_stub(Stub::ConstructOwn(class, Some(0)), None, None, result);
                result
            }
            models::Value::Call(methods, operands) => self.call_modelled(methods, operands, effect, scope),
            models::Value::Reflect(..) => unreachable!("the table's parser allows these only at call sites"),
        }
    }

    fn modelled_class(&mut self, name: &str, effect: &Effect) -> Option<Class> {
        let class = self.classes.defined(name);
        if class.is_none() && effect.is_users {
            self.gap(GapKind::MissingClass, name.to_owned());
        }
        class
    }

    fn call_modelled(&mut self, methods: &Methods, operands: &[Path], effect: &Effect, scope: &Scope) -> Value {
        let (classes, class) = (self.classes, self.modelled_class(&methods.class, effect)?);
        let values: Vec<Value> = operands.iter().map(|operand| self.read_path(operand, scope)).collect();
        let mut results = Vec::new();
        for method in classes.methods(class).filter(|&method| methods.matches(classes.method(method))) {
            let skipped = usize::from(!classes.method(method).is_static());
            let argument = |position: usize| values.get(position + skipped).copied().flatten();
            let receiver = values.first().copied().flatten();
            results.push(self.call_fitting(method, Dispatch::Virtual, CallKind::Runtime, receiver, argument));
            if classes.method(method).is_static() {
                results.push(self.call_hiders(method, &values));
            }
        }
        if results.is_empty() && effect.is_users {
            self.gap(GapKind::MissingMember, methods.to_string());
        }
        self.union(&results)
    }

    /// Calls the static methods that hide `method`, each once its class is exposed.
    fn call_hiders(&mut self, method: Method, arguments: &[Value]) -> Value {
        let (classes, declaration) = (self.classes, self.classes.method(method));
        let below = classes.subtypes(classes.owner(method)).into_iter();
        let hiders = below.filter_map(|class| classes.declared_method(class, declaration.name, declaration.descriptor));
        let hiders: Vec<_> = hiders.filter(|&it| it != method).collect();
        if hiders.is_empty() {
            return None;
        }
        let topic = Subject::Site(method, u32::MAX);
        for hider in hiders {
            self.offer_once(Subject::Exposed(classes.owner(hider)), topic.clone(), Stub::Invoke(hider));
        }
        let (argument, result) = (self.union(arguments), Some(self.any_local()));
        self.call_topic(topic, None, argument, result);
        result
    }

    fn field_named(&self, class: Option<Class>, name: &str) -> Option<Field> {
        let mut fields = self.classes.ancestors(class?).flat_map(|ancestor| self.classes.fields(ancestor));
        fields.find(|&field| self.classes.field(field).name == name)
    }

    pub(super) fn read_path(&mut self, path: &Path, scope: &Scope) -> Value {
        self.follow(&path.root, &path.steps, scope)
    }

    fn follow(&mut self, root: &Root, steps: &[Step], scope: &Scope) -> Value {
        let start = match root {
            Root::Nothing => None,
            Root::This => scope.this,
            Root::Argument(position) => *scope.arguments.get(*position)?,
            Root::FromLast(distance) => *scope.arguments.iter().rev().nth(*distance)?,
            Root::Arguments => self.union(&scope.arguments),
            Root::Result => scope.result,
            Root::Shared(name) => self.read(shared(name)),
            Root::Static { class, field } => {
                self.get_field(None, self.field_named(self.classes.defined(class), field)?)
            }
            Root::Any(paths) => {
                let values: Vec<Value> = paths.iter().map(|path| self.read_path(path, scope)).collect();
                self.union(&values)
            }
        };
        steps.iter().fold(start, |base, step| match step {
            Step::Elements => self.load_element(base),
            Step::Field(name) => self.get_field(base, self.field_named(scope.class, name)?),
        })
    }

    fn deliver(&mut self, effect: &Effect, value: Value, scope: &Scope) {
        let (Some(Path { root, steps }), Some(_)) = (&effect.target, value) else { return };
        match (steps.split_last(), root) {
            (Some((last, steps)), _) => {
                let base = self.follow(root, steps, scope);
                match last {
                    Step::Elements => self.store_element(base, value, self.classes.core.object),
                    Step::Field(name) => self.put_named(base, scope.class, name, value),
                }
            }
            (None, Root::Shared(name)) => self.write(shared(name), value),
            (None, Root::Static { class, field }) => self.put_named(None, self.classes.defined(class), field, value),
            (None, _) => self.assign_fitting(scope.result, value),
        }
    }

    fn put_named(&mut self, base: Value, class: Option<Class>, name: &str, value: Value) {
        if let Some(field) = self.field_named(class, name) {
            self.put_field(base, field, value);
        }
    }
}

fn shared(name: &str) -> Variable {
    if name == "$thrown" { Variable::Thrown } else { Variable::Shared(name.to_owned()) }
}
