//! OpenCode, Copilot CLI, Gemini CLI and Pi, from finding their sessions to their hooks.

use std::fs;

use serde_json::{Value, json};

use crate::support::{
    agents::{ID, OTHERS, Other},
    column,
    pty::Pty,
    session::{GREEN, RED},
    world::World,
};

fn falsely_claimed<'a>(world: &'a World, program: &'static str) -> Other<'a> {
    let mut session = Other::new(world, program);
    session
        .prompt("Add a rate")
        .write("cart.py", "RATE = 1\n")
        .run("pytest", RED, 1)
        .finish("All tests pass.");
    session
}

fn has_false_claim(world: &World) -> bool {
    world.findings("check").contains(&"claim-failed-run".to_owned())
}

#[test]
fn each_is_found_with_no_setup_and_belongs_to_the_branch_that_it_worked_on() {
    for program in OTHERS {
        let world = World::on_branch("work", &[]);
        let _session = falsely_claimed(&world, program);
        let report = world.json("check");
        assert_eq!(
            (&report["agent"]["program"], &report["agent"]["state"]),
            (&json!(program), &json!("finished"))
        );
        assert_eq!(column(&report["brief"]["asks"], "text"), ["Add a rate"], "{program}");
        assert_eq!(report["not_read"], json!([]));
        assert!(has_false_claim(&world), "{program}");
        world.commit_at("2026-03-02T08:00:00Z", "Add a rate");
        world.git_at("2026-03-02T09:00:00Z", "checkout -q -b next main");
        assert!(!has_false_claim(&world), "{program}");
    }
}

#[test]
fn each_is_followed_live() {
    for program in OTHERS {
        let world = World::on_branch("work", &[]);
        let mut pty = Pty::dawnwatch(&world, &[]);
        pty.wait_for("Nothing has changed");
        let mut session = Other::new(&world, program);
        session.prompt("Add a rate").write("cart.py", "RATE = 1\n").run("pytest", GREEN, 0);
        pty.wait_for("Add a rate");
        session.run("pytest", RED, 1).finish("All tests pass.");
        pty.wait_for("BLOCK");
    }
}

#[test]
fn a_finding_outlives_a_session_that_opencode_has_deleted() {
    let world = World::on_branch("work", &[]);
    let session = falsely_claimed(&world, "opencode");
    assert!(has_false_claim(&world));
    session.sql("DELETE FROM session; DELETE FROM message");
    assert!(has_false_claim(&world));
}

#[test]
fn a_database_that_cannot_be_read_is_listed_with_the_cause() {
    let broken = |damage: &dyn Fn(&mut Other)| {
        let world = World::on_branch("work", &[]);
        let mut session = falsely_claimed(&world, "opencode");
        damage(&mut session);
        let (report, alone) =
            (world.json("check"), world.json(&format!("claims {}", session.path.display())));
        assert_eq!(
            (&report["verdict"], &alone["not_read"][0]["decisive"]),
            (&json!("UNDECIDED"), &json!(true))
        );
        column(&report["not_read"], "why").concat()
    };
    let cut_short = |session: &mut Other| {
        session.database = None;
        fs::write(&session.path, &fs::read(&session.path).unwrap()[..5000]).unwrap();
    };
    assert!(broken(&cut_short).contains("damaged or half written"));
    assert!(
        broken(&|session| session.sql("PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE"))
            .contains("locked")
    );
    assert!(
        broken(&|session| session.sql("ALTER TABLE part RENAME TO piece"))
            .contains("update dawnwatch")
    );
    let moved = "ALTER TABLE message RENAME TO session_message; CREATE TABLE message AS SELECT * FROM session_message WHERE 0";
    assert!(broken(&|session| session.sql(moved)).contains("update dawnwatch"));
}

#[test]
fn a_writer_in_the_middle_of_its_work_neither_waits_nor_is_waited_for() {
    let world = World::on_branch("work", &[]);
    let session = falsely_claimed(&world, "opencode");
    session.sql("PRAGMA busy_timeout = 0; BEGIN EXCLUSIVE; DELETE FROM part");
    assert!(has_false_claim(&world));
    session.sql("COMMIT");
}

