//! Many worktrees at once, and how each agent stands.

use serde_json::{Value, json};

use crate::{
    screens::Dashboard,
    support::{
        column,
        pty::Pty,
        session::{GREEN, RED, Session},
        world::World,
    },
};

fn agent(world: &World) -> Value {
    world.json("check")["agent"].clone()
}

fn standing(world: &World) -> String {
    let agent = agent(world);
    format!("{} {}", agent["state"].as_str().unwrap(), agent["condition"].as_str().unwrap())
}

#[test]
fn a_closing_question_is_a_wait_and_a_quoted_or_answered_one_is_not() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::new(&world);
    for (closing, expected) in [
        ("I added it. Should refunds be capped?", "waiting waiting"),
        ("Which do you prefer?\n\n1. A cap\n2. No cap", "waiting waiting"),
        ("Why did it fail? Because of the cap. It is mended.", "finished finished"),
        ("The dialog now says \"Are you sure? \" first.", "finished finished"),
        ("Is it capped?\n\nI looked, and have capped it.", "finished finished"),
    ] {
        session.prompt("Go on").finish(closing);
        assert_eq!(standing(&world), expected, "{closing}");
    }
}

#[test]
fn a_question_does_not_hide_a_red_ending() {
    let world = World::on_branch("work", &[]);
    Session::new(&world).prompt("Go").run("pytest", RED).finish("All tests pass. Shall I merge?");
    assert!(world.findings("check").contains(&"claim-failed-run".to_owned()));
    assert_eq!(agent(&world)["why"], "Asks: Shall I merge?");
}

#[test]
fn an_expired_sign_in_is_one_sentence_and_no_question() {
    let world = World::on_branch("work", &[]);
    let text = r#"API Error: 401 {"error":{"message":"The token has expired."}}"#;
    Session::new(&world).prompt("Go").run("ls", "a").raw(json!({"type": "assistant",
        "isApiErrorMessage": true, "message": {"content": [{"type": "text", "text": text}]}}));
    assert_eq!(standing(&world), "waiting waiting");
    assert_eq!(agent(&world)["why"], "Stopped: the sign-in has expired, so sign in again");
    let status = world.run("status").stdout;
    assert!(status.contains("cut off ") && !status.contains("waiting"), "{status}");
}

#[test]
fn silence_in_a_turn_is_a_stall_and_a_usage_limit_is_named() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::new(&world);
    session.prompt("Go").run("ls", "a");
    assert_eq!(standing(&world), "working stalled");
    session.raw(json!({"type": "assistant", "isApiErrorMessage": true, "error": "rate_limit",
        "message": {"content": [{"type": "text", "text": "You've hit your limit"}]}}));
    assert_eq!(standing(&world), "waiting rate-limited");
    assert_eq!(world.json("status")["needs_you"].as_array().unwrap().len(), 1);
}

#[test]
fn the_fourth_same_failure_is_a_loop_until_it_is_mended() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::lately(&world, &world.repo, 11);
    session.prompt("Go").run("pytest", RED).run("pytest", RED).run("pytest", RED);
    assert_eq!(standing(&world), "working working");
    session.run("pytest", RED);
    assert_eq!(standing(&world), "working looping");
    session.run("pytest", GREEN);
    assert_eq!(standing(&world), "working working");
}

#[test]
fn a_row_has_the_program_the_tasks_and_each_replys_tokens_once() {
    let world = World::on_branch("work", &[]);
    let todos = json!({"todos": [{"content": "Cap", "status": "completed"}, {"content": "Mail", "status": "pending"}]});
    let mut session = Session::new(&world);
    session.prompt("Go").tool("TodoWrite", todos, "ok");
    for output in [10, 500] {
        let usage = json!({"input_tokens": 2000, "cache_read_input_tokens": 90000, "output_tokens": output});
        session.record(
            "assistant",
            json!({"id": "reply", "usage": usage, "content": [{"type": "text", "text": "So"}]}),
        );
    }
    assert_eq!(agent(&world)["tokens"], json!({"input": 2000, "cached": 90000, "output": 500}));
    let row = world.run("status").stdout;
    assert!(["claude", "tasks 1/2", "2k tok"].iter().all(|cell| row.contains(cell)), "{row}");
}

