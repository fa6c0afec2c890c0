//! Where the rewritten rules keep their rows. Every column is a `u32`; the build has checked types.

mod any_width;
mod growth;
mod index;
mod on_demand;
mod reach;
mod set_table;
mod solution;
mod table;

pub use any_width::{AnyIndex, AnyTable, Packer};
pub use index::Index;
pub use on_demand::{OnDemand, close};
pub use set_table::SetTable;
pub use solution::{Rows, Solution};
pub use table::Table;
