//! Mistakes in source text, and how they are shown.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use crate::text::{did_you_mean, is_unprintable};

/// How many errors a report shows.
pub const MAX_ERRORS: usize = 20;

/// How many characters of a line are quoted on each side of a mistake.
const CONTEXT: usize = 60;

/// How many characters of a message are shown; it may quote a huge name.
const MAX_MESSAGE: usize = 300;

#[derive(Debug)]
pub struct Diagnostic {
    span: Range<u32>,
    message: String,
    help: Option<String>,
}

impl Diagnostic {
    pub fn new(span: Range<u32>, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    pub fn start(&self) -> usize {
        self.span.start as usize
    }

    /// Adds the likely fix, if there is one.
    pub fn help(self, help: Option<impl Into<String>>) -> Self {
        Self { help: help.map(Into::into), ..self }
    }

    /// Renders a mistake in the program that starts at `base` of the file's `text`.
    pub fn render(&self, file: &str, text: &str, base: usize) -> String {
        let (start, end) = (base + self.span.start as usize, base + self.span.end as usize);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[end..].find(['\r', '\n']).map_or(text.len(), |length| end + length);
        let line = 1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..start]).count();
        let before = &text[line_start..start];
        let column = 1 + before.chars().count();

        let cut = before.char_indices().nth_back(CONTEXT);
        let before = match cut {
            Some((cut, _)) => format!("...{}", printable(&before[cut..], usize::MAX)),
            None => printable(before, usize::MAX),
        };
        let culprit = printable(&text[start..end], CONTEXT);
        let quoted = format!("{before}{culprit}{}", printable(&text[end..line_end], CONTEXT));
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + culprit.len());
        let (file, snippet) = (printable(file, usize::MAX), Snippet::source(quoted).line_start(line).annotation(mark));
        let title = Level::ERROR.primary_title(printable(&self.message, MAX_MESSAGE));
        // The renderer counts columns in the quotation, which is wrong once its start is cut.
        let report = match cut {
            Some(_) => title.element(Origin::path(file).line(line).char_column(column)).element(snippet),
            None => title.element(snippet.path(file)),
        };
        let report = report.elements(self.help.iter().map(|help| Level::HELP.message(printable(help, MAX_MESSAGE))));
        Renderer::plain().term_width(4 * CONTEXT).render(&[report])
    }
}

/// At most `limit` characters of `text`, without those that a terminal would obey.
fn printable(text: &str, limit: usize) -> String {
    let mut characters = text.chars();
    let mut shown: String =
        characters.by_ref().take(limit).map(|c| if is_unsafe(c) { '\u{fffd}' } else { c }).collect();
    if characters.next().is_some() {
        shown.push_str("...");
    }
    shown
}

/// A tab is part of a program's layout.
pub fn is_unsafe(character: char) -> bool {
    character != '\t' && is_unprintable(character)
}

/// The mistakes in one program: one more than is shown, so that a report can tell it is cut short.
#[derive(Debug, Default)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.0.len() > MAX_ERRORS
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        let is_repeat = |old: &Diagnostic| old.span == diagnostic.span && old.message == diagnostic.message;
        if !self.is_full() && !self.0.iter().any(is_repeat) {
            self.0.push(diagnostic);
        }
    }

    /// Reports a syntax error, unless the line of `at` has one already: the second mostly follows from the first.
    pub fn report_once_a_line(&mut self, text: &str, at: usize, diagnostic: Diagnostic) {
        let shares_line = |old: &Diagnostic| {
            let old = old.start();
            // Bounded, so that a file of one huge line reaches the cap on errors and ends.
            at.abs_diff(old) <= 4 * CONTEXT && !text[at.min(old)..at.max(old)].contains('\n')
        };
        if !self.0.iter().any(shares_line) {
            self.report(diagnostic);
        }
    }

    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.0.sort_by_key(Diagnostic::start);
        self.0
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

/// "did you mean ...?", if `word` looks like a misspelling of a candidate.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let length = word.chars().count();
    if length > CONTEXT {
        return None;
    }
    did_you_mean(word, (length + 1) / 3, candidates.into_iter().filter(|&candidate| candidate != word))
}
