//! Indented lines of program text.

use std::fmt::Display;

pub struct Text {
    text: String,
    depth: usize,
}

impl Text {
    /// Starts a program with its header.
    pub fn new(name: impl Display) -> Self {
        Self { text: format!("=== {name}\n"), depth: 0 }
    }

    /// Adds a line, indented by the braces that end and start lines.
    pub fn line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        self.depth -= usize::from(line.starts_with('}'));
        self.text.extend(std::iter::repeat_n("  ", self.depth).chain([line, "\n"]));
        self.depth += usize::from(line.ends_with('{'));
    }

    pub fn finish(self) -> String {
        self.text
    }
}
