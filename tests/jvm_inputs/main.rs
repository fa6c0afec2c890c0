//! Gives the binary every form of JVM input, sound and broken.

mod broken;
#[allow(dead_code, reason = "the fuzzers and other tests use the rest")]
#[path = "../support/class_writer.rs"]
mod class_writer;
mod corrupt;
mod extremes;
mod forms;
mod jdk_layouts;
#[path = "../support/jdks.rs"]
mod jdks;
mod order;
mod scratch;
#[path = "../support/zip.rs"]
mod zip;

use std::process::ExitCode;

use jdks::MODERN;
use libtest_mimic::Arguments;
use scratch::Scratch;

/// A name, and a function that panics if the test fails.
type Test = (&'static str, fn(&Scratch));

/// Lists functions as tests. `#[test]` will not do, since it cannot say at run time that a JDK is lacking.
macro_rules! tests {
    ($($test:ident),* $(,)?) => { &[$((stringify!($test), $test)),*] };
}
use tests;

fn main() -> ExitCode {
    let groups = [
        ("forms", MODERN, forms::TESTS),
        ("order", MODERN, order::TESTS),
        ("broken", MODERN, broken::TESTS),
        ("corrupt", MODERN, corrupt::TESTS),
        ("extremes", MODERN, extremes::TESTS),
        ("jdk", MODERN, jdk_layouts::TESTS),
        ("jmods", 17..=21, jdk_layouts::TESTS_OF_JMODS),
        ("jdk8", 8..=8, jdk_layouts::TESTS_OF_JDK_8),
        ("jdk25", 25..=u16::MAX, jdk_layouts::TESTS_OF_NEWEST),
    ];
    let trials = groups.into_iter().flat_map(|(group, releases, tests)| {
        tests.iter().map(move |&(name, test)| {
            jdks::trial(format!("{group}::{name}"), releases.clone(), move |jdk| {
                test(&Scratch::new(jdk));
                Ok(())
            })
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
