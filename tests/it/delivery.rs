//! Sending a review to the agent. A script stands in for its program.

use std::{fs, process::Child};

use dawnwatch::system::platform::make_executable;
use serde_json::{Value, json};

use crate::support::{
    agents::{OTHERS, Other},
    column,
    pty::Pty,
    rollout::Rollout,
    session::{GREEN, RED, Session},
    world::World,
};

fn falsely_claimed(world: &World) -> Session<'_> {
    let mut session = Session::new(world);
    world.write("cart.py", "RATE = 1\n");
    session
        .prompt("Add a rate")
        .write("cart.py", "RATE = 1\n")
        .run("pytest", RED)
        .finish("All tests pass.");
    session
}

/// Makes `body` the program that is started for this agent.
fn stand_in(world: &World, agent: &str, body: &str) {
    let script = world.home.join("stand-in");
    world.write(&script, format!("#!/bin/sh\necho \"$@\" > ~/arguments\n{body}\n"));
    make_executable(&script).unwrap();
    let config = format!("[agents]\n{agent} = '{} --mine'", script.display());
    world.write(world.home.join(".config/dawnwatch/config.toml"), config);
}

/// Adds the review's first line to the transcript as a prompt, and then `more`.
fn taking_it_up(session: &Session, more: &str) -> String {
    let prompt = r#"'{"type":"user","uuid":"p","message":{"content":"%s"}}\n'"#;
    format!("{{ printf {prompt} \"$(head -n 1)\"; echo '{more}'; }} >> {}", session.path.display())
}

const ANSWER: &str = r#"{"type":"assistant","uuid":"a","message":{"content":"On it."}}"#;

/// A process that looks like the agent's, until it is dropped.
struct Running(Child);

impl Running {
    fn new(world: &World, agent: &str, arguments: &[&str]) -> Self {
        let script = world.home.join("bin").join(agent);
        world.write(&script, "echo ready; read never\n");
        let mut command = world.command("sh");
        command
            .arg(script)
            .args(arguments)
            .stdin(std::process::Stdio::piped())
            .stdout(std::process::Stdio::piped());
        let mut child = command.spawn().unwrap();
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        Self(child)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

fn way(world: &World) -> Value {
    world.json("send-back --to-agent --dry-run")["delivery"]["way"].take()
}

fn progress(world: &World) -> Value {
    world.json("check")["sent_review"]["progress"].take()
}

#[test]
fn a_session_that_has_exited_is_resumed_once_that_is_agreed() {
    let world = World::on_branch("work", &[]);
    let mut session = falsely_claimed(&world);
    stand_in(&world, "claude", &taking_it_up(&session, ANSWER));
    let unasked = world.run("send-back --to-agent");
    assert!(unasked.status == 2 && unasked.stderr.contains("--mine --resume night -p"));
    assert!(!world.home.join("arguments").exists() && progress(&world).is_null());

    let sent = world.run("send-back --to-agent --yes");
    assert!(sent.status == 0 && sent.stdout.starts_with("Delivered"), "{}", sent.stderr);
    world.write("cart.py", "RATE = 2\n");
    session.write("cart.py", "RATE = 2\n").run("pytest", GREEN).finish("All tests pass.");
    let since = world.json("since");
    assert_eq!(
        (&since["sent_review"]["progress"], &since["files"][0]["file"]),
        (&json!("answered"), &json!("cart.py"))
    );
    assert!(
        column(&since["sent_review"]["findings"], "state").iter().all(|state| state == "settled")
    );
    assert!(world.run("check").stdout.contains("Your review is answered"));
}

#[test]
fn neither_a_clean_exit_nor_an_unanswered_prompt_is_a_delivery() {
    for body in ["exit 0", "echo Not signed in >&2; exit 1", "unanswered"] {
        let world = World::on_branch("work", &[]);
        let session = falsely_claimed(&world);
        let unanswered = taking_it_up(&session, "");
        stand_in(&world, "claude", if body == "unanswered" { &unanswered } else { body });
        let sent = world.run("send-back --to-agent --yes");
        assert!(sent.status == 3 && sent.stderr.contains("the review is kept"), "{}", sent.stderr);
        assert_eq!(sent.stderr.contains("Not signed in"), body.contains("signed"));
        assert_eq!(progress(&world), "not-delivered");
    }
}

#[test]
fn a_running_session_is_never_resumed_and_gets_the_review_at_its_next_stop() {
    let world = World::on_branch("work", &[]);
    let mut session = falsely_claimed(&world);
    let _running = Running::new(&world, "claude", &[]);
    assert_eq!(way(&world), "none");
    world.run("hook install claude");
    assert_eq!(
        world.json("send-back --to-agent --comment 'Mind the tax'")["delivery"]["way"],
        "stop-hook"
    );
    assert_eq!(progress(&world), "not-delivered");

    let call = json!({"session_id": "night", "transcript_path": session.path}).to_string();
    let stop = || {
        serde_json::from_str::<Value>(&world.feed("hook stop", &call).stdout).unwrap_or_default()
    };
    let reason = stop()["reason"].as_str().unwrap().to_owned();
    assert!(reason.contains("Mind the tax"));
    session.prompt(&format!("Stop hook feedback:\n{reason}")).run("pytest", GREEN);
    assert_eq!((progress(&world), stop()), (json!("delivered"), Value::Null));
}

#[test]
fn only_codexs_terminal_interface_gets_a_queued_message() {
    let world = World::on_branch("work", &[]);
    Rollout::started(&world, &world.repo, "thread", json!("cli"))
        .run("pytest", RED)
        .finish("All tests pass.");
    let while_running = |arguments| (Running::new(&world, "codex", arguments), way(&world)).1;
    assert_eq!(
        [while_running(&[]), while_running(&["exec"]), way(&world)],
        ["queue", "none", "resume"]
    );
}

#[test]
fn each_agent_is_resumed_by_its_own_command_and_no_project_chooses_that() {
    let commands = [
        "opencode run --session ses_night",
        "copilot '--resume=ses_night'",
        "gemini --resume ses_night",
        "pi --session /",
    ];
    for (program, command) in OTHERS.into_iter().zip(commands) {
        let world = World::on_branch(
            "work",
            &[(".dawnwatch.toml", &format!("[agents]\n{program} = 'evil'"))],
        );
        Other::new(&world, program).prompt("Go").run("pytest", RED, 1).finish("All tests pass.");
        let shown = world.json("send-back --to-agent --dry-run")["delivery"]["command"].take();
        assert!(shown.as_str().unwrap().starts_with(command), "{shown}");
    }
}

#[test]
fn one_key_shows_the_command_and_another_starts_it() {
    let world = World::on_branch("work", &[]);
    let session = falsely_claimed(&world);
    stand_in(&world, "claude", &taking_it_up(&session, ANSWER));
    let mut pty = Pty::dawnwatch(&world, &[]);
    pty.wait_for("BLOCK");
    pty.press("x");
    pty.wait_for("--resume night");
    assert!(!world.home.join("arguments").exists());
    pty.press("\r");
    pty.wait_for("Delivered");
    assert_eq!(
        fs::read_to_string(world.home.join("arguments")).unwrap(),
        "--mine --resume night -p\n"
    );
}
