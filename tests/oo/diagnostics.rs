//! Each mistake gets one error, in the right place, with the likely fix.

use calligraph::oo::Source;
use calligraph::oo::generate::{Dialect, random_programs};
use calligraph::program::Program;

use crate::{errors, lowered};

const PRELUDE: &str = "class Pet  class Cat extends Pet  class Car  interface Named  abstract class Toy
field Pet.friend: Pet  method Cat.purr { }  method Pet.meet(other: Pet): Pet { return other }  func rest { }\n";

/// `^` marks where the only error in `text` must point.
#[track_caller]
fn check(text: &str, fragments: &[&str]) {
    let report = errors(&format!("{PRELUDE}{}", text.replace('^', "")));
    let place = format!("test.oo:3:{}\n", text.find('^').unwrap() + 1);
    for fragment in fragments.iter().chain([&place.as_str()]) {
        assert!(report.contains(fragment), "no {fragment:?} in:\n{report}");
    }
    assert_eq!(report.matches("error:").count(), 1, "{report}");
}

#[track_caller]
fn check_declaration(text: &str, fragments: &[&str]) {
    check(&format!("func main {{ }} {text}"), fragments);
}

#[track_caller]
fn check_statement(text: &str, fragments: &[&str]) {
    check(&format!("func main {{ var pet: Pet var cat: Cat var car: Car var f: Fn {text} }}"), fragments);
}

#[test]
fn an_error_shows_its_place_its_line_and_a_fix() {
    let expected = "\
error: unknown class `Shpae`
 --> test.oo:3:10
  |
3 |   var s: Shpae
  |          ^^^^^
  |
  = help: did you mean `Shape`?";
    assert_eq!(errors("class Shape\nfunc main {\n  var s: Shpae\n  s1: s.area()\n}\n"), expected);
}

#[test]
fn declarations() {
    check_declaration("class ^Pet", &["duplicate class `Pet`"]);
    check_declaration("func ^rest { }", &["duplicate function"]);
    check_declaration("method Cat.^purr { }", &["duplicate method `Cat.purr`"]);
    check_declaration("method Named.m { } method Named.^m { }", &["duplicate method `Named.m`"]);
    check_declaration("global g: Pet global ^g: Pet", &["duplicate global"]);
    check_declaration("field Cat.^friend: Cat", &["duplicate field", "`Pet`"]);
    check_declaration("func f(a: Pet, ^a: Pet) { }", &["duplicate local"]);
    check_declaration("class A extends ^B class B", &["declared before"]);
    check_declaration("class A extends ^A", &["extends itself"]);
    check_declaration("interface ^I extends J interface J extends I", &["extends itself"]);
    check_declaration("class A extends ^Named", &["write `implements`"]);
    check_declaration("class A implements ^Pet", &["not an interface"]);
    check_declaration("class A extends ^Fn", &["cannot be extended"]);
    check_declaration("field ^Named.x: Pet", &["cannot have fields"]);
    check_declaration("method ^Any.m { }", &["cannot have members"]);
    check_declaration("method ^Dog.m { s1: this.m() s2: super.m() }", &["unknown class `Dog`"]);
    check("func ^main(pet: Pet) { }", &["takes no parameters"]);
    assert!(errors("").contains("has no `func main`"));
}

#[test]
fn overriding() {
    check_declaration("method Cat.^meet: Pet { }", &["`Cat.meet` cannot override `Pet.meet`", "number"]);
    check_declaration("method Cat.^meet(other: Cat): Pet { }", &["supertype"]);
    check_declaration("method Cat.^meet(other: Pet): Any { }", &["subtype"]);
    check_declaration("method Cat.^meet(other: Pet) { }", &["result"]);
    check_declaration(
        "method Named.m(x: Pet) { } class A method A.^m { } class B extends A implements Named",
        &["`A.m` cannot override `Named.m`"],
    );
    check_declaration(
        "interface J method Named.m { } method J.m { } class ^A implements Named, J",
        &["inherits both", "`Named.m`", "`J.m`", "define `method A.m`"],
    );
}

#[test]
fn names_in_bodies() {
    check_statement("^dog = new Cat", &["unknown variable", "`var dog: Class`"]);
    check_statement("pet = ^cta", &["did you mean `cat`?"]);
    check_statement("pet = ^Cat", &["`new Cat`"]);
    check_statement("f = ^rest", &["`&rest`"]);
    check_statement("call ^rets", &["did you mean `rest`?"]);
    check_statement("s1: pet.^pur()", &["no type at or below `Pet`", "did you mean `purr`?"]);
    check_statement("s1: car.^purr()", &["no type at or below `Car`"]);
    check_statement("pet = cat.^freind", &["did you mean `friend`?"]);
    check_statement("pet = ^this", &["outside a method"]);
    check_statement("s1: ^super.purr()", &["outside a method"]);
    check_statement("^null = pet", &["not a variable"]);
    check_statement("choose { var ^pet: Pet }", &["duplicate local"]);
    check_statement("s1: cat.purr() ^s1: cat.purr()", &["duplicate label"]);
    check_statement("f = fn a() { } f = fn ^a() { }", &["duplicate closure"]);
    check_statement("case pet { kitten: Cat { } } pet = ^kitten", &["unknown variable"]);
    check_statement("^cat.purr()", &["no label"]);
    check_declaration("method Car.m { s1: super.^m() }", &["no parent of `Car`"]);
}

