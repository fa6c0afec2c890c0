//! Tells the literals and names of classes that cannot get to a reflective call from those that may.

use super::{Point, Tracer};
use crate::jvm::bytecode::{Flow, Op, Operand};
use crate::jvm::classfile::{Constant, Member};

/// Literals abound in generated initialisers, where searching for each one's users would be quadratic.
pub(super) const LARGEST_SEARCHED_FLOW: usize = 500;

/// How deep a value is followed into the methods that it is passed to.
pub(super) const MOST_DEPTH: usize = 3;

/// Methods of `Class` that lead to none of its members.
#[rustfmt::skip]
const IDLE_QUESTIONS: [&str; 10] = [
    "desiredAssertionStatus", "getClassLoader", "getModule", "getPackage", "getProtectionDomain", "getResource",
    "getResourceAsStream", "isAssignableFrom", "isInstance", "isInterface",
];

/// The simple names of the classes through which logging libraries hand out loggers.
const LOGGER_FACTORIES: [&str; 6] = ["LogFactory", "LogManager", "Logger", "LoggerFactory", "PlatformLogger", "System"];

/// What is being followed.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Literal,
    /// A string or a string builder that holds the name.
    Text,
}

/// What an instruction does with it.
enum Use {
    Idle,
    /// The instruction's value holds it too.
    Passes(Form),
    /// It puts it in its receiver, a string builder.
    Appends,
    Other,
}

impl<'a> Tracer<'_, 'a> {
    /// Whether a class literal or a string is only compared with classes, asked about, or put in logs and messages.
    pub fn is_idle(&mut self, constant: &Point<'a>) -> bool {
        let is_literal = matches!(constant.op(), Op::Constant(Constant::Class(_)));
        self.stays_idle(constant, if is_literal { Form::Literal } else { Form::Text })
    }

    fn stays_idle(&mut self, start: &Point<'a>, form: Form) -> bool {
        let flow = &start.flow;
        if flow.nodes.len() >= LARGEST_SEARCHED_FLOW || start.depth() > MOST_DEPTH {
            return false;
        }
        let (mut holders, mut next) = (vec![(start.node, form)], 0);
        while let Some(&(holder, form)) = holders.get(next) {
            next += 1;
            for user in flow.users(holder).map(|user| start.at(user)) {
                let positions = user.operands().iter().enumerate().filter(|(_, it)| it.node() == Some(holder));
                for (position, _) in positions {
                    let further = match self.use_of(&user, position, form) {
                        _ if !self.spend() => return false,
                        Use::Idle => continue,
                        Use::Passes(form) => vec![(user.node, form)],
                        Use::Appends => match own_builder(flow, user.operands()[0]) {
                            Some(builder) => vec![(user.node, Form::Text), (builder, Form::Text)],
                            None => return false,
                        },
                        Use::Other if self.stays_idle_in_callees(&user, position, form) => continue,
                        Use::Other => return false,
                    };
                    for holder in further {
                        holders.extend((!holders.contains(&holder)).then_some(holder));
                    }
                }
            }
        }
        true
    }

    fn stays_idle_in_callees(&mut self, call: &Point<'a>, position: usize, form: Form) -> bool {
        // A method that hands its parameter on to itself makes no new use of it.
        let is_recursive = |it: &Point| it.method == call.method && Some(it.node) == call.operands()[position].node();
        let parameters = self.parameters_fed(call, position);
        parameters.is_some_and(|all| all.iter().all(|it| is_recursive(it) || self.stays_idle(it, form)))
    }

    fn use_of(&self, user: &Point<'a>, position: usize, form: Form) -> Use {
        let member = match user.op() {
            Op::Merge | Op::Cast(_) => return Use::Passes(form),
            Op::Dynamic(index, _) if self.is_concatenation(user, index) => return Use::Passes(Form::Text),
            Op::Call(_, member) => member,
            _ => return Use::Other,
        };
        let source = |position: usize| user.operands()[position].node().map(|node| user.flow.nodes[node].op);
        let is_name_of_class = |op| matches!(op, Op::Call(_, Member { class: "java/lang/Class", name: "getName", .. }));
        let is_console = |op| matches!(op, Op::Get(Member { class: "java/lang/System", name: "out" | "err", .. }));
        let makes_loggers = |class: &str| class.rsplit('/').next().is_some_and(|it| LOGGER_FACTORIES.contains(&it));
        // The program's own exceptions may keep a name for more than their message.
        let is_exception =
            |class| self.classes.in_jdk(class) && self.classes.descends(class, self.classes.core.throwable);
        match (member.class, member.name, form) {
            (class, "getLogger" | "getLog", _)
                if makes_loggers(class) && member.descriptor.matches(';').count() == 2 =>
            {
                Use::Idle
            }
            ("java/lang/Class", "getName" | "getSimpleName", Form::Literal) => Use::Passes(Form::Text),
            ("java/lang/Class", name, Form::Literal) if IDLE_QUESTIONS.contains(&name) => Use::Idle,
            // The call finds these providers itself, and the JDK's other lookups are for other services.
            ("java/util/ServiceLoader", _, Form::Literal) if user.depth() == 0 && self.classes.in_jdk(user.host) => {
                Use::Idle
            }
            ("java/lang/Object", "equals", Form::Literal) => Use::Idle,
            ("java/lang/StringBuilder" | "java/lang/StringBuffer", "append" | "<init>", _) => Use::Appends,
            ("java/lang/StringBuilder" | "java/lang/StringBuffer", "toString", _) => Use::Passes(Form::Text),
            // A name that is compared with any other string may tell what that one is.
            ("java/lang/String", "equals", _)
                if user.operands().len() == 2 && source(1 - position).is_some_and(is_name_of_class) =>
            {
                Use::Idle
            }
            ("java/lang/System", "getProperty", _) if position == 0 => Use::Idle,
            ("java/io/PrintStream", "print" | "println", _) if source(0).is_some_and(is_console) => Use::Idle,
            (class, "<init>", Form::Text) if self.classes.defined(class).is_some_and(is_exception) => Use::Idle,
            _ => Use::Other,
        }
    }

    fn is_concatenation(&self, site: &Point<'a>, index: u16) -> bool {
        let bootstrap = self.classes.members_of_owner(site.host).pool.bootstrap(index);
        bootstrap.is_ok_and(|it| it.method.member.class == "java/lang/invoke/StringConcatFactory")
    }
}

/// The `new` at the root of a chain of appends. The users of any other builder are out of sight.
fn own_builder(flow: &Flow, mut builder: Operand) -> Option<usize> {
    // In a loop, an append may be its own receiver.
    for _ in 0..flow.nodes.len() {
        let node = builder.node()?;
        match flow.nodes[node].op {
            Op::New(_) => return Some(node),
            Op::Call(_, Member { class: "java/lang/StringBuilder" | "java/lang/StringBuffer", name: "append", .. }) => {
                builder = *flow.operands(node).first()?;
            }
            _ => return None,
        }
    }
    None
}
