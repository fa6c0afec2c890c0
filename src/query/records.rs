//! Methods, sites and calls as answers give them: by name, with their places in the source.

use serde::Serialize;

use crate::graph::{CallSite, Edge};
use crate::program::{CallKind, Method, Origin, Program, Role, Target};

/// Line 0 stands for none.
pub(super) fn known(line: u32) -> Option<u32> {
    (line != 0).then_some(line)
}

/// A method.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct MethodRecord {
    /// Its id in the program.
    #[serde(skip)]
    pub id: Method,
    /// Its name in reports.
    pub name: String,
    /// The class that declares it; a function has none.
    pub class: Option<String>,
    /// Its source file.
    pub file: Option<String>,
    /// Its first line.
    pub line: Option<u32>,
    /// Whether it is in the input.
    pub application: bool,
    /// Whether it is neither native nor abstract.
    pub has_body: bool,
}

impl MethodRecord {
    /// The record of a method of `program`.
    pub fn new(program: &dyn Program, id: Method) -> Self {
        let declaration = program.method_declaration(id);
        Self {
            id,
            name: program.method_name(id),
            class: program.owner(id).map(|owner| program.class_name(owner)),
            file: declaration.file,
            line: known(declaration.line),
            application: program.role(id) == Role::Application,
            has_body: declaration.form.has_body(),
        }
    }
}

/// A place in a method.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Spot {
    /// The method.
    pub method: String,
    /// Its source file.
    pub file: Option<String>,
    /// The source line.
    pub line: Option<u32>,
    /// The bytecode offset, or the byte offset in the `.oo` file.
    pub offset: u32,
}

impl Spot {
    pub(super) fn new(program: &dyn Program, method: Method, Origin { line, offset }: Origin) -> Self {
        let file = program.method_declaration(method).file;
        Self { method: program.method_name(method), file, line: known(line), offset }
    }
}

/// How a site comes to call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(into = "&str")]
pub enum SiteKind {
    /// The code names the callee.
    Direct,
    /// The receiver's class selects the callee.
    Virtual,
    /// A class is initialised on first use.
    Initialiser,
    /// The runtime makes the call.
    Runtime,
    /// Reflection or a service loader makes the call.
    Reflective,
}

impl SiteKind {
    /// The kind of a call that happens for this reason and names this target.
    pub fn new(kind: CallKind, target: Target) -> Self {
        match (kind, target) {
            (CallKind::Written, Target::Virtual { .. }) => Self::Virtual,
            (CallKind::Written, _) => Self::Direct,
            (CallKind::Initialiser, _) => Self::Initialiser,
            (CallKind::Runtime, _) => Self::Runtime,
            (CallKind::Reflective, _) => Self::Reflective,
        }
    }

    /// The kind of a site of a graph.
    pub fn of(site: CallSite) -> Self {
        Self::new(site.kind(), site.declared())
    }
}

impl From<SiteKind> for &str {
    fn from(kind: SiteKind) -> Self {
        match kind {
            SiteKind::Direct => "direct",
            SiteKind::Virtual => "virtual",
            SiteKind::Initialiser => "initialiser",
            SiteKind::Runtime => "runtime",
            SiteKind::Reflective => "reflective",
        }
    }
}

/// A call site, apart from its caller and its targets.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct SiteDetails {
    /// The source line.
    pub line: Option<u32>,
    /// The bytecode offset, or the byte offset in the `.oo` file.
    pub offset: u32,
    /// Its label in an `.oo` program.
    pub label: Option<String>,
    /// How it comes to call.
    pub kind: SiteKind,
    /// The method that it names, if it names one.
    pub declared: Option<String>,
}

impl SiteDetails {
    fn new(program: &dyn Program, caller: Method, target: Target, kind: CallKind, origin: Origin) -> Self {
        let declared = match target {
            Target::Virtual { declared, selector } => {
                Some(format!("{}.{}", program.class_name(declared), program.selector_name(selector)))
            }
            Target::Direct(callee) if program.role(callee) != Role::Hidden => Some(program.method_name(callee)),
            _ => None,
        };
        let label = program.label(caller, origin).map(str::to_owned);
        Self { line: known(origin.line), offset: origin.offset, label, kind: SiteKind::new(kind, target), declared }
    }

    /// The details of a site of a graph.
    pub fn of(site: CallSite) -> Self {
        Self::new(site.caller().program(), site.caller().method(), site.declared(), site.kind(), site.origin())
    }
}

/// A call site, apart from its targets.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct SiteRecord {
    /// The method that it stands in.
    pub caller: String,
    /// That method's source file.
    pub file: Option<String>,
    /// The rest.
    #[serde(flatten)]
    pub details: SiteDetails,
}

impl SiteRecord {
    pub(super) fn new(program: &dyn Program, caller: Method, target: Target, kind: CallKind, origin: Origin) -> Self {
        let details = SiteDetails::new(program, caller, target, kind, origin);
        Self { caller: program.method_name(caller), file: program.method_declaration(caller).file, details }
    }

    /// The record of a site of a graph.
    pub fn of(site: CallSite) -> Self {
        Self::new(site.caller().program(), site.caller().method(), site.declared(), site.kind(), site.origin())
    }
}

/// A site with one of its targets.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct CallRecord {
    /// The site.
    #[serde(flatten)]
    pub site: SiteRecord,
    /// The target.
    pub callee: String,
    /// The ids of the caller and the callee.
    #[serde(skip)]
    pub ends: [Method; 2],
}

impl CallRecord {
    /// The record of an edge of a graph.
    pub fn of(edge: Edge) -> Self {
        CallRecords::default().of(edge)
    }
}

/// Makes the records of many edges, of which those of one site mostly come together.
#[derive(Default)]
pub(super) struct CallRecords<'g> {
    last: Option<(CallSite<'g>, SiteRecord)>,
}

impl<'g> CallRecords<'g> {
    pub fn of(&mut self, edge: Edge<'g>) -> CallRecord {
        self.last.take_if(|(site, _)| !site.is(edge.site));
        let (_, site) = self.last.get_or_insert_with(|| (edge.site, SiteRecord::of(edge.site)));
        CallRecord {
            site: site.clone(),
            callee: edge.callee.name(),
            ends: [edge.caller().method(), edge.callee.method()],
        }
    }
}

/// Sorts things by their methods: the application's first, and then in the program's order.
pub(super) fn sort_by_method<T>(program: &dyn Program, items: &mut [T], method_of: impl Fn(&T) -> Method) {
    use itertools::Itertools;

    let mut methods = items.iter().map(&method_of).unique().collect_vec();
    program.sort_methods(&mut methods);
    let rank =
        |method| [Role::Application, Role::Library, Role::Hidden].iter().position(|&it| it == program.role(method));
    let ranks: rustc_hash::FxHashMap<_, _> =
        methods.into_iter().enumerate().map(|(position, method)| (method, (rank(method), position))).collect();
    items.sort_by_key(|item| ranks[&method_of(item)]);
}
