//! DOT, for Graphviz.

use std::io::{self, Write};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::printable;
use crate::graph::{Node, View};
use crate::program::names::without_descriptor;
use crate::program::{Method, Program, Target};
use crate::query::{MethodRecord, SiteKind};

/// Graphviz refuses very long strings, and nobody reads them.
const LONGEST_TEXT: usize = 400;

/// A site with more targets than this outside the scope gets one node for them all.
const MOST_OUTSIDE: usize = 5;

const LIBRARY: &str = r##", color="#8a8a8a", fillcolor="#ebebeb""##;
const STYLE: &str = r##"  graph [rankdir=LR, newrank=true, nodesep=0.18, ranksep=0.7, fontname="Helvetica", fontsize=11, labeljust=l, style="rounded,filled", color="#c5ccd6", fillcolor="#f5f7fa"];
  node [shape=box, style="rounded,filled", height=0.3, fontname="Helvetica", fontsize=11, color="#4a6fa5", fillcolor="#dce8f8"];
  edge [arrowsize=0.7, color="#333333"];
"##;

/// What the boxes around methods stand for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Cluster {
    /// A box for each class
    #[default]
    Class,
    /// A box for each package
    Package,
    /// No boxes
    None,
}

/// The head of an arrow.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Head {
    Method(Method),
    /// A position in [`Drawing::bundles`].
    Bundle(usize),
}

/// What is drawn, apart from the arrows.
#[derive(Default)]
pub(super) struct Drawing {
    pub methods: Vec<Method>,
    /// The methods that stand out.
    pub marked: Vec<Method>,
    /// The labels of nodes that stand for many methods.
    pub bundles: Vec<String>,
}

/// Writes the methods in view, with one arrow for each pair of caller and callee.
///
/// A site's many targets outside the scope become one node, since a call of `Iterator.next` has hundreds.
pub fn graph_dot(view: &View, cluster: Cluster, out: &mut impl Write) -> io::Result<()> {
    let (program, mut drawing, mut bundle_of) = (view.graph().program(), Drawing::default(), FxHashMap::default());
    let (mut is_bundled, mut is_drawn) =
        (vec![false; view.graph().nodes().len()], vec![false; view.graph().nodes().len()]);
    for site in view.callers().flat_map(Node::sites).unique_by(|site| site.list_id()) {
        let outside = || view.targets(site).filter(|&target| !view.shows_calls_of(target));
        let count = outside().count();
        let marks = if count > MOST_OUTSIDE { &mut is_bundled } else { &mut is_drawn };
        outside().for_each(|target| marks[target.index()] = true);
        if count > MOST_OUTSIDE {
            let name = match site.declared() {
                Target::Virtual { selector, .. } => without_descriptor(&program.selector_name(selector)).to_owned(),
                _ => <&str>::from(SiteKind::of(site)).to_owned(),
            };
            bundle_of.insert(site.list_id(), drawing.bundles.len());
            drawing.bundles.push(format!("{name}: {count} library methods"));
        }
    }
    drawing.methods =
        view.nodes().filter(|it| is_drawn[it.index()] || !is_bundled[it.index()]).map(Node::method).collect();
    drawing.marked = view.graph().entries().map(Node::method).collect();
    let arrows = view.callers().flat_map(|caller| {
        let heads = caller.sites().flat_map(|site| {
            let bundle = bundle_of.get(&site.list_id()).copied();
            let alone = view.targets(site).filter(move |&it| bundle.is_none() || view.shows_calls_of(it));
            let heads = alone.map(|it| Head::Method(it.method())).chain(bundle.map(Head::Bundle));
            heads.map(move |head| (caller.method(), head, SiteKind::of(site)))
        });
        heads.unique_by(|&(_, head, _)| head).collect_vec()
    });
    draw(program, &drawing, arrows, cluster, out)
}

