//! A graph's edges, in both directions.

use itertools::Itertools;

use super::{CallGraph, CallSite, Node, Parts};

/// One call that a site may make.
#[derive(Clone, Copy)]
pub struct Edge<'g> {
    /// The call site, which knows the caller.
    pub site: CallSite<'g>,
    /// One of its targets.
    pub callee: Node<'g>,
}

impl<'g> Edge<'g> {
    /// The method that makes the call.
    pub fn caller(self) -> Node<'g> {
        self.site.caller()
    }
}

/// The edges backwards, still factored: a list of targets is known by its start.
pub(super) struct Incoming {
    lists_by_target: Vec<(u32, u32)>,
    sites_by_list: Vec<(u32, u32)>,
}

impl Incoming {
    fn new(parts: &Parts) -> Self {
        let calling = parts.sites.iter().zip(0..).filter(|(site, _)| !site.targets.is_empty());
        let sites_by_list = calling.map(|(site, id)| (site.targets.start, id)).sorted_unstable().collect_vec();
        let lists = sites_by_list.iter().dedup_by(|one, other| one.0 == other.0);
        let members = lists.flat_map(|&(list, site)| {
            parts.sites[site as usize].targets.clone().map(move |at| (parts.targets[at as usize], list))
        });
        Self { lists_by_target: members.sorted_unstable().collect(), sites_by_list }
    }
}

fn under(pairs: &[(u32, u32)], key: u32) -> impl Iterator<Item = u32> {
    let rest = &pairs[pairs.partition_point(|pair| pair.0 < key)..];
    rest.iter().take_while(move |pair| pair.0 == key).map(|pair| pair.1)
}

impl CallGraph<'_> {
    /// Every edge, by caller.
    ///
    /// ```
    #[doc = include_str!("example.txt")]
    /// assert_eq!(graph.edges().count(), 12 + 1); // `call report` is an edge too.
    /// # Ok::<(), calligraph::Error>(())
    /// ```
    pub fn edges(&self) -> impl Iterator<Item = Edge<'_>> {
        self.nodes().flat_map(Node::edges_out)
    }
}

impl<'g> Node<'g> {
    /// The calls that it makes, site by site.
    ///
    /// ```
    #[doc = include_str!("example.txt")]
    /// let calls = graph.find("Shape.draw")?.edges_out().map(|edge| (edge.site.origin().line, edge.callee.name()));
    /// assert_eq!(calls.collect::<Vec<_>>(), [(42, "Circle.area".to_owned()), (42, "Square.area".to_owned())]);
    /// # Ok::<(), calligraph::Error>(())
    /// ```
    pub fn edges_out(self) -> impl Iterator<Item = Edge<'g>> {
        self.sites().flat_map(CallSite::edges)
    }

    /// The calls of it, in the order of their callers.
    ///
    /// ```
    #[doc = include_str!("example.txt")]
    /// let callers = graph.find("Square.area")?.edges_in().map(|edge| edge.caller().name());
    /// assert_eq!(callers.collect::<Vec<_>>(), ["main", "report", "Shape.draw"]);
    /// # Ok::<(), calligraph::Error>(())
    /// ```
    pub fn edges_in(self) -> impl Iterator<Item = Edge<'g>> {
        self.edges_in_through(|_| true)
    }

    /// The calls of it by the sites that have one of the lists of targets that `wanted` accepts.
    pub(super) fn edges_in_through(self, wanted: impl FnMut(&u32) -> bool) -> std::vec::IntoIter<Edge<'g>> {
        let (graph, parts) = (self.graph, &self.graph.parts);
        let incoming = graph.incoming.get_or_init(|| Incoming::new(parts));
        let lists = under(&incoming.lists_by_target, self.index).filter(wanted);
        let edge = |site: u32| {
            let caller = Node { graph, index: parts.first_site.partition_point(|&first| first <= site) as u32 - 1 };
            Edge { site: CallSite { caller, index: site - parts.first_site[caller.index()] }, callee: self }
        };
        lists
            .flat_map(|list| under(&incoming.sites_by_list, list))
            .sorted_unstable()
            .map(edge)
            .collect_vec()
            .into_iter()
    }
}
