//! `facts`: input and derived relations by name.

use std::path::{Path, PathBuf};

use calligraph::teaching::{Catalogue, Listing, souffle_declarations, tab_separated};
use calligraph::trace::{Relation, RelationKind};
use clap::{ArgMatches, Args, ValueEnum};
use itertools::Itertools;

use super::subject::Subject;
use super::trace::traced;
use super::{Failure, Outcome, Output, output, say};

/// The file of `--souffle` that declares the others.
const DECLARATIONS: &str = "facts.dl";

#[derive(Args)]
#[command(after_help = "\
Examples:
  calligraph facts --list inputs/running.oo
  calligraph facts --only VCall,Lookup,Instantiated inputs/running.oo
  calligraph facts --inputs --souffle running-facts inputs/running.oo")]
pub struct FactsArguments {
    /// These relations, separated by commas [default: all]
    #[arg(long, value_name = "RELATION", value_delimiter = ',')]
    only: Vec<String>,
    /// The input relations, which describe the program
    #[arg(long = "inputs", conflicts_with = "only")]
    only_inputs: bool,
    /// Print each relation's meaning and size, and not its facts
    #[arg(long)]
    list: bool,
    /// What to print
    #[arg(long, value_enum, default_value_t = FactsFormat::Text)]
    format: FactsFormat,
    /// Write NAME.facts for each relation into this folder, and facts.dl, which loads them into Soufflé
    #[arg(long, value_name = "DIR", conflicts_with_all = ["list", "format", output::OPTION])]
    souffle: Option<PathBuf>,
    #[command(flatten)]
    subject: Subject,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum FactsFormat {
    /// A fact a line, as rules write them
    Text,
    /// Each relation with its columns and facts
    Json,
    /// One relation, with tabs between its columns
    Tsv,
}

pub fn print(arguments: &FactsArguments, matches: &ArgMatches, out: &mut Output) -> Outcome {
    if arguments.format == FactsFormat::Tsv && (arguments.only.len() != 1 || arguments.list) {
        let advice = "--format tsv prints the facts of one relation: name it with --only, or use --souffle DIR";
        return Err(Failure::Usage(advice.to_owned()));
    }
    let (trace, _) = traced(&arguments.subject)?;
    let mut names = arguments.only.iter().unique().cloned().collect_vec();
    if names.is_empty() {
        let chosen = trace.relations().filter(|it| !arguments.only_inputs || it.kind() == RelationKind::Input);
        names.extend(chosen.map(|relation| relation.name().to_owned()));
    }
    for name in &names {
        if !trace.complete(name)? {
            say(&format!("note: {name} is too large to list whole, and has the facts that the rules asked for"));
        }
    }
    let relations: Vec<Relation> = names.iter().map(|name| trace.relation(name)).try_collect()?;
    if let Some(folder) = &arguments.souffle {
        return export(&relations, folder, matches);
    }
    Ok(match (arguments.format, arguments.list) {
        (FactsFormat::Text, true) => Catalogue(trace, &relations).text(out),
        (FactsFormat::Json, true) => Catalogue(trace, &relations).json(out),
        (FactsFormat::Text, false) => Listing(trace, &relations).text(out),
        (FactsFormat::Json, false) => Listing(trace, &relations).json(out),
        (FactsFormat::Tsv, _) => tab_separated(relations[0], out),
    }?)
}

/// Replaces no file until all are written.
fn export(relations: &[Relation], folder: &Path, matches: &ArgMatches) -> Outcome {
    std::fs::create_dir_all(folder).map_err(|cause| output::naming(folder, &cause))?;
    let mut files = vec![output::open(Some(&folder.join(DECLARATIONS)), matches)?];
    souffle_declarations(relations, &mut files[0])?;
    for &relation in relations {
        let mut file = output::open(Some(&folder.join(format!("{}.facts", relation.name()))), matches)?;
        tab_separated(relation, &mut file)?;
        files.push(file);
    }
    Ok(files.into_iter().try_for_each(output::finish)?)
}
