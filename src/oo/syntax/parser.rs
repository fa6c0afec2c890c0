//! Runs the generated parser and words its errors.

use lalrpop_util::{ErrorRecovery, ParseError, lalrpop_mod};

use super::lexer::{Lexed, Token, lex};
use super::tree::Tree;
use crate::oo::diagnostic::{Diagnostic, Diagnostics, closest};

lalrpop_mod!(
    #[allow(clippy::all, clippy::pedantic, missing_docs, unreachable_pub, reason = "generated")]
    grammar,
    "/oo.rs"
);

lalrpop_mod!(
    #[allow(clippy::all, clippy::pedantic, missing_docs, unreachable_pub, unused, reason = "generated")]
    fast,
    "/oo_fast.rs"
);

/// The fast parser recurses, so it is kept to blocks that nest no deeper than this.
const FAST_NESTING: usize = 16;

/// Ends a parse that has found as many errors as will be shown.
#[derive(Debug)]
pub struct GiveUp;

type SyntaxError = ParseError<u32, Token, GiveUp>;

pub fn parse(text: &str) -> Result<Tree<'_>, Diagnostics> {
    parse_fast(text).map_or_else(|| parse_and_report(text), Ok)
}

/// `None` if the text has a mistake, or nests deeply.
fn parse_fast(text: &str) -> Option<Tree<'_>> {
    let mut errors = Diagnostics::default();
    let lexed = lex(text, &mut errors, |_, _| ()).filter(|lexed| lexed.nesting <= FAST_NESTING && errors.is_empty())?;
    let (mut tree, tokens) = start(text, lexed);
    fast::ProgramParser::new().parse(&mut tree, &mut errors, tokens.iter().copied()).ok().map(|()| tree)
}

fn parse_and_report(text: &str) -> Result<Tree<'_>, Diagnostics> {
    let (mut errors, mut spans) = (Diagnostics::default(), Vec::new());
    let Some(lexed) = lex(text, &mut errors, |start, end| spans.push((start, end))) else { return Err(errors) };
    let (mut tree, tokens) = start(text, lexed);
    let tokens = tokens.into_iter().zip(spans).map(|(token, (start, end))| (start, token, end));
    if let Err(error) = grammar::ProgramParser::new().parse(&mut tree, &mut errors, tokens) {
        report(error, text, &mut errors);
    }
    if errors.is_empty() { Ok(tree) } else { Err(errors) }
}

/// An empty tree, and the tokens to fill it from.
fn start<'s>(text: &'s str, Lexed { tokens, spellings, extended, .. }: Lexed<'s>) -> (Tree<'s>, Vec<Token>) {
    let tree = Tree {
        text,
        spellings,
        extended,
        types: Vec::with_capacity(16),
        bodies: Vec::with_capacity(32),
        statements: Vec::with_capacity(tokens.len() / 4),
        calls: Vec::with_capacity(tokens.len() / 12),
        ..Tree::default()
    };
    (tree, tokens)
}

/// Reports an error that the parser can carry on from.
pub fn recover(
    recovery: ErrorRecovery<u32, Token, GiveUp>,
    tree: &Tree<'_>,
    errors: &mut Diagnostics,
) -> Result<(), SyntaxError> {
    report(recovery.error, tree.text, errors);
    if errors.is_full() { Err(ParseError::User { error: GiveUp }) } else { Ok(()) }
}

