//! Turns a method's bytecode into a graph of values, with the stack and the local variables gone.
//!
//! Names are still unresolved here. Lowering reads the graph forwards, and the reflection analysis
//! backwards, from a call to the constants that reach it.

mod blocks;
mod check;
mod decode;
mod interpret;
mod merges;
mod nulls;
mod opcode;
#[cfg(test)]
mod tests;
mod work;

use std::ops::Range;
use std::sync::OnceLock;

pub use check::check;
pub use interpret::Assumptions;

use super::classfile::{Constant, Member};
use crate::program::Origin;

/// What an instruction takes from the stack.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operand {
    /// A number of unknown value.
    Primitive,
    /// A small constant: an array's length, a flag or a character.
    Small(i8),
    Null,
    /// The reference that the node at this index produces.
    Node(u32),
}

impl Operand {
    pub fn is_constant(self) -> bool {
        matches!(self, Self::Small(_) | Self::Null)
    }

    pub fn node(self) -> Option<usize> {
        match self {
            Self::Node(index) => Some(index as usize),
            _ => None,
        }
    }
}

/// The instruction that makes a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Invoke {
    Static,
    Special,
    /// `invokevirtual` or `invokeinterface`.
    Virtual,
}

/// An instruction that makes or moves a reference, or that may initialise a class.
#[derive(Debug, Clone, Copy)]
pub enum Op<'a> {
    This,
    /// The parameter at this position after the receiver, and its descriptor.
    Parameter(usize, &'a str),
    /// What the lambda whose method this is captured at this position, and its descriptor.
    Captured(usize, &'a str),
    /// The exception at the start of a handler for this class, or for all.
    Caught(Option<&'a str>),
    /// Any of the operands. It stands where paths join.
    Merge,
    Constant(Constant<'a>),
    New(&'a str),
    /// Operands: the lengths. The name is that of the elements' class, or an array descriptor.
    NewArray(&'a str),
    /// Operands: the lengths. The name is the array's descriptor.
    NewArrayOfType(&'a str),
    /// Operands: the object, unless the field is static.
    Get(Member<'a>),
    /// Operands: the object, unless the field is static, and the value.
    Put(Member<'a>),
    /// Operands: the array.
    GetElement,
    /// Operands: the array and the value.
    PutElement,
    /// Operands: the value.
    Cast(&'a str),
    /// Operands: the value.
    InstanceOf(&'a str),
    /// Operands: the receiver, if any, and one for each parameter.
    Call(Invoke, Member<'a>),
    /// An `invokedynamic` of this constant, with its descriptor. Operands: one for each parameter.
    Dynamic(u16, &'a str),
    /// Operands: the value.
    Return,
    /// Operands: the value.
    Throw,
}

impl<'a> Op<'a> {
    /// The descriptor of its value, where the instruction spells one out.
    pub fn descriptor(self) -> Option<&'a str> {
        Some(match self {
            Self::Parameter(_, descriptor) | Self::Captured(_, descriptor) | Self::Get(Member { descriptor, .. }) => {
                descriptor
            }
            Self::Call(_, Member { descriptor, .. }) | Self::Dynamic(_, descriptor) => descriptor.rsplit_once(')')?.1,
            Self::Constant(Constant::Dynamic { descriptor, .. }) => descriptor,
            Self::Constant(Constant::String(_)) => "Ljava/lang/String;",
            Self::Constant(Constant::Class(_)) => "Ljava/lang/Class;",
            Self::Constant(Constant::MethodType(_)) => "Ljava/lang/invoke/MethodType;",
            Self::Constant(Constant::Handle(_)) => "Ljava/lang/invoke/MethodHandle;",
            _ => return None,
        })
    }
}

/// An [`Op`] at its place in the method.
#[derive(Debug, Clone)]
pub struct Node<'a> {
    pub op: Op<'a>,
    pub origin: Origin,
    operands: Range<u32>,
}

/// The nodes of one method. The merges come last, and in a loop a node may come before its operands, or be one.
#[derive(Debug, Clone, Default)]
pub struct Flow<'a> {
    pub nodes: Vec<Node<'a>>,
    operands: Vec<Operand>,
    /// The positions in `operands`, in order, at which a merge has dropped a null.
    merged_with_null: Vec<u32>,
    /// What every `return` of a reference or an integer returns; [`Operand::Primitive`] if they differ.
    returned: Option<Operand>,
    /// Each node with each of its users, sorted.
    uses: OnceLock<Vec<(u32, u32)>>,
}

impl<'a> Flow<'a> {
    /// Adds a node and returns its value.
    pub fn push(&mut self, op: Op<'a>, operands: &[Operand], origin: Origin) -> Operand {
        let start = self.operands.len() as u32;
        self.operands.extend_from_slice(operands);
        self.nodes.push(Node { op, origin, operands: start..self.operands.len() as u32 });
        Operand::Node(self.nodes.len() as u32 - 1)
    }

    pub fn operands(&self, node: usize) -> &[Operand] {
        let range = &self.nodes[node].operands;
        &self.operands[range.start as usize..range.end as usize]
    }

    /// The operands of a call.
    pub fn receiver_and_arguments(&self, node: usize) -> (Option<Operand>, &[Operand]) {
        match (self.nodes[node].op, self.operands(node)) {
            (Op::Call(Invoke::Special | Invoke::Virtual, _), [receiver, arguments @ ..]) => {
                (Some(*receiver), arguments)
            }
            (_, arguments) => (None, arguments),
        }
    }

    /// The constant that the method always returns.
    pub fn constant_result(&self) -> Option<Operand> {
        self.returned.filter(|it| it.is_constant())
    }

    /// For each node, whether another takes its value.
    pub fn used(&self) -> Vec<bool> {
        let mut used = vec![false; self.nodes.len()];
        for node in self.operands.iter().filter_map(|operand| operand.node()) {
            used[node] = true;
        }
        used
    }

    /// The nodes that take the value of `node`, in order.
    pub fn users(&self, node: usize) -> impl Iterator<Item = usize> {
        let uses = self.uses.get_or_init(|| {
            let of = |user| self.operands(user).iter().filter_map(move |it| Some((it.node()? as u32, user as u32)));
            let mut uses: Vec<_> = (0..self.nodes.len()).flat_map(of).collect();
            uses.sort_unstable();
            uses.dedup();
            uses
        });
        let from_first = &uses[uses.partition_point(|&(used, _)| used < node as u32)..];
        from_first.iter().take_while(move |&&(used, _)| used == node as u32).map(|&(_, user)| user as usize)
    }
}
