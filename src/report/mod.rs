//! Prints call graphs. A report knows the graph type, and no algorithm.

mod answers;
mod csv;
mod dot;
mod gaps;
mod json;
mod lab;
mod listing;
mod table;

pub use answers::{Answer, answer_csv, answer_dot, answer_methods, answer_text};
pub use csv::{graph_csv, graph_csv_header};
pub use dot::{Cluster, graph_dot};
pub use gaps::{gap_list, gap_summary};
pub use json::{Heading, JSON_VERSION, graph_json, json};
pub use lab::lab;
pub use listing::{graph_methods, graph_text};
pub use table::{Counts, TableRow, table};

pub(crate) use csv::inert;
pub(crate) use json::Stream;

use std::borrow::Cow;
use std::cell::OnceCell;

use crate::graph::{CallGraph, Node};
use crate::text::is_unprintable;

/// `name` with its control characters escaped, so that it can neither end a line nor drive a terminal.
pub fn printable(name: &str) -> Cow<'_, str> {
    if is_plain(name) {
        return Cow::Borrowed(name);
    }
    name.chars()
        .map(|letter| if is_unprintable(letter) { letter.escape_default().to_string() } else { letter.to_string() })
        .collect()
}

fn is_plain(text: &str) -> bool {
    // The first test has no branches, and settles nearly every name.
    text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~')) || !text.contains(is_unprintable)
}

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
