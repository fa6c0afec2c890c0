//! Keeps the indexes of a dataflow from growing with the number of edits.
//!
//! An index is a stack of batches, and an update cancels an older one only when their batches merge. Left to
//! itself, the largest batch merges once the others are as large, so memory would triple before it fell.

use std::sync::Arc;

use differential_dataflow::trace::ExertionLogic;
use timely::WorkerConfig;

/// The later batches may have one update for so many in the largest.
const SLACK: usize = 4;
/// So many updates are not worth a merge.
const FEW: usize = 1 << 16;
/// How many updates an index merges each time that it is scheduled.
const EFFORT: usize = 1 << 16;

pub fn config() -> WorkerConfig {
    let logic: ExertionLogic = Arc::new(|layers| {
        let mut layers = layers.iter().filter(|&&(_, _, updates)| updates > 0);
        let &(_, batches, largest) = layers.next()?;
        let later: usize = layers.map(|&(_, _, updates)| updates).sum();
        (batches > 1 && largest > FEW || later > FEW + largest / SLACK).then_some(EFFORT)
    });
    let mut config = WorkerConfig::default();
    config.set("differential/default_exert_logic".to_owned(), logic);
    config
}
