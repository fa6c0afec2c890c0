//! Call graphs for object-oriented programs, as least fixed points of Datalog rules.

mod error;
pub mod jvm;
pub mod oo;
pub mod program;

pub use error::{Error, Result};
