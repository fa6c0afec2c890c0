//! `why`: how a method is reached, or what keeps it unreachable.

use serde::Serialize;

use super::obstacles::{Obstacle, Obstacles};
use super::reasons::{Reason, Reasons};
use super::{CallRecord, MethodRecord};
use crate::graph::{Direction, Node, Search, Selection};
use crate::program::Method;
use crate::{Evidence, Result};

/// The answer to `why`.
#[derive(Debug, Clone, Serialize)]
pub struct Why {
    /// One for each method that was asked about.
    pub answers: Vec<Explanation>,
}

/// Why one method is reachable, or is not.
#[derive(Debug, Clone, Serialize)]
pub struct Explanation {
    /// The method.
    pub method: MethodRecord,
    /// Whether the graph has it.
    pub reachable: bool,
    /// If so, the entry point at which the steps start.
    pub entry: Option<MethodRecord>,
    /// If so, a shortest chain of calls to it.
    pub steps: Vec<Step>,
    /// If not, what is missing.
    pub obstacles: Vec<Obstacle>,
}

/// A call on the way to a method.
#[derive(Debug, Clone, Serialize)]
pub struct Step {
    /// The call.
    #[serde(flatten)]
    pub call: CallRecord,
    /// Why the site has that target, unless it names it.
    pub reasons: Vec<Reason>,
}

/// Explains each of `methods`.
///
/// A chain starts at one of the application's entry points if it can, and at one of the runtime's
/// otherwise. It goes through the methods that the selection's globs admit, if it can.
pub fn why(evidence: &Evidence, methods: &[Method], selection: &Selection) -> Result<Why> {
    let (graph, program) = (evidence.graph(), evidence.program());
    let ends: Vec<Node> = methods.iter().filter_map(|&method| graph.node(method)).collect();
    let is_wanted = |node: Node| methods.contains(&node.method()) || selection.admits(node);
    let mut searches: Vec<Search> = Vec::new();
    for (is_narrow, own_entries) in [(true, true), (false, true), (false, false)] {
        if ends.iter().any(|&end| searches.iter().all(|search| search.distance(end).is_none())) {
            let entries = graph.entries().filter(|entry| !own_entries || entry.is_application());
            searches.push(graph.search(entries, Direction::Callees, usize::MAX, |node| !is_narrow || is_wanted(node)));
        }
    }

    let obstacles = (ends.len() < methods.len()).then(|| Obstacles::new(evidence)).transpose()?;
    let searches: Vec<_> = searches.iter().map(|search| (search, Reasons::new(evidence, search))).collect();
    let explain = |&method: &Method| {
        let node = graph.node(method);
        let found =
            node.and_then(|node| searches.iter().find_map(|(search, reasons)| Some((reasons, search.path_to(node)?))));
        let entry = found.as_ref().and_then(|(_, path)| path.first().map(|edge| edge.caller()).or(node));
        let steps = found.into_iter().flat_map(|(reasons, path)| {
            path.into_iter().map(|edge| Step { call: CallRecord::of(edge), reasons: reasons.of(edge) })
        });
        Explanation {
            method: MethodRecord::new(program, method),
            reachable: node.is_some(),
            entry: entry.map(|entry| MethodRecord::new(program, entry.method())),
            steps: steps.collect(),
            obstacles: obstacles.iter().filter(|_| node.is_none()).flat_map(|all| all.of(method)).collect(),
        }
    };
    Ok(Why { answers: methods.iter().map(explain).collect() })
}
