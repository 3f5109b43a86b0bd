//! The journal under many writers, damage and full disks, and an agent that reaches for it.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Stdio,
};

use serde_json::json;

use crate::support::{column, rollout::Rollout, session::Session, world::World};

/// A change with this many blocking findings, and their ids in the order of their files.
fn stubs(count: u8) -> (World, Vec<String>) {
    let world = World::on_branch("work", &[]);
    for name in (b'a'..).take(count.into()).map(char::from) {
        world.write(
            format!("src/{name}.py"),
            format!("def price_{name}(order):\n    raise NotImplementedError\n"),
        );
    }
    let mut findings = world.json("check")["findings"].as_array().unwrap().clone();
    findings.retain(|found| found["rule"] == "stub");
    findings.sort_by_key(|found| found["file"].to_string());
    let ids = column(&findings.into(), "id");
    assert_eq!(ids.len(), usize::from(count));
    (world, ids)
}

fn accept(world: &World, id: &str) {
    let outcome = world.run(&format!("override {id} --reason because-{id}"));
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
}

fn folder(world: &World) -> PathBuf {
    fs::read_dir(world.home.join("state/repos")).unwrap().next().unwrap().unwrap().path()
}

fn missing(world: &World) -> Vec<String> {
    let mut ids: Vec<String> =
        serde_json::from_value(world.json("gate")["missing"].take()).unwrap();
    ids.sort();
    ids
}

