//! Talks to `Driver.java`, of which one runs for each JDK that compiles.

use std::collections::hash_map::{Entry, HashMap};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::{LazyLock, Mutex};

use libtest_mimic::Failed;

use crate::jdks::{Jdk, MODERN, output_of};

/// By release. Each ends with this process, when its standard input closes.
static DRIVERS: LazyLock<Mutex<HashMap<u16, Child>>> = LazyLock::new(Mutex::default);

/// Compiles for `jdk`, with every warning an error.
pub fn compile(jdk: &Jdk, arguments: Vec<String>) -> Result<(), Failed> {
    let mut words = ["compile", "-Xlint:all", "-Werror", "-proc:none", "-encoding", "UTF-8"].map(String::from).to_vec();
    if MODERN.contains(&jdk.release) {
        // Nothing else silences the warning about `sun.reflect`.
        words.push("-XDignore.symbol.file".into());
    } else {
        words.extend(["-Xlint:-options".into(), format!("--release={}", jdk.release)]);
    }
    request(jdk, &[words, arguments].concat()).map(drop)
}

/// Runs `java ARGUMENTS` in a class folder, and returns the methods of that folder that it entered.
pub fn trace(jdk: &Jdk, classes: &Path, arguments: &[String]) -> Result<Vec<String>, Failed> {
    let words = ["trace".into(), classes.display().to_string(), jdk.home.join("bin/java").display().to_string()];
    request(jdk, &[&words, arguments].concat())
}

fn request(jdk: &Jdk, words: &[String]) -> Result<Vec<String>, Failed> {
    let host = if MODERN.contains(&jdk.release) { jdk } else { Jdk::find(&MODERN).ok_or("no JDK for the driver")? };
    let mut drivers = DRIVERS.lock()?;
    let driver = match drivers.entry(host.release) {
        Entry::Occupied(running) => running.into_mut(),
        Entry::Vacant(vacant) => vacant.insert(start(host)?),
    };
    writeln!(driver.stdin.as_mut().expect("it is piped"), "{}", words.join("\t"))?;
    let mut reply = Vec::new();
    for line in BufReader::new(driver.stdout.as_mut().expect("it is piped")).lines() {
        match line?.as_str() {
            "#ok" => return Ok(reply),
            "#failed" => return Err(format!("failed to {} the program:\n{}", words[0], reply.join("\n")).into()),
            "" => {}
            line => reply.push(line.to_owned()),
        }
    }
    drivers.remove(&host.release);
    Err("the driver stopped; see its message above".into())
}

fn start(jdk: &Jdk) -> Result<Child, Failed> {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/java_features/Driver.java");
    let classes = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("java-driver-{}", jdk.release));
    output_of(jdk.tool("javac").args(["-Xlint:all", "-Werror", source, "-d"]).arg(&classes))?;
    let mut java = jdk.tool("java");
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"]).arg(classes).arg("Driver");
    Ok(java.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?)
}
