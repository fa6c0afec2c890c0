//! `diff`: two algorithms on one program, or one algorithm on two versions.

use std::ffi::OsString;
use std::path::PathBuf;

use calligraph::graph::View;
use calligraph::query::Diff;
use clap::Args;
use itertools::Itertools;

use super::analysis::Analyser;
use super::arguments::InputArguments;
use super::display::{Display, Format};
use super::subject::{Loaded, Subject};
use super::{Failure, Outcome, Output};

#[derive(Args)]
#[command(mut_arg("format", Format::without(&[Format::Dot, Format::Methods])), mut_arg("cluster", |it| it.hide(true)))]
#[command(mut_arg("algo", |it| it.help("Two algorithms to compare, as in cha,rta; or the one for both versions [default: rta]")))]
#[command(after_help = "\
Examples:
  calligraph diff --algo cha,rta inputs/running.oo
  calligraph diff --algo rta --rules inputs/per_class.dl inputs/running.oo
  calligraph diff old.jar app.jar
  calligraph diff --old old.jar --old-classpath 'lib/*' classes")]
pub struct DiffArguments {
    /// An input of the old version; INPUT is then the new one. Two INPUTs and one algorithm need no --old
    #[arg(long, value_name = "INPUT")]
    old: Vec<PathBuf>,
    /// The old version's dependencies [default: --classpath]
    #[arg(long, value_name = "A:B")]
    old_classpath: Vec<OsString>,
    #[command(flatten)]
    display: Display,
    #[command(flatten)]
    subject: Subject,
}

impl DiffArguments {
    /// The inputs of the old version and of the new, if versions are compared.
    fn versions(&self) -> Outcome<Option<[InputArguments; 2]>> {
        let (mut old, mut new) = (self.subject.input.clone(), self.subject.input.clone());
        if !self.old_classpath.is_empty() {
            old.jvm.classpath.clone_from(&self.old_classpath);
        }
        match (self.subject.analysis.chosen.given.len(), self.old.as_slice(), new.inputs.len()) {
            (2, [], _) if self.old_classpath.is_empty() => return Ok(None),
            (0 | 1, [], 2) => new.inputs = old.inputs.split_off(1),
            (0 | 1, [_, ..], _) => old.inputs.clone_from(&self.old),
            _ => {
                let message = "compare two algorithms with `--algo A,B INPUT...` or `--algo A --rules FILE INPUT...`, or two versions with `OLD NEW`";
                return Err(Failure::Usage(message.to_owned()));
            }
        }
        Ok(Some([old, new]))
    }
}

pub fn print(arguments: &DiffArguments, out: &mut Output) -> Outcome {
    let DiffArguments { display, subject, .. } = arguments;
    let (selection, analyser) = (display.selection()?, Analyser::new(&subject.analysis)?);
    let (analyses, programs, titles) = match arguments.versions()? {
        None => {
            let chosen = subject.analysis.chosen.all()?;
            let analyses = [chosen[0], chosen[1]];
            (analyses, [subject.load()?; 2], analyses.map(|analysis| analysis.name().to_owned()))
        }
        Some(versions) => {
            let load = |input: &InputArguments| Loaded::choose(input.read()?, subject.program.as_deref());
            let titles = versions.each_ref().map(|input| input.inputs.iter().map(|path| path.display()).join(" "));
            ([subject.analysis()?; 2], [load(&versions[0])?, load(&versions[1])?], titles)
        }
    };
    let (old, new) = (analyser.graph(analyses[0], programs[0])?, analyser.graph(analyses[1], programs[1])?);
    let diff = Diff::new([View::new(&old, &selection), View::new(&new, &selection)], titles);
    display.print(new.program(), &analyses.iter().map(|analysis| analysis.name()).dedup().join(","), &diff, out)?;
    analyser.conclude(&new, &subject.input, out)
}
