//! `watch`: prints how the graph changes, whenever the inputs or the rules do.

mod files;
mod followed;
mod inputs;
mod lines;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use calligraph::graph::Selection;
use calligraph::{Algorithm, Error, Settings};
use clap::Args;
use itertools::Itertools;

use super::analysis::{Analyser, Analysis};
use super::arguments::{AnalysisArguments, InputArguments};
use super::choice::Choice;
use super::display::{Display, Format};
use super::{Failure, Outcome, Output, output, say, say_error};
use files::{Files, Group};
use inputs::Input;
use lines::Lines;

/// An editor saves at once, and a compiler writes one class after another.
const QUIET_AFTER_TEXT: Duration = Duration::from_millis(30);
const QUIET_AFTER_CLASSES: Duration = Duration::from_millis(150);
/// Each incremental engine has threads of its own. Among more programs, one that changes is analysed afresh.
const MOST_ENGINES: usize = 8;
/// The coarsest clock of a file system.
const TICK: Duration = Duration::from_secs(2);

#[derive(Args)]
#[command(mut_arg("format", Format::without(&[Format::Csv, Format::Dot])), mut_arg("cluster", |it| it.hide(true)))]
#[command(mut_arg("inputs", |it| it.help("`.oo` files, or the jars, class folders and class files of one application")))]
#[command(mut_arg("steps", |it| it.hide(true)), arg = output::refused())]
#[command(after_help = "\
It prints the graph as lines that begin with `+`, and then each change with `+` and `-`, until it is stopped.
After each batch of changes, a line that begins with `watching:` goes to standard error.

Examples:
  calligraph watch --algo cpa inputs/running.oo
  calligraph watch --rules inputs/per_class.dl inputs/running.oo
  calligraph watch --format json --classpath 'lib/*' classes")]
pub struct WatchArguments {
    #[command(flatten)]
    analysis: AnalysisArguments,
    #[command(flatten)]
    display: Display,
    #[command(flatten)]
    input: InputArguments,
}

struct Watch<'a> {
    arguments: &'a WatchArguments,
    selection: &'a Selection,
    settings: Settings,
    rules: Rules<'a>,
    inputs: Vec<Input<'a>>,
    are_jvm: bool,
    files: Files,
}

struct Rules<'a> {
    file: Option<&'a Path>,
    /// The last that was good.
    algorithm: Option<Algorithm>,
    /// The files that were read or sought last.
    paths: Vec<PathBuf>,
    is_broken: bool,
}

pub fn run(arguments: &WatchArguments, has_file: bool, out: &mut Output) -> Outcome {
    output::refuse(has_file, "watch has no whole result for -o; send its output to a file with `>`")?;
    if arguments.input.inputs.iter().any(|path| path == Path::new("-")) {
        return Err(Failure::Usage("watch follows files, and cannot follow standard input".to_owned()));
    }
    let (selection, are_jvm) = (&arguments.display.selection()?, arguments.input.are_jvm()?);
    let mut watch = Watch {
        arguments,
        selection,
        settings: Analyser::new(&arguments.analysis)?.settings,
        rules: Rules::chosen(&arguments.analysis)?,
        inputs: Input::all(&arguments.input, are_jvm),
        are_jvm,
        files: Files::new(),
    };
    let mut changed = Some(BTreeSet::from([Group::Rules, Group::Inputs]));
    while let Some(groups) = changed {
        watch.batch(groups, out)?;
        changed = watch.files.next_batch(if watch.are_jvm { QUIET_AFTER_CLASSES } else { QUIET_AFTER_TEXT });
    }
    // Freeing a large program takes time that exiting does not.
    std::mem::forget(watch);
    Ok(())
}

impl<'a> Rules<'a> {
    fn chosen(arguments: &'a AnalysisArguments) -> Outcome<Self> {
        if let [Choice::File(path)] = &arguments.chosen.given[..] {
            return Ok(Self { file: Some(path), algorithm: None, paths: vec![path.clone()], is_broken: false });
        }
        let Analysis::Rules(algorithm) = arguments.only()? else {
            return Err(Failure::Usage("watch follows an analysis, and dyn is none".to_owned()));
        };
        Ok(Self { file: None, algorithm: Some(algorithm.clone()), paths: Vec::new(), is_broken: false })
    }
}

