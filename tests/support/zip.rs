//! Writes archives for the tests.

use std::io::Write;

use libdeflater::{CompressionLvl, Compressor};
use rawzip::{CompressionMethod, ZipArchiveWriter};

/// A path and its content.
pub type File = (String, Vec<u8>);

pub fn file(path: &str, content: impl Into<Vec<u8>>) -> File {
    (path.to_owned(), content.into())
}

pub fn manifest(attributes: &str) -> File {
    file("META-INF/MANIFEST.MF", format!("Manifest-Version: 1.0\n{attributes}\n"))
}

/// The same files, moved into `folder`.
pub fn under(folder: &str, files: Vec<File>) -> Vec<File> {
    files.into_iter().map(|(path, content)| (format!("{folder}/{path}"), content)).collect()
}

pub fn deflated(files: &[File]) -> Vec<u8> {
    write(files, CompressionMethod::DEFLATE)
}

pub fn stored(files: &[File]) -> Vec<u8> {
    write(files, CompressionMethod::STORE)
}

fn write(files: &[File], method: CompressionMethod) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut bytes);
    for (path, content) in files {
        let (mut entry, config) = archive.new_file(path.as_str()).compression_method(method).start().unwrap();
        let mut measured = config.wrap(std::io::sink());
        measured.write_all(content).unwrap();
        let data = if method == CompressionMethod::STORE { content } else { &deflate(content) };
        entry.write_all(data).unwrap();
        entry.finish(measured.finish().unwrap().1).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

fn deflate(content: &[u8]) -> Vec<u8> {
    let mut compressor = Compressor::new(CompressionLvl::default());
    let mut data = vec![0; compressor.deflate_compress_bound(content.len())];
    let size = compressor.deflate_compress(content, &mut data).unwrap();
    data.truncate(size);
    data
}

/// Offsets of fields in a record of the central directory.
pub const METHOD: usize = 10;
pub const CHECKSUM: usize = 16;
pub const INFLATED_SIZE: usize = 24;
pub const HEADER_OFFSET: usize = 42;

/// Overwrites a field in every record of the central directory.
pub fn forged(mut archive: Vec<u8>, field: usize, value: &[u8]) -> Vec<u8> {
    let records: Vec<_> = memchr::memmem::find_iter(&archive, b"PK\x01\x02").collect();
    for record in records {
        archive[record + field..][..value.len()].copy_from_slice(value);
    }
    archive
}
