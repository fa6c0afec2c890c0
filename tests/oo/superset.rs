//! A program in the core language keeps its meaning, whatever it calls things.

use crate::check_run;

const WORDS: [&str; 15] = [
    "interface",
    "abstract",
    "implements",
    "field",
    "return",
    "null",
    "as",
    "case",
    "fn",
    "super",
    "Any",
    "Fn",
    "this",
    "1st",
    "größe_名",
];

#[test]
fn any_word_can_be_every_kind_of_name_at_once() {
    // Each statement ends in the word and the next starts with it, on one line.
    let template = "class W  class Sub extends W  global g: W  class Last extends W
        func W { var W: W  var x: W  x = new Sub  W = x  x = W  W = W  W: W.W()  g = W  W = new W  two: W.W() }
        func main { call W  three: g.W() }  method W.W { }  method Sub.W { }";
    for word in WORDS {
        let expected = ["W: Sub.W", "two: W.W", "three: Sub.W"].map(|line| line.replace('W', word));
        check_run(&template.replace('W', word), &expected.each_ref().map(String::as_str));
    }
}

#[test]
fn any_two_words_can_be_neighbours() {
    let template = "class A  global V: A  global W: A  method A.m { }
        func main { V = new A  W = V  W = V  V = W  V: W.m()  W = V  W: V.m()  choose { V = W } }";
    for first in WORDS {
        for second in WORDS.into_iter().filter(|&second| second != first) {
            let expected = [format!("{first}: A.m"), format!("{second}: A.m")];
            check_run(&template.replace('V', first).replace('W', second), &expected.each_ref().map(String::as_str));
        }
    }
}

#[test]
fn keywords_are_names_after_a_dot() {
    for word in ["class", "extends", "global", "func", "method", "var", "new", "call", "choose", "or"] {
        let text = format!("class A method A.{word} {{ }} func main {{ var a: A a = new A s: a . {word} ( ) }}");
        check_run(&text, &[&format!("s: A.{word}")]);
    }
}

#[test]
fn a_word_can_be_a_keyword_and_a_name_in_one_program() {
    check_run(
        "interface interface  abstract class abstract implements interface  class as extends abstract
         field as.field: as  method as.m { }
         func return(return: as): as { return return }
         func main {
           var as: as  var case: abstract  var fn: Fn
           as = new as  as.field = as  case = as.field  as = case as as  as = as as as
           fn = fn fn(fn: as): as { fn = call return(fn)  return fn }
           s1: case = fn(as)
           case case { case: as { s2: case.m()  return  case = null } }
           s3: as.m()
         }",
        &["s1: main/fn", "s2: as.m", "s3: -"],
    );
}

#[test]
fn a_bare_return_leaves_the_next_statement_alone() {
    for next in ["a = a", "s2: a.m()", "a.f = a", "case a { }", "call main", "var b: A"] {
        let text =
            format!("class A field A.f: A method A.m {{ }} func main {{ var a: A a = new A s1: a.m() return {next} }}");
        check_run(&text, &["s1: A.m", "s2: -"][..1 + usize::from(next.starts_with("s2"))]);
    }
}

#[test]
fn a_local_hides_this_and_a_global_wherever_it_is_declared() {
    check_run(
        "class A  class B extends A  global g: A  global this: A
         func main { g = new B  this = new B  s1: this.go()  s2: g.m() }
         method A.m { }
         method B.go { s3: g.m()  s4: this.m()  s5: super.m()  choose { } or { var g: A  var this: A } }",
        &["s1: B.go", "s2: A.m", "s3: -", "s4: -", "s5: A.m"],
    );
}
