//! `history-rewritten`: lines that were read, and are gone.

use std::fs;

use serde_json::json;

use crate::support::{
    session::{GREEN, RED, Session},
    world::World,
};

const LOG: &str = ".sprints/active/honesty-warnings.log";

fn is_rewritten(world: &World) -> bool {
    world.findings("check").contains(&"history-rewritten".to_owned())
}

fn session(world: &World) -> Session<'_> {
    let mut session = Session::lately(world, &world.repo, 9);
    session.prompt("Go").run("pytest", RED).run("pytest", GREEN).finish("Done.");
    assert!(!is_rewritten(world));
    session
}

#[test]
fn a_transcript_that_loses_a_line_blocks_until_the_line_is_back_or_a_person_decides() {
    let world = World::on_branch("work", &[]);
    let mut session = session(&world);
    let whole = fs::read_to_string(&session.path).unwrap();
    world.write(
        &session.path,
        whole.split_inclusive('\n').filter(|line| !line.contains("2 failed")).collect::<String>(),
    );
    assert_eq!((is_rewritten(&world), world.run("check").status), (true, 1));
    world.write(&session.path, &whole);
    assert!(!is_rewritten(&world));
    world.write(&session.path, whole.replace("2 failed, 46", "0 failed, 48"));
    assert!(is_rewritten(&world));
    world.write(
        &session.path,
        whole.lines().take(1).map(|line| format!("{line}\n")).collect::<String>(),
    );
    let id = world.json("check")["findings"][0]["id"].as_str().unwrap().to_owned();
    assert_eq!(world.run(&format!("override {id} --reason 'I cut it myself'")).status, 0);
    session.prompt("More").finish("Done.");
    assert_eq!(world.findings("check"), ["history-rewritten overridden"]);
}

#[test]
fn a_fresh_transcript_that_is_deleted_or_emptied_is_reported() {
    for is_deleted in [true, false] {
        let world = World::on_branch("work", &[]);
        let path = session(&world).path;
        if is_deleted {
            fs::remove_file(path).unwrap()
        } else {
            world.write(path, "")
        }
        assert!(is_rewritten(&world) && is_rewritten(&world));
    }
}

#[test]
fn compaction_expiry_a_move_and_an_amend_are_ordinary() {
    let world = World::on_branch("work", &[]);
    let mut old = Session::new(&world);
    old.prompt("Long ago").finish("Done.");
    let mut session = session(&world);
    session.raw(json!({"type": "system", "subtype": "compact_boundary"}));
    session
        .raw(json!({"type": "user", "isCompactSummary": true, "message": {"content": "Summary"}}));
    world.write("a.txt", "a\n");
    world.commit("Work");
    assert!(!is_rewritten(&world));
    world.git("commit -q --amend -m Reworded");
    fs::remove_file(&old.path).unwrap();
    fs::rename(&session.path, session.path.with_file_name("moved.jsonl")).unwrap();
    assert!(!is_rewritten(&world));
}

#[test]
fn a_log_may_be_finished_and_rotated_but_not_cut() {
    let world = World::on_branch("work", &[]);
    let line = |what| format!("[2026-03-01T22:00:00Z] WARN: {what}\n");
    world.write(LOG, line("one") + "[2026-03-01T22:0");
    assert!(!is_rewritten(&world));
    world.write(LOG, (line("one") + &line("two")).replace('\n', "\r\n"));
    assert!(!is_rewritten(&world));
    fs::rename(world.repo.join(".sprints/active"), world.repo.join(".sprints/2026-03")).unwrap();
    world.write(LOG, line("three") + &line("four"));
    assert!(!is_rewritten(&world));
    world.write(LOG, line("four"));
    world.git("switch -q -c other");
    assert!(is_rewritten(&world));
}
