//! Walks over a program's classes, to link them, to word an answer or to check an edit.
//! What runs is for the rules to say.

use std::cell::{Cell, OnceCell, RefCell};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::specific::Specific;
use super::subtyping::Subtyping;
use super::{Class, ClassFacts, Method, Program, Selector};

/// Up to this many classes are quicker to search than to hash.
const FEW: usize = 32;

pub type Classes = FxHashSet<Class>;

pub struct Hierarchy<'p> {
    program: &'p dyn Program,
    subtyping: OnceCell<Subtyping>,
    by_position: OnceCell<Vec<Class>>,
    selected: RefCell<FxHashMap<(Class, Selector), Option<Method>>>,
    /// How many classes [`Self::selects`] has looked at.
    asked: Cell<usize>,
    /// `None` within if the program cannot list the definers.
    definitions: RefCell<FxHashMap<Selector, Option<Specific<Method>>>>,
}

impl<'p> Hierarchy<'p> {
    pub fn new(program: &'p dyn Program) -> Self {
        let (subtyping, by_position, selected, asked, definitions) = Default::default();
        Self { program, subtyping, by_position, selected, asked, definitions }
    }

    /// The classes and all their supertypes.
    pub fn above(&self, classes: impl IntoIterator<Item = Class>) -> Classes {
        supertypes(self.program.classes(), classes).into_iter().collect()
    }

    /// The same for one class, which is among them only if it lies above itself.
    pub fn supertypes(&self, class: Class) -> Classes {
        self.above(self.program.classes()[class.index()].supertypes())
    }

    /// The class, then its superclasses.
    pub fn ancestors(&self, class: Class) -> impl Iterator<Item = Class> + use<'p> {
        ancestors(self.program.classes(), class)
    }

    pub fn subtyping(&self) -> &Subtyping {
        self.subtyping.get_or_init(|| Subtyping::new(self.program.classes()).expect("a hierarchy has no cycle"))
    }

    /// The class and all its subtypes.
    pub fn below(&self, class: Class) -> impl Iterator<Item = Class> {
        let all = self.by_position.get_or_init(|| self.subtyping().sorted(self.subtyping().order().iter().copied()));
        self.subtyping().below(class).iter().flat_map(|run| &all[run.range()]).copied()
    }

    /// The method that an instance of `class` runs for `selector`.
    pub fn selects(&self, class: Class, selector: Selector) -> Option<Method> {
        let (mut selected, mut passed) = (self.selected.borrow_mut(), Vec::new());
        let answer = |ancestor| {
            passed.push(ancestor);
            selected.get(&(ancestor, selector)).copied().or_else(|| self.program.defines(ancestor, selector).map(Some))
        };
        let method = self.ancestors(class).find_map(answer).flatten();
        self.asked.update(|asked| asked + passed.len());
        selected.extend(passed.into_iter().map(|class| ((class, selector), method)));
        method
    }

    /// The same, with a later position of [`Self::subtyping`] up to which all classes with instances select alike.
    pub fn selects_until(&self, class: Class, selector: Selector) -> (Option<Method>, u32) {
        let (subtyping, position) = (self.subtyping(), self.subtyping().position(class));
        let list = || {
            let definers = self.program.definers(selector)?.into_iter().filter(|&it| !subtyping.is_interface(it));
            Some(Specific::of(subtyping, definers.filter_map(|it| Some((it, self.program.defines(it, selector)?)))))
        };
        if self.asked.get() >= self.program.definers_cost()
            && !subtyping.is_interface(class)
            && let Some(definitions) = self.definitions.borrow_mut().entry(selector).or_insert_with(list)
        {
            return (definitions.at(position).last().map(|&(_, method)| method), definitions.end(position));
        }
        (self.selects(class, selector), position + 1)
    }
}

/// The class, then its superclasses.
pub fn ancestors(classes: &[ClassFacts], class: Class) -> impl Iterator<Item = Class> {
    std::iter::successors(Some(class), |class| classes[class.index()].parent)
}

/// `starts`, then all their supertypes, nearest first.
pub fn supertypes(classes: &[ClassFacts], starts: impl IntoIterator<Item = Class>) -> Vec<Class> {
    closure(starts, |class| classes[class.index()].supertypes())
}

/// `starts`, then everything that `next` leads to, breadth first.
pub fn closure<I: IntoIterator<Item = Class>>(
    starts: impl IntoIterator<Item = Class>,
    next: impl Fn(Class) -> I,
) -> Vec<Class> {
    let (mut found, mut seen) = (Vec::with_capacity(FEW), FxHashSet::default());
    let mut add = |found: &mut Vec<Class>, class: Class| {
        if !found.iter().take(FEW).contains(&class) && (found.len() < FEW || seen.insert(class)) {
            found.push(class);
        }
    };
    starts.into_iter().for_each(|class| add(&mut found, class));
    let mut position = 0;
    while let Some(&class) = found.get(position) {
        next(class).into_iter().for_each(|class| add(&mut found, class));
        position += 1;
    }
    found
}

/// A depth-first topological sort of `count` types, with its stack on the heap. The error inherits from itself.
pub fn supertypes_first<'c>(count: usize, facts: impl Fn(Class) -> &'c ClassFacts) -> Result<Vec<Class>, Class> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Unseen,
        Open,
        Placed,
    }
    let (mut states, mut order, mut stack) = (vec![State::Unseen; count], Vec::with_capacity(count), Vec::new());
    for root in (0..count).map(Class::at) {
        if states[root.index()] == State::Unseen {
            states[root.index()] = State::Open;
            stack.push((root, facts(root).supertypes()));
        }
        while let Some((class, rest)) = stack.last_mut() {
            match rest.find(|above| states[above.index()] != State::Placed) {
                Some(above) if states[above.index()] == State::Open => return Err(above),
                Some(above) => {
                    states[above.index()] = State::Open;
                    stack.push((above, facts(above).supertypes()));
                }
                None => {
                    states[class.index()] = State::Placed;
                    order.push(*class);
                    stack.pop();
                }
            }
        }
    }
    Ok(order)
}
