//! A rule file: parsed, checked, planned, and interpreted on a small program.

#![no_main]

use std::sync::LazyLock;

use calligraph::Algorithm;
use calligraph::oo::{OoProgram, Source};

static SOURCE: LazyLock<Source> = LazyLock::new(|| {
    let text = "class A  class B extends A  field A.next: A  method A.m(a: A): A { this.next = a  return this }
        func main { var a: A  var f: Fn  a = new B  f = fn c() { s1: a = a.m(a) }  s2: f()  call main }";
    Source::new("small.oo", text)
});
static PROGRAMS: LazyLock<Vec<OoProgram>> = LazyLock::new(|| SOURCE.programs().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(algorithm) = Algorithm::from_text("fuzz.dl", &String::from_utf8_lossy(bytes)) {
        _ = algorithm.analyse_with(&PROGRAMS[0], &calligraph_fuzz::settings());
    }
});
