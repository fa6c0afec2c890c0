//! Files as editors save them, and files that are no good.

use calligraph::oo::Source;
use calligraph::program::Program;
use calligraph::{Error, Result};

use crate::{errors, lowered};

const TEXT: &str =
    "# Größen\n=== größe # 大小\nclass Maß\nmethod Maß.größe { }\nfunc main {\n  var 量: Maß\n  s1: 量.größe()\n}\n";

fn read(name: &str, bytes: &[u8]) -> Result<Source> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    Source::read(folder.path().join(name))
}

#[test]
fn line_ends_and_encodings_change_nothing() {
    let marked = format!("\u{feff}{TEXT}");
    let variants = [
        TEXT.into(),
        TEXT.trim_end().into(),
        TEXT.replace('\n', "\r\n").into(),
        TEXT.replace('\n', "\r").into(),
        TEXT.replace(' ', "\t").into(),
        TEXT.replace('\n', "  \n  ").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        TEXT.replace("===", "\u{feff}===").into(),
        marked.into_bytes(),
    ];
    for bytes in variants {
        let source = read("sample.oo", &bytes).unwrap();
        let program = &source.programs().unwrap()[0];
        assert_eq!(program.name(), "größe");
        assert_eq!(program.method_name(program.methods()[0]), "Maß.größe");
        assert_eq!(lowered(program, program.entries()[0]).calls[0].origin.line, 7);
    }
}

#[test]
fn a_file_without_a_header_is_named_by_its_stem() {
    let source = read("my pets.v2.OO", b"# === not a header\nfunc main { }").unwrap();
    assert_eq!(source.programs().unwrap()[0].name(), "my pets.v2");
}

#[test]
fn bad_headers() {
    assert!(errors("class A\n=== p\nfunc main { }").contains("belongs to no program"));
    assert!(errors("=== # p\nfunc main { }").contains("has no name"));
    assert!(errors("=== \u{1b}[2J\nfunc main { }").contains("control character"));
}

#[test]
fn unreadable_files_are_named_with_the_cause() {
    let message = read("latin.oo", b"func main { }\n# Gr\xf6\xdfe\n").unwrap_err().to_string();
    assert!(message.ends_with("latin.oo: line 2 is not valid UTF-8; save the file as UTF-8"), "{message}");

    let unmarked: Vec<u8> = TEXT.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let wide: Vec<u8> = format!("\u{feff}{TEXT}").chars().flat_map(|it| u32::from(it).to_le_bytes()).collect();
    for bytes in [unmarked, wide] {
        assert!(read("wide.oo", &bytes).unwrap_err().to_string().contains("UTF-32 or unmarked UTF-16"));
    }

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.oo");
    assert!(matches!(Source::read(&path), Err(Error::File { file, .. }) if file.ends_with("huge.oo")));
    std::fs::File::create(&path).unwrap().set_len((256 << 20) + 1).unwrap();
    assert!(Source::read(&path).unwrap_err().to_string().contains("limit of 256 MiB"));
}

#[test]
fn mistakes_in_the_text_come_before_the_first_failure_of_the_map() {
    let fail = |text| {
        let source = Source::new("test.oo", text);
        source.map_programs(|program| Err::<(), _>(Error::Limit(program.name().to_owned()))).unwrap_err()
    };
    assert!(matches!(fail("=== a\nfunc main { }\n=== b\nfunc main { }"), Error::Limit(name) if name == "a"));
    assert!(matches!(fail("=== a\nfunc main { }\n=== b\n"), Error::Source(_)));
}
