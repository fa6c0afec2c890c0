//! Measures the whole process on generated programs, and prints ratios as Markdown tables. A missed target is in bold.
//!
//! `cargo bench --bench scaling -- [oo] [lab] [paradox] [jvm]`. The lab's baseline is built from `../shared/lab`, if
//! that is there.

#[path = "../tests/support/class_writer.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod class_writer;
#[path = "support/jvm_shapes.rs"]
mod jvm_shapes;
#[path = "../tests/support/plain_classes.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod plain_classes;
#[path = "support/process.rs"]
mod process;
#[path = "support/shapes.rs"]
mod shapes;
#[path = "support/statistics.rs"]
mod statistics;
#[path = "../tests/support/zip.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod zip;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use calligraph::oo::generate::{Dialect, nested_closures, nested_objects, random_programs};
use process::Measured;
use statistics::median;

const CALLIGRAPH: &str = env!("CARGO_BIN_EXE_calligraph");
const BASELINE: &str = "../shared/lab/baseline.cpp";
const UP_TO_PTA: [&str; 6] = ["cha", "rta", "xta", "vta", "0cfa", "pta"];
const LAB_PROGRAMS: usize = 2_000;
const SIZES: [usize; 2] = [5_000, 50_000];
const MOST_GROWTH: f64 = 15.0;
/// Another process writes the jars, which takes more memory than analysing the smaller of them.
const SHAPE_TO_WRITE: &str = "CALLIGRAPH_SHAPE_TO_WRITE";

