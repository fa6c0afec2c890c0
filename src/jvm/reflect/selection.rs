//! Proves that code which lists the members of a class uses only those with certain names or annotations.
//!
//! It takes a member that fails every such test, leaves out the branches that then cannot run, and
//! checks that what is left only asks about that member. Each load from the list has its own proof,
//! since another may give a member that passes.

use rustc_hash::FxHashMap;

use super::idle::{LARGEST_SEARCHED_FLOW, MOST_DEPTH};
use super::{Point, Tracer};
use crate::jvm::bytecode::{Flow, Op, Operand};
use crate::jvm::classfile::Member;
use crate::jvm::made::Pattern;

/// Methods of a `Method` or a `Field` that neither use it nor give it away.
#[rustfmt::skip]
const IDLE_QUESTIONS: [&str; 12] = [
    "getDeclaringClass", "getModifiers", "getParameterCount", "getParameterTypes", "getReturnType", "getType",
    "isAccessible", "isBridge", "isDefault", "isSynthetic", "isVarArgs", "setAccessible",
];

/// The tests of which a listed member must pass one to be used.
#[derive(Default)]
pub(super) struct Selection {
    pub names: Vec<Pattern>,
    pub annotations: Vec<Pattern>,
}

/// What is being followed.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Member,
    Name,
}

/// What an instruction, or a whole method, does with a member that fails the tests.
#[derive(Default)]
struct Outcome {
    may_use: bool,
    result: Option<Operand>,
    /// The tests that it makes on the way.
    tests: Selection,
}

impl Outcome {
    fn used() -> Self {
        Self { may_use: true, ..Self::default() }
    }

    fn failing(tests: Selection, result: Operand) -> Self {
        Self { may_use: false, result: Some(result), tests }
    }

    /// The effects of both, and the result if they agree on it.
    fn and(mut self, other: Self) -> Self {
        self.may_use |= other.may_use;
        self.result = self.result.filter(|_| self.result == other.result);
        self.tests.names.extend(other.tests.names);
        self.tests.annotations.extend(other.tests.annotations);
        self
    }
}

