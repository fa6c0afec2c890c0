//! `diff`.

use std::io;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{Answer, Text, call, call_cells, counted};
use crate::query::{Change, Diff};
use crate::report::csv::{CALL_COLUMNS, Csv, cell};
use crate::report::json::Stream;

/// The side that has it, 0 or 1, and the thing.
fn split<T>(change: Change<T>) -> (usize, T) {
    match change {
        Change::Removed(old) => (0, old),
        Change::Added(new) => (1, new),
    }
}

impl Serialize for Diff<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Diff", 4)?;
        fields.serialize_field("old", &self.titles[0])?;
        fields.serialize_field("new", &self.titles[1])?;
        fields.serialize_field("methods", &Stream::new(self.methods()))?;
        fields.serialize_field("calls", &Stream::new(self.calls()))?;
        fields.end()
    }
}

impl Answer for Diff<'_> {
    fn text(&self, text: &mut Text) -> io::Result<()> {
        const SIGNS: [char; 2] = ['-', '+'];
        let (mut methods, mut calls) = ([0; 2], [0; 2]);
        for (side, method) in self.methods().map(split) {
            methods[side] += 1;
            text.line(format_args!("{} method {}", SIGNS[side], method.name))?;
        }
        for (side, record) in self.calls().map(split) {
            calls[side] += 1;
            text.line(format_args!("{} call {}", SIGNS[side], call(&record)))?;
        }
        (0..2).try_for_each(|side| {
            let (methods, calls) = (counted(methods[side], "method", "methods"), counted(calls[side], "call", "calls"));
            text.line(format_args!("only in {} ({}): {methods}, {calls}", self.titles[side], SIGNS[side]))
        })
    }

    fn table(&self, csv: &mut Csv) -> io::Result<()> {
        const CHANGES: [&str; 2] = ["removed", "added"];
        csv.row(["change", "of"].into_iter().chain(CALL_COLUMNS))?;
        for (side, it) in self.methods().map(split) {
            csv.row([CHANGES[side], "method", &it.name, &cell(&it.file), &cell(&it.line), "", "", "", "", ""])?;
        }
        let start = |side: usize| [CHANGES[side], "call"].map(String::from).into_iter();
        self.calls().map(split).try_for_each(|(side, it)| csv.row(start(side).chain(call_cells(&it))))
    }
}
