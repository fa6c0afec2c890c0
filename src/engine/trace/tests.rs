//! What `engine::tests` needs of a trace's insides.

use std::cell::RefCell;

use itertools::Itertools;

use super::{Facts, Terms, Trace};
use crate::language::ast::Mark;

impl Trace<'_> {
    pub(in crate::engine) fn numbering(&self) -> (&Facts<'_>, &RefCell<Terms>) {
        (&self.facts, &self.terms)
    }

    /// A relation's rows in the tuned build's layout.
    pub(in crate::engine) fn rows_with_set_last(&self, name: &str) -> impl Iterator<Item = Vec<u32>> {
        let columns = &self.rules.relation(name).unwrap().columns;
        let order = (0..columns.len()).sorted_by_key(|&at| columns[at].mark == Mark::Many).collect_vec();
        self.relation(name).unwrap().unsorted().map(move |fact| order.iter().map(|&at| fact.cells()[at]).collect())
    }
}
