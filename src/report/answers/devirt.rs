//! `devirt`.

use std::io;

use super::{Answer, Text, at, call_cells, counted, percent};
use crate::query::{Comparison, Devirt, DirectCall, Share, TargetCounts};
use crate::report::csv::{CALL_COLUMNS, Csv, cell};
use crate::report::table::aligned;

impl Answer for Devirt {
    fn text(&self, text: &mut Text) -> io::Result<()> {
        for of_caller in self.calls.chunk_by(|one, other| one.call.ends[0] == other.call.ends[0]) {
            text.line(&of_caller[0].call.site.caller)?;
            for DirectCall { call, through, receiver_can_be_null } in of_caller {
                let through = through.as_ref().map(|method| format!("  through {method}")).unwrap_or_default();
                let null = if *receiver_can_be_null { "may be null" } else { "never null" };
                text.line(format_args!("  -> {}  {}{through}  receiver {null}", call.callee, at(&call.site)))?;
            }
        }
        let TargetCounts { sites, no_target, one_target, several_targets } = self.counts;
        let safe = self.calls.iter().filter(|call| !call.receiver_can_be_null).count();
        text.line(format_args!(
            "{}: {one_target} with one target ({}), {no_target} with none, {several_targets} with several",
            counted(sites, "virtual site", "virtual sites"),
            percent(one_target, sites),
        ))?;
        text.line(format_args!("{safe} of the {one_target} can be direct calls with no check for null"))
    }

    fn table(&self, csv: &mut Csv) -> io::Result<()> {
        csv.row(CALL_COLUMNS.into_iter().chain(["through", "receiver_can_be_null"]))?;
        let mut calls = self.calls.iter();
        calls.try_for_each(|it| {
            csv.row(call_cells(&it.call).chain([cell(&it.through), it.receiver_can_be_null.to_string()]))
        })
    }
}

const COLUMNS: [&str; 9] = ["algorithm", "sites", "one", "share", "common", "none", "one", "several", "resolved"];

impl Answer for Comparison {
    fn text(&self, text: &mut Text) -> io::Result<()> {
        let row = |Share { algorithm, reached, common }: &Share| {
            let own = [reached.sites, reached.one_target].map(|count| count.to_string());
            let start = [algorithm.clone()].into_iter().chain(own).chain([percent(reached.one_target, reached.sites)]);
            start.chain(cells(common)).chain([percent(common.no_target + common.one_target, common.sites)]).collect()
        };
        let header = COLUMNS.map(String::from).to_vec();
        aligned(&[header].into_iter().chain(self.algorithms.iter().map(row)).collect::<Vec<_>>(), &mut text.0)?;
        text.line("\"common\" are the sites that all of them reach; \"resolved\" is the share of those with at most one target")
    }

    fn table(&self, csv: &mut Csv) -> io::Result<()> {
        csv.row(["algorithm", "over", "sites", "no_target", "one_target", "several_targets"])?;
        for Share { algorithm, reached, common } in &self.algorithms {
            for (over, counts) in [("reached", reached), ("common", common)] {
                csv.row([algorithm.clone(), over.to_owned()].into_iter().chain(cells(counts)))?;
            }
        }
        Ok(())
    }
}

fn cells(counts: &TargetCounts) -> [String; 4] {
    [counts.sites, counts.no_target, counts.one_target, counts.several_targets].map(|count| count.to_string())
}
