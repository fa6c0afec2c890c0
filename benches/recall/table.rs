//! Prints the measurements as a Markdown table, a row at a time.

use crate::support::statistics::median;
use crate::support::subject::percent;

/// What one algorithm made of one program.
#[derive(Clone, Copy)]
pub struct Score {
    /// The share of the executed methods that it reached.
    pub recall: f64,
    /// Reachable methods, the JDK's included.
    pub methods: f64,
    /// Wall time of the whole process.
    pub seconds: f64,
    /// Its peak resident memory.
    pub megabytes: f64,
}

pub struct Table {
    algorithms: Vec<String>,
    /// A score for each algorithm, for each program.
    rows: Vec<Vec<Score>>,
}

impl Table {
    pub fn start(algorithms: &[String]) -> Self {
        let table = Self { algorithms: algorithms.to_vec(), rows: Vec::new() };
        let mut titles: Vec<_> =
            algorithms.iter().map(|name| format!("{:>32}", format!("{name}: recall, methods, s, MB"))).collect();
        titles.extend(table.ratio_columns().map(|_| "rta/cha".to_owned()));
        print_row("program", "executed", &titles);
        let rules: Vec<_> = titles.iter().map(|title| format!("{:->1$}", ":", title.len())).collect();
        print_row("------------", "-------:", &rules);
        table
    }

    pub fn add(&mut self, program: &str, executed: usize, scores: Vec<Score>) {
        print_row(program, &executed.to_string(), &cells(&scores, self.ratio(&scores)));
        self.rows.push(scores);
    }

    pub fn finish(self) {
        if self.rows.is_empty() {
            return;
        }
        let medians: Vec<_> = (0..self.algorithms.len())
            .map(|column| {
                let of = |figure: fn(Score) -> f64| median(self.rows.iter().map(|row| figure(row[column])).collect());
                Score {
                    recall: of(|s| s.recall),
                    methods: of(|s| s.methods),
                    seconds: of(|s| s.seconds),
                    megabytes: of(|s| s.megabytes),
                }
            })
            .collect();
        let ratios: Option<Vec<_>> = self.rows.iter().map(|row| self.ratio(row)).collect();
        print_row("median", "", &cells(&medians, ratios.map(median)));
    }

    fn ratio_columns(&self) -> Option<(usize, usize)> {
        let column = |name| self.algorithms.iter().position(|algorithm| algorithm == name);
        column("rta").zip(column("cha"))
    }

    /// How much of CHA's graph RTA keeps. Recall is cheap for an analysis that keeps everything.
    fn ratio(&self, scores: &[Score]) -> Option<f64> {
        self.ratio_columns().map(|(rta, cha)| scores[rta].methods / scores[cha].methods)
    }
}

fn cells(scores: &[Score], ratio: Option<f64>) -> Vec<String> {
    let cell = |score: &Score| {
        let percent = percent(score.recall);
        format!("{percent:8.1}% {:9.0} {:6.2} {:5.0}", score.methods, score.seconds, score.megabytes)
    };
    scores.iter().map(cell).chain(ratio.map(|ratio| format!("{ratio:7.2}"))).collect()
}

fn print_row(program: &str, executed: &str, cells: &[String]) {
    println!("| {program:12} | {executed:>8} | {} |", cells.join(" | "));
}
