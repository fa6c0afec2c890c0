//! The graph as petgraph sees it, and its components.

use itertools::Itertools;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

use super::{CallGraph, CallSite, Node};

impl CallGraph<'_> {
    /// The same graph, with an edge for each site and target. A node's index there is its [`Node::index`].
    ///
    /// ```
    #[doc = include_str!("example.txt")]
    /// let converted = graph.to_petgraph();
    /// let callers_first = petgraph::algo::toposort(&converted, None).unwrap();
    /// assert_eq!(converted[callers_first[0]].name(), "main");
    /// assert_eq!(converted.edge_count(), graph.edges().count());
    /// # Ok::<(), calligraph::Error>(())
    /// ```
    pub fn to_petgraph(&self) -> DiGraph<Node<'_>, CallSite<'_>> {
        let mut graph = DiGraph::new();
        self.nodes().for_each(|node| _ = graph.add_node(node));
        self.edges().for_each(|edge| _ = graph.add_edge(index(edge.caller()), index(edge.callee), edge.site));
        graph
    }

    /// The groups of methods that calls join, in whichever direction.
    ///
    /// ```
    #[doc = include_str!("example.txt")]
    /// assert_eq!(graph.connected_components().len(), 1);
    /// let leaves = graph.filtered(|node| node.name().starts_with("Square."));
    /// assert_eq!(leaves.connected_components().len(), 2);
    /// # Ok::<(), calligraph::Error>(())
    /// ```
    pub fn connected_components(&self) -> Vec<Vec<Node<'_>>> {
        let factored = self.factored();
        let mut sets = UnionFind::new(factored.node_count());
        factored.edge_references().for_each(|edge| _ = sets.union(edge.source(), edge.target()));
        self.in_order(factored.node_indices().into_group_map_by(|&node| sets.find_mut(node)).into_values())
    }

    /// The groups of methods that can each call all the others, and the methods that call only themselves back.
    ///
    /// ```
    /// # use calligraph::{Algorithm, oo::Source};
    /// let text = "func main { call ping }  func ping { call pong }  func pong { call ping  call spin }
    ///             func spin { call spin }";
    /// let source = Source::new("loops.oo", text);
    /// let program = &source.programs()?[0];
    /// let graph = Algorithm::named("rta").unwrap().analyse(program)?;
    /// let names: Vec<Vec<String>> =
    ///     graph.recursive_components().iter().map(|group| group.iter().map(|node| node.name()).collect()).collect();
    /// assert_eq!(names, [vec!["ping", "pong"], vec!["spin"]]);
    /// # Ok::<(), calligraph::Error>(())
    /// ```
    pub fn recursive_components(&self) -> Vec<Vec<Node<'_>>> {
        let factored = self.factored();
        let is_cycle = |group: &Vec<NodeIndex>| group.len() > 1 || factored.contains_edge(group[0], group[0]);
        // petgraph's other algorithm, Tarjan's, recurses on the depth of the graph.
        self.in_order(petgraph::algo::kosaraju_scc(&factored).into_iter().filter(is_cycle))
    }

    /// The nodes, then one more for each list of several targets, so that sites share its edges.
    fn factored(&self) -> DiGraph<(), ()> {
        let (mut graph, mut lists) = (DiGraph::new(), FxHashMap::default());
        self.nodes().for_each(|_| _ = graph.add_node(()));
        for site in self.nodes().flat_map(Node::sites).filter(|site| site.targets().len() > 0) {
            let target = site.targets().exactly_one().map(index).unwrap_or_else(|targets| {
                *lists.entry(site.list_id()).or_insert_with(|| {
                    let list = graph.add_node(());
                    targets.for_each(|target| _ = graph.add_edge(list, index(target), ()));
                    list
                })
            });
            graph.add_edge(index(site.caller()), target, ());
        }
        graph
    }

    fn in_order(&self, groups: impl Iterator<Item = Vec<NodeIndex>>) -> Vec<Vec<Node<'_>>> {
        let nodes = |group: Vec<NodeIndex>| {
            let indices = group.into_iter().map(NodeIndex::index).filter(|&index| index < self.nodes().len());
            indices.sorted().map(|index| Node { graph: self, index: index as u32 }).collect_vec()
        };
        groups.map(nodes).sorted_by_key(|group| group[0].index).collect()
    }
}

fn index(node: Node) -> NodeIndex {
    NodeIndex::new(node.index())
}
