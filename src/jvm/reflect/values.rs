//! Reads the sources of a value as strings, classes or members.

use super::names::classes_matching;
use super::sources::{Source, array_literal};
use super::{Point, Tracer};
use crate::jvm::bytecode::{Op, Operand};
use crate::jvm::classfile::{Constant, Member};
use crate::jvm::made::{Parameters, Pattern, Realm};
use crate::jvm::models::{Operation, Path, Root};
use crate::program::Class;

/// How deep operations may nest in an answer.
const MOST_NESTING: usize = 24;
/// The most alternatives that a concatenation may have.
const MOST_TEXTS: usize = 64;
/// The longest result of one that is worked out, in bytes. Each can double the length of the one before.
const LONGEST_TEXT: usize = 4096;

/// The classes that a `Class` or a name may stand for, or in which a `Constructor` or a `Field` was found.
#[derive(Debug, Default)]
pub struct Classes {
    pub exact: Vec<Class>,
    /// Those that another method supplies, which count only if reachable code mentions them.
    pub from_callers: Vec<Class>,
    /// Those of objects that some `new` makes, which may not be reachable.
    pub made: Vec<Class>,
    /// Those whose names fit what is known of the name.
    pub matching: Vec<Class>,
    /// The static types of objects whose class it is.
    pub below: Vec<Class>,
    /// Whether it may be any class at all.
    pub unknown: bool,
    /// The types that `asSubclass` demands.
    pub bounds: Vec<Class>,
    /// For a constructor, the parameters that it was looked up by.
    pub parameters: Parameters,
    constructor_lookups: usize,
}

impl Classes {
    /// Those that are known by name.
    pub fn named(&self) -> impl Iterator<Item = Class> {
        self.exact.iter().chain(&self.from_callers).chain(&self.made).chain(&self.matching).copied()
    }

    /// Whether it may be a class that is not known by name.
    pub fn is_open(&self) -> bool {
        self.unknown || !self.below.is_empty()
    }

    fn tidy(mut self) -> Self {
        for list in [
            &mut self.exact,
            &mut self.from_callers,
            &mut self.made,
            &mut self.matching,
            &mut self.below,
            &mut self.bounds,
        ] {
            list.sort_unstable();
            list.dedup();
        }
        self
    }
}

impl<'w, 'a> Tracer<'w, 'a> {
    /// The strings that an operand of a call may be.
    pub fn texts(&mut self, call: &Point<'a>, path: &Path) -> Vec<Pattern> {
        self.renew();
        self.texts_at(call, path, 0)
    }

