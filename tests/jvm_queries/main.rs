//! The questions and the output formats, through the binary, on Java programs.

mod answers;
#[path = "../support/graphviz.rs"]
mod graphviz;
#[path = "../support/jdks.rs"]
mod jdks;
#[path = "../support/json.rs"]
mod json;
mod outputs;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::LazyLock;

use jdks::{Jdk, MODERN, output_of};
use libtest_mimic::Arguments;

/// Lists functions as tests. `#[test]` will not do, since it cannot say at run time that a JDK is lacking.
macro_rules! tests {
    ($($test:ident),* $(,)?) => { &[$((stringify!($test), $test)),*] };
}
use tests;

/// A name, and a function that panics if the test fails.
type Test = (&'static str, fn());

/// Holds a class folder for each package in `java/`.
static PROGRAMS: LazyLock<PathBuf> = LazyLock::new(|| {
    let programs = Path::new(env!("CARGO_TARGET_TMPDIR")).join("jvm-queries");
    _ = fs::remove_dir_all(&programs);
    for (package, class) in [
        ("app", "Main"),
        ("plugins", "Host"),
        ("partial", "Tool"),
        ("odd", "Names"),
        ("loading", "Loader"),
        ("moved", "Main"),
        ("twice", "Host"),
    ] {
        compile(Jdk::find(&MODERN).expect("tests run only with a JDK"), package, class, &programs);
    }
    fs::create_dir_all(programs.join("app/META-INF/services")).unwrap();
    fs::write(programs.join("app/META-INF/services/app.Main$Codec"), "app.Main$Zip\n").unwrap();
    fs::remove_file(programs.join("partial/partial/Tool$Framework.class")).unwrap();
    programs
});

fn compile(jdk: &Jdk, package: &str, class: &str, programs: &Path) {
    let source = format!("{}/tests/jvm_queries/java/{package}/{class}.java", env!("CARGO_MANIFEST_DIR"));
    output_of(jdk.tool("javac").arg(source).arg("-d").arg(programs.join(package))).unwrap();
}

/// The binary, with arguments that are split at spaces, in the folder of the programs.
fn command(line: &str) -> Command {
    command_on(Jdk::find(&MODERN).expect("tests run only with a JDK"), line)
}

fn command_on(jdk: &Jdk, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_calligraph"));
    command.args(line.split_whitespace()).current_dir(&*PROGRAMS);
    command.arg("--jdk").arg(&jdk.home);
    command
}

fn printed(line: &str) -> String {
    output_of(&mut command(line)).unwrap()
}

fn answer(line: &str) -> serde_json::Value {
    json::document(&printed(&format!("{line} --format json")))
}

fn main() -> ExitCode {
    let trials = answers::TESTS.iter().chain(outputs::TESTS).map(|&(name, test)| {
        jdks::trial(name.to_owned(), MODERN, move |_| {
            test();
            Ok(())
        })
    });
    let patterns = jdks::trial("an_arm_of_a_pattern_switch_can_be_dead".to_owned(), 21..=u16::MAX, |jdk| {
        compile(jdk, "modern", "Switch", &PROGRAMS);
        let dead = json::document(&output_of(&mut command_on(jdk, "dead --format json modern"))?);
        assert_eq!(json::fields(&dead["branches"], &["kind", "class"]), ["case modern/Switch$Number"]);
        Ok(())
    });
    libtest_mimic::run(&Arguments::from_args(), trials.chain([patterns]).collect()).exit_code()
}
