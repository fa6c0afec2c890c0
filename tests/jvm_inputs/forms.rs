//! The forms in which an application comes.

use crate::scratch::{MAIN, Run, Scratch, app, app_with, class, dep};
use crate::zip::{self, File, file, manifest, under};

pub const TESTS: &[crate::Test] = crate::tests![
    folder,
    folder_above_the_package_root,
    folder_with_links,
    class_files,
    ordinary_jars,
    odd_file_names,
    marked_manifest,
    signed_jar,
    jar_with_macos_metadata,
    multi_release_jar,
    versions_of_an_ordinary_jar,
    war,
    spring_boot_jar,
    enterprise_and_android_archives,
    modular_jar,
    jmod_file,
];

/// The application and its dependency in one, so that both are shown.
fn whole() -> Vec<File> {
    [app_with(""), dep(1)].concat()
}

fn folder(scratch: &Scratch) {
    scratch.folder("classes", [app(), dep(1)].concat());
    scratch.run("--main app.Main classes").uses_variant(1);
}

fn folder_above_the_package_root(scratch: &Scratch) {
    scratch.folder("build/java/main", [app(), dep(1)].concat());
    scratch.run("--main app.Main build").uses_variant(1);
    // A class that is where it belongs wins, as it is the one that the JVM can load.
    scratch.jar("dep.jar", dep(2));
    scratch.run("--main app.Main build dep.jar").uses_variant(2);
}

fn folder_with_links(scratch: &Scratch) {
    scratch.folder("classes", app());
    scratch.folder("elsewhere", dep(1));
    scratch.link("classes/dep", "../elsewhere/dep");
    scratch.link("classes/app/loop", "..");
    scratch.link("classes/dangling", "nowhere");
    scratch.run("--main app.Main classes").uses_variant(1);
}

fn class_files(scratch: &Scratch) {
    scratch.folder(".", app());
    scratch.write("Renamed.CLASS", &dep(1)[0].1);
    scratch.jar("dep.jar", dep(2));
    scratch.run("--main app.Main app/Main.class Renamed.CLASS dep.jar").uses_variant(1).lists("app/Main$Provider.run");
}

fn ordinary_jars(scratch: &Scratch) {
    let padding = (0..=u16::MAX).map(|number| file(&format!("padding/{number}"), ""));
    scratch.write("deflated.jar", zip::deflated(&whole()));
    scratch.write("stored.jar", zip::stored(&whole()));
    scratch.write("zip64.jar", zip::stored(&padding.chain(whole()).collect::<Vec<_>>()));
    scratch.write("script.jar", [b"#!/bin/sh\nexec java -jar \"$0\"\n", &zip::deflated(&whole())[..]].concat());
    scratch.write("script64.jar", [b"#!/bin/sh\n", &std::fs::read(scratch.path("zip64.jar")).unwrap()[..]].concat());
    for jar in ["deflated.jar", "stored.jar", "zip64.jar", "script.jar", "script64.jar"] {
        scratch.run(jar).uses_variant(1);
    }
}

fn odd_file_names(scratch: &Scratch) {
    for name in ["APP.JAR", "my café/an app.jar", "app.zip", "plugin.hpi"] {
        scratch.jar(name, whole());
        Run::of(scratch.command("").arg(name)).uses_variant(1);
    }
    scratch.write("tool", [b"#!/bin/sh\nexec java -jar \"$0\"\n", &zip::deflated(&whole())[..]].concat());
    scratch.link("link", "tool");
    scratch.link("lib/link.jar", "../tool");
    scratch.run("lib/*").uses_variant(1);
    scratch.run("link").uses_variant(1);
    scratch.write("Dep.class.orig", &dep(1)[0].1);
    scratch.run("Dep.class.orig").lists("dep/Dep.main");
}

fn marked_manifest(scratch: &Scratch) {
    scratch
        .jar("app.jar", [vec![file("META-INF/MANIFEST.MF", "\u{feff}Main-Class: app.Main")], app(), dep(1)].concat());
    scratch.run("app.jar").uses_variant(1);
}

fn signed_jar(scratch: &Scratch) {
    scratch.jar("app.jar", whole());
    scratch.tool("keytool -genkeypair -keyalg EC -alias test -dname CN=test -keystore keys -storepass throwaway");
    scratch.tool("jarsigner -keystore keys -storepass throwaway app.jar test");
    scratch.run("app.jar").uses_variant(1);
}

fn jar_with_macos_metadata(scratch: &Scratch) {
    scratch.jar("app.jar", [whole(), vec![file("__MACOSX/app/._Main.class", [0, 5, 22, 7])]].concat());
    scratch.run("app.jar").uses_variant(1);
}

fn versions() -> Vec<File> {
    let version = |release: u16, variant| under(&format!("META-INF/versions/{release}"), dep(variant));
    [dep(1), version(9, 2), version(11, 3), version(10, 4), version(999, 5)].concat()
}

fn multi_release_jar(scratch: &Scratch) {
    scratch.jar("app.jar", [app_with("Multi-Release: true"), versions()].concat());
    scratch.run("app.jar").uses_variant(3);
}

fn versions_of_an_ordinary_jar(scratch: &Scratch) {
    scratch.jar("app.jar", [app_with(""), versions()].concat());
    scratch.run("app.jar").uses_variant(1);
}

fn war(scratch: &Scratch) {
    let library = vec![file("WEB-INF/lib/dep.jar", zip::deflated(&dep(1)))];
    let files = [library, under("WEB-INF/classes", app())].concat();
    scratch.jar("app.war", files.clone());
    scratch.folder("unpacked", files);
    for input in ["app.war", "unpacked"] {
        scratch.run(&format!("--all {input}")).uses_variant(1);
        scratch.run(input).lists(MAIN).omits("dep/Dep.variant");
    }
}

fn spring_boot_jar(scratch: &Scratch) {
    let libraries = [("z.jar", 1), ("a.jar", 2)].map(|(name, variant)| file(name, zip::deflated(&dep(variant))));
    let files = [
        vec![manifest("Main-Class: dep.Dep\nStart-Class: app.Main")],
        under("BOOT-INF/classes", app()),
        under("BOOT-INF/lib", libraries.to_vec()),
    ];
    scratch.write("app.jar", zip::stored(&files.concat()));
    scratch.run("--all app.jar").uses_variant(1).lists("dep/Dep.main");
}

fn enterprise_and_android_archives(scratch: &Scratch) {
    let nested = |path, files: Vec<File>| file(path, zip::deflated(&files));
    scratch.jar("app.ear", vec![nested("web.war", under("WEB-INF/classes", app())), nested("lib/dep.jar", dep(1))]);
    scratch.jar("app.aar", vec![nested("classes.jar", app()), nested("libs/dep.jar", dep(1))]);
    for input in ["app.ear", "app.aar"] {
        scratch.run(&format!("--all {input}")).uses_variant(1);
        scratch.run(input).lists(MAIN).omits("dep/Dep.variant");
    }
}

fn module() -> Vec<File> {
    [vec![class("module-info")], app(), dep(1)].concat()
}

fn modular_jar(scratch: &Scratch) {
    scratch.folder("classes", module());
    scratch.tool("jar --create --file app.jar --main-class app.Main -C classes .");
    scratch.run("app.jar").uses_variant(1).omits("dep/Dep.main");
}

fn jmod_file(scratch: &Scratch) {
    scratch.folder("classes", module());
    scratch.tool("jmod create --class-path classes --main-class app.Main app.jmod");
    scratch.run("app.jmod").uses_variant(1).omits("dep/Dep.main");
}
