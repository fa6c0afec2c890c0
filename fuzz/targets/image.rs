//! The `lib/modules` of a JDK.

#![no_main]

use calligraph::jvm::classpath::{ClassPath, Locations};
use calligraph_fuzz::save;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let jdk = save("image/lib/modules", bytes).ancestors().nth(2).map(Into::into);
    let main = Some("java.lang.Object".to_owned());
    if let Ok(path) = ClassPath::open(&Locations { jdk, main, ..Locations::default() }) {
        path.class_files().iter().for_each(|class| _ = class.bytes());
    }
});
