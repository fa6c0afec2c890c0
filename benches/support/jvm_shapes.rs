//! JVM programs that grow in one dimension, and whose graphs grow no faster.
//!
//! Every method whose name starts with `m` can run, and a method `idle` cannot.

use crate::plain_classes::{ClassFile, OBJECT, Op};

/// The dimension, the variant, and what writes a program of a given size.
pub type Shape = (&'static str, &'static str, fn(usize) -> Vec<ClassFile>);

/// So many statements fit in a method.
const PART: usize = 1000;

pub const SHAPES: &[Shape] = &[
    ("Classes", "unrelated, a call on each", |n| {
        program(each(n, |i| ClassFile::class(&c(i), OBJECT).method("m", [])), each(n, |i| call_new(i, "m")))
    }),
    ("Classes", "a binary tree, a call on the root", |n| overrides(n, |i| (i - 1) / 2)),
    ("Hierarchy depth", "overrides, a call on the root", |n| overrides(n, |i| i - 1)),
    ("Hierarchy depth", "one method, a call on each level", |n| {
        program(each(n, |i| on_root(i, deep(i), |it| it.method("m", []))), each(n, |i| call_new(i, "m")))
    }),
    ("Hierarchy depth", "a method a level, called on the leaf", |n| {
        let calls = each(n, |i| call_kept(n - 1, &m(i)));
        program(each(n, |i| deep(i).method(&m(i), [])), calls.chain([keep(n - 1)]))
    }),
    ("Hierarchy depth", "initialisers, and a field that each level inherits", |n| {
        let level = |i| deep(i).function("<clinit>", [Op::New(c(0)), Op::Put(c(i), "f".into())]);
        let classes = each(n, |i| on_root(i, level(i), |it| it.field("f").method("m", [])));
        program(
            classes,
            [vec![Op::Get(c(n - 1), "f".into()), Op::Cast(c(0)), Op::Virtual(c(0), "m".into())], keep(n - 1)],
        )
    }),
    ("Hierarchy depth", "interfaces with default methods", |n| {
        let classes = each(n, |i| ClassFile::class(&c(i), OBJECT).implementing([interface(i)]));
        let statements = each(n, keep).chain([call_through(0, "m")]);
        program(each(n, |i| chained(i).method("m", [])).chain(classes), statements)
    }),
    ("Hierarchy depth", "interfaces, a default method a level, called on the leaf", |n| {
        let class = ClassFile::class(&c(0), OBJECT).implementing([interface(n - 1)]);
        let statements = each(n, |i| call_through(n - 1, &m(i))).chain([keep(0)]);
        program(each(n, |i| chained(i).method(&m(i), [])).chain([class]), statements)
    }),
    ("Hierarchy depth", "classes beside interfaces, one default method", |n| {
        let interfaces = each(n, |i| on_root(i, chained(i), |it| it.method("m", []).function("<clinit>", [])));
        let statements = each(n, |i| call_kept(i, "m")).chain([keep(n - 1)]);
        program(interfaces.chain(each(n, |i| deep(i).implementing([interface(i)]))), statements)
    }),
    ("Hierarchy width", "overrides, a call on the root", |n| overrides(n, |_| 0)),
    ("Hierarchy width", "as many methods on the root", |n| {
        let classes = each(n, |i| on_root(i, wide(i), |it| each(n, m).fold(it, |it, name| it.method(&name, []))));
        program(classes, each(n, keep).chain(each(n, |i| call_kept(0, &m(i)))))
    }),
    ("Hierarchy width", "a class with half as many interfaces", |n| {
        let class = ClassFile::class(&c(0), OBJECT).implementing(each(n / 2, interface));
        let interfaces = each(n / 2, |i| ClassFile::interface(&interface(i)).method(&m(i), []));
        program(interfaces.chain([class]), each(n / 2, |i| call_kept(0, &m(i))).chain([keep(0)]))
    }),
    ("Call depth", "static methods", |n| {
        let level =
            |i| ClassFile::class(&c(i), OBJECT).function("m", next(i, n, |j| vec![Op::Static(c(j), "m".into())]));
        program(each(n, level), [vec![Op::Static(c(0), "m".into())]])
    }),
    ("Call depth", "initialisers", |n| {
        let read = |i| vec![Op::Get(c(i), "f".into()), Op::Put("Main".into(), "kept".into())];
        let code = |i| next(i, n, read).into_iter().chain([Op::Static(c(i), "m".into())]);
        let level = |i| ClassFile::class(&c(i), OBJECT).field("f").function("<clinit>", code(i)).function("m", []);
        program(each(n, level), [read(0)])
    }),
    ("Call depth", "a class a level, each allocated by the last", |n| {
        program(each(n, |i| wide(i).method(&m(i), next(i, n, |j| call_new(j, &m(j))))), [call_new(0, &m(0))])
    }),
    ("Call depth", "up a hierarchy, through `this`", |n| {
        let call = |i: usize| i.checked_sub(1).map(|above| [Op::This, Op::Virtual(c(i), m(above))]);
        program(each(n, |i| deep(i).method(&m(i), call(i).into_iter().flatten())), [call_new(n - 1, &m(n - 1))])
    }),
    ("Sites", "on one field", |n| {
        let statements = each(n, |i| [keep(i % 2), call_kept(0, "m")].concat());
        program(each(2, |i| wide(i).method("m", [])), statements)
    }),
];

