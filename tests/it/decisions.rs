//! Overrides by command, and what they do and do not cover.

use std::fs;

use crate::support::{
    session::Session,
    world::{REQUIREMENTS, World},
};

fn first_id(world: &World) -> String {
    world.json("check")["findings"][0]["id"].as_str().unwrap().to_owned()
}

#[test]
fn an_override_is_stored_as_typed_outside_the_worktree_and_clears_the_block() {
    let world = World::with_spec();
    let (id, untouched) = (first_id(&world), world.git("status --porcelain --ignored"));
    assert_eq!(world.run(&format!("override {id} --reason '  -agreed\n注文 '")).status, 0);
    assert_eq!(
        (world.findings("check"), world.run("check").status),
        (vec!["untraced-hunk overridden".into()], 0)
    );
    assert_eq!(world.git("status --porcelain --ignored"), untouched);

    let entry = &world.json("log")["entries"][0];
    assert_eq!(entry["reason"], "  -agreed\n注文 ");
    assert_eq!((&entry["who"], &entry["via"]), (&"dev <dev@example.com>".into(), &"script".into()));
    assert_eq!(
        (&entry["covers"]["id"], &entry["covers"]["file"]),
        (&id.into(), &"src/theme.py".into())
    );
    assert!(entry["time"].as_str().unwrap().parse::<jiff::Timestamp>().is_ok());
}

#[test]
fn a_blank_reason_an_unknown_id_and_a_second_decision_are_refused() {
    let world = World::with_spec();
    let id = first_id(&world);
    for line in [
        format!("override {id} --reason ' \t'"),
        format!("override {id}"),
        "override zzzzzz --reason x".into(),
    ] {
        assert_eq!(world.run(&line).status, 2, "{line}");
    }
    assert_eq!(world.json("log")["entries"], serde_json::json!([]));
    assert_eq!(
        world.json(&format!("dismiss {} --reason noise", &id[..5]))["entry"]["event"],
        "DISMISS"
    );
    assert_eq!(world.run(&format!("override {id} --reason again")).status, 2);
    assert_eq!(world.findings("check"), ["untraced-hunk dismissed"]);
}

#[test]
fn critical_cannot_be_overridden_and_the_change_cannot_loosen_its_own_config() {
    let config = (".dawnwatch.toml", "[rules.untraced-hunk]\nseverity = 'CRITICAL'\n");
    let world =
        World::on_branch("refunds", &[("specs/refunds/requirements.md", REQUIREMENTS), config]);
    world.write(".dawnwatch.toml", "[rules.untraced-hunk]\nallow = ['**']\n");
    for command in ["override", "dismiss"] {
        let outcome = world.run(&format!("{command} {} --reason please", first_id(&world)));
        assert_eq!(outcome.status, 2);
        assert!(outcome.stderr.contains("CRITICAL"), "{}", outcome.stderr);
    }
    assert_eq!(world.run("check").status, 1);
    assert_eq!(world.findings("check --config .dawnwatch.toml"), ["gate-weakened"]);
}

#[test]
fn an_override_survives_a_rebase_and_does_not_cover_other_content() {
    let filler = "pass\n".repeat(10);
    let world = World::on_branch(
        "refunds",
        &[("specs/refunds/requirements.md", REQUIREMENTS), ("a.py", &filler)],
    );
    world.append("a.py", "timeout = 5\n");
    world.commit("Work");
    world.run(&format!("override {} --reason fine", first_id(&world)));

    world.git("checkout -q main");
    world.write("a.py", format!("import os\n{filler}"));
    world.commit("Move the lines");
    world.git("rebase -q main refunds");
    assert_eq!(world.findings("check"), ["untraced-hunk overridden"]);
    world.write("a.py", format!("import os\n{filler}timeout = 0\n"));
    assert_eq!(world.findings("check"), ["untraced-hunk"]);
}

#[test]
fn with_an_edited_journal_the_verdict_is_never_clear() {
    let world = World::with_spec();
    world.run(&format!("override {} --reason fine", first_id(&world)));
    fs::remove_file(world.repo.join("src/theme.py")).unwrap();
    let state =
        fs::read_dir(world.home.join("state/repos")).unwrap().next().unwrap().unwrap().path();
    let journal = state.join("journal.jsonl");
    world.write(&journal, fs::read_to_string(&journal).unwrap().replace("fine", "forged"));
    assert_eq!((world.run("check").status, world.run("log").status), (3, 3));
}

#[test]
fn a_state_folder_that_cannot_be_written_is_an_error_and_no_decision() {
    let world = World::with_spec();
    let id = first_id(&world);
    world.write(world.home.join("state"), "a file in the way");
    let outcome = world.run(&format!("override {id} --reason fine"));
    assert_eq!(outcome.status, 3);
    assert!(outcome.stderr.contains("nothing was recorded"), "{}", outcome.stderr);
}

#[test]
fn overriding_a_red_ending_accepts_those_failures_and_no_others() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::new(&world);
    let known = "FAILED t.py::test_live\n=== 1 failed, 9 passed in 1.0s ===";
    session.run("pytest", known).finish("One test fails.");
    world.run(&format!("override {} --reason 'needs the network'", first_id(&world)));
    session.prompt("Go on").run("pytest", known).finish("The same one fails.");
    assert_eq!(world.findings("check"), ["ended-red overridden"]);

    let more = "FAILED t.py::test_live\nFAILED t.py::test_sum\n=== 2 failed, 8 passed in 1.0s ===";
    session.prompt("Go on").run("pytest", more).finish("Two fail.");
    assert_eq!(world.findings("check"), ["ended-red"]);
}
