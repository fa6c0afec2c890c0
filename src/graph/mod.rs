//! The call graph that every algorithm yields, and that every report reads.
//!
//! A graph is *sound* if it holds every call that some execution makes. Of two sound graphs, the
//! one that lies within the other is more *precise*.
//!
//! ```
//! use calligraph::{Algorithm, oo::Source};
//!
//! let source = Source::read("inputs/running.oo")?;
//! let program = &source.programs()?[0];
//! let graph = Algorithm::named("rta").unwrap().analyse(program)?;
//! assert_eq!(graph.nodes().len(), 6);
//! # Ok::<(), calligraph::Error>(())
//! ```
//!
//! The other examples in this module go on from that one.

mod components;
mod edges;
mod search;
mod view;

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use edges::Edge;
pub use search::{Direction, Search};
pub use view::{Scope, Selection, View};

use crate::program::names::listed;
use crate::program::{CallKind, Gap, Method, Origin, Program, Role, Target, find_methods};
use crate::{Error, Result};

pub(crate) const NO_NODE: u32 = u32::MAX;

/// The reachable methods of a program, their call sites, and what each site may call.
/// Everything is listed in the program's own order, which is the same on every run.
pub struct CallGraph<'p> {
    program: &'p dyn Program,
    parts: Parts,
    incoming: OnceLock<edges::Incoming>,
}

/// A graph's tables. A node is a position in `methods`.
#[derive(Default)]
pub(crate) struct Parts {
    pub methods: Vec<Method>,
    /// By method id; [`NO_NODE`] for a method that is not one.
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
        Self { program, parts, incoming: OnceLock::new() }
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

    /// The node of the method that `name` means, in any spelling that [`find_methods`] takes.
    ///
    /// ```
    #[doc = include_str!("example.txt")]
    /// assert_eq!(graph.find("Square.area")?.name(), "Square.area");
    /// assert_eq!(graph.find("unused").err().unwrap().to_string(), "unused is unreachable");
    /// assert!(graph.find("raport").err().unwrap().to_string().contains("report"));
    /// # Ok::<(), calligraph::Error>(())
    /// ```
    pub fn find(&self, name: &str) -> Result<Node<'_>> {
        let nodes = find_methods(self.program, name)?.into_iter().filter_map(|method| self.node(method));
        nodes.exactly_one().map_err(|nodes| match listed("; it may mean:", nodes.map(Node::name).collect()) {
            none if none.is_empty() => Error::Setup(format!("{name} is unreachable")),
            overloads => Error::Setup(format!("{name} is overloaded{overloads}")),
        })
    }

    /// The graph of the methods that `keep` accepts, and of the calls among them. Their sites all stay.
    ///
    /// ```
    #[doc = include_str!("example.txt")]
    /// let graph = graph.filtered(|node| !node.name().starts_with("Square."));
    /// let names: Vec<String> = graph.nodes().map(|node| node.name()).collect();
    /// assert_eq!(names, ["main", "report", "Shape.draw", "Circle.area"]);
    /// assert_eq!(graph.find("Shape.draw")?.edges_out().count(), 1);
    /// # Ok::<(), calligraph::Error>(())
    /// ```
    pub fn filtered(&self, mut keep: impl FnMut(Node) -> bool) -> CallGraph<'p> {
        let kept = self.nodes().filter(|&node| keep(node)).collect_vec();
        let mut node_of = vec![NO_NODE; self.parts.node_of.len()];
        (0..).zip(&kept).for_each(|(index, node)| node_of[node.method().index()] = index);
        let (mut targets, mut lists) = (Vec::new(), FxHashMap::default());
        let mut narrow = |list: &Range<u32>| {
            let narrowed = lists.entry(list.clone()).or_insert_with(|| {
                let start = targets.len() as u32;
                targets.extend(self.list(list).map(|node| node_of[node.method().index()]).filter(|&it| it != NO_NODE));
                start..targets.len() as u32
            });
            narrowed.clone()
        };
        let (entries, mut first_site, mut sites) = (narrow(&self.parts.entries), vec![0], Vec::new());
        for node in &kept {
            sites.extend(node.site_parts().iter().map(|site| SiteParts { targets: narrow(&site.targets), ..*site }));
            first_site.push(sites.len() as u32);
        }
        let is_left_out = |method: Method| self.node(method).is_some() && node_of[method.index()] == NO_NODE;
        let gaps = self.parts.gaps.iter().filter(|(method, _)| !is_left_out(*method)).cloned().collect();
        let methods = kept.iter().map(|node| node.method()).collect();
        Self::new(self.program, Parts { methods, node_of, first_site, sites, targets, entries, gaps })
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

    /// Whether the program holds its code, as it does not for a native method.
    ///
    /// ```
    #[doc = include_str!("example.txt")]
    /// assert!(graph.find("Circle.area")?.has_body()); // An empty body is one.
    /// # Ok::<(), calligraph::Error>(())
    /// ```
    pub fn has_body(self) -> bool {
        self.graph.program.method_declaration(self.method()).form.has_body()
    }

    pub(crate) fn program(self) -> &'g dyn Program {
        self.graph.program
    }

    /// Its call sites, in the order of [`Body::calls`](crate::program::Body::calls).
    pub fn sites(self) -> impl ExactSizeIterator<Item = CallSite<'g>> {
        (0..self.site_parts().len()).map(move |index| self.site(index))
    }

    pub(crate) fn site(self, index: usize) -> CallSite<'g> {
        CallSite { caller: self, index: index as u32 }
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
    index: u32,
}

impl<'g> CallSite<'g> {
    /// The method that makes the call.
    pub fn caller(self) -> Node<'g> {
        self.caller
    }

    /// Its position in its caller's [`Node::sites`].
    pub fn index(self) -> usize {
        self.index as usize
    }

    fn parts(self) -> &'g SiteParts {
        &self.caller.site_parts()[self.index()]
    }

    /// Whether the two are one site of one graph.
    pub(crate) fn is(self, other: Self) -> bool {
        std::ptr::eq(self.parts(), other.parts())
    }

    /// An edge for each of its targets.
    pub fn edges(self) -> impl Iterator<Item = Edge<'g>> {
        self.targets().map(move |callee| Edge { site: self, callee })
    }

    /// The methods that it may call.
    pub fn targets(self) -> impl ExactSizeIterator<Item = Node<'g>> + Clone {
        self.caller.graph.list(&self.parts().targets)
    }

    /// Equal for sites that share one list of several targets.
    pub(crate) fn list_id(self) -> Range<u32> {
        self.parts().targets.clone()
    }

    /// What the call names.
    pub fn declared(self) -> Target {
        self.parts().target
    }

    /// Why it happens.
    pub fn kind(self) -> CallKind {
        self.parts().kind
    }

    /// Where it stands in the input.
    pub fn origin(self) -> Origin {
        self.parts().origin
    }
}
