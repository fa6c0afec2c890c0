use serde_json::Value;

use crate::json::{fields, items};
use crate::{Test, answer, command, printed, tests};

pub const TESTS: &[Test] = tests![
    a_modelled_step_has_its_reason,
    a_guess_and_a_call_by_the_runtime_say_so,
    a_method_is_named_in_any_spelling,
    an_unreachable_method_is_told_what_it_lacks,
    only_what_can_be_deleted_is_dead,
    what_reflection_might_reach_is_listed_apart,
    what_reflection_might_move_is_not_dead,
    reflection_on_reflection_leaves_doubt,
    a_method_reference_may_call_on_null,
    a_missing_superclass_might_call_any_override,
    a_receiver_is_never_null_only_if_every_path_fills_it,
    callers_of_an_interfaces_method_are_those_of_its_implementations,
    versions_are_compared_by_name,
];

/// The reasons for the step at this distance from the end of the path.
fn reasons(method: &str, from_end: usize) -> Value {
    let why = answer(&format!("why --algo xta {method} app"));
    items(&why["answers"][0]["steps"]).iter().nth_back(from_end).unwrap()["reasons"].clone()
}

fn a_modelled_step_has_its_reason() {
    let lambda = reasons("inLambda", 1);
    assert_eq!((&lambda[0]["kind"], &lambda[0]["allocated"]["line"]), (&"function_value".into(), &10.into()));
    let service = reasons("app.Main$Zip.<init>", 0);
    assert!(service[0]["operation"].as_str().unwrap().starts_with("java/util/ServiceLoader.load:"), "{service}");
    assert_eq!(service[1]["file"], "META-INF/services/app.Main$Codec");
    assert_eq!(reasons("app.Main$Zip.encode", 0)[0]["allocated"]["line"], 12);
    assert_eq!(reasons("app.Main$Zip.encode", 0)[1]["file"], "META-INF/services/app.Main$Codec");
    assert_eq!(fields(&reasons("app.Main$Reflected.<init>", 0), &["kind", "guessed"]), ["reflection false"]);
    assert_eq!(
        fields(&reasons("app.Main$Settings.<clinit>", 0), &["kind", "class"]),
        ["initialiser app/Main$Settings"]
    );
}

fn a_guess_and_a_call_by_the_runtime_say_so() {
    let why = answer("why loading.Loader$Driver.finalize loading");
    let [constructed, finalised] = [0, 1].map(|step| &why["answers"][0]["steps"][step]["reasons"]);
    assert_eq!(fields(constructed, &["kind", "guessed"]), ["reflection true", "named null"]);
    assert_eq!(constructed[1]["at"]["line"], 11);
    assert_eq!(fields(finalised, &["kind"]), ["runtime", "receiver"]);
}

fn a_method_is_named_in_any_spelling() {
    let meant = |name: &str| fields(&answer(&format!("callees {name} app"))["methods"], &["name"]);
    assert_eq!(meant("app.Main.overloaded"), ["app/Main.overloaded:(I)V", "app/Main.overloaded:(Ljava/lang/String;)V"]);
    assert_eq!(meant("app/Main.overloaded:(I)V"), ["app/Main.overloaded:(I)V"]);
    assert_eq!(meant("Enum.ordinal"), ["java/lang/Enum.ordinal:()I"]);
    for (name, suggestion) in
        [("Main.Circle.area", "app.Main$Circle.area"), ("HashMap.resise", "java.util.HashMap.resize")]
    {
        let output = command(&format!("why {name} app")).output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && errors.contains(suggestion), "{errors}");
    }
}

fn an_unreachable_method_is_told_what_it_lacks() {
    for (question, kinds) in [
        ("app.Main$Circle.area app", &["never_instantiated"][..]),
        ("referenced app", &["dead_value"]),
        ("app.Main$Shape.area app", &["abstract"]),
        ("prepare plugins", &["dead_callers", "unresolved"]),
    ] {
        assert_eq!(fields(&answer(&format!("why {question}"))["answers"][0]["obstacles"], &["kind"]), kinds);
    }
}

