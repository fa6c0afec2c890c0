//! The table that says what natives, the VM and reflection do unseen. `docs/jvm.md` has its format.

mod parse;

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bytecode::{Flow, Operand};
use super::classfile::{Declaration, Member, starts_with};
use crate::{Error, Result};

const SHIPPED: [(&str, &str); 4] = [
    ("models/defaults.txt", include_str!("../../../models/defaults.txt")),
    ("models/optional.txt", include_str!("../../../models/optional.txt")),
    ("models/runtime.txt", include_str!("../../../models/runtime.txt")),
    ("models/reflection.txt", include_str!("../../../models/reflection.txt")),
];

/// Where a row's effects happen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// In the method's body, besides what its bytecode does.
    In,
    /// At each call of the method, besides the call.
    At,
    /// At each call of the method, which then takes no arguments and returns nothing itself.
    Around,
}

/// Some methods of one class.
#[derive(Debug, Clone)]
pub struct Methods {
    pub class: String,
    /// Names, or their starts followed by `*`.
    names: Vec<String>,
    /// How the descriptor starts.
    descriptor: String,
}

impl Methods {
    pub fn matches(&self, method: &Declaration) -> bool {
        let is_named =
            |name: &String| name.strip_suffix('*').map_or(name == method.name, |it| method.name.starts_with(it));
        self.names.iter().any(is_named) && starts_with(method.descriptor, &self.descriptor)
    }
}

impl std::fmt::Display for Methods {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}.{}:{}", self.class, self.names.join("|"), self.descriptor)
    }
}

/// What a path starts from.
#[derive(Debug, Clone, PartialEq)]
pub enum Root {
    /// `_`: no value.
    Nothing,
    This,
    Argument(usize),
    /// The argument this far before the last.
    FromLast(usize),
    /// All arguments at once.
    Arguments,
    Result,
    /// A variable of the whole table.
    Shared(String),
    Static {
        class: String,
        field: String,
    },
    /// `a|b`: any of these.
    Any(Vec<Path>),
}

/// A step from an object to what it holds.
#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    Elements,
    /// A field of the class whose method is modelled.
    Field(String),
}

/// Something that can be read or assigned.
#[derive(Debug, Clone, PartialEq)]
pub struct Path {
    pub root: Root,
    pub steps: Vec<Step>,
}

/// What a row computes.
#[derive(Debug, Clone)]
pub enum Value {
    Path(Path),
    /// An instance of the class or array type, with no constructor run.
    New(String),
    /// An instance of each of the application's classes below this one, from its constructor without parameters.
    PlugIn(String),
    Call(Methods, Vec<Path>),
    Reflect(Operation, Vec<Path>),
}

/// One line of a row.
#[derive(Debug, Clone)]
pub struct Effect {
    pub target: Option<Path>,
    pub value: Value,
    /// Whether a user wrote it. The shipped tables serve many JDKs, so they name things that some lack.
    pub is_users: bool,
}

macro_rules! operations {
    ($($name:ident $word:literal $operands:literal;)*) => {
        /// A reflective operation. `docs/jvm.md` lists the operands of each.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Operation { $($name),* }

        impl Operation {
            /// Each operation, its word in a table and how many operands it takes.
            const ALL: &[(Self, &str, usize)] = &[$((Self::$name, $word, $operands)),*];
        }
    };
}

operations! {
    Same "same" 1;
    Concatenate "concatenate" 2;
    ClassOf "class-of" 1;
    FindClass "find-class" 1;
    LoadClass "load-class" 2;
    Configure "configure" 1;
    Narrow "narrow" 2;
    NestedClasses "nested-classes" 1;
    PermittedClasses "permitted-classes" 1;
    TypeArguments "type-arguments" 1;
    ParameterTypes "parameter-types" 1;
    FieldTypes "field-types" 1;
    Interfaces "interfaces" 1;
    FindConstructor "find-constructor" 2;
    FindConstructorHandle "find-constructor-handle" 1;
    FindMethod "find-method" 3;
    FindPublicMethod "find-public-method" 3;
    FindAnyMethod "find-any-method" 2;
    FindSpecial "find-special" 2;
    MakeSpecial "make-special" 2;
    FindProperties "find-properties" 1;
    FindAccessors "find-accessors" 1;
    Beans "beans" 0;
    FindField "find-field" 2;
    FindFieldHandle "find-field-handle" 2;
    Construct "construct" 2;
    Allocate "allocate" 1;
    Invoke "invoke" 3;
    InvokeHandle "invoke-handle" 2;
    InvokeDefault "invoke-default" 2;
    Manage "manage" 3;
    Access "access" 3;
    AccessMemory "access-memory" 2;
    Services "services" 1;
    NamedServices "named-services" 1;
    Bundle "bundle" 1;
    EnumValues "enum-values" 1;
    EnumValuesLike "enum-values-like" 1;
    Annotations "annotations" 0;
    Proxy "proxy" 2;
    Serialise "serialise" 2;
    Deserialise "deserialise" 1;
}

