//! The input relations that serve questions. They are empty in a run that only makes a graph.

use std::cell::{Cell, OnceCell};

use itertools::Itertools;

use super::Facts;
use crate::program::{Method, Target};

#[derive(Default)]
pub struct Inquiry {
    pub is_watching: Cell<bool>,
    /// What the analysis reached, once it is over.
    pub analysed: OnceCell<Vec<Method>>,
}

impl Facts<'_> {
    #[inline]
    pub fn watched_rows(&self, body: u32) -> impl Iterator<Item = [u32; 1]> {
        self.inquiry.is_watching.get().then(|| self.watched(body)).into_iter().flatten()
    }

    fn watched(&self, body: u32) -> Vec<[u32; 1]> {
        let (sites, tests) = (self.range(body, |span| span.sites), self.range(body, |span| span.tests));
        let lowered = self.lowered();
        let dispatched = lowered.sites[sites].iter().filter(|site| matches!(site.target, Target::Virtual { .. }));
        let tested = lowered.tests[tests].iter().map(|(var, _)| *var);
        dispatched.map(|site| site.receiver).chain(tested).filter_map(|var| var.row()).sorted().dedup().collect()
    }

    pub fn analysed_rows(&self) -> impl Iterator<Item = [u32; 1]> {
        self.inquiry.analysed.get().into_iter().flatten().map(|method| [method.0])
    }

    pub fn might_call_rows(&self, body: u32) -> impl Iterator<Item = [u32; 1]> {
        self.range(body, |span| span.gaps).filter_map(|at| Some([self.lowered().gaps[at].might_call?.0]))
    }
}
