//! What reaches a terminal.

use std::fs::File;
use std::io::Read;
use std::os::fd::{FromRawFd, OwnedFd};
use std::ptr::null_mut;

use crate::binary::{command, run};

/// The messages of a run whose standard error is a terminal.
fn on_a_terminal(line: &str, variables: &[(&str, &str)]) -> String {
    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: openpty fills in two new descriptors, which nothing else owns.
    let (mut screen, device) = unsafe {
        assert_eq!(libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), null_mut()), 0);
        (File::from_raw_fd(ours), OwnedFd::from_raw_fd(theirs))
    };
    let mut run = command(line);
    run.env_clear().env("TERM", "xterm").envs(variables.iter().copied()).stderr(device).output().unwrap();
    let mut bytes = Vec::new();
    // Another test's child may hold the device, so its end cannot be waited for.
    while !bytes.ends_with(b"\n") {
        let mut byte = [0];
        screen.read_exact(&mut byte).unwrap();
        bytes.extend(byte);
    }
    String::from_utf8(bytes).unwrap()
}

#[test]
fn colour_needs_a_terminal_and_heeds_no_color() {
    for line in ["absent.oo", "--algo cha,rta inputs/running.oo"] {
        assert!(on_a_terminal(line, &[]).starts_with("\u{1b}["), "{line}");
        for plain in [on_a_terminal(line, &[("NO_COLOR", "1")]), run(line, "").errors] {
            assert!(plain.starts_with("error: ") && !plain.contains('\u{1b}'), "{plain:?}");
        }
    }
}

#[test]
fn a_name_in_a_message_cannot_drive_the_terminal() {
    for line in ["a\u{1b}[2Jb.oo", "inputs/running.oo a\u{1b}[2Jb.jar", "why a\u{1b}[2Jb inputs/running.oo"] {
        let shown = on_a_terminal(line, &[]);
        assert!(shown.contains(r"a\u{1b}[2Jb") && !shown.contains("\u{1b}[2J"), "{shown:?}");
    }
}
