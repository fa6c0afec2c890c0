//! Holds the `0cfa` solver against a plain worklist, on bodies that are already lowered.
//!
//!     cargo bench --bench yardstick -- [TABLE [PROGRAM]]

#[path = "../support/mod.rs"]
mod support;
mod worklist;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Instant;

use calligraph::Algorithm;
use calligraph::jvm::JvmProgram;
use calligraph::program::{Body, Class, ClassFacts, Method, Program, Role, Selector};
use clap::Parser;
use rustc_hash::{FxHashMap, FxHashSet};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Arguments {
    #[arg(default_value = "../shared/corpus/programs.json")]
    table: PathBuf,
    #[arg(default_value = "scalac")]
    program: String,
}

fn main() -> ExitCode {
    support::run(compare)
}

fn compare(Arguments { table, program: name }: Arguments) -> support::Result {
    let subject = support::subject::read_table(&table)?.remove(&name).ok_or("the table has no such program")?;
    let program = JvmProgram::load(&support::application(&subject.main, subject.classpath))?;
    let (program, rules) =
        (Remembering { program, bodies: Mutex::default() }, Algorithm::named("0cfa").ok_or("no 0cfa")?);
    rules.analyse(&program)?;

    let start = Instant::now();
    let graph = rules.analyse(&program)?;
    let by_rules = start.elapsed().as_secs_f64();
    let start = Instant::now();
    let mut reached = worklist::solve(&program)?;
    let by_worklist = start.elapsed().as_secs_f64();

    println!("| Program | Methods | Rules, s | Worklist, s | Ratio |\n|---|--:|--:|--:|--:|");
    println!("| {name} | {} | {by_rules:.1} | {by_worklist:.1} | {:.1} |", graph.nodes().len(), by_worklist / by_rules);
    reached.retain(|&method| program.role(method) != Role::Hidden);
    if reached != graph.nodes().map(|node| node.method()).collect::<FxHashSet<Method>>() {
        return Err(format!("the worklist reaches other methods: {}", reached.len()).into());
    }
    if by_rules > by_worklist { Err("the rules are slower".into()) } else { Ok(()) }
}

/// Lowers each body once.
struct Remembering {
    program: JvmProgram,
    bodies: Mutex<FxHashMap<Method, Body>>,
}

impl Program for Remembering {
    fn lower(&self, method: Method, body: &mut Body) -> calligraph::Result<()> {
        let mut bodies = self.bodies.lock().expect("no thread has panicked");
        if let Some(known) = bodies.get(&method) {
            body.clone_from(known);
        } else {
            self.program.lower(method, body)?;
            bodies.insert(method, body.clone());
        }
        Ok(())
    }

    /// No report is printed.
    fn sort_methods(&self, _: &mut [Method]) {}

    fn name(&self) -> &str {
        self.program.name()
    }

    fn classes(&self) -> &[ClassFacts] {
        self.program.classes()
    }

    fn entries(&self) -> &[Method] {
        self.program.entries()
    }

    fn methods(&self) -> Vec<Method> {
        self.program.methods()
    }

    fn defines(&self, class: Class, selector: Selector) -> Option<Method> {
        self.program.defines(class, selector)
    }

    fn role(&self, method: Method) -> Role {
        self.program.role(method)
    }

    fn method_name(&self, method: Method) -> String {
        self.program.method_name(method)
    }

    fn class_name(&self, class: Class) -> String {
        self.program.class_name(class)
    }

    fn selector_name(&self, selector: Selector) -> String {
        self.program.selector_name(selector)
    }
}
