//! The hooks of agents and of git, and `doctor`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{
    column,
    pty::Pty,
    session::{GREEN, RED, Session},
    world::World,
};

fn stop(world: &World, session: &Session, more: Value) -> Value {
    let mut call =
        json!({"session_id": "night", "transcript_path": session.path, "cwd": session.cwd});
    call.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    let outcome = world.feed("hook stop", &call.to_string());
    assert_eq!(outcome.status, 0);
    serde_json::from_str(&outcome.stdout).unwrap_or_default()
}

fn is_handed_back(world: &World, session: &Session, is_active: bool) -> bool {
    stop(world, session, json!({"stop_hook_active": is_active}))["decision"] == "block"
}

#[test]
fn a_false_claim_is_handed_back_twice_in_a_row_and_anew_after_a_prompt() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::new(&world);
    session.prompt("Go").run("pytest", RED).finish("All tests pass.");
    let reply = stop(&world, &session, Value::Null);
    assert_eq!(reply.as_object().unwrap().keys().collect::<Vec<_>>(), ["decision", "reason"]);
    assert!(
        ["claim-failed-run", "Fix:"]
            .iter()
            .all(|part| reply["reason"].as_str().unwrap().contains(part))
    );
    session.prompt("Stop hook feedback").finish("All tests pass.");
    assert_eq!(
        [true, true, false].map(|is_active| is_handed_back(&world, &session, is_active)),
        [true, false, false]
    );
    session.prompt("Really?").finish("All tests pass.");
    assert!(is_handed_back(&world, &session, false));
    session.run("pytest", GREEN).finish("All tests pass.");
    assert_eq!(stop(&world, &session, Value::Null), Value::Null);
}

#[test]
fn a_closing_message_that_is_not_yet_written_counts_even_outside_a_repository() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::started(&world, &world.home, "2026-03-01T22:00:00Z", "night");
    session.prompt("Go").run("pytest", RED);
    let said =
        |text| stop(&world, &session, json!({"last_assistant_message": text}))["decision"].clone();
    assert_eq!(
        [said("Two tests still fail."), said("All tests pass.")],
        [Value::Null, json!("block")]
    );
}

#[test]
fn a_block_in_the_code_goes_back_only_to_a_session_that_worked() {
    let world = World::with_spec();
    let mut session = Session::new(&world);
    session.prompt("What is this?").finish("A shop.");
    assert!(!is_handed_back(&world, &session, false));
    session.prompt("Go").write("src/theme.py", "dark").finish("Done.");
    assert!(
        stop(&world, &session, Value::Null)["reason"].as_str().unwrap().contains("untraced-hunk")
    );
}

#[test]
fn when_we_fail_the_agent_goes_on() {
    let world = World::on_branch("work", &[]);
    for input in ["", "[", "{}", "{\"transcript_path\": \"/no/such\", \"session_id\": null}"] {
        let outcome = world.feed("hook stop", input);
        assert_eq!(
            (outcome.status, outcome.stdout.as_str(), outcome.stderr.contains("next:")),
            (0, "", true)
        );
    }
    let mut session = Session::new(&world);
    session.prompt("Go").run("pytest", RED).finish("All tests pass.");
    world.write(world.home.join("state/sessions"), "a file, so that no count can be kept");
    assert!(!is_handed_back(&world, &session, false));
    world.write(world.home.join(".config/dawnwatch/config.toml"), "theme = ");
    assert!(!is_handed_back(&world, &session, false));
}

#[test]
fn a_permission_prompt_is_a_wait_until_the_agent_moves() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::lately(&world, &world.repo, 1);
    session.prompt("Go");
    let notify = |kind| {
        let call = json!({"session_id": "late", "notification_type": kind, "message": "Claude needs your permission to use Bash"});
        assert_eq!(world.feed("hook notification", &call.to_string()).stdout, "");
        world.json("check")["agent"]["state"].clone()
    };
    assert_eq!([notify("auth_success"), notify("permission_prompt")], ["working", "waiting"]);
    session.run("ls", "a");
    assert_eq!(world.json("check")["agent"]["state"], "working");
}

