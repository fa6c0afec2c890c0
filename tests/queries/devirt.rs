use crate::binary::{cells, printed};
use crate::json::fields;
use crate::{RUNNING, analyses, answer};

#[test]
fn sites_with_one_target_are_listed() {
    let wanted = "\
report
  -> Circle.area  at inputs/running.oo:28 (s4, virtual)  receiver may be null
  -> Shape.draw  at inputs/running.oo:29 (s5, virtual)  receiver may be null
Shape.draw
  -> Circle.area  at inputs/running.oo:42 (s7, virtual)  receiver never null
6 virtual sites: 3 with one target (50.0%), 0 with none, 3 with several
1 of the 3 can be direct calls with no check for null
";
    assert_eq!(printed(&format!("devirt --algo xta {RUNNING}"), ""), wanted);
}

#[test]
fn a_receiver_is_never_null_only_if_every_path_fills_it() {
    let program = include_str!("nulls.oo");
    for name in analyses() {
        let calls =
            fields(&answer(&format!("devirt --algo {name} -"), program)["calls"], &["label", "receiver_can_be_null"]);
        assert!(calls.iter().all(|call| call.starts_with("null") == call.ends_with("true")), "{name}: {calls:?}");
        assert!(name != "cha" || calls.len() == program.matches(".m()").count() + 1, "{calls:?}");
    }
}

#[test]
fn algorithms_are_compared_on_the_sites_that_all_reach() {
    let program = "class A  class B extends A  method A.m { }  method B.m { t: this.m() }
        func main { var a: A  a = new A  s: a.m() }";
    let table = cells(&printed("devirt --algo cha,rta -", program));
    assert_eq!(table[1..3], ["cha 2 1 50.0% 1 0 0 1 0.0%", "rta 1 1 100.0% 1 0 1 0 100.0%"]);
}

#[test]
fn two_function_values_of_one_method_are_two_targets() {
    let program = "class A  class B extends A  method A.m { }
        func main { var b: B  var f: Fn  var g: Fn  b = new B
          choose { f = &A.m } or { f = &B.m }  both: f(b)
          g = &A.m  one: g(b) }";
    assert_eq!(
        fields(&answer("devirt --algo 0cfa -", program)["calls"], &["label", "callee", "through"]),
        ["one A.m &A.m@one"]
    );
}
