//! Finds, without a call graph, the callees of a call and the users of a member.

use super::{Point, Tracer};
use crate::jvm::bytecode::{Invoke, Op};
use crate::jvm::classfile::{AccessFlags, Declaration, Member};
use crate::jvm::link::{Kind, Purpose};
use crate::program::{Class, Method};

/// The most classes to search for the uses of one member.
const MOST_REFERRERS: usize = 40;
/// The most overriders to follow a call into.
const MOST_CALLEES: usize = 8;
/// How deep calls are followed into their callees.
const MOST_CALL_DEPTH: usize = 6;

impl<'a> Tracer<'_, 'a> {
    /// The bodies that a call may run, and whether those are all.
    pub(super) fn callees(&self, call: &Point, invoke: Invoke, method: Method) -> (Vec<Method>, bool) {
        let (classes, owner, declaration) = (self.classes, self.classes.owner(method), self.classes.method(method));
        let is_exact = invoke != Invoke::Virtual || declaration.is(AccessFlags::PRIVATE | AccessFlags::FINAL);
        let is_own = owner == call.host || invoke == Invoke::Static && classes.in_jdk(call.host);
        if call.depth() >= MOST_CALL_DEPTH || classes.in_jdk(owner) && !(is_own && is_exact) {
            return (Vec::new(), false);
        }
        if is_exact {
            return (vec![method], true);
        }
        let overriders = classes
            .subtypes(owner)
            .into_iter()
            .filter_map(|class| classes.declared_method(class, declaration.name, declaration.descriptor));
        let bodies: Vec<_> =
            overriders.filter(|&it| !classes.method(it).is(AccessFlags::ABSTRACT)).take(MOST_CALLEES + 1).collect();
        if bodies.len() > MOST_CALLEES {
            return (Vec::new(), false);
        }
        // Lambdas, proxies and a library's clients implement methods out of sight.
        let is_complete = !bodies.is_empty() && !classes.info(owner).is_interface() && !self.world.roots.is_library;
        (bodies, is_complete)
    }

    /// The parameter that the operand of a call at `position` becomes, in each body that it may run.
    /// `None` unless all of those are known.
    pub(super) fn parameters_fed(&self, call: &Point<'a>, position: usize) -> Option<Vec<Point<'a>>> {
        let Op::Call(invoke, member) = call.op() else { return None };
        let position = position.checked_sub(usize::from(invoke != Invoke::Static))?;
        let method = self.resolve(member).filter(|&it| self.world.rows(it).next().is_none())?;
        let (callees, true) = self.callees(call, invoke, method) else { return None };
        let parameter = |callee| {
            let start = self.start_of(callee)?.called_by(call);
            let node =
                start.flow.nodes.iter().position(|it| matches!(it.op, Op::Parameter(at, _) if at == position))?;
            Some(start.at(node))
        };
        callees.into_iter().map(parameter).collect()
    }

    pub(super) fn start_of(&self, method: Method) -> Option<Point<'a>> {
        Some(Point::new(method, self.classes.owner(method), &self.world.index.flow(self.classes, method)?, 0))
    }

    /// The nodes that `wanted` picks among those that may use a member, and whether those are all its users.
    pub(super) fn uses(
        &mut self,
        owner: Class,
        member: &Declaration<'a>,
        wanted: impl Fn(Class, Op<'a>) -> bool,
    ) -> (Vec<Point<'a>>, bool) {
        let classes = self.classes;
        let is_private = member.is(AccessFlags::PRIVATE);
        let name = classes.info(owner).name;
        let outermost = |name: &'a str| name.split('$').next().unwrap_or(name);
        let (mut searched, is_complete) = if classes.in_jdk(owner) {
            let outer = classes.defined(outermost(name)).filter(|&outer| outer != owner);
            let is_local = outer.is_some() && !classes.info(owner).flags.contains(AccessFlags::PUBLIC);
            ([owner].into_iter().chain(outer).collect(), is_private || is_local)
        } else {
            (
                self.world.index.referrers(classes, member.name, member.descriptor).to_vec(),
                is_private || !self.world.roots.is_library,
            )
        };
        searched.retain(|&class| !is_private || outermost(classes.info(class).name) == outermost(name));
        if searched.len() > MOST_REFERRERS {
            return (Vec::new(), false);
        }
        let mut found = Vec::new();
        for class in searched {
            let places = self.world.index.places(classes, class, member);
            let points = places.iter().filter_map(|&(method, node)| Some(self.start_of(method)?.at(node)));
            found.extend(points.filter(|point| wanted(class, point.op())).map(|point| point.remote()));
        }
        (found, is_complete)
    }

    /// The calls and lambdas that may run a method, and whether nothing else does.
    pub(super) fn callers(&mut self, method: Method) -> (Vec<Point<'a>>, bool) {
        if self.world.as_stub(method).is_some() {
            return (Vec::new(), false);
        }
        let (classes, owner, declaration) = (self.classes, self.classes.owner(method), self.classes.method(method));
        let means = |member: Member| {
            let is_related = |class| {
                class == owner
                    || declaration.name != "<init>"
                        && (classes.is_subtype(class, owner) || classes.is_subtype(owner, class))
            };
            (member.name, member.descriptor) == (declaration.name, declaration.descriptor)
                && classes.named(member.class).is_some_and(is_related)
        };
        let (callers, is_complete) = self.uses(owner, declaration, |host, op| {
            match op {
            Op::Call(_, member) => means(member),
            Op::Dynamic(index, _) => classes.made_for(Purpose::Lambda(host, index)).is_some_and(|lambda| {
                matches!(&classes.info(lambda).kind, Kind::Lambda(_, site) if means(site.implementation.member))
            }),
            _ => false,
        }
        });
        let is_complete = is_complete && !callers.is_empty() && !self.is_called_unseen(method);
        (callers, is_complete)
    }

    /// Whether the JDK, a framework or a client may call the method.
    fn is_called_unseen(&self, method: Method) -> bool {
        let (classes, owner, declaration) = (self.classes, self.classes.owner(method), self.classes.method(method));
        let is_setter = declaration.is(AccessFlags::PUBLIC) && declaration.name.starts_with("set");
        let declares = |above| {
            above != owner
                && classes.in_jdk(above)
                && classes.declared_method(above, declaration.name, declaration.descriptor).is_some()
        };
        declaration.is_virtual() && (is_setter || classes.supertypes(owner).into_iter().any(declares))
            || declaration.name == "main"
            || classes.members_of_owner(owner).is_annotated(declaration)
            || self.world.roots.called.contains(&method)
    }

    /// The nodes that `wanted` picks in the constructors and the initialiser of a class.
    pub(super) fn nodes_of(&self, class: Class, wanted: impl Fn(Class, Op<'a>) -> bool) -> Vec<Point<'a>> {
        let methods = self.classes.methods(class).filter(|&method| self.classes.method(method).name.starts_with('<'));
        let mut found = Vec::new();
        for start in methods.filter_map(|method| self.start_of(method)) {
            found.extend(
                (0..start.flow.nodes.len()).filter(|&it| wanted(class, start.flow.nodes[it].op)).map(|it| start.at(it)),
            );
        }
        found
    }
}
