//! Sets of ids, and the remembered results of working on them.

mod blocks;
mod hubs;
mod keys;
mod memo;
mod pool;
mod preimage;
mod ranges;
mod recent;
mod room;
mod set;
mod sets;

pub use keys::{Key, KeyMap, NONE};
pub use memo::{Answers, Filter, Found, Image, Remembered, Samples, Split};
pub use preimage::Preimage;
pub use room::{Roomy, room};
pub use set::Set;
pub use sets::Sets;

/// Anything that stores [`Set`]s, and so has a say in which can be freed.
pub trait Holder {
    /// Reports each set that must be kept, and forgets those that can be computed again.
    fn trace(&self, keep: &mut dyn FnMut(Set));
}
