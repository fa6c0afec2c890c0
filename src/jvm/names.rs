//! Stable names for hidden methods, which say what each stands for.

use itertools::Itertools;
use rayon::prelude::*;

use super::link::Kind;
use super::made::{Stub, Subject, Variable};
use super::world::World;
use crate::program::{Class, Field, Method, Topic};

impl World<'_> {
    /// The name of a declared method, or a description of a hidden one in angle brackets.
    pub fn method_name(&self, method: Method) -> String {
        let Some(stub) = self.as_stub(method) else { return self.classes.method_name(method) };
        let on_class = |verb, class: &Class| format!("<{verb} {}>", self.classes.class_name(*class));
        let on_method = |verb, method: &Method| format!("<{verb} {}>", self.method_name(*method));
        let on_field = |verb, field: &Field| {
            format!(
                "<{verb} {}.{}>",
                self.classes.class_name(self.classes.field_owner(*field)),
                self.classes.field(*field).name
            )
        };
        match stub {
            Stub::Start => "<start>".into(),
            Stub::Entry(method) => on_method("client calls", method),
            Stub::Callback(method) => on_method("client calls back", method),
            Stub::Supply(class) => on_class("client makes", class),
            Stub::Unwritten(method) => on_method("client implements", method),
            Stub::Lambda(class, position) => match &self.classes.info(*class).kind {
                Kind::Lambda(_, site) => {
                    format!("{}.{}:{}", self.classes.class_name(*class), site.name, site.descriptors[*position])
                }
                _ => on_class("lambda", class),
            },
            Stub::Constant(class, index) => on_class(&format!("constant {index} of"), class),
            Stub::Forward(method) => on_method("proxy for", method),
            Stub::Mention { class, realm, by_name: true } => on_class(&format!("{realm:?} name of"), class),
            Stub::Mention { class, realm, by_name: false } => on_class(&format!("{realm:?} literal of"), class),
            Stub::Resources(name) => format!("<read {name}>"),
            Stub::Scan => "<scan the class path>".into(),
            Stub::Instance(class) => on_class("an instance of", class),
            Stub::Signature(method) => on_method("types of", method),
            Stub::Expose(class) => on_class("expose", class),
            Stub::Relatives(class, relation) => on_class(&format!("{relation:?} of"), class),
            Stub::Initialise(class) => on_class("initialise", class),
            Stub::Construct(method) => on_method("construct", method),
            Stub::Allocate(class) => on_class("allocate", class),
            Stub::Proxy(class) => on_class("make", class),
            Stub::Invoke(method) => on_method("invoke", method),
            Stub::InvokeExactly(method) => on_method("invoke exactly", method),
            Stub::Access(field) => on_field("access", field),
            Stub::Share(field) => on_field("client accesses", field),
            Stub::Annotations => "<annotations>".into(),
            Stub::Element(method) => on_method("element", method),
            Stub::Values(class) => on_class("constants of", class),
            Stub::Write(class) => on_class("serialise", class),
            Stub::Read(class) => on_class("deserialise", class),
            Stub::Revive(class) => on_class("revive", class),
            Stub::ConstructAny(class, arity) => {
                on_class(&format!("construct with {} arguments any", count(*arity)), class)
            }
            Stub::ConstructOwn(class, arity) => {
                on_class(&format!("construct with {} arguments the application's", count(*arity)), class)
            }
            Stub::Search(query) => format!("<search {query}>"),
            Stub::Match(class, query, need) => on_class(&format!("match {query} given {need} in"), class),
            Stub::Adopt(class) => on_class("another jar uses", class),
            Stub::Buildable(class) => on_class("offer with no cast", class),
            Stub::Gate(topic, method) => on_method(&format!("offer to {}", self.topic_name(*topic)), method),
            Stub::Suspect(_) => "<anything that an unresolved site might do>".into(),
            Stub::Wake(part) => format!("<use {}>", self.models.optional[*part].classes.join("|")),
            Stub::Awake(method, passed) => on_method(&format!("past {passed} conditions"), method),
            Stub::Relay(topic) => format!("<relay {}>", self.topic_name(*topic)),
        }
    }

    /// Sorts by name, with the names of one class in memory at a time.
    pub fn sort_methods(&self, methods: &mut [Method]) {
        let classes = &self.classes;
        let owner = |method: Method| self.as_stub(method).is_none().then(|| classes.owner(method));
        methods.sort_unstable();
        let mut by_class =
            methods.chunk_by_mut(|&one, &other| owner(one).is_some() && owner(one) == owner(other)).collect_vec();
        by_class
            .par_iter_mut()
            .with_min_len(256)
            .for_each(|own| own.sort_by_cached_key(|&method| self.method_name(method)));
        by_class.sort_by_cached_key(|own| self.method_name(own[0]));
        let sorted = by_class.iter().flat_map(|own| own.iter().copied()).collect_vec();
        methods.copy_from_slice(&sorted);
    }

    /// `pkg/Class.name`, or a description in angle brackets of what no class declares.
    pub fn field_name(&self, field: Field) -> String {
        let name = |class: &Class| self.classes.class_name(*class);
        match self.as_variable(field) {
            None => format!("{}.{}", name(&self.classes.field_owner(field)), self.classes.field(field).name),
            Some(Variable::Captured(class, position)) => format!("<capture {position} of {}>", name(class)),
            Some(Variable::Instances(class)) => format!("<instances of {}>", name(class)),
            Some(Variable::Shared(name)) => format!("<model {name}>"),
            Some(without_numbers) => format!("<{without_numbers:?}>").to_lowercase(),
        }
    }

    /// What meets under a topic.
    pub fn topic_name(&self, topic: Topic) -> String {
        let name = |class: &Class| self.classes.class_name(*class);
        match self.subject(topic) {
            Subject::Site(method, offset) => format!("{} at {offset}", self.method_name(*method)),
            Subject::Matching(query) => query.to_string(),
            Subject::Constructed(class) => format!("constructed {}", name(class)),
            Subject::Adopted(class) => format!("used by another jar {}", name(class)),
            Subject::Exposed(class) => format!("exposed {}", name(class)),
            Subject::Constructors(realm, class, arity) => {
                format!("{realm:?} constructors of {} with {}", name(class), count(*arity))
            }
            without_numbers => format!("{without_numbers:?}"),
        }
    }
}

fn count(arity: Option<usize>) -> String {
    arity.map_or("any".into(), |arity| arity.to_string())
}
