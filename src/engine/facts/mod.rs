//! The input relations of `rules/shared/schema.dl`, read in place.
//!
//! A relation `Name(Given<A>, B, C)` is the method `name_rows(a)`, which yields `[b, c]`. A body is
//! lowered when a rule first asks about it, and its variables, sites and objects are numbered then.

mod ahead;
mod guidance;
mod inquiry;
mod kept;
pub mod lowered;

use std::cell::{Cell, OnceCell, Ref, RefCell, RefMut};
use std::ops::Range;

use itertools::Itertools;

pub use guidance::{BLANK, Blank, Choice, Guidance};
pub use kept::KeptBodies;

use super::store::room;
use crate::Error;
use crate::program::{Body, CallKind, Class, ClassFacts, Method, Program, Role, Selector, Target};
use ahead::Ahead;
use inquiry::Inquiry;
use lowered::{Labels, Lowered, Span};

pub struct Facts<'p> {
    pub program: &'p dyn Program,
    classes: &'p [ClassFacts],
    pub definers_cost: usize,
    definitions_sought: Cell<usize>,
    lowered: RefCell<Lowered>,
    buffer: RefCell<Body>,
    ahead: Ahead,
    everything: OnceCell<Everything>,
    pub guide: RefCell<Guidance>,
    pub inquiry: Inquiry,
    /// Why a body could not be lowered. The analysis goes on without it, and its result is dropped.
    failure: OnceCell<Error>,
}

/// For rules that read a relation without giving its key.
struct Everything {
    methods: Vec<u32>,
    selectors: Vec<u32>,
}

/// Defines the method for each relation that has a list of its own in [`Lowered`].
macro_rules! listed {
    ($($method:ident: $list:ident -> $width:literal),*) => {$(
        #[inline]
        pub fn $method(&self, body: u32) -> impl Iterator<Item = [u32; $width]> {
            self.range(body, |span| span.$list).map(|at| self.lowered.borrow().$list[at])
        }
    )*};
}

impl<'p> Facts<'p> {
    pub fn new(program: &'p dyn Program) -> Self {
        Self::resume(program, Lowered::with_room())
    }

    /// The facts of a new version of a program. Those of `lowered` that changed are for [`Self::revise`].
    pub fn resume(program: &'p dyn Program, lowered: Lowered) -> Self {
        Self {
            program,
            classes: program.classes(),
            definers_cost: program.definers_cost(),
            definitions_sought: Cell::new(0),
            lowered: RefCell::new(lowered),
            buffer: RefCell::new(Body { locals: room(), statements: room(), calls: room(), ..Body::default() }),
            ahead: Ahead::default(),
            everything: OnceCell::new(),
            guide: RefCell::default(),
            inquiry: Inquiry::default(),
            failure: OnceCell::new(),
        }
    }

    #[inline]
    pub fn class_count(&self) -> usize {
        self.classes.len()
    }

    /// How often `Defines` has been read.
    #[inline]
    pub fn definitions_sought(&self) -> usize {
        self.definitions_sought.get()
    }

