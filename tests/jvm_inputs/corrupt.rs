//! A class of the application is checked whole, even where no analysis would look.

use std::fs;

use crate::class_writer::*;
use crate::scratch::{Scratch, app_with, dep};

pub const TESTS: &[crate::Test] = crate::tests![
    code_that_nothing_calls,
    stack_of_a_dead_method,
    attributes,
    declarations,
    dependency_without_code,
    newer_class,
    cyclic_inheritance,
];

fn code_that_nothing_calls(scratch: &Scratch) {
    let cases = [
        (vec![0xfe, RETURN], "unknown opcode"),
        (tagged(GOTO, &[1]), "does not point at an instruction"),
        (tagged(INVOKESTATIC, &[1]), "not the method"),
        (tagged(NEW, &[999]), "not the class"),
        (vec![INVOKESTATIC], "truncated"),
    ];
    for (code, cause) in cases {
        scratch.made(|class| {
            class.function("unused:()V", &code);
            Vec::new()
        });
        scratch.run("Made.class").refuses(&["Made.class", cause, "unused:()V"]);
    }
}

fn stack_of_a_dead_method(scratch: &Scratch) {
    for (code, is_sound) in [([ICONST_0, POP, RETURN], true), ([POP, POP, RETURN], false)] {
        scratch.made(|class| {
            class.function("unused:()V", &code);
            Vec::new()
        });
        match scratch.run("dead Made.class") {
            run if is_sound => _ = run.lists("Made.unused"),
            run => run.refuses(&["Made.class", "underflows", "Made.unused:()V"]),
        }
    }
}

fn attributes(scratch: &Scratch) {
    type Content = fn(u16) -> Vec<u8>;
    let cases: [(_, Content, _); 6] = [
        ("RuntimeVisibleAnnotations", |_| words(&[1, 999, 0]), "not the text"),
        ("RuntimeVisibleAnnotations", |kind| words(&[2, kind, 0]), "truncated"),
        ("RuntimeVisibleParameterAnnotations", |kind| tagged(1, &[1, kind, 1, kind, 0, 0]), "unknown tag"),
        ("AnnotationDefault", |_| tagged(b'c', &[0]), "not the text"),
        ("Signature", |_| words(&[999]), "not the text"),
        ("ConstantValue", |kind| words(&[kind]), "not the value"),
    ];
    for (name, content, cause) in cases {
        scratch.made(|class| {
            let content = content(class.text("LMade;"));
            let attribute = class.attribute(name, &content);
            class.declare(NATIVE, "unused:()V", &[attribute]);
            Vec::new()
        });
        scratch.run("Made.class").refuses(&["Made.class", cause, "unused:()V"]);
    }
}

fn declarations(scratch: &Scratch) {
    type Damage = fn(&mut ClassWriter);
    let cases: [(Damage, _); 6] = [
        (|class| class.declare(STATIC, "unused:()V", &[]), "has no code"),
        (|class| class.declare(NATIVE, "unused:(Q)V", &[]), "invalid method descriptor"),
        (|class| class.declare(0, "unused:V", &[]), "invalid field descriptor"),
        (|class| (0..2).for_each(|_| class.declare(NATIVE, "unused:()V", &[])), "twice"),
        (|class| _ = class.push(tagged(8, &[999])), "not the text"),
        (|class| class.attributes.push([words(&[1, 0, 0]), vec![7]].concat()), "bytes after its end"),
    ];
    for (damage, cause) in cases {
        scratch.made(|class| {
            damage(class);
            Vec::new()
        });
        scratch.run("Made.class").refuses(&["Made.class", cause]);
    }
}

/// As in the jars that are made only to compile against.
fn dependency_without_code(scratch: &Scratch) {
    let mut stub = ClassWriter::new("dep/Dep", "java/lang/Object");
    stub.declare(PUBLIC | STATIC, "run:()V", &[]);
    scratch.write("stubs/dep/Dep.class", stub.finish());
    scratch.jar("app.jar", app_with(""));
    scratch.run("--unknown --classpath stubs app.jar").lists("app/Main.main").says("dep/Dep.run:()V");
}

fn newer_class(scratch: &Scratch) {
    let mut files = [app_with(""), dep(1)].concat();
    for (_, bytes) in files.iter_mut().filter(|(path, _)| path.ends_with(".class")) {
        bytes[4..8].copy_from_slice(&words(&[u16::MAX, 144]));
    }
    scratch.jar("app.jar", files);
    scratch.run("app.jar").uses_variant(1);

    for is_called in [false, true] {
        scratch.made(|class| {
            class.version = 144;
            class.function("novel:()V", &[0xfe, RETURN]);
            if is_called { tagged(INVOKESTATIC, &[class.reference("Made.novel:()V")]) } else { Vec::new() }
        });
        match scratch.run("Made.class") {
            run if is_called => run.refuses(&["Made.class", "unknown opcode", "Java 100"]),
            run => _ = run.lists("Made.main").says("read only in part").says("Java 100"),
        }
        if !is_called {
            scratch.run("dead Made.class").lists("Made.novel").says("Java 100");
        }
    }
    let mut bytes = fs::read(scratch.path("Made.class")).unwrap();
    bytes[10] = 21;
    scratch.write("Made.class", bytes);
    scratch.run("Made.class").refuses(&["Made.class", "unknown tag", "Java 100"]);
}

fn cyclic_inheritance(scratch: &Scratch) {
    scratch.write("classes/A.class", ClassWriter::new("A", "B").finish());
    scratch.write("classes/B.class", ClassWriter::new("B", "A").finish());
    scratch.run("--library classes").refuses(&[".class", "inherits from itself"]);

    let name = "C\nnote: forged";
    scratch.write("odd/C.class", ClassWriter::new(name, name).finish());
    scratch.run("--library odd").refuses(&[r"C\nnote: forged", "inherits from itself"]);
}
