//! An archive. Checksums keep mutations out of its entries, so an input may also be one of the files in it.

#![no_main]

use std::sync::LazyLock;

use calligraph::jvm::JvmProgram;
use calligraph_fuzz::{library, save, statements};

static CLASS: LazyLock<Vec<u8>> = LazyLock::new(|| statements::class_from(&[]));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = match bytes {
        [b'P' | b'J' | b'#', ..] => save("fuzz.ear", bytes),
        [0xCA, ..] => {
            save("module/module-info.class", bytes);
            save("module/Made.class", &CLASS).with_file_name("")
        }
        _ => {
            // A `Class-Path` that has these could name any folder of the machine.
            let bytes: Vec<u8> = bytes.iter().copied().filter(|byte| !b"/%.".contains(byte)).collect();
            save("texts/in/META-INF/MANIFEST.MF", &bytes);
            save("texts/in/META-INF/services/Absent", &bytes);
            save("texts/in/Made.class", &CLASS).with_file_name("")
        }
    };
    _ = JvmProgram::load(&library(input));
});
