//! Reads the names of classes and methods in the program's resources.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::words::{class_in_word, is_separator};
use crate::Result;
use crate::jvm::classpath::{ClassPath, Resource, Tier};
use crate::jvm::link::Hierarchy;
use crate::program::Class;

/// Larger resources are data, not configuration.
const LARGEST_CONFIGURATION: u64 = 4 << 20;

/// Resources that name classes for people or for build tools, or that hold no text.
#[rustfmt::skip]
const IGNORED_ENDINGS: [&str; 18] = [
    ".html", ".htm", ".md", ".java", ".scala", ".kt", "/pom.xml", "/index.list", ".sf",
    ".png", ".gif", ".jpg", ".ttf", ".jar", ".zip", ".gz", ".so", ".dll",
];

/// Stands for the `Main-Class` lines of the dependencies' manifests. No file has this name.
pub const MAIN_CLASSES: &str = "/Main-Class";

/// What the resources of the application and its dependencies name.
#[derive(Default)]
pub struct Resources {
    /// In the application's.
    pub own: Vec<Class>,
    /// In the dependencies' service files, by their file names, and under [`MAIN_CLASSES`].
    pub on_request: FxHashMap<String, Vec<Class>>,
    /// In the dependencies' others, which may be read under any name.
    pub foreign: Vec<Class>,
    /// The words that could name a method.
    pub(super) words: FxHashSet<String>,
}

/// What one resource names.
struct Content {
    classes: Vec<Class>,
    /// The `Main-Class` of a dependency's manifest.
    main: Option<Class>,
    methods: Vec<String>,
}

impl Resources {
    pub(super) fn read(classes: &Hierarchy, path: &ClassPath) -> Result<Self> {
        let configurations: Vec<_> = path.resources().iter().filter(|it| is_configuration(it)).collect();
        let contents: Vec<_> = configurations.par_iter().map(|it| Content::of(it, classes)).collect();

        let mut resources = Self::default();
        for (resource, content) in configurations.into_iter().zip(contents) {
            let content = content?;
            resources.words.extend(content.methods);
            if let Some(main) = content.main {
                resources.on_request.entry(MAIN_CLASSES.to_owned()).or_default().push(main);
            }
            let named = if resource.tier() != Tier::Dependency {
                &mut resources.own
            } else if is_service(classes, resource) {
                resources.on_request.entry(file_name(resource.name()).to_owned()).or_default()
            } else {
                &mut resources.foreign
            };
            named.extend(content.classes);
        }
        for named in resources.on_request.values_mut().chain([&mut resources.own, &mut resources.foreign]) {
            named.sort_unstable();
            named.dedup();
        }
        Ok(resources)
    }
}

impl Content {
    fn of(resource: &Resource, classes: &Hierarchy) -> Result<Self> {
        let bytes = resource.bytes()?;
        let (text, is_manifest) = (encoding_rs::UTF_8.decode(&bytes).0, resource.name().ends_with(".MF"));
        // A manifest breaks long lines anywhere.
        let text = if is_manifest { text.replace("\r\n ", "").replace("\n ", "").into() } else { text };
        let is_library = is_manifest && resource.tier() == Tier::Dependency;
        let main = text.lines().find(|line| is_library && line.starts_with("Main-Class:"));
        let lines = text.lines().filter(|&line| !line.trim_start().starts_with('#') && Some(line) != main);
        let words: FxHashSet<&str> =
            lines.flat_map(|line| line.split(is_separator)).filter(|it| !it.is_empty()).collect();
        let last_parts = words.iter().filter_map(|word| word.rsplit('.').next());
        let methods = last_parts.filter(|word| word.starts_with(char::is_lowercase) && !word.contains('/'));
        Ok(Self {
            classes: words.iter().filter_map(|word| class_in_word(classes, word)).collect(),
            main: main.and_then(|line| class_in_word(classes, line.split_once(':')?.1.trim())),
            methods: methods.map(str::to_owned).collect(),
        })
    }
}

fn is_configuration(resource: &Resource) -> bool {
    resource.tier() != Tier::Jdk && resource.size() <= LARGEST_CONFIGURATION && {
        let name = resource.name().to_lowercase();
        !IGNORED_ENDINGS.iter().any(|ending| name.ends_with(ending))
    }
}

/// Whether it lists the providers of a type, so that code asks for it by that type.
fn is_service(classes: &Hierarchy, resource: &Resource) -> bool {
    let service = resource.name().strip_prefix("META-INF/services/").filter(|name| !name.contains('/'));
    service.is_some_and(|name| classes.defined(&name.replace('.', "/")).is_some())
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, last)| last)
}