fn each<T>(count: usize, item: impl Fn(usize) -> T) -> impl Iterator<Item = T> {
    (0..count).map(item)
}

fn c(index: usize) -> String {
    format!("C{index}")
}

fn interface(index: usize) -> String {
    format!("I{index}")
}

fn m(index: usize) -> String {
    format!("m{index}")
}

fn below(index: usize, parent: fn(usize) -> usize) -> ClassFile {
    ClassFile::class(&c(index), &if index == 0 { OBJECT.to_owned() } else { c(parent(index)) })
}

fn deep(index: usize) -> ClassFile {
    below(index, |i| i - 1)
}

fn wide(index: usize) -> ClassFile {
    below(index, |_| 0)
}

fn chained(index: usize) -> ClassFile {
    ClassFile::interface(&interface(index)).implementing(index.checked_sub(1).map(interface))
}

fn on_root(index: usize, class: ClassFile, add: impl Fn(ClassFile) -> ClassFile) -> ClassFile {
    if index == 0 { add(class) } else { class }
}

/// The code that leads to the next level, if there is one.
fn next(index: usize, count: usize, code: impl Fn(usize) -> Vec<Op>) -> Vec<Op> {
    if index + 1 < count { code(index + 1) } else { Vec::new() }
}

fn keep(class: usize) -> Vec<Op> {
    vec![Op::New(c(class)), Op::Put("Main".into(), "kept".into())]
}

fn call_kept(class: usize, method: &str) -> Vec<Op> {
    vec![Op::Get("Main".into(), "kept".into()), Op::Cast(c(class)), Op::Virtual(c(class), method.into())]
}

fn call_through(index: usize, method: &str) -> Vec<Op> {
    vec![Op::Get("Main".into(), "kept".into()), Op::Interface(interface(index), method.into())]
}

fn call_new(class: usize, method: &str) -> Vec<Op> {
    vec![Op::New(c(class)), Op::Virtual(c(class), method.into())]
}

fn overrides(count: usize, parent: fn(usize) -> usize) -> Vec<ClassFile> {
    program(each(count, |i| below(i, parent).method("m", [])), each(count, keep).chain([call_kept(0, "m")]))
}

/// The classes, and a class `Main` that runs the statements and has a field `kept`.
pub fn program(
    classes: impl IntoIterator<Item = ClassFile>,
    statements: impl IntoIterator<Item = Vec<Op>>,
) -> Vec<ClassFile> {
    let statements = Vec::from_iter(statements);
    let parts = || statements.chunks(PART).enumerate().map(|(at, part)| (format!("Part{at}"), part));
    let calls = parts().map(|(name, _)| Op::Static(name, "run".into()));
    let main = ClassFile::class("Main", OBJECT).field("kept").function("main", calls).function("idle", []);
    let parts = parts().map(|(name, part)| ClassFile::class(&name, OBJECT).function("run", part.concat()));
    classes.into_iter().chain(parts).chain([main]).collect()
}
