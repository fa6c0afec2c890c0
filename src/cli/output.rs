//! Where results go: standard output, or the file that `-o` names.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use calligraph::Algorithm;
use clap::{Arg, ArgMatches, value_parser};
use same_file::Handle;
use tempfile::NamedTempFile;

use super::input::is_jvm;
use super::{Failure, Outcome};

/// The id of `-o` among the arguments.
pub const OPTION: &str = "output";

/// The destination, buffered.
pub type Output = BufWriter<Destination>;

pub enum Destination {
    /// Standard output, a device or a pipe.
    Stream(Box<dyn Write>),
    /// The draft is made at the first byte, so that an interrupted analysis leaves none. Dropping it removes it.
    File { path: PathBuf, draft: Option<NamedTempFile> },
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer()?.flush()
    }
}

impl Destination {
    fn writer(&mut self) -> io::Result<&mut dyn Write> {
        match self {
            Self::Stream(stream) => Ok(stream),
            Self::File { draft: Some(draft), .. } => Ok(draft),
            Self::File { path, draft } => Ok(draft.insert(draft_of(path).map_err(|cause| naming(path, &cause))?)),
        }
    }

    fn file(path: &Path) -> io::Result<Self> {
        let path = match fs::metadata(path) {
            Ok(old) if !old.is_file() => return Ok(Self::Stream(Box::new(File::options().write(true).open(path)?))),
            // A symbolic link stays one.
            Ok(_) => path.canonicalize()?,
            // A circle of links is another kind of error, so this chain ends.
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                let next = |link: &PathBuf| link.read_link().ok().map(|to| link.with_file_name(to));
                std::path::absolute(std::iter::successors(Some(path.to_owned()), next).last().unwrap_or_default())?
            }
            Err(cause) => return Err(cause),
        };
        // Better to fail now than after the analysis.
        draft_of(&path)?;
        Ok(Self::File { path, draft: None })
    }
}

/// An empty file beside `path`, with its permissions.
fn draft_of(path: &Path) -> io::Result<NamedTempFile> {
    let draft = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |draft| File::create_new(draft))?;
    fs::metadata(path).map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
    Ok(draft)
}

/// `-o` for a command that has no use for it. It keeps the global one out of the command's help.
pub fn refused() -> Arg {
    Arg::new(OPTION).short('o').long(OPTION).value_parser(value_parser!(PathBuf)).hide(true)
}

pub fn refuse(has_file: bool, reason: &str) -> Outcome {
    if has_file { Err(Failure::Usage(reason.to_owned())) } else { Ok(()) }
}

/// Opens `path`, or standard output for none and for `-`.
pub fn open(path: Option<&Path>, matches: &ArgMatches) -> Outcome<Output> {
    let destination = match path.filter(|&path| path != Path::new("-")) {
        Some(path) if path.is_file() && inputs(matches).iter().any(|input| is_read_with(input, path)) => {
            return Err(Failure::Usage(format!("-o would overwrite the input {}", path.display())));
        }
        // A manifest or the JDK can make any of these an input, and no result is one.
        Some(path) if path.is_file() && is_jvm(path) => {
            return Err(Failure::Usage(format!("-o would overwrite {}, which is part of a program", path.display())));
        }
        // Replacing the file behind `/dev/stdout` would lose what `>>` means to keep.
        Some(path) if !is_behind(Handle::stdout(), path) => {
            Destination::file(path).map_err(|cause| naming(path, &cause))?
        }
        _ => Destination::Stream(Box::new(io::stdout().lock())),
    };
    Ok(BufWriter::with_capacity(1 << 16, destination))
}

/// Puts a whole result in its place.
pub fn finish(mut out: Output) -> io::Result<()> {
    out.flush()?;
    match out.into_inner()? {
        Destination::File { path, draft: Some(draft) } => {
            draft.persist(&path).map(drop).map_err(|cause| naming(&path, &cause.error))
        }
        _ => Ok(()),
    }
}

/// Puts in place a result that fails a check. A reader that stops early does not make that a pass.
pub fn finish_failing(out: Output, found: String) -> Outcome {
    Err(finish(out).err().map(Failure::from).filter(|it| !it.is_closed_pipe()).unwrap_or(Failure::Check(found)))
}

pub fn naming(path: &Path, cause: &io::Error) -> io::Error {
    // tempfile's own message has the name of the draft.
    let cause =
        if cause.kind() == io::ErrorKind::NotFound { "no such folder".into() } else { cause.kind().to_string() };
    io::Error::other(format!("{}: {cause}", path.display()))
}

/// Every other path on the command line, so that no subcommand can forget one, and what the rule files include.
fn inputs(matches: &ArgMatches) -> Vec<PathBuf> {
    let matches = matches.subcommand().map_or(matches, |(_, inner)| inner);
    let mut paths = Vec::new();
    for id in matches.ids().map(|id| id.as_str()).filter(|&id| id != OPTION) {
        paths.extend(matches.try_get_many::<PathBuf>(id).into_iter().flatten().flatten().cloned());
        let lists = matches.try_get_many::<OsString>(id).into_iter().flatten().flatten();
        paths.extend(lists.flat_map(std::env::split_paths));
    }
    // A pipe can be read only once.
    for rules in matches.try_get_many::<PathBuf>("rules").into_iter().flatten().flatten().filter(|it| it.is_file()) {
        paths.extend(Algorithm::from_file_with_paths(rules).1);
    }
    paths
}

/// Whether reading `input`, which may be a folder or standard input, reads the file at `path`.
fn is_read_with(input: &Path, path: &Path) -> bool {
    if input == Path::new("-") {
        return is_behind(Handle::stdin(), path);
    }
    let (Ok(input), Ok(path)) = (input.canonicalize(), path.canonicalize()) else { return false };
    input == path || path.starts_with(input.join("META-INF"))
}

fn is_behind(stream: io::Result<Handle>, path: &Path) -> bool {
    path.is_file() && stream.is_ok_and(|stream| Handle::from_path(path).is_ok_and(|file| file == stream))
}
