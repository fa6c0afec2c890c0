//! The peers: fetches their jars, and builds and starts their drivers, which are in `benches/drivers`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::Result;
use crate::support::process::{attempt, measure};
use crate::support::subject::Subject;

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/drivers");
const BUILT: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/peers");

/// The JVM's exit status under `-XX:+ExitOnOutOfMemoryError`.
pub const OUT_OF_MEMORY: i32 = 3;

/// A tool in one configuration.
pub struct Peer {
    pub name: &'static str,
    /// The tool's profile in `pom.xml`.
    profile: &'static str,
    driver: &'static str,
    /// By calligraph's names for them.
    pub algorithms: &'static [&'static str],
    jvm: &'static [&'static str],
}

pub const PEERS: [Peer; 6] = [
    Peer {
        name: "soot",
        profile: "soot",
        driver: "SootDriver",
        algorithms: &["cha", "rta", "vta", "0cfa", "pta"],
        jvm: &[],
    },
    Peer {
        name: "wala",
        profile: "wala",
        driver: "WalaDriver",
        algorithms: &["cha", "rta", "0cfa", "pta"],
        jvm: &["-Dreflection=NONE"],
    },
    Peer {
        name: "wala-reflection",
        profile: "wala",
        driver: "WalaDriver",
        algorithms: &["rta", "0cfa", "pta"],
        jvm: &["-Dreflection=FULL"],
    },
    Peer { name: "sootup", profile: "sootup", driver: "SootUpDriver", algorithms: &["cha", "rta"], jvm: &[] },
    Peer {
        name: "opal",
        profile: "opal",
        driver: "OpalDriver",
        algorithms: &["cha", "rta", "xta", "0cfa", "pta"],
        jvm: &[],
    },
    Peer { name: "tai-e", profile: "taie", driver: "TaieDriver", algorithms: &["cha", "pta"], jvm: &[] },
];

pub fn names() -> [&'static str; PEERS.len()] {
    PEERS.map(|peer| peer.name)
}

pub struct Installed<'a> {
    pub peer: &'static Peer,
    folder: PathBuf,
    jdk: &'a Path,
    jvm: &'a [String],
}

impl Peer {
    pub fn install<'a>(&'static self, jdk: &'a Path, jvm: &'a [String]) -> Result<Installed<'a>> {
        eprintln!("building the driver of {}", self.name);
        // Afresh, since jars of another release would stay on the class path.
        let folder = emptied(self.name)?;
        let mut maven = Command::new("mvn");
        maven.current_dir(SOURCES).args(["--batch-mode", "--quiet", "--activate-profiles", self.profile]);
        maven.arg(format!("-Dinto={}", folder.display())).arg("dependency:copy-dependencies");
        let fetched = attempt(&mut maven)?;
        if !fetched.status.success() {
            return Err(format!("Maven did not fetch {}: {}{}", self.name, fetched.output, fetched.errors).into());
        }

        let mut javac = javac(jdk, &folder);
        javac.arg("-cp").arg(folder.join("dependency/*")).args(["Job.java", &format!("{}.java", self.driver)]);
        measure(&mut javac)?;
        Ok(Installed { peer: self, folder, jdk, jvm })
    }
}

impl Installed<'_> {
    pub fn command(&self, subject: &Subject, algorithm: &str, megabytes: u32) -> Result<Command> {
        let mut command = Command::new(self.jdk.join("bin/java"));
        // The peers recurse deeply on large methods.
        command.arg(format!("-Xmx{megabytes}m")).args(["-XX:+ExitOnOutOfMemoryError", "-Xss64m"]);
        command.args(self.peer.jvm).args(self.jvm);
        command.arg("-cp").arg(std::env::join_paths(["classes", "dependency/*"].map(|it| self.folder.join(it)))?);
        command.args([self.peer.driver, algorithm, &subject.main]).args(&subject.classpath);
        Ok(command)
    }
}

pub fn hello_jar(jdk: &Path) -> Result<PathBuf> {
    let folder = emptied("hello")?;
    measure(javac(jdk, &folder).arg("Hello.java"))?;
    let mut jar = Command::new(jdk.join("bin/jar"));
    measure(jar.current_dir(&folder).args(["cf", "hello.jar", "-C", "classes", "."]))?;
    Ok(folder.join("hello.jar"))
}

/// Compiles into `folder/classes`. The warnings left out are about the peers' own jars.
fn javac(jdk: &Path, folder: &Path) -> Command {
    let mut command = Command::new(jdk.join("bin/javac"));
    command.current_dir(SOURCES).args(["-proc:none", "-Xlint:all,-path,-classfile", "-Werror"]);
    command.arg("-d").arg(folder.join("classes"));
    command
}

fn emptied(name: &str) -> Result<PathBuf> {
    let folder = Path::new(BUILT).join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(folder.join("classes"))?;
    Ok(folder)
}
