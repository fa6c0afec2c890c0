//! The places where a program in mid-edit is inconsistent.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{LiveProgram, Session};
use crate::Result;
use crate::program::hierarchy::Hierarchy;
use crate::program::{Body, Class, Gap, GapKind, Method, Origin, Program, Role, Selector, Statement, Target};

/// A place that refers to something that is not there, or that does not fit. The graph is that of the rest.
///
/// It prints as `file:line: cause`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Broken {
    /// The method that has it; `None` for a declaration.
    pub method: Option<Method>,
    /// The source file or, if the input names none, the method.
    pub file: String,
    /// The line, from 1; 0 if the input has none.
    pub line: u32,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for Broken {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(out, "{}: {}", self.file, self.cause),
            line => write!(out, "{}:{line}: {}", self.file, self.cause),
        }
    }
}

impl Session {
    /// What is broken now, by file and line: each mistake in `.oo` text, and each use that reachable code makes of a
    /// class or member that is missing or was deleted. Dependencies and the JDK count only for what edits deleted.
    pub fn broken(&self) -> Result<Vec<Broken>> {
        let program = self.program();
        let mut broken = program.mistakes();
        let lacking: FxHashSet<_> = program.load.lacking().into_iter().collect();
        let lambdas = program.gaps_of_lambdas(&lacking);
        let loaded = &program.as_it_was_loaded();
        let (now, before) = (Hierarchy::new(program), Hierarchy::new(loaded));
        let mut deletions = Deletions { program, loaded, now, before, known: FxHashMap::default() };
        for method in self.methods() {
            let may_lack = !lambdas.is_empty() || lacking.contains(&method);
            if may_lack && program.role(method) == Role::Application {
                broken.extend(program.missing_in(method, &lambdas)?);
            }
            if !program.edited.is_as_declared() || program.is_edited(method) {
                broken.extend(deletions.used_by(method)?);
            }
        }
        let name = |broken: &Broken| broken.method.map(|method| program.method_name(method));
        broken.sort_by_cached_key(|it| (it.file.clone(), it.line, it.cause.clone(), name(it)));
        broken.dedup();
        Ok(broken)
    }
}

impl LiveProgram {
    fn broken_at(&self, method: Method, origin: Origin, cause: String) -> Broken {
        let file = self.method_declaration(method).file.unwrap_or_else(|| self.method_name(method));
        Broken { method: Some(method), file, line: origin.line, cause }
    }

    /// Those of the source text, but for bodies that have been edited since.
    fn mistakes(&self) -> Vec<Broken> {
        let mistakes = self.load.version.as_oo().into_iter().flat_map(|program| {
            program.tolerated().map(|(own, line, cause)| {
                let method = own.map(|own| self.load.lasting_method(own));
                Broken { method, file: program.text().0.to_owned(), line, cause: cause.to_owned() }
            })
        });
        mistakes.filter(|mistake| !mistake.method.is_some_and(|method| self.is_edited(method))).collect()
    }

    /// What hidden methods lack, by the class of their receiver. A method reference's call is in such a method.
    fn gaps_of_lambdas(&self, lacking: &FxHashSet<Method>) -> FxHashMap<Class, Vec<Gap>> {
        let hidden = lacking.iter().filter(|&&method| self.role(method) == Role::Hidden);
        let bodies = hidden.filter_map(|&method| self.body(method).ok());
        let mut gaps = FxHashMap::<_, Vec<_>>::default();
        for (class, own) in bodies.filter_map(|body| Some((body.locals[body.this?.index()], body.gaps))) {
            gaps.entry(class).or_default().extend(own);
        }
        gaps
    }

    fn missing_in(&self, method: Method, lambdas: &FxHashMap<Class, Vec<Gap>>) -> Result<Vec<Broken>> {
        let body = self.body(method)?;
        let of_lambdas = allocations(&body)
            .flat_map(|(class, at)| lambdas.get(&class).into_iter().flatten().map(move |gap| (gap, at)));
        let missing = body.gaps.iter().map(|gap| (gap, gap.origin)).chain(of_lambdas).filter_map(|(gap, origin)| {
            let what = match gap.kind {
                GapKind::MissingClass => "class",
                GapKind::MissingMember => "member",
                _ => return None,
            };
            Some(self.broken_at(method, origin, format!("missing {what} `{}`", gap.subject)))
        });
        Ok(missing.collect())
    }
}

fn allocations(body: &Body) -> impl Iterator<Item = (Class, Origin)> {
    body.statements.iter().filter_map(|statement| match *statement {
        Statement::New { class, origin, .. } | Statement::Pooled { class, origin, .. } => Some((class, origin)),
        _ => None,
    })
}

/// Finds the uses of what edits have deleted.
struct Deletions<'p> {
    program: &'p LiveProgram,
    loaded: &'p LiveProgram,
    now: Hierarchy<'p>,
    before: Hierarchy<'p>,
    /// Whether some type has the method for each virtual call that has been looked at.
    known: FxHashMap<(Class, Selector), bool>,
}

impl Deletions<'_> {
    fn used_by(&mut self, method: Method) -> Result<Vec<Broken>> {
        let (program, body) = (self.program, self.program.body(method)?);
        let lacking = |class: Class| {
            (!program.has_class(class)).then(|| format!("missing class `{}`", program.class_name(class)))
        };
        let mut causes: Vec<_> =
            allocations(&body).filter_map(|(class, origin)| Some((origin, lacking(class)?))).collect();
        let before = if program.is_edited(method) { self.loaded.body(method)?.calls } else { body.calls.clone() };
        for call in &body.calls {
            let is_new = || before.iter().all(|old| old.target != call.target);
            let member = |name| format!("missing member `{name}`");
            let cause = match call.target {
                Target::Direct(callee) => (!program.has_method(callee)).then(|| member(program.method_name(callee))),
                Target::Virtual { declared, selector } => lacking(declared).or_else(|| {
                    let is_in_doubt = self.was_edited(selector) || program.is_edited(method) && is_new();
                    (is_in_doubt && !self.is_supplied(declared, selector)).then(|| {
                        member(format!("{}.{}", program.class_name(declared), program.selector_name(selector)))
                    })
                }),
                Target::Offered(_) => None,
            };
            causes.extend(cause.map(|cause| (call.origin, cause)));
        }
        Ok(causes.into_iter().map(|(origin, cause)| program.broken_at(method, origin, cause)).collect())
    }

    /// Whether a class has lost its method for the selector, or has moved away from one.
    fn was_edited(&self, selector: Selector) -> bool {
        let (edited, loaded) = (&self.program.edited, self.loaded);
        let mut classes = edited.owners.keys().chain(edited.classes.keys()).filter(|&&class| loaded.has_class(class));
        classes.any(|&it| self.before.selects(it, selector).is_some() && self.now.selects(it, selector).is_none())
    }

    /// Whether any class at or below `declared` has the method.
    fn is_supplied(&mut self, declared: Class, selector: Selector) -> bool {
        let search = || self.now.below(declared).any(|class| self.now.selects(class, selector).is_some());
        *self.known.entry((declared, selector)).or_insert_with(search)
    }
}
