//! Resolves names and checks types.
//!
//! Checking goes on after a mistake, with [`UNKNOWN`] for a type that could not be found. The
//! program under construction is then thrown away, unless the checking is `lenient`.

mod calls;
mod declarations;
mod functions;
mod lenient;
mod scope;
mod statements;

use rustc_hash::{FxHashMap, FxHashSet};

use super::checked::{ClassKind, OoProgram, Op};
use super::declarations::Layout;
use super::diagnostic::{Diagnostic, Diagnostics, closest};
use super::syntax::symbol::Symbol;
use super::syntax::tree::{Name, Tree};
use super::types::{Members, UNKNOWN, fits};
use crate::program::{Class, Field, Method, Origin, Place, Program, Selector, Target};
use lenient::Leniency;
pub use lenient::{Tolerated, check_leniently};
use scope::{Binding, Frame};

/// Checks a program whose text starts at `start` of its file.
pub fn check<'s>(name: &'s str, tree: &Tree<'s>, start: Origin) -> Result<OoProgram<'s>, Diagnostics> {
    Checker::run(name, tree, start, None).map(|(program, _)| program)
}

/// What a symbol stands for, in each of the separate name spaces.
#[derive(Debug, Clone, Copy, Default)]
struct Meaning {
    class: Option<Class>,
    global: Option<Place>,
    function: Option<Method>,
    selector: Option<Selector>,
    local: Option<Binding>,
    is_label: bool,
}

struct Checker<'t, 's> {
    tree: &'t Tree<'s>,
    program: OoProgram<'s>,
    errors: Diagnostics,
    /// With this, `errors` has only those that leave no program.
    leniency: Option<Leniency>,
    /// Indexed by [`Symbol`].
    meanings: Vec<Meaning>,
    /// Keyed by [`Symbol`].
    fields: Members<Field>,
    /// The selectors whose methods do not all have one signature.
    varied: FxHashSet<Selector>,
    signatures_below: FxHashMap<(Class, Selector), calls::Callees>,
    apply_selectors: FxHashMap<usize, Selector>,
    pointer_classes: FxHashMap<Target, Class>,
    closure_names: FxHashSet<(Method, Symbol)>,
    capture_count: usize,
    /// The body being checked, after those around it.
    frames: Vec<Frame>,
    /// The bindings to restore when scopes end.
    hidden: Vec<(Symbol, Option<Binding>)>,
    start: Origin,
    /// How far lines have been counted in the program's text.
    cursor: Origin,
}

impl<'t, 's> Checker<'t, 's> {
    fn run(
        name: &'s str,
        tree: &'t Tree<'s>,
        start: Origin,
        leniency: Option<Leniency>,
    ) -> Result<(OoProgram<'s>, Option<Leniency>), Diagnostics> {
        let program = OoProgram {
            name,
            spellings: tree.spellings.clone(),
            selectors: Vec::with_capacity(8),
            layout: Layout {
                text: tree.text,
                first_line: start.line,
                bodies: tree.bodies.iter().map(|body| body.name.at).collect(),
                types: tree.types.iter().map(|declared| declared.name.at).collect(),
                fields: tree.fields.iter().map(|(_, field)| field.name).collect(),
                ..Layout::default()
            },
            ops: vec![Op::Skip; tree.statements.len()],
            calls: Vec::with_capacity(tree.calls.len()),
            locals: Vec::with_capacity(tree.statements.len() / 2 + tree.bodies.len()),
            ..OoProgram::default()
        };
        let mut checker = Self {
            leniency,
            tree,
            program,
            errors: Diagnostics::default(),
            meanings: vec![Meaning::default(); tree.spellings.len()],
            fields: Members::default(),
            varied: FxHashSet::default(),
            signatures_below: FxHashMap::default(),
            apply_selectors: FxHashMap::default(),
            pointer_classes: FxHashMap::default(),
            closure_names: FxHashSet::default(),
            capture_count: 0,
            frames: Vec::new(),
            hidden: Vec::with_capacity(16),
            start,
            cursor: Origin { line: start.line, offset: 0 },
        };
        if checker.declarations().is_some() {
            for (index, body) in tree.bodies.iter().enumerate() {
                if !body.is_closure && !checker.errors.is_full() {
                    checker.top_level_body(Method::at(index));
                }
            }
        }
        if !checker.errors.is_empty() {
            return Err(checker.errors);
        }
        super::pointers::dispatch_per_site(&mut checker.program);
        Ok((checker.program, checker.leniency))
    }

    fn meaning(&mut self, symbol: Symbol) -> &mut Meaning {
        &mut self.meanings[symbol.index()]
    }

    /// Where `name` stands in the file. Names must be asked for in textual order.
    fn origin(&mut self, name: Name) -> Origin {
        let rest = &self.tree.text.as_bytes()[self.cursor.offset as usize..];
        let line = self.cursor.line + line_breaks(rest, (name.at - self.cursor.offset) as usize);
        self.cursor = Origin { line, offset: name.at };
        Origin { line, offset: self.start.offset + name.at }
    }

