//! The default command: a call graph, or the table.

use std::io::{self, Write};

use calligraph::oo::{OoProgram, Source};
use calligraph::program::Program;
use calligraph::report::{self, Counts, Scope, TableRow};

use super::analysis::{Analyser, Analysis};
use super::arguments::{Format, GraphArguments, RunArguments};
use super::input::{Input, read_oo};
use super::{Failure, Outcome, Output, say};

pub fn print(arguments: &GraphArguments, out: &mut Output) -> Outcome {
    let (analyses, analyser) = (analyses(arguments)?, Analyser::new(&arguments.analysis));
    let names: Vec<&str> = analyses.iter().map(|analysis| analysis.name()).collect();
    let scope = if arguments.all { Scope::All } else { Scope::Application };
    match arguments.input.read()? {
        Input::Oo(sources) if arguments.table => {
            let rows = for_each_program(&sources, |program| {
                let counts =
                    analyses.iter().map(|&analysis| Ok(Counts::of_lab(program, &analyser.oo(analysis, program)?)));
                Ok(TableRow { name: program.name().to_owned(), counts: counts.collect::<calligraph::Result<_>>()? })
            })?;
            report::table(&names, &rows, out)?;
        }
        Input::Oo(sources) => print_oo(&sources, &analyser, analyses[0], arguments.format, out)?,
        Input::Jvm(program) => {
            // Freeing a large program takes time that exiting does not.
            let program = &*Box::leak(program);
            let mut graph = analyser.jvm(analyses[0], program)?;
            if arguments.table {
                let mut counts = vec![Counts::of(&graph, scope)];
                for &analysis in &analyses[1..] {
                    graph = analyser.jvm(analysis, program)?;
                    counts.push(Counts::of(&graph, scope));
                }
                report::table(&names, &[TableRow { name: program.name().to_owned(), counts }], out)?;
            } else {
                match arguments.format {
                    Format::Text => report::calls(&graph, scope, out)?,
                    Format::Methods => report::methods(&graph, scope, out)?,
                }
            }
            out.flush()?;
            if arguments.input.jvm.unknown {
                report::gap_list(&graph, &mut io::BufWriter::new(io::stderr()))?;
            } else if let Some(summary) = report::gap_summary(&graph) {
                say(&format!("note: the graph may miss calls: {summary} (--unknown lists them)"));
            }
        }
    }
    out.flush()?;
    analyser.finish();
    Ok(())
}

pub fn print_dynamic(arguments: &RunArguments, out: &mut Output) -> Outcome {
    let analyser = Analyser::running(arguments.bound.steps);
    print_oo(&read_oo(&arguments.inputs)?, &analyser, Analysis::Dynamic, arguments.format, out)?;
    out.flush()?;
    analyser.finish();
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
fn print_oo(sources: &[Source], analyser: &Analyser, analysis: Analysis, format: Format, out: &mut Output) -> Outcome {
    let texts = for_each_program(sources, |program| {
        let (graph, mut text) = (analyser.oo(analysis, program)?, Vec::with_capacity(1024));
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
