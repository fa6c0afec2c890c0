//! `.oo` programs that grow in one dimension, and whose graphs grow no faster.

use calligraph::oo::generate::call_chain;

/// The dimension, the variant, and what writes a program of a given size.
pub type Shape = (&'static str, &'static str, fn(usize) -> String);

pub const SHAPES: &[Shape] = &[
    ("Classes", "unrelated, a call on each", |n| each(n, |i| format!("class C{i}")) + &overrides(n) + &call_each(n)),
    ("Classes", "a binary tree, a call on the root", |n| classes(n, |i| (i - 1) / 2) + &overrides(n) + &call_root(n)),
    ("Hierarchy depth", "overrides, a call on the root", |n| deep(n) + &overrides(n) + &call_root(n)),
    ("Hierarchy depth", "one method, a call on each level", |n| deep(n) + &overrides(1) + &call_each(n)),
    ("Hierarchy depth", "a method a level, called on the leaf", |n| {
        let (methods, leaf) = (each(n, |i| format!("method C{i}.m{i} {{ }}")), n - 1);
        deep(n) + &methods + &main(&format!("var x: C{leaf}  x = new C{leaf}\n{}", call_selectors(n)))
    }),
    ("Hierarchy depth", "interfaces with default methods", |n| {
        let level =
            |i: usize| format!("interface I{} extends I{i}  method I{i}.m {{ }}  class C{i} implements I{i}", i + 1);
        format!("interface I0\n{}{}", each(n, level), main(&format!("var x: I0\n{}s: x.m()", allocations(n))))
    }),
    ("Hierarchy width", "overrides with a parameter and a result", |n| {
        let methods = each(n, |i| format!("method C{i}.m(a: C0): C0 {{ return a }}"));
        wide(n) + &methods + &main(&format!("var x: C0\n{}s: x = x.m(x)", allocations(n)))
    }),
    ("Hierarchy width", "as many methods on the root", |n| {
        let methods = each(n, |i| format!("method C0.m{i} {{ }}"));
        wide(n) + &methods + &main(&format!("var x: C0\n{}{}", allocations(n), call_selectors(n)))
    }),
    ("Call depth", "through `this`", call_chain),
    ("Call depth", "a class a level, kept in a global", |n| {
        let levels = each(n, |i| format!("func f{i} {{ g = new C{i}  call f{} }}", i + 1));
        format!("{}{}global g: C0\n{levels}func f{n} {{ s: g.m() }}\n{}", wide(n), overrides(n), main("call f0"))
    }),
    ("Sites", "on one variable", |n| {
        wide(2)
            + &overrides(2)
            + &main(&format!("var x: C0\n{}", each(n, |i| format!("x = new C{}  s{i}: x.m()", i % 2))))
    }),
    ("Sites", "along a list of objects", |n| {
        let link = |i: usize| {
            format!(
                "var x{j}: C0  var y{i}: C0  x{j} = new C1  x{i}.next = x{j}  y{i} = x{i}.next  s{i}: y{i}.m()",
                j = i + 1
            )
        };
        wide(2) + &overrides(2) + "field C0.next: C0\n" + &main(&format!("var x0: C0  x0 = new C0\n{}", each(n, link)))
    }),
];

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn classes(count: usize, parent: fn(usize) -> usize) -> String {
    each(count, |i| if i == 0 { "class C0".to_owned() } else { format!("class C{i} extends C{}", parent(i)) })
}

fn deep(count: usize) -> String {
    classes(count, |i| i - 1)
}

fn wide(count: usize) -> String {
    classes(count, |_| 0)
}

fn overrides(count: usize) -> String {
    each(count, |i| format!("method C{i}.m {{ }}"))
}

fn allocations(count: usize) -> String {
    each(count, |i| format!("x = new C{i}"))
}

fn call_selectors(count: usize) -> String {
    each(count, |i| format!("s{i}: x.m{i}()"))
}

fn call_root(count: usize) -> String {
    main(&format!("var x: C0\n{}s: x.m()", allocations(count)))
}

fn call_each(count: usize) -> String {
    main(&each(count, |i| format!("var x{i}: C{i}  x{i} = new C{i}  s{i}: x{i}.m()")))
}

fn main(statements: &str) -> String {
    format!("func main {{\n{statements}\n}}\n")
}
