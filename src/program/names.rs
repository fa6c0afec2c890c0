//! How users name methods: in full, without a descriptor or a package, or by a glob.
//!
//! Dots and slashes are the same everywhere.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::hierarchy::ancestors;
use super::{Class, Method, Program, Role};
use crate::{Error, Result, text};

/// How many candidates a message lists.
const SHOWN: usize = 10;

fn dotted(name: &str) -> String {
    name.replace('/', ".")
}

/// `pkg.Class.name` without its `:(descriptor)result`.
pub(crate) fn without_descriptor(name: &str) -> &str {
    name.split_once(":(").map_or(name, |(qualified, _)| qualified)
}

/// Whether `end` is `name`, or its last parts.
fn ends_with_parts(name: &str, end: &str) -> bool {
    name.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('.'))
}

/// The method that `name` means, reachable or not; several if it is overloaded and `name` has no descriptor.
///
/// Leading parts may be left out, as in `HashMap.resize`. A whole name then wins over a part of one,
/// and the application over its libraries. An unknown or ambiguous name is an error that lists candidates.
///
/// ```
/// # use calligraph::{oo::Source, program::{Program, find_methods}};
/// let source = Source::new("pets.oo", "class Cat  method Cat.purr { }  func main { }");
/// let program = &source.programs()?[0];
/// assert_eq!(program.method_name(find_methods(program, "purr")?[0]), "Cat.purr");
/// assert!(find_methods(program, "Cat.pur").unwrap_err().to_string().contains("Cat.purr"));
/// # Ok::<(), calligraph::Error>(())
/// ```
pub fn find_methods(program: &dyn Program, name: &str) -> Result<Vec<Method>> {
    let whole = dotted(name.trim());
    let (wanted, descriptor) = whole.split_at(without_descriptor(&whole).len());
    let spell = |method: Method| (method, dotted(&program.method_name(method)));
    let is_visible = |method: &Method| program.role(*method) != Role::Hidden;
    let matches = |(_, name): &&(Method, String)| {
        let (qualified, rest) = name.split_at(without_descriptor(name).len());
        ends_with_parts(qualified, wanted) && rest.starts_with(descriptor)
    };

    // Naming every method of the JDK would take longer than most analyses.
    let owner = wanted.rsplit_once('.').map(|(owner, _)| owner.rsplit('.').next().unwrap_or(owner));
    let is_owner = |&class: &Class| owner.is_some_and(|it| ends_with_parts(&dotted(&program.class_name(class)), it));
    let of_owners = (0..program.classes().len()).map(Class::at).filter(is_owner).flat_map(|it| program.methods_of(it));
    let mut candidates = of_owners.filter(is_visible).map(spell).collect_vec();
    if !candidates.iter().any(|candidate| matches(&candidate)) {
        let own = program.methods().into_iter().filter(|&method| program.role(method) == Role::Application);
        candidates.extend(own.map(spell));
    }

    let rank = |(method, name): &&(Method, String)| {
        (without_descriptor(name) != wanted, program.role(*method) != Role::Application)
    };
    let found = candidates.iter().filter(matches).min_set_by_key(rank);
    let qualified = |&(method, _): &(Method, String)| suggestion(&program.method_name(method));
    if found.is_empty() {
        let overloads = candidates.iter().filter(|(_, name)| ends_with_parts(without_descriptor(name), wanted));
        let mut near = overloads.map(|&(method, _)| program.method_name(method)).collect_vec();
        if near.is_empty() {
            near = inherited(program, wanted, &candidates);
        }
        if near.is_empty() {
            let without_parameters = wanted.split('(').next().unwrap_or(wanted);
            near = nearest(without_parameters, candidates.iter().map(qualified));
        }
        return Err(not_found("method", name, near));
    }
    if !found.iter().map(|(_, name)| without_descriptor(name)).all_equal() {
        let meanings = listed("; it may mean:", found.into_iter().map(qualified).collect());
        return Err(Error::Setup(format!("{name} is ambiguous{meanings}")));
    }
    let mut methods = found.into_iter().map(|&(method, _)| method).collect_vec();
    program.sort_methods(&mut methods);
    Ok(methods)
}

/// The methods that `Class.name` would mean, if the class inherits them.
fn inherited(program: &dyn Program, wanted: &str, known: &[(Method, String)]) -> Vec<String> {
    let Some((owner, name)) = wanted.rsplit_once('.') else { return Vec::new() };
    let is_owner = |&class: &Class| ends_with_parts(&dotted(&program.class_name(class)), owner);
    let by_owner = known.iter().filter_map(|&(method, _)| Some((program.owner(method)?, method))).into_group_map();
    let declared = |class: Class| by_owner.get(&class).cloned().unwrap_or_else(|| program.methods_of(class));
    let nearest_definition = |class: Class| {
        let mut names = ancestors(program.classes(), class)
            .flat_map(declared)
            .map(|method| suggestion(&program.method_name(method)));
        names.find(|it| ends_with_parts(it, name))
    };
    (0..program.classes().len()).map(Class::at).filter(is_owner).filter_map(nearest_definition).collect()
}

/// A method's name as a user would type it.
fn suggestion(name: &str) -> String {
    let qualified = without_descriptor(name);
    if qualified == name { name.to_owned() } else { dotted(qualified) }
}

