//! Turns a jar, jmod file, folder or class file into the roots in which a class loader looks up names.

use std::cmp::Reverse;
use std::path::Path;

use bytes::Bytes;

use super::entry::{self, Content, Entry};
use super::listing;
use super::manifest::Manifest;
use super::module_info::ModuleInfo;
use super::{Tier, limits};
use crate::jvm::classfile;
use crate::text::has_extension;
use crate::{Error, Result};

const JMOD_MAGIC: &[u8] = b"JM\x01\x00";
const VERSIONS: &str = "META-INF/versions/";
/// Where web and Spring Boot applications keep their own classes, and their libraries.
const CLASS_FOLDERS: [&str; 2] = ["BOOT-INF/classes/", "WEB-INF/classes/"];
const LIBRARY_FOLDERS: [&str; 3] = ["BOOT-INF/lib/", "WEB-INF/lib/", "WEB-INF/lib-provided/"];

/// Enterprise and Android archives have their own code in archives at their root, and libraries in these folders.
const BUNDLES: [&str; 2] = ["ear", "aar"];
const BUNDLE_FOLDERS: [&str; 3] = ["lib/", "libs/", "APP-INF/lib/"];

/// One root of the search: a plain jar, a folder, a module, or one part of a WAR.
#[derive(Debug)]
pub(super) struct Container {
    /// How messages name it.
    pub location: String,
    pub tier: Tier,
    pub entries: Vec<Entry>,
    pub manifest: Manifest,
    pub module: Option<ModuleInfo>,
    /// Whether its class files were named one by one, so that their paths say nothing of their packages.
    pub loose: bool,
}

impl Container {
    /// A container with no manifest, whose entries have their final names.
    pub fn new(location: String, tier: Tier, entries: Vec<Entry>) -> Result<Self> {
        let module = entries.iter().find(|entry| entry.name() == "module-info.class").map(|entry| {
            limits::check(entry.location(&location), "its size", entry.size, limits::CLASS_SIZE)?;
            ModuleInfo::parse(&entry.read(&location)?).map_err(|cause| Error::file(entry.location(&location), cause))
        });
        let module = module.transpose()?;
        Ok(Self { location, tier, entries, manifest: Manifest::default(), module, loose: false })
    }
}

/// Opens paths as containers.
pub(super) struct Opener {
    /// Chooses among the versions in a multi-release jar.
    release: u16,
    /// Whether archives are copied, not mapped.
    copies: bool,
    nested_size: u64,
    content_size: u64,
    class_path_size: u64,
    file_count: usize,
}

impl Opener {
    pub fn new(release: u16, copies: bool) -> Self {
        Self { release, copies, nested_size: 0, content_size: 0, class_path_size: 0, file_count: 0 }
    }

    /// The containers at `path`, in search order. The first has the manifest.
    pub fn open(&mut self, path: &Path, tier: Tier) -> Result<Vec<Container>> {
        let location = path.display().to_string();
        if path.is_dir() {
            let entries = listing::folder(path, self.file_count)?;
            self.file_count += entries.len();
            return self.arrange(location, tier, entries, 0);
        }
        if !has_extension(path, "class") {
            let bytes = if self.copies { entry::copy(path) } else { entry::map(&entry::open(path)?, path) }?;
            if !bytes.starts_with(&classfile::MAGIC) {
                return self.archive(location, tier, &bytes, 0);
            }
        }
        Ok(vec![class_with_nested(path, tier)?])
    }

    fn archive(&mut self, location: String, tier: Tier, bytes: &Bytes, depth: usize) -> Result<Vec<Container>> {
        if bytes.starts_with(JMOD_MAGIC) {
            let mut entries = self.list(&location, &bytes.slice(JMOD_MAGIC.len()..))?;
            entries.retain_mut(|entry| entry.enter("classes/"));
            return Ok(vec![Container::new(location, tier, entries)?]);
        }
        let entries = self.list(&location, bytes)?;
        self.arrange(location, tier, entries, depth)
    }

    fn list(&mut self, location: &str, archive: &Bytes) -> Result<Vec<Entry>> {
        let entries = listing::zip(location, archive, self.file_count)?;
        self.file_count += entries.len();
        self.content_size = entries.iter().map(|entry| entry.size).fold(self.content_size, u64::saturating_add);
        limits::check(location, "the inflated size of all archives", self.content_size, limits::CONTENT_SIZE)?;
        Ok(entries)
    }

