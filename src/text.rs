//! Text that comes from users: files as editors save them, slips in names, and what is unsafe to print.
// The build script compiles this module too, so it uses nothing else of the crate.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The size of the largest program, table or list that is read, in MiB.
pub const MAX_MEBIBYTES: usize = 256;
/// A file with a NUL this early is refused without reading on.
const SAMPLE_BYTES: u64 = 1024;

/// The file at `path`, or standard input for `-`: UTF-8, or UTF-16 with a byte-order mark, of at most so many MiB.
pub fn read(path: &Path, mebibytes: usize) -> io::Result<String> {
    let (most, mut bytes) = ((mebibytes as u64) << 20, Vec::new());
    let (source, size): (Box<dyn Read>, _) = if path == Path::new("-") {
        (Box::new(io::stdin().lock()), 0)
    } else {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        (Box::new(file), size)
    };
    if size > most {
        return Err(too_large(mebibytes));
    }
    let mut source = source.take(most + 1);
    source.by_ref().take(SAMPLE_BYTES).read_to_end(&mut bytes)?;
    if encoding_rs::UTF_8.decode(&bytes).0.contains('\0') {
        return Err(io::Error::other("this is not text, or it is UTF-32 or unmarked UTF-16; save text as UTF-8"));
    }
    bytes.try_reserve(size as usize)?;
    source.read_to_end(&mut bytes)?;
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

/// Whether a character can end a line, move a terminal's cursor or reorder its text.
#[inline]
pub(crate) fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `name` with its control characters escaped, so that it can neither end a line nor drive a terminal.
pub fn printable(name: &str) -> Cow<'_, str> {
    if is_plain(name) {
        return Cow::Borrowed(name);
    }
    name.chars()
        .map(|letter| if is_unprintable(letter) { letter.escape_default().to_string() } else { letter.to_string() })
        .collect()
}

pub(crate) fn is_plain(text: &str) -> bool {
    // The first test has no branches, and settles nearly every name.
    text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~')) || !text.contains(is_unprintable)
}

/// How many slips of the hand lead from one word to the other, if that is at `most` so many.
pub(crate) fn slips(one: &str, other: &str, most: usize) -> Option<usize> {
    let may_be_near = one.chars().count().abs_diff(other.chars().count()) <= most;
    may_be_near.then(|| strsim::osa_distance(one, other)).filter(|&slips| slips <= most)
}

/// Suggests the nearest of `known` that is at `most` so many slips from `word`. Case does not count.
pub(crate) fn did_you_mean<'a>(word: &str, most: usize, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let word = word.to_lowercase();
    let (_, nearest) = known.filter_map(|other| Some((slips(&word, &other.to_lowercase(), most)?, other))).min()?;
    Some(format!("did you mean `{nearest}`?"))
}

/// Whether the file's name ends in `.extension`, in any case.
pub fn has_extension(path: impl AsRef<Path>, extension: &str) -> bool {
    path.as_ref().extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The text with `\n` for each line end of Windows and of the old Mac OS.
pub(crate) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The line without its `#` comment.
pub(crate) fn uncommented(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before)
}

/// The entries of a list that has one on each line, and may have blank lines and comments.
pub fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split(['\n', '\r']).map(|line| uncommented(line).trim()).filter(|entry| !entry.is_empty())
}
