//! A table of models, applied to a class that calls all of the made-up JDK.

#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;

use calligraph::jvm::Options;
use calligraph_fuzz::{examine, library, save, statements};

static CLASS: LazyLock<PathBuf> = LazyLock::new(|| {
    let calls: Vec<u8> = (0..=u8::MAX).flat_map(|choice| [4, choice, choice, choice / 3]).collect();
    save("class/Made.class", &statements::class_from(&calls))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    examine(&Options { models: vec![save("models.txt", bytes)], ..library(CLASS.clone()) }, 1);
});
