//! `diff`: what one graph has and another lacks.

use itertools::{EitherOrBoth, Itertools};
use serde::Serialize;

use super::records::CallRecords;
use super::{CallRecord, MethodRecord};
use crate::graph::{Edge, Node, View};

/// Something that only one of two graphs has.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Change<T> {
    /// Only the first has it.
    Removed(T),
    /// Only the second has it.
    Added(T),
}

impl<T> Change<T> {
    fn of<U>(pair: EitherOrBoth<U>, record: impl FnOnce(U) -> T) -> Option<Self> {
        match pair {
            EitherOrBoth::Left(old) => Some(Self::Removed(record(old))),
            EitherOrBoth::Right(new) => Some(Self::Added(record(new))),
            EitherOrBoth::Both(..) => None,
        }
    }
}

/// The differences between two graphs, whose methods are matched by name. They are found as they are read.
///
/// Graphs of one program are compared site by site. Sites move when a program is edited, so
/// between two programs a call is a pair of methods.
pub struct Diff<'g> {
    /// What the two are called.
    pub titles: [String; 2],
    views: [View<'g>; 2],
    /// The methods of both, sorted by name.
    methods: Vec<EitherOrBoth<Node<'g>>>,
    /// By side and node: the position in `methods`.
    ranks: [Vec<usize>; 2],
    by_site: bool,
}

impl<'g> Diff<'g> {
    /// Compares what is in view.
    pub fn new(views: [View<'g>; 2], titles: [String; 2]) -> Self {
        let [old, new] =
            views.each_ref().map(|view| view.nodes().map(|node| (node.name(), node)).sorted_by(|a, b| a.0.cmp(&b.0)));
        let merged = old.merge_join_by(new, |old, new| old.0.cmp(&new.0));
        let methods = merged.map(|pair| pair.map_any(|old| old.1, |new| new.1)).collect_vec();
        let mut ranks = views.each_ref().map(|view| vec![0; view.graph().nodes().len()]);
        for (rank, pair) in methods.iter().enumerate() {
            for (ranks, node) in ranks.iter_mut().zip(sides(pair)) {
                node.into_iter().for_each(|node| ranks[node.index()] = rank);
            }
        }
        let by_site = std::ptr::addr_eq(views[0].graph().program(), views[1].graph().program());
        Self { titles, views, methods, ranks, by_site }
    }

    /// The methods that only one graph has in view.
    pub fn methods(&self) -> impl Iterator<Item = Change<MethodRecord>> {
        let record = |node: Node| MethodRecord::new(node.program(), node.method());
        self.methods.iter().filter_map(move |pair| Change::of(*pair, record))
    }

    /// The calls that only one graph has, by caller.
    pub fn calls(&self) -> impl Iterator<Item = Change<CallRecord>> {
        self.methods.iter().flat_map(|pair| {
            let [old, new] =
                [0, 1].map(|side| sides(pair)[side].map(|caller| self.keyed(side, caller)).unwrap_or_default());
            let merged = old.into_iter().merge_join_by(new, |old, new| old.0.cmp(&new.0));
            let mut records = CallRecords::default();
            merged.filter_map(move |pair| Change::of(pair, |(_, edge)| records.of(edge)))
        })
    }

    /// The calls of one method, sorted by what they are matched by.
    fn keyed(&self, side: usize, caller: Node<'g>) -> Vec<((usize, usize), Edge<'g>)> {
        let view = &self.views[side];
        let key =
            |edge: Edge| (if self.by_site { edge.site.index() } else { 0 }, self.ranks[side][edge.callee.index()]);
        let edges = view.shows_calls_of(caller).then(|| caller.edges_out()).into_iter().flatten();
        let mut calls = edges.filter(|edge| view.shows(edge.callee)).map(|edge| (key(edge), edge)).collect_vec();
        calls.sort_by_key(|&(key, _)| key);
        calls.dedup_by_key(|&mut (key, _)| key);
        calls
    }
}

fn sides<'g>(pair: &EitherOrBoth<Node<'g>>) -> [Option<Node<'g>>; 2] {
    pair.left_and_right().into()
}