/// The names whose last parts are a slip away from `wanted` or, failing that, that share its very last part.
pub(crate) fn nearest(wanted: &str, names: impl Iterator<Item = String>) -> Vec<String> {
    let plain = |name: &str| name.replace(['/', '$'], ".").to_lowercase();
    let wanted = plain(wanted);
    let (dots, slips) = (wanted.matches('.').count(), (wanted.len() / 4).clamp(1, 2));
    let (mut near, mut namesakes) = (Vec::new(), Vec::new());
    for name in names {
        let lower = plain(&name);
        let end = lower.rmatch_indices('.').nth(dots).map_or(&*lower, |(dot, _)| &lower[dot + 1..]);
        let is_near = |it: &str| text::slips(it, &wanted, slips).is_some();
        if is_near(end) || is_near(&lower) {
            near.push(name);
        } else if lower.rsplit('.').next() == wanted.rsplit('.').next() {
            namesakes.push(name);
        }
    }
    if near.is_empty() { namesakes } else { near }
}

/// Says that there is no class `name`, and suggests the nearest of `known`.
pub(crate) fn no_class(name: &str, known: impl Iterator<Item = String>) -> Error {
    not_found("class", name, nearest(name, known))
}

fn not_found(what: &str, name: &str, near: Vec<String>) -> Error {
    Error::Setup(format!("there is no {what} {name}{}", listed("; did you mean one of these?", near)))
}

/// The introduction and the first few names, each on a line; nothing if there are none.
pub(crate) fn listed(introduction: &str, mut names: Vec<String>) -> String {
    names.sort_unstable();
    names.dedup();
    if names.len() > SHOWN {
        let more = names.len() - SHOWN;
        names.truncate(SHOWN);
        names.push(format!("and {more} more"));
    }
    if names.is_empty() {
        String::new()
    } else {
        format!("{introduction}\n  {}", names.iter().map(|name| text::printable(name)).join("\n  "))
    }
}

/// Names and globs. One matches a method by its whole name, by that without the descriptor, or by its class.
///
/// ```
/// let globs = calligraph::program::Globs::new(&["com.shop.*Test", "com.shop.Cart.add"])?;
/// assert!(globs.matches_method("com/shop/ui/CartTest.setUp:()V"));
/// assert!(globs.matches_method("com/shop/Cart.add:(I)V"));
/// assert!(!globs.matches_method("com/shop/Cart.addAll:()V"));
/// # Ok::<(), calligraph::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Globs {
    /// Each with its positions among the patterns. A list of thousands would be too much for one automaton.
    exact: FxHashMap<String, Vec<usize>>,
    set: GlobSet,
    /// The position among the patterns of each glob in the set.
    positions: Vec<usize>,
}

impl Globs {
    /// Whether a pattern has `*`, `?` or `{a,b}`.
    pub fn is_glob(pattern: &str) -> bool {
        pattern.contains(['*', '?', '{'])
    }

    /// Fails if a glob is malformed.
    pub fn new(patterns: &[impl AsRef<str>]) -> Result<Self> {
        let invalid = |cause| Error::Setup(format!("invalid pattern: {cause}"));
        let (mut globs, mut set) = (Self::default(), GlobSetBuilder::new());
        for (position, pattern) in patterns.iter().map(|pattern| dotted(pattern.as_ref())).enumerate() {
            // Brackets mean arrays here.
            let glob = Self::is_glob(&pattern)
                .then(|| GlobBuilder::new(&pattern.replace('[', "\\[")).backslash_escape(true).build());
            match glob {
                Some(Ok(glob)) => {
                    set.add(glob);
                    globs.positions.push(position);
                }
                // A whole name, as `--format methods` prints it, may have a glob's characters.
                Some(Err(cause)) if without_descriptor(&pattern) == pattern => return Err(invalid(cause)),
                _ => {}
            }
            globs.exact.entry(pattern).or_default().push(position);
        }
        Ok(Self { set: set.build().map_err(invalid)?, ..globs })
    }

    /// Whether there are no patterns.
    pub fn is_empty(&self) -> bool {
        self.exact.is_empty()
    }

    /// Whether any pattern matches the method of this name.
    pub fn matches_method(&self, name: &str) -> bool {
        !self.for_method(name).is_empty()
    }

    /// The positions of the patterns that match the method of this name.
    pub fn for_method(&self, name: &str) -> Vec<usize> {
        let name = dotted(name);
        let qualified = without_descriptor(&name);
        let spellings =
            [&*name, qualified].into_iter().dedup().chain(qualified.rsplit_once('.').map(|(class, _)| class));
        spellings.flat_map(|spelling| self.for_spelling(spelling)).collect()
    }

    /// The positions of the patterns that match the class of this name, or all its methods.
    pub fn for_class(&self, name: &str) -> Vec<usize> {
        let name = dotted(name);
        self.for_spelling(&name).chain(self.for_spelling(&format!("{name}."))).collect()
    }

    fn for_spelling(&self, spelling: &str) -> impl Iterator<Item = usize> + use<'_> {
        let globs = self.set.matches(spelling).into_iter().map(|glob| self.positions[glob]);
        self.exact.get(spelling).into_iter().flatten().copied().chain(globs)
    }
}
