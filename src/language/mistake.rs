//! Mistakes in rule files, shown at their own file and line.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use itertools::Itertools;

use crate::text::did_you_mean;

pub struct SourceFile {
    pub path: String,
    pub text: String,
}

#[derive(Clone)]
pub struct Location {
    pub file: Arc<SourceFile>,
    pub bytes: Range<usize>,
}

impl Location {
    pub fn start_of(file: &Arc<SourceFile>) -> Self {
        Self { file: file.clone(), bytes: 0..0 }
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> u32 {
        self.file.text[..self.bytes.start].matches('\n').count() as u32 + 1
    }

    pub fn text(&self) -> &str {
        &self.file.text[self.bytes.clone()]
    }

    pub fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake { at: self.clone(), message: message.into() }
    }
}

pub struct Mistake {
    at: Location,
    message: String,
}

impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Location { file, bytes } = &self.at;
        let snippet =
            Snippet::source(&file.text).path(&file.path).annotation(AnnotationKind::Primary.span(bytes.clone()));
        out.write_str(&Renderer::plain().render(&[Level::ERROR.primary_title(&self.message).element(snippet)]))
    }
}

/// Each once: a mistake in a shared group is found once for each time that it is included.
pub fn report(mistakes: &[Mistake]) -> String {
    mistakes.iter().map(Mistake::to_string).unique().join("\n\n")
}

/// Says that there is no `what` called `name`, and suggests the nearest of `known`.
pub fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let hint = did_you_mean(name, name.len().div_ceil(3), known).map(|hint| format!("; {hint}"));
    format!("there is no {what} `{name}`{}", hint.unwrap_or_default())
}
