//! Renders DOT, if Graphviz is there.

use std::io::Write;
use std::process::{Command, Stdio};

/// The SVG that `dot` makes of `graph` without a warning. Without Graphviz it says so, which in CI is a failure.
pub fn svg(graph: &str) -> Option<String> {
    let mut dot = Command::new("dot");
    let Ok(mut child) = dot.arg("-Tsvg").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
    else {
        assert!(std::env::var_os("CI").is_none(), "Graphviz is not installed");
        // Straight to the stream, which the test runner does not capture.
        std::io::stderr().write_all(b"left out: rendering DOT, since Graphviz is not installed\n").unwrap();
        return None;
    };
    child.stdin.take().unwrap().write_all(graph.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(String::from_utf8(output.stdout).unwrap())
}
