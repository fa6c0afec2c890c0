//! Finds and reads the files of a JVM program: its own, its dependencies' and the JDK's.
//!
//! This module knows where a class loader would look, and of a class no more than its name.

mod classes;
mod container;
mod entry;
mod files;
mod forms;
mod image;
mod jdk;
mod limits;
mod listing;
mod manifest;
mod module_info;
mod search;
mod services;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use container::Container;
use files::Slot;
pub use files::{ClassFile, Resource};
pub use forms::{has_jvm_content, has_jvm_name, is_wildcard};
use jdk::{Jdk, Stamp};
use search::Search;

use crate::text::has_extension;
use crate::{Error, Result};

/// Where the parts of a program are.
#[derive(Debug, Clone, Default)]
pub struct Locations {
    /// The application: jars, WARs, jmod files, class folders and class files. `lib/*` is every jar in `lib`.
    pub inputs: Vec<PathBuf>,
    /// Its dependencies, in the same forms.
    pub classpath: Vec<PathBuf>,
    /// The JDK's folder. The default is `JAVA_HOME`, and then the JDK of the `java` on `PATH`.
    pub jdk: Option<PathBuf>,
    /// The main class. With no inputs, the module or jar that holds it is the application.
    pub main: Option<String>,
    /// Whether the files may be rewritten while they are read. Archives other than the JDK's are then copied into
    /// memory, not mapped. Once a program is loaded, it reads none of them again in either case.
    pub may_change: bool,
}

/// Whose file it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    /// It is in an input.
    Application,
    /// It is on the class path, named by a manifest, or a library nested in an input.
    Dependency,
    /// It is in the JDK.
    Jdk,
}

/// Every class and resource that a program can load.
///
/// ```no_run
/// use calligraph::jvm::classpath::{ClassPath, Locations, Tier};
///
/// let path = ClassPath::open(&Locations { inputs: vec!["app.jar".into()], ..Locations::default() })?;
/// for class in path.class_files().iter().filter(|class| class.tier() == Tier::Application) {
///     println!("{} has {} bytes", class.name(), class.bytes()?.len());
/// }
/// # Ok::<(), calligraph::Error>(())
/// ```
pub struct ClassPath {
    class_files: Vec<ClassFile>,
    resources: Vec<Resource>,
    services: BTreeMap<String, Vec<String>>,
    /// The service and the provider of each line in `META-INF/services`.
    listed_providers: FxHashSet<(String, String)>,
    declared_mains: Vec<String>,
    agents: Vec<(String, &'static str)>,
    paths: Vec<PathBuf>,
    jdk_stamp: Vec<Stamp>,
    release: u16,
    notes: Vec<String>,
}

impl ClassPath {
    /// Lists the program's files and reads its classes.
    ///
    /// Fails if there is no JDK, if the application has no class, or if a file is unreadable, corrupt or
    /// past a limit.
    pub fn open(locations: &Locations) -> Result<Self> {
        let sources = locations.inputs.iter().filter(|input| input.is_file());
        if let Some(error) =
            sources.filter_map(|input| Some(Error::file(input.display(), forms::advice_on(input)?))).next()
        {
            return Err(error);
        }
        let Jdk { mut containers, release, stamp: jdk_stamp } =
            Jdk::open(locations.jdk.as_deref(), locations.inputs.is_empty())?;
        let Search { containers: searched, mains: declared_mains, paths, mut notes } = Search::run(locations, release)?;
        containers.extend(searched);
        if locations.inputs.is_empty() {
            holder_of_main(&mut containers, locations.main.as_deref())?.tier = Tier::Application;
        }
        let containers: Vec<_> = containers.into_iter().map(Arc::new).collect();

        let (mut class_slots, mut resources) = (Vec::new(), Vec::new());
        for container in &containers {
            for index in 0..container.entries.len() {
                let slot = Slot { container: Arc::clone(container), index };
                match slot.class_name() {
                    Some(name) if name == "module-info" || name.ends_with("/module-info") => {}
                    Some(_) => class_slots.push(slot),
                    None => resources.push(Resource(slot)),
                }
            }
        }
        let class_files = classes::load(&class_slots, &mut notes)?;
        if class_files.iter().all(|class| class.tier() != Tier::Application) {
            return Err(no_classes(locations, &resources));
        }
        let (services, listed_providers) = services::collect(&containers, &resources)?;
        let own = containers.iter().filter(|container| container.tier == Tier::Application);
        Ok(Self {
            class_files,
            resources,
            services,
            listed_providers,
            declared_mains,
            agents: own.flat_map(|container| container.manifest.agents.clone()).collect(),
            paths,
            jdk_stamp,
            release,
            notes,
        })
    }