    fn class(&mut self, name: Name) -> Class {
        let class = self.meaning(name.symbol).class.unwrap_or(UNKNOWN);
        if self.is_missing(class) {
            let declare = format!("declare it with `class {}`", self.tree.spell(name));
            self.unknown("class", name, |meaning| meaning.class.is_some(), declare);
            self.leniency.iter_mut().filter(|_| class == UNKNOWN).for_each(|leniency| leniency.missing.push(name));
        }
        class
    }

    /// Whether the type is undeclared, so that there is no more to say of it.
    fn is_missing(&self, class: Class) -> bool {
        class == UNKNOWN || self.leniency.as_ref().is_some_and(|leniency| class.index() < leniency.stand_ins)
    }

    fn function(&mut self, name: Name) -> Option<Method> {
        let function = self.meaning(name.symbol).function;
        if function.is_none() {
            let declare = format!("declare it with `func {} {{ }}`", self.tree.spell(name));
            self.unknown("function", name, |meaning| meaning.function.is_some(), declare);
        }
        function
    }

    /// Requires a value of type `found`, written at `name`, to fit the type `wanted`.
    fn expect_fit(&mut self, name: Name, found: Class, wanted: Class) {
        if !fits(&self.program.hierarchy, found, wanted) && !self.is_missing(found) && !self.is_missing(wanted) {
            let is_downcast = fits(&self.program.hierarchy, wanted, found);
            let help = is_downcast.then(|| {
                format!("declare the target as {}, or narrow the value with `as` or `case`", self.quote(found))
            });
            let message = format!("{} is not a subtype of {}", self.quote(found), self.quote(wanted));
            self.error_with(name, message, help);
        }
    }

    /// A type's name for a message.
    fn quote(&self, class: Class) -> String {
        let name = self.program.class_name(class);
        match self.program.class_kinds[class.index()] {
            ClassKind::BuiltIn(_) => format!("the built-in `{name}`"),
            _ => format!("`{name}`"),
        }
    }

    /// A written body's key for a message, even if its class is unknown.
    fn key(&self, method: Method) -> String {
        let body = &self.tree.bodies[method.index()];
        let owner = body.owner.map(|owner| format!("{}.", self.tree.spell(owner)));
        format!("`{}{}`", owner.unwrap_or_default(), self.tree.spell(body.name))
    }

    #[cold]
    fn unknown(&mut self, what: &str, name: Name, is_candidate: impl Fn(&Meaning) -> bool, otherwise: String) {
        let help = self.suggest(name, is_candidate).unwrap_or(otherwise);
        self.error_with(name, format!("unknown {what} `{}`", self.tree.spell(name)), Some(help));
    }

    /// The search for a likely fix is linear, so it stops with the errors.
    fn wants_help(&self) -> bool {
        self.leniency.is_none() && !self.errors.is_full()
    }

    fn suggest(&self, name: Name, is_candidate: impl Fn(&Meaning) -> bool) -> Option<String> {
        if !self.wants_help() {
            return None;
        }
        let known = self.meanings.iter().zip(&self.tree.spellings).filter(|(meaning, _)| is_candidate(meaning));
        closest(self.tree.spell(name), known.map(|(_, &spelling)| spelling))
    }

    #[cold]
    fn duplicate(&mut self, what: &str, name: Name) {
        self.error(name, format!("duplicate {what} `{}`", self.tree.spell(name)));
    }

    fn error(&mut self, name: Name, message: impl Into<String>) {
        self.error_with(name, message, None::<String>);
    }

    #[cold]
    fn error_with(&mut self, name: Name, message: impl Into<String>, help: Option<impl Into<String>>) {
        let method = self.frames.last().map(|frame| frame.method);
        match &mut self.leniency {
            Some(leniency) => leniency.tolerated.push(Tolerated { method, at: name.at, message: message.into() }),
            None => self.report(name, message, help),
        }
    }

    /// An error that even lenient checking does not let pass.
    fn fatal(&mut self, name: Name, message: impl Into<String>) {
        self.report(name, message, None::<String>);
    }

    fn report(&mut self, name: Name, message: impl Into<String>, help: Option<impl Into<String>>) {
        let span = name.at..name.at + self.tree.spell(name).len() as u32;
        self.errors.report(Diagnostic::new(span, message).help(help));
    }
}

/// How many of the first `length` bytes end a line. That is seldom many bytes, and a window of fixed size has no branches.
fn line_breaks(text: &[u8], length: usize) -> u32 {
    match text.first_chunk::<128>() {
        Some(window) if length <= window.len() => window
            .iter()
            .enumerate()
            .map(|(at, &byte)| u8::from((byte == b'\n') & ((at as u8) < length as u8)))
            .sum::<u8>()
            .into(),
        _ => memchr::memchr_iter(b'\n', &text[..length]).count() as u32,
    }
}
