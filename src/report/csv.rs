//! CSV that a spreadsheet reads as text.

use std::borrow::Cow;
use std::io::{self, Write};

use super::printable;
use crate::graph::View;
use crate::query::{SiteDetails, SiteRecord};

/// The columns that describe a call.
pub(super) const CALL_COLUMNS: [&str; 8] = ["caller", "file", "line", "offset", "label", "kind", "declared", "callee"];

/// Writes rows.
pub struct Csv<'w>(csv::Writer<&'w mut dyn Write>);

impl<'w> Csv<'w> {
    pub(super) fn new(out: &'w mut dyn Write) -> Self {
        Self(csv::Writer::from_writer(out))
    }

    pub(super) fn row(&mut self, cells: impl IntoIterator<Item: AsRef<str>>) -> io::Result<()> {
        let written = cells.into_iter().try_for_each(|cell| self.0.write_field(inert(cell.as_ref()).as_bytes()));
        written.and_then(|()| self.0.write_record(None::<&[u8]>)).map_err(|error| match error.into_kind() {
            // The caller must be able to tell a closed pipe.
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
pub(crate) fn inert(cell: &str) -> Cow<'_, str> {
    let cell = printable(cell);
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}").into() } else { cell }
}

/// A cell, which is empty if there is no value.
pub(super) fn cell(value: &Option<impl ToString>) -> String {
    value.as_ref().map(ToString::to_string).unwrap_or_default()
}

/// The cells under [`CALL_COLUMNS`], but for the callee.
pub(super) fn site_cells(SiteRecord { caller, file, details }: &SiteRecord) -> [String; 7] {
    let SiteDetails { line, offset, label, kind, declared } = details;
    [
        caller.clone(),
        cell(file),
        cell(line),
        offset.to_string(),
        cell(label),
        <&str>::from(*kind).to_owned(),
        cell(declared),
    ]
}

/// Writes the header of [`graph_csv`].
pub fn graph_csv_header(out: &mut impl Write) -> io::Result<()> {
    let mut csv = Csv::new(out);
    csv.row(["program"].into_iter().chain(CALL_COLUMNS))?;
    csv.finish()
}

/// Writes a row for each edge in view, and one without a callee for each site that has no target.
pub fn graph_csv(view: &View, out: &mut impl Write) -> io::Result<()> {
    // A row is a site's cells and a callee's, each of which many rows share.
    let mut callees = vec![Vec::new(); view.graph().nodes().len()];
    for site in view.callers().flat_map(|caller| view.sites(caller)) {
        let cells = site_cells(&SiteRecord::of(site));
        let row =
            encoded([view.graph().program().name()].into_iter().chain(cells.iter().map(String::as_str)).chain([""]))?;
        if site.targets().len() == 0 {
            out.write_all(&row)?;
        }
        for callee in view.targets(site) {
            let end = &mut callees[callee.index()];
            if end.is_empty() {
                *end = encoded([callee.name()])?;
            }
            out.write_all(row.trim_ascii_end())?;
            out.write_all(end)?;
        }
    }
    Ok(())
}

fn encoded(cells: impl IntoIterator<Item: AsRef<str>>) -> io::Result<Vec<u8>> {
    let mut row = Vec::new();
    let mut csv = Csv(csv::WriterBuilder::new().buffer_capacity(512).from_writer(&mut row));
    csv.row(cells)?;
    csv.finish().map(|()| row)
}
