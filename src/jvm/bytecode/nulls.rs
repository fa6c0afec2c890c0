//! Which receivers are certainly not null, going by the method's own code.

use rustc_hash::FxHashSet;

use super::{Flow, Invoke, Op};
use crate::jvm::classfile::Constant;

impl Flow<'_> {
    /// The offsets of the virtual calls on `this`, a new object, a constant or a caught exception.
    /// `is_lambda` tells which `invokedynamic` constants make an object.
    pub fn safe_calls(&self, is_lambda: impl Fn(u16) -> bool) -> Vec<u32> {
        let calls = self.nodes.iter().filter(|node| matches!(node.op, Op::Call(Invoke::Virtual, _)));
        calls
            .filter(|call| self.is_never_null(call.operands.start, &is_lambda))
            .map(|call| call.origin.offset)
            .collect()
    }

    /// Whether that holds of the operand at this position among all.
    fn is_never_null(&self, position: u32, is_lambda: impl Fn(u16) -> bool) -> bool {
        let (mut open, mut seen) = (vec![position], FxHashSet::default());
        while let Some(position) = open.pop() {
            let node = self.operands[position as usize].node();
            let Some(node) = node.filter(|_| self.merged_with_null.binary_search(&position).is_err()) else {
                return false;
            };
            match self.nodes[node].op {
                Op::Constant(Constant::Dynamic { .. }) => return false,
                Op::This | Op::Caught(_) | Op::Constant(_) | Op::New(_) | Op::NewArray(_) | Op::NewArrayOfType(_) => {}
                Op::Dynamic(index, _) if is_lambda(index) => {}
                Op::Merge | Op::Cast(_) => open.extend(self.nodes[node].operands.clone().filter(|&it| seen.insert(it))),
                _ => return false,
            }
        }
        true
    }
}