#[test]
fn types_in_bodies() {
    check_statement("cat = ^pet", &["`Pet` is not a subtype of `Cat`", "`as`"]);
    check_statement("pet = new ^Car", &["`Car` is not a subtype of `Pet`"]);
    check_statement("var t: Toy t = new ^Toy", &["abstract"]);
    check_statement("var n: Named n = new ^Named", &["an interface"]);
    check_statement("car = pet as ^Cat", &["not a subtype"]);
    check_statement("pet.friend = ^car", &["not a subtype"]);
    check_statement("cat = pet.^friend", &["not a subtype"]);
    check_statement("s1: pet.^meet()", &["takes 1 argument, not 0"]);
    check_statement("s1: pet.meet(^car)", &["not a subtype"]);
    check_statement("s1: cat = pet.^meet(pet)", &["not a subtype"]);
    check_statement("pet = call ^rest", &["has no result"]);
    check_statement("return ^pet", &["has no result"]);
    check_statement("s1: ^pet(cat)", &["cannot be called"]);
    check_statement("pet = &^rest", &["the built-in `Fn` is not a subtype"]);
    check_declaration("func f: Pet { ^return }", &["must return a value"]);
}

#[test]
fn a_call_must_suit_every_method_below_the_receiver() {
    let dog = "class Dog extends Pet method Dog.purr(at: Pet) { }";
    check_declaration(&format!("{dog} func f(pet: Pet) {{ s1: pet.^purr() }}"), &["`Dog.purr` takes 1 argument"]);
    check_declaration(&format!("{dog} func f(to: Fn) {{ to = &Pet.^purr }}"), &["different parameters"]);
}

#[test]
fn syntax() {
    check_statement("var dog: Pet ^= new Cat", &["statement of its own"]);
    check_statement("pet = new Cat^()", &["remove the parentheses"]);
    check_statement("pet = cat^;", &["no separator"]);
    check_statement("var ^new: Pet", &["`new` is reserved"]);
    check_statement("s1: cat.purr ^call rest", &["needs parentheses"]);
    check_statement("s1: ^call rest", &["takes no label"]);
    check_statement("s1: x = ^call rest", &["takes no label"]);
    check_statement("x.y = ^new Cat", &["to a variable first"]);
    check_statement("f = fn(x^: Any) { }", &["a closure needs a name"]);
    check_statement("choose { } else ^{ }", &["joined by `or`"]);
    check_statement("cal ^rest", &["did you mean `call`?"]);
    check_declaration("^clas Dog", &["did you mean `class`?"]);
    check_declaration("class Dog ^{ }", &["has no block"]);
    check_declaration("^var g: Pet", &["`global`"]);
    check("func main { ^func other { }", &["`}` missing"]);
    check("func main {^", &["the program ends", "`}` is missing"]);
}

#[test]
fn errors_of_all_programs_come_in_order() {
    let report = errors(
        "=== a\nfunc main {\n  call x\n}\nclass A extends B\n=== fine\nfunc main { }\n\
         === b\nfunc main {\n  var : A\n}\nfunc f {\n  x = = y\n}\n",
    );
    let places: Vec<_> = report.lines().filter_map(|line| line.trim().strip_prefix("--> test.oo:")).collect();
    assert_eq!(places, ["3:8", "5:17", "10:7", "13:7"]);
}

#[test]
fn errors_are_capped() {
    for text in ["=== p\nfunc main { call f }\n", "class A extends B\n", "func {\n", "$\n"] {
        let report = errors(&text.repeat(1000));
        assert_eq!(report.matches("error:").count(), 20);
        assert!(report.ends_with("only the first 20 errors are shown"));
    }
}

#[test]
fn quoted_source_is_safe_and_short() {
    let report = errors("func main { \u{1b} } # \u{1b}[2J \u{9b}0m \u{202e} \u{7}");
    assert!(report.contains("unexpected character `\\u{1b}`"), "{report}");
    assert!(!report.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{7}']));

    let (padding, name) = (" ".repeat(100_000), "é".repeat(100_000));
    let report = errors(&format!("func main {{{padding}call {name}{padding}}}"));
    assert!(report.contains("test.oo:1:100017") && report.len() < 2000, "{report}");
}

#[test]
fn damaged_programs_are_lowered_or_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut accepted, mut refused) = (0, 0);
    for text in random_programs(Dialect::Extended, 2).take(1500) {
        let mut words: Vec<_> = text.split_inclusive(|c: char| !c.is_alphanumeric()).filter(|&it| it != " ").collect();
        for _ in 0..random.u32(1..=2) {
            let [to, from] = [(); 2].map(|()| random.u32(..words.len() as u32) as usize);
            // A word that ends alike keeps the syntax sound more often, and so reaches the checker.
            let alike = words[from..].iter().find(|word| word.chars().last() == words[to].chars().last());
            words[to] = *alike.filter(|_| random.u32(..4) > 0).unwrap_or(&words[from]);
        }
        match Source::new("test.oo", words.concat()).programs() {
            Ok(programs) => {
                programs[0].methods().into_iter().for_each(|method| drop(lowered(&programs[0], method)));
                accepted += 1;
            }
            Err(error) => {
                assert!(error.to_string().contains("--> test.oo:"), "{error}");
                refused += 1;
            }
        }
    }
    assert!(accepted > 50 && refused > 500, "{accepted} accepted, {refused} refused");
}
