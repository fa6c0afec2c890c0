//! Pipes, `-o`, and the same bytes on every run.

use std::fs::{self, File};

use crate::binary::{Outcome, command, finish, printed, run};

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let questions = ["", "dead", "devirt", "why main", "callees main", "path main report", "diff --algo cha,rta"];
    let formats = ["text", "json", "csv"];
    let answers = questions.iter().flat_map(|it| formats.map(|format| format!("{it} --format {format}")));
    let others = ["--format dot", "--table", "trace", "trace --format json", "facts", "explore", "run", "watch"];
    let lines = answers.chain(others.map(String::from)).map(|line| line + " inputs/running.oo");
    for line in lines.chain(["gen --count 1000000", "completions bash", "man", "--help"].map(String::from)) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(&line).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{line}");
    }
}

#[test]
fn an_output_file_is_replaced_only_on_success() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("graph.txt");
    let (path, content) = (file.display(), || fs::read_to_string(&file).unwrap());
    assert_eq!(printed(&format!("--format methods - -o {path}"), "func main { }"), "");
    assert_eq!(content(), "main\n");

    assert_eq!(run(&format!("why main - -o {path}"), "func main {").status, 1);
    assert_eq!((content().as_str(), folder.path().read_dir().unwrap().count()), ("main\n", 1));

    printed(&format!("dead --format methods - -o {path}"), "func main { }");
    assert_eq!(content(), "");
}

#[test]
fn an_output_file_is_never_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a.oo", "func main { }"),
        ("mine.dl", "@include \"group.dl\";"),
        ("group.dl", "@include \"rta.dl\";"),
        ("allowed.txt", "main"),
        ("named-by-a-manifest.jar", "PK"),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    for line in [
        "why main a.oo -o ./a.oo",
        "- -o a.oo",
        "--rules mine.dl a.oo -o mine.dl",
        "--rules mine.dl a.oo -o group.dl",
        "dead --allow-file allowed.txt a.oo -o allowed.txt",
        "app.jar -o named-by-a-manifest.jar",
    ] {
        let piped = File::open(folder.path().join("a.oo")).unwrap();
        let output = command(line).current_dir(&folder).stdin(piped).output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && errors.contains("-o would overwrite"), "{line}: {errors}");
    }
    let appended = File::options().append(true).open(folder.path().join("a.oo")).unwrap();
    assert_eq!(command("a.oo -o a.oo").current_dir(&folder).stdout(appended).output().unwrap().status.code(), Some(2));
    files.iter().for_each(|(name, text)| assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), *text));
}

#[cfg(unix)]
#[test]
fn an_output_file_can_be_a_new_link_or_standard_output() {
    let folder = tempfile::tempdir().unwrap();
    let [link, next, circle, log] = ["link", "next", "circle", "log"].map(|name| folder.path().join(name));
    for (from, to) in [(&link, "next"), (&next, "log"), (&circle, "circle")] {
        std::os::unix::fs::symlink(to, from).unwrap();
    }
    let refused = command(&format!("inputs/running.oo -o {}", circle.display())).output().unwrap();
    assert_eq!((refused.status.code(), circle.is_symlink()), (Some(1), true));
    printed(&format!("--format methods - -o {}", link.display()), "func main { }");
    let appended = File::options().append(true).open(&log).unwrap();
    command("--format methods --include report inputs/running.oo -o /dev/stdout").stdout(appended).output().unwrap();
    assert_eq!(
        (link.is_symlink() && next.is_symlink(), fs::read_to_string(log).unwrap().as_str()),
        (true, "main\nreport\n")
    );
}

#[test]
fn an_interrupted_run_leaves_no_draft() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = command("- -o graph.txt").current_dir(&folder).spawn().unwrap();
    // More than a pipe holds, so it has begun to read.
    std::io::Write::write_all(child.stdin.as_mut().unwrap(), &vec![b' '; 4 << 20]).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_bytes_are_the_same_at_any_thread_count() {
    let many = printed("gen --extended --count 60 --seed 3", "");
    let one = printed("gen --family application --size 600", "");
    let of_many = ["--table --xta", "--algo kobj", "--format json", "--format dot", "run --format csv"];
    let of_one = ["dead", "devirt --algo 0cfa", "diff --algo cha,pta", "trace", "facts --algo xta", "explore"];
    for (line, input) in of_many.map(|it| (it, &many)).into_iter().chain(of_one.map(|it| (it, &one))) {
        let on = |threads| finish(command(&format!("{line} -")).env("RAYON_NUM_THREADS", threads), input);
        let [alone, together] = ["1", "5"].map(on).map(|Outcome { status, out, errors }| (status, out, errors));
        assert!(alone.0 == 0 && alone == together, "{line}: {}", alone.2);
    }
}
