//! What the build makes of `rules/`: a module per file, and `ALGORITHMS`.

#![allow(warnings, clippy::all, reason = "generated code")]

pub(super) use super::Algorithm;
pub(super) use super::rule_file::Compiled;
pub(super) use super::run::{Run, Shared, Solution};
pub(super) use super::store::{Answers, Filter, Image, Index, OnDemand, Preimage, Set, SetTable, Split, Table, close};

include!(concat!(env!("OUT_DIR"), "/tuned.rs"));

/// The path and the text of each algorithm and shared group.
pub static SHIPPED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

/// What it makes of `rules/queries/`.
pub(super) mod queries {
    use super::*;

    include!(concat!(env!("OUT_DIR"), "/queries.rs"));
}
