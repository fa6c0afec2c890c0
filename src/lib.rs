//! Call graphs for object-oriented programs, as least fixed points of Datalog rules.

mod engine;
mod error;
pub mod graph;
pub mod jvm;
pub mod oo;
pub mod program;
pub mod query;
pub mod report;

pub use engine::evidence::{Evidence, inquire_observed};
pub use engine::{Algorithm, Settings, observed};
pub use error::{Error, Result};
pub use graph::CallGraph;
