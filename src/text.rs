//! Reads text files as editors save them.
// The build script compiles this module too, so it uses nothing else of the crate.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The size of the largest program, table or list that is read, in MiB.
pub const MAX_MEBIBYTES: usize = 256;

/// The file at `path`, or standard input for `-`: UTF-8, or UTF-16 with a byte-order mark, of at most so many MiB.
pub fn read(path: &Path, mebibytes: usize) -> io::Result<String> {
    let (most, mut bytes) = ((mebibytes as u64) << 20, Vec::new());
    if path == Path::new("-") {
        io::stdin().lock().take(most + 1).read_to_end(&mut bytes)?;
    } else {
        let file = File::open(path)?;
        match file.metadata()?.len() {
            size if size > most => return Err(too_large(mebibytes)),
            size => bytes.reserve(size as usize + 1),
        }
        file.take(most + 1).read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > most {
        return Err(too_large(mebibytes));
    }
    // Most files need no copy.
    let bytes = match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') => return Ok(text),
        text => text.map_or_else(|error| error.into_bytes(), String::into_bytes),
    };
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let line = text.split('\u{fffd}').next().map_or(1, |good| good.split('\n').count());
        return Err(io::Error::other(format!("line {line} is not valid {}; save the file as UTF-8", encoding.name())));
    }
    Ok(text.into_owned())
}

pub(crate) fn too_large(mebibytes: usize) -> io::Error {
    io::Error::other(format!("larger than the limit of {mebibytes} MiB"))
}
