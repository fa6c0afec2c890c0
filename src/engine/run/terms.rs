//! The functions of `rules/shared/schema.dl`. They number slots, frames, values and contexts.

use super::links::LinkBudget;
use super::{Run, Stop};
use crate::engine::facts::BLANK;
use crate::engine::store::KeyMap;
use crate::program::Class;

const EMPTY: u32 = 0;

#[derive(Default)]
pub struct Terms {
    slots: InContext,
    slot_vars: Vec<u32>,
    frames: InContext,
    frame_parts: Vec<[u32; 2]>,
    allocations: InContext,
    instances: KeyMap<1>,
    values: Vec<Value>,
    contexts: KeyMap<3>,
    /// Context `n` is cell `n - 1`.
    cells: Vec<Cell>,
    links: LinkBudget,
}

/// Numbers pairs of an id and a context, without hashing while the context is empty.
#[derive(Default)]
struct InContext {
    plain: KeyMap<1>,
    others: KeyMap<2>,
    count: u32,
}

impl InContext {
    #[inline]
    fn number(&mut self, id: u32, context: u32, make: impl FnOnce(u32) -> u32) -> u32 {
        let make = || {
            self.count += 1;
            make(self.count - 1)
        };
        if context == EMPTY {
            self.plain.get_or_insert_with([id], make)
        } else {
            self.others.get_or_insert_with([id, context], make)
        }
    }
}

#[derive(Clone, Copy)]
struct Value {
    class: u32,
    object: Option<u32>,
    birth: u32,
}

/// The first element of a context, and the rest of it.
#[derive(Clone, Copy)]
struct Cell {
    /// One of the constants below, or a template's position.
    tag: u32,
    id: u32,
    rest: u32,
    /// How many links the context holds, with those of the contexts that it links to.
    links: u32,
}

const SITE: u32 = u32::MAX;
const OBJECT: u32 = SITE - 1;
const LINK: u32 = SITE - 2;

impl Terms {
    fn cell(&self, context: u32) -> Option<Cell> {
        Some(self.cells[context.checked_sub(1)? as usize])
    }

    fn cells(&self, context: u32) -> impl Iterator<Item = Cell> {
        std::iter::successors(self.cell(context), |cell| self.cell(cell.rest))
    }

    fn prepend(&mut self, tag: u32, id: u32, rest: u32) -> u32 {
        self.contexts.get_or_insert_with([tag, id, rest], || {
            let links_of = |context: u32| context.checked_sub(1).map_or(0, |at| self.cells[at as usize].links);
            let links = links_of(rest) + if tag == LINK { 1 + links_of(id) } else { 0 };
            self.cells.push(Cell { tag, id, rest, links });
            self.cells.len() as u32
        })
    }

    fn context(&mut self, cells: impl IntoIterator<Item = (u32, u32), IntoIter: DoubleEndedIterator>) -> u32 {
        cells.into_iter().rfold(EMPTY, |rest, (tag, id)| self.prepend(tag, id, rest))
    }

    fn parts(&self, context: u32) -> smallvec::SmallVec<[(u32, u32); 8]> {
        self.cells(context).map(|cell| (cell.tag, cell.id)).collect()
    }

    fn truncate(&mut self, context: u32, length: usize) -> u32 {
        if length == 0 { EMPTY } else { self.context(self.parts(context).into_iter().take(length)) }
    }

    fn push(&mut self, tag: u32, id: u32, rest: u32, depth: usize) -> u32 {
        let Some(kept) = depth.checked_sub(1) else { return EMPTY };
        let rest = self.truncate(rest, kept);
        self.prepend(tag, id, rest)
    }

    /// The allocation site of a value that has one of its own.
    pub fn object_of(&self, value: u32) -> Option<u32> {
        self.values[value as usize].object
    }

    /// The slot of a variable in the empty context, if any rule has asked for it.
    pub fn plain_slot(&self, var: u32) -> Option<u32> {
        self.slots.plain.get([var])
    }

    pub fn var_of(&self, slot: u32) -> u32 {
        self.slot_vars[slot as usize]
    }

    pub fn value_count(&self) -> u32 {
        self.values.len() as u32
    }

    /// `None` if the context is no template.
    pub fn arguments(&self, template: u32) -> Option<Arguments> {
        let argument = |part: Part| match part {
            Part::Argument(position, class) => Some((position, (class != BLANK).then_some(Class(class)))),
            _ => None,
        };
        self.context_parts(template).map(argument).collect()
    }
}

/// The positions of a template, each with its class unless it is blank.
pub type Arguments = Vec<(u32, Option<Class>)>;

/// An element of a context.
pub enum Part {
    Site(u32),
    Object(u32),
    /// Another context.
    Link(u32),
    /// A position of a template, and its class or [`BLANK`].
    Argument(u32, u32),
}

/// What a trace needs to spell terms out.
impl Terms {
    pub fn context_parts(&self, context: u32) -> impl Iterator<Item = Part> {
        self.cells(context).map(|Cell { tag, id, .. }| match tag {
            SITE => Part::Site(id),
            OBJECT => Part::Object(id),
            LINK => Part::Link(id),
            position => Part::Argument(position, id),
        })
    }

