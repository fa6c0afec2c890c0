//! `callers`, `callees` and `path`.

use std::io;

use itertools::Itertools;

use super::{Answer, Text, at, call, call_cells, counted};
use crate::graph::Direction;
use crate::program::Method;
use crate::query::{CallRecord, MethodRecord, Neighbours, Path};
use crate::report::csv::{CALL_COLUMNS, Csv};

fn names(methods: &[MethodRecord]) -> String {
    methods.iter().map(|method| &method.name).join(" or ")
}

impl Answer for Neighbours {
    fn text(&self, text: &mut Text) -> io::Result<()> {
        let is_inward = self.direction == Direction::Callers;
        let (direct, further) = self.calls.split_at(self.calls.partition_point(|it| it.distance == 1));
        let by_method = direct.iter().map(|it| &it.call).into_group_map_by(|it| it.ends[usize::from(is_inward)]);
        for method in &self.methods {
            let calls = by_method.get(&method.id).map_or(&[][..], Vec::as_slice);
            let verb = match (is_inward, calls.is_empty()) {
                (true, true) => "has no callers to show",
                (true, false) => "is called by",
                (false, true) => "has no callees to show",
                (false, false) => "calls",
            };
            text.line(format_args!("{} {verb}", method.name))?;
            for CallRecord { site, callee, .. } in calls {
                text.line(format_args!("  {}  {}", if is_inward { &site.caller } else { callee }, at(site)))?;
            }
        }
        for level in further.chunk_by(|one, other| one.distance == other.distance) {
            text.line(format_args!("{} calls away", level[0].distance))?;
            level.iter().try_for_each(|it| text.line(format_args!("  {}", call(&it.call))))?;
        }
        if self.outside_scope > 0 {
            let calls = counted(self.outside_scope, "more call", "more calls");
            text.line(format_args!("and {calls} within dependencies and the JDK (--all lists them)"))?;
        }
        Ok(())
    }

    fn table(&self, csv: &mut Csv) -> io::Result<()> {
        csv.row(["distance"].into_iter().chain(CALL_COLUMNS))?;
        self.calls.iter().try_for_each(|it| csv.row([it.distance.to_string()].into_iter().chain(call_cells(&it.call))))
    }

    fn methods(&self) -> Vec<Method> {
        self.methods.iter().map(|method| method.id).collect()
    }

    fn calls(&self) -> Vec<&CallRecord> {
        self.calls.iter().map(|it| &it.call).collect()
    }
}

impl Answer for Path {
    fn text(&self, text: &mut Text) -> io::Result<()> {
        match self.calls.as_deref() {
            None if self.from.is_empty() || self.to.is_empty() => text.line("no path"),
            None => text.line(format_args!("no path from {} to {}", names(&self.from), names(&self.to))),
            Some([]) => text.line("the path is empty: it ends where it starts"),
            Some(calls @ [first, ..]) => {
                text.line(&first.site.caller)?;
                calls.iter().try_for_each(|it| text.line(format_args!("  -> {}  {}", it.callee, at(&it.site))))
            }
        }
    }

    fn table(&self, csv: &mut Csv) -> io::Result<()> {
        csv.row(CALL_COLUMNS)?;
        self.calls.iter().flatten().try_for_each(|it| csv.row(call_cells(it)))
    }

    fn methods(&self) -> Vec<Method> {
        let calls = self.calls.as_deref().unwrap_or_default();
        calls.first().map(|it| it.ends[0]).into_iter().chain(calls.last().map(|it| it.ends[1])).collect()
    }

    fn calls(&self) -> Vec<&CallRecord> {
        self.calls.iter().flatten().collect()
    }
}
