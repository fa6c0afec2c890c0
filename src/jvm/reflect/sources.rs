//! Follows a value backwards to the instructions that may have produced it, across methods and fields.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::jvm::bytecode::{Flow, Invoke, Op, Operand};
use crate::jvm::classfile::{AccessFlags, Member, descriptor};
use crate::jvm::link::Hierarchy;
use crate::jvm::made::Subject;
use crate::jvm::models::{self, Operation, Path, Placement, Root, Step};
use crate::jvm::world::World;
use crate::program::{Class, Method};

/// How many steps all questions about one call may take.
const BUDGET: usize = 4000;

/// A node of some method's flow.
#[derive(Clone)]
pub struct Point<'a> {
    pub method: Method,
    /// The class whose constants the flow refers to.
    pub host: Class,
    pub flow: Arc<Flow<'a>>,
    pub node: usize,
    /// The call through which the trace came into this method.
    caller: Option<Rc<Point<'a>>>,
    /// Whether the trace has left for a method that may not be reachable.
    pub is_remote: bool,
}

impl<'a> Point<'a> {
    pub fn new(method: Method, host: Class, flow: &Arc<Flow<'a>>, node: usize) -> Self {
        Self { method, host, flow: Arc::clone(flow), node, caller: None, is_remote: false }
    }

    pub fn at(&self, node: usize) -> Self {
        Self { node, ..self.clone() }
    }

    pub(super) fn remote(self) -> Self {
        Self { is_remote: true, ..self }
    }

    pub fn op(&self) -> Op<'a> {
        self.flow.nodes[self.node].op
    }

    pub fn operands(&self) -> &[Operand] {
        self.flow.operands(self.node)
    }

    /// The topic of what a reflective call here finds.
    pub fn site(&self) -> Subject {
        Subject::Site(self.method, self.flow.nodes[self.node].origin.offset)
    }

    /// This point of a method, reached through `call`.
    pub(super) fn called_by(self, call: &Self) -> Self {
        Self { caller: Some(Rc::new(call.clone())), is_remote: call.is_remote, ..self }
    }

    pub(super) fn depth(&self) -> usize {
        std::iter::successors(self.caller.as_deref(), |caller| caller.caller.as_deref()).count()
    }
}

/// Where a value comes from.
pub enum Source<'w, 'a> {
    /// An instruction that the trace does not look behind.
    Node(Point<'a>),
    /// A call that the models table describes, with the operation's operands.
    Operation(Point<'a>, Operation, &'w [Path]),
    /// The initial value of a constant field.
    Text(&'a str),
    Unknown,
}

/// A value that is being traced.
#[derive(Clone)]
struct Lead<'a> {
    point: Point<'a>,
    /// How many times its elements are taken.
    elements: u8,
    /// The last static type on the way that says more than `Object`.
    bound: Option<&'a str>,
}

/// The state of one trace.
struct Trace<'w, 'a> {
    pending: Vec<Lead<'a>>,
    found: Vec<(Source<'w, 'a>, Option<&'a str>)>,
}

impl<'w, 'a> Trace<'w, 'a> {
    fn follow(&mut self, lead: &Lead<'a>, point: &Point<'a>, operand: Operand, elements: u8) {
        match operand {
            Operand::Node(node) => {
                self.pending.push(Lead { point: point.at(node as usize), elements, bound: lead.bound })
            }
            Operand::Null => {}
            Operand::Primitive | Operand::Small(_) => self.give_up(lead),
        }
    }

    fn give_up(&mut self, lead: &Lead<'a>) {
        self.found.push((Source::Unknown, lead.bound));
    }
}

/// Answers the questions about one reflective call.
pub struct Tracer<'w, 'a> {
    pub(super) world: &'w World<'a>,
    pub(super) classes: &'w Hierarchy<'a>,
    budget: usize,
}

impl<'w, 'a> Tracer<'w, 'a> {
    pub fn new(world: &'w World<'a>) -> Self {
        Self { world, classes: &world.classes, budget: BUDGET }
    }

    /// Takes a step from the budget, if one is left.
    pub(super) fn spend(&mut self) -> bool {
        self.budget = self.budget.saturating_sub(1);
        self.budget > 0
    }

