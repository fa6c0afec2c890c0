//! The commands, on an `.oo` program whose hierarchy and calls are both deep.

use crate::binary::{printed, run};

type Test = (&'static str, fn());

pub const TESTS: &[Test] =
    &[("why", why), ("dead", dead), ("searches", searches), ("facts", facts), ("explore", explore)];

const DEPTH: usize = 20_000;

fn classes() -> String {
    (1..=DEPTH)
        .map(|at| format!("class C{at} extends C{}\n", at - 1))
        .fold("class C0\n".to_owned(), |all, it| all + &it)
}

/// Each level allocates the next class, and calls its method. The last one calls the root's.
fn descent() -> String {
    let level = |at: usize| {
        let (next, above) = (at + 1, at.saturating_sub(1));
        let case = format!("var y: C{above}  y = this  case y {{ z: C{at} {{ }} }}");
        format!("method C{at}.m{at} {{ var x: C{next}  x = new C{next}  s{at}: x.m{next}()  {case} }}\n")
    };
    let ends = format!("method C{DEPTH}.m{DEPTH} {{ t: this.last() }}  method C0.last {{ }}  method C0.idle {{ }}");
    let main = "func main { var x: C0  x = new C0  s: x.m0() }";
    format!("{}{}{ends}\n{main}", classes(), (0..DEPTH).map(level).collect::<String>())
}

fn why() {
    let answer = printed("why --algo cha C0.last -", &descent());
    assert!(answer.starts_with(&format!("C0.last is reachable, {} calls from an entry point", DEPTH + 2)));
    let reason = answer.lines().find(|line| line.contains("of class C7,")).unwrap();
    assert!(reason.contains("allocated in C6.m6") && reason.ends_with(&format!("(or {} other classes)", DEPTH - 7)));
}

fn dead() {
    let answer: serde_json::Value =
        serde_json::from_str(&printed("dead --algo cha --format json -", &descent())).unwrap();
    assert_eq!(answer["methods"][0]["name"], "C0.idle");
    let counts =
        [0, 1, 2].map(|at| ["total", "dead"].map(|count| answer["counts"][at][count].as_u64().unwrap() as usize));
    assert_eq!(counts, [[DEPTH + 4, 1], [DEPTH + 1, 0], [DEPTH, 0]]);
}

fn searches() {
    let program = descent();
    for command in ["path main C0.last", "callers --transitive C0.last", "callees --transitive main"] {
        assert_eq!(
            printed(&format!("{command} --algo cha --format csv -"), &program).lines().count(),
            1 + DEPTH + 2,
            "{command}"
        );
    }
}

fn facts() {
    let outcome = run("facts --only Subclass -", &(classes() + "func main { }"));
    assert_eq!((outcome.status, outcome.out.lines().count()), (0, 1));
    assert!(outcome.errors.contains("Subclass is too large to list whole"), "{}", outcome.errors);
}

fn explore() {
    let calls: String = (0..DEPTH).map(|at| format!("var x{at}: C{at}  s{at}: x{at}.m()\n")).collect();
    let outcome = run("explore --algo rta -", &format!("{}method C0.m {{ }}  func main {{ {calls} }}", classes()));
    assert!(outcome.status == 0 && outcome.errors.contains("too large to draw"), "{}", outcome.errors);
}
