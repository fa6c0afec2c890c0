//! A real program, and the methods that its workload executes.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;

use super::Result;

/// Makes HotSpot list the methods that it entered. A compiler would add those that it only looked at.
const TRACING: [&str; 4] =
    ["-Xint", "-XX:+UnlockDiagnosticVMOptions", "-XX:+LogTouchedMethods", "-XX:+PrintTouchedMethodsAtExit"];
const START_OF_LIST: &str = "# Method::print_touched_methods version 1\n";

/// A row of a program table.
#[derive(Deserialize, Hash)]
#[serde(deny_unknown_fields)]
pub struct Subject {
    /// The Debian packages that hold it.
    packages: Vec<String>,
    /// Its own jars.
    pub classpath: Vec<PathBuf>,
    /// For a program that is part of the JDK, what the names of its classes start with.
    jdk_package: Option<String>,
    pub main: String,
    args: Vec<String>,
    /// The lines of each file that the workload reads.
    inputs: BTreeMap<String, Vec<String>>,
    /// Text that the workload prints, and a file that it writes. Exit statuses alone hide failures.
    #[serde(default)]
    expect: String,
    #[serde(default)]
    creates: String,
    /// Options for the JVM.
    #[serde(default)]
    jvm: Vec<String>,
}

/// Reads a table, or the `programs.json` in a folder.
pub fn read_table(path: &Path) -> Result<BTreeMap<String, Subject>> {
    let file = if path.is_dir() { &path.join("programs.json") } else { path };
    let advice = "name a table with --table, such as benches/programs.json";
    let text = fs::read_to_string(file).map_err(|error| format!("{}: {error}; {advice}", file.display()))?;
    Ok(serde_json::from_str(&text).map_err(|error| format!("{}: {error}", file.display()))?)
}

/// Rounds a recall down to a tenth of a percent, so that 100% means that nothing was missed.
pub fn percent(recall: f64) -> f64 {
    (recall * 1000.0).floor() / 10.0
}

impl Subject {
    /// Its own methods that the workload enters. They are kept until the row, a jar or `java` changes.
    pub fn executed(&self, java: &Path) -> Result<BTreeSet<String>> {
        let mut key = DefaultHasher::new();
        (self, java.canonicalize()?).hash(&mut key);
        for jar in &self.classpath {
            let advice = |error| format!("{}: {error}; apt-get install {}", jar.display(), self.packages.join(" "));
            jar.metadata().map_err(advice)?.modified()?.hash(&mut key);
        }
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("executed");
        let cached = folder.join(format!("{}-{:016x}.txt", self.main, key.finish()));
        if !cached.exists() {
            fs::create_dir_all(&folder)?;
            let unfinished = tempfile::NamedTempFile::new_in(&folder)?;
            fs::write(&unfinished, self.trace(java)?.join("\n"))?;
            unfinished.persist(&cached)?;
        }
        Ok(fs::read_to_string(cached)?.lines().map(String::from).collect())
    }

    fn trace(&self, java: &Path) -> Result<Vec<String>> {
        let home = tempfile::tempdir()?;
        for (name, lines) in &self.inputs {
            let file = home.path().join(name);
            fs::create_dir_all(file.parent().unwrap_or(home.path()))?;
            fs::write(file, lines.join("\n") + "\n")?;
        }
        let mut command = Command::new(java);
        command.args(TRACING).args(["-Xmx1g", "-Djava.awt.headless=true"]).args(&self.jvm);
        command.arg(format!("-Duser.home={}", home.path().display()));
        command.arg("-cp").arg(std::env::join_paths(&self.classpath)?).arg(&self.main).args(&self.args);
        command.current_dir(&home).env("HOME", home.path()).envs([("LC_ALL", "C.UTF-8"), ("TZ", "UTC")]);
        let run = command.stdin(Stdio::null()).output()?;

        let stdout = String::from_utf8_lossy(&run.stdout);
        let (printed, entered) = stdout.split_once(START_OF_LIST).unwrap_or((&stdout, ""));
        let printed = [printed, &String::from_utf8_lossy(&run.stderr)].concat();
        let classes = self.classes()?;
        // A hidden class, such as a lambda's, has its address in its name.
        let in_package = |class: &str| {
            self.jdk_package.as_ref().is_some_and(|package| class.starts_with(package)) && !class.contains("+0x")
        };
        let is_own = |method: &&str| {
            method.split_once('.').is_some_and(|(class, _)| classes.contains(class) || in_package(class))
        };
        let own: Vec<_> = entered.lines().filter(is_own).map(String::from).collect();
        let worked = printed.contains(&self.expect) && home.path().join(&self.creates).exists();
        if !run.status.success() || !worked || own.is_empty() {
            return Err(format!("the workload failed ({}); tracing needs JDK 9 to 19\n{printed}", run.status).into());
        }
        Ok(own)
    }

    /// Lists the jars without the product's help, so that a class that it overlooks counts against it.
    fn classes(&self) -> Result<HashSet<String>> {
        let mut classes = HashSet::new();
        for jar in &self.classpath {
            for entry in rawzip::ZipArchive::from_slice(fs::read(jar)?)?.entries() {
                let path = String::from_utf8_lossy(entry?.file_path().as_bytes()).into_owned();
                let versioned = path.strip_prefix("META-INF/versions/").and_then(|rest| rest.split_once('/'));
                classes.extend(versioned.map_or(&*path, |(_, name)| name).strip_suffix(".class").map(String::from));
            }
        }
        Ok(classes)
    }
}
