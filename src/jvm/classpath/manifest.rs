//! The main section of `META-INF/MANIFEST.MF`.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;

/// The attributes that say how to find and start a program.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Manifest {
    pub main_class: Option<String>,
    /// What Spring Boot's launcher, the `main_class`, goes on to run.
    pub start_class: Option<String>,
    /// Each agent's class, and the name of the method that the JVM calls in it.
    pub agents: Vec<(String, &'static str)>,
    /// URLs, with spaces between them.
    pub class_path: String,
    pub multi_release: bool,
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Self {
        let mut manifest = Self::default();
        for line in main_section(bytes) {
            let line = encoding_rs::UTF_8.decode_with_bom_removal(&line).0;
            let Some((name, value)) = line.split_once(':') else { continue };
            let value = value.trim();
            let class = || (!value.is_empty()).then(|| super::internal_name(value));
            match name.to_ascii_lowercase().as_str() {
                "main-class" => manifest.main_class = class(),
                "start-class" => manifest.start_class = class(),
                "premain-class" => manifest.agents.extend(class().map(|class| (class, "premain"))),
                "agent-class" | "launcher-agent-class" => {
                    manifest.agents.extend(class().map(|class| (class, "agentmain")))
                }
                "class-path" => manifest.class_path = value.to_owned(),
                "multi-release" => manifest.multi_release = value.eq_ignore_ascii_case("true"),
                _ => {}
            }
        }
        manifest
    }

    /// What the `Class-Path` names: absolute, or relative to the jar's folder.
    pub fn paths(&self) -> impl DoubleEndedIterator<Item = PathBuf> {
        self.class_path.split_ascii_whitespace().map(url_path)
    }
}

/// The lines before the first blank one. They are joined as bytes, since a break may fall within a character.
fn main_section(mut bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let lines = std::iter::from_fn(move || {
        let (line, rest) = bytes.split_at(memchr::memchr2(b'\r', b'\n', bytes).unwrap_or(bytes.len()));
        bytes = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        (!line.is_empty()).then_some(line)
    });
    let mut lines = lines.fuse().peekable();
    std::iter::from_fn(move || {
        let mut line = lines.next()?.to_vec();
        while let Some(continued) = lines.next_if(|next| next.starts_with(b" ")) {
            line.extend(&continued[1..]);
        }
        Some(line)
    })
}

fn url_path(url: &str) -> PathBuf {
    let path = ["file://localhost", "file://", "file:"].iter().find_map(|scheme| url.strip_prefix(scheme));
    percent_decode_str(path.unwrap_or(url)).decode_utf8_lossy().into_owned().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_continue_even_within_a_character() {
        for newline in ["\n", "\r\n", "\r"] {
            let text = [b"main-CLASS: a.Caf\xC3", newline.as_bytes(), b" \xA9", newline.as_bytes()].concat();
            assert_eq!(Manifest::parse(&text).main_class.as_deref(), Some("a/Café"));
        }
    }

    #[test]
    fn later_sections_describe_entries_and_not_the_jar() {
        assert_eq!(Manifest::parse(b"Created-By: x\r\n\r\nName: a\r\nMain-Class: B\r\n"), Manifest::default());
    }

    #[test]
    fn class_path_entries_are_urls() {
        let manifest = Manifest::parse(b"Class-Path: a%20b.jar  file:/c.jar file:///d+e.jar\n");
        assert_eq!(manifest.paths().collect::<Vec<_>>(), ["a b.jar", "/c.jar", "/d+e.jar"].map(PathBuf::from));
    }
}
