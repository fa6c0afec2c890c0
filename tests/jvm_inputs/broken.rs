//! Broken inputs, and those past a limit, get a message that names the file and the cause.

use std::fs;
use std::process::Command;

use crate::scratch::{Scratch, app, app_with, class, dep};
use crate::zip::{self, file};

pub const TESTS: &[crate::Test] = crate::tests![
    absent_input,
    source_code,
    other_inputs,
    no_classes,
    no_single_entry_point,
    broken_archives,
    truncated_jar_of_jars,
    broken_entries,
    broken_classes,
    broken_dependency,
    broken_nested_library,
    huge_archive,
    huge_entries,
    deep_nesting,
    overlapping_entries,
    long_lists,
    maze_of_links,
    devices_and_pipes,
];

const MIB: u32 = 1 << 20;

fn absent_input(scratch: &Scratch) {
    scratch.run("absent.jar").refuses(&["absent.jar", "No such file"]);
    scratch.link("dangling.jar", "absent.jar");
    scratch.run("dangling.jar").refuses(&["dangling.jar", "No such file"]);
    scratch.run("--main app.Absent").refuses(&["app.Absent", "input"]);
}

fn source_code(scratch: &Scratch) {
    for (extension, compiler) in [("java", "javac"), ("KT", "kotlinc"), ("scala", "scalac"), ("groovy", "groovyc")] {
        let file = format!("{extension}/Main.{extension}");
        scratch.write(&file, "class Main {}");
        scratch.run(&format!("--jdk absent {file}")).refuses(&[&file, compiler]);
        scratch.run(extension).refuses(&[extension, compiler]);
    }
}

fn other_inputs(scratch: &Scratch) {
    scratch.write("classes.dex", "dex\n035\0");
    for name in ["app.apk", "app.bin"] {
        scratch.jar(name, vec![file("classes.dex", "dex\n035\0")]);
    }
    for name in ["classes.dex", "app.apk", "app.bin"] {
        scratch.run(name).refuses(&[name, "Android", "built from"]);
    }
    scratch.write("lab/one/pets.oo", "func main { }");
    scratch.run("--jdk absent lab").refuses(&["lab/one/*.oo"]);
    scratch.write("app.tar.gz", [0x1f, 0x8b, 8, 0, 0]);
    scratch.run("app.tar.gz").refuses(&["app.tar.gz", "unpack it"]);
    scratch.write("pom.xml", "<project/>");
    scratch.run("pom.xml").refuses(&["pom.xml", "build the project"]);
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

/// What is left ends in a whole jar, which must not pass for the input.
fn truncated_jar_of_jars(scratch: &Scratch) {
    let jar = zip::stored(&[vec![file("BOOT-INF/lib/dep.jar", zip::deflated(&dep(1)))], app_with("")].concat());
    scratch.write("app.jar", &jar[..jar.len() - 500]);
    scratch.run("app.jar").refuses(&["app.jar", "truncated"]);
    scratch.write("app", [b"#!/bin/sh\n", &jar[..40]].concat());
    scratch.run("app").refuses(&["app", "truncated"]);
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
        ("META-INF/MANIFEST.MF", 1, 65, "limit of 64 MiB"),
        ("module-info.class", 1, 65, "limit of 64 MiB"),
        ("data/#", 17, 512, "limit of 8192 MiB"),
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

fn overlapping_entries(scratch: &Scratch) {
    let jar = zip::stored(&[file("a.txt", "x".repeat(20_000))]);
    let [record, end] = [b"PK\x01\x02", b"PK\x05\x06"].map(|magic| memchr::memmem::rfind(&jar, magic).unwrap());
    let mut last = jar[end..].to_vec();
    last[8..12].copy_from_slice(&[100, 0, 100, 0]);
    last[12..16].copy_from_slice(&(100 * (end - record) as u32).to_le_bytes());
    scratch.write("bomb.jar", [&jar[..record], &jar[record..end].repeat(100), &last].concat());
    scratch.run("bomb.jar").refuses(&["bomb.jar", "overlap"]);
}

fn long_lists(scratch: &Scratch) {
    let providers: String = (0..10_000).map(|number| format!("p{number}\n")).collect();
    let lists = [
        zip::manifest(&format!("Class-Path: {}", "a ".repeat(5 << 20))),
        file("META-INF/services/a.B", "a\n".repeat(5 << 20)),
        file(&format!("META-INF/services/{}", "a".repeat(1000)), providers),
    ];
    for list in lists {
        scratch.write("app.jar", zip::stored(&[app(), vec![list]].concat()));
        scratch.run("app.jar").refuses(&["app.jar!/META-INF/", "limit of 8 MiB"]);
    }
}

fn maze_of_links(scratch: &Scratch) {
    for (level, name) in (0..16).flat_map(|level| ["a", "b"].map(|name| (level, name))) {
        scratch.link(&format!("{level}/{name}"), format!("../{}", level + 1));
    }
    scratch.run("0").refuses(&["links to folders", "limit of 10000"]);
}

fn devices_and_pipes(scratch: &Scratch) {
    scratch.link("zero.jar", "/dev/zero");
    scratch.link("zero/Zero.class", "/dev/zero");
    scratch.link("gone/Gone.class", "nowhere");
    scratch.link("lib/gone.jar", "nowhere");
    assert!(
        Command::new("mkfifo")
            .args(["pipe.jar", "pipe/Pipe.class"].map(|it| scratch.path(it)))
            .status()
            .unwrap()
            .success()
    );
    for input in ["zero.jar", "zero", "zero/Zero.class", "pipe.jar", "pipe", "pipe/Pipe.class"] {
        scratch.run(input).refuses(&[input, "not a regular file"]);
    }
    scratch.run("gone").refuses(&["Gone.class", "No such file"]);
    scratch.run("lib/*").refuses(&["gone.jar", "No such file"]);
}
