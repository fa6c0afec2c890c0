//! Bytecode that is well formed, and calls the reflective methods in any way.

#![no_main]

use calligraph::jvm::JvmProgram;
use calligraph::program::Program;
use calligraph_fuzz::{analyse, library, lower_all, save, statements};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let class = statements::class_from(&bytes[..bytes.len().min(2000)]);
    let program = JvmProgram::load(&library(save("class/Made.class", &class))).unwrap();
    program.check_bodies(&program.methods()).unwrap();
    lower_all(&program);
    analyse(&program, bytes.len());
});
