//! The two kinds of [`Algorithm`]: compiled by the build, and read at run time.

mod solve;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use itertools::Itertools;

use super::compiled::{ALGORITHMS, Compiled, SHIPPED};
use super::guide::Advice;
use super::interpret::Evaluator;
use super::run::Run;
use super::tables::Solution;
use crate::language::ast::{Name, RuleSet};
use crate::language::files::{Files, Found};
use crate::language::mistake::{self, Mistake, unknown};
use crate::language::tuning::loops::Loops;
use crate::language::{self, Purpose, tuning};
use crate::{Error, Result};

/// An analysis: a file of `rules/`, which the build has compiled, or one that was read at run time. It is cheap to clone.
#[derive(Clone)]
pub struct Algorithm(RuleFile);

#[derive(Clone)]
enum RuleFile {
    Compiled(&'static Compiled),
    Interpreted(Arc<Interpreted>),
}

struct Interpreted {
    name: String,
    rules: Arc<RuleSet>,
    loops: Arc<Loops>,
    files: Vec<PathBuf>,
}

impl Algorithm {
    /// Every algorithm, from coarse to fine.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Algorithm>> = LazyLock::new(|| ALGORITHMS.iter().map(Algorithm::compiled).collect());
        &ALL
    }

    /// The algorithm in `rules/NAME.dl`.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|algorithm| algorithm.name() == name)
    }

    pub(super) fn compiled(compiled: &'static Compiled) -> Self {
        Self(RuleFile::Compiled(compiled))
    }

    /// Reads and checks a rule file. What it includes is found beside it, or else among the shipped files.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_file_with_paths(path).0
    }

    /// The same, with each path that was read or sought: only a change there can change the outcome, good or bad.
    pub fn from_file_with_paths(path: impl AsRef<Path>) -> (Result<Self>, Vec<PathBuf>) {
        let (path, mut files) = (path.as_ref(), Files::new(SHIPPED));
        let file = files.start(path).map_err(|cause| Error::file(path.display(), cause));
        (file.and_then(|file| Self::read(&mut files, file)), files.sought.into_iter().unique().collect())
    }

    /// The same for rules that are not on disk, and so can include only the shipped files.
    ///
    /// ```
    /// # use calligraph::{Algorithm, oo::Source};
    /// let direct = Algorithm::from_text("direct calls", r#"@include "shared/direct.dl";"#)?;
    /// let source = Source::new("two.oo", "func main { call helper }  func helper { }  func idle { }");
    /// assert_eq!(direct.analyse(&source.programs()?[0])?.nodes().count(), 2);
    /// # Ok::<(), calligraph::Error>(())
    /// ```
    pub fn from_text(name: &str, text: &str) -> Result<Self> {
        Self::read(&mut Files::new(SHIPPED), Found::text(name, text))
    }

    fn read(files: &mut Files, file: Found) -> Result<Self> {
        let report = |mistakes: Vec<Mistake>| Error::Source(mistake::report(&mistakes));
        let name = file.file.path.clone();
        let rules = language::read(files, file, Purpose::Algorithm).map_err(report)?;
        let missing = rules.refines.iter().chain(&rules.guide).find(|name| Self::named(&name.text).is_none());
        if let Some(Name { text, at }) = missing {
            return Err(report(vec![at.mistake(unknown("algorithm", text, Self::all().iter().map(Self::name)))]));
        }
        let loops = Arc::new(tuning::tune(&rules));
        Ok(Self(RuleFile::Interpreted(Arc::new(Interpreted {
            name,
            rules: rules.into(),
            loops,
            files: files.read.clone(),
        }))))
    }

    /// The stem of a shipped rule file; the path or name that was given for any other.
    pub fn name(&self) -> &str {
        match &self.0 {
            RuleFile::Compiled(compiled) => compiled.name,
            RuleFile::Interpreted(read) => &read.name,
        }
    }

    /// Its idea, in a line.
    pub fn summary(&self) -> &str {
        match &self.0 {
            RuleFile::Compiled(compiled) => compiled.summary,
            RuleFile::Interpreted(read) => &read.rules.summary,
        }
    }

    /// The files on disk that it was read from, its own first. A shipped algorithm has none.
    pub fn files(&self) -> &[PathBuf] {
        match &self.0 {
            RuleFile::Compiled(_) => &[],
            RuleFile::Interpreted(read) => &read.files,
        }
    }

    /// The checked rules. Those of a shipped algorithm are parsed anew on each call.
    pub(crate) fn rules(&self) -> Arc<RuleSet> {
        match &self.0 {
            RuleFile::Compiled(Compiled { path, text, .. }) => {
                let rules = language::read(&mut Files::new(SHIPPED), Found::text(path, text), Purpose::Query);
                rules.ok().expect("the build has checked them").into()
            }
            RuleFile::Interpreted(read) => read.rules.clone(),
        }
    }

    /// The pre-analysis, which is always a shipped algorithm.
    pub(crate) fn guide(&self) -> Option<&'static Self> {
        Self::named(match &self.0 {
            RuleFile::Compiled(compiled) => compiled.guide?,
            RuleFile::Interpreted(read) => &read.rules.guide.as_ref()?.text,
        })
    }

    /// What the rules leave to their guide.
    pub(super) fn advice(&self) -> Vec<Advice> {
        match &self.0 {
            RuleFile::Compiled(compiled) => Advice::for_all(compiled.uses.iter().copied()),
            RuleFile::Interpreted(read) => Advice::for_all(read.loops.uses()),
        }
    }

    /// The name of the next coarser algorithm.
    pub(super) fn refines(&self) -> Option<&str> {
        match &self.0 {
            RuleFile::Compiled(compiled) => compiled.refines,
            RuleFile::Interpreted(read) => Some(&read.rules.refines.as_ref()?.text),
        }
    }

    pub(super) fn solve<'a>(&self, run: &'a Run<'a>) -> Solution {
        match &self.0 {
            RuleFile::Compiled(compiled) => (compiled.solve)(run),
            RuleFile::Interpreted(read) => Evaluator::solve(read.loops.clone(), run).into_solution(),
        }
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Algorithm").field(&self.name()).finish()
    }
}