    pub fn lowered(&self) -> Ref<'_, Lowered> {
        self.lowered.borrow()
    }

    pub fn take_lowered(&self) -> Lowered {
        self.lowered.take()
    }

    pub fn guide(&self) -> Ref<'_, Guidance> {
        self.guide.borrow()
    }

    /// The body's number in [`Lowered`].
    #[inline]
    pub fn load(&self, method: u32) -> usize {
        let known = self.lowered.borrow().number_of(method);
        known.unwrap_or_else(|| self.lower(Method(method)))
    }

    #[inline(never)]
    fn lower(&self, method: Method) -> usize {
        let ready = self.ahead.take(self.program, method, &mut self.buffer.borrow_mut());
        let add = |body: &mut Body| {
            let named = body
                .calls
                .iter()
                .filter_map(|it| if let Target::Direct(callee) = it.target { Some(callee) } else { None });
            named.for_each(|callee| self.expect(callee));
            self.lowered.borrow_mut().add(method, self.program.role(method), body)
        };
        ready.map_or_else(|| add(&mut self.read(method)), |mut body| add(&mut body))
    }

    /// Runs `solve`, while other threads lower what its calls name and its lookups find.
    pub fn lowering_ahead<T>(&self, solve: impl FnOnce() -> T) -> T {
        self.ahead.during(self.program, solve)
    }

    /// Lowers the bodies, in order and with help.
    pub fn load_all(&self, methods: &[Method]) {
        self.lowering_ahead(|| {
            methods.iter().for_each(|&method| self.expect(method));
            methods.iter().for_each(|method| _ = self.load(method.0));
        });
    }

    #[inline]
    fn expect(&self, method: Method) {
        self.ahead.expect(method, || self.lowered.borrow().number_of(method.0).is_some());
    }

    /// Fails if a body was corrupt, or the program could not be read to the end.
    pub fn are_whole(&self) -> Result<(), Error> {
        self.program.read_error().or(self.failure.get()).cloned().map_or(Ok(()), Err)
    }

    /// Lowers a body again. See [`Lowered::revise`].
    pub fn revise(&self, method: Method, labels: &Labels) {
        let mut body = self.read(method);
        self.lowered.borrow_mut().revise(method, self.program.role(method), &mut body, labels);
    }

    fn read(&self, method: Method) -> RefMut<'_, Body> {
        let mut body = self.buffer.borrow_mut();
        body.clear();
        if let Err(error) = self.program.lower(method, &mut body) {
            self.failure.get_or_init(|| error);
            body.clear();
        }
        body
    }

    /// The part of a list that belongs to `body`.
    #[inline]
    pub fn range(&self, body: u32, list: impl Fn(&Span) -> u32) -> Range<usize> {
        let number = self.load(body);
        self.lowered.borrow().range(number, list)
    }

    listed! {
        new_rows: news -> 3, assign_rows: assigns -> 2, cast_rows: casts -> 2, reject_rows: rejects -> 3,
        load_rows: loads -> 3, store_rows: stores -> 4, offers_rows: offers -> 2, formal_rows: formals -> 2
    }

    #[inline]
    pub fn declared_rows(&self, _class: u32) -> Option<[u32; 0]> {
        Some([])
    }

    #[inline]
    pub fn concrete_rows(&self, class: u32) -> Option<[u32; 0]> {
        self.classes[class as usize].concrete.then_some([])
    }

    #[inline]
    pub fn closure_rows(&self, class: u32) -> Option<[u32; 0]> {
        self.classes[class as usize].closure.then_some([])
    }

    #[inline]
    pub fn extends_rows(&self, class: u32) -> Option<[u32; 1]> {
        self.classes[class as usize].parent.map(|parent| [parent.0])
    }

    #[inline]
    pub fn implements_rows(&self, class: u32) -> impl Iterator<Item = [u32; 1]> {
        self.classes[class as usize].interfaces.iter().map(|interface| [interface.0])
    }

    #[inline]
    pub fn defines_rows(&self, class: u32, selector: u32) -> Option<[u32; 1]> {
        self.definitions_sought.update(|sought| sought + 1);
        self.program.defines(Class(class), Selector(selector)).inspect(|&it| self.expect(it)).map(|method| [method.0])
    }

    pub fn entry_rows(&self) -> impl Iterator<Item = [u32; 1]> {
        self.program.entries().iter().map(|method| [method.0])
    }

    #[inline]
    pub fn global_rows(&self, var: u32) -> Option<[u32; 0]> {
        self.lowered.borrow().vars[var as usize].global.then_some([])
    }

    #[inline]
    pub fn has_type_rows(&self, var: u32) -> Option<[u32; 1]> {
        Some([self.lowered.borrow().vars[var as usize].declared.0])
    }

    #[inline]
    fn calls<T>(&self, body: u32, row: impl Fn(u32, Target) -> Option<T>) -> impl Iterator<Item = T> {
        self.site_in_rows(body).filter_map(move |[site]| row(site, self.lowered.borrow().sites[site as usize].target))
    }

    #[inline]
    pub fn call_rows(&self, body: u32) -> impl Iterator<Item = [u32; 2]> {
        self.calls(body, |site, target| if let Target::Direct(callee) = target { Some([site, callee.0]) } else { None })
    }

    #[inline]
    pub fn v_call_rows(&self, body: u32) -> impl Iterator<Item = [u32; 3]> {
        self.calls(body, |site, target| match target {
            Target::Virtual { declared, selector } => Some([site, declared.0, selector.0]),
            _ => None,
        })
    }

    #[inline]
    pub fn asks_rows(&self, body: u32) -> impl Iterator<Item = [u32; 2]> {
        self.calls(body, |site, target| if let Target::Offered(topic) = target { Some([site, topic.0]) } else { None })
    }

    #[inline]
    pub fn selector_of_rows(&self, site: u32) -> Option<[u32; 1]> {
        match self.lowered.borrow().sites[site as usize].target {
            Target::Virtual { selector, .. } => Some([selector.0]),
            _ => None,
        }
    }

    #[inline]
    pub fn initialises_rows(&self, site: u32) -> Option<[u32; 0]> {
        (self.lowered.borrow().sites[site as usize].kind == CallKind::Initialiser).then_some([])
    }

    #[inline]
    pub fn receiver_rows(&self, site: u32) -> Option<[u32; 1]> {
        self.lowered.borrow().sites[site as usize].receiver.row()
    }

    #[inline]
    pub fn result_of_rows(&self, site: u32) -> Option<[u32; 1]> {
        self.lowered.borrow().sites[site as usize].result.row()
    }

    #[inline]
    pub fn actual_rows(&self, site: u32) -> impl Iterator<Item = [u32; 2]> {
        let positions = self.lowered.borrow().actuals_of(site as usize);
        positions.map(|at| self.lowered.borrow().actuals[at])
    }

    #[inline]
    pub fn this_rows(&self, body: u32) -> Option<[u32; 1]> {
        let number = self.load(body);
        self.lowered.borrow().bodies[number].this.row()
    }

    #[inline]
    pub fn returns_rows(&self, body: u32) -> Option<[u32; 1]> {
        let number = self.load(body);
        self.lowered.borrow().bodies[number].result.row()
    }

    #[inline]
    pub fn site_in_rows(&self, body: u32) -> impl Iterator<Item = [u32; 1]> {
        self.range(body, |span| span.calls).map(|at| [self.lowered.borrow().calls[at]])
    }

    pub fn hidden_rows(&self, body: u32) -> Option<[u32; 0]> {
        (self.program.role(Method(body)) == Role::Hidden).then_some([])
    }

    pub fn hidden_site_rows(&self, site: u32) -> Option<[u32; 1]> {
        let row = &self.lowered.borrow().sites[site as usize];
        row.in_hidden_body.then_some([row.body.0])
    }

    pub fn varies_rows(&self, site: u32) -> impl Iterator<Item = [u32; 1]> {
        let positions = (0..).map_while(move |at| self.guide().blank(site).get(at).copied());
        positions.filter(|&(_, class)| class == BLANK).map(|(position, _)| [position])
    }

    pub fn every_class_rows(&self) -> impl Iterator<Item = [u32; 1]> {
        (0..self.classes.len() as u32).map(|class| [class])
    }

    pub fn every_method_rows(&self) -> impl Iterator<Item = [u32; 1]> {
        self.everything().methods.iter().map(|&method| [method])
    }

    pub fn every_selector_rows(&self) -> impl Iterator<Item = [u32; 1]> {
        self.everything().selectors.iter().map(|&selector| [selector])
    }

    // An edit leaves ids behind that no body has any more, so these go by the bodies.

    pub fn every_var_rows(&self) -> impl Iterator<Item = [u32; 1]> {
        let vars = self.every_method_rows().flat_map(|[body]| {
            let moved = self.new_rows(body).map(|[to, ..]| to).chain(self.assign_rows(body).flatten()).collect_vec();
            let number = self.load(body);
            [self.lowered().locals_of(number), moved].concat()
        });
        vars.unique().map(|var| [var])
    }

    pub fn every_site_rows(&self) -> impl Iterator<Item = [u32; 1]> {
        self.every_method_rows().flat_map(|[body]| self.site_in_rows(body))
    }

    pub fn every_object_rows(&self) -> impl Iterator<Item = [u32; 1]> {
        self.every_method_rows().flat_map(|[body]| self.new_rows(body)).map(|[_, object, _]| [object]).unique()
    }

    /// Lowers every method, including those that only a body names.
    fn everything(&self) -> &Everything {
        self.everything.get_or_init(|| {
            let mut open: Vec<u32> =
                self.program.methods().iter().chain(self.program.entries()).map(|method| method.0).collect();
            let mut seen = rustc_hash::FxHashSet::default();
            while let Some(method) = open.pop() {
                if seen.insert(method) {
                    open.extend(self.call_rows(method).chain(self.offers_rows(method)).map(|[_, callee]| callee));
                }
            }
            let methods = seen.into_iter().sorted().collect_vec();
            let calls = methods.iter().flat_map(|&method| self.v_call_rows(method));
            Everything { selectors: calls.map(|[_, _, selector]| selector).unique().collect(), methods }
        })
    }
}
