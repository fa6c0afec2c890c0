//! `why`.

use std::io;

use itertools::Itertools;

use super::{Answer, Text, at, call_cells, counted, place, spot};
use crate::program::Method;
use crate::query::{CallRecord, Explanation, Obstacle, Reason, SiteRecord, Spot, Why};
use crate::report::csv::{CALL_COLUMNS, Csv, site_cells};

impl Answer for Why {
    fn text(&self, text: &mut Text) -> io::Result<()> {
        for (position, answer) in self.answers.iter().enumerate() {
            if position > 0 {
                text.line("")?;
            }
            explain(answer, text)?;
        }
        Ok(())
    }

    /// A row for each step, or for each site that an obstacle cites.
    fn table(&self, csv: &mut Csv) -> io::Result<()> {
        csv.row(["method", "reachable"].into_iter().chain(CALL_COLUMNS).chain(["reason"]))?;
        for answer in &self.answers {
            let mut row = |mut cells: Vec<String>, reason: String| {
                cells.resize(CALL_COLUMNS.len(), String::new());
                csv.row(
                    [answer.method.name.clone(), answer.reachable.to_string()].into_iter().chain(cells).chain([reason]),
                )
            };
            if answer.reachable && answer.steps.is_empty() {
                row(Vec::new(), "it is an entry point".to_owned())?;
            }
            for step in &answer.steps {
                row(call_cells(&step.call).collect(), step.reasons.iter().map(reason).join("; "))?;
            }
            for obstacle in &answer.obstacles {
                let sites = calls(obstacle).iter().map(|site| site_cells(site).to_vec());
                sites.pad_using(1, |_| Vec::new()).try_for_each(|cells| row(cells, headline(obstacle)))?;
            }
        }
        Ok(())
    }

    fn methods(&self) -> Vec<Method> {
        self.answers.iter().filter(|answer| answer.reachable).map(|answer| answer.method.id).collect()
    }

    fn calls(&self) -> Vec<&CallRecord> {
        self.answers.iter().flat_map(|answer| &answer.steps).map(|step| &step.call).collect()
    }
}

fn explain(
    Explanation { method, reachable, entry, steps, obstacles }: &Explanation,
    text: &mut Text,
) -> io::Result<()> {
    let name = &method.name;
    match entry {
        Some(_) if steps.is_empty() => text.line(format_args!("{name} is reachable: it is an entry point"))?,
        Some(entry) => {
            text.line(format_args!(
                "{name} is reachable, {} from an entry point",
                counted(steps.len(), "call", "calls")
            ))?;
            text.line(format_args!(
                "  {}{}",
                entry.name,
                if entry.application { "" } else { "  which the runtime starts" }
            ))?;
        }
        None if *reachable => {
            text.line(format_args!("{name} is reachable by the rules, but no chain of calls leads to it"))?
        }
        None => {
            let place = place(&method.file, method.line).map(|place| format!(" ({place})")).unwrap_or_default();
            text.line(format_args!("{name}{place} is unreachable"))?;
        }
    }
    for step in steps {
        text.line(format_args!("  -> {}  {}", step.call.callee, at(&step.call.site)))?;
        step.reasons.iter().try_for_each(|it| text.line(format_args!("       {}", reason(it))))?;
    }
    for obstacle in obstacles {
        text.line(format_args!("  {}", headline(obstacle)))?;
        text.some("    ", calls(obstacle).iter().map(|site| format!("call in {} {}", site.caller, at(site))))?;
        match obstacle {
            Obstacle::Abstract { implementations } => text.some("    ", implementations.iter())?,
            Obstacle::NeverInstantiated { allocations, .. } | Obstacle::DeadValue { allocations } => {
                text.some("    ", allocations.iter().map(|it| format!("allocated only in dead code: {}", spot(it))))?;
            }
            Obstacle::NeverReachesReceiver { allocations, .. } | Obstacle::NeverApplied { allocations } => {
                text.some("    ", allocations.iter().map(|it| format!("allocated in {}", spot(it))))?;
            }
            Obstacle::Unresolved { sites } => {
                text.some("    ", sites.iter().map(|it| format!("{} in {}", it.subject, spot(&it.at))))?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn reason(reason: &Reason) -> String {
    let others = |count: usize| match count {
        0 => String::new(),
        _ => format!(" (or {})", counted(count, "other class", "other classes")),
    };
    let origin = |allocated: &Option<Spot>, verb: &str| match allocated {
        Some(at) => format!("{verb} in {}", spot(at)),
        None => "which no reachable code allocates".to_owned(),
    };
    match reason {
        Reason::Receiver { class, allocated, other_classes } => {
            format!(
                "the receiver may be of class {class}, {}{}",
                origin(allocated, "allocated"),
                others(*other_classes)
            )
        }
        Reason::FunctionValue { class, allocated, other_classes } => {
            format!(
                "the receiver may be the function value {class}, {}{}",
                origin(allocated, "made"),
                others(*other_classes)
            )
        }
        Reason::Initialiser { class } => {
            format!("the first use of {} initialises it", class.as_deref().unwrap_or("its class"))
        }
        Reason::Runtime { operation: None } => "the runtime makes this call".to_owned(),
        Reason::Runtime { operation: Some(operation) } => format!("the runtime makes this call for {operation}"),
        Reason::Reflection { operation, guessed } => {
            let through = operation.as_ref().map(|operation| format!(" through {operation}")).unwrap_or_default();
            format!("it is called reflectively{through}{}", if *guessed { ", whose targets are guessed" } else { "" })
        }
        Reason::ServiceFile { class, file } => format!("{file} lists {class} as a provider"),
        Reason::Named { at } => format!("reflection is led to it by {}", spot(at)),
    }
}

fn headline(obstacle: &Obstacle) -> String {
    let named = |classes: &[String]| match classes {
        [first, second, _, _, ..] => format!("{first}, {second} and {} more", classes.len() - 2),
        few => few.join(", "),
    };
    match obstacle {
        Obstacle::Abstract { implementations } if implementations.is_empty() => {
            "abstract: it has no code, and no reachable call names it".to_owned()
        }
        Obstacle::Abstract { .. } => "abstract: it has no code, and calls of it run other methods".to_owned(),
        Obstacle::NoCaller => "no caller: neither reachable code nor the application calls it".to_owned(),
        Obstacle::DeadCallers { .. } => "dead callers: these would call it, but are unreachable themselves".to_owned(),
        Obstacle::NeverInstantiated { classes, .. } => format!("class never instantiated: {}", named(classes)),
        Obstacle::NeverReachesReceiver { classes, .. } => {
            format!("class never reaches the receiver: {}", named(classes))
        }
        Obstacle::Overridden { .. } => "overridden: every class that can receive these calls has its own".to_owned(),
        Obstacle::NeverHappens { .. } => "never called: reachable code names it, but the call cannot happen".to_owned(),
        Obstacle::NeverApplied { .. } => "never applied: it is made a function value that nothing calls".to_owned(),
        Obstacle::DeadValue { .. } => "dead callers: only unreachable code makes it a function value".to_owned(),
        Obstacle::Unresolved { .. } => "uncertain: it might run after all, by way of an unresolved site".to_owned(),
    }
}

fn calls(obstacle: &Obstacle) -> &[SiteRecord] {
    match obstacle {
        Obstacle::DeadCallers { calls }
        | Obstacle::NeverInstantiated { calls, .. }
        | Obstacle::NeverReachesReceiver { calls, .. }
        | Obstacle::Overridden { calls }
        | Obstacle::NeverHappens { calls } => calls,
        _ => &[],
    }
}
