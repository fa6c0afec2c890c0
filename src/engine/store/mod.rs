//! Sets of ids, and the remembered results of working on them.

mod blocks;
mod hubs;
mod keys;
mod memo;
mod preimage;
mod ranges;
mod recent;
mod sets;

pub use keys::{FIRST_ROWS, Key, KeyMap, NONE};
pub use memo::{Answers, Filter, Found, Image, Remembered, Samples, Split};
pub use preimage::Preimage;
pub use sets::{Set, Sets};

/// Anything that stores [`Set`]s, and so has a say in which can be freed.
pub trait Holder {
    /// Reports each set that must be kept, and forgets those that can be computed again.
    fn trace(&self, keep: &mut dyn FnMut(Set));
}