type Part = (&'static str, fn(&mut Bench));
const PARTS: [Part; 4] =
    [("oo", Bench::growth), ("lab", Bench::against_baseline), ("paradox", Bench::paradox), ("jvm", Bench::jvm_growth)];

struct Bench {
    folder: tempfile::TempDir,
    missed: usize,
}

/// The medians of one command.
struct Cost {
    milliseconds: f64,
    processor_milliseconds: f64,
    megabytes: f64,
}

fn main() -> ExitCode {
    if let Ok(shape) = std::env::var(SHAPE_TO_WRITE) {
        let (_, _, write) = jvm_shapes::SHAPES[shape.parse::<usize>().expect("the index of a shape")];
        SIZES.into_iter().for_each(|size| plain_classes::write_jar(&jar(size), &write(size)));
        return ExitCode::SUCCESS;
    }
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let mut bench = Bench { folder: tempfile::tempdir().expect("a scratch folder"), missed: 0 };
    let chosen: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let Some(unknown) = chosen.iter().find(|&name| PARTS.iter().all(|(part, _)| part != name)) {
        eprintln!("{unknown} is not among {:?}", PARTS.map(|(part, _)| part));
        return ExitCode::FAILURE;
    }
    for (_, run) in PARTS.iter().filter(|(part, _)| chosen.is_empty() || chosen.iter().any(|name| name == part)) {
        run(&mut bench);
    }
    println!("\n{} targets missed", bench.missed);
    if bench.missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

impl Bench {
    /// This comes first and keeps little in memory, since a child's peak is never reported below its parent's.
    fn growth(&mut self) {
        growth_heading("input");
        for (dimension, variant, write) in shapes::SHAPES {
            let inputs = SIZES.map(|size| self.file(size, [write(size)]));
            self.growth_row(dimension, variant, 5, &inputs);
        }
        let inputs = [LAB_PROGRAMS / 2, LAB_PROGRAMS * 5].map(|count| self.lab(count));
        self.growth_row("Programs per file", "the lab's, 1,000 and 10,000", 5, &inputs);
    }

    fn jvm_growth(&mut self) {
        println!();
        growth_heading("JVM input");
        for (shape, (dimension, variant, _)) in jvm_shapes::SHAPES.iter().enumerate() {
            let mut writer = Command::new(std::env::current_exe().expect("the benchmark has a path"));
            let status = writer.env(SHAPE_TO_WRITE, shape.to_string()).current_dir(&self.folder).status();
            assert!(status.is_ok_and(|status| status.success()), "the jars could not be written");
            // Each takes seconds, since it analyses the JDK too.
            self.growth_row(dimension, variant, 1, &SIZES.map(|size| self.folder.path().join(jar(size))));
        }
    }

    fn growth_row(&mut self, dimension: &str, variant: &str, runs: usize, inputs: &[PathBuf; 2]) {
        let mut slowest = 0f64;
        print!("| {dimension} | {variant} |");
        for algorithm in UP_TO_PTA {
            let quiet = |input| {
                let mut command = job(CALLIGRAPH, algorithm, input);
                command.arg("-o").arg(self.folder.path().join("graph"));
                command
            };
            let [small, large] = costs(runs, [quiet(&inputs[0]), quiet(&inputs[1])]);
            let [time, memory] = [large.milliseconds / small.milliseconds, large.megabytes / small.megabytes]
                .map(|ratio| self.judge(ratio, ratio <= MOST_GROWTH));
            print!(" {time} / {memory} |");
            slowest = slowest.max(large.milliseconds);
        }
        println!(" {slowest:.0} ms |");
    }

    fn against_baseline(&mut self) {
        println!("\nThe lab's 2,000 programs (target: at least 3x)\n");
        let baseline = self.folder.path().join("baseline");
        let built = Command::new("g++").args(["-std=c++17", "-O2", BASELINE, "-o"]).arg(&baseline).status();
        if !built.is_ok_and(|status| status.success()) {
            return println!("Left out: {BASELINE} could not be built");
        }
        println!("| | calligraph | Its CPU time | Baseline | Ratio |\n|---|--:|--:|--:|--:|");
        let input = self.lab(LAB_PROGRAMS);
        for name in ["cha", "rta", "xta"] {
            let [ours, theirs] = costs(21, [job(CALLIGRAPH, name, &input), job(&baseline, name, &input)]);
            let ratio = theirs.milliseconds / ours.milliseconds;
            let times = [ours.milliseconds, ours.processor_milliseconds, theirs.milliseconds];
            let times = times.map(|time| format!("{time:.0} ms")).join(" | ");
            println!("| `{name}` | {times} | {} |", self.judge(ratio, ratio >= 3.0));
        }
    }

    fn paradox(&mut self) {
        println!("\nThe k-CFA paradox (targets: at least 4x where exponential, else at most 10x)\n");
        println!("| Family | Algorithm | Levels | Times | Ratio |\n|---|---|---|---|--:|");
        self.paradox_row("Nested closures", nested_closures, "kcfa", [11, 13], |ratio| ratio >= 4.0);
        self.paradox_row("Nested closures", nested_closures, "mcfa", [32, 64], |ratio| ratio <= 10.0);
        self.paradox_row("The same with objects", nested_objects, "kcfa", [32, 64], |ratio| ratio <= 10.0);
    }

    fn paradox_row(
        &mut self,
        family: &str,
        write: fn(usize) -> String,
        name: &str,
        levels: [usize; 2],
        meets: fn(f64) -> bool,
    ) {
        let jobs = levels.map(|count| job(CALLIGRAPH, name, &self.file(count, [write(count)])));
        let ([small, large], [few, many]) = (costs(11, jobs).map(|cost| cost.milliseconds), levels);
        let ratio = self.judge(large / small, meets(large / small));
        println!("| {family} | `{name}` | {few} and {many} | {small:.1} and {large:.1} ms | {ratio} |");
    }

    fn judge(&mut self, ratio: f64, is_met: bool) -> String {
        self.missed += usize::from(!is_met);
        if is_met { format!("{ratio:.1}") } else { format!("**{ratio:.1}**") }
    }

    fn lab(&self, count: usize) -> PathBuf {
        self.file(count, random_programs(Dialect::Lab, 5).take(count))
    }

    fn file(&self, size: usize, programs: impl IntoIterator<Item = String>) -> PathBuf {
        let path = self.folder.path().join(format!("{size}.oo"));
        let write = || {
            let mut file = BufWriter::new(File::create(&path)?);
            programs.into_iter().try_for_each(|program| file.write_all(program.as_bytes()))?;
            file.flush()
        };
        write().expect("the scratch folder is writable");
        path
    }
}

fn jar(size: usize) -> PathBuf {
    format!("{size}.jar").into()
}

fn growth_heading(input: &str) {
    println!("Ten times the {input}, as time / memory (target: at most {MOST_GROWTH}x)\n");
    println!("| Dimension | Shape | `{}` | Slowest |\n|---|---|{}", UP_TO_PTA.join("` | `"), "--:|".repeat(7));
}

fn job(program: impl AsRef<Path>, algorithm: &str, input: &Path) -> Command {
    let mut command = Command::new(program.as_ref());
    command.args(["--algo", algorithm]).arg(input);
    command
}

/// The two jobs take turns, so that a busy moment slows both.
fn costs(runs: usize, mut jobs: [Command; 2]) -> [Cost; 2] {
    let runs: Vec<_> =
        (0..runs).map(|_| jobs.each_mut().map(|job| process::measure(job).expect("the job runs"))).collect();
    [0, 1].map(|job| {
        let of = |figure: fn(&Measured) -> f64| median(runs.iter().map(|run| figure(&run[job])).collect());
        Cost {
            milliseconds: of(|run| run.seconds * 1e3),
            processor_milliseconds: of(|run| (run.user_seconds + run.system_seconds) * 1e3),
            megabytes: of(|run| run.megabytes),
        }
    })
}
