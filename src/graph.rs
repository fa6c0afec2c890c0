//! The call graph that every algorithm yields, and that every report reads.
//!
//! A graph is *sound* if it holds every call that some execution makes. Of two sound graphs, the
//! one that lies within the other is more *precise*.

use std::fmt;
use std::ops::Range;

use crate::program::{CallKind, Gap, Method, Origin, Program, Role, Target};

/// The reachable methods of a program, their call sites, and what each site may call.
/// Everything is listed in the program's own order, which is the same on every run.
pub struct CallGraph<'p> {
    program: &'p dyn Program,
    parts: Parts,
}

/// A graph's tables. A node is a position in `methods`.
#[derive(Default)]
pub(crate) struct Parts {
    pub methods: Vec<Method>,
    /// By method id; a number past the last node for a method that is not one.
    pub node_of: Vec<u32>,
    pub first_site: Vec<u32>,
    pub sites: Vec<SiteParts>,
    /// Lists of nodes. Sites with the same targets share a list.
    pub targets: Vec<u32>,
    pub entries: Range<u32>,
    pub gaps: Vec<(Method, Gap)>,
}

pub(crate) struct SiteParts {
    pub target: Target,
    pub kind: CallKind,
    pub origin: Origin,
    pub targets: Range<u32>,
}

impl<'p> CallGraph<'p> {
    pub(crate) fn new(program: &'p dyn Program, parts: Parts) -> Self {
        Self { program, parts }
    }

    /// The program that was analysed.
    pub fn program(&self) -> &'p dyn Program {
        self.program
    }

    /// The reachable methods.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> + Clone {
        (0..self.parts.methods.len() as u32).map(|index| Node { graph: self, index })
    }

    /// The node of `method`, if it is reachable.
    pub fn node(&self, method: Method) -> Option<Node<'_>> {
        let index = *self.parts.node_of.get(method.index())?;
        ((index as usize) < self.parts.methods.len()).then_some(Node { graph: self, index })
    }

    /// The methods at which execution starts.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Node<'_>> {
        self.list(&self.parts.entries)
    }

    /// What reachable code does that the front end could not model, each with the method that does
    /// it, in no particular order.
    pub fn gaps(&self) -> impl Iterator<Item = (Method, &Gap)> {
        self.parts.gaps.iter().map(|(method, gap)| (*method, gap))
    }

    fn list<'g>(&'g self, range: &Range<u32>) -> impl ExactSizeIterator<Item = Node<'g>> + Clone + use<'g> {
        let graph: &'g CallGraph<'g> = self;
        graph.parts.targets[range.start as usize..range.end as usize].iter().map(move |&index| Node { graph, index })
    }
}

/// A reachable method. It prints as its name.
#[derive(Clone, Copy)]
pub struct Node<'g> {
    graph: &'g CallGraph<'g>,
    index: u32,
}

impl<'g> Node<'g> {
    /// Its position in [`CallGraph::nodes`].
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// Its id in the program.
    pub fn method(self) -> Method {
        self.graph.parts.methods[self.index()]
    }

    /// `Shape.draw`, or `pkg/Class.name:(descriptor)result`.
    pub fn name(self) -> String {
        self.graph.program.method_name(self.method())
    }

    /// Whether it is in the input, as opposed to a dependency or the JDK.
    pub fn is_application(self) -> bool {
        self.graph.program.role(self.method()) == Role::Application
    }

    /// Its call sites, in the order of [`Body::calls`](crate::program::Body::calls).
    pub fn sites(self) -> impl ExactSizeIterator<Item = CallSite<'g>> {
        (0..self.site_parts().len()).map(move |index| self.site(index))
    }

    pub(crate) fn site(self, index: usize) -> CallSite<'g> {
        CallSite { caller: self, parts: &self.site_parts()[index] }
    }

    fn site_parts(self) -> &'g [SiteParts] {
        let Parts { first_site, sites, .. } = &self.graph.parts;
        &sites[first_site[self.index()] as usize..first_site[self.index() + 1] as usize]
    }
}

impl fmt::Display for Node<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name())
    }
}

/// A call in a reachable method.
#[derive(Clone, Copy)]
pub struct CallSite<'g> {
    caller: Node<'g>,
    parts: &'g SiteParts,
}

impl<'g> CallSite<'g> {
    /// The method that makes the call.
    pub fn caller(self) -> Node<'g> {
        self.caller
    }

    /// The methods that it may call.
    pub fn targets(self) -> impl ExactSizeIterator<Item = Node<'g>> + Clone {
        self.caller.graph.list(&self.parts.targets)
    }

    /// Equal for sites that share one list of several targets.
    pub(crate) fn list_id(self) -> Range<u32> {
        self.parts.targets.clone()
    }

    /// What the call names.
    pub fn declared(self) -> Target {
        self.parts.target
    }

    /// Why it happens.
    pub fn kind(self) -> CallKind {
        self.parts.kind
    }

    /// Where it stands in the input.
    pub fn origin(self) -> Origin {
        self.parts.origin
    }
}
