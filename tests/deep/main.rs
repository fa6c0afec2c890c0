//! Deep and wide programs get the right answers, on a small stack.

#[path = "../support/binary.rs"]
#[allow(dead_code, reason = "other tests use the rest")]
mod binary;
#[path = "../support/class_writer.rs"]
#[allow(dead_code, reason = "other tests use the rest")]
mod class_writer;
mod commands;
#[path = "../support/jdks.rs"]
#[allow(dead_code, reason = "other tests use the rest")]
mod jdks;
mod jvm;
#[path = "../../benches/support/jvm_shapes.rs"]
mod jvm_shapes;
#[path = "../support/plain_classes.rs"]
mod plain_classes;
#[path = "../support/zip.rs"]
#[allow(dead_code, reason = "other tests use the rest")]
mod zip;

use std::process::ExitCode;

use jdks::{Jdk, MODERN};
use libtest_mimic::{Arguments, Trial};

const STACK_BYTES: usize = 512 << 10;

fn on_small_stack(name: String, test: impl FnOnce(&Jdk) + Send + 'static) -> Trial {
    jdks::trial(name, MODERN, |jdk| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || test(jdk))?;
        thread.join().map_err(|_| "it panicked".into())
    })
}

fn main() -> ExitCode {
    let shapes = jvm_shapes::SHAPES.iter().map(|&(dimension, variant, write)| {
        on_small_stack(format!("shape::{dimension}: {variant}"), move |jdk| jvm::check_shape(jdk, write, jvm::SIZE))
    });
    let others = jvm::TESTS.iter().map(|&(name, test)| on_small_stack(format!("jvm::{name}"), test));
    let commands = commands::TESTS.iter().map(|&(name, test)| {
        Trial::test(format!("commands::{name}"), move || {
            test();
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), shapes.chain(others).chain(commands).collect()).exit_code()
}
