//! Broken inputs, and those past a limit, get a message that names the file and the cause.

use std::fs;

use crate::scratch::{Scratch, app, app_with, class, dep};
use crate::zip::{self, file};

pub const TESTS: &[crate::Test] = crate::tests![
    absent_input,
    source_code,
    no_classes,
    no_single_entry_point,
    broken_archives,
    broken_entries,
    broken_classes,
    broken_dependency,
    broken_nested_library,
    huge_archive,
    huge_entries,
    deep_nesting,
];

const MIB: u32 = 1 << 20;

fn absent_input(scratch: &Scratch) {
    scratch.run("absent.jar").refuses(&["absent.jar", "No such file"]);
    scratch.link("dangling.jar", "absent.jar");
    scratch.run("dangling.jar").refuses(&["dangling.jar", "No such file"]);
    scratch.run("--main app.Absent").refuses(&["app.Absent", "input"]);
}

fn source_code(scratch: &Scratch) {
    scratch.write("src/Main.java", "class Main {}");
    scratch.run("src/Main.java").refuses(&["src/Main.java", "javac"]);
    scratch.run("src").refuses(&["src", "javac"]);
}

fn no_classes(scratch: &Scratch) {
    scratch.jar("lib/empty.jar", Vec::new());
    scratch.run("lib/empty.jar").refuses(&["lib/empty.jar", "no class files"]);
    scratch.run("lib").refuses(&["lib", "give the jars"]);
}

fn no_single_entry_point(scratch: &Scratch) {
    scratch.jar("none.jar", vec![class("app/Main$Provider")]);
    scratch.run("none.jar").refuses(&["--library"]);
    scratch.jar("two.jar", [app(), dep(1)].concat());
    scratch.run("two.jar").refuses(&["--main", "app.Main", "dep.Dep"]);
    scratch.run("--main app.Absent two.jar").refuses(&["app.Absent"]);
}

fn broken_archives(scratch: &Scratch) {
    let jar = zip::deflated(&app());
    let mut bad_directory = jar.clone();
    bad_directory[memchr::memmem::rfind(&jar, b"PK\x01\x02").unwrap()] = 0;
    let cases: [(&[u8], _); 5] = [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a jar"),
        (&jar[..jar.len() / 2], "truncated"),
        (&bad_directory, "corrupt"),
        (b"JM\x01\x00PK\x03\x04", "truncated"),
    ];
    for (content, cause) in cases {
        scratch.write("app.jar", content);
        scratch.run("app.jar").refuses(&["app.jar", cause]);
    }
}

fn broken_entries(scratch: &Scratch) {
    let cases: [(_, &[u8], _); 5] = [
        (zip::CHECKSUM, &[1, 2, 3, 4], "checksum"),
        (zip::INFLATED_SIZE, &[9, 0], "inflate"),
        (zip::INFLATED_SIZE, &[0, 99], "inflate"),
        (zip::METHOD, &[12], "method"),
        (zip::HEADER_OFFSET, &[7], "corrupt"),
    ];
    for (field, value, cause) in cases {
        scratch.write("app.jar", zip::forged(zip::deflated(&app()), field, value));
        scratch.run("app.jar").refuses(&["app.jar!/app/Main.class", cause]);
    }
}

/// Even a class that nothing uses.
fn broken_classes(scratch: &Scratch) {
    let (_, sound) = class("app/Main");
    let mut bad_constant = sound.clone();
    bad_constant[10] = 99;
    let cases: [(&[u8], _); 4] = [
        (b"", "empty"),
        (b"text", "not a class"),
        (&sound[..sound.len() - 5], "truncated"),
        (&bad_constant, "corrupt"),
    ];
    for (content, cause) in cases {
        scratch.jar("app.jar", [app_with(""), vec![file("app/Unused.class", content)]].concat());
        scratch.run("app.jar").refuses(&["app.jar!/app/Unused.class", cause]);
        scratch.write("Lone.class", content);
        scratch.run("Lone.class").refuses(&["Lone.class", cause]);
    }
    scratch.jar("app.jar", [app_with(""), vec![file("module-info.class", &sound[..20])]].concat());
    scratch.run("app.jar").refuses(&["app.jar!/module-info.class", "corrupt"]);
}

fn broken_dependency(scratch: &Scratch) {
    scratch.write("dep.jar", "PK");
    scratch.jar("app.jar", app_with(""));
    scratch.run("--classpath dep.jar app.jar").refuses(&["dep.jar", "truncated"]);
    scratch.jar("app.jar", app_with("Class-Path: dep.jar"));
    scratch.run("app.jar").refuses(&["dep.jar", "truncated"]);
}

fn broken_nested_library(scratch: &Scratch) {
    let library = zip::deflated(&[file("dep/Dep.class", "text")]);
    scratch.jar("app.war", [app_with(""), vec![file("WEB-INF/lib/dep.jar", library)]].concat());
    scratch.run("app.war").refuses(&["app.war!/WEB-INF/lib/dep.jar!/dep/Dep.class", "not a class"]);
}

fn huge_archive(scratch: &Scratch) {
    // The file is sparse, and takes no room.
    fs::File::create(scratch.path("huge.jar")).unwrap().set_len(4097 * u64::from(MIB)).unwrap();
    scratch.run("huge.jar").refuses(&["huge.jar", "limit of 4096 MiB"]);
}

/// The sizes are only claimed, so to inflate anything first would give another message.
fn huge_entries(scratch: &Scratch) {
    let cases = [
        ("C#.class", 1, 65, "limit of 64 MiB"),
        ("C#.class", 33, 64, "limit of 2048 MiB"),
        ("META-INF/MANIFEST.MF", 1, 513, "limit of 512 MiB"),
        ("META-INF/services/#", 17, 512, "limit of 8192 MiB"),
        ("WEB-INF/lib/#.jar", 1, 513, "limit of 512 MiB"),
        ("WEB-INF/lib/#.jar", 5, 512, "limit of 2048 MiB"),
    ];
    for (name, count, size, cause) in cases {
        let files: Vec<_> = (0..count).map(|number| file(&name.replace('#', &number.to_string()), "small")).collect();
        scratch.write("bomb.jar", zip::forged(zip::deflated(&files), zip::INFLATED_SIZE, &(size * MIB).to_le_bytes()));
        scratch.run("bomb.jar").refuses(&["bomb.jar", cause]);
    }
}

fn deep_nesting(scratch: &Scratch) {
    let nested = |depth| (0..depth).fold(dep(1), |inner, _| vec![file("WEB-INF/lib/in.jar", zip::deflated(&inner))]);
    scratch.jar("app.war", [app_with(""), nested(4)].concat());
    scratch.run("--all app.war").uses_variant(1);
    scratch.jar("app.war", [app_with(""), nested(5)].concat());
    scratch.run("app.war").refuses(&["app.war", "nested", "limit of 4"]);
}
