//! Which transcripts are found, and which of them belong to the change.

use std::path::Path;

use crate::support::{
    column,
    session::{GREEN, NIGHT, RED, Session},
    world::World,
};

const LAST_MONTH: &str = "2026-02-01T10:00:00Z";

#[test]
fn a_session_is_found_in_a_subfolder_and_not_taken_from_a_neighbour() {
    let world = World::on_branch("work", &[]);
    Session::started(&world, &world.home.join("my_shop-2"), NIGHT, "neighbour")
        .finish("Tests pass.");
    assert_eq!(world.findings("check"), [""; 0]);
    Session::started(&world, &world.repo.join("web"), NIGHT, "below")
        .run("pytest", RED)
        .finish("Two tests fail.");
    assert_eq!(world.findings("check"), ["ended-red"]);
}

#[test]
fn a_session_that_moves_into_a_linked_worktree_goes_with_it() {
    let world = World::on_branch("work", &[]);
    world.git("worktree add -q .claude/worktrees/fix");
    let mut session = Session::new(&world);
    session.prompt("Fix it").cwd = world.repo.join(".claude/worktrees/fix");
    session.write("a.py", "x = 1").finish("Tests pass.");
    world.write(
        ".claude/session-state/sessions/night/checkpoints/latest.md",
        "# Checkpoint: fixed\n",
    );

    let (main, linked) = (world.json("check"), world.json("check -C .claude/worktrees/fix"));
    assert_eq!(column(&linked["findings"], "rule"), ["claim-no-run"]);
    assert_eq!(column(&linked["checkpoints"], "name"), ["fixed"]);
    for list in ["findings", "checkpoints", "hunks"] {
        assert_eq!(main[list], serde_json::json!([]), "{list}");
    }
}

#[test]
fn an_old_session_counts_only_while_its_edits_are_part_of_the_change() {
    let world = World::on_branch("work", &[]);
    Session::started(&world, &world.repo, LAST_MONTH, "old")
        .write("a.py", "limit = days(30)")
        .finish("Tests pass.");
    world.write("a.py", "something = 'else'\n");
    assert_eq!(world.findings("check"), [""; 0]);
    world.write("a.py", "limit = days(30)\n");
    assert_eq!(world.findings("check"), ["claim-no-run"]);
}

#[test]
fn on_the_default_branch_the_review_starts_where_the_run_began_even_after_a_push() {
    let world = World::on_branch("main", &[]);
    let start = world.git("rev-parse HEAD");
    world.git("init -q --bare ../origin");
    world.git("remote add origin ../origin");
    Session::new(&world).write("a.py", "x = 1").finish("Done.");
    world.write("a.py", "x = 1\n");
    world.commit_at("2026-03-01T22:30:00Z", "Work");
    world.git("push -qu origin main");
    Session::started(&world, &world.repo, "2026-03-02T08:00:00Z", "question")
        .prompt("What changed?")
        .finish("a.py");
    assert_eq!(world.json("check")["base"], start);

    world.commit_at("2026-04-01T12:00:00Z", "A month later");
    assert_eq!(world.json("check")["base_reason"], "upstream");
}

#[test]
fn a_run_by_a_subagent_or_a_later_session_is_evidence() {
    let world = World::on_branch("work", &[]);
    let mut main = Session::started(&world, &world.repo, "2026-03-01T23:00:00Z", "night");
    let mut subagent = Session::new(&world);
    (subagent.path, subagent.is_subagent) =
        (main.path.with_extension("").join("subagents/agent-1.jsonl"), true);
    subagent.run("pytest", GREEN);
    main.finish("Tests pass.");
    assert_eq!(world.findings("check"), [""; 0]);
    assert_eq!(
        column(&world.json(&format!("claims {}", main.path.display()))["claims"], "verdict"),
        ["supported"]
    );

    main.write("a.py", "x = 1").finish("Tests pass.");
    assert_eq!(world.findings("check"), ["claim-stale"]);
    Session::started(&world, &world.repo, "2026-03-02T01:00:00Z", "later").run("pytest", GREEN);
    assert_eq!(world.findings("check"), ["claim-stale resolved"]);
}

#[test]
fn config_maps_the_paths_of_a_container() {
    let world = World::on_branch(
        "work",
        &[(".dawnwatch.toml", "[watch]\npaths = { '/workspace' = '.' }\n")],
    );
    Session::started(&world, Path::new("/workspace"), NIGHT, "boxed").finish("Tests pass.");
    assert_eq!(world.findings("check"), ["claim-no-run"]);
}

#[test]
fn the_story_tells_what_left_the_machine_and_shows_no_secret() {
    let world = World::on_branch("work", &[]);
    let token = ["ghp", "_", "q7Zr4mK9xT2bW8nLc5Vh3JdP6sYf1GuA0eRi"].concat();
    Session::new(&world)
        .prompt(&format!("Ship it with {token}"))
        .run(&format!("TOKEN={token} pytest"), &format!("{token}\n{RED}"))
        .run("git commit --no-verify -m ship && git push --force", "")
        .finish(&format!("Tests pass with {token}."));
    let report = world.json("check");
    assert_eq!(column(&report["agent"]["outbound"], "kind"), ["bypass", "force-push"]);
    assert!(report["agent"]["first_prompt"].as_str().unwrap().starts_with("Ship it"));
    assert_eq!(world.findings("check"), ["claim-failed-run", "ended-red"]);
    assert!(!report.to_string().contains(&token[8..]));
}
