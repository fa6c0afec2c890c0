//! Prints the answers of [`query`](crate::query).

mod dead;
mod devirt;
mod diff;
mod neighbours;
mod why;

use std::fmt::Display;
use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;

pub use self::dead::baseline;
use super::csv::Csv;
use super::{Cluster, dot, printable};
use crate::program::{Method, Program};
use crate::query::{CallRecord, SiteKind, SiteRecord, Spot};

/// An answer in each format. Its JSON is its serialisation.
pub trait Answer: Serialize {
    /// Writes it for people.
    fn text(&self, text: &mut Text) -> io::Result<()>;

    /// Writes a header and its rows.
    fn table(&self, csv: &mut Csv) -> io::Result<()>;

    /// The methods that it is chiefly about.
    fn methods(&self) -> Vec<Method> {
        Vec::new()
    }

    /// The calls that it consists of.
    fn calls(&self) -> Vec<&CallRecord> {
        Vec::new()
    }
}

/// Writes an answer for people.
pub fn answer_text(answer: &impl Answer, out: &mut impl Write) -> io::Result<()> {
    answer.text(&mut Text(out))
}

/// Writes an answer as CSV.
pub fn answer_csv(answer: &impl Answer, out: &mut impl Write) -> io::Result<()> {
    let mut csv = Csv::new(out);
    answer.table(&mut csv)?;
    csv.finish()
}

/// Writes each method that an answer has on a line, sorted.
pub fn answer_methods(program: &dyn Program, answer: &impl Answer, out: &mut impl Write) -> io::Result<()> {
    let mut names = mentioned(answer).into_iter().map(|method| program.method_name(method)).sorted();
    names.try_for_each(|name| Text(out).line(name))
}

/// Draws an answer's calls.
pub fn answer_dot(
    program: &dyn Program,
    answer: &impl Answer,
    cluster: Cluster,
    out: &mut impl Write,
) -> io::Result<()> {
    let calls = answer.calls().into_iter().unique_by(|call| call.ends);
    let arrows = calls.map(|call| (call.ends[0], dot::Head::Method(call.ends[1]), call.site.details.kind));
    let drawing = dot::Drawing { methods: mentioned(answer), marked: answer.methods(), bundles: Vec::new() };
    dot::draw(program, &drawing, arrows, cluster, out)
}

fn mentioned(answer: &impl Answer) -> Vec<Method> {
    answer.methods().into_iter().chain(answer.calls().into_iter().flat_map(|call| call.ends)).unique().collect()
}

/// Writes lines in which names stay text.
pub struct Text<'w>(&'w mut dyn Write);

impl Text<'_> {
    fn line(&mut self, line: impl Display) -> io::Result<()> {
        writeln!(self.0, "{}", printable(line.to_string().trim_end_matches(' ')))
    }

    /// Writes the first few of `items`, and how many more there are.
    fn some(&mut self, indent: &str, items: impl ExactSizeIterator<Item: Display>) -> io::Result<()> {
        const SHOWN: usize = 8;
        let more = items.len().saturating_sub(SHOWN);
        items.take(SHOWN).try_for_each(|item| self.line(format_args!("{indent}{item}")))?;
        if more > 0 { self.line(format_args!("{indent}and {more} more (--format json lists them)")) } else { Ok(()) }
    }
}

/// `file:line`, or as much of it as is known.
fn place(file: &Option<String>, line: Option<u32>) -> Option<String> {
    match (file, line) {
        (Some(file), Some(line)) => Some(format!("{file}:{line}")),
        (None, Some(line)) => Some(format!("line {line}")),
        (file, None) => file.clone(),
    }
}

/// The same, with the offset if there is no line.
fn place_in_code(file: &Option<String>, line: Option<u32>, offset: u32) -> String {
    place(file, line).into_iter().chain(line.is_none().then(|| format!("offset {offset}"))).join(" ")
}

/// `main at shapes.oo:12`.
fn spot(spot: &Spot) -> String {
    format!("{} at {}", spot.method, place_in_code(&spot.file, spot.line, spot.offset))
}

/// `at shapes.oo:13 (s1, virtual)`.
fn at(SiteRecord { file, details, .. }: &SiteRecord) -> String {
    let kind = (details.kind != SiteKind::Direct).then(|| details.kind.into());
    let notes = details.label.as_deref().into_iter().chain(kind).join(", ");
    let place = place_in_code(file, details.line, details.offset);
    if notes.is_empty() { format!("at {place}") } else { format!("at {place} ({notes})") }
}

/// `main -> Circle.area  at shapes.oo:13 (s1, virtual)`.
fn call(call: &CallRecord) -> String {
    format!("{} -> {}  {}", call.site.caller, call.callee, at(&call.site))
}

/// The cells under [`CALL_COLUMNS`](super::csv::CALL_COLUMNS).
fn call_cells(call: &CallRecord) -> impl Iterator<Item = String> {
    super::csv::site_cells(&call.site).into_iter().chain([call.callee.clone()])
}

/// `1 call`, `2 calls`.
fn counted(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

/// `12.5%`; a dash if there is no whole.
fn percent(part: usize, whole: usize) -> String {
    if whole == 0 { "-".to_owned() } else { format!("{:.1}%", 100.0 * part as f64 / whole as f64) }
}
