//! The constraints on code that hold instruction by instruction (JVMS 4.9.1), which are quick to check.

use super::blocks::Blocks;
use super::decode::{Instruction, Listing, array_descriptor};
use crate::jvm::classfile::{Code, Decoded, Pool, Role};

/// Fails on an unknown instruction, a jump or handler that misses, or a constant of the wrong sort.
pub fn check<'a>(code: &Code<'a>, pool: &Pool<'a>) -> Decoded<()> {
    use Instruction::*;
    let listing = Listing::of(code.instructions)?;
    Blocks::of(&listing, code, pool)?;
    listing.instructions.iter().try_for_each(|&(_, instruction)| match instruction {
        Constant(index) => pool.check(index, Role::Value),
        New(index) | NewArray(index) | NewNestedArray(index, _) | Cast(index) | InstanceOf(index) => {
            pool.check(index, Role::Class)
        }
        Get { field, .. } | Put { field, .. } => pool.check(field, Role::Field),
        Call(_, index) => pool.check(index, Role::Method),
        Dynamic(index) => pool.check(index, Role::CallSite),
        NewPrimitiveArray(element) => array_descriptor(element).map(drop),
        _ => Ok(()),
    })
}
