//! Times each command and format against the analysis alone, as a whole process and through the library.
//!
//! `cargo bench --bench questions [-- ALGORITHM...]`, with the default JDK.

mod support;

use std::io::{BufWriter, Write};
use std::process::{Command, ExitCode};
use std::time::Instant;

use calligraph::graph::{Direction, Scope, Selection, View};
use calligraph::jvm::JvmProgram;
use calligraph::program::{Program, find_methods};
use calligraph::teaching::{Listing, Rounds};
use calligraph::{Algorithm, Settings, explore::Atlas, oo::Source, query, report};
use support::statistics::median;
use support::{CALLIGRAPH, JAVAC, Result, process};

const ALONE: &str = "--format methods";
#[rustfmt::skip]
const QUESTIONS: [&str; 15] = [
    "--all --format text", "--all --format json", "--all --format csv", "--all --format dot",
    "why LIVE", "why DEAD", "dead", "devirt", "callers --transitive LIVE", "callees --transitive CALLER", "path CALLER LIVE",
    "diff --algo cha", "explore", "facts --only CallEdge", "trace",
];
const TARGET: f64 = 1.5;

struct Subject {
    /// An `.oo` file, or a main class of the JDK.
    input: &'static str,
    /// `CALLER`, `LIVE` and `DEAD`.
    methods: [&'static str; 3],
    runs: usize,
}

const SUBJECTS: [Subject; 2] = [
    Subject { input: "inputs/running.oo", methods: ["main", "Square.area", "unused"], runs: 51 },
    Subject { input: JAVAC, methods: ["Attr.attribTree", "Attr.visitLambda", "JavacTool.run"], runs: 3 },
];

#[derive(clap::Parser)]
struct Arguments {
    #[arg(default_values = ["rta", "0cfa"])]
    algorithms: Vec<String>,
}

fn main() -> ExitCode {
    support::run(tables)
}

fn tables(Arguments { algorithms }: Arguments) -> Result {
    let mut missed = 0;
    for algorithm in &algorithms {
        println!("\nUnder {algorithm}, as time over that of `{ALONE}` (target: at most {TARGET})\n");
        println!("| | small, command | small, library | javac, command | javac, library |\n|---|--:|--:|--:|--:|");
        for question in QUESTIONS {
            let ways = SUBJECTS.iter().flat_map(|subject| [command, library].map(|way| (subject, way)));
            let ratios: Vec<_> = ways.map(|(subject, way)| ratio(subject, way, question, algorithm)).collect();
            println!("| `{question}` |{}", ratios.iter().map(|ratio| format!(" {ratio:.2} |")).collect::<String>());
            missed += ratios.iter().filter(|&&ratio| ratio > TARGET).count();
        }
    }
    println!("\n{missed} targets missed");
    if missed == 0 { Ok(()) } else { Err("some questions are too slow".into()) }
}

/// Answers a question into a file, and gives the seconds that this took and the bytes.
type Way = fn(&Subject, &str, &str) -> Result<(f64, usize)>;

fn ratio(subject: &Subject, way: Way, question: &str, algorithm: &str) -> f64 {
    let seconds = |question, algorithm| {
        let (whole, bytes) = way(subject, question, algorithm).expect("the question is answered");
        let (mut file, start) = (tempfile::tempfile().expect("a file is made"), Instant::now());
        (0..bytes).step_by(1 << 16).for_each(|at| file.write_all(&[1; 1 << 16][..(bytes - at).min(1 << 16)]).unwrap());
        whole - start.elapsed().as_secs_f64()
    };
    let alone = || seconds(ALONE, algorithm) + if question.starts_with("diff") { seconds(ALONE, "cha") } else { 0.0 };
    // Each pair runs back to back, so that a busy machine slows both.
    median((0..subject.runs).map(|_| seconds(question, algorithm) / alone()).collect())
}

fn command(
    Subject { input, methods: [caller, live, dead], .. }: &Subject,
    question: &str,
    algorithm: &str,
) -> Result<(f64, usize)> {
    let line = question.replace("CALLER", caller).replace("LIVE", live).replace("DEAD", dead);
    let mut command = Command::new(CALLIGRAPH);
    command.args(line.split(' ')).args(["--algo", algorithm]).args((!input.ends_with(".oo")).then_some("--main"));
    Ok(process::measure(command.arg(input)).map(|run| (run.seconds, run.output.len()))?)
}

fn library(subject: &Subject, question: &str, algorithm: &str) -> Result<(f64, usize)> {
    let (mut out, algorithm) = (BufWriter::with_capacity(1 << 16, tempfile::tempfile()?), named(algorithm));
    let start = Instant::now();
    if subject.input.ends_with(".oo") {
        answer(&Source::read(subject.input)?.programs()?[0], subject, question, algorithm, &mut out)?;
    } else {
        let program = JvmProgram::load(&support::application(subject.input, Vec::new()))?;
        answer(&program, subject, question, algorithm, &mut out)?;
    }
    let file = out.into_inner()?;
    Ok((start.elapsed().as_secs_f64(), file.metadata()?.len() as usize))
}

fn named(algorithm: &str) -> &'static Algorithm {
    Algorithm::named(algorithm).expect("there is such an algorithm")
}

