//! Runs the commands in the manual and in each `--help`, as a new user would: in an empty folder, after
//! `calligraph examples`. `CALLIGRAPH_TEST_BINARY` names another binary to try.

mod desk;
#[allow(dead_code)]
#[path = "../support/jdks.rs"]
mod jdks;
mod page;

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;
use libtest_mimic::{Arguments, Failed, Trial};

use desk::{Desk, Step};
use page::Page;

fn main() -> std::process::ExitCode {
    let mut trials = vec![
        Trial::test("links_lead_somewhere", links_lead_somewhere),
        Trial::test("the_reference_has_each_command_and_option", the_reference_has_each_command_and_option),
        Trial::test("the_lesson_quotes_the_shipped_rules", the_lesson_quotes_the_shipped_rules),
    ];
    for page in Page::all() {
        trials.extend(following(&page.name, page.steps));
    }
    for command in commands() {
        let help = help(&command);
        let (_, examples) = help.split_once("\nExamples").unwrap_or_else(|| panic!("{command} has no examples"));
        let steps = examples.lines().skip(1).map(|line| Step { line: line.trim().to_owned(), shown: None });
        trials.extend(following(&format!("{command} --help"), steps.collect()));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// One trial for the steps that need a JDK, and one for the others.
fn following(name: &str, steps: Vec<Step>) -> impl Iterator<Item = Trial> {
    let (java, plain): (Vec<_>, Vec<_>) = steps.into_iter().partition(Step::needs_java);
    let plain =
        (!plain.is_empty()).then(|| Trial::test(format!("plain: {name}"), move || Desk::new(None)?.follow(&plain)));
    let java = (!java.is_empty())
        .then(|| jdks::trial(format!("java: {name}"), jdks::MODERN, move |jdk| Desk::new(Some(jdk))?.follow(&java)));
    plain.into_iter().chain(java)
}

fn help(command: &str) -> String {
    let mut run = std::process::Command::new(desk::binary());
    // An example that is folded on a usual terminal cannot be pasted.
    jdks::output_of(run.args(command.split_whitespace()).arg("--help").env("COLUMNS", "80")).unwrap()
}

/// The subcommands, after the main command's empty name.
fn commands() -> Vec<String> {
    let help = help("");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    [""].into_iter().chain(names.filter(|name| !["", "help"].contains(name))).map(String::from).collect()
}

fn options(text: &str) -> BTreeSet<&str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '-').filter(|word| is_option(word)).collect()
}

fn is_option(word: &str) -> bool {
    word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic))
}

fn the_reference_has_each_command_and_option() -> Result<(), Failed> {
    let reference = include_str!("../../docs/cli.md");
    for command in commands().iter().skip(1) {
        assert!(reference.contains(&format!("`{command}")), "{command}");
    }
    let helps = commands().iter().map(|command| help(command)).join("\n");
    assert_eq!(options(reference), options(&helps));
    Ok(())
}

fn the_lesson_quotes_the_shipped_rules() -> Result<(), Failed> {
    let shipped = concat!(
        include_str!("../../rules/rta.dl"),
        include_str!("../../rules/shared/by_declared_type.dl"),
        include_str!("../../rules/shared/graph.dl"),
    );
    let words = |text: &str| text.split_whitespace().join(" ");
    let block = include_str!("../../docs/lesson.md").split("```").find_map(|it| it.strip_prefix("text")).unwrap();
    let quoted = block.trim().split_inclusive(';').map(words).collect_vec();
    assert_eq!(quoted.len(), 5);
    quoted.iter().for_each(|rule| assert!(words(shipped).contains(rule), "{rule}"));
    Ok(())
}

fn links_lead_somewhere() -> Result<(), Failed> {
    let pages = Page::all();
    let leads_somewhere = |page: &Page, link: &str| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let name = if file.is_empty() { page.name.clone().into() } else { Path::new(&page.name).with_file_name(file) };
        let name = path_clean::clean(name);
        let has_anchor = |other: &Page| Path::new(&other.name) == name && other.anchors.iter().any(|it| it == anchor);
        Path::new(page::ROOT).join(&name).exists() && (anchor.is_empty() || pages.iter().any(has_anchor))
    };
    let links = pages.iter().flat_map(|page| page.links.iter().map(move |link| (page, link))).collect_vec();
    assert!(!links.is_empty());
    let broken = links.iter().filter(|(page, link)| !link.contains("://") && !leads_somewhere(page, link));
    assert_eq!(broken.map(|(page, link)| format!("{}: {link}", page.name)).collect_vec(), [""; 0]);
    Ok(())
}
