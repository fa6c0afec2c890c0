//! Huge programs work. Anything quadratic would keep these tests from ending in reasonable time.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use calligraph::oo::generate::call_chain;
use calligraph::oo::{DEFAULT_STEPS, run};
use calligraph::report::Counts;
use calligraph::{Algorithm, Settings};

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

/// The size at which hierarchies are analysed.
const CLASSES: usize = 4_000;
const UP_TO_PTA: [&str; 6] = ["cha", "rta", "xta", "vta", "0cfa", "pta"];

fn each_class(line: impl Fn(usize) -> String) -> String {
    (1..=CLASSES).map(|index| line(index) + "\n").collect()
}

fn count_edges(text: &str, algorithm: &Algorithm, settings: &Settings) -> usize {
    with_program(text, |program| Counts::of_lab(program, &algorithm.analyse_with(program, settings).unwrap()).edges)
}

/// Requires `edges` of each algorithm, from few steps: a run reports progress once in 2^17 of them.
fn check_is_cheap(text: &str, edges: usize) {
    for name in UP_TO_PTA {
        let (reports, mut settings) = (Arc::new(AtomicUsize::new(0)), Settings::default());
        let counter = reports.clone();
        settings.progress = Some(Arc::new(move |_| _ = counter.fetch_add(1, Ordering::Relaxed)));
        assert_eq!(count_edges(text, Algorithm::named(name).unwrap(), &settings), edges, "{name}");
        let steps = reports.load(Ordering::Relaxed) << 17;
        assert!(steps < 200 * CLASSES, "{name} took {steps} steps");
    }
}

#[test]
fn each_level_of_a_deep_hierarchy_as_a_declared_type() {
    let classes = each_class(|n| format!("class C{n} extends C{}", n - 1));
    let calls = each_class(|n| format!("var x{n}: C{n}  x{n} = new C{n}  s{n}: x{n}.m()"));
    check_is_cheap(&format!("class C0  method C0.m {{ }} {classes} func main {{ {calls} }}"), CLASSES);
}

#[test]
fn many_selectors_on_a_type_with_many_subclasses() {
    let classes = each_class(|n| format!("class C{n} extends C0  method C0.m{n} {{ }}  method C{n}.m{n} {{ }}"));
    let calls = each_class(|n| format!("x = new C{n}  s{n}: x.m{n}()"));
    let text = format!("class C0 {classes} func main {{ var x: C0 {calls} }}");
    check_is_cheap(&text, 2 * CLASSES);
}

#[test]
fn a_leaf_that_inherits_from_each_level() {
    let classes = each_class(|n| format!("class C{n} extends C{}  method C{n}.m{n} {{ }}", n - 1));
    let calls = each_class(|n| format!("s{n}: x.m{n}()"));
    let text = format!("class C0 {classes} func main {{ var x: C{CLASSES}  x = new C{CLASSES} {calls} }}");
    check_is_cheap(&text, CLASSES);
}

#[test]
fn a_global_that_gains_a_class_in_each_call_of_a_chain() {
    let levels =
        each_class(|n| format!("class C{n} extends C0  func f{n} {{ g = new C{n}  s{n}: g.m()  call f{} }}", n + 1));
    let ends = format!("func main {{ call f1 }}  func f{} {{ }}", CLASSES + 1);
    check_is_cheap(&format!("class C0  method C0.m {{ }}  global g: C0 {levels} {ends}"), CLASSES);
}

#[test]
fn a_cycle_of_copies_that_each_add_a_class() {
    let classes = each_class(|n| format!("class C{n} extends C0  method C{n}.m {{ }}"));
    let copies = each_class(|n| format!("var x{n}: C0  x{n} = new C{n}  x{} = x{n}", n % CLASSES + 1));
    check_is_cheap(&format!("class C0 {classes} func main {{ {copies} s: x7.m() }}"), CLASSES);
}

#[test]
fn a_cast_to_each_level_keeps_the_classes_below_it() {
    let levels = 700;
    let level = |n: usize| format!("class C{n} extends C{}  method C{n}.m {{ }}\n", n - 1);
    let cast = |n: usize| format!("x = new C{n}  var y{n}: C{n}  y{n} = x as C{n}  s{n}: y{n}.m()\n");
    let (classes, casts): (String, String) = (1..=levels).map(|n| (level(n), cast(n))).unzip();
    let text = format!("class C0 {classes} func main {{ var x: C0 {casts} }}");
    for name in UP_TO_PTA {
        let edges = count_edges(&text, Algorithm::named(name).unwrap(), &Settings::default());
        assert_eq!(edges, levels * (levels + 1) / 2, "{name}");
    }
}

#[test]
fn reachability_may_run_in_circles() {
    let rules = r#"
        @include "shared/by_declared_type.dl";
        struct Kin(Many<Class>, Given<Class>);
        Kin(class, class) <- Declared(class);
        Kin(class, start) <- Kin(parent, start), Extends(class, parent);
        Kin(parent, start) <- Kin(class, start), Extends(class, parent);
        Target(declared, selector, callee) <- Called(declared, selector), Kin(class, declared), Lookup(class, selector, callee);"#;
    let level = |n: usize| format!("class C{n} extends C{}  method C{n}.m {{ var x: C{n}  s{n}: x.m() }}\n", n - 1);
    let text = format!("class C0 {} func main {{ var x: C1  s: x.m() }}", (1..=100).map(level).collect::<String>());
    assert_eq!(count_edges(&text, &Algorithm::from_text("kin", rules).unwrap(), &Settings::default()), 101 * 100);
}

#[test]
fn a_relation_may_inherit_what_nothing_defines() {
    let rules = r#"
        @include "rta.dl";
        struct Up(Given<Class>, Given<Class>, Method);
        Up(class, other, method) <- Extends(class, parent), Up(parent, other, method);
        Reachable(method) <- Instantiated(class), Up(class, class, method);"#;
    let classes: String = (1..=60).map(|n| format!("class C{n} extends C0 ")).collect();
    let text = format!("class C0  method C0.m {{ }} {classes} func main {{ var x: C0  x = new C60  s: x.m() }}");
    assert_eq!(count_edges(&text, &Algorithm::from_text("up", rules).unwrap(), &Settings::default()), 1);
}
