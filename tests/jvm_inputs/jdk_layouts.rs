//! How the JDK is found, and the layouts in which it comes.

use std::fs;
use std::io::Read;

use calligraph::Algorithm;
use calligraph::jvm::{JvmProgram, Locations, Options};
use calligraph::live::LiveProgram;
use calligraph::program::Program;

use crate::scratch::{Run, Scratch, app_with, dep};
use crate::zip::under;

pub const TESTS: &[crate::Test] =
    crate::tests![discovery, no_jdk, broken_image, image_that_breaks_in_mid_run, tool_as_application];
/// For a JDK that has `jmods`, and whose `jlink` still has both kinds of compression.
pub const TESTS_OF_JMODS: &[crate::Test] = crate::tests![jmods_only, jmod_as_input, compressed_images];
pub const TESTS_OF_JDK_8: &[crate::Test] = crate::tests![runtime_jars, no_versions_before_9, tool_as_application];
pub const TESTS_OF_NEWEST: &[crate::Test] = crate::tests![tool_as_application];

const IN_THE_JDK: &str = "java/lang/Object.<init>";

fn lay_out(scratch: &Scratch) {
    scratch.jar("app.jar", [app_with(""), dep(1)].concat());
}

fn discovery(scratch: &Scratch) {
    lay_out(scratch);
    scratch.link("jdk", &scratch.jdk.home);
    scratch.link("bin/java", scratch.jdk.home.join("bin/java"));
    let run = |arguments, java_home| {
        Run::of(scratch.command(arguments).env("JAVA_HOME", java_home).env("PATH", scratch.path("bin")))
    };
    run("--all app.jar --jdk jdk", "absent").lists(IN_THE_JDK);
    run("--all app.jar", "").lists(IN_THE_JDK);
    run("--all app.jar", "absent").refuses(&["absent", "JAVA_HOME"]);
}

fn no_jdk(scratch: &Scratch) {
    lay_out(scratch);
    Run::of(scratch.command("app.jar").env_remove("JAVA_HOME").env("PATH", "")).refuses(&["no JDK", "--jdk"]);
    scratch.write("other/release", "");
    scratch.run("--jdk other app.jar").refuses(&["other", "not a JDK"]);
}

fn broken_image(scratch: &Scratch) {
    lay_out(scratch);
    for length in [0, 20, 1000, 4 << 20] {
        let mut start = Vec::new();
        fs::File::open(scratch.jdk.home.join("lib/modules")).unwrap().take(length).read_to_end(&mut start).unwrap();
        scratch.write("jdk/lib/modules", start);
        scratch.run("--jdk jdk app.jar").refuses(&["jdk/lib/modules", "truncated"]);
    }
}

fn image_that_breaks_in_mid_run(scratch: &Scratch) {
    lay_out(scratch);
    let image = scratch.path("jdk/lib/modules");
    std::io::copy(
        &mut fs::File::open(scratch.jdk.home.join("lib/modules")).unwrap(),
        &mut fs::File::create(&image).unwrap(),
    )
    .unwrap();
    let (inputs, jdk) = (vec![scratch.path("app.jar")], Some(scratch.path("jdk")));
    let locations = Locations { inputs, jdk, ..Locations::default() };
    let load = || JvmProgram::load(&Options { locations: locations.clone(), ..Options::default() }).unwrap();
    let programs: [&dyn Program; 2] = [&load(), &LiveProgram::new(load())];
    fs::write(image, "").unwrap();
    for program in programs {
        let error = Algorithm::named("rta").unwrap().analyse(program).err().unwrap().to_string();
        assert!(error.contains("jdk/lib/modules!/") && error.contains("no longer"), "{error}");
    }
}

fn tool_as_application(scratch: &Scratch) {
    let run = scratch.run("--main com.sun.tools.javap.Main");
    run.lists("com/sun/tools/javap/ClassWriter.write").omits("java/util/HashMap.resize");
}

fn jmods_only(scratch: &Scratch) {
    lay_out(scratch);
    scratch.link("jdk/jmods/java.base.jmod", scratch.jdk.home.join("jmods/java.base.jmod"));
    scratch.run("--all --jdk jdk app.jar").uses_variant(1).lists(IN_THE_JDK);
}

fn jmod_as_input(scratch: &Scratch) {
    scratch.link("jdk.jdeps.jmod", scratch.jdk.home.join("jmods/jdk.jdeps.jmod"));
    scratch.run("--main com.sun.tools.javap.Main jdk.jdeps.jmod").lists("com/sun/tools/javap/ClassWriter.write");
}

fn compressed_images(scratch: &Scratch) {
    lay_out(scratch);
    scratch.tool("jlink --add-modules java.base --compress=2 --output zipped");
    scratch.run("--all --jdk zipped app.jar").uses_variant(1).lists(IN_THE_JDK);
    scratch.tool("jlink --add-modules java.base --compress=1:filter=/java.base/java/lang/Object.class --output shared");
    scratch.run("--jdk shared app.jar").refuses(&["shared/lib/modules", "compressed", "--jdk"]);
}

fn runtime_jars(scratch: &Scratch) {
    lay_out(scratch);
    scratch.run("--all app.jar").uses_variant(1).lists(IN_THE_JDK);
    scratch.link("jre", scratch.jdk.home.join("jre"));
    // These are in jce.jar and in ext/zipfs.jar.
    scratch.run("--all --jdk jre --keep javax.crypto.Cipher.getAlgorithm app.jar").lists("javax/crypto/Cipher.getAlg");
    scratch.run("--jdk jre --main com.sun.nio.zipfs.ZipInfo").lists("com/sun/nio/zipfs/ZipInfo.main");
}

fn no_versions_before_9(scratch: &Scratch) {
    let versions = [under("META-INF/versions/8", dep(2)), under("META-INF/versions/9", dep(3))].concat();
    scratch.jar("app.jar", [app_with("Multi-Release: true"), dep(1), versions].concat());
    scratch.run("app.jar").uses_variant(1);
}
