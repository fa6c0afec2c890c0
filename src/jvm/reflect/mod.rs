//! Works out what reflective calls mean, from the constants that reach them and the casts that follow.
//!
//! It answers questions about bytecode and writes no statements. Every search has a budget, past
//! which the answer is "unknown" and lowering falls back on the classes that reachable code mentions.

mod casts;
mod filters;
mod idle;
mod names;
mod selection;
mod sources;
mod uses;
mod values;

pub use names::{BUNDLE, bundle_family, classes_in_constant};
pub use sources::{Point, Tracer};
pub use values::Classes;
