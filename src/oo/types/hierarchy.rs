//! Subtyping by interval labels (Agrawal, Borgida and Jagadish's compressed transitive closure).
//!
//! Types get positions in the preorder of a spanning tree that contains every parent edge. The
//! subtypes of a class are then one run of positions, and those of an interface are a few.

use crate::oo::syntax::tree::Span;
use crate::program::{Class, ClassFacts};

/// The type of something whose error has been reported. It fits everywhere, so errors do not cascade.
pub const UNKNOWN: Class = Class(u32::MAX);

/// How many runs may be copied from subtypes to interfaces. Only a contrived hierarchy needs more.
const MAX_RUNS: usize = 1 << 24;

pub enum HierarchyError {
    /// This interface extends itself.
    Cycle(Class),
    /// Labelling this interface passed the limit.
    Tangled(Class),
}

#[derive(Debug, Default)]
pub struct Hierarchy {
    /// Each type's subtree, which starts with the type itself.
    subtrees: Vec<Span>,
    /// The sorted runs below each interface. Empty for a class.
    interface_runs: Vec<Vec<Span>>,
    /// Every type, supertypes first.
    order: Vec<Class>,
}

impl Hierarchy {
    pub fn new(classes: &[ClassFacts], is_interface: impl Fn(Class) -> bool) -> Result<Self, HierarchyError> {
        let order = supertypes_first(classes)?;
        let tree_parent = |class: Class| {
            let facts = &classes[class.index()];
            facts.interfaces.first().copied().filter(|_| is_interface(class)).or(facts.parent)
        };
        let mut sizes = vec![1; classes.len()];
        for &class in order.iter().rev() {
            if let Some(parent) = tree_parent(class) {
                sizes[parent.index()] += sizes[class.index()];
            }
        }
        // A subtree's `end` is the next free position in it, until all its children are placed.
        let mut subtrees = vec![Span::default(); classes.len()];
        let mut next_root = 0;
        for &class in &order {
            let free = tree_parent(class).map_or(&mut next_root, |parent| &mut subtrees[parent.index()].end);
            let start = *free;
            *free += sizes[class.index()];
            subtrees[class.index()] = Span { start, end: start + 1 };
        }
        let mut hierarchy = Self { subtrees, interface_runs: Vec::new(), order };
        if classes.iter().any(|facts| !facts.interfaces.is_empty()) {
            hierarchy.label_interfaces(classes)?;
        }
        Ok(hierarchy)
    }

    fn label_interfaces(&mut self, classes: &[ClassFacts]) -> Result<(), HierarchyError> {
        self.interface_runs = vec![Vec::new(); classes.len()];
        let mut copied = 0;
        for &class in self.order.iter().rev() {
            let runs = &mut self.interface_runs[class.index()];
            if !runs.is_empty() {
                runs.push(self.subtrees[class.index()]);
                merge(runs);
            }
            for &interface in &classes[class.index()].interfaces {
                let runs = self.below(class).to_vec();
                copied += runs.len();
                if copied > MAX_RUNS {
                    return Err(HierarchyError::Tangled(interface));
                }
                self.interface_runs[interface.index()].extend(runs);
            }
        }
        Ok(())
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

    /// The positions of `class` and its subtypes, as sorted runs.
    pub fn below(&self, class: Class) -> &[Span] {
        match self.interface_runs.get(class.index()) {
            Some(runs) if !runs.is_empty() => runs,
            _ => std::slice::from_ref(&self.subtrees[class.index()]),
        }
    }

    /// Whether `class` is `declared` or a subtype of it.
    pub fn fits(&self, class: Class, declared: Class) -> bool {
        if class == declared || class == UNKNOWN || declared == UNKNOWN {
            return true;
        }
        let (position, runs) = (self.position(class), self.below(declared));
        runs.get(runs.partition_point(|run| run.end <= position)).is_some_and(|run| run.start <= position)
    }
}

fn merge(runs: &mut Vec<Span>) {
    runs.sort_by_key(|run| run.start);
    runs.dedup_by(|next, run| {
        let touches = next.start <= run.end;
        if touches {
            run.end = run.end.max(next.end);
        }
        touches
    });
}

/// A depth-first topological sort, with its stack on the heap.
fn supertypes_first(classes: &[ClassFacts]) -> Result<Vec<Class>, HierarchyError> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Unseen,
        Open,
        Placed,
    }
    let supertypes = |class: Class| {
        let facts = &classes[class.index()];
        facts.parent.iter().chain(&facts.interfaces)
    };
    let mut states = vec![State::Unseen; classes.len()];
    let mut order = Vec::with_capacity(classes.len());
    let mut stack = Vec::new();
    for root in (0..classes.len()).map(Class::at) {
        if states[root.index()] == State::Unseen {
            states[root.index()] = State::Open;
            stack.push((root, supertypes(root)));
        }
        while let Some((class, rest)) = stack.last_mut() {
            match rest.find(|above| states[above.index()] != State::Placed) {
                Some(&above) if states[above.index()] == State::Open => return Err(HierarchyError::Cycle(above)),
                Some(&above) => {
                    states[above.index()] = State::Open;
                    stack.push((above, supertypes(above)));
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
