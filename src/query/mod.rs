//! Questions about a graph. Each answer is plain data, which [`report`](crate::report) prints.
//!
//! The fields of an answer are those of its JSON, which `docs/formats.md` describes.

mod branches;
mod dead;
mod devirt;
mod diff;
mod neighbours;
mod obstacles;
mod reasons;
mod receivers;
mod records;
mod why;

pub use branches::Branch;
pub use dead::{Dead, DeadClass, DeadOptions, Tally, Uncertain, Unresolved, dead};
pub use devirt::{Comparison, Devirt, DirectCall, Share, TargetCounts, compare, devirt};
pub use diff::{Change, Diff};
pub use neighbours::{Neighbour, Neighbours, Path, neighbours, path};
pub use obstacles::Obstacle;
pub use reasons::Reason;
pub use records::{CallRecord, MethodRecord, SiteDetails, SiteKind, SiteRecord, Spot};
pub use why::{Explanation, Step, Why, why};