    /// Renews the budget for the next question.
    pub(super) fn renew(&mut self) {
        self.budget = BUDGET;
    }

    /// The sources of an operand of the call at `call`.
    pub(super) fn sources_of(&mut self, call: &Point<'a>, path: &Path) -> Vec<(Source<'w, 'a>, Option<&'a str>)> {
        match path.operand(&call.flow, call.node).filter(|_| path.steps.iter().all(|step| *step == Step::Elements)) {
            Some(operand) => self.sources(call, operand, path.steps.len() as u8),
            None => vec![(Source::Unknown, None)],
        }
    }

    /// The sources of `operand` in the flow of `point`, or of its elements, each with its static type.
    pub(super) fn sources(
        &mut self,
        point: &Point<'a>,
        operand: Operand,
        elements: u8,
    ) -> Vec<(Source<'w, 'a>, Option<&'a str>)> {
        let mut trace = Trace { pending: Vec::new(), found: Vec::new() };
        trace.follow(&Lead { point: point.clone(), elements, bound: None }, point, operand, elements);
        let mut seen = FxHashSet::default();
        while let Some(mut lead) = trace.pending.pop() {
            let Point { method, node, ref caller, .. } = lead.point;
            if seen.insert((method, node, lead.elements, caller.as_ref().map(|it| (it.method, it.node)))) {
                lead.bound = self.static_type(&lead).or(lead.bound);
                if self.spend() { self.step(&lead, &mut trace) } else { trace.give_up(&lead) }
            }
        }
        trace.found
    }

