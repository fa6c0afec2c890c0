//! Which members a reflective lookup asks for.

use super::{Pattern, Stub, Subject};
use crate::jvm::bytecode::{Flow, Op, Operand};
use crate::jvm::classfile::descriptor::{self, MethodType};
use crate::jvm::classfile::{AccessFlags, Declaration};
use crate::jvm::link::Hierarchy;
use crate::program::{Class, Method};

/// How the names of a bean's methods start.
pub const BEAN_PREFIXES: [&str; 5] = ["set", "get", "is", "add", "create"];

/// What sort of member is sought.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Kind {
    /// A method that the class declares.
    Method,
    /// A method that the class declares or inherits, and that is public.
    PublicMethod,
    /// A method that the class declares or inherits.
    AnyMethod,
    /// The accessor of a record's component.
    Accessor,
    Field,
}

/// What is known of a parameter list: maybe its length, and then maybe some of its descriptors.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Parameters(pub Option<Vec<Option<String>>>);

impl Parameters {
    pub fn unknown_types(count: usize) -> Self {
        Self(Some(vec![None; count]))
    }

    /// As many parameters as `array` has elements.
    pub fn of_length(flow: &Flow, array: Operand) -> Self {
        match array.node().map(|node| (flow.nodes[node].op, flow.operands(node))) {
            Some((Op::NewArray(_), &[Operand::Small(length @ 0..)])) => Self::unknown_types(length as usize),
            Some((Op::Cast(_), [Operand::Null])) | None => Self::unknown_types(0),
            _ => Self::default(),
        }
    }

    pub fn is_known(&self) -> bool {
        self.0.is_some()
    }

    pub fn arity(&self) -> Option<usize> {
        self.0.as_ref().map(Vec::len)
    }

    pub fn accepts(&self, descriptor: &str) -> bool {
        let Some(wanted) = &self.0 else { return true };
        let actual = MethodType::parse(descriptor).unwrap_or_default().parameters;
        actual.len() == wanted.len()
            && wanted.iter().zip(actual).all(|(wanted, it)| wanted.as_deref().is_none_or(|wanted| wanted == it))
    }

    /// The descriptor of a class constant.
    pub fn describe(name: &str) -> String {
        if name.starts_with('[') { name.to_owned() } else { format!("L{name};") }
    }

    /// The descriptor that the `TYPE` field of a box stands for.
    pub fn describe_primitive(boxed: &str) -> Option<String> {
        ["Z", "B", "C", "S", "I", "J", "F", "D"]
            .into_iter()
            .find(|it| descriptor::box_of(it) == Some(boxed))
            .map(str::to_owned)
    }
}

/// How many parameters a method has.
pub fn arity(classes: &Hierarchy, method: Method) -> usize {
    MethodType::parse(classes.method(method).descriptor).map_or(0, |signature| signature.parameters.len())
}

/// A reflective lookup, apart from the class that it looks in.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Query {
    pub kind: Kind,
    pub name: Pattern,
    pub parameters: Parameters,
    /// Whether it may look in the class of an object that could not be traced, and that `new` may have made.
    pub on_any_object: bool,
    /// The internal name of an annotation without which the code passes a member over.
    pub annotation: Option<Pattern>,
}

impl Query {
    pub fn new(kind: Kind, name: Pattern) -> Self {
        Self { kind, name, parameters: Parameters::default(), on_any_object: false, annotation: None }
    }

    /// The members that `class` declares and that match, each with the stub that uses it.
    pub fn members<'h, 'a>(&self, classes: &'h Hierarchy<'a>, class: Class) -> Vec<(Stub, &'h Declaration<'a>)> {
        let Some(members) = classes.members(class) else { return Vec::new() };
        let is_sought = |it: &Declaration<'a>| {
            let has = |annotation: &Pattern| members.may_have_annotation(it, |name| annotation.matches(name));
            self.name.matches(it.name) && self.annotation.as_ref().is_none_or(has)
        };
        if self.kind == Kind::Field {
            let fields = classes.fields(class).zip(&members.fields).filter(|(_, field)| is_sought(field));
            let matters = |field: &Declaration| field.is_static() || descriptor::is_reference(field.descriptor);
            return fields.filter(|(_, field)| matters(field)).map(|(id, field)| (Stub::Access(id), field)).collect();
        }
        let matches = |method: &Declaration<'a>| {
            is_sought(method)
                && !method.name.starts_with('<')
                && (self.kind != Kind::PublicMethod || method.is(AccessFlags::PUBLIC))
                && (self.kind != Kind::Accessor || is_accessor(classes, class, method))
                && self.parameters.accepts(method.descriptor)
        };
        let methods = classes.methods(class).zip(&members.methods).filter(|(_, method)| matches(method));
        methods.map(|(id, method)| (Stub::Invoke(id), method)).collect()
    }

    /// Whether nothing is known of the members that it is after.
    pub fn is_blind(&self) -> bool {
        self.name.known() == 0 && self.kind != Kind::Accessor
    }
}

pub fn is_accessor(classes: &Hierarchy, class: Class, method: &Declaration) -> bool {
    let is_field = |descriptor| classes.members_of_owner(class).field(method.name, descriptor).is_some();
    classes.parent(class) == classes.named("java/lang/Record")
        && method.is_virtual()
        && method.descriptor.strip_prefix("()").is_some_and(is_field)
}

/// What must hold of a class before a guess reaches one of its members.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Need {
    pub sign: Sign,
    /// Whether another jar must use the class, unless the guess is made in a jar that knows of the class's own.
    pub acquaintance: bool,
}

/// What shows that reflection may meet a class.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum Sign {
    Nothing,
    Instance,
    Exposure,
}

impl Sign {
    /// The topic that is called once the class shows it.
    pub fn subject(self, class: Class) -> Option<Subject> {
        match self {
            Self::Nothing => None,
            Self::Instance => Some(Subject::Constructed(class)),
            Self::Exposure => Some(Subject::Exposed(class)),
        }
    }
}

impl std::fmt::Display for Need {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:?}{}", self.sign, if self.acquaintance { " and acquaintance" } else { "" })
    }
}

impl std::fmt::Display for Query {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.annotation.iter().try_for_each(|annotation| write!(formatter, "@{annotation} "))?;
        write!(formatter, "{:?} {}{}", self.kind, if self.on_any_object { "of any object " } else { "" }, self.name)?;
        let Some(parameters) = &self.parameters.0 else { return Ok(()) };
        write!(formatter, "({})", parameters.iter().map(|it| it.as_deref().unwrap_or("?")).collect::<String>())
    }
}
