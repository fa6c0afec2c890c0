//! What the constants of a class stand for.

/// A reference to a field or method, before resolution.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Member<'a> {
    pub class: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
}

/// What a method handle does (JVMS 5.4.3.5).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MethodKind {
    GetField,
    GetStatic,
    PutField,
    PutStatic,
    InvokeVirtual,
    InvokeStatic,
    InvokeSpecial,
    NewInvokeSpecial,
    InvokeInterface,
}

impl MethodKind {
    pub(super) fn numbered(number: u8) -> Option<Self> {
        use MethodKind::*;
        #[rustfmt::skip]
        let kinds = [
            GetField, GetStatic, PutField, PutStatic, InvokeVirtual, InvokeStatic, InvokeSpecial, NewInvokeSpecial, InvokeInterface,
        ];
        kinds.get(usize::from(number).checked_sub(1)?).copied()
    }
}

/// A method handle constant.
#[derive(Debug, Clone, Copy)]
pub struct Handle<'a> {
    pub kind: MethodKind,
    pub member: Member<'a>,
}

/// What `ldc` loads, or a bootstrap method takes.
#[derive(Debug, Clone, Copy)]
pub enum Constant<'a> {
    Integer(i32),
    /// Any other number, as the descriptor of its type.
    Number(&'static str),
    String(&'a str),
    /// An internal name or an array descriptor.
    Class(&'a str),
    MethodType(&'a str),
    Handle(Handle<'a>),
    /// A constant that a bootstrap method computes.
    Dynamic {
        index: u16,
        descriptor: &'a str,
    },
}

/// An `invokedynamic` site or a dynamic constant, with the method that links it.
pub struct Bootstrap<'a> {
    pub name: &'a str,
    pub descriptor: &'a str,
    pub method: Handle<'a>,
    pub arguments: Vec<Constant<'a>>,
}
