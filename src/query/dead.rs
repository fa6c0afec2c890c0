//! `dead`: the application's methods, classes and branches that cannot run.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::branches::{Branch, Branches, Verdict};
use super::records::known;
use super::{MethodRecord, Spot};
use crate::graph::Selection;
use crate::program::hierarchy::{Classes, Hierarchy};
use crate::program::{Class, ClassDeclaration, Form, Globs, Method, Role};
use crate::{Evidence, Result};

/// What [`dead`] leaves out.
#[derive(Debug, Clone, Default)]
pub struct DeadOptions {
    /// Its globs choose the part of the application that is listed and counted.
    pub selection: Selection,
    /// What may be dead. It is counted as allowed, and not listed.
    pub allowed: Globs,
}

/// The code that cannot run.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Dead {
    /// Of methods, classes and branches, in that order.
    pub counts: [Tally; 3],
    /// The unreachable methods that a programmer wrote.
    pub methods: Vec<MethodRecord>,
    /// The classes of which no code runs and no instance is made, of a subtype either.
    pub classes: Vec<DeadClass>,
    /// The branches of reachable methods that no value takes.
    pub branches: Vec<Branch>,
    /// What the graph lacks too, but might run.
    pub uncertain: Uncertain,
    /// The positions of the allowed patterns that matched something.
    #[serde(skip)]
    pub used_allowances: BTreeSet<usize>,
}

/// What an unresolved site might reach, and so is not called dead.
#[derive(Debug, Clone, Default, Serialize)]
#[allow(missing_docs, reason = "the first three are as in `Dead`")]
pub struct Uncertain {
    pub methods: Vec<MethodRecord>,
    pub classes: Vec<DeadClass>,
    pub branches: Vec<Branch>,
    /// The sites that are to blame.
    pub sites: Vec<Unresolved>,
}

/// How many things of one sort the application has, and how many of them are not live.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[allow(missing_docs, reason = "each counts what it is named for")]
pub struct Tally {
    /// `methods`, `classes` or `branches`.
    pub of: &'static str,
    pub total: usize,
    pub dead: usize,
    pub uncertain: usize,
    pub allowed: usize,
}

/// A class that is not in use.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct DeadClass {
    /// Its name in reports.
    pub name: String,
    /// Its source file.
    pub file: Option<String>,
    /// Its first line.
    pub line: Option<u32>,
}

/// A place in reachable code that may do more than the graph shows.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Unresolved {
    /// Where it stands.
    #[serde(flatten)]
    pub at: Spot,
    /// The reflective operation, or the class that is missing.
    pub subject: String,
}

/// The application's first.
pub(super) fn unresolved(evidence: &Evidence) -> Vec<Unresolved> {
    let program = evidence.program();
    let gaps = evidence.graph().gaps().filter(|(_, gap)| gap.might_call.is_some()).map(|(method, gap)| {
        let site = Unresolved { at: Spot::new(program, method, gap.origin), subject: gap.subject.clone() };
        (program.role(method) != Role::Application, site)
    });
    gaps.sorted().dedup().map(|(_, site)| site).collect()
}

