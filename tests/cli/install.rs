//! The files that go with an installed binary.

use std::fs;

use crate::binary::{command, finish, printed};

#[test]
fn examples_spares_what_the_user_has_edited() {
    let folder = tempfile::tempdir().unwrap();
    let run = || finish(command("examples").current_dir(&folder), "");
    assert_eq!((run().status, run().errors.as_str()), (0, ""));
    let [edited, deleted] = ["rules/shared/flow.dl", "inputs/running.oo"].map(|name| folder.path().join(name));
    fs::write(&edited, "mine").unwrap();
    fs::remove_file(&deleted).unwrap();

    let errors = run().errors;
    assert!(errors.lines().count() == 1 && errors.contains("flow.dl differs"), "{errors}");
    assert_eq!(fs::read_to_string(edited).unwrap(), "mine");
    assert_eq!(fs::read_to_string(deleted).unwrap(), include_str!("../../inputs/running.oo"));
}

#[test]
fn completions_know_commands_options_and_algorithms() {
    for shell in ["bash", "zsh", "fish"] {
        let script = printed(&format!("completions {shell}"), "");
        assert!(["devirt", "allow-file", "0cfa"].iter().all(|word| script.contains(word)), "{shell}");
    }
}

#[test]
fn each_page_that_the_main_man_page_names_is_written() {
    let folder = tempfile::tempdir().unwrap();
    printed(&format!("man {}", folder.path().join("man1").display()), "");
    let main = printed("man", "").replace("\\-", "-");
    let named: Vec<_> = main.lines().filter_map(|line| line.strip_suffix("(1)")).collect();
    assert!(named.contains(&"calligraph-dead"), "{main}");
    for name in named {
        let page = fs::read_to_string(folder.path().join(format!("man1/{name}.1"))).unwrap();
        assert!(page.split_once("\n.nf\n").unwrap().1.contains("Examples:"), "{name}");
    }
}
