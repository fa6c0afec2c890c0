//! JVM programs.

use std::collections::BTreeSet;

use calligraph::graph::CallGraph;
use calligraph::jvm::{JvmProgram, Locations, Options};
use calligraph::program::{Class, Program, Role, Target};
use calligraph::{Algorithm, Result};
use itertools::Itertools;

use crate::jdks::Jdk;
use crate::jvm_shapes::{SHAPES, program};
use crate::plain_classes::{ClassFile, OBJECT, Op, write_jar};

type Test = (&'static str, fn(&Jdk));

pub const TESTS: &[Test] = &[
    ("a hierarchy and a chain of calls, both 100,000 deep", very_deep),
    ("a long cycle gets a message", long_cycle),
    ("tall classes inherit as short ones do", tall_and_short),
    ("definers leaves out no class", definers),
    ("clients call each override of a deep library", deep_library),
];

/// Enough for every short cut to be taken, and quick.
pub const SIZE: usize = 2_000;

fn load(jdk: &Jdk, classes: &[ClassFile], library: bool) -> Result<JvmProgram> {
    let folder = tempfile::tempdir().unwrap();
    let jar = folder.path().join("deep.jar");
    write_jar(&jar, classes);
    let locations = Locations { inputs: vec![jar], jdk: Some(jdk.home.clone()), ..Locations::default() };
    JvmProgram::load(&Options { locations, library, ..Options::default() })
}

fn analyse<'p>(program: &'p JvmProgram, algorithm: &str) -> CallGraph<'p> {
    Algorithm::named(algorithm).unwrap().analyse(program).unwrap()
}

pub fn check_shape(jdk: &Jdk, write: fn(usize) -> Vec<ClassFile>, size: usize) {
    let program = load(jdk, &write(size), false).unwrap();
    let own = program.methods().into_iter().filter(|&method| program.role(method) == Role::Application);
    let live = own.filter(|&method| program.method_name(method).contains(".m")).collect_vec();
    assert!(live.len() > 1);
    for algorithm in ["rta", "pta"] {
        let graph = analyse(&program, algorithm);
        let missed = live.iter().find(|&&method| graph.node(method).is_none());
        assert_eq!(missed.map(|&method| program.method_name(method)), None, "{algorithm}");
        assert!(graph.find("Main.idle").is_err(), "{algorithm}");
        let edges = graph.edges().filter(|edge| edge.caller().is_application()).count();
        assert!(edges < 8 * size, "{algorithm} has {edges} edges");
    }
}

fn very_deep(jdk: &Jdk) {
    let (_, _, write) = SHAPES.iter().find(|(_, variant, _)| variant.starts_with("up a hierarchy")).unwrap();
    check_shape(jdk, *write, 100_000);
}

fn long_cycle(jdk: &Jdk) {
    let classes = (0..10 * SIZE).map(|at| ClassFile::class(&format!("C{at}"), &format!("C{}", (at + 1) % (10 * SIZE))));
    let message = load(jdk, &program(classes, []), false).err().unwrap().to_string();
    assert!(message.ends_with("C0.class: C0 inherits from itself"), "{message}");
}

