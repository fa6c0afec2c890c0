//! Which copy of a class is read, and whose it is.

use calligraph::jvm::classpath::{ClassPath, Locations};

use crate::class_writer::{ClassWriter, RETURN};
use crate::scratch::{MAIN, Scratch, app_with, class, dep};
use crate::zip::{file, manifest};

pub const TESTS: &[crate::Test] = crate::tests![
    first_copy_wins,
    dependencies_are_not_shown,
    jdk_wins,
    wildcard,
    absent_class_path_entry,
    manifest_class_path_forms,
    manifest_class_path_comes_before_the_next_jar,
    manifest_class_path_with_useless_entries,
    manifest_class_path_of_a_linked_jar,
    own_folder_on_the_manifest_class_path,
    input_named_by_a_manifest_stays_an_input,
    main_class_on_the_class_path,
    services_and_resources,
    agents,
];

/// `app.jar` with these attributes, and the variants `1.jar` and `2.jar` of its dependency.
fn lay_out(scratch: &Scratch, attributes: &str) {
    scratch.jar("app.jar", app_with(attributes));
    scratch.jar("1.jar", dep(1));
    scratch.jar("2.jar", dep(2));
}

fn first_copy_wins(scratch: &Scratch) {
    lay_out(scratch, "");
    scratch.run("--all --classpath 1.jar:2.jar app.jar").uses_variant(1);
    scratch.run("--all --classpath 2.jar:1.jar app.jar").uses_variant(2);
    scratch.run("--all --classpath 1.jar app.jar 2.jar").uses_variant(2);
}

fn dependencies_are_not_shown(scratch: &Scratch) {
    lay_out(scratch, "");
    scratch.run("--classpath 1.jar app.jar").lists(MAIN).omits("dep/Dep.variant");
}

fn jdk_wins(scratch: &Scratch) {
    scratch.jar("app.jar", [app_with(""), dep(1), vec![file("java/lang/Object.class", "never read")]].concat());
    scratch.run("--all app.jar").uses_variant(1).lists("java/lang/Object.<init>");
}

fn wildcard(scratch: &Scratch) {
    scratch.jar("app.jar", app_with(""));
    scratch.jar("lib/a.zip", dep(1));
    scratch.jar("lib/a/deeper.jar", dep(2));
    scratch.jar("lib/b.JAR", dep(3));
    scratch.jar("lib/c.jar", dep(4));
    scratch.write("lib/._b.jar", "what macOS leaves");
    for jars in ["lib/*", "lib/*.jar", "lib"] {
        scratch.run(&format!("--all --classpath {jars} app.jar")).uses_variant(3);
    }
    scratch.folder("lib", vec![class("app/Main")]);
    scratch.run("--all --classpath lib app.jar").omits("dep/Dep.variant");
}

fn absent_class_path_entry(scratch: &Scratch) {
    lay_out(scratch, "");
    scratch.run("--all --classpath typo.jar:1.jar app.jar").uses_variant(1).says("typo.jar");
}

fn manifest_class_path_forms(scratch: &Scratch) {
    scratch.jar("my lib/dep.jar", dep(1));
    scratch.folder("bin/classes", dep(1));
    let absolute = scratch.path("my%20lib/dep.jar").display().to_string();
    for entry in ["../my%20lib/dep.jar", "../my%20\n lib/dep.jar", "classes/", &absolute, &format!("file:{absolute}")] {
        scratch.jar("bin/app.jar", app_with(&format!("Class-Path: {entry}")));
        scratch.run("--all bin/app.jar").uses_variant(1);
    }
}

fn manifest_class_path_comes_before_the_next_jar(scratch: &Scratch) {
    lay_out(scratch, "Class-Path: lib/between.jar 1.jar");
    scratch.jar("lib/between.jar", vec![manifest("Class-Path: 3.jar")]);
    scratch.jar("lib/3.jar", dep(3));
    scratch.run("--all app.jar 2.jar").uses_variant(3);
}

