//! Spells the values in facts, and finds where they stand in the source. No two values of a type
//! are spelled alike, and no spelling depends on an id.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

use itertools::{Itertools, izip};
use rustc_hash::FxHashMap;

use super::bodies::{Described, describe, describe_sites};
use crate::engine::facts::{BLANK, Facts};
use crate::engine::run::schema::Kind;
use crate::engine::run::terms::{Part, Terms};
use crate::program::{Class, Field, Method, Selector, Topic};

/// What has been worked out so far.
#[derive(Default)]
pub struct Names {
    spellings: RefCell<FxHashMap<(Kind, u32), Rc<str>>>,
    bodies: RefCell<FxHashMap<Method, Rc<Described>>>,
    sites: RefCell<FxHashMap<Method, Rc<Described>>>,
    /// The variable and the context of each slot, which an analysis does not keep.
    slots: RefCell<FxHashMap<u32, [u32; 2]>>,
}

#[derive(Clone, Copy)]
pub struct Namer<'a> {
    pub facts: &'a Facts<'a>,
    pub terms: &'a RefCell<Terms>,
    pub names: &'a Names,
}

impl Namer<'_> {
    pub fn note_slot(self, slot: u32, var: u32, context: u32) {
        self.names.slots.borrow_mut().entry(slot).or_insert([var, context]);
    }

    pub fn name(self, kind: Kind, id: u32) -> Rc<str> {
        let known = self.names.spellings.borrow().get(&(kind, id)).cloned();
        known.unwrap_or_else(|| {
            let name: Rc<str> = self.spell(kind, id).into();
            self.names.spellings.borrow_mut().insert((kind, id), name.clone());
            name
        })
    }

    /// Orders two rows of a relation by their names.
    pub fn compare(self, kinds: &[Kind], one: &[u32], other: &[u32]) -> Ordering {
        let different = izip!(kinds, one, other).filter(|(_, one, other)| one != other);
        let mut orders = different.map(|(&kind, &one, &other)| self.name(kind, one).cmp(&self.name(kind, other)));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    fn spell(self, kind: Kind, id: u32) -> String {
        let (program, terms) = (self.facts.program, self.terms.borrow());
        match kind {
            Kind::Class => program.class_name(Class(id)),
            Kind::Method => program.method_name(Method(id)),
            Kind::Selector => program.exact_selector_name(Selector(id)),
            Kind::Field => program.field_name(Field(id)),
            Kind::Topic => program.topic_name(Topic(id)),
            Kind::Position => id.to_string(),
            Kind::Var | Kind::Site | Kind::Object => self.thing(kind, id).0,
            Kind::Context => self.context(id),
            Kind::Frame => {
                let [body, context] = terms.frame_parts(id);
                self.in_context(Kind::Method, body, context)
            }
            Kind::Slot => match self.names.slots.borrow()[&id] {
                [var, _] if terms.plain_slot(var) == Some(id) => self.spell(Kind::Var, var),
                [var, context] => self.in_context(Kind::Var, var, context),
            },
            Kind::Value => match terms.value_parts(id) {
                (class, None, _) => self.spell(Kind::Class, class),
                (_, Some(object), birth) => self.in_context(Kind::Object, object, birth),
            },
        }
    }

    fn in_context(self, kind: Kind, id: u32, context: u32) -> String {
        let is_empty = self.terms.borrow().context_parts(context).next().is_none();
        format!("{}{}", self.name(kind, id), if is_empty { "".into() } else { self.name(Kind::Context, context) })
    }

    /// `[s2 s1]`, then each linked context after a bar. One that an earlier link added is in brackets.
    fn context(self, context: u32) -> String {
        let (terms, mut next, mut levels) = (self.terms.borrow(), Some(context), Vec::new());
        while let Some(context) = next.take() {
            let spell = |(at, part)| match part {
                Part::Site(site) => Some(self.name(Kind::Site, site).to_string()),
                Part::Object(object) => Some(self.name(Kind::Object, object).to_string()),
                Part::Argument(position, BLANK) => Some(format!("{position}=?")),
                Part::Argument(position, class) => Some(format!("{position}={}", self.name(Kind::Class, class))),
                Part::Link(outer) if at > 0 => Some(stacker::maybe_grow(64 << 10, 1 << 20, || self.context(outer))),
                Part::Link(outer) => {
                    next = Some(outer);
                    None
                }
            };
            levels.push(terms.context_parts(context).enumerate().filter_map(spell).join(" "));
        }
        format!("[{}]", levels.join(" | "))
    }

    pub fn body(self, method: Method) -> Rc<Described> {
        self.names.bodies.borrow_mut().entry(method).or_insert_with(|| describe(self.facts, method).into()).clone()
    }

    fn sites(self, method: Method) -> Rc<Described> {
        self.names.sites.borrow_mut().entry(method).or_insert_with(|| describe_sites(self.facts, method).into()).clone()
    }

    /// The name and the line of a variable, a site or an object.
    pub fn thing(self, kind: Kind, id: u32) -> (String, u32) {
        let body = self
            .first_mention(kind, id)
            .map(|method| if kind == Kind::Site { self.sites(method) } else { self.body(method) });
        body.and_then(|body| body.things.get(&(kind, id)).cloned()).unwrap_or_default()
    }

    /// The method that a value is, or that it belongs to.
    pub fn owner(self, kind: Kind, id: u32) -> Option<Method> {
        match kind {
            Kind::Method => Some(Method(id)),
            Kind::Frame => Some(Method(self.terms.borrow().frame_parts(id)[0])),
            Kind::Slot => self.owner(Kind::Var, self.names.slots.borrow()[&id][0]),
            Kind::Var if self.facts.global_rows(id).is_some() => None,
            Kind::Object if self.facts.lowered().objects[id as usize].pooled => None,
            _ => self.first_mention(kind, id),
        }
    }

    fn first_mention(self, kind: Kind, id: u32) -> Option<Method> {
        let lowered = self.facts.lowered();
        match kind {
            Kind::Var => Some(lowered.body_with(id, |span| span.vars)),
            Kind::Object => Some(lowered.body_with(id, |span| span.objects)),
            Kind::Site => Some(lowered.sites[id as usize].body),
            _ => None,
        }
    }
}
