//! The objects that reflection returns for annotations.

use super::builder::{Builder, Value};
use crate::jvm::classfile::descriptor::MethodType;
use crate::jvm::classpath::Tier;
use crate::jvm::link::{Purpose, Type};
use crate::jvm::made::Stub;
use crate::program::{Class, Method};

impl Builder<'_, '_> {
    pub(super) fn all_annotations(&mut self) -> Value {
        let classes = self.classes;
        let own = classes.outside_jdk();
        let instances: Vec<Value> = own.map(|class| self.annotation(class)).collect();
        self.parse_enum_elements();
        self.union(&instances)
    }

    /// The JDK looks an annotation's enum constants up when it parses it, whether or not they are asked for.
    fn parse_enum_elements(&mut self) {
        let classes = self.classes;
        let annotations = classes.application().filter(|&class| classes.is_annotation(class));
        let elements = annotations.flat_map(|class| classes.methods(class));
        let types = elements.filter_map(|it| classes.type_of(classes.method(it).descriptor.strip_prefix("()")?)?.base);
        for class in types.filter(|&it| classes.info(it).tier == Tier::Application && classes.is_enum(it)) {
            self.enum_constants(class);
        }
    }

    fn annotation(&mut self, class: Class) -> Value {
        let is_annotation = self.classes.is_annotation(class);
        Some(self.allocate(self.classes.made_for(Purpose::StandIn(class)).filter(|_| is_annotation)?))
    }

    pub(super) fn annotation_element(&mut self, method: Method) {
        let signature = MethodType::parse(self.classes.method(method).descriptor).unwrap_or_default();
        self.declare(Some(self.classes.owner(method)), &signature);
        let Some(Type { base: Some(base), dimensions }) = self.classes.type_of(signature.result) else { return };
        let mut value = match self.classes.descends(base, self.classes.core.enumeration) {
            true => self.enum_constants(base),
            false => self.annotation(base).or_else(|| self.conjure(Type::of(base))),
        };
        if dimensions > 0 {
            let array = Some(self.allocate(self.classes.core.reference_array));
            self.store_element(array, value, base);
            value = array;
        }
        self.assign_fitting(self.body.result, value);
    }

    /// Any constant of the enum.
    pub(super) fn enum_constants(&mut self, class: Class) -> Value {
        let constants = Some(self.body.local(self.classes.core.reference_array));
        self.call_stub(Stub::Values(class), None, None, constants);
        self.load(constants, self.world.elements, class)
    }
}
