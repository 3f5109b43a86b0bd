//! What the agents' programs keep beside a transcript: saved output, helpers' files and trust.

use std::fs;

use serde_json::{Value, json};

use crate::support::{
    column,
    rollout::Rollout,
    session::{GREEN, RED, Session},
    world::World,
};

fn claims(world: &World, transcript: &std::path::Path) -> Value {
    let printed = world.dawnwatch("claims --json").arg(transcript).output().unwrap();
    serde_json::from_slice::<Value>(&printed.stdout).unwrap()["claims"].take()
}

#[test]
fn saved_output_is_read_only_from_the_sessions_own_folder() {
    let world = World::on_branch("work", &[]);
    let elsewhere = world.home.join("other/tool-results/long.txt");
    world.write(&elsewhere, GREEN);
    let notice = format!("<persisted-output>\nOutput saved to: {}\n\n{GREEN}", elsewhere.display());
    let mut session = Session::new(&world);
    session.prompt("Go").run("pytest", &notice).finish("All tests pass.");
    let own = session.path.with_extension("").join("tool-results/long.txt");
    let verdict = || claims(&world, &session.path)[0]["verdict"].take();
    assert_eq!(verdict(), "unclear");
    world.write(&own, RED);
    assert_eq!(verdict(), "failed-run");
    world.write(&own, GREEN);
    assert_eq!(verdict(), "supported");
    world.write(&own, " ".repeat(8 << 20) + GREEN);
    assert_eq!(verdict(), "unclear");
    fs::remove_file(&own).unwrap();
    dawnwatch::system::platform::link(&elsewhere, &own).unwrap();
    assert_eq!(verdict(), "unclear");
}

#[test]
fn a_workflows_subagents_are_read_and_its_journal_is_not() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::new(&world);
    session
        .prompt("Go")
        .write("cart.py", "RATE = 1\n")
        .run("pytest", RED)
        .finish("All tests pass.");
    let text = fs::read_to_string(&session.path).unwrap();
    let mut lines: Vec<_> = text.lines().map(|line| format!("{line}\n")).collect();
    let call = lines.iter().position(|line| line.contains("pytest")).unwrap();
    let delegated = lines.drain(call..call + 2).map(|line| {
        let mut record: Value = serde_json::from_str(&line).unwrap();
        record["isSidechain"] = true.into();
        format!("{record}\n")
    });
    let folder = session.path.with_extension("").join("subagents/workflows/one");
    world.write(folder.join("agent-a.jsonl"), delegated.collect::<String>());
    world.write(folder.join("journal.jsonl"), "{\"type\":\"started\"}\n");
    world.write(&session.path, lines.concat());
    assert_eq!(column(&claims(&world, &session.path), "verdict"), ["failed-run"]);
    let report = world.json("check");
    assert!(column(&report["findings"], "rule").contains(&"claim-failed-run".into()));
    assert_eq!(report["not_read"], json!([]));
}

#[test]
fn a_helper_thread_that_began_after_midnight_is_found() {
    let world = World::on_branch("work", &[]);
    let mut parent = Rollout::started(&world, &world.repo, "parent", json!("cli"));
    parent.idle(10).finish("All tests pass.");
    let source = json!({"subagent": {"thread_spawn": {"parent_thread_id": "parent"}}});
    let mut helper = Rollout::started(&world, &world.repo, "helper", source);
    helper.run("pytest", RED);
    let next_day = world.home.join("codex/sessions/2026/03/02/rollout-helper.jsonl");
    world.write(next_day, fs::read(&helper.path).unwrap());
    fs::remove_file(&helper.path).unwrap();
    assert_eq!(column(&claims(&world, &parent.path), "verdict"), ["failed-run"]);
}

#[test]
fn doctor_says_when_codex_does_not_trust_a_hook() {
    let world = World::on_branch("work", &[]);
    let hooks = world.home.join("codex/hooks.json");
    let handler = json!({"type": "command", "command": "dawnwatch hook stop", "timeout": 60});
    world.write(&hooks, json!({"hooks": {"Stop": [{"hooks": [handler]}]}}).to_string());
    assert!(world.run("doctor").stdout.contains("Codex: Stop does not run: it is not trusted"));
    let hash = "sha256:de2bb5f879f8234874cc101fda400054aca76784724ce87caf6e8b151a28dca9";
    let trust = format!("[hooks.state.'{}:stop:0:0']\ntrusted_hash = '{hash}'", hooks.display());
    world.write(world.home.join("codex/config.toml"), trust);
    assert!(world.run("doctor").stdout.contains("Codex: Stop\n"));
}
