//! What the benchmarks on real programs share: which programs, which JDK and which calligraph.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::subject::{self, Subject};
use super::{CALLIGRAPH, Result};

#[derive(clap::Args)]
pub struct Corpus {
    /// The programs to measure [default: all]
    #[arg(value_name = "SUBJECT")]
    names: Vec<String>,
    /// A program table, or a folder with a programs.json; may be repeated
    #[arg(long, default_value = "../shared/corpus")]
    table: Vec<PathBuf>,
    /// The JDK that runs the workloads and is analysed with them [default: that of the `java` on PATH]
    #[arg(long, value_parser = jdk_in)]
    jdk: Option<PathBuf>,
    /// The binary to measure [default: the one that Cargo has just built]
    #[arg(long, value_name = "FILE", value_parser = |name: &str| std::path::absolute(name))]
    calligraph: Option<PathBuf>,
}

impl Corpus {
    /// Those that were asked for, out of `subjects` and the tables. No table is read if none is needed.
    pub fn subjects(&self, mut subjects: BTreeMap<String, Subject>) -> Result<BTreeMap<String, Subject>> {
        if self.names.is_empty() || self.names.iter().any(|name| !subjects.contains_key(name)) {
            for table in &self.table {
                subjects.extend(subject::read_table(table)?);
            }
        }
        if let Some(unknown) = self.names.iter().find(|name| !subjects.contains_key(*name)) {
            return Err(format!("no program is named {unknown}").into());
        }
        subjects.retain(|name, _| self.names.is_empty() || self.names.contains(name));
        Ok(subjects)
    }

    pub fn jdk(&self) -> Result<PathBuf> {
        self.jdk.clone().map_or_else(|| home_of(Path::new("java")), Ok)
    }

    /// Prints the whole graph in a format, the JDK's part included.
    pub fn calligraph(&self, subject: &Subject, algorithm: &str, format: &str) -> Result<Command> {
        let mut command = Command::new(self.calligraph.as_deref().unwrap_or(CALLIGRAPH.as_ref()));
        command.args(["--algo", algorithm, "--all", "--format", format, "--main", &subject.main]);
        command.arg("--jdk").arg(self.jdk()?).args(&subject.classpath);
        Ok(command)
    }
}

fn jdk_in(folder: &str) -> std::result::Result<PathBuf, String> {
    home_of(&Path::new(folder).join("bin/java")).map_err(|error| error.to_string())
}

fn home_of(java: &Path) -> Result<PathBuf> {
    let found = which::which(java).map_err(|error| format!("{}: {error}", java.display()))?;
    Ok(found.canonicalize()?.ancestors().nth(2).ok_or("`java` is not in a JDK")?.into())
}
