//! What a caller can choose about a run.

pub mod hosts;
mod workers;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use workers::Workers;

/// How to run an [`Algorithm`](crate::Algorithm).
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// How many call sites or allocation sites a context remembers. The default is 1.
    pub depth: usize,
    /// Give up once the process holds this many bytes. The default is 70% of what it can have.
    pub memory_limit: Option<u64>,
    /// Called now and then during a long run, with the number of bodies read so far.
    pub progress: Option<Arc<dyn Fn(usize) + Send + Sync>>,
    /// Run on the differential engine, with these workers. By default only a session does, with one.
    pub workers: Option<Workers>,
    /// Another thread can set this to make a long run end soon, with an error.
    pub cancelled: Option<Arc<AtomicBool>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { depth: 1, memory_limit: None, progress: None, workers: None, cancelled: None }
    }
}
