//! What a framework finds when it searches the class path.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::builder::Builder;
use crate::jvm::classfile::package_of;
use crate::jvm::classpath::Tier;
use crate::jvm::made::Realm;
use crate::program::Class;

/// The annotations in these packages are a language's own, and its compiler may put one on every class.
const LANGUAGES: [&str; 4] = ["java/", "kotlin/", "scala/", "groovy/"];

impl Builder<'_, '_> {
    /// A scan starts from the application's packages, which its other modules share although they are dependencies.
    pub(super) fn scan(&mut self) {
        let classes = self.classes;
        let packages: FxHashSet<&str> =
            classes.application().map(|class| package_of(classes.info(class).name)).collect();
        let is_scanned = |class: Class| {
            let info = classes.info(class);
            info.tier == Tier::Application
                || info.name.match_indices('/').any(|(end, _)| packages.contains(&info.name[..end]))
        };
        let is_marker = |name: &str| {
            !LANGUAGES.iter().any(|language| name.starts_with(language))
                && classes.defined(name).is_some_and(|it| classes.is_annotation(it))
        };
        let is_marked = |class: Class| classes.members(class).is_some_and(|it| it.class_may_have_annotation(is_marker));
        // A framework implements such an interface with a proxy, as Spring Data does a repository.
        let extends_framework = |class: Class| {
            classes.info(class).is_interface()
                && classes.supertypes(class).iter().any(|&above| classes.info(above).tier == Tier::Dependency)
        };
        let scanned = classes.outside_jdk().filter(|&class| is_scanned(class));
        let found = scanned.filter(|&class| is_marked(class) || extends_framework(class)).collect_vec();
        self.mention_names(&found, Realm::Program);
    }
}
