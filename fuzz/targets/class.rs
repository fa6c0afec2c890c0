//! A class file: linked, with every method lowered, and analysed.

#![no_main]

use calligraph_fuzz::{examine, library, save};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A class that is newer than all known ones gets past the check at loading, as a dependency's does.
    let mut bytes = bytes.to_vec();
    if let Some(version) = bytes.get_mut(6) {
        *version = 1;
    }
    examine(&library(save("class/Fuzz.class", &bytes)), bytes.len());
});
