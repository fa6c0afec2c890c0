//! The front end keeps the promises of `Program`.

use std::collections::BTreeSet;

use calligraph::oo::generate::{Dialect, random_programs};
use calligraph::oo::{OoProgram, run};
use calligraph::program::{Class, Global, Local, Method, Origin, Place, Program, Role, Selector, Statement, Target};

use crate::{lowered, with_program};

fn fits(program: &OoProgram<'_>, class: Class, declared: Class) -> bool {
    let facts = &program.classes()[class.index()];
    class == declared || facts.parent.iter().chain(&facts.interfaces).any(|&above| fits(program, above, declared))
}

fn lookup(program: &OoProgram<'_>, class: Class, selector: Selector) -> Option<Method> {
    program.defines(class, selector).or_else(|| lookup(program, program.classes()[class.index()].parent?, selector))
}

/// What CHA would say.
fn targets(program: &OoProgram<'_>, target: Target) -> BTreeSet<Method> {
    match target {
        Target::Direct(callee) => BTreeSet::from([callee]),
        Target::Virtual { declared, selector } => (0..program.classes().len())
            .map(Class::at)
            .filter(|&class| program.classes()[class.index()].concrete && fits(program, class, declared))
            .filter_map(|class| lookup(program, class, selector))
            .collect(),
        Target::Offered(_) => panic!("`.oo` has no reflection"),
    }
}

/// Checks `method` and the hidden methods that it may call.
fn assert_well_typed(program: &OoProgram<'_>, method: Method) {
    let body = lowered(program, method);
    let flows = |from, to| assert!(fits(program, from, to), "{}: {}", program.name(), program.method_name(method));
    let local = |local: Local| body.locals[local.index()];
    let place = |place| match place {
        Place::Local(variable) => local(variable),
        Place::Global(_, class) => class,
    };
    for statement in &body.statements {
        match *statement {
            Statement::New { to, class, .. } => flows(class, place(to)),
            Statement::Assign { to, from } => flows(place(from), place(to)),
            Statement::Store { from, declared, .. } => flows(local(from), declared),
            _ => {}
        }
    }
    for call in &body.calls {
        for target in targets(program, call.target) {
            let callee = lowered(program, target);
            assert_eq!(call.arguments.len(), callee.parameters.len());
            assert_eq!(call.receiver.is_some(), callee.this.is_some());
            for (argument, parameter) in body.arguments_of(call).iter().zip(&callee.parameters) {
                if let Some(argument) = *argument {
                    flows(local(argument), callee.locals[parameter.unwrap().index()]);
                }
            }
            if let Some((to, from)) = call.result.zip(callee.result) {
                flows(callee.locals[from.index()], local(to));
            }
            if program.role(target) == Role::Hidden {
                assert_well_typed(program, target);
            }
        }
    }
}

#[test]
fn every_flow_is_well_typed() {
    for text in random_programs(Dialect::Extended, 3).take(200) {
        with_program(&text, |program| program.methods().into_iter().for_each(|it| assert_well_typed(program, it)));
    }
}

#[test]
fn every_executed_call_is_a_target_of_the_lowered_call() {
    let mut checked = 0;
    for text in random_programs(Dialect::Extended, 4).take(100) {
        with_program(&text, |program| {
            for edge in run(program, 100_000).edges {
                let mut found = targets(program, lowered(program, edge.caller).calls[edge.call].target);
                for stub in found.clone().into_iter().filter(|&method| program.role(method) == Role::Hidden) {
                    found.extend(targets(program, lowered(program, stub).calls[0].target));
                }
                assert!(found.contains(&edge.callee), "{edge:?} in:\n{text}");
                checked += 1;
            }
        });
    }
    assert!(checked > 1000, "{checked}");
}

#[test]
fn a_lab_program_lowers_to_just_what_it_says() {
    let text = "=== p\nclass A\nglobal g: A\nmethod A.m { }\nfunc main {\n  g = new A\n  call main\n  s1: g.m()\n}";
    with_program(text, |program| {
        assert_eq!(program.classes().len(), 1);
        assert_eq!(program.classes()[0].parent, None);
        let (body, global) = (lowered(program, program.entries()[0]), Place::Global(Global(0), Class(0)));
        let origin = |line, at| Origin { line, offset: text.find(at).unwrap() as u32 };
        let expected = [
            Statement::New { to: global, class: Class(0), origin: origin(6, "g = new") },
            Statement::Assign { to: Place::Local(Local(0)), from: global },
        ];
        assert_eq!(body.statements, expected);
        let site = program.sites().next().unwrap();
        assert_eq!((site.label, site.method, site.call), ("s1", Method(1), 1));
        assert_eq!((body.calls[1].receiver, body.calls[1].origin), (Some(Local(0)), origin(8, "s1")));
    });
}

#[test]
fn bodies_and_sites_follow_the_text() {
    let text = "func main { var f: Fn  a: f()  f = fn inner { b: f() }  c: f()  f = &last }  func last { }";
    with_program(text, |program| {
        let names: Vec<_> = program.methods().into_iter().map(|method| program.method_name(method)).collect();
        assert_eq!(names, ["main", "main/inner", "last", "&last"]);
        let sites: Vec<_> = program.sites().map(|site| (site.label, site.method.0, site.call)).collect();
        assert_eq!(sites, [("a", 0, 0), ("b", 1, 0), ("c", 0, 1)]);
        let closures: Vec<_> = program.classes().iter().filter(|class| class.concrete).map(|it| it.closure).collect();
        assert_eq!(closures, [true, false]);
    });
}

#[test]
fn a_capture_is_stored_where_the_closure_is_made_and_loaded_in_its_body() {
    with_program("class A  func main { var a: A  var f: Fn  f = fn get: A { return a } }", |program| {
        let (outer, inner) = (lowered(program, Method(0)), lowered(program, Method(1)));
        let [Statement::New { to, .. }, Statement::Store { base, field, from: Local(0), .. }, _] = outer.statements[..]
        else {
            panic!("{outer:?}");
        };
        assert_eq!(to, Place::Local(base));
        assert_eq!(inner.statements[0], Statement::Load { to: Local(1), base: inner.this.unwrap(), field });
    });
}
