//! The teaching commands where they need other tools: a JDK, and Chromium for the page.

#[path = "support/jdks.rs"]
mod jdks;

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use serde_json::Value;
use tempfile::TempDir;

use jdks::{Jdk, MODERN, output_of, trial};

const BINARY: &str = env!("CARGO_BIN_EXE_calligraph");

const PETS: &str = "\
package pets;
public class Main {
    interface Pet { void speak(); }
    static class Cat implements Pet { public void speak() { } }
    static class Dog implements Pet { public void speak() { } }
    static Pet adopted;
    public static void main(String[] arguments) {
        adopted = new Cat();
        adopted.speak();
    }
}
";

fn main() -> std::process::ExitCode {
    let trials = vec![
        trial("a_proof_cites_java_lines".to_owned(), MODERN, a_proof_cites_java_lines),
        trial("a_trace_of_a_jvm_program_has_its_graph".to_owned(), MODERN, a_trace_of_a_jvm_program_has_its_graph),
        page_trial("lesson", false),
        page_trial("atlas", true),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn compiled(jdk: &Jdk) -> Result<TempDir, Failed> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("Main.java"), PETS)?;
    output_of(jdk.tool("javac").args(["-d", "classes", "Main.java"]).current_dir(folder.path()))?;
    Ok(folder)
}

fn calligraph(jdk: &Jdk, folder: &TempDir, arguments: &[&str]) -> Result<String, Failed> {
    output_of(Command::new(BINARY).args(arguments).arg("--jdk").arg(&jdk.home).arg(folder.path().join("classes")))
}

fn a_proof_cites_java_lines(jdk: &'static Jdk) -> Result<(), Failed> {
    let folder = compiled(jdk)?;
    let proof = calligraph(jdk, &folder, &["why", "CallEdge(pets.Main.main:9, _)"])?;
    let main = "pets/Main.main:([Ljava/lang/String;)V";
    assert!(proof.starts_with(&format!("CallEdge({main}:9, pets/Main$Cat.speak:()V)")), "{proof}");
    let has = |fact: &str, place: &str| proof.lines().any(|line| line.contains(fact) && line.ends_with(place));
    assert!(has(&format!("pets/Main$Cat@{main}:8,"), "Main.java:8") && has("VCall(", "Main.java:9"), "{proof}");
    assert!(!proof.contains("Dog"), "{proof}");

    let store = calligraph(jdk, &folder, &["why", "Assign(pets.Main.main, pets.Main.adopted, _)"])?;
    assert!(store.trim_end().ends_with("Main.java:8"), "{store}");
    Ok(())
}

fn a_trace_of_a_jvm_program_has_its_graph(jdk: &'static Jdk) -> Result<(), Failed> {
    let folder = compiled(jdk)?;
    let trace = calligraph(jdk, &folder, &["trace", "--all", "--only", "Reachable", "--format", "json"])?;
    let trace: Value = serde_json::from_str(&trace)?;
    let facts = trace["rounds"].as_array().ok_or("no rounds")?.iter().filter_map(|it| it["facts"].as_array()).flatten();
    let is_declared = |name: &&str| !name.starts_with('<') && !name.contains("$$Lambda");
    let traced: BTreeSet<&str> = facts.filter_map(|fact| fact["values"][0].as_str()).filter(is_declared).collect();
    let reported = calligraph(jdk, &folder, &["--all", "--format", "methods"])?;
    let reported: BTreeSet<&str> = reported.lines().collect();
    assert_eq!(traced.symmetric_difference(&reported).take(5).collect::<Vec<_>>(), [&""; 0]);

    let own = calligraph(jdk, &folder, &["trace"])?;
    assert!(own.contains("Instantiated(pets/Main$Cat)") && own.lines().count() < traced.len() / 10, "{own}");
    Ok(())
}

/// Runs `page/tests/NAME.test.js`. Without its tools it is reported as left out, which in CI is a failure.
fn page_trial(name: &'static str, needs_jdk: bool) -> Trial {
    Trial::ignorable_test(format!("the_{name}_page_works_in_chromium"), move || {
        let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("page");
        let tools = || {
            let chromium = chromium().ok_or("needs Chromium, on PATH or in CHROMIUM")?;
            let node = which::which("node").map_err(|_| "needs Node.js")?;
            page.join("node_modules").is_dir().then_some(()).ok_or("needs `npm ci` in page/")?;
            let jdk = needs_jdk.then(|| Jdk::find(&MODERN).ok_or("needs a JDK")).transpose()?;
            Ok::<_, &str>((chromium, node, jdk))
        };
        let (chromium, node, jdk) = match tools() {
            Ok(tools) => tools,
            Err(reason) if env::var_os("CI").is_some() => return Err(reason.into()),
            Err(reason) => return Ok(Completion::ignored_with(reason)),
        };
        let mut command = Command::new(node);
        command.arg("--test").arg(format!("tests/{name}.test.js")).current_dir(page);
        command.env("CHROMIUM", chromium).env("CALLIGRAPH", BINARY).envs(jdk.map(|jdk| ("JAVA_HOME", &jdk.home)));
        output_of(&mut command).map(|_| Completion::Completed)
    })
}

fn chromium() -> Option<PathBuf> {
    let on_path = || ["chromium", "chromium-browser", "google-chrome"].iter().find_map(|name| which::which(name).ok());
    env::var_os("CHROMIUM").map(PathBuf::from).or_else(on_path)
}
