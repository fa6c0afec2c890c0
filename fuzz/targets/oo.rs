//! `.oo` text: parsed, checked, lowered, analysed and run.

#![no_main]

use calligraph::oo::{self, Source};
use calligraph_fuzz::{analyse, lower_all};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::new("fuzz.oo", String::from_utf8_lossy(bytes));
    for program in &source.programs().unwrap_or_default() {
        lower_all(program);
        analyse(program, bytes.len());
        oo::run(program, 2000);
    }
});
