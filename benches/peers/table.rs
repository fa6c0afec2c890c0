//! Prints one subject's results as a Markdown table.

use crate::run::{Caps, Entrant, Figures, Outcome};
use crate::support::statistics::median;
use crate::support::subject::percent;

/// The algorithm whose fastest peer this one is held against.
pub fn rival(algorithm: &str) -> &str {
    if algorithm == "xta" { "rta" } else { algorithm }
}

pub fn print(subject: &str, executed: usize, entrants: &[Entrant], caps: Caps) {
    println!("\n### {subject}, executed methods: {executed}\n");
    println!("| Algorithm | Tool | Wall, s | CPU, s | MB | Methods | Edges | Recall | Against | Speed | Memory |");
    println!("|---|---|--:|--:|--:|--:|--:|--:|---|--:|--:|");
    for entrant in entrants {
        let cells = match &entrant.outcome {
            Outcome::Finished(runs) => finished(&medians(runs), rival(entrant.algorithm), entrants, caps),
            Outcome::OutOfTime(seconds) => unfinished(&format!("over {seconds} s")),
            Outcome::OutOfMemory => unfinished(&format!("over {} MB", caps.megabytes)),
            Outcome::Failed(_) => unfinished("failed"),
        };
        println!("| `{}` | {} | {cells} |", entrant.algorithm, entrant.tool());
    }
    for entrant in entrants {
        if let Outcome::Failed(cause) = &entrant.outcome {
            println!("\n{} failed on `{}`: `{}`", entrant.tool(), entrant.algorithm, cause.replace('`', "'"));
        }
    }
}

fn peers<'e>(entrants: &'e [Entrant], algorithm: &str) -> impl Iterator<Item = &'e Entrant> {
    entrants.iter().filter(move |entrant| entrant.peer.is_some() && entrant.algorithm == algorithm)
}

/// Among those that have finished the algorithm.
pub fn fastest_peer(entrants: &[Entrant], algorithm: &str) -> Option<(&'static str, Figures)> {
    let results = peers(entrants, algorithm).filter_map(|peer| match &peer.outcome {
        Outcome::Finished(runs) if !runs.is_empty() => Some((peer.tool(), medians(runs))),
        _ => None,
    });
    results.min_by(|(_, one), (_, other)| one.seconds.total_cmp(&other.seconds))
}

fn finished(own: &Figures, rival: &str, entrants: &[Entrant], caps: Caps) -> String {
    let ratios = match fastest_peer(entrants, rival) {
        Some((tool, best)) => {
            format!("{tool} `{rival}` | {:.2} | {:.2}", best.seconds / own.seconds, own.megabytes / best.megabytes)
        }
        None if peers(entrants, rival).any(|peer| matches!(peer.outcome, Outcome::OutOfTime(_))) => {
            format!("the cap | over {:.2} | ", f64::from(caps.seconds) / own.seconds)
        }
        None => "none | | ".into(),
    };
    let Figures { seconds, cpu_seconds, megabytes, methods, edges, recall } = own;
    let recall = percent(*recall);
    format!("{seconds:.2} | {cpu_seconds:.2} | {megabytes:.0} | {methods:.0} | {edges:.0} | {recall:.1}% | {ratios}")
}

fn unfinished(reason: &str) -> String {
    format!("{reason}{}", " |".repeat(8))
}

fn medians(runs: &[Figures]) -> Figures {
    let of = |figure: fn(&Figures) -> f64| median(runs.iter().map(figure).collect());
    Figures {
        seconds: of(|run| run.seconds),
        cpu_seconds: of(|run| run.cpu_seconds),
        megabytes: of(|run| run.megabytes),
        methods: of(|run| run.methods),
        edges: of(|run| run.edges),
        recall: of(|run| run.recall),
    }
}