/// Random families of types that use each other's members, below `height` empty classes and interfaces.
fn families(height: usize) -> Vec<ClassFile> {
    let (mut classes, mut statements, rng) = (Vec::new(), Vec::new(), &mut fastrand::Rng::with_seed(8));
    for level in 0..=height {
        let above = |name: &str| (level < height).then(|| format!("{name}{}", level + 1));
        classes.push(ClassFile::class(&format!("Base{level}"), above("Base").as_deref().unwrap_or(OBJECT)));
        classes.push(ClassFile::interface(&format!("Top{level}")).implementing(above("Top")));
    }
    for family in 0..150 {
        let (mut parents, mut interfaces) = (vec!["Base0".to_owned()], vec!["Top0".to_owned()]);
        for at in 0..10 {
            let (name, is_interface) = (format!("F{family}T{at}"), rng.bool());
            let parent = rng.choice(&parents).unwrap();
            let mut class = if is_interface { ClassFile::interface(&name) } else { ClassFile::class(&name, parent) };
            class = class.implementing(
                (0..rng.usize(is_interface.into()..3)).flat_map(|_| rng.choice(&interfaces)).unique().cloned(),
            );
            class = if rng.bool() { class.function("<clinit>", []) } else { class };
            class = if rng.u8(..4) == 0 { class.field("f") } else { class };
            let mut code = vec![Op::Get(name.clone(), "f".into()), Op::Put("Main".into(), "kept".into())];
            for method in ["one", "other"] {
                class = match rng.u8(..8) {
                    0 | 1 => class.method(method, []),
                    2 => class.abstract_method(method),
                    _ => class,
                };
                let (receiver, call) = (Op::Get("Main".into(), "kept".into()), [Op::Virtual, Op::Interface]);
                code.extend([receiver, call[usize::from(is_interface)](name.clone(), method.into())]);
            }
            if !is_interface {
                code.extend([Op::New(name.clone()), Op::Put("Main".into(), "kept".into())]);
            }
            // In a method of its own, so that it shows each initialiser that it starts.
            classes.extend([class, ClassFile::class(&format!("{name}User"), OBJECT).function("run", code)]);
            statements.push(vec![Op::Static(format!("{name}User"), "run".into())]);
            (if is_interface { &mut interfaces } else { &mut parents }).push(name);
        }
    }
    program(classes, statements)
}

fn tall_and_short(jdk: &Jdk) {
    let [short, tall] = [0, 300].map(|height| {
        let program = load(jdk, &families(height), false).unwrap();
        let graph = analyse(&program, "rta");
        let calls = graph.edges().map(|edge| (edge.caller().name(), edge.site.origin().offset, edge.callee.name()));
        calls.filter(|(caller, ..)| caller.starts_with('F')).collect::<BTreeSet<_>>()
    });
    assert!(short.len() > 3_000, "{}", short.len());
    assert_eq!(short.symmetric_difference(&tall).next(), None);
}

/// As a library, the program has stand-ins as well as proxies and the JDK's lambdas.
fn definers(jdk: &Jdk) {
    let program = load(jdk, &families(0)[..200], true).unwrap();
    let graph = analyse(&program, "rta");
    let selectors = graph.nodes().flat_map(|node| node.sites()).filter_map(|site| match site.declared() {
        Target::Virtual { selector, .. } => Some(selector),
        _ => None,
    });
    let mut listed = 0;
    for selector in selectors.unique().take(60) {
        let Some(definers) = program.definers(selector).map(BTreeSet::from_iter) else { continue };
        let mut others = (0..program.classes().len()).map(Class::at).filter(|class| !definers.contains(class));
        let missed = others.find(|&class| program.defines(class, selector).is_some());
        assert_eq!(missed.map(|class| program.class_name(class)), None, "{}", program.selector_name(selector));
        listed += 1;
    }
    assert!(listed > 30, "{listed}");
}

fn deep_library(jdk: &Jdk) {
    // Clients get the hidden classes from `Maker`, and can call them only through `C0`.
    let name = |at: usize| format!("C{at}");
    let level = |at: usize| match at {
        0 => ClassFile::class("C0", OBJECT).method("m", []).field("made"),
        _ => ClassFile::class(&name(at), &name(at - 1)).method("m", []).method("own", []).package_private(),
    };
    let make = (0..SIZE).step_by(2).flat_map(|at| [Op::New(name(at)), Op::Put("C0".into(), "made".into())]);
    let classes = (0..SIZE).map(level).chain([ClassFile::class("Maker", OBJECT).function("make", make)]).collect_vec();
    let program = load(jdk, &classes, true).unwrap();
    let graph = analyse(&program, "rta");
    let reached = graph.nodes().filter(|node| node.is_application()).map(|node| node.name());
    let expected = (0..SIZE).step_by(2).map(|at| format!("C{at}.m:()V")).sorted().collect_vec();
    assert_eq!(reached.filter(|name| !name.contains("<init>") && !name.contains("Maker")).collect_vec(), expected);
}
