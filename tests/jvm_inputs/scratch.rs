//! A folder in which a test lays out inputs and runs the binary.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

use crate::class_writer::{ClassWriter, RETURN};
use crate::jdks::{Jdk, MODERN, output_of};
use crate::zip::{self, File};

pub const MAIN: &str = "app/Main.main:([Ljava/lang/String;)V";

/// The folder of the classes compiled from `java/`.
static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    let classes = Path::new(env!("CARGO_TARGET_TMPDIR")).join("jvm-inputs");
    let mut javac = Jdk::find(&MODERN).expect("tests run only with a JDK").tool("javac");
    javac.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/jvm_inputs/java"));
    javac.args(["-Xlint:all", "-Werror", "--release=9", "module-info.java", "app/Main.java", "dep/Dep.java", "-d"]);
    output_of(javac.arg(&classes)).unwrap();
    classes
});

/// A compiled class, such as `app/Main`.
pub fn class(name: &str) -> File {
    let path = format!("{name}.class");
    zip::file(&path, fs::read(CLASSES.join(&path)).unwrap())
}

/// The application, which calls `Dep.run`.
pub fn app() -> Vec<File> {
    vec![class("app/Main"), class("app/Main$Provider")]
}

/// A copy of the dependency, whose `run` calls a method named `variant` and this digit.
pub fn dep(variant: u8) -> Vec<File> {
    let (path, mut bytes) = class("dep/Dep");
    let name = memchr::memmem::find(&bytes, b"variant0").unwrap();
    bytes[name + "variant".len()] += variant;
    vec![(path, bytes)]
}

/// The application with a manifest that names its main class, and has these further attributes.
pub fn app_with(attributes: &str) -> Vec<File> {
    [vec![zip::manifest(&format!("Main-Class: app.Main\n{attributes}"))], app()].concat()
}

pub struct Scratch {
    folder: TempDir,
    pub jdk: &'static Jdk,
}

impl Scratch {
    pub fn new(jdk: &'static Jdk) -> Self {
        Self { folder: TempDir::new().unwrap(), jdk }
    }

    /// The absolute form of `path`, whose folder now exists.
    pub fn path(&self, path: &str) -> PathBuf {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(path), content).unwrap();
    }

    pub fn folder(&self, folder: &str, files: Vec<File>) {
        zip::under(folder, files).iter().for_each(|(path, content)| self.write(path, content));
    }

    pub fn jar(&self, path: &str, files: Vec<File>) {
        self.write(path, zip::deflated(&files));
    }

    pub fn link(&self, path: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
    }

    /// Runs a tool of the JDK. The words of `command` are separated by spaces.
    pub fn tool(&self, command: &str) {
        let mut words = command.split(' ');
        output_of(self.jdk.tool(words.next().unwrap()).args(words).current_dir(&self.folder)).unwrap();
    }

    /// Writes `Made.class`, whose `main` has the instructions that `write` returns, and then returns.
    pub fn made(&self, write: impl FnOnce(&mut ClassWriter) -> Vec<u8>) {
        let mut class = ClassWriter::new("Made", "java/lang/Object");
        let instructions = write(&mut class);
        class.function("main:([Ljava/lang/String;)V", &[&instructions[..], &[RETURN]].concat());
        self.write("Made.class", class.finish());
    }

    /// The binary with these space-separated arguments, set to list the reachable methods.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_calligraph"));
        command.current_dir(&self.folder).env("JAVA_HOME", &self.jdk.home);
        command.args(arguments.split_whitespace()).args(["--format", "methods"]);
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }
}

/// What the binary did.
#[must_use]
pub struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    fn methods_starting(&self, prefix: &str) -> Vec<&str> {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout.lines().filter(|method| method.starts_with(prefix)).collect()
    }

    #[track_caller]
    pub fn lists(&self, prefix: &str) -> &Self {
        assert!(!self.methods_starting(prefix).is_empty(), "{prefix} is not listed\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn omits(&self, prefix: &str) -> &Self {
        assert_eq!(self.methods_starting(prefix), [""; 0]);
        self
    }

    /// The program ran from its main class into this copy of the dependency.
    #[track_caller]
    pub fn uses_variant(&self, variant: u8) -> &Self {
        assert_eq!(self.methods_starting("dep/Dep.variant"), [format!("dep/Dep.variant{variant}:()V")]);
        self.lists(MAIN)
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.stderr.contains(text), "`{text}` is not in: {}", self.stderr);
        self
    }

    /// It refused its input, with a message that has all these parts.
    #[track_caller]
    pub fn refuses(&self, parts: &[&str]) {
        assert_eq!((self.status, self.stdout.as_str()), (Some(1), ""), "{}", self.stderr);
        parts.iter().for_each(|part| _ = self.says(part));
    }
}
