//! Reads one class file. This layer knows nothing of other classes.

mod code;
mod constant;
pub mod descriptor;
mod header;
mod input;
mod members;
mod outline;
mod pool;

pub use code::Code;
pub use constant::{Bootstrap, Constant, Handle, Member, MethodKind};
pub use header::{Header, LambdaSite};
pub use input::Input;
pub use members::{Declaration, Members};
pub use outline::Outline;
pub use pool::Pool;

bitflags::bitflags! {
    /// The flags of a class, field or method that matter here.
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub struct AccessFlags: u16 {
        const PUBLIC = 0x0001;
        const PRIVATE = 0x0002;
        const PROTECTED = 0x0004;
        const STATIC = 0x0008;
        const FINAL = 0x0010;
        const BRIDGE = 0x0040;
        const TRANSIENT = 0x0080;
        const VARARGS = 0x0080;
        const NATIVE = 0x0100;
        const INTERFACE = 0x0200;
        const ABSTRACT = 0x0400;
        const SYNTHETIC = 0x1000;
        const ANNOTATION = 0x2000;
        const ENUM = 0x4000;
    }
}

/// Why a class file cannot be read. The caller knows which file it is.
#[derive(Debug, Clone, thiserror::Error)]
#[error("corrupt class file: {0}")]
pub struct Corrupt(pub String);

impl From<&str> for Corrupt {
    #[cold]
    fn from(cause: &str) -> Self {
        Self(cause.to_owned())
    }
}

/// The result of reading part of a class file.
pub type Decoded<T> = Result<T, Corrupt>;

/// Owns the text that is in no loaded class file as plain UTF-8, so that all names can be borrowed.
#[derive(Default)]
pub struct Strings(boxcar::Vec<String>);

impl Strings {
    /// Keeps `text` for as long as the program lives.
    pub fn keep(&self, text: String) -> &str {
        &self.0[self.0.push(text)]
    }
}

/// The package of an internal class name; empty for the unnamed package.
pub fn package_of(class: &str) -> &str {
    class.rsplit_once('/').map_or("", |(package, _)| package)
}

/// Like [`str::starts_with`], whose `memcmp` is slow for a `start` that is empty or differs at once.
#[inline]
pub fn starts_with(text: &str, start: &str) -> bool {
    start.len() <= text.len() && text.bytes().zip(start.bytes()).all(|(one, other)| one == other)
}