#[rustfmt::skip]
fn answer(program: &dyn Program, subject: &Subject, question: &str, algorithm: &Algorithm, out: &mut impl Write) -> Result {
    use report::answer_text as text;
    let (settings, own, all) = (&Settings::default(), &Selection::default(), &Scope::All.into());
    let (graph, find) = (|| algorithm.analyse(program), |at: usize| find_methods(program, subject.methods[at]));
    let why = |at| algorithm.inquire(program, settings, |it| query::why(it, &find(at)?, own));
    let around = |at, way| Result::Ok(query::neighbours(&graph()?, &find(at)?, way, usize::MAX, own));
    let heading = report::Heading { program: program.name(), algorithm: algorithm.name() };
    Ok(match question {
        ALONE => report::graph_methods(&View::new(&graph()?, own), out),
        "--all --format text" => report::graph_text(&View::new(&graph()?, all), out),
        "--all --format json" => report::graph_json(heading, &View::new(&graph()?, all), out),
        "--all --format csv" => report::graph_csv(&View::new(&graph()?, all), out),
        "--all --format dot" => report::graph_dot(&View::new(&graph()?, all), Default::default(), out),
        "why LIVE" => text(&why(1)?, out),
        "why DEAD" => text(&why(2)?, out),
        "dead" => text(&algorithm.inquire(program, settings, |it| query::dead(it, &Default::default()))?, out),
        "devirt" => text(&algorithm.inquire(program, settings, |it| Ok(query::devirt(it, own)))?, out),
        "callers --transitive LIVE" => text(&around(1, Direction::Callers)?, out),
        "callees --transitive CALLER" => text(&around(0, Direction::Callees)?, out),
        "path CALLER LIVE" => text(&query::path(&graph()?, &find(0)?, &find(1)?, own), out),
        "diff --algo cha" => {
            let graphs = [named("cha").analyse(program)?, graph()?];
            text(&query::Diff::new(graphs.each_ref().map(|it| View::new(it, own)), Default::default()), out)
        }
        "explore" => {
            let mut atlas = Atlas::new(program);
            atlas.add(algorithm, &graph()?);
            atlas.write(out)
        }
        "facts --only CallEdge" => {
            let trace = &algorithm.trace(program, settings)?;
            Listing(trace, &[trace.relation("CallEdge")?]).text(out)
        }
        "trace" => Rounds::new(&algorithm.trace(program, settings)?, |fact| fact.concerns_application()).text(false, out),
        other => unreachable!("{other} is no question"),
    }?)
}
