//! Decides where the extensions' words are keywords: only where no name could stand.
//!
//! That takes up to four tokens of lookahead, which an LR(1) grammar does not have. `this`,
//! `null`, `super`, `Any` and `Fn` are always names here, and the checker resolves them.

use super::lexer::Token;
use super::symbol::Symbol;

/// Replaces the names that are keywords.
pub fn promote(tokens: &mut [Token]) {
    for index in 0..tokens.len() {
        if let Some(keyword) = keyword_at(tokens, index) {
            tokens[index] = keyword;
        }
    }
}

fn keyword_at(tokens: &[Token], index: usize) -> Option<Token> {
    use Token::*;
    let Name(word) = tokens[index] else { return None };
    let near = |distance: isize| tokens.get(index.checked_add_signed(distance)?).copied();
    let is_name = |distance| matches!(near(distance), Some(Name(_)));
    let starts_case = |distance| {
        matches!(near(distance), Some(Name(name)) if name.symbol == Symbol::CASE)
            && is_name(distance + 1)
            && near(distance + 2) == Some(OpenBrace)
    };
    let continues_statement = |distance| matches!(near(distance), Some(Equals | Colon | Dot | OpenParen));

    if word.symbol == Symbol::FN {
        let has_head = matches!((near(2), near(4)), (Some(OpenParen | OpenBrace), _) | (Some(Colon), Some(OpenBrace)));
        return (near(-1) == Some(Equals) && is_name(1) && has_head).then_some(Fn);
    }
    // After any other token the grammar demands a name.
    if !matches!(near(-1), None | Some(Name(_) | OpenBrace | CloseBrace | CloseParen | BareReturn(_))) {
        return None;
    }
    match word.symbol {
        Symbol::INTERFACE if is_name(1) => Some(Interface),
        Symbol::IMPLEMENTS if is_name(1) => Some(Implements),
        Symbol::FIELD if is_name(1) => Some(Field),
        Symbol::AS if is_name(1) => Some(As),
        Symbol::ABSTRACT if near(1) == Some(Class) => Some(Abstract),
        Symbol::CASE if starts_case(0) => Some(Case),
        Symbol::RETURN if !continues_statement(1) => {
            let has_value = is_name(1) && !continues_statement(2) && !starts_case(1);
            Some(if has_value { Return(word.at) } else { BareReturn(word.at) })
        }
        _ => None,
    }
}
