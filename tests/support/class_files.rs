//! Writes class files and jars directly, since javac takes hours over a deep hierarchy.
//!
//! Methods take and return nothing, and have no branches.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use indexmap::IndexSet;
use rawzip::{CompressionMethod, ZipArchiveWriter};

pub const OBJECT: &str = "java/lang/Object";
const FIELD_TYPE: &str = "Ljava/lang/Object;";

const PUBLIC: u16 = 0x0001;
const STATIC: u16 = 0x0008;
const FINAL: u16 = 0x0010;
const INTERFACE: u16 = 0x0200;
const ABSTRACT: u16 = 0x0400;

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
        let (mut pool, mut rest) = (Pool::default(), Vec::new());
        rest.extend(words([self.flags, pool.class(&self.name), pool.class(&self.parent), count(&self.interfaces)]));
        rest.extend(words(self.interfaces.iter().map(|name| pool.class(name)).chain([count(&self.fields)])));
        let flags = PUBLIC | STATIC | if self.flags & INTERFACE == 0 { 0 } else { FINAL };
        self.fields.iter().for_each(|name| rest.extend(words([flags, pool.text(name), pool.text(FIELD_TYPE), 0])));
        rest.extend(words([count(&self.methods)]));
        for (name, flags, code) in &self.methods {
            let descriptor = if name == "main" { "([Ljava/lang/String;)V" } else { "()V" };
            let has_code = flags & ABSTRACT == 0;
            rest.extend(words([*flags, pool.text(name), pool.text(descriptor), has_code.into()]));
            if has_code {
                let code: Vec<u8> = code.iter().flat_map(|op| pool.encode(op)).chain([0xb1]).collect();
                // Each length has four bytes. The code has two words of stack and one variable.
                rest.extend(words([pool.text("Code"), 0, count(&code) + 12, 2, 1, 0, count(&code)]));
                rest.extend(code.into_iter().chain([0; 4]));
            }
        }
        let start = words([0xCAFE, 0xBABE, 0, 52, count(&pool.0) + 1]);
        start.chain(pool.0.into_iter().flatten()).chain(rest).chain([0; 2]).collect()
    }
}

fn count(items: impl IntoIterator) -> u16 {
    items.into_iter().count().try_into().expect("a class file counts to 65,535")
}

fn words(words: impl IntoIterator<Item = u16>) -> impl Iterator<Item = u8> {
    words.into_iter().flat_map(u16::to_be_bytes)
}

#[derive(Default)]
struct Pool(IndexSet<Vec<u8>>);

impl Pool {
    fn add(&mut self, tag: u8, content: impl Iterator<Item = u8>) -> u16 {
        self.0.insert_full([tag].into_iter().chain(content).collect()).0 as u16 + 1
    }

    fn text(&mut self, text: &str) -> u16 {
        self.add(1, words([count(text.bytes())]).chain(text.bytes()))
    }

    fn class(&mut self, name: &str) -> u16 {
        let name = self.text(name);
        self.add(7, words([name]))
    }

    fn member(&mut self, tag: u8, class: &str, name: &str, descriptor: &str) -> u16 {
        let texts = [self.text(name), self.text(descriptor)];
        let parts = [self.class(class), self.add(12, words(texts))];
        self.add(tag, words(parts))
    }

    fn encode(&mut self, op: &Op) -> Vec<u8> {
        let (opcode, constant, rest) = match op {
            Op::This => return vec![0x2a],
            Op::New(class) => {
                let construct = self.encode(&Op::Special(class.clone(), "<init>".to_owned()));
                (0xbb, self.class(class), [vec![0x59], construct].concat())
            }
            Op::Cast(class) => (0xc0, self.class(class), vec![]),
            Op::Get(class, name) => (0xb2, self.member(9, class, name, FIELD_TYPE), vec![]),
            Op::Put(class, name) => (0xb3, self.member(9, class, name, FIELD_TYPE), vec![]),
            Op::Virtual(class, name) => (0xb6, self.member(10, class, name, "()V"), vec![]),
            Op::Special(class, name) => (0xb7, self.member(10, class, name, "()V"), vec![]),
            Op::Static(class, name) => (0xb8, self.member(10, class, name, "()V"), vec![]),
            Op::Interface(class, name) => (0xb9, self.member(11, class, name, "()V"), vec![1, 0]),
        };
        [opcode].into_iter().chain(words([constant])).chain(rest).collect()
    }
}

pub fn write_jar(path: &Path, classes: &[ClassFile]) {
    let write = || -> Result<(), Box<dyn std::error::Error>> {
        let mut archive = ZipArchiveWriter::new(BufWriter::new(File::create(path)?));
        for class in classes {
            let name = format!("{}.class", class.name);
            let (mut entry, config) =
                archive.new_file(name.as_str()).compression_method(CompressionMethod::STORE).start()?;
            let mut content = config.wrap(&mut entry);
            content.write_all(&class.bytes())?;
            let (_, descriptor) = content.finish()?;
            entry.finish(descriptor)?;
        }
        Ok(archive.finish()?.flush()?)
    };
    write().expect("the jar can be written");
}
