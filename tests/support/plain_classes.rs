//! Classes whose methods take and return nothing, and have no branches. javac takes hours over a deep hierarchy.

use std::path::Path;

use crate::class_writer::*;
use crate::zip;

pub const OBJECT: &str = "java/lang/Object";
const FIELD_TYPE: &str = "Ljava/lang/Object;";

/// An instruction, with the class and the member that it names.
#[derive(Clone)]
pub enum Op {
    This,
    /// It also runs the constructor.
    New(String),
    Cast(String),
    Get(String, String),
    Put(String, String),
    Virtual(String, String),
    Interface(String, String),
    Special(String, String),
    Static(String, String),
}

#[derive(Clone)]
pub struct ClassFile {
    name: String,
    flags: u16,
    parent: String,
    interfaces: Vec<String>,
    fields: Vec<String>,
    methods: Vec<(String, u16, Vec<Op>)>,
}

impl ClassFile {
    /// A public class with a constructor.
    pub fn class(name: &str, parent: &str) -> Self {
        let class = Self { flags: PUBLIC, parent: parent.to_owned(), ..Self::interface(name) };
        class.method("<init>", [Op::This, Op::Special(parent.to_owned(), "<init>".to_owned())])
    }

    pub fn interface(name: &str) -> Self {
        let (interfaces, fields, methods) = Default::default();
        let flags = PUBLIC | INTERFACE | ABSTRACT;
        Self { name: name.to_owned(), flags, parent: OBJECT.to_owned(), interfaces, fields, methods }
    }

    pub fn implementing(mut self, interfaces: impl IntoIterator<Item = String>) -> Self {
        self.interfaces.extend(interfaces);
        self
    }

    /// Adds a static field of type `Object`.
    pub fn field(mut self, name: &str) -> Self {
        self.fields.push(name.to_owned());
        self
    }

    pub fn method(self, name: &str, code: impl IntoIterator<Item = Op>) -> Self {
        self.with(name, PUBLIC, code)
    }

    /// `main` gets its usual parameter.
    pub fn function(self, name: &str, code: impl IntoIterator<Item = Op>) -> Self {
        self.with(name, PUBLIC | STATIC, code)
    }

    pub fn abstract_method(self, name: &str) -> Self {
        self.with(name, PUBLIC | ABSTRACT, [])
    }

    pub fn package_private(self) -> Self {
        Self { flags: self.flags & !PUBLIC, ..self }
    }

    fn with(mut self, name: &str, flags: u16, code: impl IntoIterator<Item = Op>) -> Self {
        self.flags |= flags & ABSTRACT;
        self.methods.push((name.to_owned(), flags, code.into_iter().collect()));
        self
    }

    fn bytes(&self) -> Vec<u8> {
        let mut class = ClassWriter::new(&self.name, &self.parent);
        class.flags = self.flags;
        class.interfaces = self.interfaces.iter().map(|name| class.class(name)).collect();
        let flags = PUBLIC | STATIC | if self.flags & INTERFACE == 0 { 0 } else { FINAL };
        self.fields.iter().for_each(|name| class.declare(flags, &format!("{name}:{FIELD_TYPE}"), &[]));
        for (name, flags, code) in &self.methods {
            let descriptor = if name == "main" { "([Ljava/lang/String;)V" } else { "()V" };
            let code: Vec<u8> = code.iter().flat_map(|op| op.encode(&mut class)).chain([RETURN]).collect();
            let code = (flags & ABSTRACT == 0).then(|| class.code(&code, &[]));
            class.declare(*flags, &format!("{name}:{descriptor}"), code.as_slice());
        }
        class.finish()
    }
}

impl Op {
    fn encode(&self, writer: &mut ClassWriter) -> Vec<u8> {
        let mut on = |opcode, class: &str, name: &str, descriptor: &str| {
            tagged(opcode, &[writer.reference(&format!("{class}.{name}:{descriptor}"))])
        };
        match self {
            Self::This => vec![ALOAD, 0],
            Self::New(class) => {
                let construct = on(INVOKESPECIAL, class, "<init>", "()V");
                [tagged(NEW, &[writer.class(class)]), vec![DUP], construct].concat()
            }
            Self::Cast(class) => tagged(CHECKCAST, &[writer.class(class)]),
            Self::Get(class, name) => on(GETSTATIC, class, name, FIELD_TYPE),
            Self::Put(class, name) => on(PUTSTATIC, class, name, FIELD_TYPE),
            Self::Virtual(class, name) => on(INVOKEVIRTUAL, class, name, "()V"),
            Self::Special(class, name) => on(INVOKESPECIAL, class, name, "()V"),
            Self::Static(class, name) => on(INVOKESTATIC, class, name, "()V"),
            // The last word has the count of its arguments, which is one.
            Self::Interface(class, name) => {
                tagged(INVOKEINTERFACE, &[writer.interface_method(class, &format!("{name}:()V")), 0x0100])
            }
        }
    }
}

pub fn write_jar(path: &Path, classes: &[ClassFile]) {
    let files: Vec<_> = classes.iter().map(|class| (format!("{}.class", class.name), class.bytes())).collect();
    std::fs::write(path, zip::stored(&files)).expect("the jar can be written");
}