impl Watch<'_> {
    fn batch(&mut self, groups: BTreeSet<Group>, out: &mut Output) -> Outcome {
        let (mut lines, mut errors, mut warnings) = (Lines::default(), Vec::new(), Vec::new());
        // What was missing at first may turn out to be a class folder.
        if self.inputs.iter().all(|input| input.programs.is_empty())
            && !self.are_jvm
            && groups.contains(&Group::Inputs)
            && self.arguments.input.are_jvm()?
        {
            self.are_jvm = true;
            self.inputs = Input::all(&self.arguments.input, self.are_jvm);
        }
        for group in groups {
            errors.extend(self.read_while_following(group, &mut lines)?);
        }
        let are_few = self.inputs.iter().map(|input| input.programs.len()).sum::<usize>() <= MOST_ENGINES;
        if let Some(algorithm) = &self.rules.algorithm {
            for program in self.inputs.iter_mut().flat_map(|input| &mut input.programs).filter(|it| !it.is_up_to_date())
            {
                let updated = program.update(algorithm, &self.settings, are_few, &mut lines);
                match updated.and_then(|()| program.warnings(self.arguments.input.jvm.unknown)) {
                    Ok(new) => warnings.extend(new),
                    Err(error) => errors.push(error),
                }
            }
        }
        let algorithm = self.rules.algorithm.as_ref().map_or("", Algorithm::name);
        let [gained, lost] = lines.write(self.arguments.display.format, algorithm, out)?;
        errors.into_iter().unique_by(Error::to_string).for_each(|error| say_error(&error.into()));
        warnings.iter().for_each(|warning| say(warning));
        say(&format!("watching: +{gained} -{lost}; {}", self.status()));
        Ok(())
    }

    /// Each file is followed before it is read, so that no change is missed. Returns the errors of the reading.
    fn read_while_following(&mut self, group: Group, lines: &mut Lines) -> Outcome<Vec<Error>> {
        let mut followed = self.paths(group);
        if followed.is_empty() {
            return Ok(Vec::new());
        }
        self.files.follow(group, &followed)?;
        loop {
            let (start, errors) = (SystemTime::now() - TICK, self.read(group, lines));
            let found = self.paths(group).into_iter().filter(|path| !followed.contains(path)).collect_vec();
            if !found.is_empty() {
                self.files.follow_too(group, &found)?;
            }
            let is_old = |path: &PathBuf| match path.metadata() {
                Ok(file) => file.is_file() && file.modified().is_ok_and(|time| time < start),
                Err(_) => true,
            };
            if found.iter().all(is_old) {
                return Ok(errors);
            }
            followed.extend(found);
        }
    }

    fn paths(&self, group: Group) -> Vec<PathBuf> {
        match group {
            Group::Rules => self.rules.paths.clone(),
            Group::Inputs => self.inputs.iter().flat_map(Input::paths).unique().collect(),
        }
    }

    fn read(&mut self, group: Group, lines: &mut Lines) -> Vec<Error> {
        let (Group::Rules, Some(file)) = (group, self.rules.file) else {
            return self.inputs.iter_mut().filter_map(|input| input.read(self.selection, lines).err()).collect();
        };
        let (outcome, paths) = Algorithm::from_file_with_paths(file);
        (self.rules.paths, self.rules.is_broken) = (paths, outcome.is_err());
        let take = |algorithm| {
            self.rules.algorithm = Some(algorithm);
            self.inputs.iter_mut().flat_map(|input| &mut input.programs).for_each(|it| it.note_new_rules());
        };
        outcome.map(take).err().into_iter().collect()
    }

    fn status(&self) -> String {
        let programs = || self.inputs.iter().flat_map(|input| &input.programs);
        let [methods, edges] = [0, 1].map(|at| programs().map(|it| it.shown.counts[at]).sum::<i64>());
        let plural = |count| if count == 1 { "" } else { "s" };
        let mut status = format!("{methods} method{}, {edges} edge{}", plural(methods), plural(edges));
        if let broken @ 1.. = programs().map(|it| it.broken_count()).sum::<usize>() {
            status += &format!(", {broken} broken");
        }
        if self.rules.is_broken || self.inputs.iter().any(|it| it.is_broken) || programs().any(|it| !it.is_up_to_date())
        {
            status += "; out of date until the error is mended";
        }
        status
    }
}
