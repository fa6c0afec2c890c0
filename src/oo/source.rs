//! A `.oo` file: its text, and the programs in it.

use std::path::Path;

use memchr::{memchr_iter, memmem};
use rayon::prelude::*;

use super::check::{check, check_leniently};
use super::checked::OoProgram;
use super::diagnostic::{Diagnostic, Diagnostics, MAX_ERRORS, is_unsafe};
use super::syntax::parser::parse;
use crate::program::Origin;
use crate::text::{self, MAX_MEBIBYTES};
use crate::{Error, Result};

const HEADER: &str = "===";

/// The text of one `.oo` file, which holds one program or several.
#[derive(Debug, Clone)]
pub struct Source {
    name: String,
    text: String,
}

/// The text of one program.
struct Section<'s> {
    name: &'s str,
    text: &'s str,
    start: Origin,
    /// What is wrong with the header.
    flaw: Option<&'static str>,
}

impl Source {
    /// Reads the file at `path`, or standard input for `-`: UTF-8, or UTF-16 with a byte-order mark.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let name = if path == Path::new("-") { "stdin".to_owned() } else { path.display().to_string() };
        let text = text::read(path, MAX_MEBIBYTES).map_err(|cause| Error::file(&name, cause))?;
        Ok(Self::new(name, text))
    }

    /// A file that is already in memory. Errors cite `name`, and its stem names a program that has no header.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        // Files that are joined with `cat` keep their byte-order marks.
        if memmem::find(text.as_bytes(), "\u{feff}".as_bytes()).is_some() {
            text = text.replace('\u{feff}', "");
        }
        // The lexer takes `\r\n` as it is, which saves a copy of a large file.
        let lone_returns: Vec<_> =
            memchr_iter(b'\r', text.as_bytes()).filter(|at| text.as_bytes().get(at + 1) != Some(&b'\n')).collect();
        for at in lone_returns {
            text.replace_range(at..=at, "\n");
        }
        Self { name: name.into(), text }
    }

    /// The name that errors cite.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text that [`Origin::offset`] counts in.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Parses and checks every program.
    pub fn programs(&self) -> Result<Vec<OoProgram<'_>>> {
        self.for_each(false, Ok)
    }

    /// The same for programs in mid-edit: those that are inconsistent keep their mistakes.
    pub(crate) fn programs_in_mid_edit(&self) -> Result<Vec<OoProgram<'_>>> {
        self.for_each(true, Ok)
    }

    /// Parses, checks and maps the programs in parallel, keeping only the results, in order.
    ///
    /// Mistakes in the text of all programs are reported together, and take precedence over the
    /// first error that `map` returns.
    pub fn map_programs<T: Send>(&self, map: impl Fn(&OoProgram<'_>) -> Result<T> + Sync) -> Result<Vec<T>> {
        self.for_each(false, |program| map(&program))
    }

    fn for_each<'s, T: Send>(
        &'s self,
        is_lenient: bool,
        map: impl Fn(OoProgram<'s>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        if self.text.len() > MAX_MEBIBYTES << 20 {
            return Err(Error::file(&self.name, text::too_large(MAX_MEBIBYTES)));
        }
        let sections = self.sections();
        let process = |section: &Section<'s>| {
            let mut program = section.compile(is_lenient)?;
            program.layout.file = &self.name;
            Ok(map(program))
        };
        let outcomes: Vec<Result<_, Diagnostics>> = match sections.as_slice() {
            [only] => vec![process(only)],
            _ => sections.par_iter().map(process).collect(),
        };
        let mut results = Vec::with_capacity(outcomes.len());
        let mut mistakes = Vec::new();
        for (section, outcome) in sections.iter().zip(outcomes) {
            match outcome {
                Ok(result) => results.push(result),
                Err(errors) => mistakes.extend(errors.into_sorted().into_iter().map(|error| (section, error))),
            }
        }
        if mistakes.is_empty() {
            return results.into_iter().collect();
        }
        let mut report: Vec<_> = (mistakes.iter().take(MAX_ERRORS))
            .map(|(section, error)| error.render(&self.name, &self.text, section.start.offset as usize))
            .collect();
        if mistakes.len() > MAX_ERRORS {
            report.push(format!("only the first {MAX_ERRORS} errors are shown"));
        }
        Err(Error::Source(report.join("\n\n")))
    }

    /// Splits the text at its headers. A sound program's section starts at the end of its header's line.
    fn sections(&self) -> Vec<Section<'_>> {
        let text = self.text.as_str();
        let mut headers = memmem::find_iter(text.as_bytes(), HEADER)
            .filter(|&at| matches!(text[..at].trim_end_matches([' ', '\t']).bytes().next_back(), None | Some(b'\n')))
            .peekable();
        let mut cursor = Origin { line: 1, offset: 0 };
        let mut section = |name, start: usize, end: usize, flaw| {
            cursor.line += memchr_iter(b'\n', &text.as_bytes()[cursor.offset as usize..start]).count() as u32;
            cursor.offset = start as u32;
            Section { name, text: &text[start..end], start: cursor, flaw }
        };
        let Some(&first) = headers.peek() else {
            let stem = Path::new(&self.name).file_stem().and_then(|stem| stem.to_str());
            return vec![section(stem.unwrap_or(&self.name), 0, text.len(), None)];
        };
        let mut sections = Vec::new();
        if text[..first].lines().any(|line| !uncommented(line).is_empty()) {
            let flaw = "the text above this header belongs to no program; give it a header too";
            sections.push(section("", first, first, Some(flaw)));
        }
        while let Some(header) = headers.next() {
            let line_end = text[header..].find('\n').map_or(text.len(), |length| header + length);
            let name = uncommented(&text[header + HEADER.len()..line_end]);
            sections.push(if name.is_empty() {
                section(name, header, header, Some("this header has no name; write `=== name`"))
            } else if name.contains(is_unsafe) {
                section(name, header, header, Some("this program's name holds a control character"))
            } else {
                section(name, line_end, headers.peek().copied().unwrap_or(text.len()), None)
            });
        }
        sections
    }
}

impl<'s> Section<'s> {
    fn compile(&self, is_lenient: bool) -> Result<OoProgram<'s>, Diagnostics> {
        match self.flaw {
            Some(flaw) => Err(Diagnostic::new(0..HEADER.len() as u32, flaw).into()),
            None if is_lenient => check_leniently(self.name, parse(self.text)?, self.start),
            None => check(self.name, &parse(self.text)?, self.start),
        }
    }
}

fn uncommented(line: &str) -> &str {
    text::uncommented(line).trim()
}