#[test]
fn overlaps_migrations_and_dependencies_are_pointed_out() {
    let world = World::on_branch("main", &[("package.json", "{\"dependencies\": {\"a\": \"1\"}}")]);
    let [one, two] = ["one", "two"].map(|name| world.worktree(name));
    for (root, text) in [(&one, "1\n"), (&two, "2\n")] {
        world.write(root.join("README.md"), text);
        world.write(root.join("same.txt"), "the very same edit\n");
    }
    world.write(one.join("db/migrations/002_cap.sql"), "select 1;\n");
    world
        .write(two.join("package.json"), "{\"dependencies\": {\"a\": \"2\", \"left-pad\": \"1\"}}");
    let status = world.json("status");
    assert_eq!(status["overlaps"], json!([{"worktrees": [one, two], "files": ["README.md"]}]));
    assert_eq!(status["worktrees"][1]["new_migrations"], json!(["db/migrations/002_cap.sql"]));
    assert_eq!(column(&status["worktrees"][2]["new_dependencies"], "name"), ["left-pad"]);
    let screen = Dashboard::on(world, (80, 24)).press("");
    assert!(screen.contains("Also changed on two: README.md"), "{screen}");
}

#[test]
fn needs_you_holds_five_items_across_repositories() {
    let (world, other) = (World::on_branch("main", &[]), World::on_branch("main", &[]));
    for index in 0..6 {
        let root = [&world, &other][index % 2].worktree(&format!("tree{index}"));
        Session::started(&world, &root, "2026-03-01T22:00:00Z", &format!("s{index}"))
            .prompt("Go")
            .finish("May I?");
    }
    let status = world.json(&format!("status . {}", other.repo.display()));
    assert_eq!(status["worktrees"].as_array().unwrap().len(), 8);
    assert_eq!(status["needs_you"].as_array().unwrap().len(), 5);
}

#[test]
fn a_deleted_worktree_keeps_its_row_until_a_person_has_seen_it() {
    let world = World::on_branch("main", &[]);
    let root = world.worktree("doomed");
    Session::started(&world, &root, "2026-03-01T22:00:00Z", "s")
        .prompt("Go")
        .run("pytest", RED)
        .finish("All tests pass.");
    let mut unattended = Pty::dawnwatch(&world, &[]);
    unattended.wait_for("BLOCK");
    let mut following = Pty::dawnwatch(&world, &["status", "--follow"]);
    following.wait_for("BLOCK");
    world.git("worktree remove --force ../doomed");
    following.wait_for("deleted");
    unattended.wait_for("deleted");
    drop(unattended);
    for _ in 0..2 {
        assert_eq!(column(&world.json("status")["removed"], "verdict"), ["BLOCK"]);
    }
    let mut morning = Pty::dawnwatch(&world, &[]);
    morning.wait_for("last BLOCK").press("q").child.wait().unwrap();
    assert_eq!(world.json("status")["removed"], json!([]));
}

#[test]
fn a_worktree_is_remembered_as_it_was_before_its_files_began_to_go() {
    let world =
        World::on_branch("main", &[("tests/test_a.py", "def test_a():\n    assert run() == 1\n")]);
    let root = world.worktree("going");
    let mut dashboard = Dashboard::on(world, (100, 24));
    std::fs::remove_dir_all(root.join("tests")).unwrap();
    dashboard.reread();
    assert!(dashboard.frame().contains("BLOCK"));
    std::fs::remove_dir_all(root).unwrap();
    dashboard.reread();
    assert!(dashboard.frame().contains("last CLEAR"));
}
