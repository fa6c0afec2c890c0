//! The rule files as crepe compiles them with no rewriting.

#![allow(warnings, clippy::all, reason = "generated code")]

use std::cell::Cell;

use super::{Pair, Tuples};
use crate::engine::Algorithm;
use crate::engine::compiled::*;

thread_local! {
    static RUN: Cell<*const ()> = const { Cell::new(std::ptr::null()) };
}

/// Lets the rules' functions, which crepe calls with no context, find `run` during `solve`.
pub(super) fn lend<T>(run: &Run, solve: impl FnOnce() -> T) -> T {
    RUN.set(std::ptr::from_ref(run).cast());
    solve()
}

fn with_run<T>(ask: impl FnOnce(&Run) -> T) -> T {
    // SAFETY: only the rules call this, and they run only inside `lend`, whose `run` is still alive.
    ask(unsafe { &*RUN.get().cast::<Run>() })
}

include!(concat!(env!("OUT_DIR"), "/reference.rs"));
