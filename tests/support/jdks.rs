//! The JDKs that tests may use, and tests that are left out for want of one.

use std::env;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use libtest_mimic::{Completion, Failed, Trial};

/// Lists the folders of further JDKs, separated as in `PATH`.
const VARIABLE: &str = "CALLIGRAPH_TEST_JDKS";

/// The releases that can compile the tests' ordinary Java.
pub const MODERN: RangeInclusive<u16> = 17..=u16::MAX;

/// An installed JDK.
#[derive(Debug)]
pub struct Jdk {
    pub home: PathBuf,
    pub release: u16,
}

/// The default JDK, then the listed ones.
static INSTALLED: LazyLock<Vec<Jdk>> = LazyLock::new(|| {
    let on_path = || Some(which::which("javac").ok()?.canonicalize().ok()?.ancestors().nth(2)?.to_owned());
    let default = env::var_os("JAVA_HOME").map(PathBuf::from).or_else(on_path).and_then(Jdk::at);
    let listed = env::var_os(VARIABLE).unwrap_or_default();
    let listed = env::split_paths(&listed).filter(|home| !home.as_os_str().is_empty());
    let listed = listed.map(|home| Jdk::at(home.clone()).unwrap_or_else(|| panic!("{VARIABLE}: {home:?} is no JDK")));
    default.into_iter().chain(listed).collect()
});

impl Jdk {
    fn at(home: PathBuf) -> Option<Self> {
        which::which(home.join("bin/javac")).ok()?;
        let output = Command::new(home.join("bin/java")).arg("-fullversion").output().ok()?;
        let text = String::from_utf8(output.stderr).ok()?;
        let version = text.split('"').nth(1)?;
        let release = version.strip_prefix("1.").unwrap_or(version).split(['.', '+', '-']).next()?.parse().ok()?;
        Some(Self { home, release })
    }

    /// The first JDK of one of these releases.
    pub fn find(releases: &RangeInclusive<u16>) -> Option<&'static Self> {
        INSTALLED.iter().find(|jdk| releases.contains(&jdk.release))
    }

    /// A command that runs one of its tools, such as `javac`.
    pub fn tool(&self, name: &str) -> Command {
        Command::new(self.home.join("bin").join(name))
    }
}

/// A test that gets a JDK of one of `releases`, and may rely on a [`MODERN`] one as well.
/// Without them it is reported as left out, which in CI is a failure.
pub fn trial(
    name: String,
    releases: RangeInclusive<u16>,
    test: impl FnOnce(&'static Jdk) -> Result<(), Failed> + Send + 'static,
) -> Trial {
    Trial::ignorable_test(name, move || {
        let lacking = match (Jdk::find(&releases), Jdk::find(&MODERN)) {
            (Some(jdk), Some(_)) => return test(jdk).map(|()| Completion::Completed),
            (Some(_), None) => MODERN,
            (None, _) => releases,
        };
        let wanted = match lacking.into_inner() {
            (first, u16::MAX) => format!("{first} or later"),
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first} to {last}"),
        };
        let reason = format!("needs JDK {wanted}, in JAVA_HOME or {VARIABLE}");
        if env::var_os("CI").is_some() { Err(reason.into()) } else { Ok(Completion::ignored_with(reason)) }
    })
}

/// Runs a command that must succeed, and returns its standard output.
pub fn output_of(command: &mut Command) -> Result<String, Failed> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    if !output.status.success() {
        return Err(format!("{command:?}: {}\n{stdout}{stderr}", output.status).into());
    }
    Ok(stdout.into_owned())
}
