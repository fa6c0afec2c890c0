//! What lasts from one version to the next, and what is read again.

use calligraph::live::{CallId, Edit, LiveProgram, Session, Touched, Version};
use calligraph::oo::Source;
use calligraph::oo::generate::{Dialect, call_chain, random_programs};
use calligraph::program::{Body, Class, ClassFacts, Method, Program, Role, Selector};
use calligraph::{Algorithm, Result, Settings};

use crate::followed::Followed;
use crate::version;

const TEXT: &str = "class A
method A.m { }
func helper { }
func idle { call helper }
func main {
  var a: A  var f: Fn
  a = new A
  call helper
  f = fn inner() { s3: a.m() }
  s1: a.m()
  s2: f()
}";

#[test]
fn shifted_lines_change_nothing() {
    let mut followed = Followed::new(version(TEXT), "cpa");
    let shifted = format!("\n\n{}", TEXT.replace('\n', "\n  # remark\n"));
    assert_eq!(followed.program().clone().reload(version(&shifted)).unwrap(), Touched::default());
    assert!(followed.reload(version(&shifted)).is_empty());
    let graph = followed.session.graph().unwrap();
    assert_eq!(graph.find("main").unwrap().sites().map(|site| site.origin().line).collect::<Vec<_>>(), [17, 21, 23]);
}

#[test]
fn ids_last_while_things_come_and_go_around_them() {
    let mut followed = Followed::new(version(TEXT), "rta");
    let ids = |program: &LiveProgram| (program.method("A.m").unwrap(), program.class("A").unwrap());
    let ((method, class), main) = (ids(followed.program()), followed.program().method("main").unwrap());

    let crowded =
        format!("class Z  func first {{ }}  {}", TEXT.replace("  call helper\n", "call first  call helper  s0: a.m()"));
    let change = followed.reload(version(&crowded));
    assert_eq!(followed.lines(&change), ["+ first", "+ main -> A.m", "+ main -> first"]);
    assert_eq!(followed.program().call_ids(main), [3, 0, 4, 1, 2].map(CallId));

    followed.reload(version("func main { }"));
    let program = followed.program();
    assert_eq!((program.method_name(method), program.class_name(class)), ("A.m".into(), "A".into()));
    assert_eq!(
        (program.body(method).unwrap(), &program.classes()[class.index()]),
        (Body::default(), &ClassFacts::default())
    );
    assert!(!program.methods().contains(&method) && program.method("A.m").is_err() && program.class("A").is_err());

    followed.reload(version(TEXT));
    assert_eq!(
        (ids(followed.program()), followed.program().call_ids(main)),
        ((method, class), [0, 1, 2].map(CallId).into())
    );
}

#[test]
fn only_what_is_asked_for_and_has_changed_is_lowered() {
    let text = call_chain(200) + "\nfunc unreached { }";
    let mut program = LiveProgram::new(version(&text));
    assert_eq!(program.lowerings(), 0);
    let reached = Algorithm::named("rta").unwrap().analyse(&program).unwrap().nodes().len();
    assert_eq!(program.lowerings(), reached);

    let touched = program.reload(version(&text.replace("func main {", "func main { call unreached"))).unwrap();
    assert_eq!(touched, Touched { bodies: vec![program.method("main").unwrap()], ..Touched::default() });
    assert_eq!(program.lowerings(), 1);
}

/// A program that has nothing but names to be known by.
struct Foreign(Version);

impl Program for Foreign {
    fn name(&self) -> &str {
        "foreign"
    }
    fn classes(&self) -> &[ClassFacts] {
        self.0.program().classes()
    }
    fn entries(&self) -> &[Method] {
        self.0.program().entries()
    }
    fn methods(&self) -> Vec<Method> {
        self.0.program().methods()
    }
    fn defines(&self, class: Class, selector: Selector) -> Option<Method> {
        self.0.program().defines(class, selector)
    }
    fn lower(&self, method: Method, body: &mut Body) -> Result<()> {
        self.0.program().lower(method, body)
    }
    fn role(&self, method: Method) -> Role {
        self.0.program().role(method)
    }
    fn method_name(&self, method: Method) -> String {
        self.0.program().method_name(method)
    }
    fn class_name(&self, class: Class) -> String {
        self.0.program().class_name(class)
    }
    fn selector_name(&self, selector: Selector) -> String {
        self.0.program().selector_name(selector)
    }
}

#[test]
fn any_boxed_program_can_be_live() {
    let boxed = |text: String| Version::from(Box::new(Foreign(version(&text))) as Box<dyn Program + Send>);
    let mut versions = random_programs(Dialect::Extended, 7).map(boxed);
    let mut followed = Followed::new(versions.next().unwrap(), "pta");
    versions.take(10).for_each(|version| assert!(!followed.reload(version).is_empty()));
}

#[test]
fn a_file_of_several_programs_has_several_versions() {
    let source = Source::new("two.oo", "=== a\nfunc main { }\n=== b\nfunc main { }");
    let names: Vec<_> =
        Version::all_of(source.clone()).unwrap().iter().map(|it| it.program().name().to_owned()).collect();
    assert_eq!(names, ["a", "b"]);
    assert_eq!(Version::of(source).err().unwrap().to_string(), "two.oo: holds 2 programs, not one");
}

#[test]
fn a_fresh_run_in_a_session_lowers_no_body_again_that_has_not_changed() {
    let text = call_chain(200);
    let rta = Algorithm::named("rta").unwrap();
    let mut session = Session::cold(LiveProgram::new(version(&text)), rta, &Settings::default()).unwrap();
    let lowered = session.program().lowerings();
    assert!(lowered >= 200);
    assert!(session.set_algorithm(Algorithm::named("pta").unwrap()).unwrap().is_empty());
    assert_eq!(session.program().lowerings(), lowered);

    let method = session.program().method("main").unwrap();
    let site = session.program().call_id(method, 0);
    assert_eq!(session.edit([Edit::DeleteCall { method, site }]).unwrap().methods.lost.len(), lowered - 1);
}