pub(super) fn draw(
    program: &dyn Program,
    Drawing { methods, marked, bundles }: &Drawing,
    arrows: impl Iterator<Item = (Method, Head, SiteKind)>,
    cluster: Cluster,
    out: &mut impl Write,
) -> io::Result<()> {
    write!(out, "digraph {} {{\n{STYLE}", quoted(program.name()))?;
    let ids: FxHashMap<Method, usize> = methods.iter().copied().zip(0..).collect();
    let marked: rustc_hash::FxHashSet<_> = marked.iter().collect();
    let records = methods.iter().map(|&method| MethodRecord::new(program, method)).collect_vec();
    let overloads = records.iter().map(|record| without_descriptor(&record.name)).counts();
    let boxes = records.iter().into_group_map_by(|record| cluster.of(record));
    for (number, (title, members)) in boxes.into_iter().sorted_by_key(|&(title, _)| title).enumerate() {
        if let Some(title) = title {
            writeln!(out, "  subgraph cluster_{number} {{\n    label={};", quoted(&title.replace('/', ".")))?;
        }
        for record in members {
            let label = label(record, title, overloads[without_descriptor(&record.name)] > 1);
            let indent = if title.is_some() { "    " } else { "  " };
            write!(out, "{indent}n{} [label={}, tooltip={}", ids[&record.id], quoted(&label), quoted(&record.name))?;
            let looks = [
                (!record.application, LIBRARY),
                (!record.has_body, r#", style="rounded,dashed""#),
                (marked.contains(&record.id), ", penwidth=2.5"),
            ];
            looks.iter().filter(|(applies, _)| *applies).try_for_each(|(_, look)| out.write_all(look.as_bytes()))?;
            writeln!(out, "];")?;
        }
        title.into_iter().try_for_each(|_| writeln!(out, "  }}"))?;
    }
    for (number, label) in bundles.iter().enumerate() {
        writeln!(out, "  b{number} [label={}, shape=box3d, style=filled{LIBRARY}];", quoted(label))?;
    }
    for (caller, head, kind) in arrows {
        let look = match kind {
            SiteKind::Direct => "",
            SiteKind::Virtual => r##" [color="#2f62b3", arrowhead=empty]"##,
            SiteKind::Initialiser | SiteKind::Runtime | SiteKind::Reflective => r##" [color="#b3692f", style=dashed]"##,
        };
        match head {
            Head::Method(callee) => writeln!(out, "  n{} -> n{}{look};", ids[&caller], ids[&callee])?,
            Head::Bundle(number) => writeln!(out, "  n{} -> b{number}{look};", ids[&caller])?,
        }
    }
    writeln!(out, "}}")
}

impl Cluster {
    /// The title of the method's box, if it has one.
    fn of(self, method: &MethodRecord) -> Option<&str> {
        match self {
            Self::Class => method.class.as_deref(),
            Self::Package => Some(method.class.as_deref()?.rsplit_once('/')?.0),
            Self::None => None,
        }
    }
}

/// The method's name without what its box says, and without a descriptor unless that tells overloads apart.
fn label(method: &MethodRecord, title: Option<&str>, is_overloaded: bool) -> String {
    let (qualified, descriptor) = method.name.split_at(without_descriptor(&method.name).len());
    let short = title.and_then(|title| qualified.get(title.len() + 1..)).unwrap_or(qualified);
    if !is_overloaded {
        return short.to_owned();
    }
    // `(ILjava/lang/String;)V` becomes `(ILString;)V`.
    let without_package = |part: &str| match (part.find('L'), part.rfind('/')) {
        (Some(start), Some(end)) if start < end => [&part[..=start], &part[end + 1..]].concat(),
        _ => part.to_owned(),
    };
    format!("{short}{}", descriptor.trim_start_matches(':').split(';').map(without_package).join(";"))
}

/// A string in which Graphviz finds no escape and no entity.
fn quoted(text: &str) -> String {
    let text = printable(text);
    let (kept, rest) = text.split_at(text.floor_char_boundary(LONGEST_TEXT));
    let escaped = kept.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{escaped}{}\"", if rest.is_empty() { "" } else { "..." })
}
