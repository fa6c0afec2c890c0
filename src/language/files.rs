//! Where the text of rule files comes from.

use std::io;
use std::path::{Path, PathBuf};

use path_clean::clean;

/// A place that holds rule files.
pub trait Files {
    /// The file's content, and a path that is the same however the file was reached.
    fn open(&self, path: &Path) -> io::Result<(Vec<u8>, PathBuf)>;
}

/// The file system.
pub struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<(Vec<u8>, PathBuf)> {
        Ok((std::fs::read(path)?, path.canonicalize()?))
    }
}

/// Files that the build put into the binary, each as its path and its text.
#[derive(Debug)]
pub struct Embedded(pub &'static [(&'static str, &'static str)]);

impl Files for Embedded {
    fn open(&self, path: &Path) -> io::Result<(Vec<u8>, PathBuf)> {
        let path = clean(path);
        let (_, text) = self.0.iter().find(|(known, _)| clean(known) == path).ok_or(io::ErrorKind::NotFound)?;
        Ok((text.as_bytes().to_vec(), path))
    }
}
