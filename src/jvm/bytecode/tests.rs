use itertools::Itertools;

use super::{Flow, Op};
use crate::jvm::classfile::{Decoded, Members, Strings};

/// A class with one method, `static Object m(Object, Object)`, which has the given code and four variables.
fn class_with(code: &[u8]) -> Vec<u8> {
    let mut class = vec![0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 49, 0, 6];
    for text in ["m", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", "Code", "C"] {
        class.extend([1, 0, text.len() as u8]);
        class.extend(text.bytes());
    }
    class.extend([7, 0, 4]);
    // Flags, the class, no parent, interfaces or fields; then one static method with one attribute.
    class.extend([0, 1, 0, 5, 0, 0, 0, 0, 0, 0, 0, 1, 0, 8, 0, 1, 0, 2, 0, 1, 0, 3]);
    class.extend((code.len() as u32 + 12).to_be_bytes());
    class.extend([0, 8, 0, 4]);
    class.extend((code.len() as u32).to_be_bytes());
    class.extend(code);
    class.extend([0; 6]);
    class
}

/// The positions of the parameters that the code may return.
fn returned(code: &[u8]) -> Decoded<Vec<usize>> {
    let (class, strings) = (class_with(code), Strings::default());
    let members = Members::read(&class, &strings)?;
    let flow = Flow::of(&members, &members.methods[0])?.expect("the method has code");
    let mut positions = Vec::new();
    let mut pending: Vec<_> = (0..flow.nodes.len()).filter(|&it| matches!(flow.nodes[it].op, Op::Return)).collect();
    while let Some(node) = pending.pop() {
        match flow.nodes[node].op {
            Op::Parameter(position, _) => positions.push(position),
            Op::Return | Op::Merge => pending.extend(flow.operands(node).iter().filter_map(|it| it.node())),
            _ => {}
        }
    }
    positions.sort_unstable();
    Ok(positions)
}

const ALOAD: u8 = 0x19;
const ALOAD_0: u8 = 0x2a;
const ALOAD_1: u8 = 0x2b;
const ALOAD_2: u8 = 0x2c;
const ASTORE_0: u8 = 0x4b;
const ASTORE_2: u8 = 0x4d;
const ICONST_0: u8 = 0x03;
const IINC: u8 = 0x84;
const IFEQ: u8 = 0x99;
const GOTO: u8 = 0xa7;
const JSR: u8 = 0xa8;
const RET: u8 = 0xa9;
const TABLESWITCH: u8 = 0xaa;
const LOOKUPSWITCH: u8 = 0xab;
const ARETURN: u8 = 0xb0;
const WIDE: u8 = 0xc4;

#[test]
fn a_store_replaces_what_a_variable_held() {
    assert_eq!(returned(&[ALOAD_1, ASTORE_0, ALOAD_0, ARETURN]).unwrap(), [1]);
}

#[test]
fn paths_merge_at_a_join() {
    assert_eq!(returned(&[ICONST_0, IFEQ, 0, 5, ALOAD_1, ASTORE_0, ALOAD_0, ARETURN]).unwrap(), [0, 1]);
}

#[test]
fn a_store_in_a_subroutine_is_seen_after_it() {
    let code = [JSR, 0, 5, ALOAD_0, ARETURN, ASTORE_2, ALOAD_1, ASTORE_0, RET, 2];
    assert!(returned(&code).unwrap().contains(&1));
}

#[test]
fn a_switch_may_end_at_the_largest_key() {
    let table = [19, i32::MAX, i32::MAX, 21].map(i32::to_be_bytes).concat();
    let code = [&[ICONST_0, TABLESWITCH, 0, 0], &table[..], &[ALOAD_0, ARETURN, ALOAD_1, ARETURN]].concat();
    assert_eq!(returned(&code).unwrap(), [0, 1]);
}

