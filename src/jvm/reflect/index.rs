//! Tables over the whole program, most of them built on first use.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::libraries::Acquaintances;
use super::resources::Resources;
use crate::Result;
use crate::jvm::bytecode::{Flow, Op};
use crate::jvm::classfile::Constant;
use crate::jvm::classpath::ClassPath;
use crate::jvm::link::Hierarchy;
use crate::program::{Class, Method};

/// What the reflection analysis looks up by name.
#[derive(Default)]
pub struct Index<'a> {
    pub resources: Resources,
    strings: OnceLock<FxHashSet<&'a str>>,
    acquaintances: OnceLock<Acquaintances<'a>>,
    sorted: [OnceLock<Vec<(&'a str, Class)>>; 2],
    referrers: OnceLock<FxHashMap<(&'a str, &'a str), Vec<Class>>>,
    flows: Mutex<FxHashMap<Method, Option<Arc<Flow<'a>>>>>,
}

impl<'a> Index<'a> {
    /// Reads the program's resources.
    pub fn of(classes: &Hierarchy<'a>, path: &ClassPath) -> Result<Self> {
        Ok(Self { resources: Resources::read(classes, path)?, ..Self::default() })
    }

    /// Whether the program has a method's name as a string constant, or as a word in a resource.
    pub fn spells(&self, classes: &Hierarchy<'a>, name: &str) -> bool {
        let strings = self.strings.get_or_init(|| {
            let own = classes.all_defined().filter(|&class| !classes.in_jdk(class));
            own.flat_map(|class| self.strings_of(classes, class)).collect()
        });
        strings.contains(name) || self.resources.words.contains(name)
    }

    /// A class's string constants, but for those with which its methods name themselves in logs and messages.
    fn strings_of(&self, classes: &Hierarchy<'a>, class: Class) -> Vec<&'a str> {
        let names_itself = |text: &str| {
            let is_text = |op| matches!(op, Op::Constant(Constant::String(it)) if it == text);
            let mut flows = classes.overloads(class, text).filter_map(|method| self.flow(classes, method));
            flows.any(|flow| flow.nodes.iter().any(|node| is_text(node.op)))
        };
        classes.members_of_owner(class).pool.strings().filter(|text| !names_itself(text)).collect()
    }

    pub fn acquaintances(&self, classes: &Hierarchy<'a>) -> &Acquaintances<'a> {
        self.acquaintances.get_or_init(|| Acquaintances::of(classes))
    }

    /// The classes, in the JDK or else outside it, whose internal names start with `prefix`.
    pub fn starting_with(&self, classes: &Hierarchy<'a>, in_jdk: bool, prefix: &str) -> &[(&'a str, Class)] {
        let sorted = self.sorted[usize::from(in_jdk)].get_or_init(|| {
            let chosen = classes.all_defined().filter(|&class| classes.in_jdk(class) == in_jdk);
            let mut names: Vec<_> = chosen.map(|class| (classes.info(class).name, class)).collect();
            names.sort_unstable();
            names
        });
        let rest = &sorted[sorted.partition_point(|(name, _)| *name < prefix)..];
        &rest[..rest.partition_point(|(name, _)| name.starts_with(prefix))]
    }

    /// The classes outside the JDK that refer to any member of this name and descriptor.
    pub fn referrers(&self, classes: &Hierarchy<'a>, name: &'a str, descriptor: &'a str) -> &[Class] {
        let referrers = self.referrers.get_or_init(|| {
            let mut referrers = FxHashMap::<_, Vec<_>>::default();
            for class in classes.all_defined().filter(|&class| !classes.in_jdk(class)) {
                for member in classes.members_of_owner(class).pool.members() {
                    let list = referrers.entry((member.name, member.descriptor)).or_default();
                    if list.last() != Some(&class) {
                        list.push(class);
                    }
                }
            }
            referrers
        });
        referrers.get(&(name, descriptor)).map_or(&[], Vec::as_slice)
    }

    /// The flow of a declared method. Corrupt bytecode has none here; it is reported if it is ever lowered.
    pub fn flow(&self, classes: &Hierarchy<'a>, method: Method) -> Option<Arc<Flow<'a>>> {
        let flows = || self.flows.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = flows().get(&method) {
            return known.clone();
        }
        let read = Flow::of(classes.members_of_owner(classes.owner(method)), classes.method(method)).ok().flatten();
        // A copy has no room to grow.
        flows().entry(method).or_insert(read.as_ref().map(|flow| Arc::new(flow.clone()))).clone()
    }
}
