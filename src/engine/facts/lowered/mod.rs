//! The bodies lowered so far, as one list per relation, with ids that span the program.

mod revision;

use std::ops::Range;

pub use revision::Labels;

use crate::engine::store::{KeyMap, room};
use crate::program::{Body, CallKind, Class, Gap, Local, Method, Origin, Place, Role, Statement, Target, TypeTest};

#[derive(Default)]
pub struct Lowered {
    pub bodies: Vec<BodyRow>,
    pub vars: Vec<VarRow>,
    pub sites: Vec<SiteRow>,
    pub objects: Vec<ObjectRow>,
    /// The sites of each body. Until a body is revised, these are the ones that it added to `sites`.
    pub calls: Vec<u32>,
    pub news: Vec<[u32; 3]>,
    pub assigns: Vec<[u32; 2]>,
    pub casts: Vec<[u32; 2]>,
    pub rejects: Vec<[u32; 3]>,
    pub loads: Vec<[u32; 3]>,
    pub stores: Vec<[u32; 4]>,
    pub offers: Vec<[u32; 2]>,
    pub formals: Vec<[u32; 2]>,
    pub actuals: Vec<[u32; 2]>,
    pub gaps: Vec<Gap>,
    /// Each with its subject.
    pub tests: Vec<(MaybeVar, TypeTest)>,
    by_method: KeyMap<1>,
    /// By id and declared type, since an edit can change the type.
    globals: KeyMap<2>,
    pooled: KeyMap<1>,
    revisions: revision::Revisions,
}

pub struct BodyRow {
    pub method: Method,
    pub locals: u32,
    pub this: MaybeVar,
    pub result: MaybeVar,
    end: Span,
}

macro_rules! span {
    ($($list:ident),*) => {
        /// The length of each list once a body is in it.
        #[derive(Default, Clone, Copy, PartialEq, Eq)]
        pub struct Span {
            $(pub $list: u32),*
        }

        impl Span {
            fn end_of(lowered: &Lowered) -> Self {
                Self { $($list: lowered.$list.len() as u32),* }
            }

            fn rows(&self) -> u32 {
                [$(self.$list),*].iter().sum()
            }
        }
    };
}

span!(vars, objects, sites, calls, news, assigns, casts, rejects, loads, stores, offers, formals, gaps, tests);

pub struct VarRow {
    pub declared: Class,
    pub global: bool,
}

#[derive(Clone, Copy)]
pub struct ObjectRow {
    pub class: Class,
    pub pooled: bool,
}

pub struct SiteRow {
    pub body: Method,
    pub target: Target,
    pub kind: CallKind,
    pub in_hidden_body: bool,
    pub origin: Origin,
    pub receiver: MaybeVar,
    pub result: MaybeVar,
    actuals_end: u32,
}

/// An optional variable in four bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MaybeVar(u32);

impl MaybeVar {
    #[inline]
    pub fn row(self) -> Option<[u32; 1]> {
        (self.0 != u32::MAX).then_some([self.0])
    }
}

impl Lowered {
    pub fn with_room() -> Self {
        Self {
            bodies: room(),
            vars: room(),
            sites: room(),
            calls: room(),
            objects: room(),
            news: room(),
            assigns: room(),
            ..Self::default()
        }
    }

    #[inline]
    pub fn number_of(&self, method: u32) -> Option<usize> {
        self.by_method.get([method]).map(|number| number as usize)
    }

    /// Has the method count as not lowered. Returns how many rows it leaves behind.
    pub fn forget(&mut self, method: Method) -> usize {
        self.by_method.remove([method.0]).map_or(0, |number| 1 + self.range(number as usize, Span::rows).len())
    }

    /// How many rows there are, one for each body included.
    pub fn rows(&self) -> usize {
        self.bodies.len() + self.bodies.last().map_or(0, |last| last.end.rows() as usize)
    }

    #[inline]
    pub fn range(&self, number: usize, list: impl Fn(&Span) -> u32) -> Range<usize> {
        let start = number.checked_sub(1).map_or(0, |before| list(&self.bodies[before].end));
        start as usize..list(&self.bodies[number].end) as usize
    }

    #[inline]
    pub fn actuals_of(&self, site: usize) -> Range<usize> {
        site.checked_sub(1).map_or(0, |before| self.sites[before].actuals_end) as usize
            ..self.sites[site].actuals_end as usize
    }

    /// The body that added the item at `index` of a list.
    pub fn body_with(&self, index: u32, list: impl Fn(&Span) -> u32) -> Method {
        self.bodies[self.bodies.partition_point(|body| list(&body.end) <= index)].method
    }

