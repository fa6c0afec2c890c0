//! Ties the class files together as the JVM would: the hierarchy, resolution, selection and initialisation.

mod assemble;
mod hierarchy;
mod resolve;
mod select;
mod types;

pub use hierarchy::{Hierarchy, Kind, Purpose};
pub use select::Signature;
pub use types::Type;
