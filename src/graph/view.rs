//! The part of a graph that a user wants to see.

use super::{CallGraph, CallSite, Node};
use crate::program::{CallKind, Globs};

/// How much of a graph a report shows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Scope {
    /// The input's methods, and what they call.
    #[default]
    Application,
    /// Dependencies and the JDK too.
    All,
}

impl Scope {
    /// Whether the calls that `node` makes are shown.
    pub fn covers(self, node: Node) -> bool {
        self == Self::All || node.is_application()
    }

    /// The methods whose calls are shown.
    pub fn callers<'g>(self, graph: &'g CallGraph) -> impl Iterator<Item = Node<'g>> {
        graph.nodes().filter(move |&node| self.covers(node))
    }

    /// The callers and what they call, in the graph's order.
    pub fn nodes<'g>(self, graph: &'g CallGraph) -> impl Iterator<Item = Node<'g>> {
        let mut shown: Vec<bool> = graph.nodes().map(|node| self.covers(node)).collect();
        if shown.contains(&false) {
            let mut lists = rustc_hash::FxHashSet::default();
            let sites = self.callers(graph).flat_map(Node::sites);
            let unseen = sites.filter(|site| site.targets().len() == 1 || lists.insert(site.list_id()));
            unseen.flat_map(CallSite::targets).for_each(|node| shown[node.index()] = true);
        }
        graph.nodes().filter(move |node| shown[node.index()])
    }
}

/// A scope, narrowed by names. It changes what is shown, never what is analysed.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// What is shown if there are no globs.
    pub scope: Scope,
    /// If there are any, only what they match is shown.
    pub include: Globs,
    /// What they match is not shown.
    pub exclude: Globs,
}

impl From<Scope> for Selection {
    fn from(scope: Scope) -> Self {
        Self { scope, ..Self::default() }
    }
}

impl Selection {
    /// Whether the globs let the method through.
    pub fn admits(&self, node: Node) -> bool {
        self.admits_if(|globs| globs.matches_method(&node.name()))
    }

    /// Whether the globs let something through, given whether some globs match it.
    pub fn admits_if(&self, is_matched: impl Fn(&Globs) -> bool) -> bool {
        (self.include.is_empty() || is_matched(&self.include))
            && (self.exclude.is_empty() || !is_matched(&self.exclude))
    }
}

/// A graph seen through a [`Selection`]. An edge is in view if both its ends are.
pub struct View<'g> {
    graph: &'g CallGraph<'g>,
    scope: Scope,
    shown: Vec<bool>,
}

impl<'g> View<'g> {
    /// Applies `selection` to `graph`.
    pub fn new(graph: &'g CallGraph<'g>, selection: &Selection) -> Self {
        let mut shown = vec![false; graph.nodes().len()];
        selection.scope.nodes(graph).for_each(|node| shown[node.index()] = selection.admits(node));
        Self { graph, scope: selection.scope, shown }
    }

    /// The whole graph.
    pub fn graph(&self) -> &'g CallGraph<'g> {
        self.graph
    }

    /// Whether the method is in view.
    pub fn shows(&self, node: Node) -> bool {
        self.shown[node.index()]
    }

    /// The methods in view.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'g>> {
        self.graph.nodes().filter(|&node| self.shows(node))
    }

    /// Whether the method is in view with its calls.
    pub fn shows_calls_of(&self, node: Node) -> bool {
        self.shows(node) && self.scope.covers(node)
    }

    /// The methods that are in view with their calls.
    pub fn callers(&self) -> impl Iterator<Item = Node<'g>> {
        self.graph.nodes().filter(|&node| self.shows_calls_of(node))
    }

    /// The sites of `caller` with a target in view, and those in its code that have no target at all.
    pub fn sites(&self, caller: Node<'g>) -> impl Iterator<Item = CallSite<'g>> {
        let is_empty = |site: CallSite| site.kind() == CallKind::Written && site.targets().len() == 0;
        caller.sites().filter(move |&site| is_empty(site) || self.targets(site).next().is_some())
    }

    /// The targets of `site` that are in view.
    pub fn targets(&self, site: CallSite<'g>) -> impl Iterator<Item = Node<'g>> + Clone {
        site.targets().filter(|&target| self.shows(target))
    }
}
