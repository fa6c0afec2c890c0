//! Lists the JDK's `lib/modules`, a "jimage" file, from its index alone.
//!
//! The file is a header, a hash table, the offset of each entry's record, the records, the strings
//! that they refer to, and the entries' data. The `ristretto_jimage` crate reads this too, but it
//! panics on a compressed or truncated image.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::entry::{self, Content, Entry};
use crate::{Error, Result};

const MAGIC: u32 = 0xCAFE_DADA;
const MAJOR_VERSION: u32 = 1;
const HEADER_SIZE: usize = 28;

/// Compressed data starts with a magic number, two sizes, the compressor's name, its settings and a flag.
const COMPRESSOR_NAME_OFFSET: usize = 20;
const COMPRESSED_HEADER_SIZE: usize = 29;

/// The entries of each module, sorted by path.
pub(super) fn modules(path: &Path) -> Result<BTreeMap<String, Vec<Entry>>> {
    let failed = |cause| Error::file(path.display(), cause);
    let corrupt = || failed("truncated or corrupt module image");
    let file = entry::open(path)?;
    let (bytes, file) = (entry::map(&file, path)?, Arc::new(file.into()));
    let image =
        Image::new(&bytes).ok_or_else(|| failed("not a module image of a known version, or a truncated one"))?;

    let mut modules: BTreeMap<&str, Vec<Entry>> = BTreeMap::new();
    let records: Vec<_> = (0..image.offsets.len() / 4).into_par_iter().map(|index| image.record(index)).collect();
    for record in records {
        let record = record.ok_or_else(corrupt)?;
        // These make up the folders of the `jrt:` file system.
        if matches!(record.module, "" | "modules" | "packages") {
            continue;
        }
        let content = match record.compressed {
            false => Content::Within(Arc::clone(&file), (record.data.as_ptr().addr() - bytes.as_ptr().addr()) as u64),
            true => match image.compressor(record.data).ok_or_else(corrupt)? {
                ("zip", data) => Content::Zlib(bytes.slice_ref(data)),
                _ => return Err(failed("compressed by string sharing (jlink --compress=1); give --jdk a full JDK")),
            },
        };
        modules.entry(record.module).or_default().push(Entry::new(record.path, record.size as u64, content));
    }
    modules.par_iter_mut().for_each(|(_, entries)| entries.sort_unstable_by(|a, b| a.path.cmp(&b.path)));
    Ok(modules.into_iter().map(|(module, entries)| (module.to_owned(), entries)).collect())
}

struct Image<'a> {
    /// The image is in the byte order of the machine that it is for.
    decode: fn([u8; 4]) -> u32,
    offsets: &'a [u8],
    records: &'a [u8],
    strings: &'a [u8],
    data: &'a [u8],
}

struct Record<'a> {
    module: &'a str,
    path: String,
    data: &'a [u8],
    compressed: bool,
    size: usize,
}

impl<'a> Image<'a> {
    fn new(bytes: &'a [u8]) -> Option<Self> {
        let (header, rest) = bytes.split_first_chunk::<HEADER_SIZE>()?;
        let (words, _) = header.as_chunks::<4>();
        let orders: [fn([u8; 4]) -> u32; 2] = [u32::from_le_bytes, u32::from_be_bytes];
        let decode = orders.into_iter().find(|decode| decode(words[0]) == MAGIC)?;
        if decode(words[1]) >> 16 != MAJOR_VERSION {
            return None;
        }
        let [table_length, records_size, strings_size] = [4, 5, 6].map(|word| decode(words[word]) as usize);
        let (_hash_table, rest) = rest.split_at_checked(table_length.checked_mul(4)?)?;
        let (offsets, rest) = rest.split_at_checked(table_length * 4)?;
        let (records, rest) = rest.split_at_checked(records_size)?;
        let (strings, data) = rest.split_at_checked(strings_size)?;
        Some(Self { decode, offsets, records, strings, data })
    }

    fn word(&self, bytes: &[u8], offset: usize) -> Option<usize> {
        Some((self.decode)(*bytes.get(offset..)?.first_chunk()?) as usize)
    }

    fn string(&self, offset: usize) -> Option<&'a str> {
        let rest = self.strings.get(offset..)?;
        str::from_utf8(&rest[..memchr::memchr(0, rest)?]).ok()
    }

    /// A record is a run of attributes, each a byte of kind and length and then a big-endian value.
    fn record(&self, index: usize) -> Option<Record<'a>> {
        let mut rest = self.records.get(self.word(self.offsets, index * 4)?..)?;
        let mut attributes = [0; 32];
        while let (&tag @ 8.., after_tag) = rest.split_first()? {
            let value;
            (value, rest) = after_tag.split_at_checked(usize::from(tag & 7) + 1)?;
            attributes[usize::from(tag >> 3)] = value.iter().fold(0, |value, &byte| value << 8 | usize::from(byte));
        }
        let [_, module, folder, base, extension, offset, compressed_size, size, ..] = attributes;
        let (folder, base, extension) = (self.string(folder)?, self.string(base)?, self.string(extension)?);
        let slash = if folder.is_empty() { "" } else { "/" };
        let dot = if extension.is_empty() { "" } else { "." };
        let compressed = compressed_size != 0;
        Some(Record {
            module: self.string(module)?,
            path: [folder, slash, base, dot, extension].concat(),
            data: self.data.get(offset..)?.get(..if compressed { compressed_size } else { size })?,
            compressed,
            size,
        })
    }

    /// The name of what compressed `data`, and its output.
    fn compressor(&self, data: &'a [u8]) -> Option<(&'a str, &'a [u8])> {
        Some((self.string(self.word(data, COMPRESSOR_NAME_OFFSET)?)?, data.get(COMPRESSED_HEADER_SIZE..)?))
    }
}
