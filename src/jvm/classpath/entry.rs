//! One file of a folder, archive or image, and how to get its bytes.

use std::cell::RefCell;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use libdeflater::Decompressor;
use memmap2::Mmap;
use rawzip::{FileReader, ReaderAt};

use super::limits;
use crate::{Error, Result};

/// Deflate takes at least two bits for 258 bytes.
const BEST_RATIO: u64 = 1032;

type Decompress = fn(&mut Decompressor, &[u8], &mut [u8]) -> Result<usize, libdeflater::DecompressionError>;

/// A file that has been listed but not read.
#[derive(Debug)]
pub(super) struct Entry {
    /// Its path within its folder, archive or module, with `/` between the parts.
    pub path: String,
    /// How much of `path` is a folder such as `BOOT-INF/classes/`, which class loaders leave out.
    pub prefix: usize,
    /// Its size once inflated.
    pub size: u64,
    pub content: Content,
}

/// Where the bytes of an entry are.
#[derive(Debug)]
pub(super) enum Content {
    File(PathBuf),
    /// At this offset of a file. Reading it from a map would keep its pages and their neighbours in memory.
    Within(Arc<FileReader>, u64),
    Zlib(Bytes),
    Zip {
        data: Bytes,
        method: rawzip::CompressionMethod,
        crc: u32,
    },
}

thread_local! {
    static DECOMPRESSOR: RefCell<Decompressor> = RefCell::new(Decompressor::new());
}

impl Entry {
    pub fn new(path: String, size: u64, content: Content) -> Self {
        Self { path, prefix: 0, size, content }
    }

    /// The name by which a class loader finds it.
    pub fn name(&self) -> &str {
        &self.path[self.prefix..]
    }

    /// Hides `folder` from the front of the name, if it is there.
    pub fn enter(&mut self, folder: &str) -> bool {
        let inside = self.name().starts_with(folder);
        if inside {
            self.prefix += folder.len();
        }
        inside
    }

    /// How messages name it, given how they name its container.
    pub fn location<'a>(&'a self, container: &'a str) -> impl Display + 'a {
        std::fmt::from_fn(move |f| match &self.content {
            Content::File(path) => path.display().fmt(f),
            _ => write!(f, "{container}!/{}", self.path),
        })
    }

    /// Its bytes.
    pub fn read(&self, container: &str) -> Result<Bytes> {
        limits::check(self.location(container), "its size", self.size, limits::ENTRY_SIZE)?;
        self.decode().map_err(|cause| Error::file(self.location(container), cause))
    }

    /// Whether [`Self::read`] gives a part of its archive, and no copy.
    pub fn is_stored(&self) -> bool {
        matches!(self.content, Content::Zip { method: rawzip::CompressionMethod::STORE, .. })
    }

    fn decode(&self) -> Result<Bytes, String> {
        match &self.content {
            Content::File(path) => fs::read(path).map(Bytes::from).map_err(|error| error.to_string()),
            Content::Within(file, offset) => {
                let mut bytes = vec![0; self.size as usize];
                file.read_exact_at(&mut bytes, *offset)
                    .map_err(|error| format!("it can no longer be read: {error}"))?;
                Ok(bytes.into())
            }
            Content::Zlib(data) => self.inflate(data, Decompressor::zlib_decompress),
            Content::Zip { data, method, crc } => {
                let bytes = match *method {
                    rawzip::CompressionMethod::STORE => data.clone(),
                    rawzip::CompressionMethod::DEFLATE => self.inflate(data, Decompressor::deflate_decompress)?,
                    _ => return Err(format!("compressed with method {method}, but a jar is stored or deflated")),
                };
                if libdeflater::crc32(&bytes) != *crc {
                    return Err("corrupt: its checksum is wrong".into());
                }
                Ok(bytes)
            }
        }
    }

    fn inflate(&self, data: &[u8], decompress: Decompress) -> Result<Bytes, String> {
        let wrong_size = || format!("corrupt: it does not inflate to the stated {} bytes", self.size);
        if self.size > data.len() as u64 * BEST_RATIO {
            return Err(wrong_size());
        }
        let mut out = Vec::new();
        out.try_reserve_exact(self.size as usize)
            .map_err(|_| format!("no memory is left for its {} bytes", self.size))?;
        out.resize(self.size as usize, 0);
        match DECOMPRESSOR.with_borrow_mut(|decompressor| decompress(decompressor, data, &mut out)) {
            Ok(size) if size == out.len() => Ok(out.into()),
            _ => Err(wrong_size()),
        }
    }
}

/// Maps a file into memory.
pub(super) fn map(file: &File, path: &Path) -> Result<Bytes> {
    // SAFETY: the map is only read. Like the JVM, we rely on nobody rewriting a file while it is in use.
    Ok(Bytes::from_owner(unsafe { Mmap::map(file) }.map_err(|error| Error::file(path.display(), error))?))
}

/// Reads a file that may be rewritten meanwhile, which would end a process that had it mapped.
pub(super) fn copy(path: &Path) -> Result<Bytes> {
    let mut bytes = Vec::new();
    open(path)?.read_to_end(&mut bytes).map_err(|error| Error::file(path.display(), error))?;
    Ok(bytes.into())
}

pub(super) fn open(path: &Path) -> Result<File> {
    let failed = |error| Error::file(path.display(), error);
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        // Opening a pipe would wait for a writer.
        return Err(Error::file(path.display(), "not a regular file"));
    }
    limits::check(path.display(), "its size", metadata.len(), limits::ARCHIVE_SIZE)?;
    File::open(path).map_err(failed)
}
