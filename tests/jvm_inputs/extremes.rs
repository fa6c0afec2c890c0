//! Classes at the edges of the format are read, or refused at a stated limit. Most would otherwise take for ever.

use crate::class_writer::*;
use crate::scratch::Scratch;

pub const TESTS: &[crate::Test] = crate::tests![
    thousands_of_handlers,
    thousands_of_subroutine_calls,
    one_variable_with_thousands_of_sources,
    variables_times_joins,
    nested_annotations,
    dynamic_constant_that_needs_itself,
    shared_bootstrap_arguments,
    deepest_array,
    builder_that_is_its_own_source,
    string_that_keeps_doubling,
];

const BOOTSTRAP: &str = "Made.link:()Ljava/lang/Object;";
const APPEND: &str = "java/lang/StringBuilder.append:(Ljava/lang/Object;)Ljava/lang/StringBuilder;";

/// Declares a method that does nothing, and returns a call of it.
fn call_of_last(class: &mut ClassWriter) -> Vec<u8> {
    class.function("last:()V", &[RETURN]);
    tagged(INVOKESTATIC, &[class.reference("Made.last:()V")])
}

/// Jumps over the instructions, or not.
fn maybe(instructions: &[u8]) -> Vec<u8> {
    [&[ICONST_0], &tagged(IFEQ, &[instructions.len() as u16 + 3])[..], instructions].concat()
}

/// A compiler writes this for a switch over a large enum.
fn thousands_of_handlers(scratch: &Scratch) {
    scratch.made(|class| {
        let attempt = [&[ICONST_0, POP], &tagged(GOTO, &[5])[..], &[ASTORE, 0]].concat();
        let handlers: Vec<_> = (0..4000).map(|at| [7 * at, 7 * at + 2, 7 * at + 5, 0]).collect();
        let instructions = [attempt.repeat(4000), call_of_last(class), vec![RETURN]].concat();
        let code = class.code(&instructions, &handlers);
        class.declare(STATIC, "<clinit>:()V", &[code]);
        Vec::new()
    });
    scratch.run("Made.class").lists("Made.last");
}

fn thousands_of_subroutine_calls(scratch: &Scratch) {
    scratch.made(|class| {
        let calls = (0..5000).rev().flat_map(|later| tagged(JSR, &[3 * later + 7]));
        [calls.collect(), call_of_last(class), vec![RETURN, ASTORE, 1, RET, 1]].concat()
    });
    scratch.run("Made.class").lists("Made.last");
}

fn one_variable_with_thousands_of_sources(scratch: &Scratch) {
    scratch.made(|class| {
        let mut step = |made, used| {
            let store = [tagged(NEW, &[class.class(made)]), vec![ASTORE, 1]].concat();
            [maybe(&store), vec![ALOAD, 1], tagged(INVOKESTATIC, &[class.reference(used)])].concat()
        };
        let (ignore, show) = ("Made.ignore:(Ljava/lang/Object;)V", "Made.show:(Ljava/lang/Object;)V");
        let object = "java/lang/Object";
        let steps = [step("Made", ignore), step(object, ignore).repeat(4500), step(object, show)].concat();
        let call = tagged(INVOKEVIRTUAL, &[class.reference("java/lang/Object.hashCode:()I")]);
        class.function("ignore:(Ljava/lang/Object;)V", &[RETURN]);
        class.function("show:(Ljava/lang/Object;)V", &[&[ALOAD, 0], &call[..], &[RETURN]].concat());
        class.declare(PUBLIC | NATIVE, "hashCode:()I", &[]);
        steps
    });
    scratch.run("--algo 0cfa Made.class").lists("Made.hashCode");
}

fn variables_times_joins(scratch: &Scratch) {
    let store = |variable| [vec![ACONST_NULL, WIDE], tagged(ASTORE, &[variable])].concat().repeat(2);
    scratch.made(|_| [(0..3000).flat_map(store).collect(), maybe(&[]).repeat(8000)].concat());
    scratch.run("Made.class").refuses(&["Made.class", "limit of 20000000", "Made.main"]);
}

