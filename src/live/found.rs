//! An analysis's result in lasting ids.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{CallId, Change, Delta, Edge, LiveProgram, Template};
use crate::engine::{Difference, KeptBodies};
use crate::program::Method;
use crate::{Algorithm, Result, Settings};

#[derive(Default)]
pub struct Found {
    pub methods: BTreeSet<Method>,
    edges: BTreeSet<Edge>,
    templates: BTreeSet<Template>,
}

impl Found {
    /// By a run of the rules from the start.
    pub fn by(
        algorithm: &Algorithm,
        program: &LiveProgram,
        kept: &mut KeptBodies,
        settings: &Settings,
    ) -> Result<Self> {
        let (graph, templates) = algorithm.analyse_with_templates(program, kept, settings)?;
        let edges = graph.edges().map(|edge| {
            let caller = edge.caller().method();
            Edge { caller, site: program.call_id(caller, edge.site.index()), callee: edge.callee.method() }
        });
        Ok(Self {
            methods: graph.nodes().map(|node| node.method()).collect(),
            edges: edges.collect(),
            templates: templates.into_iter().map(|(method, arguments)| Template { method, arguments }).collect(),
        })
    }

    pub fn since(&self, old: &Self) -> Change {
        Change {
            methods: Delta::between(&old.methods, &self.methods),
            edges: Delta::between(&old.edges, &self.edges),
            templates: Delta::between(&old.templates, &self.templates),
            undo: Vec::new(),
        }
    }

    /// Takes in what the incremental engine has found.
    pub fn follow(&mut self, Difference { methods, edges, templates }: Difference) -> Change {
        Change {
            methods: follow(&mut self.methods, methods, |method| method),
            edges: follow(&mut self.edges, edges, |(caller, site, callee)| Edge { caller, site: CallId(site), callee }),
            templates: follow(&mut self.templates, templates, |(method, arguments)| Template { method, arguments }),
            undo: Vec::new(),
        }
    }
}

fn follow<R, T: Ord + Clone>(set: &mut BTreeSet<T>, rows: Vec<(R, i32)>, item: impl Fn(R) -> T) -> Delta<T> {
    let mut delta = Delta::default();
    for (item, diff) in rows.into_iter().map(|(row, diff)| (item(row), diff)).sorted() {
        let (is_news, list) =
            if diff > 0 { (set.insert(item.clone()), &mut delta.gained) } else { (set.remove(&item), &mut delta.lost) };
        debug_assert!(is_news, "the two engines disagree");
        list.push(item);
    }
    delta
}
