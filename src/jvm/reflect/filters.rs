//! Reads which names a method is after when it lists the methods of a class.

use super::{Point, Tracer};
use crate::jvm::bytecode::{Flow, Op, Operand};
use crate::jvm::classfile::{Constant, Member};
use crate::jvm::link::{Kind, Purpose};
use crate::jvm::made::{BEAN_PREFIXES, Kind as Sought, Pattern, Query};

impl<'a> Tracer<'_, 'a> {
    /// What a call that lists the members of a class is after.
    pub fn listed(&mut self, call: &Point<'a>, kind: Sought) -> Vec<Query> {
        let named = |names: Vec<Pattern>| names.into_iter().map(|name| Query::new(kind, name));
        let annotated = |name| Query { annotation: Some(name), ..Query::new(kind, Pattern::any()) };
        // A row may list members for the JDK's own use, and then the caller's tests say nothing of them.
        if matches!(call.op(), Op::Call(_, member) if !member.descriptor.contains(")[")) {
            return vec![Query::new(kind, Pattern::any())];
        }
        match self.selection(call) {
            Some(picked) => named(picked.names).chain(picked.annotations.into_iter().map(annotated)).collect(),
            None if kind == Sought::Field => vec![Query::new(kind, Pattern::any())],
            None => named(self.name_filters(call)).collect(),
        }
    }

    /// The names to look for, going by the tests of strings in the calling method and its lambdas.
    ///
    /// A test may as well skip what it matches, so only a bean's prefixes rule the other names out.
    fn name_filters(&self, call: &Point<'a>) -> Vec<Pattern> {
        let mut tests = string_tests(&call.flow);
        let lambdas = call.flow.nodes.iter().filter_map(|node| self.lambda_body(call, node.op));
        tests.extend(lambdas.flat_map(|body| string_tests(&body.flow)).filter(|&(_, is_of_name)| is_of_name));
        let is_conventional = |test: &Pattern| BEAN_PREFIXES.iter().any(|prefix| *test == Pattern::starting(prefix));
        if !tests.iter().any(|(test, _)| is_conventional(test)) {
            tests.retain(|&(_, is_of_name)| is_of_name);
            tests.push((Pattern::any(), true));
        }
        let mut filters: Vec<_> = tests.into_iter().map(|(test, _)| test).collect();
        filters.sort_unstable();
        filters.dedup();
        filters
    }

    fn lambda_body(&self, call: &Point<'a>, op: Op<'a>) -> Option<Point<'a>> {
        let Op::Dynamic(index, _) = op else { return None };
        let lambda = self.classes.made_for(Purpose::Lambda(call.host, index))?;
        let Kind::Lambda(_, site) = &self.classes.info(lambda).kind else { return None };
        self.start_of(self.resolve(site.implementation.member)?)
    }
}

/// The comparisons with string constants, each with whether it is a method's name that is compared.
fn string_tests(flow: &Flow) -> Vec<(Pattern, bool)> {
    let op = |operand: &Operand| Some(flow.nodes[operand.node()?].op);
    let test = |node: usize| {
        let Op::Call(_, Member { class: "java/lang/String", name, .. }) = flow.nodes[node].op else { return None };
        let operands = || flow.operands(node).iter().filter_map(op);
        let text =
            operands().find_map(|it| if let Op::Constant(Constant::String(text)) = it { Some(text) } else { None })?;
        let is_of_name = operands()
            .any(|it| matches!(it, Op::Call(_, Member { class: "java/lang/reflect/Method", name: "getName", .. })));
        let pattern = match name {
            "equals" => Pattern::exact(text),
            "startsWith" => Pattern::starting(text),
            "endsWith" if is_of_name => Pattern::any().then(&Pattern::exact(text)),
            _ => return None,
        };
        Some((pattern, is_of_name))
    };
    (0..flow.nodes.len()).filter_map(test).collect()
}
