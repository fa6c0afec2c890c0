//! What is known of a string: all of it, or how it starts and ends.

use crate::jvm::classfile::starts_with;

/// A set of strings.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Pattern {
    pub prefix: String,
    /// What follows the unknown middle; `None` if there is none, and the prefix is the whole string.
    pub suffix: Option<String>,
}

impl Pattern {
    pub fn exact(text: &str) -> Self {
        Self { prefix: text.to_owned(), suffix: None }
    }

    pub fn starting(prefix: &str) -> Self {
        Self { prefix: prefix.to_owned(), suffix: Some(String::new()) }
    }

    pub fn any() -> Self {
        Self::starting("")
    }

    pub fn as_exact(&self) -> Option<&str> {
        self.suffix.is_none().then_some(&self.prefix)
    }

    /// How many bytes of the string are known.
    pub fn known(&self) -> usize {
        self.prefix.len() + self.suffix.as_ref().map_or(0, String::len)
    }

    /// The strings that are one of these followed by one of `next`.
    pub fn then(&self, next: &Self) -> Self {
        match (&self.suffix, &next.suffix) {
            (None, _) => Self { prefix: self.prefix.clone() + &next.prefix, suffix: next.suffix.clone() },
            (Some(suffix), None) => Self { prefix: self.prefix.clone(), suffix: Some(suffix.clone() + &next.prefix) },
            (Some(_), Some(_)) => Self { prefix: self.prefix.clone(), suffix: next.suffix.clone() },
        }
    }

    pub fn matches(&self, text: &str) -> bool {
        let Some(suffix) = &self.suffix else { return text == self.prefix };
        text.len() >= self.known() && starts_with(text, &self.prefix) && (suffix.is_empty() || text.ends_with(suffix))
    }

    /// The same for internal class names.
    pub fn with_slashes(&self) -> Self {
        Self { prefix: self.prefix.replace('.', "/"), suffix: self.suffix.as_ref().map(|it| it.replace('.', "/")) }
    }
}

impl std::fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.prefix)?;
        self.suffix.iter().try_for_each(|suffix| write!(formatter, "*{suffix}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn concatenation_keeps_both_ends() {
        let parts = [Pattern::exact("a."), Pattern::any(), Pattern::exact("x"), Pattern::any(), Pattern::exact("Impl")];
        let whole = parts.iter().fold(Pattern::exact(""), |left, right| left.then(right));
        assert_eq!(whole.to_string(), "a.*Impl");
        assert!(whole.matches("a.FooImpl") && !whole.matches("b.FooImpl") && !whole.matches("a.Foo"));
    }

    #[test]
    fn the_ends_do_not_overlap() {
        assert!(!Pattern::starting("ab").then(&Pattern::exact("bc")).matches("abc"));
    }
}
