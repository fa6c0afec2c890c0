//! The command line, through the binary, on `.oo` programs.

#[path = "../support/binary.rs"]
mod binary;
mod install;
mod output;
#[cfg(unix)]
mod terminal;

use std::path::Path;

use binary::{Outcome, cells, printed, run};

const TWO: &str = "=== one\nfunc main { }\n=== two\nclass A  method A.m { }  func main { var a: A  s: a.m() }\n";

#[test]
fn the_table_has_the_labs_rows() {
    let table = printed("--table --xta inputs/running.oo inputs/visitor.oo", "");
    let header = "program sites cha-edges rta-edges xta-edges cha-reachable rta-reachable xta-reachable";
    assert_eq!(
        cells(&table),
        [header, "running 7 21 12 9 9 6 6", "visitor 6 15 8 8 10 5 5", "TOTAL 13 36 20 17 19 11 11"]
    );
    assert_eq!(cells(&printed("--table inputs/running.oo", ""))[1], "running 7 21 12 9 6");
    assert_eq!(cells(&printed("--table --algo rta,dyn inputs/running.oo", ""))[1], "running 7 12 7 6 5");
}

#[test]
#[ignore = "needs ../shared/lab; .ci/run runs it where that exists"]
fn the_labs_own_outputs_match() {
    let lab = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/lab");
    for name in ["running", "visitor", "corners"] {
        for algorithm in ["cha", "rta", "xta"] {
            let wanted = std::fs::read_to_string(lab.join(format!("{name}.{algorithm}.txt"))).unwrap();
            assert_eq!(printed(&format!("--algo {algorithm} ../shared/lab/{name}.oo"), ""), wanted);
        }
    }
}

#[test]
fn files_and_programs_are_printed_in_order() {
    let both = printed("--algo cha - inputs/ladder_rta.oo", TWO);
    let piped = "=== one\nreachable: main\n=== two\ns: A.m\nreachable: A.m main\n";
    assert_eq!(both, format!("{piped}=== ladder_rta\ns1: Cat.speak Dog.speak\nreachable: Cat.speak Dog.speak main\n"));
}

#[test]
fn methods_are_sorted_and_rta_is_the_default() {
    let methods = printed("--format methods inputs/running.oo", "");
    assert_eq!(methods, "Circle.area\nShape.draw\nSquare.area\nSquare.draw\nmain\nreport\n");
    assert_eq!(printed("--format methods --algo RTA inputs/running.oo", ""), methods);
    assert_eq!(printed("--format methods -", TWO), "=== one\nmain\n=== two\nmain\n");
}

#[test]
fn each_rule_file_is_an_algorithm_in_the_help() {
    let help = printed("--help", "");
    let files =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("rules").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|path| path.is_file()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        assert!(help.lines().any(|line| line.starts_with(&format!("  {name} "))), "{name} is not in\n{help}");
        assert!(printed(&format!("--algo {name} inputs/running.oo"), "").starts_with("=== running\ns1: "));
    }
}

#[test]
fn gen_is_seeded_and_its_programs_run() {
    let programs = printed("gen --count 20 --seed 5", "");
    assert_eq!(programs, printed("gen --count 20 --seed 5", ""));
    assert_ne!(programs, printed("gen --count 20 --seed 6", ""));
    assert_eq!(printed("run -", &programs).matches("reachable:").count(), 20);
}

#[test]
fn run_prints_the_calls_that_happen_and_owns_up_to_its_bound() {
    assert!(
        printed("run inputs/running.oo", "").contains("s1: Circle.area\ns2: Shape.draw Square.draw\ns3: Shape.draw\n")
    );
    let cut = run("run --steps 2 inputs/running.oo", "");
    assert!(cut.status == 0 && cut.errors.contains("running stopped after 2 steps"), "{}", cut.errors);
}

#[test]
fn bad_input_has_status_1_and_prints_no_graph() {
    for (line, input, message) in [
        ("inputs/running.oo -", "func main { call mian }", "stdin:1:18"),
        ("inputs/running.oo absent.oo", "", "absent.oo"),
    ] {
        let Outcome { status, out, errors } = run(line, input);
        assert!(status == 1 && out.is_empty() && errors.contains(message), "{line}: {status} {errors}");
    }
}

#[test]
fn bad_usage_has_status_2() {
    for (line, message) in [
        ("--algo rtaa inputs/running.oo", "'rta'"),
        ("--algo cha,rta inputs/running.oo", "take several"),
        ("--xta inputs/running.oo", "--table"),
        ("--algo rta", "INPUT"),
        ("inputs/running.oo app.jar", "in one run"),
        ("--main Main inputs/running.oo", "do not apply"),
        ("--algo rta why main inputs/running.oo", "the command goes before"),
        ("daed inputs/running.oo", "did you mean dead?"),
        ("dead --all inputs/running.oo", "Usage: calligraph dead"),
        ("examples -o graph.txt", "without -o"),
        ("inputs/per_class.dl inputs/running.oo", "--rules inputs/per_class.dl"),
        ("run app.jar", "never runs bytecode"),
        ("gen --family closures --size 0", "--size is from 1"),
    ] {
        let Outcome { status, errors, .. } = run(line, "");
        assert!(status == 2 && errors.contains(message), "{line}: {status} {errors}");
    }
}

#[test]
fn running_out_of_memory_names_a_cheaper_algorithm_and_prints_no_graph() {
    let Outcome { status, out, errors } =
        run("--algo kcfa --max-memory 100 -", &printed("gen --family closures --size 40", ""));
    assert_eq!((status, out.as_str()), (1, ""));
    assert!(errors.contains("kcfa needs more than 100 MB of memory; mcfa is cheaper"), "{errors}");
}

#[test]
fn depth_is_how_far_callees_go() {
    let chain = "func main { call a }  func a { call b }  func b { call c }  func c { }";
    assert_eq!(
        printed("callees --format methods --depth 2 main -", chain),
        printed("callees --format methods --levels 2 main -", chain)
    );
    assert!(printed("callees --format methods --depth 2 main -", chain).lines().any(|method| method == "b"));
}

#[test]
fn an_inherited_method_is_suggested_by_its_declaration() {
    let errors = run("why Circle.draw inputs/running.oo", "").errors;
    assert!(errors.ends_with("did you mean one of these?\n  Shape.draw\n"), "{errors}");
}

#[test]
fn a_whole_name_is_allowed_even_if_it_is_no_glob() {
    assert_eq!(run("dead --allow odd.Name.a{b:()V inputs/running.oo", "").status, 0);
    assert!(run("dead --include Nothing inputs/running.oo", "").errors.contains("nothing was judged"));
}

#[test]
fn an_algorithm_is_no_rule_file() {
    assert!(run("--rules xta inputs/running.oo", "").errors.contains("give --algo xta"));
}