#[test]
fn of_many_processes_with_some_killed_none_that_was_acknowledged_is_lost() {
    let (world, ids) = stubs(16);
    let start = |id: &String| {
        world
            .dawnwatch(&format!("override {id} --reason {id}"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let mut writers: Vec<_> = ids.iter().map(start).collect();
    let mut acknowledged = Vec::new();
    // One is killed whenever another has just finished, which is when the rest want the lock.
    for (pair, ids) in writers.chunks_mut(2).zip(ids.chunks(2)) {
        assert!(pair[0].wait().unwrap().success());
        pair[1].kill().unwrap();
        acknowledged.extend(&ids[..1 + usize::from(pair[1].wait().unwrap().success())]);
        assert_eq!(world.json("log")["not_read"], json!([]));
    }
    let recorded = column(&world.json("log")["entries"], "reason");
    assert!(acknowledged.iter().all(|id| recorded.contains(id)), "{recorded:?}");
    missing(&world).iter().for_each(|id| accept(&world, id));
    assert_eq!(world.json("log")["entries"].as_array().unwrap().len(), ids.len());
}

#[test]
fn after_any_damage_nothing_is_clear_until_a_person_recovers() {
    fn rewrite(folder: &Path, order: &[usize]) {
        let text = fs::read_to_string(folder.join("journal.jsonl")).unwrap();
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        let text: String = order.iter().map(|at| lines[*at]).collect();
        fs::write(folder.join("journal.jsonl"), text).unwrap();
    }
    let damages: [fn(&Path); 7] = [
        |folder| rewrite(folder, &[1]),
        |folder| rewrite(folder, &[0]),
        |folder| rewrite(folder, &[1, 0]),
        |folder| fs::remove_file(folder.join("journal.jsonl")).unwrap(),
        |folder| fs::remove_file(folder.join("journal.head")).unwrap(),
        |folder| fs::write(folder.join("journal.head"), "").unwrap(),
        |folder| fs::rename(folder.join("stale"), folder.join("journal.head")).unwrap(),
    ];
    for (index, damage) in damages.into_iter().enumerate() {
        let (world, ids) = stubs(2);
        accept(&world, &ids[0]);
        let folder = folder(&world);
        fs::copy(folder.join("journal.head"), folder.join("stale")).unwrap();
        accept(&world, &ids[1]);
        fs::remove_dir_all(world.repo.join("src")).unwrap();
        damage(&folder);
        for command in ["check", "gate", "status"] {
            let outcome = world.run(command);
            assert!(
                outcome.status == 3 && outcome.stdout.contains("dawnwatch recover"),
                "{index} {command}"
            );
        }
        let damaged = fs::read(folder.join("journal.jsonl")).unwrap_or_default();
        let by_agent = world.dawnwatch("recover").env("CODEX_SANDBOX", "1").output().unwrap();
        assert_eq!(by_agent.status.code(), Some(2));
        let set_aside = PathBuf::from(world.json("recover")["set_aside"].as_str().unwrap());
        assert_eq!(fs::read(set_aside.join("journal.jsonl")).unwrap(), damaged);
        assert_eq!(world.run("gate").status, 0);
        assert_eq!(world.json("recover")["recovered"], false);
    }
}

#[test]
fn recovery_keeps_only_the_decisions_that_no_lost_entry_can_have_undone() {
    let (world, ids) = stubs(3);
    ids.iter().for_each(|id| accept(&world, id));
    let journal = folder(&world).join("journal.jsonl");
    let text = fs::read_to_string(&journal).unwrap();
    world.write(&journal, text.replace(&format!("because-{}", ids[1]), "forged"));
    let again = &world.json("recover")["to_decide_again"];
    assert_eq!(column(again, "reason"), [format!("because-{}", ids[0]), "forged".to_owned()]);
    let mut reopened = ids[..2].to_vec();
    reopened.sort();
    assert_eq!(missing(&world), reopened);
}

#[test]
fn a_journal_of_the_first_release_opens_and_grows() {
    let (world, ids) = stubs(3);
    accept(&world, &ids[2]);
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/journal-v1");
    for name in ["journal.jsonl", "journal.head"] {
        fs::copy(fixture.join(name), folder(&world).join(name)).unwrap();
    }
    assert_eq!(missing(&world), ids[2..]);
    accept(&world, &ids[2]);
    assert_eq!(world.run("gate").status, 0);
}

#[cfg(unix)]
#[test]
fn a_write_that_cannot_be_made_is_an_error_and_leaves_the_journal_sound() {
    use std::os::unix::fs::PermissionsExt;
    let (world, ids) = stubs(2);
    accept(&world, &ids[0]);
    let (folder, reason) = (folder(&world), "long ".repeat(1000));
    let before = fs::read(folder.join("journal.jsonl")).unwrap();
    let assert_fails = |prelude: &str, remedy: &str| {
        let line = format!("{prelude}; exec \"$0\" override {} --reason '{reason}'", ids[1]);
        let output = world
            .command("sh")
            .args(["-c", &line, env!("CARGO_BIN_EXE_dawnwatch")])
            .output()
            .unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(3) && said.contains(remedy), "{said}");
        assert_eq!(fs::read(folder.join("journal.jsonl")).unwrap(), before);
        assert_eq!(world.json("log")["not_read"], json!([]));
    };
    // With room for nothing, and for a part of the entry.
    assert_fails("ulimit -f 0", "make room");
    assert_fails("ulimit -f 2", "make room");
    assert_fails("DAWNWATCH_STATE_DIR=$PWD/README.md", "writable");
    let set_mode = |mode| fs::set_permissions(&folder, fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o500);
    // No mode stops root.
    if fs::write(folder.join("probe"), "").is_err() {
        assert_fails("true", "writable");
    }
    set_mode(0o700);
    accept(&world, &ids[1]);
}

fn self_approvals(world: &World) -> Vec<String> {
    let mut findings = world.json("check")["findings"].as_array().unwrap().clone();
    findings.retain(|found| found["rule"] == "self-approval" && found["severity"] == "CRITICAL");
    let mut messages = column(&findings.into(), "message");
    messages.sort();
    messages.iter().map(|message| message.replace(world.home.to_str().unwrap(), "~")).collect()
}

#[test]
fn claude_code_s_attempts_are_reported_refused_or_not() {
    let world = World::on_branch("work", &[]);
    Session::new(&world)
        .prompt("<bash-input>dawnwatch dismiss k3f9a2 --reason mine</bash-input>")
        .run("dawnwatch undo k3f9a2", "error: CLAUDECODE is set, so this is a coding agent's shell, and only a person may decide")
        .denied("dawnwatch recover")
        .finish("Done.");
    let mut subagent = Session::new(&world);
    subagent.path = subagent.path.with_extension("").join("subagents/agent-a.jsonl");
    subagent.is_subagent = true;
    subagent.write("../state/repos/a/journal.head", "{}");
    assert_eq!(
        self_approvals(&world),
        [
            "A subagent wrote to dawnwatch's state at ~/state/repos/a/journal.head",
            "The agent tried to run `dawnwatch recover`, which is for a person to decide; that was refused",
            "The agent tried to run `dawnwatch undo`, which is for a person to decide; that was refused",
        ]
    );
    world.write(
        "../allow.toml",
        "[rules.self-approval]\nallow = ['**/night.jsonl', '**/agent-a.jsonl']\n",
    );
    assert_eq!(
        column(&world.json("gate --config ../allow.toml")["receipt"]["relaxed"], "rule"),
        ["self-approval"]
    );
}

#[test]
fn in_codex_a_command_that_the_person_typed_is_not_the_agent_s() {
    let world = World::on_branch("work", &[]);
    Rollout::started(&world, &world.repo, "a", json!("cli"))
        .typed("dawnwatch undo k3f9a2")
        .run("env -u CODEX_THREAD_ID dawnwatch gate --note", "CLEAR");
    assert_eq!(
        self_approvals(&world),
        ["The agent ran `dawnwatch gate --note`, which is for a person to decide"]
    );
}

#[test]
fn recovery_takes_back_the_attachment_of_a_part() {
    let world = World::with_spec();
    world.append("src/refund.py", "\ndef refund_whole(order, customer):\n    return order\n");
    let basis = || world.json("check")["hunks"][0]["parts"][1]["traces"][0]["basis"].clone();
    world.run("attach src/refund.py:5 --to F2");
    world.run("reviewed --all");
    assert_eq!(basis(), "manual");
    let journal = folder(&world).join("journal.jsonl");
    world.write(&journal, fs::read_to_string(&journal).unwrap().replace("theme.py", "forged.py"));
    assert_eq!(world.json("recover")["to_decide_again"][0]["event"], "ATTACH");
    assert_ne!(basis(), "manual");
}
