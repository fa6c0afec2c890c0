//! The types, inputs and functions of `rules/shared/schema.dl`, by name.

use super::Run;
use crate::engine::facts::Facts;

/// Emits the whole rows that have the key in their `Given` columns.
pub type Input = fn(&Facts, key: &[u32], emit: &mut dyn FnMut(&[u32]));
/// A test gives 1 or 0.
pub type Function = fn(&Run, arguments: &[u32]) -> u32;

pub use generated::{FUNCTIONS, INPUTS, KINDS, Kind, every};

#[allow(warnings, clippy::all, reason = "generated code")]
mod generated {
    use super::*;

    include!(concat!(env!("OUT_DIR"), "/schema.rs"));
}

/// The entry of [`KINDS`], [`INPUTS`] or [`FUNCTIONS`] that checked rules name.
pub fn named<T: Copy>(list: &[(&str, T)], name: &str) -> T {
    list.iter().find(|(known, _)| *known == name).expect("only the schema declares these").1
}
