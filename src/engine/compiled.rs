//! What the build makes of `rules/`: a module per file, and `ALGORITHMS`.

use std::hash::{Hash, Hasher};
use std::ops::Deref;

pub use generated::*;

/// The path and the text of each algorithm and shared group.
pub static SHIPPED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

pub struct Compiled {
    pub name: &'static str,
    pub summary: &'static str,
    pub refines: Option<&'static str>,
    pub guide: Option<&'static str>,
    pub solve: for<'a> fn(&'a Run<'a>) -> Solution,
    pub path: &'static str,
    pub text: &'static str,
    /// The inputs and the functions.
    pub uses: &'static [&'static str],
}

/// A reference that can stand in a crepe tuple. There is one per run, so all are equal.
pub struct Shared<'a, T>(pub &'a T);

impl<T> Clone for Shared<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Shared<'_, T> {}

impl<T> PartialEq for Shared<'_, T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Shared<'_, T> {}

impl<T> Hash for Shared<'_, T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<T> Deref for Shared<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0
    }
}

#[allow(warnings, clippy::all, reason = "generated code")]
mod generated {
    use super::*;
    pub use crate::engine::run::Run;
    pub use crate::engine::store::{Answers, Filter, Image, Preimage, Set, Split};
    pub use crate::engine::tables::{Index, OnDemand, SetTable, Solution, Table, close};

    include!(concat!(env!("OUT_DIR"), "/tuned.rs"));

    /// What the build makes of `rules/queries/`.
    pub mod queries {
        use super::*;

        include!(concat!(env!("OUT_DIR"), "/queries.rs"));
    }
}
