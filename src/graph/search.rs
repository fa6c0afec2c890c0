//! Breadth-first search along calls.

use super::{CallGraph, CallSite, Edge, Node};

/// Which way a search follows edges.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// From callee to caller.
    Callers,
    /// From caller to callee.
    Callees,
}

impl Direction {
    /// The end of `edge` that a search comes from, and the end that it goes to.
    pub fn ends(self, edge: Edge<'_>) -> [Node<'_>; 2] {
        match self {
            Self::Callers => [edge.callee, edge.caller()],
            Self::Callees => [edge.caller(), edge.callee],
        }
    }
}

/// What [`CallGraph::search`] found.
pub struct Search<'g> {
    direction: Direction,
    /// By node: its distance, and the edge that led to it unless it is a start.
    visits: Vec<Option<(u32, Option<Edge<'g>>)>>,
    order: Vec<Node<'g>>,
}

impl<'g> Search<'g> {
    /// How many calls lie between a start and `node`, if the search came to it.
    pub fn distance(&self, node: Node) -> Option<usize> {
        self.visits[node.index()].map(|(distance, _)| distance as usize)
    }

    /// The edge that first led to each method, with the method's distance, nearest first.
    pub fn edges(&self) -> impl Iterator<Item = (usize, Edge<'g>)> {
        self.order.iter().filter_map(|&node| self.distance(node).zip(self.edge_to(node)))
    }

    fn edge_to(&self, node: Node) -> Option<Edge<'g>> {
        self.visits[node.index()]?.1
    }

    /// A shortest path from a start to `node`, if there is one.
    pub fn path_to(&self, node: Node) -> Option<Vec<Edge<'g>>> {
        self.distance(node)?;
        let before = |&edge: &Edge<'g>| self.edge_to(self.direction.ends(edge)[0]);
        let mut path: Vec<_> = std::iter::successors(self.edge_to(node), before).collect();
        path.reverse();
        Some(path)
    }
}

impl CallGraph<'_> {
    /// Visits what lies within `limit` calls of `starts`, going only to the methods that `admits` accepts.
    ///
    /// ```
    #[doc = include_str!("example.txt")]
    /// use calligraph::graph::Direction;
    ///
    /// let search = graph.search([graph.find("report")?], Direction::Callers, usize::MAX, |_| true);
    /// assert_eq!(search.distance(graph.find("main")?), Some(1));
    /// assert_eq!(search.distance(graph.find("Shape.draw")?), None);
    /// # Ok::<(), calligraph::Error>(())
    /// ```
    pub fn search<'g>(
        &'g self,
        starts: impl IntoIterator<Item = Node<'g>>,
        direction: Direction,
        limit: usize,
        admits: impl Fn(Node) -> bool,
    ) -> Search<'g> {
        let (mut visits, mut order) = (vec![None; self.nodes().len()], Vec::new());
        order.extend(starts.into_iter().filter(|start| visits[start.index()].replace((0, None)).is_none()));
        // Sites share lists of targets, and following a list once is enough.
        let mut followed = vec![false; self.parts.targets.len()];
        let mut is_new = |list: &u32| !std::mem::replace(&mut followed[*list as usize], true);
        let (mut next, mut edges) = (0, Vec::new());
        while let Some(&node) = order.get(next)
            && let Some((distance, _)) = visits[node.index()].filter(|&(distance, _)| (distance as usize) < limit)
        {
            next += 1;
            match direction {
                Direction::Callers => edges.extend(node.edges_in_through(&mut is_new)),
                Direction::Callees => {
                    let unseen = node.sites().filter(|site| site.targets().len() > 0 && is_new(&site.list_id().start));
                    edges.extend(unseen.flat_map(CallSite::edges));
                }
            }
            for edge in edges.drain(..) {
                let found = direction.ends(edge)[1];
                if visits[found.index()].is_none() && admits(found) {
                    visits[found.index()] = Some((distance + 1, Some(edge)));
                    order.push(found);
                }
            }
        }
        Search { direction, visits, order }
    }

    /// A shortest chain of calls from one method to another, if there is one.
    ///
    /// ```
    #[doc = include_str!("example.txt")]
    /// let (main, report) = (graph.find("main")?, graph.find("report")?);
    /// assert_eq!(graph.path(main, report).map(|path| path.len()), Some(1));
    /// assert!(graph.path(report, main).is_none());
    /// # Ok::<(), calligraph::Error>(())
    /// ```
    pub fn path<'g>(&'g self, from: Node<'g>, to: Node<'g>) -> Option<Vec<Edge<'g>>> {
        self.search([from], Direction::Callees, usize::MAX, |_| true).path_to(to)
    }
}
