//! The syntax tree, laid out flat: it takes few allocations, and dropping it cannot recurse.
//!
//! All statements of a program stand in one list in textual order. One that has a block is
//! followed by the block's statements and knows where they end.

use super::symbol::Symbol;
pub(crate) use crate::program::span::Span;

/// A word, and its offset in the program's text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Name {
    pub symbol: Symbol,
    pub at: u32,
}

impl Span {
    /// `list`, or a new list, after `item` is pushed on the end of `items`.
    fn extended<T>(list: Option<Self>, items: &mut Vec<T>, item: T) -> Self {
        items.push(item);
        Self::new(list.map_or(items.len() - 1, |list| list.start as usize), items.len())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TypeKind {
    Class,
    Abstract,
    Interface,
}

#[derive(Debug, Clone, Copy)]
pub struct TypeDecl {
    pub kind: TypeKind,
    pub name: Name,
    pub parent: Option<Name>,
    /// In [`Tree::lists`].
    pub interfaces: Span,
}

/// `name: class`.
#[derive(Debug, Clone, Copy)]
pub struct Typed {
    pub name: Name,
    pub class: Name,
}

/// A function, a method or a closure.
#[derive(Debug, Clone, Copy)]
pub struct BodyDecl {
    pub owner: Option<Name>,
    pub name: Name,
    pub is_closure: bool,
    pub parameters: Span,
    pub result: Option<Name>,
    pub statements: Span,
}

#[derive(Debug, Clone, Copy)]
pub enum Callee {
    Function(Name),
    Method { receiver: Name, method: Name },
    Value(Name),
}

#[derive(Debug, Clone, Copy)]
pub struct CallStmt {
    pub label: Option<Name>,
    pub result: Option<Name>,
    pub callee: Callee,
    /// In [`Tree::lists`].
    pub arguments: Span,
}

impl CallStmt {
    /// Its first name.
    pub fn start(&self) -> Name {
        let (Callee::Function(first) | Callee::Value(first) | Callee::Method { receiver: first, .. }) = self.callee;
        self.label.or(self.result).unwrap_or(first)
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Stmt {
    Var { name: Name, class: Name },
    New { to: Name, class: Name },
    Copy { to: Name, from: Name },
    Cast { to: Name, from: Name, class: Name },
    Load { to: Name, base: Name, field: Name },
    Store { base: Name, field: Name, from: Name },
    FunctionPointer { to: Name, function: Name },
    MemberPointer { to: Name, class: Name, method: Name },
    Closure { to: Name, body: u32 },
    Call { index: u32 },
    Return { at: u32, value: Option<Name> },
    Choose { end: u32 },
    Branch { end: u32 },
    Case { subject: Name, end: u32 },
    Arm { name: Name, class: Name, end: u32 },
}

/// One program as written.
#[derive(Debug, Default)]
pub struct Tree<'s> {
    pub text: &'s str,
    /// Indexed by [`Symbol`].
    pub spellings: Vec<&'s str>,
    /// False only if the program needs neither `Any` nor `Fn`.
    pub extended: bool,
    pub types: Vec<TypeDecl>,
    pub globals: Vec<Typed>,
    /// Each with its owner.
    pub fields: Vec<(Name, Typed)>,
    /// In the order of their heads.
    pub bodies: Vec<BodyDecl>,
    pub parameters: Vec<Typed>,
    pub statements: Vec<Stmt>,
    pub calls: Vec<CallStmt>,
    /// Arguments, and the names after `implements`.
    pub lists: Vec<Name>,
}

impl<'s> Tree<'s> {
    pub fn spell(&self, name: Name) -> &'s str {
        self.spellings[name.symbol.index()]
    }

    pub fn declare_type(&mut self, kind: TypeKind, name: Name, parent: Option<Name>, interfaces: Option<Span>) {
        self.types.push(TypeDecl { kind, name, parent, interfaces: interfaces.unwrap_or_default() });
    }

    pub fn declare_global(&mut self, name: Name, class: Name) {
        self.globals.push(Typed { name, class });
    }

    pub fn declare_field(&mut self, owner: Name, name: Name, class: Name) {
        self.fields.push((owner, Typed { name, class }));
    }

    pub fn parameter(&mut self, list: Option<Span>, name: Name, class: Name) -> Span {
        Span::extended(list, &mut self.parameters, Typed { name, class })
    }

    pub fn list(&mut self, list: Option<Span>, name: Name) -> Span {
        Span::extended(list, &mut self.lists, name)
    }

    pub fn open_body(
        &mut self,
        owner: Option<Name>,
        name: Name,
        parameters: Option<Span>,
        result: Option<Name>,
    ) -> u32 {
        let statements = Span::new(self.statements.len(), self.statements.len());
        let parameters = parameters.unwrap_or_default();
        self.bodies.push(BodyDecl { owner, name, is_closure: false, parameters, result, statements });
        self.bodies.len() as u32 - 1
    }

    pub fn open_closure(&mut self, to: Name, name: Name, parameters: Option<Span>, result: Option<Name>) -> u32 {
        self.push(Stmt::Closure { to, body: self.bodies.len() as u32 });
        let body = self.open_body(None, name, parameters, result);
        self.bodies[body as usize].is_closure = true;
        body
    }

    pub fn close_body(&mut self, body: u32) {
        self.bodies[body as usize].statements.end = self.statements.len() as u32;
    }

    pub fn push(&mut self, statement: Stmt) {
        self.statements.push(statement);
    }

    pub fn call(&mut self, label: Option<Name>, result: Option<Name>, callee: Callee, arguments: Span) {
        self.push(Stmt::Call { index: self.calls.len() as u32 });
        self.calls.push(CallStmt { label, result, callee, arguments });
    }

    /// Appends a statement whose `end` is not known yet.
    pub fn open(&mut self, statement: Stmt) -> u32 {
        self.push(statement);
        self.statements.len() as u32 - 1
    }

    /// Ends the statement at `index` here.
    pub fn close(&mut self, index: u32) {
        let here = self.statements.len() as u32;
        if let Stmt::Choose { end } | Stmt::Branch { end } | Stmt::Case { end, .. } | Stmt::Arm { end, .. } =
            &mut self.statements[index as usize]
        {
            *end = here;
        }
    }
}
