use std::fs;

use crate::json::{fields, items};
use crate::{PROGRAMS, Test, answer, graphviz, printed, tests};

pub const TESTS: &[Test] = tests![
    json_has_offsets_and_marks_bodiless_methods,
    dot_stays_small_and_marks_bodiless_methods,
    names_stay_text,
    the_bytes_are_the_same_at_any_thread_count,
];

fn json_has_offsets_and_marks_bodiless_methods() {
    let graph = answer("--include app.Main.main --include *.peek --include app.Main$Square.area app");
    let methods = fields(&graph["methods"], &["name", "has_body"]);
    assert_eq!(methods[2], "app/Main.peek:()V false");
    let dispatched = items(&graph["sites"]).iter().find(|site| site["kind"] == "virtual").unwrap();
    let wanted = serde_json::json!({
        "caller": 1, "line": 9, "offset": 9, "label": null, "kind": "virtual", "declared": "app/Main$Shape.area:()I", "targets": [0],
    });
    assert_eq!(dispatched, &wanted);
}

fn dot_stays_small_and_marks_bodiless_methods() {
    let by_class = printed("--format dot app");
    let node = |label: &str| by_class.lines().find(|line| line.contains(&format!("[label=\"{label}"))).unwrap();
    assert!(node("peek").contains("dashed") && !node("overloaded(LString;)V").contains("dashed"));
    assert!(node("hasNext: ").contains("library methods"));
    let by_package = printed("--format dot --cluster package app");
    assert!(by_package.contains("label=\"java.lang\";") && by_package.contains("[label=\"Main$Square.area\""));
    for svg in [by_class, by_package].iter().filter_map(|graph| graphviz::svg(graph)) {
        assert!((20..80).contains(&svg.matches("class=\"node\"").count()));
    }
}

/// Writes the class of `odd` into `folder`, under other names of the same lengths.
fn rename(folder: &str, class: &str, method: &str) {
    let mut bytes = fs::read(PROGRAMS.join("odd/odd/Names.class")).unwrap();
    for (old, new) in [("PLACEHOLDER_OF_A_METHOD", method), ("odd/Names", class)] {
        let at = memchr::memmem::find(&bytes, old.as_bytes()).unwrap();
        bytes[at..at + old.len()].copy_from_slice(new.as_bytes());
    }
    fs::create_dir(PROGRAMS.join(folder)).unwrap();
    fs::write(PROGRAMS.join(folder).join("Renamed.class"), bytes).unwrap();
}

fn names_stay_text() {
    rename("tagged", "</script>", "PLACEHOLDER_OF_A_METHOD");
    let page = printed("explore tagged");
    assert!(page.contains(r"\u003c/script>") && page.matches("<script").count() == page.matches("</script").count());

    let method = "a\"b\\N,&lt\u{1b}\u{9b}\n\u{202e}_______";
    rename("renamed", "=1+2_Name", method);
    let escaped = r#"a"b\N,&lt\u{1b}\u{9b}\n\u{202e}_______"#;
    let errors = crate::command(&format!("why {} renamed", method.replace('\n', "x"))).output().unwrap().stderr;
    assert!(String::from_utf8(errors).unwrap().contains(escaped));
    for question in ["", "callees main"] {
        let [text, json, table, drawing] =
            ["text", "json", "csv", "dot"].map(|it| printed(&format!("{question} --format {it} renamed")));
        assert!(
            [&text, &json, &table, &drawing].iter().all(|it| it.chars().all(|c| c == '\n' || matches!(c, ' '..='~')))
        );
        assert!(text.contains(escaped), "{text}");
        let document = crate::json::document(&json);
        let names = if question.is_empty() {
            fields(&document["methods"], &["name"])
        } else {
            fields(&document["calls"], &["callee"])
        };
        assert_eq!(names[0], format!("=1+2_Name.{method}:()V"));
        let row = csv::Reader::from_reader(table.as_bytes()).into_records().next().unwrap().unwrap();
        assert_eq!(&row[8], format!("'=1+2_Name.{escaped}:()V"));
        assert!(row.iter().all(|cell| !cell.starts_with('=')), "{row:?}");
        let as_xml = escaped.replace('&', "&amp;").replace('"', "&quot;");
        graphviz::svg(&drawing)
            .into_iter()
            .for_each(|svg| assert!(svg.contains(&format!(">{as_xml}</text>")), "{svg}"));
    }
}

fn the_bytes_are_the_same_at_any_thread_count() {
    for line in
        ["why java.util.TreeMap.fixAfterInsertion app", "why java.util.ArrayList.trimToSize app", "--format json app"]
    {
        let on = |threads| crate::jdks::output_of(crate::command(line).env("RAYON_NUM_THREADS", threads)).unwrap();
        assert_eq!(on("1"), on("4"), "{line}");
    }
}
