//! Names as small integers, so that the checker's tables are arrays.

use std::ops::Range;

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
    /// Spellings of up to eight bytes, packed into an integer, which is much faster to hash and compare.
    short: FxHashMap<u64, Symbol>,
    long: FxHashMap<&'s str, Symbol>,
    spellings: Vec<&'s str>,
}

impl<'s> Interner<'s> {
    pub fn with_capacity(capacity: usize) -> Self {
        let capacity = capacity + KNOWN.len();
        let mut interner = Self {
            short: FxHashMap::with_capacity_and_hasher(capacity, FxBuildHasher),
            long: FxHashMap::default(),
            spellings: Vec::with_capacity(capacity),
        };
        for spelling in KNOWN {
            interner.intern(spelling, 0..spelling.len());
        }
        interner
    }

    /// The symbol for the word at `span` of `text`.
    #[inline(always)]
    pub fn intern(&mut self, text: &'s str, span: Range<usize>) -> Symbol {
        let mut add = || {
            self.spellings.push(&text[span.clone()]);
            Symbol(self.spellings.len() as u32 - 1)
        };
        let rest = &text.as_bytes()[span.start..];
        let packed = match (span.len(), rest.first_chunk()) {
            (9.., _) => return *self.long.entry(&text[span.clone()]).or_insert_with(add),
            (length @ 1.., Some(&chunk)) => u64::from_le_bytes(chunk) & u64::MAX >> (64 - 8 * length),
            (length, _) => rest[..length].iter().rfold(0, |packed, &byte| packed << 8 | u64::from(byte)),
        };
        if let Some(&symbol) = self.short.get(&packed) {
            return symbol;
        }
        let symbol = add();
        self.short.insert(packed, symbol);
        symbol
    }

    /// The spellings, indexed by symbol.
    pub fn finish(self) -> Vec<&'s str> {
        self.spellings
    }
}
