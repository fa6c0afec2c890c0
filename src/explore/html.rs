//! Puts styles, scripts and data into one file.

use std::collections::BTreeMap;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Serialize;

/// A style sheet and the modules of `page/src/`, of which the first starts the page.
pub struct Sources {
    style: &'static str,
    modules: &'static [(&'static str, &'static str)],
}

macro_rules! sources {
    ($page:literal: $($module:literal),*) => {
        Sources {
            style: concat!(include_str!("../../page/style.css"), include_str!(concat!("../../page/", $page, ".css"))),
            modules: &[
                ($page, include_str!(concat!("../../page/src/", $page, ".js"))),
                $(($module, include_str!(concat!("../../page/src/", $module, ".js")))),*
            ],
        }
    };
}

pub const LESSON: Sources = sources!("lesson": "derivation", "dom", "drawing", "listings", "proof");
pub const ATLAS: Sources = sources!("atlas": "calls", "dom", "signature");

/// What a `data:` address cannot hold as it is.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'?');
/// The page can load nothing, and send nothing anywhere.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' data:";

/// An import map holds the modules, so that they need no bundler.
pub fn write(Sources { style, modules }: &Sources, data: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    let address = |text| format!("data:text/javascript;charset=utf-8,{}", utf8_percent_encode(text, ESCAPED));
    let imports: BTreeMap<_, _> = modules.iter().map(|(name, text)| (format!("page/{name}"), address(text))).collect();
    write!(
        out,
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width">
<title>calligraph</title>
<style>
{style}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
"#
    )?;
    script(r#"type="importmap""#, &BTreeMap::from([("imports", imports)]), out)?;
    script(r#"type="application/json" id="data""#, data, out)?;
    writeln!(out, r#"<script type="module">import "page/{}";</script>"#, modules[0].0)
}

/// JSON has `<` only inside strings, where it can be escaped. So no name can end the element.
fn script(attributes: &str, content: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "<script {attributes}>{}</script>", serde_json::to_string(content)?.replace('<', "\\u003c"))
}
