//! Where the text of rule files comes from: the user's folders, and else the files that ship in the binary.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use path_clean::clean;

use super::mistake::{SourceFile, unknown};

/// What the path of every shipped file starts with.
const SHIPPED_FOLDER: &str = "rules/";

/// The same for a file however it was reached.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Identity {
    Embedded(String),
    OnDisk(PathBuf),
}

pub struct Found {
    pub file: Arc<SourceFile>,
    pub identity: Identity,
    /// The folder on disk that it is in.
    folder: Option<PathBuf>,
}

impl Found {
    /// A file that is not on disk.
    pub fn text(path: &str, text: &str) -> Self {
        let file = Arc::new(SourceFile { path: path.to_owned(), text: crate::text::with_line_feeds(text) });
        Self { file, identity: Identity::Embedded(path.to_owned()), folder: None }
    }
}

pub struct Files<'s> {
    /// Each as its path and its text.
    shipped: &'s [(&'s str, &'s str)],
    /// The folder of the user's own file. What is in it stands in for the shipped file of that path.
    home: Option<PathBuf>,
    /// The files on disk that were read.
    pub read: Vec<PathBuf>,
    /// Those too that were missing or unreadable.
    pub sought: Vec<PathBuf>,
}

impl<'s> Files<'s> {
    pub fn new(shipped: &'s [(&'s str, &'s str)]) -> Self {
        Self { shipped, home: None, read: Vec::new(), sought: Vec::new() }
    }

    pub fn shipped(&self, path: &str) -> Option<Found> {
        self.shipped.iter().find(|(known, _)| *known == path).map(|(path, text)| Found::text(path, text))
    }

    /// Reads the user's own file.
    pub fn start(&mut self, path: &Path) -> io::Result<Found> {
        let found = self.open(path)?;
        self.home.clone_from(&found.folder);
        Ok(found)
    }

    fn open(&mut self, path: &Path) -> io::Result<Found> {
        self.sought.push(path.to_owned());
        let file =
            Found::text(&path.display().to_string(), &crate::text::read(path, super::limits::FILE_MEBIBYTES)?).file;
        if !self.read.iter().any(|known| known == path) {
            self.read.push(path.to_owned());
        }
        // An unchanged copy is the shipped file, so that a group counts once wherever it is found.
        let identity = match self.shipped.iter().find(|(_, text)| text.lines().eq(file.text.lines())) {
            Some((path, _)) => Identity::Embedded((*path).to_owned()),
            // A pipe has no such path.
            None => Identity::OnDisk(path.canonicalize().unwrap_or_else(|_| path.to_owned())),
        };
        Ok(Found { file, identity, folder: Some(path.with_file_name("")) })
    }

    /// The file that `from` means by `spelling`, or why there is none. The files in `open` are including it.
    pub fn find(&mut self, from: &Found, spelling: &str, open: &[Identity]) -> Result<Found, String> {
        let shipped = self.spelled(spelling);
        let beside = from.folder.as_ref().map(|folder| folder.join(spelling));
        let stand_in = self.home.as_ref().zip(shipped).map(|(home, path)| home.join(&path[SHIPPED_FOLDER.len()..]));
        for path in beside.into_iter().chain(stand_in) {
            match self.open(&path) {
                // A file that has the name of a shipped one can include that.
                Ok(found) if shipped.is_some() && open.contains(&found.identity) => {}
                Ok(found) => return Ok(found),
                Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {}
                Err(cause) => return Err(format!("cannot read {}: {cause}", path.display())),
            }
        }
        let known = self.shipped.iter().map(|(path, _)| &path[SHIPPED_FOLDER.len()..]);
        shipped.and_then(|path| self.shipped(path)).ok_or_else(|| unknown("rule file", spelling, known))
    }

    /// The shipped file whose path ends as `spelling` does, so that a copy of any of them works in any folder.
    fn spelled(&self, spelling: &str) -> Option<&'s str> {
        let end: PathBuf = clean(spelling).components().skip_while(|part| *part == Component::ParentDir).collect();
        let mut paths = self.shipped.iter().map(|&(path, _)| path);
        paths.find(|path| end.file_name().is_some() && Path::new(path).ends_with(&end))
    }
}