    /// The constant that the method `name()` of a class returns.
    pub fn own_name(&self, class: Class) -> Option<&'a str> {
        let flow = self.start_of(self.classes.resolve_method(class, "name", "()Ljava/lang/String;")?)?.flow;
        match flow.nodes.iter().map(|node| node.op).collect::<Vec<_>>()[..] {
            [Op::This, Op::Constant(Constant::String(name)), Op::Return] => Some(name),
            _ => None,
        }
    }

    /// The strings that an operand of the node at `point` may be.
    pub(super) fn texts_of(&mut self, point: &Point<'a>, operand: Operand) -> Vec<Pattern> {
        let sources = self.sources(point, operand, 0);
        self.texts_from(sources, 0)
    }

    fn texts_at(&mut self, call: &Point<'a>, path: &Path, depth: usize) -> Vec<Pattern> {
        match (call.op(), path.operand(&call.flow, call.node)) {
            (Op::Call(_, member), Some(Operand::Small(letter))) if member.descriptor.starts_with("(C)") => {
                vec![Pattern::exact(&char::from(letter as u8).to_string())]
            }
            _ => {
                let sources = self.sources_of(call, path);
                self.texts_from(sources, depth)
            }
        }
    }

    fn texts_from(&mut self, sources: Vec<(Source<'w, 'a>, Option<&str>)>, depth: usize) -> Vec<Pattern> {
        let mut texts: Vec<_> =
            sources.into_iter().flat_map(|(source, _)| self.source_texts(source, depth + 1)).collect();
        texts.sort_unstable();
        texts.dedup();
        texts
    }

    fn source_texts(&mut self, source: Source<'w, 'a>, depth: usize) -> Vec<Pattern> {
        let known = match source {
            _ if depth > MOST_NESTING => None,
            Source::Text(text) => Some(vec![Pattern::exact(text)]),
            Source::Node(point) => match point.op() {
                Op::Constant(Constant::String(text)) => Some(vec![Pattern::exact(text)]),
                Op::Constant(Constant::Class(name)) => Some(vec![Pattern::exact(&name.replace('/', "."))]),
                Op::New("java/lang/StringBuilder" | "java/lang/StringBuffer") => Some(self.new_buffer(&point, depth)),
                Op::Dynamic(index, _) => self.recipe(&point, index, depth),
                _ => None,
            },
            Source::Operation(call, Operation::Concatenate, [left, right]) => {
                let whole = concatenate(self.texts_at(&call, left, depth), self.texts_at(&call, right, depth));
                let is_buffer = call.op().descriptor() != Some("Ljava/lang/String;");
                Some(if is_buffer && call.flow.users(call.node).count() > 1 {
                    concatenate(whole, vec![Pattern::any()])
                } else {
                    whole
                })
            }
            Source::Operation(call, Operation::FindClass | Operation::LoadClass, [name, ..]) => {
                Some(self.texts_at(&call, name, depth))
            }
            _ => None,
        };
        known.unwrap_or_else(|| vec![Pattern::any()])
    }

    /// What a new buffer holds. One that is not used in a single chain may have had anything appended.
    fn new_buffer(&mut self, buffer: &Point<'a>, depth: usize) -> Vec<Pattern> {
        let users: Vec<_> = buffer.flow.users(buffer.node).map(|user| buffer.at(user)).collect();
        let initial = users.iter().find_map(|user| match (user.op(), user.operands()) {
            (Op::Call(_, Member { name: "<init>", .. }), &[_, text @ Operand::Node(_)]) => {
                Some(self.sources(user, text, 0))
            }
            _ => None,
        });
        let initial = initial.map_or_else(|| vec![Pattern::exact("")], |sources| self.texts_from(sources, depth));
        if users.len() > 2 { concatenate(initial, vec![Pattern::any()]) } else { initial }
    }

    /// What `StringConcatFactory` makes of its operands.
    fn recipe(&mut self, site: &Point<'a>, index: u16, depth: usize) -> Option<Vec<Pattern>> {
        let bootstrap = self.classes.members(site.host)?.pool.bootstrap(index).ok()?;
        let ("makeConcatWithConstants", [Constant::String(recipe), ..]) =
            (bootstrap.method.member.name, &bootstrap.arguments[..])
        else {
            return None;
        };
        let (mut whole, mut operands) = (vec![Pattern::exact("")], site.operands().iter());
        for piece in recipe.split_inclusive(['\u{1}', '\u{2}']) {
            whole = concatenate(whole, vec![Pattern::exact(piece.trim_end_matches(['\u{1}', '\u{2}']))]);
            if piece.ends_with('\u{1}') {
                let sources = self.sources(site, *operands.next()?, 0);
                whole = concatenate(whole, self.texts_from(sources, depth));
            } else if piece.ends_with('\u{2}') {
                self.spend().then_some(())?;
                whole = concatenate(whole, vec![Pattern::any()]);
            }
        }
        Some(whole)
    }

    /// The classes that an operand of a call is or names.
    pub fn classes(&mut self, call: &Point<'a>, path: &Path) -> Classes {
        self.renew();
        let mut found = Classes::default();
        self.add_classes(call, path, 0, &mut found);
        found.tidy()
    }

    /// The classes of the objects that an operand of a call may be.
    pub fn classes_of_objects(&mut self, call: &Point<'a>, path: &Path) -> Classes {
        self.renew();
        let mut found = Classes::default();
        self.add_classes_of_objects(call, path, 0, &mut found);
        found.tidy()
    }

    pub(super) fn add_classes(&mut self, call: &Point<'a>, path: &Path, depth: usize, found: &mut Classes) {
        for (source, _) in self.sources_of(call, path) {
            match source {
                _ if depth > MOST_NESTING => found.unknown = true,
                Source::Node(point)
                    if let Op::Constant(Constant::Class(name) | Constant::String(name)) = point.op() =>
                {
                    let Some(class) = self.classes.defined(&name.replace('.', "/")) else { continue };
                    let is_mentioned = point.is_remote && class != self.classes.core.object && class != point.host;
                    if is_mentioned { &mut found.from_callers } else { &mut found.exact }.push(class);
                }
                Source::Node(point) if matches!(point.op(), Op::Get(Member { name: "TYPE", .. })) => {}
                Source::Operation(call, Operation::FindClass | Operation::LoadClass, [name, ..]) => {
                    self.add_classes(&call, name, depth + 1, found);
                }
                Source::Operation(call, Operation::FindField | Operation::FindAccessors, [class, ..]) => {
                    self.add_classes(&call, class, depth + 1, found);
                }
                Source::Operation(call, Operation::ClassOf, [object]) => {
                    self.add_classes_of_objects(&call, object, depth + 1, found)
                }
                Source::Operation(call, Operation::Narrow, [class, bound]) => {
                    self.add_classes(&call, class, depth + 1, found);
                    let mut bounds = Classes::default();
                    self.add_classes(&call, bound, depth + 1, &mut bounds);
                    found.bounds.extend(bounds.named().filter(|_| !bounds.is_open()));
                }
                Source::Operation(call, Operation::FindConstructor, [class, types]) => {
                    self.add_classes(&call, class, depth + 1, found);
                    let parameters = self.parameters(&call, types);
                    let agrees = found.constructor_lookups == 0 || found.parameters == parameters;
                    found.parameters = if agrees { parameters } else { Parameters::default() };
                    found.constructor_lookups += 1;
                }
                text => {
                    for name in self.source_texts(text, depth + 1) {
                        self.add_named(&name, Realm::of(self.classes, call.host), found);
                    }
                }
            }
        }
    }

    fn add_named(&self, name: &Pattern, realm: Realm, found: &mut Classes) {
        match name.as_exact() {
            Some(name) => found.exact.extend(self.classes.defined(&name.replace('.', "/"))),
            None => match classes_matching(self.world, name, realm) {
                Some(classes) => found.matching.extend(classes),
                None => found.unknown = true,
            },
        }
    }

    fn add_classes_of_objects(&mut self, call: &Point<'a>, path: &Path, depth: usize, found: &mut Classes) {
        for (source, bound) in self.sources_of(call, path) {
            let bound = bound.and_then(|name| self.classes.defined(name));
            match source {
                Source::Node(point) if let Op::New(name) = point.op() => found.made.extend(self.classes.defined(name)),
                Source::Operation(call, Operation::Construct, [class, _]) if depth <= MOST_NESTING => {
                    let mut made = Classes::default();
                    self.add_classes(&call, class, depth + 1, &mut made);
                    found.exact.extend(made.exact);
                    found.from_callers.extend(made.from_callers);
                    found.made.extend(made.made);
                    found.matching.extend(made.matching);
                    found.below.extend(made.below);
                    found.unknown |= made.unknown;
                }
                _ => found.below.push(bound.unwrap_or(self.classes.core.object)),
            }
        }
    }

    /// What is known of the array of parameter types that a lookup is given.
    pub fn parameters(&mut self, call: &Point<'a>, path: &Path) -> Parameters {
        let Some(operand) = path.operand(&call.flow, call.node).filter(|_| path.root != Root::Nothing) else {
            return Parameters::default();
        };
        let array = match &self.sources(call, operand, 0)[..] {
            [] => return Parameters::unknown_types(0),
            [(Source::Node(array), _)] if matches!(array.op(), Op::NewArray(_)) => array.clone(),
            _ => return Parameters::default(),
        };
        let describe = |value: Operand| match array.flow.nodes[value.node()?].op {
            Op::Constant(Constant::Class(name)) => Some(Parameters::describe(name)),
            Op::Get(Member { class, name: "TYPE", .. }) => Parameters::describe_primitive(class),
            _ => None,
        };
        // Only an array that goes straight to the call is sure to be filled in order.
        match array_literal(&array).filter(|_| operand.node() == Some(array.node) && array.method == call.method) {
            Some(values) => Parameters(Some(values.into_iter().map(describe).collect())),
            None => Parameters::of_length(&array.flow, Operand::Node(array.node as u32)),
        }
    }

    /// The lookups that an operand comes from, each with its operands, and whether it may come from elsewhere.
    pub fn lookups(&mut self, call: &Point<'a>, path: &Path) -> (Vec<(Point<'a>, &'w [Path])>, bool) {
        use Operation::*;
        self.renew();
        let (mut lookups, mut is_open) = (Vec::new(), false);
        for (source, _) in self.sources_of(call, path) {
            match source {
                Source::Operation(
                    lookup,
                    FindMethod | FindPublicMethod | FindAnyMethod | FindField | FindFieldHandle | FindConstructorHandle,
                    operands,
                ) => lookups.push((lookup, operands)),
                _ => is_open = true,
            }
        }
        (lookups, is_open)
    }
}

fn concatenate(mut left: Vec<Pattern>, mut right: Vec<Pattern>) -> Vec<Pattern> {
    if left.len() * right.len() > MOST_TEXTS {
        *(if left.len() > right.len() { &mut left } else { &mut right }) = vec![Pattern::any()];
    }
    let join = |first: &Pattern, second: &Pattern| match first.known() + second.known() {
        ..=LONGEST_TEXT => first.then(second),
        _ => Pattern::any(),
    };
    left.iter().flat_map(|first| right.iter().map(|second| join(first, second))).collect()
}
