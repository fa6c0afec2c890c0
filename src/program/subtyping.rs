//! Subtyping by interval labels (Agrawal, Borgida and Jagadish's compressed transitive closure).
//!
//! Types get positions in the preorder of a spanning tree, in which each lies below its parent. The
//! subtypes of a class are then one run of positions, and those of an interface are a few.

use std::ops::Range;
use std::sync::OnceLock;

use super::hierarchy::{closure, supertypes_first};
use super::span::Span;
use super::{Class, ClassFacts};

/// How many runs may be copied from subtypes to interfaces. Only a contrived hierarchy needs more.
const MAX_RUNS: usize = 1 << 24;

#[derive(Debug, Default)]
pub struct Subtyping {
    /// Each type's subtree, which starts with the type itself.
    subtrees: Vec<Span>,
    /// By type; empty if there are no interfaces.
    links: Vec<Links>,
    /// Every type, supertypes first.
    order: Vec<Class>,
    tangled: Option<Class>,
}

#[derive(Debug, Clone, Default)]
struct Links {
    /// The length of its longest chain of supertypes.
    height: u32,
    is_parent: bool,
    /// The types that list it as an interface.
    implementers: Vec<Class>,
    /// The sorted runs below it, if there are any of those.
    runs: OnceLock<Vec<Span>>,
}

impl Subtyping {
    /// The error is a type that inherits from itself.
    pub fn new(classes: &[ClassFacts]) -> Result<Self, Class> {
        let order = supertypes_first(classes.len(), |class| &classes[class.index()])?;
        let mut subtyping = Self { order, ..Self::default() };
        if classes.iter().all(|facts| facts.interfaces.is_empty()) {
            subtyping.subtrees = subtrees(&subtyping.order, |class| classes[class.index()].parent);
        } else {
            subtyping.link(classes);
            subtyping.subtrees = subtyping.subtrees_by_interface(classes);
            subtyping.label_interfaces();
        }
        Ok(subtyping)
    }

    fn link(&mut self, classes: &[ClassFacts]) {
        self.links = vec![Links::default(); classes.len()];
        for &class in &self.order {
            let facts = &classes[class.index()];
            self.links[class.index()].height = facts.supertypes().map(|it| self.height(it) + 1).max().unwrap_or(0);
            facts.parent.into_iter().for_each(|parent| self.links[parent.index()].is_parent = true);
            facts.interfaces.iter().for_each(|interface| self.links[interface.index()].implementers.push(class));
        }
    }

    /// An interface goes below the tallest one that it extends, and siblings go in the order of their tallest
    /// interfaces. A chain of interfaces then has a few runs at each level, in whatever order it is declared.
    fn subtrees_by_interface(&self, classes: &[ClassFacts]) -> Vec<Span> {
        let parent = |class: Class| classes[class.index()].parent;
        let tallest =
            |class: Class| classes[class.index()].interfaces.iter().copied().max_by_key(|&it| self.height(it));
        let tree_parent = |class: Class| {
            tallest(class).filter(|&it| self.is_interface(class) && parent(it) == parent(class)).or(parent(class))
        };
        let (draft, mut order) = (subtrees(&self.order, tree_parent), self.order.clone());
        order.sort_by_cached_key(|&class| tallest(class).map(|it| draft[it.index()].start));
        subtrees(&order, tree_parent)
    }

    fn label_interfaces(&mut self) {
        let mut copied = 0;
        for &interface in self.order.iter().rev() {
            let Links { implementers, runs, .. } = &self.links[interface.index()];
            copied += implementers.iter().map(|&class| self.below(class).len()).sum::<usize>();
            if copied > MAX_RUNS {
                self.tangled = Some(interface);
                return;
            }
            if !implementers.is_empty() {
                let below = implementers.iter().flat_map(|&class| self.below(class)).copied();
                runs.get_or_init(|| merged(below.chain([self.subtrees[interface.index()]]).collect()));
            }
        }
    }

    /// The interface at which labelling passed its limit. Those that were left take a search each.
    pub fn tangled(&self) -> Option<Class> {
        self.tangled
    }

    /// Adds a class that no program can name, and that has the supertypes and members of `parent`.
    pub fn add_anonymous(&mut self, parent: Class) {
        self.subtrees.push(self.subtrees[parent.index()]);
    }

    /// The types that a program can name, supertypes first.
    pub fn order(&self) -> &[Class] {
        &self.order
    }

    pub fn position(&self, class: Class) -> u32 {
        self.subtrees[class.index()].start
    }

    /// It is lower for a type than for its subtypes.
    pub fn rank(&self, class: Class) -> (u32, u32) {
        (self.height(class), self.position(class))
    }

