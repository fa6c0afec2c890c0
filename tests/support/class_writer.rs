//! Writes class files that no compiler would. It checks nothing, and writes no stack maps.

use std::collections::HashMap;

pub const PUBLIC: u16 = 0x0001;
pub const STATIC: u16 = 0x0008;
pub const FINAL: u16 = 0x0010;
pub const NATIVE: u16 = 0x0100;
pub const INTERFACE: u16 = 0x0200;
pub const ABSTRACT: u16 = 0x0400;

pub const ACONST_NULL: u8 = 0x01;
pub const ICONST_0: u8 = 0x03;
pub const LDC_W: u8 = 0x13;
pub const ALOAD: u8 = 0x19;
pub const ASTORE: u8 = 0x3a;
pub const POP: u8 = 0x57;
pub const DUP: u8 = 0x59;
pub const IFEQ: u8 = 0x99;
pub const GOTO: u8 = 0xa7;
pub const JSR: u8 = 0xa8;
pub const RET: u8 = 0xa9;
pub const RETURN: u8 = 0xb1;
pub const GETSTATIC: u8 = 0xb2;
pub const PUTSTATIC: u8 = 0xb3;
pub const INVOKEVIRTUAL: u8 = 0xb6;
pub const INVOKESPECIAL: u8 = 0xb7;
pub const INVOKESTATIC: u8 = 0xb8;
pub const INVOKEINTERFACE: u8 = 0xb9;
pub const INVOKEDYNAMIC: u8 = 0xba;
pub const NEW: u8 = 0xbb;
pub const CHECKCAST: u8 = 0xc0;
pub const WIDE: u8 = 0xc4;

pub fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// An instruction, a constant or an annotation's value: one byte, and then words.
pub fn tagged(tag: u8, operands: &[u16]) -> Vec<u8> {
    [vec![tag], words(operands)].concat()
}

/// A count, and then the items.
pub fn list(items: &[Vec<u8>]) -> Vec<u8> {
    [words(&[items.len() as u16]), items.concat()].concat()
}

fn block(content: &[u8]) -> Vec<u8> {
    [&(content.len() as u32).to_be_bytes(), content].concat()
}

#[derive(Clone, Default)]
pub struct ClassWriter {
    pub version: u16,
    pub flags: u16,
    pub interfaces: Vec<u16>,
    pub attributes: Vec<Vec<u8>>,
    names: [u16; 2],
    constants: Vec<Vec<u8>>,
    indices: HashMap<Vec<u8>, u16>,
    fields: Vec<Vec<u8>>,
    methods: Vec<Vec<u8>>,
    bootstraps: Vec<Vec<u8>>,
}

impl ClassWriter {
    /// An empty `parent` is none.
    pub fn new(name: &str, parent: &str) -> Self {
        let mut writer = Self { version: 55, flags: PUBLIC, ..Self::default() };
        writer.names = [writer.class(name), if parent.is_empty() { 0 } else { writer.class(parent) }];
        writer
    }

    /// Adds a constant, even if there is one like it.
    pub fn push(&mut self, constant: Vec<u8>) -> u16 {
        self.constants.push(constant);
        self.constants.len() as u16
    }

    pub fn constant(&mut self, constant: Vec<u8>) -> u16 {
        self.indices.get(&constant).copied().unwrap_or_else(|| {
            let index = self.push(constant.clone());
            self.indices.insert(constant, index);
            index
        })
    }

    /// It has no NUL, and no letter beyond U+FFFF.
    pub fn text(&mut self, text: &str) -> u16 {
        self.constant([&tagged(1, &[text.len() as u16]), text.as_bytes()].concat())
    }

    fn of_text(&mut self, tag: u8, text: &str) -> u16 {
        let text = self.text(text);
        self.constant(tagged(tag, &[text]))
    }

    pub fn class(&mut self, name: &str) -> u16 {
        self.of_text(7, name)
    }

    pub fn string(&mut self, text: &str) -> u16 {
        self.of_text(8, text)
    }

    pub fn method_type(&mut self, descriptor: &str) -> u16 {
        self.of_text(16, descriptor)
    }

    /// `name:descriptor`.
    pub fn name_and_type(&mut self, member: &str) -> u16 {
        let texts = self.texts_of(member);
        self.constant(tagged(12, &texts))
    }

    fn texts_of(&mut self, member: &str) -> [u16; 2] {
        <[&str; 2]>::from(member.split_once(':').unwrap()).map(|text| self.text(text))
    }

    /// `pkg/Class.name:descriptor`, of a field or a method.
    pub fn reference(&mut self, member: &str) -> u16 {
        let (class, member) = member.split_once('.').unwrap();
        self.member(if member.contains('(') { 10 } else { 9 }, class, member)
    }

    pub fn interface_method(&mut self, interface: &str, method: &str) -> u16 {
        self.member(11, interface, method)
    }

    fn member(&mut self, tag: u8, class: &str, member: &str) -> u16 {
        let parts = [self.class(class), self.name_and_type(member)];
        self.constant(tagged(tag, &parts))
    }

    /// A handle of a static method.
    pub fn handle(&mut self, method: &str) -> u16 {
        let method = self.reference(method);
        self.constant([vec![15], tagged(6, &[method])].concat())
    }

    /// Returns its position among the bootstrap methods.
    pub fn bootstrap(&mut self, method: &str, arguments: &[u16]) -> u16 {
        let handle = self.handle(method);
        self.bootstraps.push([words(&[handle, arguments.len() as u16]), words(arguments)].concat());
        self.bootstraps.len() as u16 - 1
    }

    /// A new call site or dynamic constant, going by the descriptor in `member`.
    pub fn dynamic(&mut self, bootstrap: u16, member: &str) -> u16 {
        let name_and_type = self.name_and_type(member);
        self.push(tagged(if member.contains('(') { 18 } else { 17 }, &[bootstrap, name_and_type]))
    }

    pub fn attribute(&mut self, name: &str, content: &[u8]) -> Vec<u8> {
        [words(&[self.text(name)]), block(content)].concat()
    }

    /// A `Code` attribute that claims all the stack and variables that there can be.
    pub fn code(&mut self, instructions: &[u8], handlers: &[[u16; 4]]) -> Vec<u8> {
        let handlers: Vec<_> = handlers.iter().map(|handler| words(handler)).collect();
        self.attribute("Code", &[words(&[u16::MAX; 2]), block(instructions), list(&handlers), list(&[])].concat())
    }

    /// Declares `name:descriptor`, a field or a method.
    pub fn declare(&mut self, flags: u16, member: &str, attributes: &[Vec<u8>]) {
        let [name, descriptor] = self.texts_of(member);
        let members = if member.contains('(') { &mut self.methods } else { &mut self.fields };
        members.push([words(&[flags, name, descriptor]), list(attributes)].concat());
    }

    /// Declares a public static method with these instructions.
    pub fn function(&mut self, method: &str, instructions: &[u8]) {
        let code = self.code(instructions, &[]);
        self.declare(PUBLIC | STATIC, method, &[code]);
    }

    pub fn finish(mut self) -> Vec<u8> {
        if !self.bootstraps.is_empty() {
            let bootstraps = self.attribute("BootstrapMethods", &list(&self.bootstraps));
            self.attributes.push(bootstraps);
        }
        [
            words(&[0xCAFE, 0xBABE, 0, self.version, self.constants.len() as u16 + 1]),
            self.constants.concat(),
            words(&[self.flags, self.names[0], self.names[1], self.interfaces.len() as u16]),
            words(&self.interfaces),
            list(&self.fields),
            list(&self.methods),
            list(&self.attributes),
        ]
        .concat()
    }
}
