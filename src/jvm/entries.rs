//! Finds where a program starts: `main`, the methods that the user names, or a library's API.

use std::cell::LazyCell;

use itertools::iproduct;
use rustc_hash::FxHashSet;

use super::Options;
use super::classfile::AccessFlags;
use super::classpath::ClassPath;
use super::link::{Among, Hierarchy, Signature};
use crate::program::names::{listed, nearest, no_class};
use crate::program::{Class, Field, Globs, Method};
use crate::{Error, Result};

/// The methods that are called from outside.
#[derive(Default)]
pub struct Roots {
    /// Each launched class and its `main`, which it may inherit.
    pub mains: Vec<(Class, Method)>,
    /// The methods that unknown clients call.
    pub called: Vec<Method>,
    /// The methods of hidden classes that clients can call through a public supertype.
    pub callbacks: Vec<Method>,
    /// The methods of tall classes that override another of these. A virtual call of that one stands for theirs,
    /// which in a chain of n classes would have n²/2 targets.
    pub overriding: FxHashSet<Method>,
    /// The fields that clients can read and write.
    pub fields: Vec<Field>,
    pub is_library: bool,
}

impl Roots {
    pub fn find(classes: &Hierarchy, path: &ClassPath, options: &Options) -> Result<Self> {
        let mut roots = Self { is_library: options.library, ..Self::default() };
        if options.entries.is_empty() {
            let agents = path.agents().iter().filter_map(|(class, method)| Some((classes.defined(class)?, *method)));
            roots.called.extend(agents.flat_map(|(class, method)| classes.overloads(class, method)));
        }
        if let Some(name) = &options.locations.main {
            roots.mains.push(named_main(classes, name)?);
        } else if !options.library && options.entries.is_empty() {
            roots.mains = path.declared_mains().iter().filter_map(|name| named_main(classes, name).ok()).collect();
            let is_only_agent = || !roots.called.is_empty() && launchable(classes).is_empty();
            if roots.mains.is_empty() && !is_only_agent() {
                roots.mains.push(only_main(classes, path)?);
            }
        }
        if options.library {
            roots.add_api(classes);
        }
        roots.called.extend(matching(classes, &options.entries)?);
        roots.called.extend(matching(classes, &options.keep)?);
        roots.overriding = roots.overriding_in_tall(classes);
        Ok(roots)
    }

    fn overriding_in_tall(&self, classes: &Hierarchy) -> FxHashSet<Method> {
        let methods =
            || self.called.iter().chain(&self.callbacks).copied().filter(|&it| classes.method(it).is_virtual());
        let all = LazyCell::new(|| methods().collect::<FxHashSet<_>>());
        let overrides = |&method: &Method| {
            let signature @ Signature { name, descriptor, .. } = classes.signature(method);
            iproduct!(classes.direct_supertypes(classes.owner(method)), [Among::Classes, Among::Interfaces])
                .flat_map(|(above, among)| classes.nearest(above, among, name, descriptor))
                .filter_map(|owner| classes.declared_method(owner, name, descriptor))
                .any(|other| all.contains(&other) && classes.signature(other) == signature)
        };
        methods().filter(|&method| classes.is_tall(classes.owner(method))).filter(overrides).collect()
    }

    fn add_api(&mut self, classes: &Hierarchy) {
        let mut shown = FxHashSet::default();
        for class in classes.application() {
            let is_final = classes.info(class).flags.contains(AccessFlags::FINAL);
            let access = if is_final { AccessFlags::PUBLIC } else { AccessFlags::PUBLIC | AccessFlags::PROTECTED };
            let visible = |owner| classes.methods(owner).filter(move |&method| classes.method(method).is(access));
            if classes.is_public(class) {
                self.called.extend(visible(class).chain(classes.overloads(class, "<clinit>")));
                self.fields.extend(classes.fields(class).filter(|&field| classes.field(field).is(access)));
                // It also shows what it inherits from classes that are not public.
                let is_new = |&ancestor: &Class| !classes.is_public(ancestor) && shown.insert((ancestor, is_final));
                for hidden in classes.ancestors(class).skip(1).take_while(is_new) {
                    self.called.extend(visible(hidden).filter(|&method| classes.method(method).name != "<init>"));
                }
            } else if let Some(members) = classes.members(class).filter(|members| !members.methods.is_empty()) {
                let supertypes = (!classes.is_tall(class)).then(|| classes.supertypes(class));
                self.callbacks.extend(classes.methods(class).zip(&members.methods).filter_map(|(method, it)| {
                    let declares = |&above: &Class| classes.declares(above, Among::Public, it.name, it.descriptor);
                    let overrides = || match &supertypes {
                        Some(supertypes) => supertypes.iter().any(declares),
                        None => !classes.nearest(class, Among::Public, it.name, it.descriptor).is_empty(),
                    };
                    (it.is_virtual() && it.is(access) && overrides()).then_some(method)
                }));
            }
        }
    }
}