    /// One definition of each class, in search order: the JDK's, the inputs', then the class path's.
    pub fn class_files(&self) -> &[ClassFile] {
        &self.class_files
    }

    /// Every other file, in search order. Several may have one name, as `ClassLoader.getResources` finds.
    pub fn resources(&self) -> &[Resource] {
        &self.resources
    }

    /// The providers of each service, all by internal name. The classes need not exist.
    pub fn services(&self) -> &BTreeMap<String, Vec<String>> {
        &self.services
    }

    /// Whether a file in `META-INF/services`, and not only a module, names the provider.
    pub fn lists_provider(&self, service: &str, provider: &str) -> bool {
        self.listed_providers.contains(&(service.to_owned(), provider.to_owned()))
    }

    /// The files and folders that were read or sought, apart from the JDK's.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// Equal for two class paths that have the same JDK.
    pub(super) fn jdk_stamp(&self) -> impl std::hash::Hash {
        &self.jdk_stamp
    }

    /// The internal names of the classes whose `main` runs when the first input that declares one is
    /// launched: its `Start-Class`, then its `Main-Class` or else its module's main class.
    pub fn declared_mains(&self) -> &[String] {
        &self.declared_mains
    }

    /// The agents that the inputs' manifests declare: the internal name of each class, and the method that starts it.
    pub fn agents(&self) -> &[(String, &'static str)] {
        &self.agents
    }

    /// The JDK's feature version, such as 8 or 21.
    pub fn release(&self) -> u16 {
        self.release
    }

    /// What the user may want to know, such as class path entries that do not exist. Each is one line.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

fn internal_name(binary_name: &str) -> String {
    binary_name.replace('.', "/")
}

fn holder_of_main<'a>(containers: &'a mut [Container], main: Option<&str>) -> Result<&'a mut Container> {
    let main = main.ok_or_else(|| Error::Setup("nothing to analyse: give an input, or --main CLASS".into()))?;
    let file = format!("{}.class", internal_name(main));
    containers.iter_mut().find(|container| container.entries.iter().any(|entry| entry.name() == file)).ok_or_else(
        || {
            Error::Setup(format!(
                "class {main} is not in the JDK or on --classpath: give its jar or folder as an input"
            ))
        },
    )
}

fn no_classes(locations: &Locations, resources: &[Resource]) -> Error {
    let names = || resources.iter().filter(|file| file.tier() == Tier::Application).map(Resource::name);
    let holds_jars = names().any(|name| ["jar", "war"].iter().any(|it| has_extension(name, it)));
    // A project has build scripts and a wrapper's jar beside its sources.
    let advice = names().filter(|name| !name.ends_with(".kts")).find_map(forms::advice_on);
    let advice = advice.or(holds_jars.then_some("give the jars that it holds as inputs"));
    let advice = advice.map(|advice| format!("; {advice}")).unwrap_or_default();
    let inputs: Vec<_> = locations.inputs.iter().map(|input| input.display().to_string()).collect();
    Error::file(inputs.join(", "), format_args!("no class files to analyse{advice}"))
}
