//! Subtyping and inheritance, answered in logarithmic time however deep or wide the hierarchy is.

mod defaults;
mod members;

pub use defaults::{Conflict, inherit_defaults};
pub use members::{Declared, Members};

use crate::program::Class;
use crate::program::subtyping::Subtyping;

/// The type of something whose error has been reported. It fits everywhere, so errors do not cascade.
pub const UNKNOWN: Class = Class(u32::MAX);

/// Whether `class` is `declared` or a subtype of it, or either is [`UNKNOWN`].
pub fn fits(hierarchy: &Subtyping, class: Class, declared: Class) -> bool {
    class == UNKNOWN || declared == UNKNOWN || hierarchy.fits(class, declared)
}
