//! Times a reload after a change to one method or class, against the first load and analysis.
//!
//! `cargo bench --bench reload [-- MAIN JAR...]`, with the default JDK. The default is Debian's jflex.

mod support;

use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::Instant;

use calligraph::Algorithm;
use calligraph::live::{LiveProgram, Version};
use calligraph::oo::{Source, generate};
use support::{Result, process, statistics};

const RUNS: usize = 7;

#[derive(clap::Parser)]
struct Arguments {
    #[arg(default_value = "jflex.Main")]
    main: String,
    /// The first has the main class
    #[arg(default_values = ["/usr/share/java/jflex.jar", "/usr/share/java/cup.jar"])]
    jars: Vec<PathBuf>,
}

fn main() -> ExitCode {
    support::run(table)
}

fn table(Arguments { main, jars }: Arguments) -> Result {
    println!("| Program | Load and `rta` | Bodies | Load again | Find what changed | Bodies lowered again |");
    println!("|---|--:|--:|--:|--:|--:|");

    let text = generate::call_chain(100_000 / 3);
    let texts = [text.replacen("{\n", "{\n  call main\n", 1), text];
    measure("`.oo`, 100,000 lines", |turn| Version::of(Source::new("large.oo", &texts[turn % 2])))?;

    // The main class, in a folder before its jar, with another minor version at each turn.
    let (folder, file) = (tempfile::tempdir()?, format!("{}.class", main.replace('.', "/")));
    process::measure(
        Command::new("jar").arg("xf").arg(std::path::absolute(&jars[0])?).arg(&file).current_dir(&folder),
    )?;
    let options = support::application(&main, [vec![folder.path().to_owned()], jars].concat());
    let file = folder.path().join(file);
    let mut bytes = std::fs::read(&file)?;
    measure(&main, |turn| {
        bytes[5] = turn as u8;
        std::fs::write(&file, &bytes).expect("the class is written");
        Version::load(&options)
    })
}

fn measure(name: &str, mut load: impl FnMut(usize) -> calligraph::Result<Version>) -> Result {
    let start = Instant::now();
    let mut program = LiveProgram::new(load(0)?);
    Algorithm::named("rta").expect("it is shipped").analyse(&program)?;
    let (first, bodies) = (start.elapsed().as_millis(), program.lowerings());
    let (mut loads, mut reloads) = (Vec::new(), Vec::new());
    for turn in 1..=RUNS {
        let (start, version) = (Instant::now(), load(turn)?);
        loads.push(start.elapsed().as_millis() as f64);
        let start = Instant::now();
        program.reload(version)?;
        reloads.push(start.elapsed().as_millis() as f64);
    }
    let [load, reload] = [loads, reloads].map(statistics::median);
    println!("| {name} | {first} ms | {bodies} | {load} ms | {reload} ms | {} |", program.lowerings());
    Ok(())
}
