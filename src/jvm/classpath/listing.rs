//! Lists the entries of zip archives and of folders.

use std::path::{Path, PathBuf};

use bytes::Bytes;
use rawzip::{CompressionMethod, ZipArchive};
use walkdir::{DirEntry, WalkDir};

use super::entry::{Content, Entry};
use super::{forms, limits};
use crate::text::has_extension;
use crate::{Error, Result};

/// The least that stands before an entry's data.
const LOCAL_HEADER_SIZE: usize = 30;

/// The files of a zip archive, in the archive's order. Others have had `listed` files.
pub(super) fn zip(location: &str, bytes: &Bytes, listed: usize) -> Result<Vec<Entry>> {
    // The offsets may count from the end of a launch script. rawzip allows for that, but not in zip64.
    entries_of(location, bytes, listed).or_else(|error| {
        let start = forms::first_entry(bytes).filter(|&start| start > 0);
        start.and_then(|start| entries_of(location, &bytes.slice(start..), listed).ok()).ok_or(error)
    })
}

fn entries_of(location: &str, bytes: &Bytes, listed: usize) -> Result<Vec<Entry>> {
    if bytes.is_empty() {
        return Err(Error::file(location, "the file is empty"));
    }
    let truncated = || Error::file(location, "truncated or corrupt archive: it has no central directory");
    let archive = ZipArchive::from_slice(&bytes[..]).map_err(|_| {
        match bytes.starts_with(b"PK") || forms::first_entry(bytes).is_some() {
            true => truncated(),
            false => Error::file(location, "not a jar, a jmod file or a class file"),
        }
    })?;
    // The directory that was found is that of a jar which is stored inside.
    if bytes.get(archive.end_offset() as usize..).is_some_and(|rest| rest.starts_with(b"PK")) {
        return Err(truncated());
    }
    let (mut entries, mut covered) = (Vec::new(), 0);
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
        covered += LOCAL_HEADER_SIZE + data.len();
        if covered > bytes.len() {
            return Err(Error::file(location, "corrupt archive: its entries overlap, as in a zip bomb"));
        }
        check_files(location, listed + entries.len() + 1)?;
        let method = record.compression_method();
        let size = if method == CompressionMethod::STORE { data.len() as u64 } else { record.uncompressed_size_hint() };
        entries.push(Entry::new(path, size, Content::Zip { data: bytes.slice_ref(data), method, crc: record.crc32() }));
    }
    Ok(entries)
}

fn check_files(location: impl std::fmt::Display, count: usize) -> Result<()> {
    limits::check_count(location, "the files in all archives and folders", count, limits::FILES)
}

/// The files below a folder, sorted by name. Others have had `listed` files.
pub(super) fn folder(root: &Path, listed: usize) -> Result<Vec<Entry>> {
    let failed = |error: walkdir::Error| {
        let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
        Error::file(error.path().unwrap_or(root).display(), cause)
    };
    let (mut entries, mut links) = (Vec::new(), 0);
    // No package is named like `.git`, and `Class-Path: .` can make a whole project or home folder a root.
    let is_hidden = |found: &DirEntry| {
        found.depth() > 0 && found.file_type().is_dir() && found.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
    for found in walk.into_iter().filter_entry(|found| !is_hidden(found)) {
        let found = match found {
            Ok(found) => found,
            // A link that leads back up the tree hides no file, and nor does one to a resource that is gone.
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) if error.path().is_some_and(|path| is_dangling(path) && !has_extension(path, "class")) => {
                continue;
            }
            Err(error) => return Err(failed(error)),
        };
        if found.file_type().is_dir() {
            links += usize::from(found.path_is_symlink());
            limits::check_count(root.display(), "its links to folders", links, limits::LINKED_FOLDERS)?;
        } else if found.file_type().is_file() {
            check_files(root.display(), listed + entries.len() + 1)?;
            let below_root = found.path().strip_prefix(root).expect("the walk stays below its root");
            let path = below_root.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            entries.push(Entry::new(path, found.metadata().map_err(failed)?.len(), Content::File(found.into_path())));
        } else if has_extension(found.path(), "class") {
            return Err(Error::file(found.path().display(), "not a regular file"));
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
        if wanted(&name.to_string_lossy()) && !folder.join(&name).is_dir() {
            files.push(folder.join(name));
        }
    }
    files.sort();
    Ok(files)
}
