//! The default command: a call graph, or the table.

use std::io::{self, Write};

use calligraph::jvm::JvmProgram;
use calligraph::oo::{OoProgram, Source};
use calligraph::program::Program;
use calligraph::report::{self, Counts, Scope, TableRow};
use calligraph::{CallGraph, Settings};

use super::analysis::Analysis;
use super::arguments::{Format, GraphArguments};
use super::input::Input;
use super::progress::with_progress;
use super::{Failure, Outcome, Output, say};

pub fn print(arguments: &GraphArguments, out: &mut Output) -> Outcome {
    let analyses = analyses(arguments)?;
    let names: Vec<&str> = analyses.iter().map(|analysis| analysis.name()).collect();
    let (settings, scope) =
        (arguments.analysis.settings(), if arguments.all { Scope::All } else { Scope::Application });
    match arguments.input.read()? {
        Input::Oo(sources) if arguments.table => {
            let rows = for_each_program(&sources, |program| {
                let counts =
                    analyses.iter().map(|analysis| Ok(Counts::of_lab(program, &of_oo(*analysis, program, &settings)?)));
                Ok(TableRow { name: program.name().to_owned(), counts: counts.collect::<calligraph::Result<_>>()? })
            })?;
            report::table(&names, &rows, out)?;
        }
        Input::Oo(sources) => {
            print_oo(&sources, arguments.format, |program| of_oo(analyses[0], program, &settings), out)?
        }
        Input::Jvm(program) if arguments.table => {
            let counts =
                analyses.iter().map(|analysis| Ok(Counts::of(&of_jvm(*analysis, &program, arguments)?, scope)));
            let row = TableRow { name: program.name().to_owned(), counts: counts.collect::<Outcome<_>>()? };
            report::table(&names, &[row], out)?;
        }
        Input::Jvm(program) => {
            // Freeing a large program takes time that exiting does not.
            let graph = of_jvm(analyses[0], Box::leak(program), arguments)?;
            match arguments.format {
                Format::Text => report::calls(&graph, scope, out)?,
                Format::Methods => report::methods(&graph, scope, out)?,
            }
            out.flush()?;
            if let Some(summary) = report::gap_summary(&graph).filter(|_| !arguments.input.jvm.unknown) {
                say(&format!("note: the graph may miss calls because of {summary}; --unknown lists them"));
            }
        }
    }
    Ok(())
}

fn analyses(arguments: &GraphArguments) -> Outcome<Vec<Analysis>> {
    let mut chosen = arguments.analysis.algo.clone();
    if chosen.len() > 1 && !arguments.table {
        return Err(Failure::Usage("--algo takes several names only with --table".to_owned()));
    }
    if chosen.is_empty() {
        let defaults: &[&str] = if arguments.table { &["cha", "rta"] } else { &["rta"] };
        chosen.extend(defaults.iter().copied().filter_map(Analysis::named));
    }
    if arguments.xta && !chosen.iter().any(|analysis| analysis.name() == "xta") {
        chosen.extend(Analysis::named("xta"));
    }
    if chosen.is_empty() { Err(Failure::Usage("choose an algorithm with --algo".to_owned())) } else { Ok(chosen) }
}

fn of_oo<'p>(analysis: Analysis, program: &'p OoProgram, settings: &Settings) -> calligraph::Result<CallGraph<'p>> {
    match analysis {
        Analysis::Rules(algorithm) => algorithm.analyse_with(program, settings),
    }
}

fn of_jvm<'p>(analysis: Analysis, program: &'p JvmProgram, arguments: &GraphArguments) -> Outcome<CallGraph<'p>> {
    let Analysis::Rules(algorithm) = analysis;
    let graph = with_progress(algorithm.name(), arguments.analysis.settings(), |settings| {
        algorithm.analyse_with(program, settings)
    })?;
    if arguments.input.jvm.unknown {
        report::gap_list(&graph, &mut io::BufWriter::new(io::stderr()))?;
    }
    Ok(graph)
}

/// Maps every program of every file. The mistakes in all files are reported together.
fn for_each_program<T: Send>(
    sources: &[Source],
    map: impl Fn(&OoProgram) -> calligraph::Result<T> + Sync,
) -> Outcome<Vec<T>> {
    let (mut results, mut mistakes) = (Vec::new(), Vec::new());
    for source in sources {
        match source.map_programs(&map) {
            Ok(mapped) => results.extend(mapped),
            Err(calligraph::Error::Source(rendered)) => mistakes.push(rendered),
            Err(other) => return Err(other.into()),
        }
    }
    if mistakes.is_empty() { Ok(results) } else { Err(calligraph::Error::Source(mistakes.join("\n\n")).into()) }
}

/// Prints nothing unless every program has a graph.
fn print_oo(
    sources: &[Source],
    format: Format,
    graph_of: impl for<'p> Fn(&'p OoProgram) -> calligraph::Result<CallGraph<'p>> + Sync,
    out: &mut Output,
) -> Outcome {
    let texts = for_each_program(sources, |program| {
        let (graph, mut text) = (graph_of(program)?, Vec::with_capacity(1024));
        let written = match format {
            Format::Text => report::lab(program, &graph, &mut text),
            Format::Methods => report::methods(&graph, Scope::All, &mut text),
        };
        Ok(written.map(|()| (program.name().to_owned(), text)))
    })?;
    let needs_headers = format == Format::Methods && texts.len() > 1;
    for entry in texts {
        let (name, text) = entry?;
        if needs_headers {
            writeln!(out, "=== {}", report::printable(&name))?;
        }
        out.write_all(&text)?;
    }
    Ok(())
}