    fn static_type(&self, lead: &Lead<'a>) -> Option<&'a str> {
        let name = match lead.point.op() {
            Op::This => self.classes.info(lead.point.host).name,
            Op::Cast(name) => name,
            other => descriptor::class_name(other.descriptor()?)?,
        };
        Some(name).filter(|&name| lead.elements == 0 && name != "java/lang/Object")
    }

    fn step(&mut self, lead: &Lead<'a>, trace: &mut Trace<'w, 'a>) {
        let (point, elements) = (&lead.point, lead.elements);
        match point.op() {
            Op::Merge | Op::Cast(_) => point.operands().iter().for_each(|&it| trace.follow(lead, point, it, elements)),
            Op::GetElement if elements < 3 => trace.follow(lead, point, point.operands()[0], elements + 1),
            Op::NewArray(_) if elements > 0 => match array_literal(point) {
                Some(values) => values.into_iter().for_each(|value| trace.follow(lead, point, value, elements - 1)),
                None => trace.give_up(lead),
            },
            Op::Parameter(position, _) => self.step_to_callers(lead, position, trace),
            Op::Get(member) => self.step_to_writers(lead, member, trace),
            Op::Call(invoke, member) => self.step_into_call(lead, invoke, member, trace),
            Op::Constant(_) | Op::New(_) | Op::NewArray(_) | Op::Dynamic(..) if elements == 0 => {
                trace.found.push((Source::Node(point.clone()), lead.bound));
            }
            _ => trace.give_up(lead),
        }
    }

    pub(super) fn resolve(&self, member: Member) -> Option<Method> {
        let class = self.classes.class_of(self.classes.type_named(member.class));
        self.classes.resolve_method(class, member.name, member.descriptor)
    }

    /// What the models table says that calls of `method` compute.
    pub fn described(&self, method: Method) -> Option<(Operation, &'w [Path])> {
        let rows = self.world.rows(method).filter(|row| row.placement != Placement::In);
        rows.flat_map(|row| row.effects.iter()).find_map(|effect| match &effect.value {
            models::Value::Reflect(operation, operands) => Some((*operation, &operands[..])),
            models::Value::Path(path) if path.steps.is_empty() && effect.target.as_ref()?.root == Root::Result => {
                Some((Operation::Same, std::slice::from_ref(path)))
            }
            _ => None,
        })
    }

    fn step_into_call(&mut self, lead: &Lead<'a>, invoke: Invoke, member: Member<'a>, trace: &mut Trace<'w, 'a>) {
        let point = &lead.point;
        let Some(method) = self.resolve(member) else { return trace.give_up(lead) };
        match self.described(method) {
            Some((Operation::Same, [path])) => {
                // `replace` keeps a name only if it swaps the separators of packages.
                let alters = |it: &Operand| matches!(it, Operand::Small(letter) if !b"./".contains(&(*letter as u8)));
                let is_altered = member.descriptor.starts_with("(CC)") && point.operands().iter().any(alters);
                match path.operand(&point.flow, point.node).filter(|_| !is_altered) {
                    Some(operand) => trace.follow(lead, point, operand, lead.elements),
                    None => trace.give_up(lead),
                }
            }
            Some((operation, operands)) => {
                trace.found.push((Source::Operation(point.clone(), operation, operands), lead.bound))
            }
            None => {
                let (callees, is_complete) = self.callees(point, invoke, method);
                if !is_complete {
                    trace.give_up(lead);
                }
                for callee in callees {
                    let Some(start) = self.start_of(callee) else { return trace.give_up(lead) };
                    let start = start.called_by(point);
                    for node in
                        (0..start.flow.nodes.len()).filter(|&node| matches!(start.flow.nodes[node].op, Op::Return))
                    {
                        trace.follow(lead, &start, start.flow.operands(node)[0], lead.elements);
                    }
                }
            }
        }
    }

    fn step_to_callers(&mut self, lead: &Lead<'a>, position: usize, trace: &mut Trace<'w, 'a>) {
        let (callers, is_complete) = match &lead.point.caller {
            Some(caller) => (vec![Point::clone(caller)], true),
            None => self.callers(lead.point.method),
        };
        if !is_complete {
            trace.give_up(lead);
        }
        for call in callers {
            // A lambda captures the receiver and the first parameters of its implementation.
            let declaration = self.classes.method(lead.point.method);
            let skipped =
                matches!(call.op(), Op::Dynamic(..)) && !declaration.is_static() && declaration.name != "<init>";
            match call.flow.receiver_and_arguments(call.node).1.get(position + usize::from(skipped)) {
                Some(&operand) => trace.follow(lead, &call, operand, lead.elements),
                None => trace.give_up(lead),
            }
        }
    }

    fn step_to_writers(&mut self, lead: &Lead<'a>, member: Member<'a>, trace: &mut Trace<'w, 'a>) {
        let classes = self.classes;
        let resolve =
            |member: Member| classes.resolve_field(classes.named(member.class)?, member.name, member.descriptor);
        let Some(field) = resolve(member) else { return trace.give_up(lead) };
        let (owner, declaration) = (classes.field_owner(field), classes.field(field));
        let members = classes.members_of_owner(owner);
        if let Some(text) = members.constant_string(declaration) {
            return trace.found.push((Source::Text(text), None));
        }
        if classes.in_jdk(owner) && !classes.in_jdk(lead.point.host) {
            return trace.found.push((Source::Node(lead.point.clone()), lead.bound));
        }
        let writes = |_, op| matches!(op, Op::Put(it) if it.name == member.name && resolve(it) == Some(field));
        let is_final = declaration.is(AccessFlags::FINAL);
        let (writers, is_complete) = match is_final {
            true => (self.nodes_of(owner, writes), true),
            false => self.uses(owner, declaration, writes),
        };
        // Frameworks set names from configuration, and nothing may set a field but they.
        let is_configurable =
            !is_final && (member.descriptor == "Ljava/lang/String;" || members.is_annotated(declaration));
        if !is_complete || is_configurable || writers.is_empty() {
            trace.give_up(lead);
        }
        for mut writer in writers {
            // Reading a static field runs the initialiser that writes it.
            writer.is_remote = lead.point.is_remote || classes.method(writer.method).name != "<clinit>";
            writer.operands().last().into_iter().for_each(|&value| trace.follow(lead, &writer, value, lead.elements));
        }
    }
}

/// The elements of an array that is filled where it is made.
pub(super) fn array_literal(array: &Point) -> Option<Vec<Operand>> {
    let &[Operand::Small(length)] = array.operands() else { return None };
    let (flow, itself) = (&array.flow, Operand::Node(array.node as u32));
    let stores = flow
        .users(array.node)
        .filter(|&user| matches!(flow.nodes[user].op, Op::PutElement) && flow.operands(user)[0] == itself);
    let values: Vec<_> = stores.map(|store| flow.operands(store)[1]).collect();
    (values.len() == length as usize).then_some(values)
}
