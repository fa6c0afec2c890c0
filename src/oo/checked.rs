//! A checked program: the syntax tree with every name resolved.

use std::borrow::Cow;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::check::Tolerated;
use super::declarations::Layout;
use super::outline::Outline;
use super::syntax::symbol::Symbol;
use super::syntax::tree::Span;
use super::types::Members;
use crate::Result;
use crate::program::keys::KeyTable;
use crate::program::subtyping::Subtyping;
use crate::program::{
    Body, Class, ClassDeclaration, ClassFacts, Field, Global, IdKind, Keys, Local, Method, MethodDeclaration, Origin,
    Place, Program, Role, Selector, Target,
};

/// One well-typed `.oo` program, which borrows its names from the [`Source`](super::Source).
///
/// Its [`Method`] ids follow the text: a body's id is the rank of its head.
#[derive(Debug, Default)]
pub struct OoProgram<'s> {
    pub(super) name: &'s str,
    pub(super) spellings: Vec<&'s str>,
    pub(super) main: Option<Method>,
    pub(super) layout: Layout<'s>,
    pub(super) outline: OnceLock<Box<Outline>>,
    pub(super) key_tables: OnceLock<Box<[OnceLock<KeyTable>; IdKind::COUNT]>>,
    /// In textual order. Only lenient checking leaves any.
    pub(super) tolerated: Vec<Tolerated>,

    /// The declared types, then `Any` and `Fn` if needed, then the classes of function values.
    pub(super) classes: Vec<ClassFacts>,
    pub(super) class_kinds: Vec<ClassKind>,
    pub(super) built_ins: Option<BuiltIns>,
    pub(super) hierarchy: Subtyping,
    pub(super) selectors: Vec<SelectorKind>,
    pub(super) class_methods: Members<Method>,
    pub(super) default_methods: Members<Method>,
    /// The owner and the type of each declared field. Captures are numbered after them.
    pub(super) fields: Vec<(Class, Class)>,

    /// The written bodies. The methods after them are `stubs`.
    pub(super) bodies: Vec<BodyInfo>,
    pub(super) stubs: Vec<Stub>,
    /// What a member pointer's class runs for a selector that only one call has.
    pub(super) own_stubs: FxHashMap<(Selector, Class), Method>,
    pub(super) parameters: Vec<Class>,
    pub(super) locals: Vec<Class>,
    pub(super) captures: Vec<Capture>,
    /// One for each statement of the syntax tree, laid out alike.
    pub(super) ops: Vec<Op>,
    /// In textual order.
    pub(super) calls: Vec<CallSite>,
    pub(super) arguments: Vec<Operand>,
}

/// A labelled call site.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Site<'s> {
    /// Its label, unique in the program.
    pub label: &'s str,
    /// The body that it stands in.
    pub method: Method,
    /// Its index in that body's [`Body::calls`].
    pub call: usize,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct BuiltIns {
    pub any: Class,
    pub function: Class,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ClassKind {
    Class(Symbol),
    Interface(Symbol),
    BuiltIn(Symbol),
    /// Its instances answer `selector`, the one for their arity, by running `method`.
    Function {
        method: Method,
        selector: Selector,
    },
}

#[derive(Debug, Clone, Copy)]
pub(super) enum SelectorKind {
    Named(Symbol),
    /// A call through a value.
    Apply {
        arity: usize,
        /// The label of the one call that has this selector, and the selector that other calls share.
        only_at: Option<(Symbol, Selector)>,
    },
}

#[derive(Debug, Clone, Copy)]
pub(super) enum BodyKind {
    Function,
    Method { owner: Class },
    Closure { outer: Method, captures: Span },
}

#[derive(Debug, Clone, Copy)]
pub(super) struct BodyInfo {
    pub kind: BodyKind,
    pub name: Symbol,
    pub parameters: Span,
    pub result: Option<Class>,
    /// The receiver or the closure itself, unless this is a function; the parameters; the rest.
    pub locals: Span,
    pub ops: Span,
}

/// What a function pointer or a member pointer runs.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stub {
    pub class: Class,
    pub target: Target,
    /// The target's parameters, without a receiver.
    pub parameters: Span,
    /// Where the pointer is first taken.
    pub origin: Origin,
    /// The label of the one call that runs this copy.
    pub only_at: Option<Symbol>,
}

/// A local that a closure copies from the body around it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Capture {
    pub outer: Local,
    pub inner: Local,
}

/// A variable, or `None` for `null`.
pub(super) type Operand = Option<Place>;

