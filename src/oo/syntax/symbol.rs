//! Names as small integers, so that the checker's tables are arrays.

use rustc_hash::{FxBuildHasher, FxHashMap};

/// A spelling, unique within one program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub u32);

macro_rules! known_symbols {
    ($($name:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "it only numbers the constants")]
        enum Known { $($name,)* }
        const KNOWN: &[&str] = &[$($text,)*];
        impl Symbol { $(pub const $name: Self = Self(Known::$name as u32);)* }
    };
}

// `RECEIVER` cannot be spelt: it is how `super` finds the receiver when a `var` hides `this`.
known_symbols! {
    RECEIVER "" THIS "this" MAIN "main" NULL "null" SUPER "super"
    ANY_TYPE "Any" FN_TYPE "Fn" INTERFACE "interface" ABSTRACT "abstract" IMPLEMENTS "implements"
    FIELD "field" RETURN "return" AS "as" CASE "case" FN "fn"
}

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether this may be a keyword or a built-in type of the extensions.
    pub fn hints_at_extensions(self) -> bool {
        (Self::ANY_TYPE..=Self::FN).contains(&self)
    }
}

/// Gives each spelling its [`Symbol`].
pub struct Interner<'s> {
    symbols: FxHashMap<&'s str, Symbol>,
    spellings: Vec<&'s str>,
}

impl<'s> Interner<'s> {
    pub fn with_capacity(capacity: usize) -> Self {
        let capacity = capacity + KNOWN.len();
        let mut interner = Self {
            symbols: FxHashMap::with_capacity_and_hasher(capacity, FxBuildHasher),
            spellings: Vec::with_capacity(capacity),
        };
        for spelling in KNOWN {
            interner.intern(spelling);
        }
        interner
    }

    #[inline]
    pub fn intern(&mut self, spelling: &'s str) -> Symbol {
        *self.symbols.entry(spelling).or_insert_with(|| {
            self.spellings.push(spelling);
            Symbol(self.spellings.len() as u32 - 1)
        })
    }

    /// The spellings, indexed by symbol.
    pub fn finish(self) -> Vec<&'s str> {
        self.spellings
    }
}
