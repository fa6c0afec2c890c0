//! The front end for the `.oo` language, which `docs/language.md` describes.
//!
//! A [`Source`] is split into programs. Each is parsed (`syntax`) and checked (`check`) into an
//! [`OoProgram`], whose bodies are lowered on request (`lower`). [`run()`] executes one, and
//! [`generate`] writes new ones.
//!
//! ```
//! use calligraph::oo::Source;
//! use calligraph::program::Program;
//!
//! let source = Source::new("pets.oo", "class Cat  method Cat.purr { }  func main { var c: Cat  s1: c.purr() }");
//! let program = &source.programs()?[0];
//! let site = program.sites().next().unwrap();
//! assert_eq!((program.name(), site.label), ("pets", "s1"));
//! assert_eq!(program.method_name(site.method), "main");
//! # Ok::<(), calligraph::Error>(())
//! ```

mod check;
mod checked;
mod declarations;
mod diagnostic;
pub mod generate;
mod keys;
mod lower;
mod nulls;
mod outline;
mod pointers;
mod run;
mod source;
mod syntax;
mod types;

pub use checked::{OoProgram, Site};
pub use run::{DEFAULT_STEPS, DynamicEdge, DynamicGraph, run, run_within};
pub use source::Source;

/// Runs one level of a walk over nested blocks, on more stack if the thread's is nearly used up.
fn with_stack<T>(walk: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 1 << 20, walk)
}