    fn height(&self, class: Class) -> u32 {
        self.links.get(class.index()).map_or(0, |links| links.height)
    }

    /// Whether it has subtypes, and is the parent of none.
    pub fn is_interface(&self, class: Class) -> bool {
        self.links.get(class.index()).is_some_and(|links| !links.is_parent && !links.implementers.is_empty())
    }

    /// The positions of `class` and its subtypes, as sorted runs.
    pub fn below(&self, class: Class) -> &[Span] {
        match self.links.get(class.index()) {
            Some(links) if !links.implementers.is_empty() => links.runs.get_or_init(|| {
                let tops = closure([class], |class| self.links[class.index()].implementers.iter().copied());
                merged(tops.iter().map(|top| self.subtrees[top.index()]).collect())
            }),
            _ => std::slice::from_ref(&self.subtrees[class.index()]),
        }
    }

    /// Whether `class` is `declared` or a subtype of it.
    pub fn fits(&self, class: Class, declared: Class) -> bool {
        class == declared || {
            let (position, runs) = (self.position(class), self.below(declared));
            runs.get(runs.partition_point(|run| run.end <= position)).is_some_and(|run| run.start <= position)
        }
    }

    /// The classes by position, each once.
    pub fn sorted(&self, classes: impl IntoIterator<Item = Class>) -> Vec<Class> {
        let mut sorted = Vec::from_iter(classes);
        sorted.sort_unstable_by_key(|&class| self.position(class));
        sorted.dedup();
        sorted
    }

    /// How many of the [sorted](Self::sorted) classes stand before a position.
    pub fn count_before(&self, sorted: &[Class], position: u32) -> usize {
        sorted.partition_point(|&class| self.position(class) < position)
    }

    /// The parts of the [sorted](Self::sorted) classes that fit `declared`.
    pub fn fitting(&self, sorted: &[Class], declared: Class) -> impl Iterator<Item = Range<usize>> {
        self.below(declared).iter().map(|run| self.count_before(sorted, run.start)..self.count_before(sorted, run.end))
    }
}

/// For each type, the positions of its subtree in preorder. `order` has every type, and settles the order of siblings.
pub fn subtrees(order: &[Class], tree_parent: impl Fn(Class) -> Option<Class>) -> Vec<Span> {
    // The last entry stands for a parent of all roots.
    let (top, mut first_child) = (order.len(), vec![None; order.len() + 1]);
    let parent = |class: usize| tree_parent(Class::at(class)).map_or(top, Class::index);
    let mut next_sibling = vec![None; order.len()];
    for &class in order.iter().rev() {
        next_sibling[class.index()] = first_child[parent(class.index())].replace(class);
    }
    let (mut subtrees, mut position, mut class) = (vec![Span::default(); order.len()], 0, top);
    loop {
        if let Some(child) = first_child[class] {
            first_child[class] = next_sibling[child.index()];
            class = child.index();
            subtrees[class].start = position;
            position += 1;
        } else if class == top {
            return subtrees;
        } else {
            subtrees[class].end = position;
            class = parent(class);
        }
    }
}

fn merged(mut runs: Vec<Span>) -> Vec<Span> {
    runs.sort_by_key(|run| run.start);
    runs.dedup_by(|next, run| {
        let touches = next.start <= run.end;
        if touches {
            run.end = run.end.max(next.end);
        }
        touches
    });
    runs.shrink_to_fit();
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Class 0 is the root, odd ones are interfaces, and each type has supertypes among those before it.
    fn random_hierarchy(rng: &mut fastrand::Rng) -> Vec<ClassFacts> {
        let facts = |at: u32| ClassFacts {
            parent: (at > 0).then(|| Class(if at % 2 == 1 { 0 } else { 2 * rng.u32(..at / 2) })),
            interfaces: (0..rng.u32(..4).min(at / 2)).map(|_| Class(2 * rng.u32(..at / 2) + 1)).collect(),
            ..ClassFacts::default()
        };
        (0..40).map(facts).collect()
    }

    #[test]
    fn labels_and_searches_agree_with_a_walk() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for is_labelled in [true, false].repeat(50) {
            let classes = random_hierarchy(rng);
            let mut subtyping = Subtyping::new(&classes).unwrap();
            subtyping.links.iter_mut().filter(|_| !is_labelled).for_each(|links| _ = links.runs.take());
            for &class in subtyping.order() {
                let above = closure([class], |class| classes[class.index()].supertypes());
                for &other in subtyping.order() {
                    assert_eq!(subtyping.fits(class, other), above.contains(&other), "{class:?} {other:?}");
                }
            }
        }
    }
}