/// Finds the dead code of the application.
pub fn dead(evidence: &Evidence, options: &DeadOptions) -> Result<Dead> {
    let (program, doubtful) = (evidence.program(), evidence.doubtful()?);
    let hierarchy = Hierarchy::new(program);
    let own =
        (0..program.classes().len()).map(Class::at).filter(|&class| program.class_role(class) == Role::Application);
    let classes: FxHashMap<_, _> = own.map(|class| (class, program.class_declaration(class))).collect();
    let [live, in_doubt] = [evidence.reachable().collect_vec(), doubtful.iter().copied().collect()];
    let [live, in_doubt] = [live, in_doubt].map(|methods| Use::by(evidence, &hierarchy, &classes, &methods));
    let branches = Branches::new(evidence, hierarchy.subtyping(), &live.made, &in_doubt.made);

    let mut dead = Dead {
        counts: ["methods", "classes", "branches"].map(|of| Tally { of, ..Tally::default() }),
        ..Dead::default()
    };
    let ([of_methods, of_classes, of_branches], uncertain) = (&mut dead.counts, &mut dead.uncertain);
    let mut allow = |matches: Vec<usize>| {
        dead.used_allowances.extend(&matches);
        !matches.is_empty()
    };

    let mut methods = program.methods();
    methods.retain(|&method| program.role(method) == Role::Application);
    program.sort_methods(&mut methods);
    program.check_bodies(&methods.iter().copied().filter(|&method| !evidence.is_reachable(method)).collect_vec())?;
    // Whether all of a class's methods are allowed, which allows the class.
    let mut is_excused = FxHashMap::<Class, bool>::default();
    for method in methods {
        let (name, declaration) = (program.method_name(method), program.method_declaration(method));
        if matches!(declaration.form, Form::Abstract | Form::Generated)
            || !options.selection.admits_if(|it| it.matches_method(&name))
        {
            continue;
        }
        let verdict = Verdict::of(evidence.is_reachable(method), doubtful.contains(&method));
        let mut is_allowed = || allow(options.allowed.for_method(&name));
        let list = of_methods.count(verdict, &mut is_allowed, &mut dead.methods, &mut uncertain.methods);
        program.owner(method).into_iter().for_each(|owner| *is_excused.entry(owner).or_insert(true) &= list.is_none());
        list.into_iter().for_each(|list| list.push(MethodRecord::new(program, method)));
        for (branch, verdict) in evidence.is_reachable(method).then(|| branches.of(method)).into_iter().flatten() {
            if let Some(list) = of_branches.count(verdict, &mut is_allowed, &mut dead.branches, &mut uncertain.branches)
            {
                list.push(branch);
            }
        }
    }

    for (&class, declaration) in &classes {
        let name = program.class_name(class);
        if !options.selection.admits_if(|globs| !globs.for_class(&name).is_empty()) {
            continue;
        }
        let verdict = Verdict::of(live.used.contains(&class), in_doubt.used.contains(&class));
        let is_allowed = || allow(options.allowed.for_class(&name)) || is_excused.get(&class) == Some(&true);
        if let Some(list) = of_classes.count(verdict, is_allowed, &mut dead.classes, &mut uncertain.classes) {
            list.push(DeadClass { name, file: declaration.file.clone(), line: known(declaration.line) });
        }
    }
    [&mut dead.classes, &mut uncertain.classes].into_iter().for_each(|list| list.sort_by(|a, b| a.name.cmp(&b.name)));
    if dead.counts.iter().any(|tally| tally.uncertain > 0) {
        dead.uncertain.sites = unresolved(evidence);
    }
    Ok(dead)
}

/// The classes that some methods allocate, and those that they need.
struct Use {
    made: Classes,
    used: Classes,
}

impl Use {
    fn by(
        evidence: &Evidence,
        hierarchy: &Hierarchy,
        own: &FxHashMap<Class, ClassDeclaration>,
        methods: &[Method],
    ) -> Self {
        let made: Classes =
            methods.iter().flat_map(|&method| evidence.allocations(method)).map(|it| it.class).collect();
        let owners = methods.iter().filter_map(|&method| evidence.program().owner(method));
        let passive = own.iter().filter(|(_, declaration)| declaration.is_passive).map(|(&class, _)| class);
        let mut used = hierarchy.above(owners.chain(made.iter().copied()).chain(passive));
        let outer = |class: &Class| own.get(class)?.outer;
        used.extend(used.iter().flat_map(|class| std::iter::successors(outer(class), outer)).collect_vec());
        Self { made, used }
    }
}

impl Verdict {
    fn of(is_live: bool, is_in_doubt: bool) -> Self {
        match (is_live, is_in_doubt) {
            (true, _) => Self::Live,
            (false, true) => Self::Uncertain,
            (false, false) => Self::Dead,
        }
    }
}

impl Tally {
    /// Counts one thing, and returns the list that it belongs in, if any.
    fn count<L>(&mut self, verdict: Verdict, is_allowed: impl FnOnce() -> bool, dead: L, uncertain: L) -> Option<L> {
        self.total += 1;
        let (counter, list) = match verdict {
            Verdict::Live => return None,
            _ if is_allowed() => (&mut self.allowed, None),
            Verdict::Uncertain => (&mut self.uncertain, Some(uncertain)),
            Verdict::Dead => (&mut self.dead, Some(dead)),
        };
        *counter += 1;
        list
    }
}
