//! What the page holds. `page/tests/` drives it in a browser.

use calligraph::oo::generate::{call_chain, nested_closures};
use itertools::Itertools;

use super::*;

fn data(page: &str) -> Value {
    serde_json::from_str(page.split_once(r#"id="data">"#).unwrap().1.split_once("</script>").unwrap().0).unwrap()
}

fn names(data: &Value) -> Vec<&str> {
    items(&data["algorithms"]).iter().map(|algorithm| algorithm["name"].as_str().unwrap()).collect()
}

#[test]
fn a_page_has_every_algorithm_or_the_chosen_ones_and_is_the_same_on_every_run() {
    let page = printed(&["explore"], MIXED);
    assert_eq!(names(&data(&page)), algorithms().collect_vec());
    assert!((0..3).all(|_| printed(&["explore"], MIXED) == page));
    assert_eq!(names(&data(&printed(&["explore", "--algo", "xta,cha"], MIXED))), ["xta", "cha"]);
    fails(&["explore", "--algo", "dyn"], 2, "has no rules");
}

#[test]
fn no_box_covers_another_or_a_bend_of_an_edge() {
    let random = calligraph::oo::generate::random_programs(calligraph::oo::generate::Dialect::Extended, 1).take(8);
    for program in random.chain([RUNNING, MIXED, "func main { }", "func main { call main }"].map(str::to_owned)) {
        let drawing = &data(&printed(&["explore", "--algo", "cha"], &program))["drawing"];
        let point = |point: &Value| [0, 1].map(|axis| point[axis].as_i64().unwrap());
        let boxes = items(&drawing["methods"]).iter().chain(items(&drawing["sites"]));
        let boxes = boxes.map(|it| (point(&it["centre"]), point(&it["size"]))).collect_vec();
        let bends =
            items(&drawing["edges"]).iter().flat_map(|edge| items(&edge["points"])).map(|it| (point(it), [-2, -2]));
        for (at, (centre, size)) in boxes.iter().enumerate() {
            let is_apart = |(other, extent): ([i64; 2], [i64; 2])| {
                (0..2).any(|axis| 2 * (centre[axis] - other[axis]).abs() >= size[axis] + extent[axis])
            };
            assert!(boxes[..at].iter().copied().chain(bends.clone()).all(is_apart), "box {at} of\n{program}");
        }
    }
}

#[test]
fn a_program_that_is_too_large_to_draw_is_shown_a_method_at_a_time() {
    let (status, page, errors) = run(&["explore"], &call_chain(500));
    assert!(status == 0 && errors.contains("too large to draw"), "{errors}");
    assert!(items(&data(&page)["algorithms"][0]["methods"]).len() > 500);
}

#[test]
fn an_algorithm_that_explodes_is_left_off_the_page() {
    let (status, page, errors) = run(&["explore", "--algo", "mcfa,kcfa"], &nested_closures(20));
    assert!(status == 0 && errors.contains("kcfa derives too many facts"), "{errors}");
    assert_eq!(names(&data(&page)), ["mcfa"]);
}

#[test]
fn a_pointer_that_only_a_later_algorithm_calls_is_drawn() {
    let program = "func target { }  func dead { var p: Fn  p = &target }  func main { var f: Fn  s: f() }";
    let page = data(&printed(&["explore", "--algo", "rta,cha"], program));
    assert!(items(&page["drawing"]["edges"]).iter().any(|edge| edge["callee"] == "target"));
}
