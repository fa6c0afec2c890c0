//! `trace`, `why` on a fact, `facts` and `explore`, through the binary, on `.oo` programs.

#[allow(dead_code, reason = "other tests use the rest")]
#[path = "../support/binary.rs"]
mod binary;

mod explore;
mod facts;
mod proofs;
mod trace;

use serde_json::Value;

const RUNNING: &str = include_str!("../../inputs/running.oo");

/// A program with closures, fields, arms, pointers and names that repeat.
const MIXED: &str = "\
class Pet  class Cat extends Pet  class Box
field Box.content: Pet
global shelf: Box
method Pet.speak { }
method Cat.speak { }
func pick(pet: Pet): Pet { return pet }
func main {
  var cat: Pet  var out: Pet  var later: Fn  var pointer: Fn
  cat = new Cat  cat = new Cat
  shelf = new Box
  shelf.content = cat
  out = shelf.content
  out = call pick(out)  out = call pick(cat)
  later = fn greet() { s1: out.speak() }
  s2: later()
  pointer = &pick
  s3: out = pointer(cat)
}
";

/// Runs the binary on `program`, away from the checkout. Returns the status, the output and the errors.
fn run(arguments: &[&str], program: &str) -> (i32, String, String) {
    let mut command = binary::command("");
    let outcome = binary::finish(command.args(arguments).arg("-").current_dir(std::env::temp_dir()), program);
    (outcome.status, outcome.out, outcome.errors)
}

fn printed(arguments: &[&str], program: &str) -> String {
    let (status, out, errors) = run(arguments, program);
    assert_eq!((status, errors.as_str()), (0, ""), "{arguments:?}");
    out
}

fn json(arguments: &[&str], program: &str) -> Value {
    serde_json::from_str(&printed(&[arguments, &["--format", "json"]].concat(), program)).unwrap()
}

#[track_caller]
fn fails(arguments: &[&str], status: i32, message: &str) {
    let (found, out, errors) = run(arguments, RUNNING);
    assert!(found == status && out.is_empty() && errors.contains(message), "{arguments:?}: {found}\n{out}{errors}");
}

fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

/// The lines before the list of rules, without padding and without the rules' numbers.
fn lines(text: &str) -> Vec<String> {
    let line = |line: &str| {
        let (before, after) = line.split_once("by rule").unwrap_or((line, ""));
        let after = after.trim_start().trim_start_matches(|letter: char| letter.is_ascii_digit());
        before.split_whitespace().chain(after.split_whitespace()).collect::<Vec<_>>().join(" ")
    };
    text.lines().take_while(|line| !line.starts_with("rule ")).filter(|line| !line.is_empty()).map(line).collect()
}

fn algorithms() -> impl Iterator<Item = &'static str> {
    calligraph::Algorithm::all().iter().map(|algorithm| algorithm.name())
}
