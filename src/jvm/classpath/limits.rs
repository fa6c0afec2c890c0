//! Bounds on what is read, far above real use, so that a hostile archive is refused before it fills memory.

use std::fmt::Display;

use crate::{Error, Result};

const MIB: u64 = 1 << 20;

/// The size of an archive on disk.
pub(super) const ARCHIVE_SIZE: u64 = 4096 * MIB;
/// The inflated size of one class file.
pub(super) const CLASS_SIZE: u64 = 64 * MIB;
/// The inflated size of one resource or nested archive.
pub(super) const ENTRY_SIZE: u64 = 512 * MIB;
/// The inflated size of all class files together, and of all nested archives together.
pub(super) const TOTAL_SIZE: u64 = 2048 * MIB;
/// The inflated size of everything in all archives, which bounds the time that reading resources can take.
pub(super) const CONTENT_SIZE: u64 = 8192 * MIB;
/// The size of a manifest. A signed jar's has a few lines for each file.
pub(super) const MANIFEST_SIZE: u64 = 64 * MIB;
/// The size of all `Class-Path` attributes together, of all lists of providers together, and of a module's names.
pub(super) const LIST_SIZE: u64 = 8 * MIB;
/// How many files all archives and folders may hold together.
pub(super) const FILES: usize = 3_000_000;
/// How many links to folders are followed below one folder. A few dozen can lead to a file in billions of ways.
pub(super) const LINKED_FOLDERS: usize = 10_000;
/// How many archives may enclose an archive.
pub(super) const NESTING: usize = 4;

/// Refuses `file` if `what`, of `size` bytes, is past `limit`.
pub(super) fn check(file: impl Display, what: &str, size: u64, limit: u64) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    Err(Error::file(file, format_args!("{what} is {} MiB, past the limit of {} MiB", size.div_ceil(MIB), limit / MIB)))
}

/// Refuses `file` if it brings the number of `things` past `limit`.
pub(super) fn check_count(file: impl Display, things: &str, count: usize, limit: usize) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(Error::file(file, format_args!("{things} are past the limit of {limit}"))) }
}