    /// The body and the context.
    pub fn frame_parts(&self, frame: u32) -> [u32; 2] {
        self.frame_parts[frame as usize]
    }

    /// The class, the allocation site and the context.
    pub fn value_parts(&self, value: u32) -> (u32, Option<u32>, u32) {
        let Value { class, object, birth } = self.values[value as usize];
        (class, object, birth)
    }
}

fn add_value(values: &mut Vec<Value>, value: Value) -> u32 {
    values.push(value);
    values.len() as u32 - 1
}

impl Run<'_> {
    #[inline]
    pub fn empty(&self) -> u32 {
        EMPTY
    }

    #[inline]
    pub fn slot(&self, var: u32, context: u32) -> u32 {
        let shared = context == EMPTY || self.facts.global_rows(var).is_some();
        let Terms { slots, slot_vars, .. } = &mut *self.terms.borrow_mut();
        slots.number(var, if shared { EMPTY } else { context }, |slot| {
            slot_vars.push(var);
            slot
        })
    }

    #[inline]
    pub fn enter(&self, body: u32, context: u32) -> u32 {
        let Terms { frames, frame_parts, .. } = &mut *self.terms.borrow_mut();
        frames.number(body, context, |frame| {
            frame_parts.push([body, context]);
            frame
        })
    }

    #[inline]
    pub fn body_of(&self, frame: u32) -> u32 {
        self.terms.borrow().frame_parts[frame as usize][0]
    }

    #[inline]
    pub fn context_of(&self, frame: u32) -> u32 {
        self.terms.borrow().frame_parts[frame as usize][1]
    }

    #[inline]
    pub fn instance(&self, class: u32) -> u32 {
        let Terms { instances, values, .. } = &mut *self.terms.borrow_mut();
        instances.get_or_insert_with([class], || add_value(values, Value { class, object: None, birth: EMPTY }))
    }

    pub fn allocated(&self, object: u32, context: u32) -> u32 {
        let row = self.facts.lowered().objects[object as usize];
        if row.pooled {
            return self.instance(row.class.0);
        }
        // An object that may not extend a history has no use for one.
        let is_history = self.terms.borrow().cell(context).is_some_and(|cell| cell.tag == OBJECT);
        let context = if is_history && self.facts.guide().objects.depth(object, 2) < 2 { EMPTY } else { context };
        let Terms { allocations, values, .. } = &mut *self.terms.borrow_mut();
        allocations.number(object, context, |_| {
            add_value(values, Value { class: row.class.0, object: Some(object), birth: context })
        })
    }

    #[inline]
    pub fn class_of(&self, value: u32) -> u32 {
        self.terms.borrow().values[value as usize].class
    }

    /// The allocation site of a value that has one.
    pub fn object_of(&self, value: u32) -> Option<u32> {
        self.terms.borrow().object_of(value)
    }

    #[inline]
    pub fn birth_of(&self, value: u32) -> u32 {
        self.terms.borrow().values[value as usize].birth
    }

    pub fn push(&self, site: u32, context: u32) -> u32 {
        let context = self.unlink(context);
        // A made-up method is not a frame that the user knows, so it uses up no depth.
        if self.facts.hidden_site_rows(site).is_some() {
            return context;
        }
        self.terms.borrow_mut().push(SITE, site, context, self.facts.guide().sites.depth(site, self.settings.depth))
    }

    pub fn history_of(&self, value: u32) -> u32 {
        let terms = &mut *self.terms.borrow_mut();
        let Value { object, birth, .. } = terms.values[value as usize];
        object.map_or(EMPTY, |object| {
            terms.push(OBJECT, object, birth, self.facts.guide().objects.depth(object, self.settings.depth))
        })
    }

    pub fn shorten(&self, context: u32) -> u32 {
        self.terms.borrow_mut().truncate(context, self.settings.depth.saturating_sub(1))
    }

    pub fn link(&self, context: u32, outer: u32) -> u32 {
        if outer == EMPTY || self.stopped().is_some() {
            return context;
        }
        let terms = &mut *self.terms.borrow_mut();
        let (known, linked) = (terms.cells.len(), terms.prepend(LINK, outer, context));
        if terms.cells.get(known).is_some_and(|new| !terms.links.spend(new.links, self.facts)) {
            self.halt(Stop::Links);
        }
        linked
    }

    pub fn unlink(&self, context: u32) -> u32 {
        self.terms.borrow().cell(context).filter(|cell| cell.tag == LINK).map_or(context, |cell| cell.rest)
    }

    pub fn blank(&self, site: u32) -> u32 {
        self.terms.borrow_mut().context(self.facts.guide().blank(site).iter().copied())
    }

    pub fn fill(&self, template: u32, position: u32, class: u32) -> u32 {
        let terms = &mut *self.terms.borrow_mut();
        let parts = terms.parts(template).into_iter();
        terms.context(parts.map(|(tag, id)| (tag, if tag == position { class } else { id })))
    }

    pub fn fits(&self, template: u32, position: u32, class: u32) -> bool {
        self.terms.borrow().cells(template).all(|cell| cell.tag != position || cell.id == class)
    }
}
