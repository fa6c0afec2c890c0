//! What programs do when they are executed.

use calligraph::oo::run;

use crate::{check_run, site_lines, with_program};

const PETS: &str = "abstract class Pet  class Cat extends Pet  class Dog extends Pet  class Box  field Box.item: Pet
    method Cat.speak { }  method Dog.speak { }  global g: Pet\n";

#[track_caller]
fn check(declarations: &str, main: &str, expected: &[&str]) {
    let locals = "var cat: Pet  var dog: Pet  var x: Pet  var f: Fn  cat = new Cat  dog = new Dog";
    check_run(&format!("{PETS}{declarations} func main {{ {locals} {main} }}"), expected);
}

#[test]
fn the_running_example() {
    let expected = [
        "s1: Circle.area",
        "s2: Shape.draw Square.draw",
        "s3: Shape.draw",
        "s4: Circle.area",
        "s5: Shape.draw",
        "s6: -",
        "s7: Circle.area",
    ];
    check_run(include_str!("../../inputs/running.oo"), &expected);
}

#[test]
fn order_and_branches_matter() {
    check("", "x = cat  x = dog  s1: x.speak()", &["s1: Dog.speak"]);
    check(
        "",
        "choose { choose { x = cat } or { } } or { x = dog  s1: x.speak()  return } or { }  s2: x.speak()",
        &["s1: Dog.speak", "s2: Cat.speak"],
    );
}

#[test]
fn calls_return_to_their_own_callers() {
    let same = "func same(pet: Pet): Pet { g = pet  return pet }";
    let main =
        "x = call same(cat)  s1: x.speak()  x = call same(dog)  s2: x.speak()  x = call same(cat)  s3: g.speak()";
    check(same, main, &["s1: Cat.speak", "s2: Dog.speak", "s3: Cat.speak"]);
}

#[test]
fn objects_have_their_own_fields() {
    let main = "var a: Box  var b: Box  var alias: Box  a = new Box  b = new Box  alias = a
        alias.item = cat  b.item = dog  x = a.item  s1: x.speak()  x = b.item  s2: x.speak()";
    check("", main, &["s1: Cat.speak", "s2: Dog.speak"]);
}

#[test]
fn faults_give_null_and_execution_goes_on() {
    let main = "var box: Box  s1: x.speak()  box.item = cat  x = dog  x = box.item  s2: x.speak()
        x = dog  x = dog as Cat  s3: x.speak()  x = dog  s4: x = f()  s5: x.speak()  s6: dog.speak()";
    check("", main, &["s1: -", "s2: -", "s3: -", "s4: -", "s5: -", "s6: Dog.speak"]);
}

#[test]
fn case_takes_the_first_arm_that_fits() {
    let main = "choose { x = cat } or { x = dog } or { }
        case x { it: Cat { s1: it.speak() } it: Pet { s2: it.speak() } it: Any { s3: cat.speak() } }  s4: cat.speak()";
    check("", main, &["s1: Cat.speak", "s2: Dog.speak", "s3: -", "s4: Cat.speak"]);
}

#[test]
fn closures_capture_by_value() {
    let main = "x = cat
        f = fn outer(): Fn { var h: Fn  h = fn inner() { s1: x.speak()  x = dog }  return h }
        x = dog  s2: f = f()  x = null  s3: f()  s4: f()  s5: x.speak()";
    check("", main, &["s1: Cat.speak", "s2: main/outer", "s3: main/outer/inner", "s4: main/outer/inner", "s5: -"]);
}

#[test]
fn a_closure_in_a_method_sees_this_and_super() {
    let kitten = "class Kitten extends Cat
        method Kitten.speak { }  method Kitten.go { var f: Fn  f = fn later { s1: this.speak()  s2: super.speak() }  s3: f() }";
    let expected = ["s1: Kitten.speak", "s2: Cat.speak", "s3: Kitten.go/later", "s4: Kitten.go"];
    check(kitten, "x = new Kitten  s4: x.go()", &expected);
}

#[test]
fn calls_through_values_match_arity_and_cast_arguments() {
    let main = "f = &hear  s2: x = f(dog)  s3: f()  f = &Pet.speak  s4: f(dog)  s5: f(f)
        f = fn id(any: Any): Any { return any }  s6: x = f(f)  s7: x.speak()";
    let expected = ["s1: -", "s2: hear", "s3: -", "s4: Dog.speak", "s5: -", "s6: main/id", "s7: -"];
    check("func hear(pet: Cat) { s1: pet.speak() }", main, &expected);
}

#[test]
fn a_class_wins_over_a_default_and_a_specific_default_over_a_general_one() {
    check_run(
        "class Base  class Plain implements I  class Both extends Plain implements J, I  class Mixed extends Base implements J
         interface J extends I  interface I  method I.m { }  method J.m { }  method Base.m { }
         func main { var i: I  i = new Plain  s1: i.m()  i = new Both  s2: i.m()  i = new Mixed  s3: i.m() }",
        &["s1: I.m", "s2: J.m", "s3: Base.m"],
    );
}

#[test]
fn recursion_and_many_choices_are_exhausted() {
    let swap = "func swap(a: Pet, b: Pet): Pet { choose { return a } or { a = call swap(b, a)  return a } }";
    check(swap, "x = call swap(cat, dog)  s1: x.speak()", &["s1: Cat.speak Dog.speak"]);
    let choices = "choose { g = new Cat } or { g = new Dog } ".repeat(200);
    check("", &format!("{choices} s1: g.speak()"), &["s1: Cat.speak Dog.speak"]);
}

#[test]
fn an_endless_run_stops_at_the_limit_on_memory() {
    with_program(&format!("{PETS} func main {{ var box: Box  box = new Box  call main }}"), |program| {
        let error = calligraph::oo::run_within(program, u64::MAX, Some(1 << 20)).unwrap_err().to_string();
        assert!(error.contains("more than 1 MB of memory"), "{error}");
    });
}

#[test]
fn an_endless_branch_is_cut_short_and_starves_no_other() {
    let text = format!(
        "{PETS} func grow {{ var box: Box  box = new Box  call grow }}
         func main {{ choose {{ call grow }} or {{ g = new Cat }} or {{ call grow }}  s1: g.speak() }}"
    );
    with_program(&text, |program| {
        let graph = run(program, 10_000);
        assert!(graph.cut_short);
        assert_eq!(site_lines(program, &graph), ["s1: Cat.speak"]);
    });
}
