//! The graph's own searches, against petgraph's on the plain edges.

use calligraph::Algorithm;
use calligraph::graph::{CallGraph, Direction, Edge};
use calligraph::oo::Source;
use calligraph::oo::generate::{Dialect, random_programs};
use itertools::Itertools;
use petgraph::algo::{connected_components, dijkstra, tarjan_scc};
use petgraph::graph::NodeIndex;

fn check(graph: &CallGraph) {
    let mut plain = graph.to_petgraph();
    assert_eq!(graph.connected_components().len(), connected_components(&plain));
    let cycles = tarjan_scc(&plain).into_iter().filter(|it| it.len() > 1 || plain.contains_edge(it[0], it[0]));
    let wanted = cycles.map(|it| it.iter().map(|node| node.index()).sorted().collect_vec()).sorted().collect_vec();
    let found =
        graph.recursive_components().iter().map(|it| it.iter().map(|node| node.index()).collect_vec()).collect_vec();
    assert_eq!(found, wanted);

    let key = |edge: Edge| (edge.callee.index(), edge.caller().index(), edge.site.index());
    itertools::assert_equal(graph.nodes().flat_map(|node| node.edges_in()).map(key), graph.edges().map(key).sorted());

    for direction in [Direction::Callees, Direction::Callers] {
        for start in graph.nodes() {
            let search = graph.search([start], direction, usize::MAX, |_| true);
            let distances = dijkstra(&plain, NodeIndex::new(start.index()), None, |_| 1);
            for node in graph.nodes() {
                assert_eq!(
                    search.path_to(node).map(|it| it.len()),
                    distances.get(&NodeIndex::new(node.index())).copied()
                );
            }
        }
        plain.reverse();
    }
}

#[test]
fn components_and_paths_agree_with_petgraph() {
    for text in random_programs(Dialect::Extended, 1).take(100) {
        let source = Source::new("random.oo", text);
        let program = &source.programs().unwrap()[0];
        let graph = Algorithm::named("cha").unwrap().analyse(program).unwrap();
        check(&graph);
        let part = graph.filtered(|node| node.index() % 3 != 0);
        let names = |edge: Edge| (edge.caller().name(), edge.site.index(), edge.callee.name());
        let kept = graph.edges().filter(|edge| edge.caller().index() % 3 != 0 && edge.callee.index() % 3 != 0);
        itertools::assert_equal(part.edges().map(names), kept.map(names));
        check(&part);
    }
}