fn manifest_class_path_with_useless_entries(scratch: &Scratch) {
    lay_out(scratch, "Class-Path: absent.jar app.jar  cycle.jar notes.txt empty.jar 2.jar");
    scratch.jar("cycle.jar", vec![manifest("Class-Path: ./app.jar cycle.jar")]);
    scratch.jar("empty.jar", vec![manifest("Class-Path: ")]);
    scratch.write("notes.txt", "no jar");
    scratch.run("--all app.jar").uses_variant(2);
}

fn manifest_class_path_of_a_linked_jar(scratch: &Scratch) {
    lay_out(scratch, "Class-Path: 1.jar");
    scratch.link("links/app.jar", "../app.jar");
    scratch.jar("links/1.jar", dep(3));
    scratch.run("--all links/app.jar").uses_variant(1);
}

fn own_folder_on_the_manifest_class_path(scratch: &Scratch) {
    lay_out(scratch, "Class-Path: .");
    scratch.folder("unrelated", dep(1));
    scratch.write(".cache/Broken.class", "");
    scratch.run("--all app.jar").lists(MAIN).omits("dep/Dep.variant");
    scratch.folder(".", dep(2));
    scratch.run("--all app.jar").uses_variant(2);
}

fn input_named_by_a_manifest_stays_an_input(scratch: &Scratch) {
    lay_out(scratch, "Class-Path: 1.jar");
    scratch.link("alias.jar", "1.jar");
    scratch.run("app.jar").omits("dep/Dep.variant");
    scratch.run("app.jar alias.jar").uses_variant(1);
}

fn main_class_on_the_class_path(scratch: &Scratch) {
    lay_out(scratch, "");
    scratch.run("--main app.Main --classpath 1.jar:app.jar").lists(MAIN).omits("dep/Dep.variant");
}

fn services_and_resources(scratch: &Scratch) {
    let services = |text| vec![file("META-INF/services/java.lang.Runnable", text)];
    scratch.jar("app.jar", [app_with(""), dep(1), vec![class("module-info")], services("a.B # why\r\n\r\n")].concat());
    scratch.jar("more.jar", services("#c.D\n\te.F\na.B"));
    let inputs = vec![scratch.path("app.jar"), scratch.path("more.jar")];
    let path =
        ClassPath::open(&Locations { inputs, jdk: Some(scratch.jdk.home.clone()), ..Locations::default() }).unwrap();

    assert_eq!(path.services()["java/lang/Runnable"], ["app/Main$Provider", "a/B", "e/F"]);
    assert!(path.services()["java/nio/file/spi/FileSystemProvider"].iter().any(|name| name.contains("Zip")));
    assert_eq!(path.resources().iter().filter(|resource| resource.name().ends_with(".Runnable")).count(), 2);
    let is_exported = |name| path.class_files().iter().find(|class| class.name() == name).unwrap().is_exported();
    let classes = ["app/Main", "dep/Dep", "java/lang/Object", "jdk/internal/misc/Unsafe"];
    assert_eq!(classes.map(is_exported), [true, false, true, false]);
    assert_eq!(path.release(), scratch.jdk.release);
}

fn agents(scratch: &Scratch) {
    let mut agent = ClassWriter::new("Agent", "java/lang/Object");
    agent.function("premain:(Ljava/lang/String;)V", &[RETURN]);
    agent.function("agentmain:(Ljava/lang/String;Ljava/lang/instrument/Instrumentation;)V", &[RETURN]);
    let agent = vec![file("Agent.class", agent.finish())];
    scratch.jar("app.jar", [app_with("Launcher-Agent-Class: Agent"), agent.clone()].concat());
    scratch.run("app.jar").lists(MAIN).lists("Agent.agentmain").omits("Agent.premain");
    scratch.jar("agent.jar", [vec![manifest("Premain-Class: Agent")], agent].concat());
    scratch.run("agent.jar").lists("Agent.premain").omits("Agent.agentmain");
}
