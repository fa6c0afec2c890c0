//! Notices that memory is running out while there is still enough left to say so.

use std::time::{Duration, Instant};

use memory_stats::memory_stats;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// A table doubles when it grows, so the process stops at this share of what it can have.
const SAFE_SHARE: f64 = 0.7;

pub struct Budget {
    resident: u64,
    address_space: u64,
}

impl Budget {
    /// The budget that the user set, or else what the machine, the container and `ulimit` allow.
    pub fn new(limit: Option<u64>) -> Self {
        let safe = |bytes: u64| (bytes as f64 * SAFE_SHARE) as u64;
        Self {
            resident: limit.unwrap_or_else(|| available().map_or(u64::MAX, safe)),
            address_space: safe(address_space()),
        }
    }

    /// The limit that the process has passed, in bytes.
    pub fn exceeded(&self) -> Option<u64> {
        let used = memory_stats()?;
        let limits = [(used.physical_mem, self.resident), (used.virtual_mem, self.address_space)];
        limits.into_iter().find(|&(used, limit)| used as u64 > limit).map(|(_, limit)| limit)
    }
}

/// Says when to look at the memory again, for work that has no steps of even size.
pub struct Pace(Instant);

impl Default for Pace {
    fn default() -> Self {
        Self(Instant::now())
    }
}

impl Pace {
    pub fn is_due(&mut self) -> bool {
        let is_due = self.0.elapsed() > Duration::from_millis(50);
        if is_due {
            *self = Self::default();
        }
        is_due
    }
}

/// `None` on a system that does not tell.
fn available() -> Option<u64> {
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(ram).ok()?;
    let machine = system.available_memory() + memory_stats()?.physical_mem as u64;
    Some(system.cgroup_limits().map_or(machine, |container| container.total_memory.min(machine)))
}

#[cfg(unix)]
fn address_space() -> u64 {
    rlimit::Resource::AS.get_soft().unwrap_or(u64::MAX)
}

#[cfg(not(unix))]
fn address_space() -> u64 {
    u64::MAX
}