    /// Stores a body and returns its number.
    pub fn add(&mut self, method: Method, role: Role, body: &mut Body) -> usize {
        let first = self.vars.len() as u32;
        self.vars.extend(body.locals.iter().map(|&declared| VarRow { declared, global: false }));
        self.store(method, role, body, &mut Fresh { first })
    }

    fn store(&mut self, method: Method, role: Role, body: &mut Body, ids: &mut impl Numbering) -> usize {
        self.formals.extend(by_position(ids, &body.parameters));
        body.statements.iter().for_each(|&statement| self.add_statement(ids, statement));
        for (index, call) in body.calls.iter().enumerate() {
            self.actuals.extend(by_position(ids, body.arguments_of(call)));
            self.sites.push(SiteRow {
                body: method,
                target: call.target,
                kind: call.kind,
                in_hidden_body: role == Role::Hidden,
                origin: call.origin,
                receiver: ids.maybe(call.receiver),
                result: ids.maybe(call.result),
                actuals_end: self.actuals.len() as u32,
            });
            let site = ids.site(self, index);
            self.calls.push(site);
        }
        self.gaps.append(&mut body.gaps);
        self.tests.extend(body.tests.iter().map(|&test| (ids.maybe(test.subject), test)));
        self.bodies.push(BodyRow {
            method,
            locals: body.locals.len() as u32,
            this: ids.maybe(body.this),
            result: ids.maybe(body.result),
            end: Span::end_of(self),
        });
        self.by_method.insert([method.0], self.bodies.len() as u32 - 1);
        self.bodies.len() - 1
    }

    fn add_statement(&mut self, ids: &mut impl Numbering, statement: Statement) {
        let mut object = |class: Class, pooled: bool| {
            self.objects.push(ObjectRow { class, pooled });
            self.objects.len() as u32 - 1
        };
        let made = match statement {
            Statement::New { class, .. } => ids.object(class, || object(class, false)),
            Statement::Pooled { class, .. } => self.pooled.get_or_insert_with([class.0], || object(class, true)),
            _ => 0,
        };
        let var = |local: Local| ids.var(local);
        let mut place = |place: Place| match place {
            Place::Local(local) => var(local),
            Place::Global(global, declared) => self.globals.get_or_insert_with([global.0, declared.0], || {
                self.vars.push(VarRow { declared, global: true });
                self.vars.len() as u32 - 1
            }),
        };
        match statement {
            Statement::New { to, class, .. } => self.news.push([place(to), made, class.0]),
            Statement::Pooled { to, class, .. } => self.news.push([var(to), made, class.0]),
            Statement::Assign { to, from } => self.assigns.push([place(to), place(from)]),
            Statement::Cast { to, from } => self.casts.push([var(to), var(from)]),
            Statement::Reject { to, from, class } => self.rejects.push([var(to), var(from), class.0]),
            Statement::Load { to, base, field } => self.loads.push([var(to), var(base), field.0]),
            Statement::Store { base, field, from, declared } => {
                self.stores.push([var(base), field.0, var(from), declared.0])
            }
            Statement::Offer { topic, callee } => self.offers.push([topic.0, callee.0]),
        }
    }
}

/// Gives ids to the parts of one body.
trait Numbering {
    fn var(&self, local: Local) -> u32;

    /// The id of the body's next allocation.
    fn object(&mut self, class: Class, make: impl FnOnce() -> u32) -> u32;

    /// The id of the body's call at `index`, which has just been added as the last site.
    fn site(&mut self, lowered: &mut Lowered, index: usize) -> u32;

    fn maybe(&self, local: Option<Local>) -> MaybeVar {
        MaybeVar(local.map_or(u32::MAX, |local| self.var(local)))
    }
}

/// New ids for everything. The locals start at `first`.
struct Fresh {
    first: u32,
}

impl Numbering for Fresh {
    fn var(&self, local: Local) -> u32 {
        self.first + local.0
    }

    fn object(&mut self, _: Class, make: impl FnOnce() -> u32) -> u32 {
        make()
    }

    fn site(&mut self, lowered: &mut Lowered, _: usize) -> u32 {
        lowered.sites.len() as u32 - 1
    }
}

fn by_position(ids: &impl Numbering, locals: &[Option<Local>]) -> impl Iterator<Item = [u32; 2]> {
    (1..).zip(locals).filter_map(move |(position, local)| local.map(|local| [position, ids.var(local)]))
}
