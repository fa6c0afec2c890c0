//! Walks over a program's classes, to word an answer or to check an edit. What runs is for the rules to say.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Class, Method, Program, Selector};

pub type Classes = FxHashSet<Class>;

pub struct Hierarchy<'p> {
    program: &'p dyn Program,
    children: OnceCell<Vec<Vec<Class>>>,
    below: RefCell<FxHashMap<Class, Rc<Classes>>>,
    selected: RefCell<FxHashMap<(Class, Selector), Option<Method>>>,
}

impl<'p> Hierarchy<'p> {
    pub fn new(program: &'p dyn Program) -> Self {
        Self { program, children: OnceCell::new(), below: RefCell::default(), selected: RefCell::default() }
    }

    fn parents(&self, class: Class) -> impl Iterator<Item = Class> + use<'p> {
        let facts = &self.program.classes()[class.index()];
        facts.parent.into_iter().chain(facts.interfaces.iter().copied())
    }

    /// The classes and all their supertypes.
    pub fn above(&self, classes: impl IntoIterator<Item = Class>) -> Classes {
        closure(classes, |class| self.parents(class))
    }

    /// The same for one class, which is among them only if it lies above itself.
    pub fn supertypes(&self, class: Class) -> Classes {
        self.above(self.parents(class))
    }

    /// The class, then its superclasses.
    pub fn ancestors(&self, class: Class) -> impl Iterator<Item = Class> + use<'p> {
        let classes = self.program.classes();
        std::iter::successors(Some(class), |class| classes[class.index()].parent)
    }

    /// The class and all its subtypes.
    pub fn below(&self, class: Class) -> Rc<Classes> {
        let children = self.children.get_or_init(|| {
            let mut children = vec![Vec::new(); self.program.classes().len()];
            for class in (0..children.len()).map(Class::at) {
                self.parents(class).for_each(|parent| children[parent.index()].push(class));
            }
            children
        });
        let walk = || Rc::new(closure([class], |class| children[class.index()].iter().copied()));
        self.below.borrow_mut().entry(class).or_insert_with(walk).clone()
    }

    /// The method that an instance of `class` runs for `selector`.
    pub fn selects(&self, class: Class, selector: Selector) -> Option<Method> {
        let (mut selected, mut passed) = (self.selected.borrow_mut(), Vec::new());
        let answer = |ancestor| {
            passed.push(ancestor);
            selected.get(&(ancestor, selector)).copied().or_else(|| self.program.defines(ancestor, selector).map(Some))
        };
        let method = self.ancestors(class).find_map(answer).flatten();
        selected.extend(passed.into_iter().map(|class| ((class, selector), method)));
        method
    }
}

fn closure<I: Iterator<Item = Class>>(starts: impl IntoIterator<Item = Class>, next: impl Fn(Class) -> I) -> Classes {
    let (mut found, mut open) = (Classes::default(), Vec::from_iter(starts));
    while let Some(class) = open.pop() {
        if found.insert(class) {
            open.extend(next(class));
        }
    }
    found
}
