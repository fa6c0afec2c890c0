//! Huge programs work. Anything quadratic would keep these tests from ending in reasonable time.

use calligraph::oo::generate::call_chain;
use calligraph::oo::{DEFAULT_STEPS, run};

use crate::{check_run, errors, with_program};

const SIZE: usize = 100_000;

fn repeat(line: impl Fn(usize) -> String) -> String {
    (1..=SIZE).map(|index| line(index) + "\n").collect()
}

#[test]
fn a_deep_call_chain_runs_to_its_end() {
    let graph = with_program(&call_chain(SIZE), |program| run(program, DEFAULT_STEPS));
    assert_eq!((graph.edges.len(), graph.cut_short), (SIZE, false));
}

#[test]
fn a_deep_class_hierarchy() {
    let classes = repeat(|n| format!("class C{n} extends C{}  method C{n}.own{n} {{ x = this  x = x.f }}", n - 1));
    let main = format!("func main {{ x = new C{SIZE}  s1: x.own1()  x = new C{SIZE}  s2: x.own{SIZE}() }}");
    let text = format!("class C0  field C0.f: C0  global x: C0  {classes} {main}");
    check_run(&text, &["s1: C1.own1", &format!("s2: C{SIZE}.own{SIZE}")]);
}

#[test]
fn a_deep_interface_hierarchy_with_defaults() {
    let types =
        repeat(|n| format!("interface I{n} extends I{}  method I{n}.m {{ }}  class C{n} implements I{n}", n - 1));
    let text = format!("{types} interface I0  func main {{ var x: I0  x = new C777  s1: x.m() }}");
    check_run(&text, &["s1: I777.m"]);
}

#[test]
fn a_wide_hierarchy_and_a_long_body() {
    let classes = repeat(|n| format!("class C{n} extends Base implements I  method C{n}.m {{ }}"));
    let statements = repeat(|n| format!("var x{n}: I  x{n} = new C{n}  s{n}: x{n}.m()"));
    let text = format!("interface I  class Base {classes} func main {{ {statements} }}");
    assert_eq!(with_program(&text, |program| program.sites().count()), SIZE);
}

#[test]
fn much_junk_in_a_deep_block_is_refused() {
    let report = errors(&format!("func main {{ {} {}", "choose {".repeat(990), "= ".repeat(10 * SIZE)));
    assert!(report.starts_with("error: expected a statement or `}`, found `=`"), "{report}");
}

#[test]
fn nesting_has_a_limit_and_width_has_none() {
    let program =
        |statements: String| format!("class A  method A.m {{ }}  func main {{ var a: A  {statements} s1: a.m() }}");
    let nested = |depth| program(format!("{} a = new A {}", "choose {".repeat(depth), "}".repeat(depth)));
    check_run(&nested(999), &["s1: A.m"]);
    assert!(errors(&nested(SIZE)).contains("blocks nest more than 1000 deep"));
    check_run(&program(format!("choose {{ a = new A }} {}", "or { } ".repeat(SIZE))), &["s1: A.m"]);
}