/// A statement. `end` is the index after its own block, and `after` is the `end` of its `Choose` or `Case`.
/// `case` is the index of the first arm.
#[derive(Debug, Clone, Copy)]
pub(super) enum Op {
    Skip,
    New { to: Place, class: Class, origin: Origin },
    Copy { to: Place, from: Operand },
    Cast { to: Place, from: Operand, class: Class },
    Load { to: Place, base: Place, field: Field },
    Store { base: Place, field: Field, from: Operand },
    Closure { to: Place, class: Class, method: Method, origin: Origin },
    Call { site: u32 },
    Return { value: Operand },
    Choose { end: u32 },
    Branch { end: u32, after: u32 },
    Case { subject: Operand, end: u32 },
    Arm { to: Local, subject: Operand, end: u32, after: u32, case: u32, origin: Origin },
}

#[derive(Debug, Clone, Copy)]
pub(super) struct CallSite {
    pub label: Option<Symbol>,
    pub caller: Method,
    /// Its rank among the caller's calls.
    pub index: u32,
    pub target: Target,
    pub receiver: Option<Place>,
    pub arguments: Span,
    pub result: Option<Place>,
    pub origin: Origin,
}

impl<'s> OoProgram<'s> {
    /// Every labelled site in textual order, whether its body is reachable or not.
    pub fn sites(&self) -> impl Iterator<Item = Site<'s>> + '_ {
        self.calls.iter().filter_map(|site| {
            Some(Site { label: self.spell(site.label?), method: site.caller, call: site.index as usize })
        })
    }

    /// The name of its file, the number of its first line there, and its text.
    pub fn text(&self) -> (&'s str, u32, &'s str) {
        (self.layout.file, self.layout.first_line, self.layout.text)
    }

    /// The positions in `ops` of a written body's statements, without those of its closures.
    pub(super) fn own_ops(&self, method: Method) -> impl Iterator<Item = usize> {
        let ops = self.bodies[method.index()].ops.range();
        let within = move |index: usize| ops.contains(&index).then_some(index);
        std::iter::successors(within(self.bodies[method.index()].ops.start as usize), move |&index| {
            match self.ops[index] {
                Op::Closure { method, .. } => within(self.bodies[method.index()].ops.end as usize),
                _ => within(index + 1),
            }
        })
    }

    pub(super) fn spell(&self, symbol: Symbol) -> &'s str {
        self.spellings[symbol.index()]
    }

    fn spell_class(&self, class: Class) -> Cow<'s, str> {
        match self.class_kinds[class.index()] {
            ClassKind::Class(name) | ClassKind::Interface(name) | ClassKind::BuiltIn(name) => self.spell(name).into(),
            ClassKind::Function { method, .. } => self.method_name(method).into(),
        }
    }

    /// The method that `class` declares or inherits for `selector`.
    pub(super) fn lookup(&self, class: Class, selector: Selector) -> Option<Method> {
        if let ClassKind::Function { method, selector: answered } = self.class_kinds[class.index()] {
            let shared = match self.selectors[selector.index()] {
                SelectorKind::Apply { only_at: Some((_, shared)), .. } => shared,
                _ => selector,
            };
            return (shared == answered).then(|| self.own_stubs.get(&(selector, class)).copied().unwrap_or(method));
        }
        let position = self.hierarchy.position(class);
        self.class_methods.find(selector.0, position).or_else(|| self.default_methods.find(selector.0, position))
    }

    fn at(&self, label: Option<Symbol>) -> String {
        label.map(|label| format!("@{}", self.spell(label))).unwrap_or_default()
    }

    pub(super) fn is_interface(&self, class: Class) -> bool {
        matches!(self.class_kinds[class.index()], ClassKind::Interface(_))
    }

    pub(super) fn is_through_value(&self, target: Target) -> bool {
        matches!(target, Target::Virtual { selector, .. }
            if matches!(self.selectors[selector.index()], SelectorKind::Apply { .. }))
    }

    pub(super) fn has_own_selector(&self, target: Target) -> bool {
        matches!(target, Target::Virtual { selector, .. }
            if matches!(self.selectors[selector.index()], SelectorKind::Apply { only_at: Some(_), .. }))
    }

    pub(super) fn stub(&self, method: Method) -> Option<&Stub> {
        self.stubs.get(method.index().checked_sub(self.bodies.len())?)
    }

    /// The types of a written body's parameters and result.
    pub(super) fn signature(&self, method: Method) -> (&[Class], Option<Class>) {
        let body = &self.bodies[method.index()];
        (&self.parameters[body.parameters.range()], body.result)
    }

    /// What a closure captures, each with the field that holds it.
    pub(super) fn captures_of(&self, method: Method) -> impl Iterator<Item = (Field, Capture)> + '_ {
        let captures = match self.bodies[method.index()].kind {
            BodyKind::Closure { captures, .. } => captures,
            _ => Span::default(),
        };
        captures.range().map(|index| (Field::at(self.fields.len() + index), self.captures[index]))
    }

    pub(super) fn built_ins(&self) -> BuiltIns {
        self.built_ins.expect("the lexer flags every program that can make or call a function value")
    }
}