fn nested_annotations(scratch: &Scratch) {
    scratch.made(|class| {
        let (kind, name) = (class.text("LMade;"), class.text("value"));
        let level = [tagged(b'[', &[1]), tagged(b'@', &[kind, 1, name])].concat();
        let content = [words(&[1, kind, 1, name]), level.repeat(100_000), tagged(b'c', &[kind])].concat();
        let annotations = class.attribute("RuntimeVisibleAnnotations", &content);
        class.attributes.push(annotations);
        // So that its annotations are read.
        let (literal, keep) = (class.class("Made"), class.reference("Made.kept:(Ljava/lang/Object;)V"));
        class.declare(STATIC | NATIVE, "kept:(Ljava/lang/Object;)V", &[]);
        [tagged(LDC_W, &[literal]), tagged(INVOKESTATIC, &[keep])].concat()
    });
    scratch.run("Made.class").lists("Made.main");
}

fn dynamic_constant_that_needs_itself(scratch: &Scratch) {
    scratch.made(|class| {
        class.declare(STATIC | NATIVE, "link:()Ljava/lang/Object;", &[]);
        let constant = class.dynamic(0, "itself:Ljava/lang/Object;");
        class.bootstrap(BOOTSTRAP, &[constant]);
        tagged(LDC_W, &[constant])
    });
    scratch.run("Made.class").lists("Made.link");
}

fn shared_bootstrap_arguments(scratch: &Scratch) {
    for (constants, uses, limit) in [(20_000, 1, "limit of 1048576"), (1, 10_000, "limit of 20000000")] {
        scratch.made(|class| {
            let argument = class.string("");
            let bootstrap = class.bootstrap(BOOTSTRAP, &vec![argument; 60_000]);
            let sites: Vec<_> = (0..constants).map(|_| class.dynamic(bootstrap, "site:()V")).collect();
            tagged(INVOKEDYNAMIC, &[sites[0], 0]).repeat(uses)
        });
        scratch.run("Made.class").refuses(&["Made.class", limit]);
    }
}

fn deepest_array(scratch: &Scratch) {
    for dimensions in [255, 256] {
        scratch.made(|class| {
            let method = format!("deep:(){}LMade;", "[".repeat(dimensions));
            class.declare(STATIC | NATIVE, &method, &[]);
            tagged(INVOKESTATIC, &[class.reference(&format!("Made.{method}"))])
        });
        match scratch.run("Made.class") {
            run if dimensions == 255 => _ = run.lists("Made.deep"),
            run => run.refuses(&["Made.class", "invalid method descriptor"]),
        }
    }
}

/// `StringBuilder text = null; while (...) text = text.append(Made.class);`, and an `append` with no receiver.
fn builder_that_is_its_own_source(scratch: &Scratch) {
    scratch.made(|class| {
        let literal = tagged(LDC_W, &[class.class("Made")]);
        let append = [literal, tagged(INVOKEVIRTUAL, &[class.reference(APPEND)])].concat();
        let round =
            [&[ALOAD, 1], &append[..], &[ASTORE, 1, ICONST_0], &tagged(IFEQ, &[(-11i16).cast_unsigned()])].concat();
        let odd =
            tagged(INVOKESTATIC, &[class.reference("java/lang/StringBuilder.append:()Ljava/lang/StringBuilder;")]);
        [vec![ACONST_NULL, ASTORE, 1], round, odd, append, call_of_last(class)].concat()
    });
    scratch.run("Made.class").lists("Made.last");
}

fn string_that_keeps_doubling(scratch: &Scratch) {
    scratch.made(|class| {
        let mut either =
            |text: String| [tagged(LDC_W, &[class.string(&text.repeat(30_000))]), vec![ASTORE, 1]].concat();
        let start: Vec<u8> = (10..18).flat_map(|number| maybe(&either(number.to_string()))).collect();
        let recipe = class.string(&"\u{1}".repeat(200));
        let factory = class.bootstrap("java/lang/invoke/StringConcatFactory.makeConcatWithConstants:()V", &[recipe]);
        let site = class.dynamic(factory, &format!("join:({})Ljava/lang/String;", "Ljava/lang/String;".repeat(200)));
        let join = [[ALOAD, 1].repeat(200), tagged(INVOKEDYNAMIC, &[site, 0]), vec![ASTORE, 1]].concat();
        let load = class.reference("java/lang/Class.forName:(Ljava/lang/String;)Ljava/lang/Class;");
        let lookup = [vec![ALOAD, 1], tagged(INVOKESTATIC, &[load]), vec![POP]].concat();
        [start, join.repeat(3), lookup.repeat(10), call_of_last(class)].concat()
    });
    scratch.run("Made.class").lists("Made.last");
}
