//! Waits until files have changed and have come to rest.
//!
//! It is folders that are watched, all the way from the root and through each symbolic link, since a file that is
//! saved by rename, or a folder that is rebuilt, is another file or folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use calligraph::Error;
use calligraph::jvm::classpath::is_wildcard;
use calligraph::text::has_extension;
use notify::event::{AccessKind, EventKindMask, ModifyKind};
use notify::{Config, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use same_file::Handle;

use crate::cli::say;

/// The longest that a change waits for others, for a file to be closed, or for one to come back.
const PATIENCE: Duration = Duration::from_secs(1);

/// What is read again as a whole.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Rules,
    Inputs,
}

enum News {
    /// With the file, if it is being written (true) or is so no longer.
    Changed(Group, Option<(PathBuf, bool)>),
    OutputClosed,
}

pub struct Files {
    sender: Sender<News>,
    news: Receiver<News>,
    watchers: [Vec<RecommendedWatcher>; 2],
    /// The followed paths that were there to be read.
    present: [Vec<PathBuf>; 2],
}

impl Files {
    pub fn new() -> Self {
        let (sender, news) = channel();
        #[cfg(unix)]
        tell_when_output_closes(sender.clone());
        Self { sender, news, watchers: Default::default(), present: Default::default() }
    }

    /// Follows `paths` as they are now, in place of the group's others. They are to be read afterwards.
    pub fn follow(&mut self, group: Group, paths: &[PathBuf]) -> calligraph::Result<()> {
        self.watchers[group as usize].clear();
        self.present[group as usize].clear();
        self.follow_too(group, paths)
    }

    pub fn follow_too(&mut self, group: Group, paths: &[PathBuf]) -> calligraph::Result<()> {
        let mut places = Places::of(paths);
        loop {
            let watcher = self.watcher(group, places.clone())?;
            // A folder that has appeared meanwhile would go unwatched.
            if std::mem::replace(&mut places, Places::of(paths)) == places {
                self.watchers[group as usize].push(watcher);
                self.present[group as usize].extend(paths.iter().filter(|path| path.exists()).cloned());
                return Ok(());
            }
        }
    }

    fn watcher(&self, group: Group, places: Places) -> calligraph::Result<RecommendedWatcher> {
        let (sender, folders) = (self.sender.clone(), places.folders());
        let tell = move |event: notify::Result<Event>| match event {
            Ok(event) if !event.need_rescan() => {
                for path in event.paths.iter().filter(|path| places.are_changed_by(path, event.kind)) {
                    _ = sender.send(News::Changed(group, is_being_written(event.kind).map(|it| (path.clone(), it))));
                }
            }
            _ => _ = sender.send(News::Changed(group, None)),
        };
        let failed = |cause| Error::Setup(format!("cannot watch files: {cause}"));
        let config = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let mut watcher = RecommendedWatcher::new(tell, config).map_err(failed)?;
        for (folder, mode) in folders {
            match watcher.watch(&folder, mode) {
                Err(cause) if matches!(cause.kind, notify::ErrorKind::MaxFilesWatch) => return Err(failed(cause)),
                Err(cause) if folder.exists() => say(&format!("warning: cannot watch {}: {cause}", folder.display())),
                _ => {}
            }
        }
        Ok(watcher)
    }

    /// The groups that have changed, once all has been `quiet` for a while; `None` once nobody reads the output.
    pub fn next_batch(&self, quiet: Duration) -> Option<BTreeSet<Group>> {
        let (mut groups, mut open) = (BTreeSet::new(), BTreeSet::new());
        let mut next = self.news.recv().ok();
        let deadline = Instant::now() + PATIENCE;
        while let Some(news) = next {
            let News::Changed(group, file) = news else { return None };
            groups.insert(group);
            match file {
                Some((path, true)) => _ = open.insert(path),
                Some((path, false)) => _ = open.remove(&path),
                None => {}
            }
            let Some(left) = deadline.checked_duration_since(Instant::now()) else { break };
            let is_unsettled = || !open.is_empty() || self.present.iter().flatten().any(|path| !path.exists());
            next = self
                .news
                .recv_timeout(left.min(quiet))
                .ok()
                .or_else(|| is_unsettled().then(|| self.news.recv_timeout(left.saturating_sub(quiet)).ok())?);
        }
        Some(groups)
    }
}

