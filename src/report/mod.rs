//! Prints call graphs. A report knows the graph type, and no algorithm.

mod answers;
mod csv;
mod dot;
mod gaps;
mod json;
mod lab;
mod listing;
mod table;

pub use answers::{Answer, answer_csv, answer_dot, answer_methods, answer_text, baseline};
pub use csv::{graph_csv, graph_csv_header};
pub use dot::{Cluster, graph_dot};
pub use gaps::{gap_list, gap_summary};
pub use json::{Heading, JSON_VERSION, graph_json, json};
pub use lab::lab;
pub use listing::{graph_methods, graph_text};
pub use table::{Counts, TableRow, table};

pub use crate::text::printable;

pub(crate) use csv::inert;
pub(crate) use json::Stream;

use std::borrow::Cow;
use std::cell::OnceCell;

use crate::graph::{CallGraph, Node};

fn printable_name(node: Node) -> String {
    let name = node.name();
    if let Cow::Owned(escaped) = printable(&name) { escaped } else { name }
}

/// The printable name of each node, made when it is first needed.
struct Names(Vec<OnceCell<String>>);

impl Names {
    fn new(graph: &CallGraph) -> Self {
        Self(vec![OnceCell::new(); graph.nodes().len()])
    }

    fn text(&self, node: Node) -> &str {
        self.0[node.index()].get_or_init(|| printable_name(node))
    }

    fn of(&self, node: Node) -> &[u8] {
        self.text(node).as_bytes()
    }
}
