//! Finds the JDK and opens its class library.

use std::env;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::container::{Container, Opener};
use super::listing::files_in;
use super::{Tier, image};
use crate::jvm::classfile::{Outline, Strings, VERSION_OF_RELEASE_ZERO};
use crate::text::has_extension;
use crate::{Error, Result};

/// JDK 8's boot class path, in its order. Builds differ in which of these they have.
const BOOT_JARS: [&str; 7] = ["resources", "rt", "sunrsasign", "jsse", "jce", "charsets", "jfr"];

/// The class library of a JDK.
pub(super) struct Jdk {
    pub containers: Vec<Container>,
    pub release: u16,
    pub stamp: Vec<Stamp>,
}

/// A file, its size and when it was last written.
pub(super) type Stamp = (PathBuf, Option<(u64, Option<SystemTime>)>);

impl Jdk {
    /// Opens the JDK at `home`, or else the user's default. Before JDK 9 the tools, such as the
    /// compiler, stand apart from the library, and are opened only `with_tools`.
    pub fn open(home: Option<&Path>, with_tools: bool) -> Result<Self> {
        let (home, chosen_by) = locate(home)?;
        let unusable = |why| Error::Setup(format!("{} ({chosen_by}) is not a JDK: {why}", home.display()));
        if !home.is_dir() {
            return Err(unusable("there is no such folder"));
        }
        let image = home.join("lib/modules");
        let files = if image.is_file() { vec![image.clone()] } else { archives(&home, with_tools)? };
        let stamp_of = |file: &PathBuf| (file.clone(), file.metadata().ok().map(|it| (it.len(), it.modified().ok())));
        let stamp = files.iter().map(stamp_of).collect();
        let containers = if image.is_file() {
            image::modules(&image)?
                .into_iter()
                .map(|(module, entries)| Container::new(format!("{}!/{module}", image.display()), Tier::Jdk, entries))
                .collect::<Result<_>>()?
        } else {
            let mut opener = Opener::new(8, false);
            let mut containers = Vec::new();
            for archive in files {
                containers.extend(opener.open(&archive, Tier::Jdk)?);
            }
            containers
        };
        if containers.is_empty() {
            return Err(unusable("it has no lib/modules, jmods or rt.jar"));
        }
        let release = release(&containers)?.ok_or_else(|| unusable("it has no sound java.lang.Object"))?;
        Ok(Self { containers, release, stamp })
    }
}

/// The JDK's folder, and what chose it.
fn locate(given: Option<&Path>) -> Result<(PathBuf, &'static str)> {
    if let Some(home) = given {
        return Ok((home.to_owned(), "from --jdk"));
    }
    if let Some(home) = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
        return Ok((home.into(), "from JAVA_HOME"));
    }
    let launcher = which::which("java").ok().and_then(|java| java.canonicalize().ok());
    match launcher.as_deref().and_then(|java| java.ancestors().nth(2)) {
        Some(home) => Ok((home.to_owned(), "from the `java` on PATH; choose another with --jdk or JAVA_HOME")),
        None => Err(Error::Setup("no JDK found: give --jdk DIR, set JAVA_HOME, or put `java` on PATH".into())),
    }
}

/// The jmod files or jars of a JDK that has no module image.
fn archives(home: &Path, with_tools: bool) -> Result<Vec<PathBuf>> {
    let jmods = home.join("jmods");
    if jmods.is_dir() {
        return files_in(&jmods, |name| has_extension(name, "jmod"));
    }
    let Some(lib) = [home.join("jre/lib"), home.join("lib")].into_iter().find(|lib| lib.join("rt.jar").is_file())
    else {
        return Ok(Vec::new());
    };
    let mut jars = BOOT_JARS.map(|name| lib.join(format!("{name}.jar"))).to_vec();
    if lib.join("ext").is_dir() {
        jars.extend(files_in(&lib.join("ext"), |name| has_extension(name, "jar"))?);
    }
    if with_tools {
        jars.push(lib.join("../../lib/tools.jar"));
    }
    jars.retain(|jar| jar.is_file());
    Ok(jars)
}

/// The version of `Object`'s class file tells the release, even where there is no `release` file.
fn release(containers: &[Container]) -> Result<Option<u16>> {
    for container in containers {
        if let Some(object) = container.entries.iter().find(|entry| entry.name() == "java/lang/Object.class") {
            let bytes = object.read(&container.location)?;
            let version = Outline::read(&bytes, &Strings::default()).ok().map(|class| class.major_version);
            return Ok(version.and_then(|version| version.checked_sub(VERSION_OF_RELEASE_ZERO)));
        }
    }
    Ok(None)
}