    fn arrange(&mut self, location: String, tier: Tier, mut root: Vec<Entry>, depth: usize) -> Result<Vec<Container>> {
        let manifest = self.manifest(&location, &root)?;
        let release = manifest.multi_release.then_some(self.release);
        let own: Vec<_> = root.extract_if(.., |entry| CLASS_FOLDERS.iter().any(|folder| entry.enter(folder))).collect();
        let is_bundle = BUNDLES.iter().any(|extension| has_extension(&location, extension));
        let libraries: Vec<_> = root.extract_if(.., |entry| is_nested_archive(&entry.path, is_bundle)).collect();

        // Beside such a folder, the classes at the root only launch the application.
        let root_tier = if own.is_empty() { tier } else { tier.max(Tier::Dependency) };
        let root = Container::new(location.clone(), root_tier, select_versions(root, release))?;
        let mut containers = vec![Container { manifest, ..root }];
        if !own.is_empty() {
            containers.push(Container::new(location.clone(), tier, select_versions(own, release))?);
        }
        self.nested_size += libraries.iter().map(|library| library.size).sum::<u64>();
        limits::check(&location, "the size of all nested archives", self.nested_size, limits::TOTAL_SIZE)?;
        for library in libraries {
            let inner = library.location(&location).to_string();
            if depth == limits::NESTING {
                return Err(Error::file(inner, format_args!("archives are nested past the limit of {depth} deep")));
            }
            let tier = if library.path.contains('/') { tier.max(Tier::Dependency) } else { tier };
            containers.extend(self.archive(inner, tier, &library.read(&location)?, depth + 1)?);
        }
        Ok(containers)
    }

    fn manifest(&mut self, location: &str, root: &[Entry]) -> Result<Manifest> {
        let Some(entry) = root.iter().find(|entry| entry.path.eq_ignore_ascii_case("META-INF/MANIFEST.MF")) else {
            return Ok(Manifest::default());
        };
        limits::check(entry.location(location), "its size", entry.size, limits::MANIFEST_SIZE)?;
        let manifest = Manifest::parse(&entry.read(location)?);
        self.class_path_size += manifest.class_path.len() as u64;
        limits::check(
            entry.location(location),
            "the size of all Class-Paths",
            self.class_path_size,
            limits::LIST_SIZE,
        )?;
        Ok(manifest)
    }
}

fn is_nested_archive(path: &str, in_bundle: bool) -> bool {
    let is_in = |folders: &[&str]| folders.iter().any(|folder| path.starts_with(folder));
    let is_bundled = in_bundle && (is_in(&BUNDLE_FOLDERS) || !path.contains('/'));
    (is_bundled || is_in(&LIBRARY_FOLDERS)) && has_extension(path, "jar") || is_bundled && has_extension(path, "war")
}

/// Keeps, of each name, the newest version that `release` can use; without a release, the base version.
fn select_versions(mut entries: Vec<Entry>, release: Option<u16>) -> Vec<Entry> {
    let mut versioned: Vec<(u16, Entry)> = entries
        .extract_if(.., |entry| entry.enter(VERSIONS))
        .filter_map(|mut entry| {
            let folder = entry.name().split_inclusive('/').next()?.to_owned();
            let version = folder.strip_suffix('/')?.parse().ok()?;
            // JDK 8 knows nothing of versions, but later ones take a version 8.
            (release? > 8 && (8..=release?).contains(&version) && entry.enter(&folder)).then_some((version, entry))
        })
        .collect();
    if versioned.is_empty() {
        return entries;
    }
    versioned.sort_by_key(|&(version, _)| Reverse(version));
    let mut seen = rustc_hash::FxHashSet::default();
    let newest_first = versioned.into_iter().map(|(_, entry)| entry).chain(entries);
    newest_first.filter(|entry| seen.insert(entry.name().to_owned())).collect()
}

/// A class file, and those beside it that were compiled from classes nested in it.
fn class_with_nested(path: &Path, tier: Tier) -> Result<Container> {
    let entry = |file: &Path| {
        let size = file.metadata().map_err(|error| Error::file(file.display(), error))?.len();
        if !file.is_file() {
            return Err(Error::file(file.display(), "not a regular file"));
        }
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Entry::new(format!("{name}.class"), size, Content::File(file.to_owned())))
    };
    let mut entries = vec![entry(path)?];
    let outer = format!("{}$", path.file_stem().unwrap_or_default().to_string_lossy());
    let is_nested = |name: &str| name.starts_with(&outer) && has_extension(name, "class");
    for nested in listing::files_in(path.parent().unwrap_or(path), is_nested)? {
        entries.push(entry(&nested)?);
    }
    Ok(Container { loose: true, ..Container::new(path.display().to_string(), tier, entries)? })
}
