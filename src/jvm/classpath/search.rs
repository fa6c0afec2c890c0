//! The order in which the JVM searches a class path: each jar is followed by what its manifest names.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::container::{Container, Opener};
use super::forms::{METADATA_PREFIX, is_wildcard};
use super::listing::files_in;
use super::{Locations, Tier};
use crate::text::has_extension;
use crate::{Error, Result};

/// The containers of the inputs and their dependencies.
#[derive(Default)]
pub(super) struct Search {
    pub containers: Vec<Container>,
    /// The main classes of the first input that declares any.
    pub mains: Vec<String>,
    /// All that were opened or sought.
    pub paths: Vec<PathBuf>,
    pub notes: Vec<String>,
}

/// A path that is yet to be opened.
struct Pending {
    path: PathBuf,
    /// The jar whose manifest names it, unless the user did.
    named_by: Option<PathBuf>,
}

impl Search {
    pub fn run(locations: &Locations, release: u16) -> Result<Self> {
        let mut search = Self::default();
        let inputs = expand_wildcards(&locations.inputs)?;
        let real_inputs: FxHashSet<_> = inputs.iter().map(|input| real_path(input)).collect::<Result<_>>()?;
        let given = inputs.into_iter().chain(expand_wildcards(&locations.classpath)?);
        let mut stack: Vec<_> = given.rev().map(|path| Pending { path, named_by: None }).collect();

        let mut opener = Opener::new(release, locations.may_change);
        let (mut sought, mut opened) = (FxHashSet::default(), FxHashSet::default());
        while let Some(Pending { path, named_by }) = stack.pop() {
            if !sought.insert(path.clone()) {
                continue;
            }
            search.paths.push(path.clone());
            if path.try_exists().is_ok_and(|exists| !exists) {
                let source =
                    named_by.map_or("--classpath".into(), |jar| format!("the Class-Path of {}", jar.display()));
                search.notes.push(format!("{}, from {source}, does not exist", path.display()));
                continue;
            }
            let real = real_path(&path)?;
            if !opened.insert(real.clone()) {
                continue;
            }
            let tier = if real_inputs.contains(&real) { Tier::Application } else { Tier::Dependency };
            let containers = match (opener.open(&path, tier), &named_by) {
                (Ok(containers), _) => containers,
                // Manifests name all sorts of files, and the JVM passes over those that are not jars.
                (Err(error), Some(jar)) if tier == Tier::Dependency && !has_extension(&path, "jar") => {
                    search.notes.push(format!("left out of the Class-Path of {}: {error}", jar.display()));
                    continue;
                }
                (Err(error), _) => return Err(error),
            };
            if tier == Tier::Application && search.mains.is_empty() {
                search.mains = declared_mains(&containers[0]);
            }
            // The JVM would find nothing in it, so its jars are what the user means.
            let has_classes = || containers.iter().flat_map(|it| &it.entries).any(|it| it.name().ends_with(".class"));
            if tier == Tier::Dependency && named_by.is_none() && real.is_dir() && !has_classes() {
                stack.extend(jars_in(&path)?.into_iter().rev().map(|path| Pending { path, named_by: None }));
            }
            // The JVM resolves links in the paths that it is given, but not in those from manifests.
            let jar = if named_by.is_some() { &path } else { &real };
            for relative in containers[0].manifest.paths().rev() {
                stack.push(Pending { path: resolve(jar, &relative), named_by: Some(path.clone()) });
            }
            search.containers.extend(containers);
        }
        Ok(search)
    }
}

fn real_path(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(|error| Error::file(path.display(), error))
}

/// Replaces `lib/*` by the jars in `lib`, and drops empty paths.
fn expand_wildcards(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut expanded = Vec::new();
    for path in paths.iter().filter(|path| !path.as_os_str().is_empty()) {
        match path.parent().filter(|folder| is_wildcard(path) && Path::new(".").join(folder).is_dir()) {
            Some(folder) => expanded.extend(jars_in(folder)?),
            None => expanded.push(path.clone()),
        }
    }
    Ok(expanded)
}

fn jars_in(folder: &Path) -> Result<Vec<PathBuf>> {
    files_in(folder, |name| has_extension(name, "jar") && !name.starts_with(METADATA_PREFIX))
}

/// Resolves `relative` as a URL is resolved, where `..` drops a name without looking at the disk.
fn resolve(jar: &Path, relative: &Path) -> PathBuf {
    path_clean::clean(jar.parent().unwrap_or(jar).join(relative))
}

fn declared_mains(container: &Container) -> Vec<String> {
    let manifest = &container.manifest;
    let of_module = container.module.as_ref().and_then(|module| module.main_class.as_ref());
    let mut mains: Vec<_> =
        manifest.start_class.iter().chain(manifest.main_class.as_ref().or(of_module)).cloned().collect();
    mains.dedup();
    mains
}
