//! Reads one class file. This layer knows nothing of other classes.

mod check;
mod code;
mod constant;
pub mod descriptor;
mod header;
mod input;
mod members;
mod outline;
mod pool;
mod strings;

pub use code::Code;
pub use constant::{Bootstrap, Constant, Handle, Member, MethodKind};
pub use header::{Header, LambdaSite};
pub use input::Input;
pub use members::{Declaration, Members};
pub use outline::{MAGIC, Outline};
pub use pool::{Pool, Role};
pub use strings::Strings;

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

/// Class file version 52 is Java 8, and so on.
pub const VERSION_OF_RELEASE_ZERO: u16 = 44;
/// The last release of Java whose format is known to be read in full.
const NEWEST_RELEASE: u16 = 25;

/// Why a class file cannot be read. The caller knows which file it is.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(String);

impl Refusal {
    #[cold]
    pub fn corrupt(cause: impl std::fmt::Display) -> Self {
        Self(format!("corrupt class file: {cause}"))
    }

    /// The class may be sound, but has more of `what` than can be analysed.
    #[cold]
    pub fn past_limit(what: &str, limit: usize) -> Self {
        Self(format!("{what} are past the limit of {limit}"))
    }

    /// Names the field or method that is at fault.
    pub fn within(self, member: impl std::fmt::Display) -> Self {
        Self(format!("{self}, in {member}"))
    }

    /// Says so if the class in `bytes` may only seem corrupt, because its format is newer.
    pub fn minding_version(self, bytes: &[u8]) -> Self {
        let Some(release) = unknown_release(bytes) else { return self };
        Self(format!(
            "{self}; or it is too new: it is for Java {release}, and formats are known up to {NEWEST_RELEASE}"
        ))
    }
}

impl From<&str> for Refusal {
    #[cold]
    fn from(cause: &str) -> Self {
        Self::corrupt(cause)
    }
}

/// The result of reading part of a class file.
pub type Decoded<T> = Result<T, Refusal>;

/// The release of Java that a class file is for, if that is later than any that is known.
pub fn unknown_release(bytes: &[u8]) -> Option<u16> {
    let [.., major_version] = Input(bytes).words::<4>().ok()?;
    major_version.checked_sub(VERSION_OF_RELEASE_ZERO).filter(|&release| release > NEWEST_RELEASE)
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
