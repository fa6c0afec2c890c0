//! Replaces a body that was edited.
//!
//! What is known of a variable, an object or a site never changes. One that an edit alters gets
//! another id, and one that comes back gets its old id, so facts change only where the body did.

use rustc_hash::FxHashMap;

use super::{Lowered, MaybeVar, Numbering, Span, VarRow};
use crate::program::{Body, CallKind, Class, Local, Method, Role, Target};

/// Below this many replaced bodies, their rows are not worth removing.
const SPARE_BODIES: usize = if cfg!(test) { 2 } else { 1000 };

#[derive(Default)]
pub struct Revisions {
    bodies: FxHashMap<Method, Revised>,
    /// Since the rows of the last ones were removed.
    replaced: usize,
}

/// The ids that all versions of a body have had.
#[derive(Default)]
struct Revised {
    vars: ByClass,
    objects: ByClass,
    sites: FxHashMap<SiteKey, u32>,
    /// Those of the present version.
    locals: Vec<u32>,
}

/// The nth local of a type is taken for the same local in each version, and likewise an allocation.
#[derive(Default)]
struct ByClass {
    ids: FxHashMap<Class, Vec<u32>>,
    used: FxHashMap<Class, usize>,
}

impl ByClass {
    fn next(&mut self, class: Class, make: impl FnOnce() -> u32) -> u32 {
        let (ids, used) = (self.ids.entry(class).or_default(), self.used.entry(class).or_default());
        if *used == ids.len() {
            ids.push(make());
        }
        *used += 1;
        ids[*used - 1]
    }
}

#[derive(PartialEq, Eq, Hash)]
struct SiteKey {
    label: u32,
    target: Target,
    kind: CallKind,
    receiver: MaybeVar,
    result: MaybeVar,
    actuals: Box<[[u32; 2]]>,
}

/// Numbers that calls keep through edits.
pub struct Labels<'a> {
    /// Those of the sites so far.
    pub of_sites: &'a [u32],
    /// That of the new body's call at an index.
    pub of_call: &'a dyn Fn(usize) -> u32,
}

struct Reusing<'a> {
    revised: &'a mut Revised,
    labels: &'a Labels<'a>,
}

impl Numbering for Reusing<'_> {
    fn var(&self, local: Local) -> u32 {
        self.revised.locals[local.index()]
    }

    fn object(&mut self, class: Class, make: impl FnOnce() -> u32) -> u32 {
        self.revised.objects.next(class, make)
    }

    fn site(&mut self, lowered: &mut Lowered, index: usize) -> u32 {
        let added = lowered.sites.len() - 1;
        let site =
            *self.revised.sites.entry(lowered.site_key(added, (self.labels.of_call)(index))).or_insert(added as u32);
        if site as usize != added {
            lowered.actuals.truncate(lowered.actuals_of(added).start);
            lowered.sites.pop();
        }
        site
    }
}

/// Copies the part of each list that belongs to a live body, and notes where that now ends.
macro_rules! keep_live {
    ($lowered:ident, $live:ident: $($list:ident),*) => {$(
        let mut rows = std::mem::take(&mut $lowered.$list).into_iter();
        let mut start = 0;
        for (body, &is_live) in $lowered.bodies.iter_mut().zip(&$live) {
            let own = rows.by_ref().take((body.end.$list - start) as usize);
            $lowered.$list.extend(own.filter(|_| is_live));
            start = std::mem::replace(&mut body.end.$list, $lowered.$list.len() as u32);
        }
    )*};
}

impl Lowered {
    /// Stores `body` in place of the method's. Only calls with the same label can be the same site.
    pub fn revise(&mut self, method: Method, role: Role, body: &mut Body, labels: &Labels) {
        let known = self.revisions.bodies.remove(&method);
        let first = || self.number_of(method.0).map(|number| self.first_version(number, labels.of_sites));
        let mut revised = known.or_else(first).unwrap_or_default();
        revised.vars.used.clear();
        revised.objects.used.clear();
        let local = |&declared: &Class| {
            revised.vars.next(declared, || {
                self.vars.push(VarRow { declared, global: false });
                self.vars.len() as u32 - 1
            })
        };
        revised.locals = body.locals.iter().map(local).collect();
        self.store(method, role, body, &mut Reusing { revised: &mut revised, labels });
        self.revisions.bodies.insert(method, revised);
        self.revisions.replaced += 1;
        if self.revisions.replaced > SPARE_BODIES.max(self.bodies.len() / 8) {
            self.remove_replaced();
        }
    }

    pub fn locals_of(&self, number: usize) -> Vec<u32> {
        let (row, first) = (&self.bodies[number], self.range(number, |span| span.vars).start as u32);
        let revised = self.revisions.bodies.get(&row.method);
        revised.map_or_else(|| (first..first + row.locals).collect(), |revised| revised.locals.clone())
    }

    fn first_version(&self, number: usize, labels: &[u32]) -> Revised {
        let mut revised = Revised::default();
        for var in self.locals_of(number) {
            revised.vars.next(self.vars[var as usize].declared, || var);
        }
        for object in self.range(number, |span| span.objects).filter(|&object| !self.objects[object].pooled) {
            revised.objects.next(self.objects[object].class, || object as u32);
        }
        let sites = self.range(number, |span| span.sites);
        revised.sites = sites.map(|site| (self.site_key(site, labels[site]), site as u32)).collect();
        revised
    }

    fn site_key(&self, site: usize, label: u32) -> SiteKey {
        let (row, actuals) = (&self.sites[site], self.actuals[self.actuals_of(site)].into());
        SiteKey { label, target: row.target, kind: row.kind, receiver: row.receiver, result: row.result, actuals }
    }

    /// Drops the statements of replaced bodies. Such a body keeps its row if it owns ids.
    fn remove_replaced(&mut self) {
        let is_live = |number: usize| self.number_of(self.bodies[number].method.0) == Some(number);
        let live: Vec<bool> = (0..self.bodies.len()).map(is_live).collect();
        keep_live!(self, live: calls, news, assigns, casts, rejects, loads, stores, offers, formals, gaps, tests);
        let (mut before, mut live) = (Span::default(), live.into_iter());
        self.bodies.retain(|body| (std::mem::replace(&mut before, body.end) != body.end) | (live.next() == Some(true)));
        (0..).zip(&self.bodies).for_each(|(number, body)| self.by_method.insert([body.method.0], number));
        self.revisions.replaced = 0;
    }
}
