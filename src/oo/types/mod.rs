//! Subtyping and inheritance, answered in logarithmic time however deep or wide the hierarchy is.

mod defaults;
mod hierarchy;
mod members;

pub use defaults::{Conflict, inherit_defaults};
pub use hierarchy::{Hierarchy, HierarchyError, UNKNOWN};
pub use members::{Declared, Members};
