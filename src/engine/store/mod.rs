//! Where the rewritten rules keep their rows. Every column is a `u32`; the build has checked types.

mod any_width;
mod blocks;
mod hubs;
mod keys;
mod memo;
mod on_demand;
mod preimage;
mod ranges;
mod reach;
mod recent;
mod set_table;
mod sets;
mod table;

pub use any_width::{AnyIndex, AnyTable, Packer};
pub use keys::{Index, KeyMap};
pub use memo::{Answers, Filter, Found, Image, Samples, Split};
pub use on_demand::{OnDemand, close};
pub use preimage::Preimage;
pub use set_table::SetTable;
pub use sets::{Set, Sets};
pub use table::{Rows, Table};

/// Anything that stores [`Set`]s, and so has a say in which can be freed.
pub trait Holder {
    /// Reports each set that must be kept, and forgets those that can be computed again.
    fn trace(&self, keep: &mut dyn FnMut(Set));
}
