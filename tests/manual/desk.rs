//! A new user's folder and shell.

use std::env;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use libtest_mimic::Failed;
use tempfile::TempDir;

use crate::jdks::{Jdk, output_of};

/// What the examples take to be the user's own files.
const OWN_FILES: &str = "javac -d classes inputs/shop/*.java && mkdir lib config
    jar -c -f app.jar -e shop.Main -C classes . && cp app.jar old.jar";
/// Programs that the examples pipe into.
const FILTERS: [&str; 2] = ["dot", "jq"];

pub fn binary() -> PathBuf {
    env::var_os("CALLIGRAPH_TEST_BINARY").map_or(env!("CARGO_BIN_EXE_calligraph").into(), PathBuf::from)
}

pub struct Step {
    pub line: String,
    /// Its output and messages, where `...` stands for any lines and `[..]` for any part of one.
    pub shown: Option<String>,
}

impl Step {
    pub fn needs_java(&self) -> bool {
        ["classes", ".jar", "--main"].iter().any(|word| self.line.contains(word))
    }
}

pub struct Desk {
    folder: TempDir,
    jdk: Option<&'static Jdk>,
}

impl Desk {
    pub fn new(jdk: Option<&'static Jdk>) -> Result<Self, Failed> {
        let desk = Self { folder: tempfile::tempdir()?, jdk };
        output_of(&mut desk.shell("calligraph examples")?)?;
        if jdk.is_some() {
            output_of(&mut desk.shell(OWN_FILES)?)?;
        }
        Ok(desk)
    }

    fn shell(&self, script: &str) -> Result<Command, Failed> {
        let ours = [binary().with_file_name("")].into_iter().chain(self.jdk.map(|jdk| jdk.home.join("bin")));
        let path = env::join_paths(ours.chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())))?;
        let mut bash = Command::new("bash");
        bash.args(["-eo", "pipefail", "-c", &format!("exec 2>&1\n{script}")]).current_dir(&self.folder);
        bash.env("PATH", path).env("HOME", self.folder.path()).env_remove("JAVA_HOME").stdin(Stdio::null());
        Ok(bash)
    }

    pub fn follow(&self, steps: &[Step]) -> Result<(), Failed> {
        for Step { line, shown } in steps {
            let is_lacking = |name: &&&str| line.contains(&format!("| {name} ")) && which::which(name).is_err();
            if let Some(name) = FILTERS.iter().find(is_lacking).filter(|_| env::var_os("CI").is_none()) {
                writeln!(std::io::stderr(), "left out, since there is no {name}: {line}")?;
            } else if line.starts_with("calligraph watch ") {
                self.watch(line)?;
            } else {
                let printed = output_of(&mut self.shell(line)?)?;
                if let Some(shown) = shown {
                    snapbox::Assert::new().normalize_paths(false).eq(printed.trim_end(), shown.trim_end());
                }
            }
        }
        Ok(())
    }

    /// It never ends, so it is stopped once it has a graph.
    fn watch(&self, line: &str) -> Result<(), Failed> {
        let mut child = self.shell(&format!("exec {line}"))?.stdout(Stdio::piped()).spawn()?;
        let mut lines = BufReader::new(child.stdout.take().ok_or("no pipe")?).lines().map_while(Result::ok);
        let status = lines.find(|line| line.starts_with("watching:")).unwrap_or_default();
        child.kill()?;
        child.wait()?;
        assert!(status.contains(" edges") && !status.contains("out of date"), "{line}: {status}");
        Ok(())
    }
}
