//! Lists the entries of zip archives and of folders.

use std::path::{Path, PathBuf};

use bytes::Bytes;
use rawzip::{CompressionMethod, ZipArchive};
use walkdir::{DirEntry, WalkDir};

use super::entry::{Content, Entry};
use crate::{Error, Result};

/// The files of a zip archive, in the archive's order.
pub(super) fn zip(location: &str, bytes: &Bytes) -> Result<Vec<Entry>> {
    if bytes.is_empty() {
        return Err(Error::file(location, "the file is empty"));
    }
    let archive = ZipArchive::from_slice(&bytes[..]).map_err(|_| match bytes.starts_with(b"PK") {
        true => Error::file(location, "truncated or corrupt archive: it has no central directory"),
        false => Error::file(location, "not a jar, a jmod file or a class file"),
    })?;
    let mut entries = Vec::new();
    for record in archive.entries() {
        let record = record.map_err(|error| Error::file(location, format_args!("corrupt archive: {error}")))?;
        if record.is_dir() {
            continue;
        }
        let path = String::from_utf8_lossy(record.file_path().as_bytes()).into_owned();
        let data = archive
            .get_entry(record.wayfinder())
            .map_err(|error| Error::file(format_args!("{location}!/{path}"), format_args!("corrupt entry: {error}")))?
            .data();
        let method = record.compression_method();
        let size = if method == CompressionMethod::STORE { data.len() as u64 } else { record.uncompressed_size_hint() };
        entries.push(Entry::new(path, size, Content::Zip { data: bytes.slice_ref(data), method, crc: record.crc32() }));
    }
    Ok(entries)
}

/// The files below a folder, sorted by name.
pub(super) fn folder(root: &Path) -> Result<Vec<Entry>> {
    let failed = |error: walkdir::Error| {
        let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
        Error::file(error.path().unwrap_or(root).display(), cause)
    };
    let mut entries = Vec::new();
    // No package is named like `.git`, and `Class-Path: .` can make a whole project or home folder a root.
    let is_hidden = |found: &DirEntry| {
        found.depth() > 0 && found.file_type().is_dir() && found.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
    for found in walk.into_iter().filter_entry(|found| !is_hidden(found)) {
        let found = match found {
            Ok(found) => found,
            // A link that leads nowhere, or back up the tree, hides no file.
            Err(error) if error.loop_ancestor().is_some() || error.path().is_some_and(is_dangling) => continue,
            Err(error) => return Err(failed(error)),
        };
        if found.file_type().is_file() {
            let below_root = found.path().strip_prefix(root).expect("the walk stays below its root");
            let path = below_root.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            entries.push(Entry::new(path, found.metadata().map_err(failed)?.len(), Content::File(found.into_path())));
        }
    }
    Ok(entries)
}

fn is_dangling(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}

/// The files directly in `folder` whose names are `wanted`, sorted.
pub(super) fn files_in(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let failed = |error| Error::file(folder.display(), error);
    let mut files = Vec::new();
    for found in Path::new(".").join(folder).read_dir().map_err(failed)? {
        let name = found.map_err(failed)?.file_name();
        if wanted(&name.to_string_lossy()) && folder.join(&name).is_file() {
            files.push(folder.join(name));
        }
    }
    files.sort();
    Ok(files)
}