fn report(error: SyntaxError, text: &str, errors: &mut Diagnostics) {
    let diagnostic = match error {
        ParseError::UnrecognizedToken { token: (start, token, end), expected } => {
            let (before, found) = (&text[..start as usize], &text[start as usize..end as usize]);
            let expected = Expected::new(&expected);
            Diagnostic::new(start..end, format!("expected {}, found `{found}`", expected.describe()))
                .help(likely_fix(before, token, found, &expected))
        }
        ParseError::UnrecognizedEof { location, expected } => {
            let expected = Expected::new(&expected);
            Diagnostic::new(location..location, format!("expected {}, but the program ends", expected.describe()))
                .help(expected.has("}").then_some("a `}` is missing"))
        }
        ParseError::ExtraToken { token: (start, _, end) } => Diagnostic::new(start..end, "unexpected text"),
        ParseError::InvalidToken { location } => Diagnostic::new(location..location, "unexpected text"),
        ParseError::User { error: GiveUp } => return,
    };
    // The rest of a broken line may look like a statement, until the first token of the next.
    let previous_end = text[..diagnostic.start()].trim_end().len();
    errors.report_once_a_line(text, previous_end, diagnostic);
}

fn likely_fix(before: &str, token: Token, found: &str, expected: &Expected<'_>) -> Option<String> {
    use Token::*;
    let mut words = before.split_whitespace().rev();
    let line = before.rsplit('\n').next().unwrap_or_default();
    let previous = words.next().unwrap_or_default();
    let fix = match token {
        Class | Global | Func | Method | Interface | Field if expected.has("}") => {
            "declarations stand outside bodies; is a `}` missing above?"
        }
        Call if previous.ends_with(':') || previous == "=" => {
            "a direct call takes no label, and its result goes to a variable"
        }
        New if previous == "=" || previous == "return" => "assign the new object to a variable first",
        Colon if line.contains("= fn(") || line.contains("= fn (") => {
            "a closure needs a name, as in `f = fn add(x: Any) { }`"
        }
        _ if expected.has("{") && expected.has("(") => {
            "a method needs a body, if only `{ }`; an interface need not declare what its classes define"
        }
        _ if token.is_reserved() && expected.0 == ["NAME"] => return Some(format!("`{found}` is reserved")),
        CloseBrace if expected.has("func") => "this `}` closes nothing",
        Var if expected.has("func") => "outside a body, declare a variable with `global`",
        Equals if previous.is_empty() || previous.ends_with('=') => "a header `=== name` needs a line of its own",
        Equals if words.nth(1) == Some("var") => "declare the variable, then assign it in a statement of its own",
        OpenParen if words.next() == Some("new") => "`new` takes no arguments; remove the parentheses",
        OpenBrace if expected.has("func") => "a class has no block; declare its methods as `method Class.name { }`",
        _ if expected.0 == ["("] => "a call needs parentheses, as in `s1: r.m()`",
        _ if expected.has("(") && expected.has("=") && !expected.has(":") && previous != "=" => {
            "a local is declared as `var x: Class`, and a call is written `s1: r.m()`"
        }
        Name(_) => {
            // In a body a misspelt keyword passes for a name, so the parser stumbles one word later.
            return closest(found, expected.0.iter().copied().filter(|&word| word != "NAME"))
                .or_else(|| closest(previous, ["var", "new", "call", "choose", "return", "case"]));
        }
        OpenBrace if previous == "else" => "the branches of `choose` are joined by `or`",
        OpenBrace => return closest(previous, ["choose", "or"]),
        _ => return None,
    };
    Some(fix.to_owned())
}

/// The terminals that could have come next.
struct Expected<'a>(Vec<&'a str>);

impl<'a> Expected<'a> {
    fn new(terminals: &'a [String]) -> Self {
        Self(terminals.iter().map(|terminal| terminal.trim_matches('"')).collect())
    }

    fn has(&self, terminal: &str) -> bool {
        self.0.contains(&terminal)
    }

    fn describe(&self) -> String {
        if self.has("func") {
            return "a declaration".to_owned();
        }
        if self.has("var") {
            return "a statement or `}`".to_owned();
        }
        let quote = |&terminal: &&str| if terminal == "NAME" { "a name".to_owned() } else { format!("`{terminal}`") };
        let words: Vec<_> = self.0.iter().map(quote).collect();
        match words.split_last() {
            Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
            _ => words.concat(),
        }
    }
}
