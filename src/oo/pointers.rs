//! Gives each call through a value its own copy of each member pointer's stub.
//!
//! A member pointer dispatches on its first argument. With one stub for all calls, each call would
//! show the targets of the others.

use itertools::Itertools;

use super::checked::{ClassKind, OoProgram, SelectorKind, Stub};
use crate::program::{Method, Selector, Target};

/// Calls that would take the copies past this number share the first stubs, which is still sound.
const MOST_STUBS: usize = 1 << 20;

pub fn dispatch_per_site(program: &mut OoProgram<'_>) {
    if program.stubs.is_empty() {
        return;
    }
    let members = program.stubs.iter().filter(|stub| matches!(stub.target, Target::Virtual { .. }));
    let answering = members.filter_map(|&stub| match program.class_kinds[stub.class.index()] {
        ClassKind::Function { selector, .. } => Some((selector, stub)),
        _ => None,
    });
    let answering = answering.into_group_map();
    for site in &mut program.calls {
        let (Target::Virtual { selector, .. }, Some(label)) = (&mut site.target, site.label) else { continue };
        let SelectorKind::Apply { arity, .. } = program.selectors[selector.index()] else { continue };
        let Some(stubs) = answering.get(selector).filter(|stubs| program.stubs.len() + stubs.len() <= MOST_STUBS)
        else {
            continue;
        };
        let shared = std::mem::replace(selector, Selector::at(program.selectors.len()));
        program.selectors.push(SelectorKind::Apply { arity, only_at: Some((label, shared)) });
        for &stub in stubs {
            program.own_stubs.insert((*selector, stub.class), Method::at(program.bodies.len() + program.stubs.len()));
            program.stubs.push(Stub { only_at: Some(label), ..stub });
        }
    }
}