#[test]
fn installing_shows_the_edit_keeps_what_is_there_and_can_be_undone() {
    let world = World::on_branch("work", &[]);
    let (real, settings) =
        (world.home.join("dotfiles/claude.json"), world.home.join("claude/settings.json"));
    let original = "\u{feff}{\r\n  \"model\": \"any\"\r\n}\r\n";
    world.write(&real, original);
    fs::create_dir(world.home.join("claude")).unwrap();
    dawnwatch::system::platform::link(&real, &settings).unwrap();
    let text = || fs::read_to_string(&real).unwrap();
    assert!(world.run("hook install --dry-run").stdout.contains("hook stop"));
    Pty::dawnwatch(&world, &["hook", "install", "claude"])
        .wait_for("[y/N]")
        .press("\r")
        .wait_for("Nothing was changed");
    assert_eq!(text(), original);
    assert_eq!([0, 1].map(|_| world.json("hook install")["changed"].clone()), [true, false]);
    assert!(
        settings.is_symlink()
            && text().contains("\"model\"")
            && text().contains("hook notification")
    );
    assert!(!world.repo.join(".git/hooks/pre-push").exists());
    assert!(world.run("doctor").stdout.contains("Codex: PermissionRequest"));
    assert_eq!(
        world.dawnwatch("hook uninstall").env("CLAUDECODE", "1").output().unwrap().status.code(),
        Some(2)
    );
    world.run("hook uninstall");
    assert!(!world.home.join("codex/hooks.json").exists());
    assert_eq!(text(), original);
    world.write(&real, "{\"model\": ");
    let refused = world.run("hook install");
    assert!(
        refused.status == 2 && refused.stderr.contains("settings.json") && text() == "{\"model\": "
    );
}

#[test]
fn the_pre_push_hook_gates_only_the_default_branch_and_leaves_the_rest_its_input() {
    let world = World::on_branch("main", &[]);
    world.git("init -q --bare ../remote");
    world.git("remote add origin ../remote");
    world.git("push -q origin main");
    world.write(".git/hooks/pre-push", "#!/bin/sh\ncat >../refs\n");
    assert_eq!(world.run("hook install pre-push").status, 0);
    let pushes = |what| {
        world.command("git").args(["push", "-q", "origin", what]).output().unwrap().status.success()
    };
    world.write("notes.md", "Fine.\n");
    world.commit("Fine");
    world.write("scratch.py", "def later():\n    raise NotImplementedError\n");
    let mut session = Session::new(&world);
    session.prompt("Go").run("pytest", RED).finish("All tests pass.");
    assert!(!pushes("main"));
    session.run("pytest", GREEN).finish("All tests pass.");
    assert!(pushes("main"));
    world.write(
        "tests/test_a.py",
        "import pytest\n\n@pytest.mark.skip\ndef test_a():\n    assert True\n",
    );
    world
        .write("key.py", format!("KEY = '{}{}'\n", "ghp_", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"));
    world.commit("Not fine");
    assert_eq!([pushes("main"), pushes("main:topic")], [false, true]);
    assert!(fs::read_to_string(world.home.join("refs")).unwrap().contains("refs/heads/topic"));
}

#[test]
fn doctor_lists_each_source_and_goes_on_past_a_broken_one() {
    let world = World::with_spec();
    let mut session = Session::new(&world);
    session.prompt("Go").finish("Done.");
    world.append(&session.path, "not json\n");
    let report = world.json("doctor");
    assert_eq!(
        column(&report["sources"], "name"),
        [
            "Config",
            "Repository",
            "Transcripts",
            "Spec",
            "Honesty logs",
            "Checkpoints",
            "che",
            "State",
            "Hooks",
            "Judge and notifier"
        ]
    );
    assert!(report["sources"][2]["found"][0].as_str().unwrap().ends_with("night.jsonl"));
    assert!(column(&report["not_read"], "why")[0].contains("not a JSON record"));
    for wrong in ["theme = 'none'", "[keys]\nundo = 'hyper-u'"] {
        world.write(world.home.join(".config/dawnwatch/config.toml"), wrong);
        assert_eq!(world.run("doctor").status, 2);
    }
    world.write(world.home.join(".config/dawnwatch/config.toml"), "theme = ");
    let outside = world.run("-C .. doctor");
    assert!(
        outside.status == 2
            && outside.stdout.contains("config.toml, line 1")
            && outside.stdout.contains("not inside a git repository")
    );
}
