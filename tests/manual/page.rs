//! What can be checked in a page of the manual.

use std::fs;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::desk::Step;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Default)]
pub struct Page {
    /// Its path in the checkout.
    pub name: String,
    pub steps: Vec<Step>,
    pub links: Vec<String>,
    pub anchors: Vec<String>,
}

impl Page {
    pub fn all() -> Vec<Self> {
        let docs = fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().file_name());
        let docs = docs.map(|name| format!("docs/{}", name.display())).filter(|name| name.ends_with(".md"));
        ["README.md", "CHANGELOG.md"].map(String::from).into_iter().chain(docs).map(Self::read).collect()
    }

    fn read(name: String) -> Self {
        let source = fs::read_to_string(format!("{ROOT}/{name}")).unwrap();
        let (mut page, mut text, mut language) = (Self { name, ..Self::default() }, String::new(), String::new());
        for event in Parser::new_ext(&source, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into())
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    language = if let CodeBlockKind::Fenced(name) = kind { name.into() } else { "sh".into() };
                }
                Event::Text(part) | Event::Code(part) => text += &part,
                Event::End(TagEnd::Heading(_)) => {
                    text.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
                    page.anchors.push(text.to_lowercase().replace(' ', "-"));
                }
                Event::End(TagEnd::CodeBlock) => page.steps.extend(steps(&language, &text)),
                _ => {}
            }
        }
        page
    }
}

/// A `console` block has commands with their output. In a shell block, calligraph's commands need only succeed.
fn steps(language: &str, block: &str) -> Vec<Step> {
    match language {
        "console" => (format!("\n{block}").split("\n$ ").skip(1))
            .map(|step| step.split_once('\n').unwrap_or((step, "")))
            .map(|(line, shown)| Step { line: line.to_owned(), shown: Some(shown.to_owned()) })
            .collect(),
        // The hosts' ports may be taken; tests/live tries those commands on free ones.
        "sh" => (block.lines().filter(|line| line.starts_with("calligraph ") && !line.contains("--hosts")))
            .map(|line| Step { line: line.to_owned(), shown: None })
            .collect(),
        _ => Vec::new(),
    }
}
