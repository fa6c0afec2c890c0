//! Call graphs for object-oriented programs, as least fixed points of Datalog rules.

#![warn(missing_docs)]

mod engine;
mod error;
pub mod explore;
pub mod graph;
pub mod jvm;
#[allow(dead_code, reason = "the build script uses the rest")]
mod language;
pub mod live;
mod memory;
pub mod oo;
pub mod program;
pub mod query;
pub mod report;
pub mod teaching;
// It is public for the binary, and no part of the library's interface.
#[doc(hidden)]
pub mod text;

pub use engine::evidence::{Evidence, inquire_observed};
pub use engine::{Algorithm, Settings, Workers, observed, trace};
pub use error::{Error, Result};
pub use graph::CallGraph;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/live.md")]
struct LivePage;
