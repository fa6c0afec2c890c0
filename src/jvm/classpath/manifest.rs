//! The main section of `META-INF/MANIFEST.MF`.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;

/// The attributes that say how to find and start a program.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Manifest {
    pub main_class: Option<String>,
    /// What Spring Boot's launcher, the `main_class`, goes on to run.
    pub start_class: Option<String>,
    /// Absolute, or relative to the jar's folder.
    pub class_path: Vec<PathBuf>,
    pub multi_release: bool,
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Self {
        let mut manifest = Self::default();
        for line in main_section(bytes) {
            let line = String::from_utf8_lossy(&line);
            let Some((name, value)) = line.split_once(':') else { continue };
            let value = value.trim();
            let class = || (!value.is_empty()).then(|| super::internal_name(value));
            match name.to_ascii_lowercase().as_str() {
                "main-class" => manifest.main_class = class(),
                "start-class" => manifest.start_class = class(),
                "class-path" => manifest.class_path = value.split_ascii_whitespace().map(url_path).collect(),
                "multi-release" => manifest.multi_release = value.eq_ignore_ascii_case("true"),
                _ => {}
            }
        }
        manifest
    }
}

/// The lines before the first blank one. They are joined as bytes, since a break may fall within a character.
fn main_section(mut bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut lines: Vec<Vec<u8>> = Vec::new();
    loop {
        let (line, rest) = bytes.split_at(memchr::memchr2(b'\r', b'\n', bytes).unwrap_or(bytes.len()));
        match (line, lines.last_mut()) {
            ([], _) => return lines,
            ([b' ', continued @ ..], Some(last)) => last.extend(continued),
            _ => lines.push(line.to_vec()),
        }
        bytes = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
    }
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
        assert_eq!(manifest.class_path, ["a b.jar", "/c.jar", "/d+e.jar"].map(PathBuf::from));
    }
}