fn only_what_can_be_deleted_is_dead() {
    for algorithm in ["rta", "0cfa"] {
        let dead = answer(&format!("dead --algo {algorithm} app"));
        let wanted = ["app/Main$Circle.area:()I 86", "app/Main.referenced:()V 67", "app/Main.unused:()V 63"];
        assert_eq!(fields(&dead["methods"], &["name", "line"]), wanted);
        assert_eq!(fields(&dead["classes"], &["name", "file"]), ["app/Main$Circle app/Main.java"]);
        assert_eq!(fields(&dead["branches"], &["kind", "class", "line"]), ["instanceof app/Main$Circle 59"]);
    }
}

fn what_reflection_might_reach_is_listed_apart() {
    let dead = answer("dead plugins");
    assert_eq!(fields(&dead["methods"], &["name"]), ["plugins/Host$Plugin.stop:()V"]);
    let uncertain = &dead["uncertain"];
    assert_eq!(
        fields(&uncertain["methods"], &["name"]),
        ["plugins/Host$Plugin.prepare:()V", "plugins/Host$Plugin.start:()V"]
    );
    assert!(fields(&uncertain["sites"], &["subject", "line"]).contains(&"java/lang/Class.getMethod 6".to_owned()));
    let status = |line: &str| command(&format!("dead --check {line} plugins")).output().unwrap().status.code();
    assert_eq!(["", "--allow *.stop", "--allow *.stop --strict"].map(status), [1, 0, 1].map(Some));
}

fn reflection_on_reflection_leaves_doubt() {
    let dead = answer("dead twice");
    assert_eq!(fields(&dead["methods"], &["name"]), ["twice/Host$Plugin.forgotten:()V"]);
    assert!(fields(&dead["uncertain"]["methods"], &["name"]).contains(&"twice/Host$Plugin.register:()V".to_owned()));
}

fn a_missing_superclass_might_call_any_override() {
    let dead = answer("dead partial");
    assert_eq!(fields(&dead["methods"], &["name"]), ["partial/Tool$Job.forgotten:()V"]);
    assert_eq!(fields(&dead["uncertain"]["methods"], &["name"]), ["partial/Tool$Job.onStart:()V"]);
}

fn a_receiver_is_never_null_only_if_every_path_fills_it() {
    let claims = (1..).zip(include_str!("java/app/Main.java").lines()).filter(|(_, line)| line.ends_with(" null"));
    let wanted: Vec<_> = claims.map(|(number, line)| format!("{number} {}", line.ends_with("may be null"))).collect();
    assert_eq!(fields(&answer("devirt --include *.nulls app")["calls"], &["line", "receiver_can_be_null"]), wanted);
}

fn callers_of_an_interfaces_method_are_those_of_its_implementations() {
    let wanted =
        "app/Main$Zip.encode:()V is called by\n  app/Main.main:([Ljava/lang/String;)V  at app/Main.java:13 (virtual)\n";
    assert_eq!(printed("callers app.Main$Codec.encode app"), wanted);
    let [own, all] = ["", "--all"].map(|scope| answer(&format!("callers {scope} Enum.ordinal app")));
    assert_eq!(items(&own["calls"]).len(), 1);
    assert_eq!(own["outside_scope"], items(&all["calls"]).len() - 1);
}

fn versions_are_compared_by_name() {
    let methods = fields(&answer("diff --include *.main partial plugins")["methods"], &["change", "class"]);
    assert_eq!(methods, ["removed partial/Tool", "added plugins/Host"]);
}

fn what_reflection_might_move_is_not_dead() {
    let dead = answer("dead --algo 0cfa moved");
    assert!(items(&dead["methods"]).is_empty() && items(&dead["branches"]).is_empty(), "{dead}");
    assert!(
        fields(&dead["uncertain"]["methods"], &["name"]).contains(&"moved/Main$Dog.speak:()V".to_owned()),
        "{dead}"
    );
    assert_eq!(fields(&dead["uncertain"]["branches"], &["class"]), ["moved/Main$Dog"]);
}

fn a_method_reference_may_call_on_null() {
    let calls = fields(&answer("devirt --include moved.Main.main moved")["calls"], &["callee", "receiver_can_be_null"]);
    assert_eq!(calls, ["moved/Main$Cat.speak:()V true"]);
}
