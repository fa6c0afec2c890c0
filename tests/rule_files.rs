//! `--rules FILE`, through the binary, in a folder outside the checkout.

#[allow(dead_code, reason = "other tests use the rest")]
#[path = "support/binary.rs"]
mod binary;

use std::path::Path;

use binary::{Outcome, cells, command, finish, printed};

const RUNNING: &str = include_str!("../inputs/running.oo");
const XTA: &str = include_str!("../rules/xta.dl");

/// A folder that has `running.oo`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.save("running.oo", RUNNING);
        files.iter().for_each(|(name, text)| folder.save(name, text));
        folder
    }

    fn save(&self, name: &str, text: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    fn run(&self, line: &str) -> Outcome {
        finish(command(line).current_dir(&self.0), "")
    }

    fn printed(&self, line: &str) -> String {
        let Outcome { status, out, errors } = self.run(line);
        assert_eq!(status, 0, "{line}: {errors}");
        out
    }

    fn refused(&self, line: &str) -> String {
        let Outcome { status, out, errors } = self.run(line);
        assert_eq!((status, out.as_str()), (1, ""), "{line}: {errors}");
        errors
    }
}

#[test]
fn every_command_takes_a_file_in_place_of_a_name() {
    // Named like the algorithm, so that the outputs differ only in where they cite it.
    let folder = Folder::with(&[("xta", XTA)]);
    let formats = ["text", "json", "csv", "dot", "methods"].map(|format| format!("--format {format}"));
    let commands = [
        "--table",
        "why Square.area",
        "why CallEdge(s2,_)",
        "dead",
        "devirt",
        "callers report",
        "callees main",
        "path main report",
        "trace --format json",
        "facts",
        "explore",
        "diff --algo cha",
    ];
    for line in formats.iter().map(String::as_str).chain(commands) {
        let [shipped, own] = ["--algo", "--rules"].map(|flag| folder.printed(&format!("{line} {flag} xta running.oo")));
        let words = |text: &str| cells(&text.replace("rules/xta.dl", "xta").replace("xta.dl", "xta"));
        assert_eq!(words(&own), words(&shipped), "{line}");
    }
}

