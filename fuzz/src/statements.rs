//! Reads any bytes as a class whose code keeps its stack level but ignores types.
//!
//! Mutated class files seldom get past the checks on code. These always do, and so reach the analysis of reflection.

use std::sync::LazyLock;

use crate::class_writer::*;
use crate::jdk;

/// A statement is its kind, a choice within that, and its result and operands.
const STATEMENT_SIZE: usize = 4;
const VARIABLES: u8 = 4;
const OWN_METHODS: [&str; 4] = ["first:(OO)O", "second:(TK)O", "third:([OO)T", "<clinit>:()V"];

/// An instruction, how many operands it takes, and whether it leaves a word.
type Operation = (Vec<u8>, usize, bool);

/// The class without its methods, and what its statements can do.
static START: LazyLock<(ClassWriter, Vec<Operation>)> = LazyLock::new(|| {
    let mut class = ClassWriter::new("app/Made", "java/lang/Object");
    let mut operations =
        vec![(vec![ACONST_NULL], 0, true), (vec![0x32], 2, true), (vec![0x53], 3, false), (vec![], 1, true)];
    operations.extend((0..3).map(|length| ([vec![ICONST_0 + length], tagged(0xbd, &[2])].concat(), 0, true)));
    operations.extend([0, b'.'].map(|number| (vec![0x10, number], 0, true)));
    operations
        .extend(["app.Made", "app.", "first", "get", ""].map(|text| (tagged(LDC_W, &[class.string(text)]), 0, true)));
    for name in ["app/Made", "java/lang/StringBuilder", "[[Lapp/Made;", "Absent"] {
        let uses = [(LDC_W, 0), (NEW, 0), (CHECKCAST, 1), (0xc1, 1)];
        operations.extend(uses.map(|(opcode, operands)| (tagged(opcode, &[class.class(name)]), operands, true)));
    }
    for (flags, field) in [(STATIC, "kept:O"), (STATIC | FINAL, "fixed:T"), (0, "own:K")] {
        let (field, base) = (jdk::spelled_out(field), usize::from(flags == 0));
        class.declare(flags, &field, &[]);
        let (field, get) = (class.reference(&format!("app/Made.{field}")), GETSTATIC + 2 * base as u8);
        operations.extend([(tagged(get, &[field]), base, true), (tagged(get + 1, &[field]), base + 1, false)]);
    }
    let own = OWN_METHODS.map(|method| (true, jdk::spelled_out(method)));
    for (owner, methods) in jdk::classes().chain([("app/Made".to_owned(), own.to_vec())]) {
        for (is_static, method) in methods {
            let index = class.reference(&format!("{owner}.{method}"));
            let opcode = if method.starts_with("<init>") { INVOKESPECIAL } else { INVOKEVIRTUAL };
            // A call of the wrong kind passes too few operands, or too many.
            for opcode in [if is_static { INVOKESTATIC } else { opcode }, if is_static { opcode } else { INVOKESTATIC }]
            {
                let operands = arity(&method) + usize::from(opcode != INVOKESTATIC);
                operations.push((tagged(opcode, &[index]), operands, !method.ends_with(")V")));
            }
        }
    }
    let concatenation = [class.string("app.\u{1}\u{2}\u{1}")];
    let erased = class.method_type(&jdk::spelled_out(":(O)O")[1..]);
    let lambda = [erased, class.handle(&format!("app/Made.{}", own[0].1)), erased];
    let sites: [(_, &[u16], _); 3] = [
        ("StringConcatFactory.makeConcatWithConstants", &concatenation, "join:(OO)T"),
        ("LambdaMetafactory.metafactory", &lambda, "apply:(O)LAbsent;"),
        ("Unknown.link", &lambda, "other:(O)O"),
    ];
    for (method, arguments, site) in sites {
        let (bootstrap, site) =
            (class.bootstrap(&format!("java/lang/invoke/{method}:()V"), arguments), jdk::spelled_out(site));
        operations.push((tagged(INVOKEDYNAMIC, &[class.dynamic(bootstrap, &site), 0]), arity(&site), true));
    }
    (class, operations)
});

/// None of these methods takes a `long` or a `double`.
fn arity(method: &str) -> usize {
    let parameters = method.split(['(', ')']).nth(1).unwrap_or_default().replace('[', "");
    parameters.split_inclusive(';').map(|run| run.find('L').map_or(run.len(), |before| before + 1)).sum()
}

pub fn class_from(bytes: &[u8]) -> Vec<u8> {
    let mut class = START.0.clone();
    let mut bodies = bytes.as_chunks::<STATEMENT_SIZE>().0.split(|statement| statement[0] == u8::MAX);
    for method in OWN_METHODS {
        let (instructions, handlers) = assemble(bodies.next().unwrap_or_default());
        let code = class.code(&instructions, &handlers);
        class.declare(STATIC | if method.starts_with('f') { PUBLIC } else { 0 }, &jdk::spelled_out(method), &[code]);
    }
    class.finish()
}

/// Every statement is padded to this many bytes, so that jumps are easy to aim.
const SLOT: usize = 20;

fn assemble(statements: &[[u8; STATEMENT_SIZE]]) -> (Vec<u8>, Vec<[u16; 4]>) {
    let (mut code, mut handlers) = (Vec::new(), Vec::new());
    for (position, &[kind, choice, result, operands]) in statements.iter().enumerate() {
        let load = |at: usize| [ALOAD, operands.rotate_right(2 * at as u32) % VARIABLES];
        let (store, start) = ([ASTORE, result % VARIABLES], code.len() as u16);
        let target = (usize::from(choice) % (statements.len() + 1) * SLOT) as u16;
        let jump = |opcode, after: u16| tagged(opcode, &[target.wrapping_sub(start + after)]);
        code.extend(match kind % 16 {
            0 => [&load(0)[..], &jump(IFEQ, 2)].concat(),
            1 => jump(GOTO, 0),
            2 => [&load(0)[..], &[if choice % 2 == 0 { 0xb0 } else { 0xbf }]].concat(),
            3 => {
                handlers.push([target.min(start), target.max(start), start + 3, 0]);
                [&tagged(GOTO, &[5])[..], &store].concat()
            }
            _ => {
                let (instruction, count, has_result) = &START.1[usize::from(choice) % START.1.len()];
                let loads: Vec<u8> = (0..*count).flat_map(load).collect();
                [&loads, instruction, &store[..2 * usize::from(*has_result)]].concat()
            }
        });
        code.resize((position + 1) * SLOT, 0);
    }
    code.push(RETURN);
    (code, handlers)
}
