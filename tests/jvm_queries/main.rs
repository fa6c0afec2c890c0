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
    for (package, class) in [("app", "Main"), ("plugins", "Host"), ("partial", "Tool"), ("odd", "Names")] {
        let mut javac = Jdk::find(&MODERN).expect("tests run only with a JDK").tool("javac");
        javac.arg(format!("{}/tests/jvm_queries/java/{package}/{class}.java", env!("CARGO_MANIFEST_DIR")));
        output_of(javac.args(["-encoding", "UTF-8", "-d"]).arg(programs.join(package))).unwrap();
    }
    fs::create_dir_all(programs.join("app/META-INF/services")).unwrap();
    fs::write(programs.join("app/META-INF/services/app.Main$Codec"), "app.Main$Zip\n").unwrap();
    fs::remove_file(programs.join("partial/partial/Tool$Framework.class")).unwrap();
    programs
});

/// The binary, with arguments that are split at spaces, in the folder of the programs.
fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_calligraph"));
    command.args(line.split_whitespace()).current_dir(&*PROGRAMS);
    command.arg("--jdk").arg(&Jdk::find(&MODERN).expect("tests run only with a JDK").home);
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
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
