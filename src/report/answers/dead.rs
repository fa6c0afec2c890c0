//! `dead`.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use super::{Answer, Text, percent, place, place_in_code, spot};
use crate::program::Method;
use crate::query::{Branch, Dead, DeadClass, MethodRecord, Tally};
use crate::report::csv::{Csv, cell};
use crate::report::table::aligned;

/// The dead code, or the uncertain.
struct Part<'a> {
    status: &'static str,
    methods: &'a [MethodRecord],
    classes: &'a [DeadClass],
    branches: &'a [Branch],
}

impl Dead {
    fn parts(&self) -> [Part<'_>; 2] {
        let Self { methods, classes, branches, uncertain: rest, .. } = self;
        let uncertain =
            Part { status: "uncertain", methods: &rest.methods, classes: &rest.classes, branches: &rest.branches };
        [Part { status: "dead", methods, classes, branches }, uncertain]
    }
}

/// Writes the names that, once allowed, leave nothing dead or uncertain.
pub fn baseline(dead: &Dead, out: &mut impl io::Write) -> io::Result<()> {
    let parts = dead.parts();
    let methods = parts.iter().flat_map(|part| part.methods);
    let hosts = parts.iter().flat_map(|part| part.branches).map(|branch| &branch.at.method);
    // Its methods allow a class, and its own name would allow any that it gains.
    let covered: BTreeSet<_> = methods.clone().filter_map(|method| method.class.as_ref()).collect();
    let classes = parts.iter().flat_map(|part| part.classes).map(|it| &it.name).filter(|it| !covered.contains(it));
    let names: BTreeSet<_> = methods.map(|method| &method.name).chain(hosts).chain(classes).collect();
    names.into_iter().try_for_each(|name| Text(out).line(name))
}

impl Answer for Dead {
    fn text(&self, text: &mut Text) -> io::Result<()> {
        let [dead, uncertain] = self.parts();
        dead.list(["Dead code", "Dead branches, whose test no value passes"], text)?;
        uncertain.list(["Uncertain code, which an unresolved site might reach", "Uncertain branches"], text)?;
        if !self.uncertain.sites.is_empty() {
            text.line("Unresolved sites")?;
            text.some("  ", self.uncertain.sites.iter().map(|it| format!("{} in {}", it.subject, spot(&it.at))))?;
            text.line("")?;
        }
        let row = |&Tally { of, total, dead, uncertain, allowed }: &Tally| {
            let numbers =
                [total.to_string(), dead.to_string(), percent(dead, total), uncertain.to_string(), allowed.to_string()];
            [of.to_owned()].into_iter().chain(numbers).collect()
        };
        let header = ["", "total", "dead", "share", "uncertain", "allowed"].map(String::from).to_vec();
        aligned(&[header].into_iter().chain(self.counts.iter().map(row)).collect::<Vec<_>>(), &mut text.0)
    }

    fn table(&self, csv: &mut Csv) -> io::Result<()> {
        csv.row(["status", "kind", "method", "class", "file", "line", "offset"])?;
        for Part { status, methods, classes, branches } in self.parts() {
            for it in classes {
                csv.row([status, "class", "", &it.name, &cell(&it.file), &cell(&it.line), ""])?;
            }
            for it in methods {
                csv.row([status, "method", &it.name, &cell(&it.class), &cell(&it.file), &cell(&it.line), ""])?;
            }
            for Branch { at, kind, class } in branches {
                csv.row([status, kind, &at.method, class, &cell(&at.file), &cell(&at.line), &at.offset.to_string()])?;
            }
        }
        Ok(())
    }

    fn methods(&self) -> Vec<Method> {
        self.methods.iter().map(|method| method.id).collect()
    }
}

impl Part<'_> {
    fn list(&self, [of_code, of_branches]: [&str; 2], text: &mut Text) -> io::Result<()> {
        let mut groups = BTreeMap::<Option<&str>, (Option<&DeadClass>, Vec<&MethodRecord>)>::new();
        self.classes.iter().for_each(|class| groups.entry(Some(&class.name)).or_default().0 = Some(class));
        self.methods.iter().for_each(|method| groups.entry(method.class.as_deref()).or_default().1.push(method));
        if !groups.is_empty() {
            text.line(of_code)?;
            for (name, (whole, mut methods)) in groups {
                match (name, whole) {
                    (_, Some(DeadClass { name, file, line })) => {
                        text.line(format_args!("  the whole class {name}  {}", cell(&place(file, *line))))?;
                    }
                    (Some(name), None) => text.line(format_args!("  in class {name}"))?,
                    (None, None) => text.line("  functions")?,
                }
                methods.sort_by_key(|method| method.line);
                for it in methods {
                    text.line(format_args!("    {}  {}", it.name, cell(&place(&it.file, it.line))))?;
                }
            }
            text.line("")?;
        }
        if !self.branches.is_empty() {
            text.line(of_branches)?;
            for Branch { at, kind, class } in self.branches {
                text.line(format_args!(
                    "  {kind} {class} in {}  {}",
                    at.method,
                    place_in_code(&at.file, at.line, at.offset)
                ))?;
            }
            text.line("")?;
        }
        Ok(())
    }
}
