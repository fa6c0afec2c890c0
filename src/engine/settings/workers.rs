//! Where the differential engine runs.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;

use super::hosts::{Leader, Mesh};
use crate::Result;

/// The threads, and maybe the processes, that share the work of the differential engine.
///
/// Only the leading process needs the program and the rules. The others get their work from it.
#[derive(Clone)]
pub struct Workers {
    pub(crate) threads: NonZeroUsize,
    leader: Option<Arc<Mutex<Leader>>>,
}

impl Default for Workers {
    fn default() -> Self {
        Self::threads(NonZeroUsize::MIN)
    }
}

impl Workers {
    /// Threads of this process. This opens no socket.
    pub fn threads(threads: NonZeroUsize) -> Self {
        Self { threads, leader: None }
    }

    /// Listens on the first of `hosts`, each of which is `name:port`, until all the others [follow](Self::follow).
    /// Each process then runs `threads` workers. The connections are neither authenticated nor encrypted.
    pub fn lead(hosts: &[String], threads: NonZeroUsize) -> Result<Self> {
        Ok(Self { threads, leader: Some(Arc::new(Mutex::new(Leader::gather(hosts)?))) })
    }

    /// Sends the job to the other processes, if there are any, and connects all for it.
    pub(crate) fn announce(&self, job: &impl Serialize) -> Result<Option<Mesh>> {
        let leader = self.leader.as_ref().map(|leader| leader.lock().unwrap_or_else(PoisonError::into_inner));
        leader.map(|mut leader| leader.announce(job)).transpose()
    }
}