impl Operation {
    /// Whether it only tells other operations where their operands come from.
    pub fn only_describes(self) -> bool {
        use Operation::*;
        matches!(self, Same | Concatenate | ClassOf | FindClass | Narrow | FindConstructor)
    }
}

/// The effects of some methods.
#[derive(Debug)]
pub struct Row {
    pub placement: Placement,
    pub methods: Methods,
    pub effects: Arc<[Effect]>,
}

/// A part of the JDK that reflection reaches only in programs that use it.
#[derive(Debug)]
pub struct Part {
    /// How the names of its classes start.
    pub classes: Vec<String>,
    /// How the names of the classes and members start through which a program uses it.
    pub api: Vec<String>,
}

/// What a field or a method gives to the JDK's own code.
#[derive(Debug)]
struct Assumption {
    /// The class through which the code names it, or `*`.
    class: String,
    /// How the descriptor starts.
    descriptor: String,
    /// `None` if it may be anything.
    value: Option<Operand>,
}

/// The shipped tables and the user's.
#[derive(Debug, Default)]
pub struct Models {
    rows: FxHashMap<String, Vec<Row>>,
    /// What happens before and after `main`.
    pub start: Vec<Effect>,
    /// How the names start of the classes that implement reflection.
    trusted: Vec<String>,
    pub optional: Vec<Part>,
    /// Names that count as used by the program, whatever its classes say.
    pub assumed: Vec<String>,
    /// By the name of the member, in the order of the tables.
    assumptions: FxHashMap<String, Vec<Assumption>>,
    /// How the names of some classes of the JDK start, each with the class that they serve.
    helpers: Vec<(String, String)>,
}

impl Models {
    pub fn load(extra: &[PathBuf]) -> Result<Self> {
        let mut models = Self::default();
        for (name, text) in SHIPPED {
            models.parse(name, text, false)?;
        }
        for path in extra {
            models.parse(&path.display().to_string(), &read_text(path)?, true)?;
        }
        Ok(models)
    }

    /// The rows for a method that `class` declares.
    pub fn rows<'m>(&'m self, class: &str, method: &Declaration) -> impl Iterator<Item = &'m Row> {
        self.rows.get(class).into_iter().flatten().filter(|row| row.methods.matches(method))
    }

    /// The position of the optional part that a class of the JDK is in. The longest prefix decides.
    pub fn part_of(&self, class: &str) -> Option<usize> {
        let prefixes =
            self.optional.iter().enumerate().flat_map(|(at, part)| part.classes.iter().map(move |it| (at, it)));
        prefixes
            .filter(|(_, prefix)| class.starts_with(*prefix))
            .max_by_key(|(_, prefix)| prefix.len())
            .map(|(at, _)| at)
    }

    /// The positions of the optional parts that a use of a class's member brings in.
    pub fn parts_used_by(&self, class: &str, member: &str) -> impl Iterator<Item = usize> {
        let covers = move |name: &String| match name.strip_prefix(class).and_then(|rest| rest.strip_prefix('.')) {
            Some(start) => member.starts_with(start),
            None => class.starts_with(name),
        };
        let parts = self.optional.iter().enumerate();
        parts.filter(move |(_, part)| part.api.iter().chain(&part.classes).any(covers)).map(|(at, _)| at)
    }

    /// The constant that the JDK's code gets from a field or method. The last row that fits decides.
    pub fn assumed_value(&self, member: Member) -> Option<Operand> {
        let fits = |row: &&Assumption| {
            (row.class == "*" || row.class == member.class) && starts_with(member.descriptor, &row.descriptor)
        };
        self.assumptions.get(member.name)?.iter().rfind(fits)?.value
    }

    /// The class that must have an instance before reflection reaches this class of the JDK.
    pub fn served_by(&self, class: &str) -> Option<&str> {
        self.helpers.iter().find(|(start, _)| class.starts_with(start)).map(|(_, served)| served.as_str())
    }

    /// Whether some classes wait for an instance of this one.
    pub fn is_served(&self, class: &str) -> bool {
        self.helpers.iter().any(|(_, served)| served == class)
    }

    /// Whether rows stand for the reflection inside this class, which is therefore not analysed.
    pub fn trusts(&self, class: &str) -> bool {
        self.trusted.iter().any(|start| class.starts_with(start))
    }
}

fn read_text(path: &std::path::Path) -> Result<String> {
    crate::text::read(path, crate::text::MAX_MEBIBYTES).map_err(|cause| Error::file(path.display(), cause))
}

impl Path {
    /// The operand of a call that the path starts from, if it is a single one.
    pub fn operand(&self, flow: &Flow, call: usize) -> Option<Operand> {
        let (receiver, arguments) = flow.receiver_and_arguments(call);
        match self.root {
            Root::This => receiver,
            Root::Argument(position) => arguments.get(position).copied(),
            Root::FromLast(distance) => arguments.iter().rev().nth(distance).copied(),
            _ => None,
        }
    }
}
