//! What reports say about methods and classes. No analysis reads it.

use super::Class;

/// Where a method is declared, and in what form.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MethodDeclaration {
    /// The source file, if the input names one.
    pub file: Option<String>,
    /// Its first line, from 1; 0 if the input has none.
    pub line: u32,
    /// Who supplies its code.
    pub form: Form,
}

/// Who supplies a method's code.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    /// The programmer.
    #[default]
    Written,
    /// The compiler or the front end, so that there is no source to delete.
    Generated,
    /// Something outside the program.
    Native,
    /// Nobody: its overriders run instead.
    Abstract,
}

impl Form {
    /// Whether the program holds the code.
    pub fn has_body(self) -> bool {
        matches!(self, Self::Written | Self::Generated)
    }
}

/// Where a class is declared.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ClassDeclaration {
    /// The source file, if the input names one.
    pub file: Option<String>,
    /// Its first line, from 1; 0 if the input has none.
    pub line: u32,
    /// The class that it is nested in.
    pub outer: Option<Class>,
    /// Whether it can be in use with no instance and no running code, as an annotation or a holder of constants is.
    pub is_passive: bool,
}
