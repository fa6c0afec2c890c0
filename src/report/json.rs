//! JSON: one document on a line, written as it is made.

use std::cell::Cell;
use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

use crate::graph::{CallSite, View};
use crate::query::{MethodRecord, SiteDetails};
use crate::text::{is_plain, is_unprintable};

/// It grows when a field changes its meaning or goes away, and not when one is added.
pub const JSON_VERSION: u32 = 1;

/// What a result is about.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Heading<'a> {
    /// The program's name.
    pub program: &'a str,
    /// The algorithm's name.
    pub algorithm: &'a str,
}

/// Writes the fields of `heading` and of `content` as one versioned document.
pub fn json(heading: Heading, content: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<'a, T> {
        version: u32,
        #[serde(flatten)]
        heading: Heading<'a>,
        #[serde(flatten)]
        content: T,
    }
    let document = Document { version: JSON_VERSION, heading, content };
    document.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, Printable))?;
    writeln!(out)
}

/// Writes the methods in view, and the sites of those that are callers.
pub fn graph_json(heading: Heading, view: &View, out: &mut impl Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Graph<M, E, S> {
        methods: M,
        entries: E,
        sites: S,
    }
    #[derive(Serialize)]
    struct Site<T> {
        caller: usize,
        #[serde(flatten)]
        details: SiteDetails,
        targets: T,
    }
    let mut positions = vec![0; view.graph().nodes().len()];
    view.nodes().enumerate().for_each(|(position, node)| positions[node.index()] = position);
    let site = |site: CallSite<'_>| Site {
        caller: positions[site.caller().index()],
        details: SiteDetails::of(site),
        targets: site.targets().filter(|&it| view.shows(it)).map(|it| positions[it.index()]).collect::<Vec<_>>(),
    };
    let graph = Graph {
        methods: Stream::new(view.nodes().map(|node| MethodRecord::new(node.program(), node.method()))),
        entries: Stream::new(view.graph().entries().filter(|&it| view.shows(it)).map(|it| positions[it.index()])),
        sites: Stream::new(view.callers().flat_map(|caller| view.sites(caller)).map(site)),
    };
    json(heading, &graph, out)
}

/// An array that is never held whole. It can be written once.
pub(crate) struct Stream<I>(Cell<Option<I>>);

impl<I> Stream<I> {
    pub fn new(items: I) -> Self {
        Self(Cell::new(Some(items)))
    }
}

impl<I: Iterator<Item: Serialize>> Serialize for Stream<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.take().into_iter().flatten())
    }
}

/// Also escapes the characters that JSON allows and a terminal obeys.
struct Printable;

impl Formatter for Printable {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        if is_plain(fragment) {
            return out.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|letter| match is_unprintable(letter) {
            true => write!(out, "\\u{:04x}", u32::from(letter)),
            false => write!(out, "{letter}"),
        })
    }
}