impl Program for OoProgram<'_> {
    fn name(&self) -> &str {
        self.name
    }

    fn classes(&self) -> &[ClassFacts] {
        &self.classes
    }

    fn entries(&self) -> &[Method] {
        self.main.as_slice()
    }

    fn methods(&self) -> Vec<Method> {
        (0..self.bodies.len() + self.stubs.len()).map(Method::at).collect()
    }

    fn defines(&self, class: Class, selector: Selector) -> Option<Method> {
        let method = self.lookup(class, selector)?;
        match self.bodies.get(method.index()).map(|body| body.kind) {
            Some(BodyKind::Method { owner }) if owner != class => {
                let inherited = || self.classes[class.index()].parent.and_then(|parent| self.lookup(parent, selector));
                (self.is_interface(owner) && inherited() != Some(method)).then_some(method)
            }
            _ => Some(method),
        }
    }

    fn definers(&self, selector: Selector) -> Option<Vec<Class>> {
        let all = Span { start: 0, end: u32::MAX };
        // Any number of classes may supply a default method, or answer a call through a value.
        let is_declared = matches!(self.selectors[selector.index()], SelectorKind::Named(_))
            && self.default_methods.within(selector.0, all).next().is_none();
        let methods = self.class_methods.within(selector.0, all);
        is_declared.then(|| methods.filter_map(|declared| self.owner_of(declared.member)).collect())
    }

    fn lower(&self, method: Method, body: &mut Body) -> Result<()> {
        super::lower::lower(self, method, body);
        Ok(())
    }

    fn role(&self, method: Method) -> Role {
        if method.index() < self.bodies.len() { Role::Application } else { Role::Hidden }
    }

    fn method_name(&self, method: Method) -> String {
        if let Some(stub) = self.stub(method) {
            return match stub.target {
                Target::Virtual { declared, selector } => {
                    format!("&{}.{}{}", self.class_name(declared), self.selector_name(selector), self.at(stub.only_at))
                }
                Target::Direct(function) => format!("&{}", self.method_name(function)),
                Target::Offered(_) => unreachable!("`.oo` has no reflection"),
            };
        }
        let body = &self.bodies[method.index()];
        let name = self.spell(body.name);
        match body.kind {
            BodyKind::Function => name.to_owned(),
            BodyKind::Method { owner } => [&self.spell_class(owner), ".", name].concat(),
            BodyKind::Closure { outer, .. } => super::with_stack(|| self.method_name(outer)) + "/" + name,
        }
    }

    fn class_name(&self, class: Class) -> String {
        self.spell_class(class).into_owned()
    }

    fn selector_name(&self, selector: Selector) -> String {
        match self.selectors[selector.index()] {
            SelectorKind::Named(name) => self.spell(name).to_owned(),
            SelectorKind::Apply { arity, only_at } => {
                format!("apply/{arity}{}", self.at(only_at.map(|(label, _)| label)))
            }
        }
    }

    fn field_name(&self, field: Field) -> String {
        self.spell_field(field)
    }

    fn global_declaration(&self, global: Global) -> (String, u32) {
        self.declare_global(global)
    }

    fn sort_methods(&self, methods: &mut [Method]) {
        methods.sort_unstable();
    }

    fn methods_of(&self, class: Class) -> Vec<Method> {
        if let ClassKind::Function { method, .. } = self.class_kinds[class.index()] { vec![method] } else { Vec::new() }
    }

    fn owner(&self, method: Method) -> Option<Class> {
        self.owner_of(method)
    }

    fn class_role(&self, class: Class) -> Role {
        if class.index() < self.layout.types.len() { Role::Application } else { Role::Hidden }
    }

    fn method_declaration(&self, method: Method) -> MethodDeclaration {
        self.declare_method(method)
    }

    fn class_declaration(&self, class: Class) -> ClassDeclaration {
        self.declare_class(class)
    }

    fn label(&self, _: Method, origin: Origin) -> Option<&str> {
        self.label_at(origin)
    }

    fn keys(&self) -> Option<&dyn Keys> {
        Some(self)
    }

    fn safe_calls(&self, method: Method) -> Vec<u32> {
        super::nulls::safe_calls(self, method)
    }
}
