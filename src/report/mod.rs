//! Prints call graphs. A report knows the graph type, and no algorithm.

mod gaps;
mod lab;
mod listing;
mod table;

pub use gaps::{gap_list, gap_summary};
pub use lab::lab;
pub use listing::{Scope, calls, methods};
pub use table::{Counts, TableRow, table};

use std::borrow::Cow;
use std::cell::OnceCell;

use crate::graph::{CallGraph, Node};

/// `name` with its control characters escaped, so that it can neither end a line nor drive a terminal.
pub fn printable(name: &str) -> Cow<'_, str> {
    if !name.contains(char::is_control) {
        return Cow::Borrowed(name);
    }
    name.chars()
        .map(|letter| if letter.is_control() { letter.escape_default().to_string() } else { letter.to_string() })
        .collect()
}

/// The printable name of each node, made when it is first needed.
struct Names(Vec<OnceCell<String>>);

impl Names {
    fn new(graph: &CallGraph) -> Self {
        Self(vec![OnceCell::new(); graph.nodes().len()])
    }

    fn of(&self, node: Node) -> &[u8] {
        let name = self.0[node.index()].get_or_init(|| {
            let name = node.name();
            if let Cow::Owned(escaped) = printable(&name) { escaped } else { name }
        });
        name.as_bytes()
    }
}
