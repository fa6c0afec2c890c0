//! Reads one class file. This layer knows nothing of other classes.

mod constant;
pub mod descriptor;
mod header;
mod members;
mod sources;

pub use constant::{Bootstrap, Constant, Handle, Member, Pool};
pub use header::{Header, LambdaSite};
pub use members::{Declaration, Members};
pub use noak::AccessFlags;

/// Why a class file cannot be read. The caller knows which file it is.
#[derive(Debug, Clone, thiserror::Error)]
#[error("corrupt class file: {0}")]
pub struct Corrupt(pub String);

impl From<noak::error::DecodeError> for Corrupt {
    fn from(error: noak::error::DecodeError) -> Self {
        Self(error.to_string())
    }
}

impl From<&str> for Corrupt {
    fn from(cause: &str) -> Self {
        Self(cause.to_owned())
    }
}

/// The result of reading part of a class file.
pub type Decoded<T> = Result<T, Corrupt>;

/// Owns the text that is not in any class file as plain UTF-8, so that all names can be borrowed.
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