impl<'a> Tracer<'_, 'a> {
    /// The tests that guard every use of the members that `call` lists, if there are such.
    pub(super) fn selection(&mut self, call: &Point<'a>) -> Option<Selection> {
        self.renew();
        let Outcome { may_use, mut tests, .. } = self.follow_list(call);
        for patterns in [&mut tests.names, &mut tests.annotations] {
            patterns.sort_unstable();
            patterns.dedup();
        }
        (!may_use).then_some(tests)
    }

    fn can_follow(&self, start: &Point<'a>) -> bool {
        start.flow.nodes.len() < LARGEST_SEARCHED_FLOW
            && start.depth() <= MOST_DEPTH
            && self.world.as_stub(start.method).is_none()
    }

    fn follow_list(&mut self, list: &Point<'a>) -> Outcome {
        if !self.can_follow(list) {
            return Outcome::used();
        }
        let outcome_at = |user: Point<'a>| match user.op() {
            _ if !self.spend() => Outcome::used(),
            Op::Cast(_) => self.follow_list(&user),
            Op::GetElement => self.follow_rejected(&user, Form::Member),
            _ => match only_position(&user, list.node).and_then(|position| self.parameters_fed(&user, position)) {
                Some(parameters) => {
                    parameters.iter().map(|it| self.follow_list(it)).fold(Outcome::default(), Outcome::and)
                }
                None => Outcome::used(),
            },
        };
        list.flow.users(list.node).map(|user| list.at(user)).map(outcome_at).fold(Outcome::default(), Outcome::and)
    }

    fn follow_rejected(&mut self, start: &Point<'a>, form: Form) -> Outcome {
        let flow = &start.flow;
        if !self.can_follow(start) {
            return Outcome::used();
        }
        let (mut holders, mut outcomes) = (vec![(start.node, form)], FxHashMap::<u32, Outcome>::default());
        while let Some((holder, form)) = holders.pop() {
            for user in flow.users(holder).map(|user| start.at(user)) {
                let outcome = match (user.op(), form) {
                    // A merge has no place in the code, so nothing could rule it out.
                    (Op::Merge, _) => return Outcome::used(),
                    _ if !self.spend() => return Outcome::used(),
                    _ if let Some(form) = passed_on(user.op(), form) => {
                        holders.push((user.node, form));
                        continue;
                    }
                    _ => self.outcome_of(&user, holder, form),
                };
                // An instruction that takes two of these values is not understood.
                outcomes
                    .entry(flow.nodes[user.node].origin.offset)
                    .and_modify(|it| *it = Outcome::used())
                    .or_insert(outcome);
            }
        }
        let (members, declaration) = (self.classes.members_of_owner(start.host), self.classes.method(start.method));
        match Flow::assuming(members, declaration, Some(&|_, offset| outcomes.get(&offset)?.result)) {
            Ok(Some(rest)) => {
                let met = rest.nodes.iter().filter_map(|node| outcomes.remove(&node.origin.offset));
                Outcome { result: rest.constant_result(), ..met.fold(Outcome::default(), Outcome::and) }
            }
            _ => Outcome::used(),
        }
    }

    fn outcome_of(&mut self, user: &Point<'a>, holder: usize, form: Form) -> Outcome {
        let (Op::Call(_, member), Some(position)) = (user.op(), only_position(user, holder)) else {
            return Outcome::used();
        };
        match form {
            Form::Member if position == 0 && is_reflective(member) => {
                let absent = match member.name {
                    "isAnnotationPresent" => Operand::Small(0),
                    "getAnnotation" | "getDeclaredAnnotation" => Operand::Null,
                    name => return Outcome { may_use: !IDLE_QUESTIONS.contains(&name), ..Outcome::default() },
                };
                let Some(&class) = user.operands().get(1) else { return Outcome::used() };
                let annotations = self.texts_of(user, class).iter().map(Pattern::with_slashes).collect();
                Outcome::failing(Selection { names: Vec::new(), annotations }, absent)
            }
            Form::Name if member.class == "java/lang/String" => self.test_name(user, member, position),
            _ => {
                let Some(parameters) = self.parameters_fed(user, position) else { return Outcome::used() };
                let outcomes = parameters.iter().map(|it| self.follow_rejected(it, form));
                outcomes.reduce(Outcome::and).unwrap_or_else(Outcome::used)
            }
        }
    }

    fn test_name(&mut self, test: &Point<'a>, member: Member, position: usize) -> Outcome {
        let widen: fn(&Pattern) -> Pattern = match (member.name, position, test.operands().len()) {
            ("equals", _, 2) => Pattern::clone,
            ("startsWith", 0, 2) => |text| text.then(&Pattern::any()),
            ("endsWith", 0, 2) => |text| Pattern::any().then(text),
            ("length" | "charAt" | "hashCode" | "contains" | "indexOf", 0, _) => return Outcome::default(),
            _ => return Outcome::used(),
        };
        let names: Vec<_> = self.texts_of(test, test.operands()[1 - position]).iter().map(widen).collect();
        if names.iter().any(|name| name.known() == 0) {
            return Outcome::default();
        }
        Outcome::failing(Selection { names, annotations: Vec::new() }, Operand::Small(0))
    }
}

/// Which operand of `user` is the value of `holder`, unless several are.
fn only_position(user: &Point, holder: usize) -> Option<usize> {
    let mut positions = (0..user.operands().len()).filter(|&at| user.operands()[at].node() == Some(holder));
    positions.next().filter(|_| positions.next().is_none())
}

fn is_reflective(member: Member) -> bool {
    let kinds = ["Method", "Field", "Executable", "Member", "AccessibleObject", "AnnotatedElement"];
    member.class.strip_prefix("java/lang/reflect/").is_some_and(|kind| kinds.contains(&kind))
}

/// The form in which an instruction's value holds what it is given.
fn passed_on(op: Op, form: Form) -> Option<Form> {
    match (op, form) {
        (Op::Cast(_), _) => Some(form),
        (Op::Call(_, member @ Member { name: "getName", .. }), Form::Member) if is_reflective(member) => {
            Some(Form::Name)
        }
        _ => None,
    }
}
