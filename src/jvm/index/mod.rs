//! Tables over the whole program, most of them built on first use.

mod libraries;
mod resources;
mod words;

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub use libraries::dependency_of;
pub use resources::{MAIN_CLASSES, file_name};
pub use words::{class_in_word, is_separator};

use crate::Result;
use crate::jvm::bytecode::{Flow, Op};
use crate::jvm::classfile::{Constant, Declaration};
use crate::jvm::classpath::ClassPath;
use crate::jvm::link::Hierarchy;
use crate::program::{Class, Method};
use libraries::Acquaintances;
use resources::Resources;

/// Nodes of the flows of methods.
type Places = Arc<[(Method, usize)]>;

/// What the reflection analysis looks up by name.
#[derive(Default)]
pub struct Index<'a> {
    pub resources: Resources,
    strings: OnceLock<FxHashSet<&'a str>>,
    acquaintances: OnceLock<Acquaintances<'a>>,
    sorted: [OnceLock<Vec<(&'a str, Class)>>; 2],
    referrers: OnceLock<FxHashMap<(&'a str, &'a str), Vec<Class>>>,
    places: Mutex<FxHashMap<(Class, &'a str, &'a str), Places>>,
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
            let own = classes.outside_jdk();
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
            for class in classes.outside_jdk() {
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

    /// The flow of a declared method. Corrupt bytecode has none here; it is reported if it is ever lowered or checked.
    pub fn flow(&self, classes: &Hierarchy<'a>, method: Method) -> Option<Arc<Flow<'a>>> {
        remembered(&self.flows, method, || {
            let flow = Flow::of(classes.members_of_owner(classes.owner(method)), classes.method(method)).ok()??;
            // A copy has no room to grow.
            Some(Arc::new(flow.clone()))
        })
    }

    /// Where the code of `user` may use a member that has this one's name and descriptor.
    pub fn places(
        &self,
        classes: &Hierarchy<'a>,
        user: Class,
        &Declaration { name, descriptor, .. }: &Declaration<'a>,
    ) -> Places {
        let may_mean = |op| match op {
            Op::Get(it) | Op::Put(it) | Op::Call(_, it) => (it.name, it.descriptor) == (name, descriptor),
            _ => matches!(op, Op::Dynamic(..)),
        };
        remembered(&self.places, (user, name, descriptor), || {
            let mut places = Vec::new();
            for (method, may_use) in classes.methods(user).zip(classes.members_of_owner(user).may_use(name, descriptor))
            {
                let Some(flow) = may_use.then(|| self.flow(classes, method)).flatten() else { continue };
                places.extend(flow.nodes.iter().positions(|node| may_mean(node.op)).map(|node| (method, node)));
            }
            places.into()
        })
    }
}

/// The lock is not held while a value is made, so two threads may both make it.
fn remembered<K: Eq + Hash, V: Clone>(table: &Mutex<FxHashMap<K, V>>, key: K, make: impl FnOnce() -> V) -> V {
    let table = || table.lock().unwrap_or_else(PoisonError::into_inner);
    let known = table().get(&key).cloned();
    known.unwrap_or_else(|| {
        let made = make();
        table().entry(key).or_insert(made).clone()
    })
}
