//! From a program's text to its syntax tree. The grammar is `grammar/oo.lalrpop`.

mod keywords;
pub(super) mod lexer;
pub(super) mod parser;
pub(super) mod symbol;
pub(super) mod tree;