/// Only Linux tells when a file is closed.
fn is_being_written(kind: EventKind) -> Option<bool> {
    match kind {
        EventKind::Modify(ModifyKind::Data(_)) => Some(cfg!(target_os = "linux")),
        EventKind::Access(AccessKind::Close(_)) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => {
            Some(false)
        }
        _ => None,
    }
}

/// Otherwise `watch | head` would last until the next change.
#[cfg(unix)]
fn tell_when_output_closes(sender: Sender<News>) {
    std::thread::spawn(move || {
        let mut output = libc::pollfd { fd: libc::STDOUT_FILENO, events: 0, revents: 0 };
        // SAFETY: it is given one `pollfd`, which outlives the call.
        if unsafe { libc::poll(&raw mut output, 1, -1) } == 1 && output.revents & (libc::POLLERR | libc::POLLHUP) != 0 {
            _ = sender.send(News::OutputClosed);
        }
    });
}

/// Where a change can make some paths read differently. No folder in these is a link.
#[derive(Clone, Default, PartialEq)]
struct Places {
    /// Each file, folder and link on the way to a path, down to the first that is missing.
    steps: BTreeSet<PathBuf>,
    /// The folders that are read whole.
    trees: BTreeSet<PathBuf>,
    /// Folders, each with the extension of the files that are read from it.
    listed: BTreeSet<(PathBuf, &'static str)>,
}

impl Places {
    fn of(paths: &[PathBuf]) -> Self {
        let mut places = Self::default();
        for path in paths.iter().filter_map(|path| std::path::absolute(path).ok()) {
            places.add_steps(&path);
            let folder = || path.parent()?.canonicalize().ok();
            if is_wildcard(&path) {
                places.listed.extend(folder().map(|folder| (folder, "jar")));
            } else if has_extension(&path, "class") {
                // Its nested classes are read with it.
                places.listed.extend(folder().map(|folder| (folder, "class")));
            } else if let Some(tree) = path.canonicalize().ok().filter(|real| real.is_dir()) {
                let walk = walkdir::WalkDir::new(&tree).into_iter();
                let found = walk.filter_entry(|it| it.depth() == 0 || !is_hidden(it.file_name())).flatten();
                found.filter(|it| it.path_is_symlink()).for_each(|link| places.add_steps(link.path()));
                places.trees.insert(tree);
            }
        }
        places
    }

    fn add_steps(&mut self, path: &Path) {
        for step in path.ancestors().filter_map(|it| Some(it.parent()?.canonicalize().ok()?.join(it.file_name()?))) {
            if self.steps.insert(step.clone())
                && let Ok(target) = step.read_link()
            {
                self.add_steps(&step.with_file_name("").join(target));
            }
        }
    }

    fn folders(&self) -> Vec<(PathBuf, RecursiveMode)> {
        let shallow = self.steps.iter().filter_map(|step| step.parent()).chain(self.listed.iter().map(|it| &*it.0));
        let shallow =
            shallow.collect::<BTreeSet<_>>().into_iter().map(|it| (it.to_owned(), RecursiveMode::NonRecursive));
        shallow.chain(self.trees.iter().map(|tree| (tree.clone(), RecursiveMode::Recursive))).collect()
    }

    fn are_changed_by(&self, path: &Path, kind: EventKind) -> bool {
        let is_listed =
            |(folder, extension): &(PathBuf, &str)| path.parent() == Some(folder) && has_extension(path, extension);
        let is_in = |tree: &PathBuf| path.strip_prefix(tree).is_ok_and(|below| !below.iter().any(is_hidden));
        let is_content = matches!(kind, EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)));
        (self.steps.contains(path) || self.listed.iter().any(is_listed) || self.trees.iter().any(is_in))
            && !(is_content && (path.is_dir() || is_own_output(path)))
    }
}

/// Such as `.git`, or an editor's swap file.
fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// A log in a class folder would set off a batch with each line, for ever.
fn is_own_output(path: &Path) -> bool {
    let file = path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    file.is_some_and(|file| [Handle::stdout(), Handle::stderr()].into_iter().flatten().any(|output| output == file))
}
