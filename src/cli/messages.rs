//! What the user is told on standard error.

use std::fmt::Write as _;
use std::io::Write as _;

use calligraph::report::printable;
use clap::builder::styling::AnsiColor;

const LABELS: [(&str, AnsiColor); 3] =
    [("error:", AnsiColor::Red), ("warning:", AnsiColor::Yellow), ("note:", AnsiColor::Cyan)];

/// Says one line, whatever the names in it hold.
pub fn say(line: &str) {
    say_lines(&printable(line));
}

/// Only a terminal gets the colours, and only without `NO_COLOR`.
pub fn say_lines(message: &str) {
    let mut text = String::new();
    for line in message.lines().map(printable) {
        _ = match LABELS.iter().find(|(label, _)| line.starts_with(label)) {
            Some((label, colour)) => {
                let style = colour.on_default().bold();
                writeln!(text, "{style}{label}{style:#}{}", &line[label.len()..])
            }
            None => writeln!(text, "{line}"),
        };
    }
    // If standard error is closed too, there is no one to tell.
    _ = anstream::stderr().write_all(text.as_bytes());
}
