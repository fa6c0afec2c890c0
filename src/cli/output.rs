//! Where results go: standard output, or the file that `-o` names.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::ArgMatches;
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
    /// A file beside the one that it will replace. Dropping it removes it.
    Draft(NamedTempFile, PathBuf),
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

impl Destination {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(stream) => stream,
            Self::Draft(draft, _) => draft,
        }
    }

    fn file(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self::Stream(Box::new(File::options().write(true).open(path)?)));
        }
        // A symbolic link stays one.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
        old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
        Ok(Self::Draft(draft, path))
    }
}

/// Opens `path`, or standard output for none and for `-`.
pub fn open(path: Option<&Path>, matches: &ArgMatches) -> Outcome<Output> {
    let destination = match path.filter(|&path| path != Path::new("-")) {
        None => Destination::Stream(Box::new(io::stdout().lock())),
        Some(path) if inputs(matches).iter().any(|input| is_read_with(input, path)) => {
            return Err(Failure::Usage(format!("-o would overwrite the input {}", path.display())));
        }
        Some(path) => Destination::file(path).map_err(|cause| naming(path, &cause))?,
    };
    Ok(BufWriter::with_capacity(1 << 16, destination))
}

/// Puts a whole result in its place.
pub fn finish(mut out: Output) -> io::Result<()> {
    out.flush()?;
    match out.into_inner()? {
        Destination::Stream(_) => Ok(()),
        Destination::Draft(draft, path) => draft.persist(&path).map(drop).map_err(|cause| naming(&path, &cause.error)),
    }
}

/// Puts in place a result that fails a check. A reader that stops early does not make that a pass.
pub fn finish_failing(out: Output, found: String) -> Outcome {
    Err(finish(out).err().map(Failure::from).filter(|it| !it.is_closed_pipe()).unwrap_or(Failure::Check(found)))
}

fn naming(path: &Path, cause: &io::Error) -> io::Error {
    io::Error::other(format!("{}: {}", path.display(), cause.kind()))
}

/// Every other path on the command line, so that no subcommand can forget one.
fn inputs(matches: &ArgMatches) -> Vec<PathBuf> {
    let matches = matches.subcommand().map_or(matches, |(_, inner)| inner);
    let mut paths = Vec::new();
    for id in matches.ids().map(|id| id.as_str()).filter(|&id| id != OPTION) {
        paths.extend(matches.try_get_many::<PathBuf>(id).into_iter().flatten().flatten().cloned());
        let lists = matches.try_get_many::<OsString>(id).into_iter().flatten().flatten();
        paths.extend(lists.flat_map(std::env::split_paths));
    }
    paths
}

/// Whether reading `input`, which may be a folder or `folder/*`, reads the file at `path`.
fn is_read_with(input: &Path, path: &Path) -> bool {
    let input = input.parent().filter(|_| input.ends_with("*")).map_or(input.to_owned(), |folder| folder.join("."));
    let (Ok(input), Ok(path)) = (input.canonicalize(), path.canonicalize()) else { return false };
    path.is_file()
        && (input == path || path.starts_with(&input) && is_jvm(&path) || path.starts_with(input.join("META-INF")))
}
