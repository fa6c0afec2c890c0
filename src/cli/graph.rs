//! The default command: a call graph, or the table.

use std::io::{self, Write};

use calligraph::graph::View;
use calligraph::oo::{OoProgram, Source};
use calligraph::program::Program;
use calligraph::report::{self, Counts, Heading, TableRow};
use rayon::prelude::*;

use super::analysis::{Analyser, Analysis};
use super::arguments::{GraphArguments, RunArguments};
use super::choice::SEVERAL;
use super::display::{Display, Format};
use super::input::{Input, read_oo};
use super::{Failure, Outcome, Output};

pub fn print(arguments: &GraphArguments, out: &mut Output) -> Outcome {
    let (analyses, analyser) = (analyses(arguments)?, Analyser::new(&arguments.analysis)?);
    let names: Vec<&str> = analyses.iter().map(|analysis| analysis.name()).collect();
    let (display, selection) = (&arguments.display, arguments.display.selection()?);
    match arguments.input.read()? {
        Input::Oo(sources) if arguments.table => {
            let row = |program: &OoProgram| {
                let counts =
                    analyses.iter().map(|&analysis| Ok(Counts::of_lab(program, &analyser.oo(analysis, program)?)));
                Ok(TableRow { name: program.name().to_owned(), counts: counts.collect::<calligraph::Result<_>>()? })
            };
            report::table(&names, &for_each_file(&sources, |source| source.map_programs(row))?, out)?;
        }
        Input::Oo(sources) => print_oo(&sources, &analyser, analyses[0], display, out)?,
        Input::Jvm(program) => {
            // Freeing a large program takes time that exiting does not.
            let program = &*Box::leak(program);
            let mut graph = analyser.jvm(analyses[0], program)?;
            if arguments.table {
                let mut counts = vec![Counts::of(&graph, selection.scope)];
                for &analysis in &analyses[1..] {
                    graph = analyser.jvm(analysis, program)?;
                    counts.push(Counts::of(&graph, selection.scope));
                }
                report::table(&names, &[TableRow { name: program.name().to_owned(), counts }], out)?;
            } else {
                if display.format == Format::Csv {
                    report::graph_csv_header(out)?;
                }
                write_graph(&View::new(&graph, &selection), analyses[0], display, out)?;
            }
            return analyser.conclude(&graph, &arguments.input, out);
        }
    }
    analyser.close(&[], out)
}

fn write_graph(view: &View, analysis: Analysis, display: &Display, out: &mut impl Write) -> io::Result<()> {
    match display.format {
        Format::Text => report::graph_text(view, out),
        Format::Json => report::graph_json(
            Heading { program: view.graph().program().name(), algorithm: analysis.name() },
            view,
            out,
        ),
        Format::Csv => report::graph_csv(view, out),
        Format::Dot => report::graph_dot(view, display.cluster, out),
        Format::Methods => report::graph_methods(view, out),
    }
}

pub fn print_dynamic(arguments: &RunArguments, out: &mut Output) -> Outcome {
    let analyser = Analyser::running(&arguments.bound);
    print_oo(&read_oo(&arguments.inputs)?, &analyser, Analysis::Dynamic, &arguments.display, out)?;
    analyser.close(&[], out)
}

fn analyses(arguments: &GraphArguments) -> Outcome<Vec<Analysis>> {
    if arguments.analysis.chosen.given.len() > 1 && !arguments.table {
        return Err(Failure::Usage(SEVERAL.to_owned()));
    }
    let mut chosen = arguments.analysis.chosen.all()?.to_vec();
    if chosen.is_empty() {
        let defaults: &[&str] = if arguments.table { &["cha", "rta"] } else { &["rta"] };
        chosen.extend(defaults.iter().copied().filter_map(Analysis::named));
    }
    if arguments.xta && !chosen.iter().any(|analysis| analysis.name() == "xta") {
        chosen.extend(Analysis::named("xta"));
    }
    if chosen.is_empty() { Err(Failure::Usage("choose an algorithm with --algo".to_owned())) } else { Ok(chosen) }
}

/// Joins what `map` makes of the programs of each file. The mistakes in all files are reported together.
fn for_each_file<'s, T>(
    sources: &'s [Source],
    map: impl Fn(&'s Source) -> calligraph::Result<Vec<T>>,
) -> Outcome<Vec<T>> {
    let (mut results, mut mistakes) = (Vec::new(), Vec::new());
    for source in sources {
        match map(source) {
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
    analyser: &Analyser,
    analysis: Analysis,
    display: &Display,
    out: &mut Output,
) -> Outcome {
    let selection = display.selection()?;
    if display.format == Format::Text {
        // The lab's text is smaller than a program and its graph, and is made on all cores.
        // The copy has no spare room, which would add up.
        let lab = |program: &OoProgram| {
            let (graph, mut text) = (analyser.oo(analysis, program)?, Vec::with_capacity(1024));
            Ok(report::lab(program, &View::new(&graph, &selection), &mut text).map(|()| text.clone()))
        };
        let texts = for_each_file(sources, |source| source.map_programs(lab))?;
        return Ok(texts.into_iter().try_for_each(|text| out.write_all(&text?))?);
    }
    let programs = for_each_file(sources, Source::programs)?;
    let graphs: Vec<_> = programs.par_iter().map(|program| analyser.oo(analysis, program)).collect();
    let graphs = graphs.into_iter().collect::<calligraph::Result<Vec<_>>>()?;
    if display.format == Format::Csv {
        report::graph_csv_header(out)?;
    }
    for graph in &graphs {
        if display.format == Format::Methods && graphs.len() > 1 {
            writeln!(out, "=== {}", report::printable(graph.program().name()))?;
        }
        write_graph(&View::new(graph, &selection), analysis, display, out)?;
    }
    Ok(())
}
