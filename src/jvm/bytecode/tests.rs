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

const ALOAD_0: u8 = 0x2a;
const ALOAD_1: u8 = 0x2b;
const ASTORE_0: u8 = 0x4b;
const ASTORE_2: u8 = 0x4d;
const ICONST_0: u8 = 0x03;
const IFEQ: u8 = 0x99;
const GOTO: u8 = 0xa7;
const JSR: u8 = 0xa8;
const RET: u8 = 0xa9;
const TABLESWITCH: u8 = 0xaa;
const ARETURN: u8 = 0xb0;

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
        (&[0x19, 9, ARETURN], "out of range"),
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
