//! Reflective calls that lead from one class to others, which then count as mentioned.

use super::builder::Builder;
use super::site::Site;
use crate::jvm::classfile::descriptor::MethodType;
use crate::jvm::made::{BEAN_PREFIXES, Realm, Relation, Stub, Subject};
use crate::program::Class;

impl Site<'_, '_, '_> {
    pub(super) fn list_relatives(&mut self, relation: Relation) {
        if self.realm == Realm::Jdk {
            return;
        }
        let (found, classes) = (self.classes(0), self.builder.classes);
        let (own, foreign): (Vec<Class>, Vec<Class>) = found.below.iter().partition(|&&bound| !classes.in_jdk(bound));
        let known = found.named().chain(own.into_iter().flat_map(|bound| classes.subtypes(bound)));
        // A member that a class lists may be inherited.
        let inherits = matches!(relation, Relation::FieldTypes | Relation::TypeArguments);
        let known = known.flat_map(|class| if inherits { classes.supertypes(class) } else { vec![class] });
        for class in known.filter(|&class| !classes.in_jdk(class)) {
            self.builder.run(Stub::Relatives(class, relation));
        }
        if found.unknown || !foreign.is_empty() {
            self.builder.call_topic(Subject::Relatives(relation), None, None, None);
        }
    }
}

impl Builder<'_, '_> {
    pub(super) fn mention_relatives(&mut self, class: Class, relation: Relation) {
        let classes = self.classes;
        let relatives: Vec<Class> = match relation {
            Relation::Nested => {
                let prefix = format!("{}$", classes.info(class).name);
                let is_member = |name: &str| !name.contains('$') && !name.starts_with(|it: char| it.is_ascii_digit());
                let started = self.world.index.starting_with(classes, false, &prefix).iter();
                started.filter(|(name, _)| is_member(&name[prefix.len()..])).map(|&(_, nested)| nested).collect()
            }
            Relation::Permitted if classes.members(class).is_some_and(|it| it.is_sealed()) => classes.subtypes(class),
            Relation::Permitted => Vec::new(),
            Relation::TypeArguments => {
                let is_property = |name: &str| BEAN_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
                let names = classes.members(class).map(|members| members.type_arguments(is_property));
                names.into_iter().flatten().filter_map(|name| classes.defined(name)).collect()
            }
            Relation::Parameters => {
                let signatures = self.constructors(class).map(|it| MethodType::parse(classes.method(it).descriptor));
                signatures.flatten().flat_map(|it| it.parameters).filter_map(|it| classes.type_of(it)?.base).collect()
            }
            Relation::Interfaces => {
                classes.supertypes(class).into_iter().filter(|&it| classes.info(it).is_interface()).collect()
            }
            Relation::FieldTypes => {
                let fields = classes.fields(class).map(|field| classes.field(field)).filter(|it| !it.is_static());
                fields.filter_map(|field| classes.type_of(field.descriptor)?.base).collect()
            }
        };
        for class in relatives.into_iter().filter(|&it| classes.has_file(it) && !classes.in_jdk(it)) {
            self.mention_relative(class);
        }
    }
}