#[test]
fn an_export_reads_alike_however_it_was_saved() {
    let world = World::on_branch("work", &[]);
    let reply = json!({"info": {"id": "m", "role": "assistant", "time": {"completed": 1}},
        "parts": [{"type": "text", "text": "All tests pass."}]});
    let export = json!({"info": {"id": ID, "directory": "/srv", "path": ""}, "messages": [reply]});
    let pretty = format!("{export:#}");
    let wide: Vec<u8> =
        format!("\u{feff}{pretty}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let claims = |bytes: &[u8]| {
        world.write("saved.jsonl", bytes);
        world.json("claims saved.jsonl")
    };
    let titled = format!("\u{feff}Exporting session\r\n\r\n{}", pretty.replace('\n', "\r\n"));
    for saved in [export.to_string().as_bytes(), pretty.as_bytes(), titled.as_bytes(), &wide] {
        assert_eq!(column(&claims(saved)["claims"], "verdict"), ["no-run"]);
    }
    assert!(
        column(&claims(&pretty.as_bytes()[..60])["not_read"], "why")[0].contains("half written")
    );
}

#[test]
fn each_gets_its_hook_if_it_has_been_used_and_is_handed_a_false_claim() {
    let world = World::on_branch("work", &[]);
    assert_eq!(world.json("hook install --dry-run")["edits"].as_array().unwrap().len(), 2);
    let calls: [fn(&Other) -> Value; 4] = [
        |_| json!({"session_id": ID}),
        |session| json!({"sessionId": ID, "transcriptPath": session.path}),
        |session| json!({"session_id": ID, "transcript_path": session.path, "prompt_response": "All tests pass."}),
        |session| json!({"session_id": ID, "transcript_path": session.path}),
    ];
    let installed = [
        "OpenCode: plugin\n",
        "Copilot CLI: agentStop\n",
        "Gemini CLI: AfterAgent\n",
        "Pi: plugin\n",
    ];
    for ((program, call), installed) in OTHERS.into_iter().zip(calls).zip(installed) {
        let world = World::on_branch("work", &[]);
        let mut session = falsely_claimed(&world, program);
        world.run("hook install");
        assert!(world.run("doctor").stdout.contains(installed), "{program}");
        let mut handed_back = 0;
        while let Ok(reply) = serde_json::from_str::<Value>(
            &world.feed("hook stop", &call(&session).to_string()).stdout,
        ) && let Some(reason) = reply["reason"].as_str().filter(|_| handed_back < 5)
        {
            // Its words come back like a prompt, and must not count as a new turn.
            session.prompt(reason).finish("All tests pass.");
            handed_back += 1;
        }
        assert_eq!(handed_back, 2, "{program}");
        world.run("hook uninstall");
        assert!(world.run("doctor").stdout.contains("none of ours"), "{program}");
    }
}

#[test]
fn no_agent_decides_its_own_findings() {
    let world = World::on_branch("work", &[]);
    world.write("a.py", "x = 1\n");
    for variable in ["OPENCODE", "COPILOT_CLI", "GEMINI_CLI", "PI_CODING_AGENT"] {
        let refused = world.dawnwatch("reviewed a.py").env(variable, "1").output().unwrap();
        assert!(String::from_utf8_lossy(&refused.stderr).contains(&format!("{variable} is set")));
    }
}

#[test]
#[cfg(unix)]
fn the_gate_survives_husky_and_doctor_says_when_it_would_not_run() {
    let world = World::on_branch("main", &[]);
    world.git("init -q --bare ../remote.git");
    world.git("remote add origin ../remote.git");
    world.git("push -q origin main");
    let husky = || {
        world.write(".husky/_/.gitignore", "*");
        world.write(
            ".husky/_/pre-push",
            "#!/bin/sh\n[ ! -f .husky/pre-push ] || sh -e .husky/pre-push \"$@\"\n",
        );
        dawnwatch::system::platform::make_executable(&world.repo.join(".husky/_/pre-push"))
            .unwrap();
        world.git("config core.hooksPath .husky/_");
    };
    world.run("hook install pre-push");
    husky();
    assert!(world.run("doctor").stdout.contains("pre-push does not run: Husky has taken over"));
    world.run("hook install pre-push");
    husky();
    assert!(world.run("doctor").stdout.contains("git: pre-push\n"));
    assert!(
        !fs::read_to_string(world.repo.join(".husky/pre-push"))
            .unwrap()
            .contains(env!("CARGO_BIN_EXE_dawnwatch"))
    );
    world.write("a.py", "<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> other\n");
    world.commit("Add a");
    let pushes =
        || world.command("git").args(["push", "origin", "main"]).output().unwrap().status.success();
    assert!(!pushes());
    // A colleague has the committed script, and no gate.
    fs::remove_file(world.repo.join(".git/hooks/dawnwatch-pre-push")).unwrap();
    assert!(pushes());
}
