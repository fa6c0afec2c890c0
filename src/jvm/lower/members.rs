//! Reflective calls that find and use methods and fields.
//!
//! A lookup offers what it finds under a topic of its own. A use calls the topics of the lookups that
//! its operand can be traced to, or else those of all lookups.

use itertools::Itertools;

use super::site::Site;
use crate::jvm::made::{Kind, Parameters, Pattern, Query, Realm, Sign, Stub, Subject, Suspicion};
use crate::jvm::models::Operation;
use crate::program::{Class, Method};

impl Site<'_, '_, '_> {
    pub(super) fn find_methods(&mut self, kind: Kind) {
        let queries = if self.lacks(1) { self.tracer.listed(&self.point, kind) } else { self.named(kind) };
        let parameters = if kind == Kind::AnyMethod || self.lacks(2) {
            Parameters::default()
        } else {
            self.tracer.parameters(&self.point, &self.operands[2])
        };
        self.find(queries.into_iter().map(|query| Query { parameters: parameters.clone(), ..query }).collect());
        self.publish(Subject::Methods(self.realm));
    }

    pub(super) fn find_properties(&mut self) {
        self.find(["get", "set", "is"].map(|prefix| Query::new(Kind::PublicMethod, Pattern::starting(prefix))).into());
        self.publish(Subject::Methods(self.realm));
    }

    pub(super) fn find_accessors(&mut self) {
        self.find(vec![Query::new(Kind::Accessor, Pattern::any())]);
        self.publish(Subject::Methods(self.realm));
    }

    pub(super) fn find_fields(&mut self, pool: Subject) {
        if !self.lacks(0) {
            let queries =
                if self.lacks(1) { self.tracer.listed(&self.point, Kind::Field) } else { self.named(Kind::Field) };
            self.find(queries);
            self.publish(pool);
        }
    }

    fn named(&mut self, kind: Kind) -> Vec<Query> {
        self.tracer.texts(&self.point, &self.operands[1]).into_iter().map(|name| Query::new(kind, name)).collect()
    }

    fn find(&mut self, mut queries: Vec<Query>) {
        let (found, classes) = (self.classes(0), self.builder.classes);
        let (own, foreign): (Vec<Class>, Vec<Class>) = found.below.iter().partition(|&&bound| !classes.in_jdk(bound));
        let is_unknown = found.unknown || !foreign.is_empty();
        for query in queries.iter_mut().filter(|query| query.kind != Kind::Field) {
            query.on_any_object = !foreign.is_empty() || self.lacks(0);
        }
        let has_names = queries.iter().all(|query| query.name.as_exact().is_some());
        let certain = found.exact.iter().chain(&found.matching).chain(foreign.iter().filter(|_| has_names));
        let mut searched: Vec<_> = (certain.map(|&class| (class, Sign::Nothing)))
            .chain(found.from_callers.iter().map(|&class| (class, Sign::Exposure)))
            .chain(found.made.iter().map(|&class| (class, Sign::Instance)))
            .chain(own.into_iter().flat_map(|bound| classes.subtypes(bound)).map(|class| (class, Sign::Instance)))
            .collect();
        // Code that asks for declared members and walks up the superclasses loses track of the class.
        if is_unknown || queries.iter().any(|query| query.kind != Kind::Method) {
            let with_supertypes = |(class, sign)| classes.supertypes(class).into_iter().map(move |above| (above, sign));
            searched = searched.into_iter().flat_map(with_supertypes).collect();
        }
        searched.sort_unstable();
        searched.dedup_by(|later, first| later.0 == first.0 && [Sign::Nothing, later.1].contains(&first.1));
        let asks_jdk = found.named().any(|class| classes.in_jdk(class));
        for query in &queries {
            let includes_jdk = asks_jdk || query.name.as_exact().is_some();
            for &(class, sign) in searched.iter().filter(|&&(class, _)| includes_jdk || !classes.in_jdk(class)) {
                for (stub, member) in query.members(classes, class) {
                    if let (Stub::Invoke(method), Some(_)) = (&stub, query.name.as_exact()) {
                        self.report_if_reflective(*method);
                    }
                    // A virtual call or an access waits for an instance by itself.
                    let waits = sign == Sign::Instance
                        && !member.is_static()
                        && (member.is_virtual() || query.kind == Kind::Field);
                    match sign.subject(class).filter(|_| !waits && !classes.in_jdk(class)) {
                        Some(condition) => self.builder.offer_once(condition, self.own_topic(), stub),
                        None => self.builder.offer(self.own_topic(), stub),
                    }
                }
            }
            if is_unknown && self.realm == Realm::Program {
                self.builder.offer(self.own_topic(), Stub::Search(query.clone().into()));
                if query.is_blind() && query.kind != Kind::Field && query.annotation.is_none() {
                    self.builder.open_acquaintances(self.point.host, Subject::Searched);
                }
            }
        }
        if is_unknown {
            self.report_guess(queries.into_iter().map(|query| Suspicion::Uses(query.into())));
        }
    }

    /// A reflective method that is itself called reflectively has no operands to trace.
    fn report_if_reflective(&mut self, method: Method) {
        let suspicion = match self.tracer.described(method) {
            Some((Operation::LoadClass, _)) => Suspicion::Initialises,
            Some((Operation::Construct, _)) => Suspicion::Constructs(self.builder.classes.core.object, None),
            Some((Operation::Allocate, _)) => Suspicion::Allocates,
            Some((Operation::FindMethod | Operation::FindPublicMethod | Operation::FindAnyMethod, _)) => {
                Suspicion::Uses(Query::new(Kind::AnyMethod, Pattern::any()).into())
            }
            _ => return,
        };
        self.report_guess([suspicion]);
    }

    /// Lets the uses that cannot be traced to this lookup reach what it finds.
    pub(super) fn publish(&mut self, pool: Subject) {
        let own = self.builder.world.topic(self.own_topic());
        self.builder.offer(pool, Stub::Relay(own));
    }

    /// The topics of the lookups that the first operand comes from, unless it may come from elsewhere.
    fn lookups(&mut self) -> Option<Vec<Subject>> {
        let (lookups, is_open) = self.tracer.lookups(&self.point, &self.operands[0]);
        if is_open {
            self.report_guess([]);
        }
        (!is_open).then(|| lookups.iter().map(|(lookup, _)| lookup.site()).unique().collect())
    }

    /// A handle takes its receiver among its arguments, and may spread an array or collect into one.
    pub(super) fn invoke_handle(&mut self) {
        let (passed, core) = (self.value(1), &self.builder.classes.core);
        let (arguments, collected) =
            (Some(self.builder.any_local()), Some(self.builder.allocate(core.reference_array)));
        self.builder.store_element(collected, passed, core.object);
        let spread = self.builder.load_element(passed);
        [passed, spread, collected].into_iter().for_each(|value| self.builder.assign(arguments, value));
        let lookups = self.lookups().unwrap_or_else(|| {
            // A combination of handles may return what it is given, and feed one handle's result to another.
            self.builder.assign(self.result, passed);
            self.builder.assign(arguments, self.result);
            vec![Subject::Methods(self.realm)]
        });
        lookups.into_iter().for_each(|lookup| self.builder.call_topic(lookup, arguments, arguments, self.result));
    }

    pub(super) fn use_member(&mut self, pool: Subject) {
        let lookups = self.lookups().unwrap_or_else(|| vec![pool]);
        let (target, argument) = (self.value(1), self.value(2));
        lookups.into_iter().for_each(|lookup| self.builder.call_topic(lookup, target, argument, self.result));
    }

    /// An access by offset. It may touch the elements, or any field that the calling class names in a string.
    pub(super) fn access_memory(&mut self) {
        let (base, value, classes) = (self.value(0), self.value(1), self.builder.classes);
        let Some(class) = base.map(|base| self.builder.body.locals[base.index()]) else { return };
        let is_unknown = class == classes.core.object;
        if is_unknown || class == classes.core.reference_array {
            self.builder.store_element(base, value, classes.core.object);
            let elements = self.builder.load_element(base);
            self.builder.assign(self.result, elements);
        }
        // A program gets its offsets from the fields that it has looked up.
        if self.realm == Realm::Program && class != classes.core.reference_array {
            self.builder.call_topic(Subject::Fields(Realm::Program), base, value, self.result);
        }
        let host = self.point.host;
        let outer = classes.info(host).name.split('$').next().and_then(|outer| classes.defined(outer));
        let pools = [Some(host), outer].into_iter().flatten().map(|class| &classes.members_of_owner(class).pool);
        let names: Vec<_> = pools.flat_map(|pool| pool.strings()).collect();
        let owners = classes.ancestors(if is_unknown { host } else { class });
        for field in
            owners.flat_map(|owner| classes.fields(owner)).filter(|&it| names.contains(&classes.field(it).name))
        {
            if classes.is_tracked(classes.field(field).descriptor) {
                self.builder.put_field(base, field, value);
                let held = self.builder.get_field(base, field);
                self.builder.assign(self.result, held);
            }
        }
    }
}
