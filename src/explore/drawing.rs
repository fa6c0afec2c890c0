//! Lays out methods, their call sites and the edges from those, with dagre.

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};
use itertools::Itertools;
use serde::Serialize;

use super::routes::{Columns, spread_arrivals};

pub type Point = [i32; 2];

/// The width of a letter, and the padding and the height of a box, as `page/lesson.css` draws them.
const METHOD_BOX: [f64; 3] = [7.9, 18.0, 26.0];
const SITE_BOX: [f64; 3] = [6.7, 14.0, 18.0];
const MARGIN: i32 = 12;

/// What to draw. Sites and edges refer to positions in the lists before them.
#[derive(Default)]
pub struct Figure {
    pub methods: Vec<String>,
    /// Each with its method.
    pub sites: Vec<(usize, String)>,
    /// From a site to a method.
    pub edges: Vec<(usize, usize)>,
}

#[derive(Serialize)]
pub struct Drawing<'a> {
    size: Point,
    methods: Vec<Placed<'a>>,
    sites: Vec<PlacedSite<'a>>,
    edges: Vec<PlacedEdge<'a>>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Placed<'a> {
    name: &'a str,
    label: &'a str,
    pub centre: Point,
    pub size: Point,
}

#[derive(Serialize)]
struct PlacedSite<'a> {
    #[serde(flatten)]
    placed: Placed<'a>,
    method: &'a str,
    stem: Vec<Point>,
}

#[derive(Serialize)]
struct PlacedEdge<'a> {
    site: &'a str,
    callee: &'a str,
    points: Vec<Point>,
}

fn method_id(method: usize) -> String {
    format!("m{method}")
}

fn site_id(site: usize) -> String {
    format!("s{site}")
}

impl Figure {
    /// A site without a label is called after its method and line; beside the method, the line is enough.
    fn label(&self, site: usize) -> &str {
        let (method, name) = &self.sites[site];
        name.strip_prefix(&self.methods[*method]).filter(|line| line.starts_with(':')).unwrap_or(name)
    }

    fn layout(&self) -> Graph<NodeLabel, EdgeLabel> {
        let mut graph = Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
        let sized = |text: &str, [letter, padding, height]: [f64; 3]| {
            Some(NodeLabel { width: text.chars().count() as f64 * letter + padding, height, ..NodeLabel::default() })
        };
        for (method, name) in self.methods.iter().enumerate() {
            graph.set_node(method_id(method), sized(name, METHOD_BOX));
        }
        for (site, &(method, _)) in self.sites.iter().enumerate() {
            graph.set_node(site_id(site), sized(self.label(site), SITE_BOX));
            // The weight keeps a site next to its method.
            graph.set_edge(
                method_id(method),
                site_id(site),
                Some(EdgeLabel { weight: 20, ..EdgeLabel::default() }),
                None,
            );
        }
        for &(site, callee) in &self.edges {
            graph.set_edge(site_id(site), method_id(callee), Some(EdgeLabel::default()), None);
        }
        let margin = f64::from(MARGIN);
        let spacing = LayoutOptions { nodesep: 22.0, edgesep: 9.0, ranksep: 50.0, ..LayoutOptions::default() };
        dagre::layout(
            &mut graph,
            Some(LayoutOptions { rankdir: RankDir::LR, marginx: margin, marginy: margin, ..spacing }),
        );
        graph
    }

    pub fn draw(&self) -> Drawing<'_> {
        let graph = self.layout();
        let point = |x: f64, y: f64| [x.round() as i32, y.round() as i32];
        let place = |id: String, name, label| {
            let node = graph.node(&id).cloned().unwrap_or_default();
            let centre = point(node.x.unwrap_or_default(), node.y.unwrap_or_default());
            Placed { name, label, centre, size: point(node.width, node.height) }
        };
        let methods = self.methods.iter().enumerate().map(|(at, name)| place(method_id(at), name, name)).collect_vec();
        let sites =
            self.sites.iter().enumerate().map(|(at, (_, name))| place(site_id(at), name, self.label(at))).collect_vec();
        let columns = Columns::of(methods.iter().chain(&sites));
        let route = |(from, start): (String, &Placed), (to, end): (String, &Placed)| {
            let bends = graph.edge(&from, &to, None).into_iter().flat_map(|edge| &edge.points);
            columns.route(start, &bends.map(|at| point(at.x, at.y)).collect_vec(), end)
        };
        let (method, site) = (|at| (method_id(at), &methods[at]), |at| (site_id(at), &sites[at]));
        let mut routes = self.edges.iter().map(|&(from, to)| route(site(from), method(to))).collect_vec();
        spread_arrivals(routes.iter_mut().zip(self.edges.iter().map(|&(_, callee)| callee)));
        let edges = self.edges.iter().zip(routes).map(|(&(site, callee), points)| PlacedEdge {
            site: sites[site].name,
            callee: methods[callee].name,
            points,
        });
        let stems = self.sites.iter().enumerate().map(|(at, &(owner, _))| PlacedSite {
            placed: sites[at],
            method: methods[owner].name,
            stem: route(method(owner), site(at)),
        });
        let mut drawing = Drawing { size: [0; 2], sites: stems.collect(), edges: edges.collect(), methods };
        drawing.size = [0, 1].map(|axis| drawing.extent(axis) + MARGIN);
        drawing
    }
}

impl Drawing<'_> {
    fn extent(&self, axis: usize) -> i32 {
        let boxes = self.methods.iter().chain(self.sites.iter().map(|site| &site.placed));
        let bends = self.edges.iter().flat_map(|edge| &edge.points).map(|point| point[axis]);
        boxes.map(|placed| placed.centre[axis] + placed.size[axis] / 2).chain(bends).max().unwrap_or(0)
    }
}