#[test]
fn corrupt_code_is_an_error() {
    for (code, cause) in [
        (&[][..], "no instructions"),
        (&[ARETURN], "underflows"),
        (&[ALOAD_0], "runs past its end"),
        (&[GOTO, 0, 1], "does not point at an instruction"),
        (&[ALOAD_0, GOTO, 0xff, 0xff], "differs in height"),
        (&[ALOAD, 9, ARETURN], "out of range"),
        (&[ALOAD], "truncated"),
        (&[WIDE, ARETURN], "no wide form"),
        (&[0xca], "unknown opcode"),
    ] {
        let error = returned(code).unwrap_err().to_string();
        assert!(error.contains(cause), "{code:?}: {error}");
    }
}

#[test]
fn random_code_is_read_or_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut read = 0;
    for _ in 0..100_000 {
        let body = (0..random.usize(..12)).map(|_| if random.bool() { random.u8(..6) } else { random.u8(..=201) });
        let code: Vec<u8> = [ALOAD_0, ALOAD_1, ALOAD_0].into_iter().chain(body).chain([ARETURN]).collect();
        read += usize::from(returned(&code).is_ok());
    }
    assert!((1..100_000).contains(&read), "{read} were read");
}

#[test]
fn wide_instructions_and_lookup_switches_have_their_lengths() {
    let start = [WIDE, IINC, 0, 3, 0, 1, WIDE, ALOAD, 0, 1, ASTORE_2, ICONST_0, LOOKUPSWITCH, 0, 0, 0];
    let table = [20, 1, -7, 22].map(i32::to_be_bytes).concat();
    let code = [&start, &table[..], &[ALOAD_0, ARETURN, ALOAD_2, ARETURN]].concat();
    assert_eq!(returned(&code).unwrap(), [0, 1]);
}

#[test]
fn a_damaged_class_is_read_or_refused() {
    let (sound, strings) = (class_with(&[ALOAD_0, ARETURN]), Strings::default());
    assert!((0..sound.len()).all(|length| Members::read(&sound[..length], &strings).is_err()));
    let mut read = 0;
    for (at, byte) in (0..sound.len()).cartesian_product(0..=u8::MAX) {
        let class = [&sound[..at], &[byte], &sound[at + 1..]].concat();
        let Ok(members) = Members::read(&class, &strings) else { continue };
        read += members.methods.iter().filter(|method| Flow::of(&members, method).is_ok()).count();
    }
    assert!((sound.len()..sound.len() * 256).contains(&read), "{read} were read");
}

#[test]
fn texts_are_in_modified_utf8() {
    let (sound, strings) = (class_with(&[ALOAD_0, ARETURN]), Strings::default());
    let read = |name: &[u8]| {
        let class = [&sound[..12], &[name.len() as u8], name, &sound[14..]].concat();
        let members = Members::read(&class, &strings).unwrap();
        members.pool.check_texts().ok().map(|()| members.methods[0].name.to_owned())
    };
    assert_eq!(read(&[0xC0, 0x80, 0xC3, 0xA9, 0xED, 0xA0, 0xB5, 0xED, 0xB0, 0x80]).unwrap(), "\0é\u{1D400}");
    assert_eq!(read(&[b'a', 0xED, 0xA0, 0xB5, b'b']).unwrap(), "a\u{FFFD}b");
    for name in [&b"l\xE9ve"[..], b"\0", b"\x80", b"\xC3", b"\xE2\x82", "\u{1D400}".as_bytes()] {
        assert_eq!(read(name), None, "{name:?}");
    }
}

#[test]
fn the_spare_operands_of_calls_are_zero() {
    for code in [[0xB9, 0, 1, 1, 7], [0xB9, 0, 1, 0, 0], [0xBA, 0, 1, 0, 7], [0xBA, 0, 1, 7, 0]] {
        assert!(returned(&code).unwrap_err().to_string().contains("wrong last operand"), "{code:?}");
    }
}
