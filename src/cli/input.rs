//! Decides which front end reads the inputs.

use std::path::{Path, PathBuf};

use calligraph::jvm::classpath::{has_jvm_content, has_jvm_name};
use calligraph::jvm::{self, JvmProgram};
use calligraph::oo::Source;
use calligraph::text::{self, has_extension};
use walkdir::WalkDir;

use super::arguments::{InputArguments, JvmArguments};
use super::{Failure, Outcome, say};

/// The extensions of files that stand for a program and are not one, with what to do.
const NO_PROGRAMS: [(&[&str], &str); 2] = [
    (
        &["xml", "gradle", "sbt"],
        "a build file is not read; build the project, and give its jar or its folder of classes",
    ),
    (
        &["tar", "gz", "tgz", "bz2", "xz", "zst", "7z"],
        "only zip archives are read; unpack it, and give the jars inside",
    ),
];

pub enum Input {
    Oo(Vec<Source>),
    Jvm(Box<JvmProgram>),
}

impl InputArguments {
    pub fn read(&self) -> Outcome<Input> {
        if !self.are_jvm()? {
            return Ok(Input::Oo(read_oo(&self.inputs)?));
        }
        let program = JvmProgram::load(&self.jvm_options()?)?;
        program.notes().iter().for_each(|note| say(&format!("warning: {note}")));
        Ok(Input::Jvm(Box::new(program)))
    }

    pub fn are_jvm(&self) -> Outcome<bool> {
        self.inputs.iter().try_for_each(|path| check_kind(path))?;
        let jvm_options = self.jvm != JvmArguments::default();
        match (self.inputs.iter().find(|path| is_oo(path)), self.inputs.iter().find(|path| is_jvm(path))) {
            (Some(oo), Some(jvm)) => {
                Err(Failure::Usage(format!("{} and {} cannot be analysed in one run", oo.display(), jvm.display())))
            }
            (Some(oo), None) if jvm_options => {
                Err(Failure::Usage(format!("the options for JVM programs do not apply to {}", oo.display())))
            }
            (_, None) if !jvm_options => Ok(false),
            _ => Ok(true),
        }
    }

    pub fn jvm_options(&self) -> calligraph::Result<jvm::Options> {
        let JvmArguments { main, classpath, jdk, entry, library, keep, keep_file, models, unknown: _ } = &self.jvm;
        let mut keep = keep.clone();
        for file in keep_file {
            keep.extend(read_names(file)?);
        }
        Ok(jvm::Options {
            locations: jvm::Locations {
                inputs: self.inputs.clone(),
                classpath: classpath.iter().flat_map(std::env::split_paths).collect(),
                jdk: jdk.clone(),
                main: main.clone(),
                may_change: false,
            },
            entries: entry.clone(),
            library: *library,
            keep,
            models: models.clone(),
        })
    }
}

pub fn read_oo(paths: &[PathBuf]) -> Outcome<Vec<Source>> {
    paths.iter().try_for_each(|path| check_kind(path))?;
    if let Some(path) = paths.iter().find(|path| is_jvm(path)) {
        return Err(Failure::Usage(format!(
            "{} is not an .oo file, and calligraph never runs bytecode",
            path.display()
        )));
    }
    Ok(paths.iter().map(Source::read).collect::<Result<_, _>>()?)
}

fn is_oo(path: &Path) -> bool {
    path == Path::new("-") || has_extension(path, "oo") && !path.is_dir()
}

/// Whether the JVM front end reads it, or has a message for it. Any other file is `.oo` text, as in the lab.
pub fn is_jvm(path: &Path) -> bool {
    path.is_dir() || has_jvm_name(path) || !is_oo(path) && has_jvm_content(path)
}

/// Says what to do with an INPUT that is meant for neither front end as it stands.
fn check_kind(path: &Path) -> Outcome {
    let name = path.display();
    let refuse = |cause| Failure::Input(calligraph::Error::File { file: name.to_string(), cause });
    if has_extension(path, "dl") {
        return Err(Failure::Usage(format!("{name} is a rule file, not a program: give it as --rules {name}")));
    }
    if !path.is_dir() {
        let advice = NO_PROGRAMS.iter().find(|(extensions, _)| extensions.iter().any(|it| has_extension(path, it)));
        return advice.map_or(Ok(()), |(_, advice)| Err(refuse(advice.to_string())));
    }
    let mut example = None;
    for file in WalkDir::new(path).sort_by_file_name().into_iter().flatten() {
        let is_compiled = ["class", "jar"].iter().any(|extension| has_extension(file.path(), extension));
        if is_compiled || file.path_is_symlink() && file.depth() > 0 && file.path().is_dir() {
            return Ok(());
        }
        example = example.or_else(|| is_oo(file.path()).then(|| file.path().with_file_name("*.oo")));
    }
    let Some(example) = example else { return Ok(()) };
    let cause = format!("a folder is searched for class files only; name the .oo files, as in {}", example.display());
    Err(refuse(cause))
}

/// The lines of a file, without blank ones and `#` comments.
pub fn read_names(path: &Path) -> calligraph::Result<Vec<String>> {
    let unreadable =
        |cause: std::io::Error| calligraph::Error::File { file: path.display().to_string(), cause: cause.to_string() };
    Ok(text::read(path, text::MAX_MEBIBYTES)
        .map_err(unreadable)?
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(str::to_owned)
        .collect())
}
