//! Threads and processes. The only sockets are on loopback, at ports that these tests choose.

use std::fs;
use std::net::TcpListener;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::{Child, Output, Stdio};

use calligraph::live::Edit;
use calligraph::oo::generate;
use calligraph::{Algorithm, Settings, Workers};
use fastrand::Rng;
use tempfile::TempDir;

use crate::followed::Followed;
use crate::random_edits::random_edits;
use crate::watching::{Watching, command, fresh, save_by_rename};
use crate::{algorithms, version};

/// Without its header, so that `watch` does not name it.
fn application(lines: usize, seed: u64) -> String {
    generate::application(lines, seed).split_once('\n').unwrap().1.to_owned()
}

fn free_addresses(count: usize) -> Vec<String> {
    let listeners: Vec<_> = (0..count).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
    listeners.iter().map(|listener| listener.local_addr().unwrap().to_string()).collect()
}

/// A folder with `app.oo`, and `hosts` as an editor on Windows saves it.
fn folder(processes: usize) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("app.oo"), application(400, 1)).unwrap();
    let list = format!("\u{feff}# Ours\r\n{}\r\n\r\n", free_addresses(processes).join(" \r\n"));
    fs::write(folder.path().join("hosts"), list).unwrap();
    folder
}

fn start(folder: &Path, line: &str) -> Child {
    command(folder, line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The status, and what it printed on each stream.
fn ended(child: Child) -> (i32, String, String) {
    let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
    (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn threads_give_the_default_engines_bytes() {
    let folder = folder(1);
    let all = algorithms().collect::<Vec<_>>().join(",");
    for line in [&format!("--table --algo {all}"), "--algo pta --format json", "why log --algo xta", "dead --algo 0cfa"]
    {
        let alone = ended(start(folder.path(), &format!("{line} app.oo")));
        assert_eq!((alone.0, alone.1.is_empty()), (0, false), "{line}");
        assert_eq!(ended(start(folder.path(), &format!("{line} --workers 3 app.oo"))), alone, "{line}");
    }
}

/// A row can be made on one worker, and retracted on another.
#[test]
fn threads_follow_edits_and_reloads() {
    for (seed, name) in (0..).zip(algorithms()) {
        let (rng, mut settings) = (&mut Rng::with_seed(seed), Settings::default());
        settings.workers = Some(Workers::threads(NonZeroUsize::new(2 + seed as usize % 3).unwrap()));
        let mut texts = generate::random_programs(generate::Dialect::Extended, seed).take(4);
        let mut followed = Followed::with(version(&texts.next().unwrap()), Algorithm::named(name).unwrap(), &settings);
        for text in texts {
            for _ in 0..12 {
                followed.edit(random_edits(followed.program(), &followed.reachable(), rng));
            }
            followed.reload(version(&text));
        }
    }
}

#[test]
fn processes_give_one_processs_result() {
    for (processes, options) in [(2, "--algo 0cfa --format csv"), (3, "--workers 2 --table --algo rta,cpa,kobj")] {
        let folder = folder(processes);
        let on = |process| start(folder.path(), &format!("{options} --hosts hosts --process {process} app.oo"));
        let mut children: Vec<_> = (0..processes).rev().map(on).collect();
        let (status, out, _) = ended(children.pop().unwrap());
        assert_eq!((status, out), (0, ended(start(folder.path(), &format!("{options} app.oo"))).1));
        children.into_iter().for_each(|follower| assert_eq!(ended(follower), (0, String::new(), String::new())));
    }
}

#[test]
fn a_session_takes_edits_across_connections() {
    let (hosts, mut settings) = (free_addresses(2), Settings::default());
    let theirs = hosts.clone();
    let follower = std::thread::spawn(move || Workers::follow(&theirs, NonZeroUsize::MIN, None));
    settings.workers = Some(Workers::lead(&hosts, NonZeroUsize::MIN).unwrap());
    for (seed, name) in (0..).zip(["xta", "cpa", "kcfa"]) {
        let mut followed = Followed::with(version(&application(200, seed)), Algorithm::named(name).unwrap(), &settings);
        let rng = &mut Rng::with_seed(seed);
        let edit = |_| followed.edit(random_edits(followed.program(), &followed.reachable(), rng));
        assert!((0..12).map(edit).filter(|change| !change.is_empty()).count() > 2);
    }
    drop(settings);
    follower.join().unwrap().unwrap();
}

#[test]
fn watch_goes_on_alone_when_a_process_is_lost() {
    let folder = folder(2);
    let mut follower = start(folder.path(), "--hosts hosts --process 1");
    let mut watching = Watching::start(folder.path(), "--algo 0cfa --hosts hosts app.oo");
    watching.next_batch();
    let mut save = |seed| {
        save_by_rename(&folder.path().join("app.oo"), application(400, seed));
        watching.until_it_is(&fresh(folder.path(), "--algo 0cfa app.oo")).messages
    };
    assert_eq!(save(2) + &save(3), "");
    follower.kill().and_then(|()| follower.wait()).unwrap();
    let messages = (4..400).map(save).find(|messages| !messages.is_empty()).unwrap();
    assert!(
        messages.starts_with("note: each change now takes a fresh run: ") && messages.lines().count() == 1,
        "{messages}"
    );
}

#[test]
fn a_bad_host_list_is_named() {
    let (folder, taken) = (folder(2), TcpListener::bind("127.0.0.1:0").unwrap());
    let busy = format!("{}\n127.0.0.1:1", taken.local_addr().unwrap());
    for (list, options, message) in [
        ("\n# none\n", "", "hosts: it lists no HOST:PORT"),
        ("127.0.0.1\n", "", "cannot use 127.0.0.1: "),
        ("127.0.0.1:1\n127.0.0.1:1\n", "", "127.0.0.1:1 is listed twice"),
        ("127.0.0.1:1\n", "--process 1", "there is no process 1 among 1 hosts"),
        (&busy, "", "cannot listen on 127.0.0.1:"),
    ] {
        fs::write(folder.path().join("hosts"), list).unwrap();
        let (status, out, errors) = ended(start(folder.path(), &format!("--hosts hosts {options} app.oo")));
        assert!(status == 1 && out.is_empty() && errors.contains(message), "{errors}");
    }
}

#[test]
fn a_process_with_another_host_list_is_named() {
    let (folder, hosts) = (folder(2), free_addresses(3));
    fs::write(folder.path().join("hosts"), hosts[..2].join("\n")).unwrap();
    fs::write(folder.path().join("more"), hosts.join("\n")).unwrap();
    let follower = start(folder.path(), "--hosts more --process 1");
    let (status, _, errors) = ended(start(folder.path(), "--hosts hosts app.oo"));
    assert!(status == 1 && errors.contains("process 1 has another host list, of 3 hosts"), "{errors}");
    ended(follower);
}

#[cfg(target_os = "linux")]
#[test]
fn threads_open_no_socket() {
    let folder = folder(1);
    let mut watching = Watching::start(folder.path(), "--workers 2 app.oo");
    watching.next_batch();
    save_by_rename(&folder.path().join("app.oo"), application(400, 2));
    watching.until_it_is(&fresh(folder.path(), "app.oo"));
    let open = fs::read_dir(format!("/proc/{}/fd", watching.process_id())).unwrap();
    let targets: Vec<_> = open.filter_map(|entry| entry.ok()?.path().read_link().ok()).collect();
    assert!(
        targets.len() > 3 && !targets.iter().any(|target| target.to_string_lossy().starts_with("socket:")),
        "{targets:?}"
    );
}

#[test]
fn answers_are_the_same_while_the_engine_warms_up_and_when_it_cannot() {
    let wide = r#"@include "rta.dl";
        struct Wide(Method, Method, Method, Method, Method, Method, Method, Method, Method);
        Wide(m, m, m, m, m, m, m, m, m) <- Reachable(m);
        Wide(m, m, m, m, m, m, m, m, m) <- Entry(m);
        Reachable(m) <- Wide(m, _, _, _, _, _, _, _, _);"#;
    for algorithm in [Algorithm::named("cpa").unwrap(), &Algorithm::from_text("wide", wide).unwrap()] {
        let mut followed = Followed::cold(version(&application(400, 3)), algorithm);
        let main = followed.program().method("main").unwrap();
        for round in 0..6 {
            let lost = followed.edit([Edit::DeleteCall { method: main, site: followed.program().call_id(main, 0) }]);
            assert!(lost.methods.lost.len() > 20);
            followed.edit(lost.undo);
            if round == 3 {
                let failure = followed.session.wait_until_warm().err().map(|error| error.to_string());
                assert_eq!(
                    failure.is_some_and(|it| it.contains("`Wide` (wide:2) keeps more than 8")),
                    algorithm.name() == "wide"
                );
            }
        }
    }
}
