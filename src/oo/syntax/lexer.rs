//! Splits a program's text into tokens.

use logos::Logos;

use super::keywords;
use super::symbol::Interner;
use super::tree::Name;
use crate::oo::diagnostic::{Diagnostic, Diagnostics};

/// How deeply blocks may nest.
pub const MAX_NESTING: usize = 1000;

/// No sound program has this many tokens in a row without a foothold. The rest of such a
/// run is left out, since skipping a token costs the parser's recovery a search of its stack.
const MAX_GAP: usize = 8;

#[derive(Logos, Debug, Clone, Copy, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\x0c\u{a0}\u{3000}]+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
pub enum Token {
    /// Becomes a `Name` before the parser sees it.
    #[regex(r"\p{XID_Continue}+")]
    Word,
    Name(Name),

    #[token("class")]
    Class,
    #[token("extends")]
    Extends,
    #[token("global")]
    Global,
    #[token("func")]
    Func,
    #[token("method")]
    Method,
    #[token("var")]
    Var,
    #[token("new")]
    New,
    #[token("call")]
    Call,
    #[token("choose")]
    Choose,
    #[token("or")]
    Or,

    // Names until `keywords::promote` has looked at their neighbours.
    Interface,
    Abstract,
    Implements,
    Field,
    Return(u32),
    BareReturn(u32),
    As,
    Case,
    Fn,

    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token(":")]
    Colon,
    #[token(",")]
    Comma,
    #[token(".")]
    Dot,
    #[token("=")]
    Equals,
    #[token("&")]
    Ampersand,
}

impl Token {
    /// Whether the parser can resume at this token after an error.
    fn is_foothold(self) -> bool {
        use Token::*;
        matches!(self, Name(_) | Class | Global | Func | Method | Var | Call | Choose | CloseBrace)
    }

    /// Whether this is one of the core language's keywords.
    pub fn is_reserved(self) -> bool {
        use Token::*;
        matches!(self, Class | Extends | Global | Func | Method | Var | New | Call | Choose | Or)
    }
}

pub struct Lexed<'s> {
    pub tokens: Vec<Token>,
    pub spellings: Vec<&'s str>,
    /// False only if the program needs neither `Any` nor `Fn`.
    pub extended: bool,
    /// How deeply its blocks nest.
    pub nesting: usize,
}

/// Returns `None` if the text is not worth parsing. Tells `locate` where each token starts and ends.
pub fn lex<'s>(text: &'s str, errors: &mut Diagnostics, mut locate: impl FnMut(u32, u32)) -> Option<Lexed<'s>> {
    // A guess from the size spares small programs all regrowth; large ones can afford it.
    let guess = text.len().min(1 << 16);
    let mut tokens = Vec::with_capacity(guess / 2);
    let mut interner = Interner::with_capacity(guess / 24);
    let (mut depth, mut extended, mut after_dot) = (0usize, false, false);
    let (mut gap, mut nesting) = (0, 0);
    let mut lexer = Token::lexer(text);
    while let Some(token) = lexer.next() {
        let (start, end) = (lexer.span().start as u32, lexer.span().end as u32);
        let Ok(mut token) = token else {
            errors.report_once_a_line(text, start as usize, stray_character(text, start));
            if errors.is_full() {
                return None;
            }
            continue;
        };
        if after_dot && token.is_reserved() {
            token = Token::Word;
        }
        after_dot = false;
        match token {
            Token::Word => {
                let symbol = interner.intern(text, lexer.span());
                extended |= symbol.hints_at_extensions();
                token = Token::Name(Name { symbol, at: start });
            }
            Token::Dot => after_dot = true,
            Token::Ampersand => extended = true,
            Token::OpenBrace if depth == MAX_NESTING => {
                errors.report(Diagnostic::new(start..end, format!("blocks nest more than {MAX_NESTING} deep")));
                return None;
            }
            Token::OpenBrace => (depth, nesting) = (depth + 1, nesting.max(depth + 1)),
            Token::CloseBrace => depth = depth.saturating_sub(1),
            _ => {}
        }
        gap = if token.is_foothold() { 0 } else { gap + 1 };
        if gap <= MAX_GAP {
            tokens.push(token);
            locate(start, end);
        }
    }
    if extended {
        keywords::promote(&mut tokens);
    }
    Some(Lexed { tokens, spellings: interner.finish(), extended, nesting })
}

#[cold]
fn stray_character(text: &str, at: u32) -> Diagnostic {
    let found = text[at as usize..].chars().next().unwrap_or_default();
    let help = match found {
        ';' => Some("statements need no separator; remove it"),
        '/' => Some("a comment starts with `#`"),
        '\0' => Some("this is not text, or it is UTF-16 without a byte-order mark; save it as UTF-8"),
        _ => None,
    };
    let message = format!("unexpected character `{}`", found.escape_debug());
    Diagnostic::new(at..at + found.len_utf8() as u32, message).help(help)
}
