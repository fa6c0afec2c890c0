//! Ties the class files together as the JVM would: the hierarchy, resolution, selection and initialisation.

mod assemble;
mod definers;
mod hierarchy;
mod index;
mod resolve;
mod select;
mod types;

pub use hierarchy::{Hierarchy, Kind, Purpose};
pub use index::Among;
pub use select::Signature;
pub use types::Type;
