//! Finds the facts that a user describes, as in `CallEdge(s2, _)`.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Fact, Relation, Trace};
use crate::engine::run::schema::Kind;
use crate::language::mistake::unknown;
use crate::{Error, Result};

/// A pattern whose relation and number of values are checked.
pub struct Query<'q> {
    relation: &'q str,
    values: Vec<&'q str>,
}

impl Query<'_> {
    /// The name of the relation that it asks about.
    pub fn relation(&self) -> &str {
        self.relation
    }
}

impl Trace<'_> {
    /// Reads a pattern, and derives the facts about it that no rule asked for. `_` stands for any
    /// value, and a JVM name may be written with dots and without its descriptor.
    pub fn query<'q>(&mut self, pattern: &'q str) -> Result<Query<'q>> {
        let (name, values) = split(pattern).ok_or_else(|| {
            Error::Setup(format!("`{pattern}` is not a fact; write one as in `Instantiated(Square)`"))
        })?;
        let relation = self.relation(name)?;
        let (index, columns) = (relation.index, relation.columns().collect_vec());
        if values.len() != columns.len() {
            let (declared, count) = (columns.join(", "), values.len());
            return Err(Error::Setup(format!("the relation is `{name}({declared})`, but {count} values are given")));
        }
        let meanings =
            |trace: &Self, column: usize| trace.meanings(trace.plans.shapes[index].kinds[column], values[column]);
        if !self.ask_about(index, meanings)? {
            return Err(Error::Limit(format!("`{pattern}` covers too much; put a name in place of a `_`")));
        }
        Ok(Query { relation: name, values })
    }

    /// The facts that match, sorted. If there are none because a name means nothing, that is an error.
    pub fn matches(&self, query: &Query) -> Result<Vec<Fact<'_>>> {
        let (relation, wanted, mut known) = (self.relation(query.relation)?, &query.values, FxHashMap::default());
        let kinds = &self.plans.shapes[relation.index].kinds;
        let found = relation.facts_where(|fact| {
            fact.cells().iter().enumerate().all(|(column, &id)| {
                let is_meant = || means(wanted[column], &self.namer().name(kinds[column], id));
                wanted[column] == "_" || *known.entry((column, id)).or_insert_with(is_meant)
            })
        });
        if found.is_empty() {
            (0..wanted.len()).try_for_each(|column| relation.check_name(column, wanted[column]))?;
        }
        Ok(found)
    }

    /// The values that `written` can stand for.
    fn meanings(&self, kind: Kind, written: &str) -> Vec<u32> {
        let mut values = self.domain(kind);
        values.retain(|&id| written == "_" || means(written, &self.namer().name(kind, id)));
        values
    }
}

impl Relation<'_> {
    /// Tells a misspelt name from a fact that does not hold.
    fn check_name(self, column: usize, written: &str) -> Result<()> {
        let (trace, kind) = (self.trace, self.trace.plans.shapes[self.index].kinds[column]);
        let listed = trace.domain(kind);
        if written == "_" || listed.is_empty() {
            return Ok(());
        }
        let values = listed.into_iter().chain(self.unsorted().map(|fact| fact.cells()[column])).unique();
        let names = values.map(|id| trace.namer().name(kind, id)).collect_vec();
        if names.iter().any(|name| means(written, name)) {
            return Ok(());
        }
        let (what, short) = (format!("{kind:?} in the analysed code called"), names.iter().map(|name| shorten(name)));
        Err(Error::Setup(unknown(&what, &shorten(written), short.collect_vec().iter().map(String::as_str))))
    }
}

/// The relation's name and the values. Brackets inside a name are balanced, but for a descriptor's `[`.
fn split(pattern: &str) -> Option<(&str, Vec<&str>)> {
    let (name, rest) = pattern.trim().split_once('(')?;
    let (values, mut depth) = (rest.strip_suffix(')')?.trim(), 0);
    let ends_value = |letter| {
        depth += i32::from(matches!(letter, '(' | '{')) - i32::from(matches!(letter, ')' | '}'));
        letter == ',' && depth == 0
    };
    Some((name.trim(), if values.is_empty() { Vec::new() } else { values.split(ends_value).map(str::trim).collect() }))
}

fn means(written: &str, name: &str) -> bool {
    written == name || written.replace('/', ".") == shorten(name)
}

/// `pkg/Class.name:(I)V:12` as `pkg.Class.name:12`.
fn shorten(name: &str) -> String {
    let mut parts = name.split(":(");
    let start = parts.next().unwrap_or_default();
    let after_descriptors = parts.map(|part| {
        let result = part.split_once(')').map_or("", |(_, result)| result).trim_start_matches('[');
        let end = if result.starts_with('L') { result.find(';').unwrap_or(0) } else { 0 };
        result.get(end + 1..).unwrap_or_default()
    });
    std::iter::once(start).chain(after_descriptors).join("").replace('/', ".")
}
