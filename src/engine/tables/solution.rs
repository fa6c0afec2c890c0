//! What the rules return.

use std::borrow::Cow;

use crate::engine::store::Set;
use crate::program::Method;

/// The `@output` relations, by name.
pub struct Solution(pub Vec<(Cow<'static, str>, Rows)>);

impl Solution {
    pub fn rows(&self, relation: &str) -> Option<&Rows> {
        self.0.iter().find(|(name, _)| *name == relation).map(|(_, rows)| rows)
    }

    pub fn reachable(&self) -> impl Iterator<Item = Method> {
        self.rows("Reachable").into_iter().flat_map(Rows::iter).map(|(row, _)| Method(row[0]))
    }

    /// Each site that has callees, with them.
    pub fn edges(&self) -> impl Iterator<Item = (usize, Set)> {
        self.rows("CallEdge")
            .into_iter()
            .flat_map(Rows::iter)
            .map(|(row, callees)| (row[0] as usize, callees.unwrap_or_default()))
    }
}

/// The rows of a finished table.
pub struct Rows {
    pub(super) count: usize,
    pub(super) width: usize,
    pub(super) columns: Vec<u32>,
    /// Each row's `Many` column, if the table has one.
    pub(super) sets: Option<Vec<Set>>,
}

impl Rows {
    pub fn iter(&self) -> impl Iterator<Item = (&[u32], Option<Set>)> {
        (0..self.count)
            .map(|row| (&self.columns[row * self.width..][..self.width], self.sets.as_ref().map(|sets| sets[row])))
    }
}

impl FromIterator<(Vec<u32>, Option<Set>)> for Rows {
    fn from_iter<I: IntoIterator<Item = (Vec<u32>, Option<Set>)>>(rows: I) -> Self {
        let (rows, sets): (Vec<Vec<u32>>, Vec<Option<Set>>) = rows.into_iter().unzip();
        let width = rows.first().map_or(0, Vec::len);
        Self { count: rows.len(), width, columns: rows.concat(), sets: sets.into_iter().collect() }
    }
}