#[test]
fn files_and_names_keep_their_order() {
    let folder = Folder::with(&[("a.dl", XTA), ("b.dl", r#"@include "cha.dl";"#)]);
    let table = cells(&folder.printed("--table --rules a.dl --algo rta,dyn --rules b.dl running.oo"));
    assert!(table[0].starts_with("program sites a.dl-edges rta-edges dyn-edges b.dl-edges"), "{table:?}");
    assert_eq!(table[1], "running 7 9 12 7 21 6 6 5 9");
    assert!(folder.printed("diff --rules a.dl --algo rta running.oo").contains("only in rta (+): 0 methods, 3 calls"));
    assert!(folder.printed("diff --algo rta --rules a.dl running.oo").contains("only in rta (-): 0 methods, 3 calls"));
    assert_eq!(folder.run("dead --algo rta --rules a.dl running.oo").status, 2);
    assert_eq!(folder.run("--rules a.dl -o a.dl running.oo").status, 2);
}

#[test]
fn the_walk_through_has_its_file_and_that_merges_the_sets_of_a_class() {
    assert!(include_str!("../docs/rules.md").contains(include_str!("../inputs/per_class.dl")));
    let kennel = "class Pet  class Cat extends Pet  class Dog extends Pet  class Home
        method Cat.speak { }  method Dog.speak { }  method Home.stray { var p: Pet  p = new Dog }
        method Home.feed { var p: Pet  p = new Cat  s: p.speak() }
        func main { var h: Home  h = new Home  s1: h.stray()  s2: h.feed() }";
    assert!(printed("--algo xta -", kennel).contains("s: Cat.speak\n"));
    assert!(printed("--rules inputs/per_class.dl -", kennel).contains("s: Cat.speak Dog.speak\n"));
}

#[test]
fn a_group_beside_the_file_stands_in_for_the_shipped_one() {
    let direct = include_str!("../rules/shared/direct.dl");
    let folder = Folder::with(&[("own/mine.dl", "@include \"rta.dl\"; @include \"shared/direct.dl\";")]);
    let methods = || folder.printed("--format methods --rules own/mine.dl running.oo");
    assert!(methods().contains("report"));
    folder.save("own/shared/direct.dl", direct.replace("Reachable(callee) <- Invokes(_, callee);", ""));
    assert!(!methods().contains("report"));
    let read = calligraph::Algorithm::from_file(folder.0.path().join("own/mine.dl")).unwrap();
    assert_eq!(read.files(), ["own/mine.dl", "own/shared/direct.dl"].map(|name| folder.0.path().join(name)));
}

#[test]
fn a_group_counts_once_under_any_spelling() {
    let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("rules/rta.dl");
    let spellings =
        ["graph.dl", "./shared/graph.dl", "../shared/graph.dl", "rules/shared/graph.dl", "shared/schema.dl"];
    let text = format!("{}@include {shipped:?};", spellings.map(|path| format!("@include {path:?};")).concat());
    let folder = Folder::with(&[("mine.dl", text.as_str()), ("own/rta.dl", "@include \"rta.dl\";")]);
    for file in ["mine.dl", "own/rta.dl"] {
        assert_eq!(folder.printed(&format!("--rules {file} running.oo")), folder.printed("running.oo"));
    }
}

#[test]
fn files_as_editors_save_them_give_one_result() {
    let renamed = XTA
        .replace("InBody", "方法里")
        .replace("Sent", "Gesendetä")
        .replace("callee", "вызванный")
        .replace("Tip", "Τιπ 🙂");
    let windows = format!("\u{feff}{}", XTA.replace('\n', "\r\n"));
    let forms = [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into_bytes(),
        XTA.replace('\n', "\r").into_bytes(),
        XTA.replace(' ', "\t").trim_end().as_bytes().to_vec(),
        renamed.into_bytes(),
    ];
    let (folder, name) = (Folder::with::<&str>(&[]), "my rules/Set per Body.DL");
    for form in forms {
        folder.save(name, form);
        let own = finish(command("running.oo --rules").arg(name).current_dir(&folder.0), "");
        assert_eq!((own.out, own.errors), (folder.printed("--algo xta running.oo"), String::new()));
    }
}

#[test]
fn a_file_that_is_no_algorithm_is_refused() {
    let files: [(&str, &[u8]); 5] = [
        ("empty.dl", b""),
        ("latin.dl", b"\n// caf\xe9"),
        ("a.dl", b"@include \"b.dl\";"),
        ("b.dl", b"\n@include \"a.dl\";"),
        ("folder/c.dl", b"@output struct Reachable(Method);"),
    ];
    let folder = Folder::with(&files);
    let cases = [
        ("empty.dl", "needs `@output struct Reachable(Method)`"),
        ("latin.dl", "latin.dl: line 2 is not valid UTF-8"),
        ("a.dl", "b.dl:2:10"),
        ("folder/c.dl", "needs `@output struct CallEdge(Site, Method)`"),
        ("folder", "error: folder: "),
        ("absent.dl", "error: absent.dl: "),
    ];
    for (file, message) in cases {
        let errors = folder.refused(&format!("--rules {file} running.oo"));
        assert!(errors.contains(message), "{file}: {errors}");
    }
}

#[test]
fn contexts_that_keep_growing_stop_at_the_limit() {
    let growths = [
        ("Grows(link(one, one)) <- Grows(one);", "running.oo"),
        ("Grows(link(empty(), one)) <- Grows(one);", "running.oo"),
        ("Grows(link(one, other)) <- Grows(one), Grows(other);", "running.oo"),
        ("Grows(link(push(site, empty()), one)) <- Grows(one), CallEdge(site, _);", "closures.oo"),
    ];
    // Closures that stand side by side allow no more links than one does.
    let made: String = (0..30).map(|n| format!("f = fn c{n}() {{ }}\n")).collect();
    let closures = format!("func main {{ var f: Fn\n{made} s1: f()  s2: f()  s3: f() }}");
    for (rule, program) in growths {
        let start =
            "@include \"rta.dl\"; @output struct Grows(Context); Grows(push(site, empty())) <- CallEdge(site, _);";
        let folder = Folder::with(&[("mine.dl", &format!("{start}\n{rule}")), ("closures.oo", &closures)]);
        for command in ["", "trace"] {
            let errors = folder.refused(&format!("{command} --rules mine.dl {program}"));
            assert!(
                errors.contains("limit of 50000 spare links") && errors.contains("`Grows` at mine.dl:2"),
                "{errors}"
            );
        }
    }
}

#[test]
fn an_answer_that_needs_itself_is_shown_at_its_relation() {
    let text = "@include \"rta.dl\";
        struct Leads(Given<Method>, Method);
        Leads(body, callee) <- Call(body, _, callee);
        Leads(body, last) <- Call(body, _, callee), Leads(callee, last);
        Reachable(last) <- Entry(entry), Leads(entry, last);";
    let circle = "func main { call a }  func a { call b }  func b { call c }  func c { call a }";
    let errors = Folder::with(&[("mine.dl", text), ("circle.oo", circle)]).refused("--rules mine.dl circle.oo");
    assert!(errors.contains("`Leads` needs an answer") && errors.contains("mine.dl:2:16"), "{errors}");
}

#[test]
fn the_largest_files_run() {
    let repeat = |count: usize, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let lazy = repeat(300, &|n| format!("struct L{n}(Given<Method>); L{n}(m) <- This(m, _), L{}(m);\n", n + 1));
    let chain = repeat(300, &|n| {
        format!("struct C{n}(Method); C{n}(body_of(enter(m, empty()))) <- C{}(m), let k = m;\n", n + 1)
    });
    let (kinds, wide) = (repeat(100, &|_| "Method,".into()), repeat(100, &|n| format!("m{n},")));
    let text = format!(
        "@include \"shared/direct.dl\"; {lazy} {chain}
        struct L300(Given<Method>); L300(m) <- This(m, _); struct C300(Method); C300(m) <- L0(m);
        struct Wide({kinds}); Wide({}) <- C0(m);
        Reachable(m99) <- Wide({wide}){};",
        "m,".repeat(100),
        ", Reachable(_)".repeat(3) + &", This(m0, _)".repeat(40),
    );
    let folder = Folder::with(&[("mine.dl", text)]);
    assert_eq!(folder.printed("--format methods --rules mine.dl running.oo").lines().count(), 9);
    assert_eq!(folder.printed("facts --only Reachable --format tsv --rules mine.dl running.oo").lines().count(), 9);
}
