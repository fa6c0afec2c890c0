//! Runs rules on a program. Nothing here knows a front end or an algorithm.
//!
//! A [`run`] reads [`facts`] and fills [`tables`] with the sets of a [`store`]. Its rules are [`compiled`], or run by
//! [`interpret`] or [`differential`]. An [`algorithm`] chooses among those, and [`extract`] makes a graph of the result.

mod algorithm;
mod compiled;
mod differential;
pub(crate) mod evidence;
mod extract;
mod facts;
mod guide;
mod interpret;
mod maintained;
mod run;
mod settings;
mod store;
mod tables;
#[cfg(test)]
mod tests;
pub mod trace;

pub use algorithm::Algorithm;
pub use extract::observed;
pub(crate) use facts::KeptBodies;
pub(crate) use maintained::{Difference, Edited, Maintained};
pub use settings::{Settings, Workers};
