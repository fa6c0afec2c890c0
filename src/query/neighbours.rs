//! `callers`, `callees` and `path`.

use itertools::{Either, Itertools};
use serde::Serialize;

use super::{CallRecord, MethodRecord};
use crate::graph::{CallGraph, CallSite, Direction, Edge, Node, Selection};
use crate::program::hierarchy::Hierarchy;
use crate::program::{Form, Method, Target};

/// The calls around some methods.
#[derive(Debug, Clone, Serialize)]
pub struct Neighbours {
    /// Which way they were followed.
    #[serde(skip)]
    pub direction: Direction,
    /// The reachable methods that the question means.
    pub methods: Vec<MethodRecord>,
    /// Every direct call and, for each method that is further away, one call on a shortest path to it.
    pub calls: Vec<Neighbour>,
    /// How many more there are outside the scope.
    pub outside_scope: usize,
}

/// A call near the methods in question.
#[derive(Debug, Clone, Serialize)]
pub struct Neighbour {
    /// 1 for a direct caller or callee.
    pub distance: usize,
    /// The call.
    #[serde(flatten)]
    pub call: CallRecord,
}

/// The callers or callees of `methods`, up to `limit` calls away.
pub fn neighbours(
    graph: &CallGraph,
    methods: &[Method],
    direction: Direction,
    limit: usize,
    selection: &Selection,
) -> Neighbours {
    let starts = nodes_meant(graph, methods);
    let direct = starts.iter().flat_map(|start| match direction {
        Direction::Callers => Either::Left(start.edges_in()),
        Direction::Callees => Either::Right(start.edges_out()),
    });
    let search = (limit > 1).then(|| graph.search(starts.iter().copied(), direction, limit, |_| true));
    let further = search.iter().flat_map(|search| search.edges()).filter(|&(distance, _)| distance > 1);
    let found =
        direct.map(|edge| (1, edge)).chain(further).filter(|&(_, edge)| selection.admits(direction.ends(edge)[1]));

    // Whoever asks what a library method calls wants to see it.
    let is_in_scope = |&(distance, edge): &(usize, Edge)| {
        direction.ends(edge).iter().any(|&end| selection.scope.covers(end))
            || distance == 1 && direction == Direction::Callees
    };
    let (inside, outside): (Vec<_>, Vec<_>) = found.partition(is_in_scope);
    Neighbours {
        direction,
        methods: records(&starts),
        calls: inside.into_iter().map(|(distance, edge)| Neighbour { distance, call: CallRecord::of(edge) }).collect(),
        outside_scope: outside.len(),
    }
}

/// A shortest chain of calls between methods.
#[derive(Debug, Clone, Serialize)]
pub struct Path {
    /// The reachable methods at which it may start.
    pub from: Vec<MethodRecord>,
    /// The reachable methods at which it may end.
    pub to: Vec<MethodRecord>,
    /// The calls, if there is a chain.
    pub calls: Option<Vec<CallRecord>>,
}

/// A shortest chain from one of `from` to one of `to`, through the methods that the selection's globs admit.
pub fn path(graph: &CallGraph, from: &[Method], to: &[Method], selection: &Selection) -> Path {
    let (from, to) = (nodes_meant(graph, from), nodes_meant(graph, to));
    let admits =
        |node: Node| selection.admits(node) || to.binary_search_by_key(&node.index(), |end| end.index()).is_ok();
    let search = graph.search(from.iter().copied(), Direction::Callees, usize::MAX, admits);
    let nearest = to.iter().min_by_key(|&&end| search.distance(end).unwrap_or(usize::MAX));
    let shortest = nearest.and_then(|&end| search.path_to(end));
    let calls = shortest.map(|edges| edges.into_iter().map(CallRecord::of).collect());
    Path { from: records(&from), to: records(&to), calls }
}

fn records(nodes: &[Node]) -> Vec<MethodRecord> {
    nodes.iter().map(|node| MethodRecord::new(node.program(), node.method())).collect()
}

/// The nodes of the methods, in order. An abstract method stands for those that run in its place.
pub(super) fn nodes_meant<'g>(graph: &'g CallGraph, methods: &[Method]) -> Vec<Node<'g>> {
    let meant = |&method: &Method| graph.node(method).map_or_else(|| implementations(graph, method), |node| vec![node]);
    methods.iter().flat_map(meant).sorted_by_key(|node| node.index()).dedup_by(|a, b| a.index() == b.index()).collect()
}

/// What the calls that name an abstract method run.
fn implementations<'g>(graph: &'g CallGraph, method: Method) -> Vec<Node<'g>> {
    let (program, declaration) = (graph.program(), graph.program().method_declaration(method));
    let Some(owner) = program.owner(method).filter(|_| declaration.form == Form::Abstract) else { return Vec::new() };
    let (hierarchy, name, class) = (Hierarchy::new(program), program.method_name(method), program.class_name(owner));
    let names_it = |site: &CallSite| {
        matches!(site.declared(), Target::Virtual { declared, selector }
            if hierarchy.subtyping().fits(declared, owner) && name == format!("{class}.{}", program.selector_name(selector)))
    };
    let sites = graph.nodes().flat_map(Node::sites).filter(names_it);
    sites.unique_by(|site| site.list_id()).flat_map(CallSite::targets).collect()
}
