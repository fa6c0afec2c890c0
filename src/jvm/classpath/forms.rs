//! Tells the files of a JVM program from others, and says what to do with those that cannot be read.

use std::io::Read;
use std::path::Path;

use super::entry;
use crate::jvm::classfile;
use crate::text::has_extension;

const READABLE: [&str; 7] = ["jar", "war", "ear", "aar", "zip", "jmod", "class"];

/// What users give in place of classes, and what they should do instead.
const UNREADABLE: [(&[&str], &str); 5] = [
    (&["java"], "compile the source code (javac -d classes FILE.java) and give the folder `classes`"),
    (&["kt", "kts"], "compile the source code (kotlinc -include-runtime -d app.jar FILE.kt) and give app.jar"),
    (&["scala"], "compile the source code (scalac -d classes FILE.scala) and give the folder `classes`"),
    (&["groovy"], "compile the source code (groovyc -d classes FILE.groovy) and give the folder `classes`"),
    (&["dex", "apk", "aab"], "Android's dex code is not read; give the class folders or jars that it was built from"),
];

const ENTRY_MAGIC: &[u8] = b"PK\x03\x04";
/// How long a launch script or a native launcher may be, for the archive behind it to be noticed.
const LONGEST_LAUNCHER: usize = 4 << 20;

/// macOS puts each file's metadata beside it, under its name with this in front.
pub(super) const METADATA_PREFIX: &str = "._";

/// Whether `path` stands for the jars in its folder.
pub fn is_wildcard(path: &Path) -> bool {
    path.ends_with("*") || path.ends_with("*.jar")
}

/// Whether the name of `path` says that it belongs to a JVM program.
pub fn has_jvm_name(path: &Path) -> bool {
    is_wildcard(path) || READABLE.iter().any(|extension| has_extension(path, extension)) || advice_on(path).is_some()
}

/// Whether `path` is a regular file that holds a class or an archive, whatever its name.
pub fn has_jvm_content(path: &Path) -> bool {
    let mut start = Vec::new();
    // Whoever reads it next reports the error.
    _ = entry::open(path).map(|file| file.take(LONGEST_LAUNCHER as u64).read_to_end(&mut start));
    start.starts_with(&classfile::MAGIC) || first_entry(&start).is_some()
}

/// Where the archive in `bytes` starts, if there is one or what is left of one.
pub(super) fn first_entry(bytes: &[u8]) -> Option<usize> {
    memchr::memmem::find(&bytes[..bytes.len().min(LONGEST_LAUNCHER)], ENTRY_MAGIC)
}

/// What to do with a file that has code in a form that is not read.
pub(super) fn advice_on(name: impl AsRef<Path>) -> Option<&'static str> {
    let fits = |extensions: &[&str]| extensions.iter().any(|extension| has_extension(&name, extension));
    UNREADABLE.iter().find(|(extensions, _)| fits(extensions)).map(|&(_, advice)| advice)
}