/// The method that the launcher runs (JLS 12.1.4).
fn main_of(classes: &Hierarchy, class: Class) -> Option<Method> {
    ["([Ljava/lang/String;)V", "()V"].into_iter().find_map(|descriptor| {
        let main = classes.resolve_method(class, "main", descriptor)?;
        let declaration = classes.method(main);
        let can_run = declaration.is_static() || classes.declared_method(class, "<init>", "()V").is_some();
        (can_run && !declaration.is(AccessFlags::PRIVATE | AccessFlags::ABSTRACT)).then_some(main)
    })
}

/// The classes that declare a `main`. Those with the classic form hide the others.
fn launchable(classes: &Hierarchy) -> Vec<(Class, Method)> {
    let mut mains: Vec<_> = classes
        .application()
        .filter(|&class| classes.overloads(class, "main").next().is_some())
        .filter_map(|class| Some((class, main_of(classes, class)?)))
        .collect();
    let is_classic = |main| classes.method(main).is_static() && classes.method(main).descriptor != "()V";
    if mains.iter().any(|&(_, main)| is_classic(main)) {
        mains.retain(|&(_, main)| is_classic(main));
    }
    mains
}

fn named_main(classes: &Hierarchy, name: &str) -> Result<(Class, Method)> {
    let Some(class) = classes.defined(&name.replace('.', "/")) else {
        return Err(no_class(name, classes.application().map(|class| dotted(classes, class))));
    };
    main_of(classes, class).map(|main| (class, main)).ok_or_else(|| {
        let others = launchable(classes).into_iter().map(|(class, _)| dotted(classes, class)).collect();
        Error::Setup(format!("class {name} has no main method{}", listed("; these have one:", others)))
    })
}

fn only_main(classes: &Hierarchy, path: &ClassPath) -> Result<(Class, Method)> {
    let mains = launchable(classes);
    let problem = match (&mains[..], path.declared_mains()) {
        (_, [declared, ..]) => {
            format!("the declared main class {} is absent or has no main method", declared.replace('/', "."))
        }
        ([only], _) => return Ok(*only),
        ([], _) => "the input has no main method".into(),
        (several, _) => format!("the input has {} main methods", several.len()),
    };
    let candidates =
        listed("; the main classes are:", mains.iter().map(|&(class, _)| dotted(classes, class)).collect());
    Err(Error::Setup(format!(
        "{problem}: give --main CLASS, --entry GLOB, or --library for its public API{candidates}"
    )))
}

/// The methods outside the JDK that the patterns match, and those inside that they name by class.
fn matching(classes: &Hierarchy, patterns: &[String]) -> Result<Vec<Method>> {
    let (globs, exact): (Vec<_>, Vec<_>) = patterns.iter().partition(|pattern| Globs::is_glob(pattern));
    let mut found = Vec::new();
    for name in exact {
        let before = found.len();
        found.extend(named(classes, name));
        if found.len() == before {
            return Err(no_match(classes, name));
        }
    }
    if globs.is_empty() {
        return Ok(found);
    }
    let (set, mut used) = (Globs::new(&globs)?, vec![false; globs.len()]);
    for method in classes.outside_jdk().flat_map(|it| classes.methods(it)) {
        let matches = set.for_method(&classes.method_name(method));
        found.extend((!matches.is_empty()).then_some(method));
        matches.into_iter().for_each(|glob| used[glob] = true);
    }
    used.iter().position(|used| !used).map_or(Ok(found), |unused| Err(no_match(classes, globs[unused])))
}

/// The methods that `pkg.Class.name`, `pkg/Class.name:(descriptor)result` or `pkg.Class` means.
fn named(classes: &Hierarchy, name: &str) -> Vec<Method> {
    let (qualified, descriptor) = name.split_once(':').unwrap_or((name, ""));
    let qualified = qualified.replace('.', "/");
    if let Some((class, name)) = qualified.rsplit_once('/')
        && let Some(class) = classes.defined(class)
    {
        return classes
            .overloads(class, name)
            .filter(|&it| classes.method(it).descriptor.starts_with(descriptor))
            .collect();
    }
    classes.defined(&qualified).into_iter().flat_map(|class| classes.methods(class)).collect()
}

fn no_match(classes: &Hierarchy, pattern: &str) -> Error {
    let names = classes.application().flat_map(|class| {
        classes.methods(class).map(move |method| format!("{}.{}", dotted(classes, class), classes.method(method).name))
    });
    let near = nearest(pattern.split(':').next().unwrap_or(pattern), names);
    Error::Setup(format!("no method matches {pattern}{}", listed("; did you mean one of these?", near)))
}

fn dotted(classes: &Hierarchy, class: Class) -> String {
    classes.info(class).name.replace('/', ".")
}
