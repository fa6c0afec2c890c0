//! `callers`, `callees` and `path`.

use calligraph::graph::Direction;
use calligraph::program::find_methods;
use calligraph::query::{self, MethodRecord};
use clap::Args;

use super::analysis::Analyser;
use super::display::Display;
use super::subject::Subject;
use super::{Outcome, Output, say};

pub const CALLERS_EXAMPLES: &str = "\
Examples:
  calligraph callers Square.area inputs/running.oo
  calligraph callers --transitive --format dot Square.area inputs/running.oo
  calligraph callers --levels 2 Attr.visitIf --main com.sun.tools.javac.Main";

pub const CALLEES_EXAMPLES: &str = "\
Examples:
  calligraph callees report inputs/running.oo
  calligraph callees --levels 2 --algo xta main inputs/running.oo
  calligraph callees --exclude 'java.*' shop.Main.main app.jar";

#[derive(Args)]
pub struct NeighbourArguments {
    /// A method, such as Square.area or java.util.HashMap.resize
    #[arg(value_name = "METHOD")]
    method: String,
    /// Follow calls this far; 1 is the direct ones [default: --depth, which is 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    levels: Option<u32>,
    /// Follow calls as far as they go
    #[arg(long, conflicts_with = "levels")]
    transitive: bool,
    #[command(flatten)]
    display: Display,
    #[command(flatten)]
    subject: Subject,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  calligraph path main Square.area inputs/running.oo
  calligraph path --exclude 'java.*' shop.Main.main Coupon.apply app.jar")]
pub struct PathArguments {
    /// The method at which the path starts
    from: String,
    /// The method at which it ends
    to: String,
    #[command(flatten)]
    display: Display,
    #[command(flatten)]
    subject: Subject,
}

pub fn print(arguments: &NeighbourArguments, direction: Direction, out: &mut Output) -> Outcome {
    let NeighbourArguments { method, levels, transitive, display, subject } = arguments;
    let (analysis, selection, loaded) = (subject.analysis()?, display.selection()?, subject.load()?);
    let (methods, analyser) = (find_methods(loaded.program(), method)?, Analyser::new(&subject.analysis)?);
    let levels = levels.unwrap_or(subject.analysis.depth.max(1).into());
    let (graph, limit) = (analyser.graph(analysis, loaded)?, if *transitive { usize::MAX } else { levels as usize });
    let answer = query::neighbours(&graph, &methods, direction, limit, &selection);
    display.print(loaded.program(), analysis.name(), &answer, out)?;
    note_if_unreachable(method, &answer.methods);
    analyser.conclude(&graph, &subject.input, out)
}

pub fn print_path(PathArguments { from, to, display, subject }: &PathArguments, out: &mut Output) -> Outcome {
    let (analysis, selection, loaded) = (subject.analysis()?, display.selection()?, subject.load()?);
    let (starts, ends) = (find_methods(loaded.program(), from)?, find_methods(loaded.program(), to)?);
    let analyser = Analyser::new(&subject.analysis)?;
    let graph = analyser.graph(analysis, loaded)?;
    let answer = query::path(&graph, &starts, &ends, &selection);
    display.print(loaded.program(), analysis.name(), &answer, out)?;
    note_if_unreachable(from, &answer.from);
    note_if_unreachable(to, &answer.to);
    analyser.conclude(&graph, &subject.input, out)
}

fn note_if_unreachable(name: &str, reachable: &[MethodRecord]) {
    if reachable.is_empty() {
        say(&format!("note: {name} is unreachable; `calligraph why` says what is missing"));
    }
}
