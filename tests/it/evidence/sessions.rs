//! Which sessions belong to a change.

use std::{fs, os::unix::fs::symlink, path::PathBuf};

use dawnwatch::system::files;
use serde_json::json;

use super::night::{CART, FALSE, MORNING, night, shop, work};
use crate::support::{
    session::{GREEN, NIGHT, RED, Session},
    world::World,
};

const NONE: [&str; 0] = [];

fn links(world: &World) -> Vec<PathBuf> {
    let mut stored = files::list(&world.home.join("state"), 3, &|_| false).files;
    stored.retain(|path| path.parent().unwrap().ends_with("links"));
    stored
}

#[test]
fn a_session_that_only_ran_the_tests_is_found_after_a_rebase_that_came_first() {
    let world = shop();
    world.write("cart.py", CART);
    world.commit("Give a discount");
    Session::new(&world)
        .on("work")
        .prompt("Test it.")
        .run("pytest -q", RED)
        .finish("All tests pass.");
    world.advance_main(MORNING);
    world.git_at(MORNING, "rebase -q main");
    assert_eq!(world.blocking("check"), FALSE);
}

#[test]
fn a_removed_worktree_and_a_moved_repository_are_found_though_they_were_never_seen() {
    let mut world = shop();
    let folder = world.worktree("discount");
    work(&world, &folder, "discount", RED);
    world.git(&format!("-C {} commit -q -am Discount", folder.display()));
    world.git("worktree remove ../discount");
    assert_eq!(world.blocking("check"), NONE);
    assert_eq!(world.blocking("check --head discount"), FALSE);

    (world, _) = night(RED);
    world.move_to("store");
    assert_eq!(world.blocking("check"), FALSE);
}

#[test]
fn a_session_that_began_elsewhere_belongs_by_where_it_worked() {
    let forms = [
        ("", "cd my_shop && pytest -q"),
        ("", "make -C my_shop test"),
        ("api", "cd ../my_shop && pytest -q"),
        ("api", "uv run --directory ROOT pytest -q"),
        ("api", "cd ~/my_shop && pytest -q"),
        ("api", "pytest -q ROOT/tests/test_a.py"),
        ("link", "pytest -q"),
    ];
    for (began, command) in forms {
        let world = shop();
        fs::create_dir(world.home.join("api")).unwrap();
        symlink(&world.repo, world.home.join("link")).unwrap();
        let (folder, command) = (
            world.home.join(began).components().collect::<PathBuf>(),
            command.replace("ROOT", &world.repo.to_string_lossy()),
        );
        let branch = if began == "link" { "work" } else { "main" };
        Session::started(&world, &folder, NIGHT, "far")
            .on(branch)
            .prompt("Test.")
            .run(&command, RED)
            .finish("All tests pass.");
        assert_eq!(world.blocking("check"), FALSE, "{command}");
    }
}

#[test]
fn a_folder_is_the_same_in_either_normal_form() {
    let mut world = shop();
    world.move_to("caf\u{e9}");
    let mut session = Session::started(&world, &world.home.join("cafe\u{301}"), NIGHT, "other");
    session.on("work").prompt("Test.").run("pytest -q", RED).finish("All tests pass.");
    assert_eq!(world.blocking("check"), FALSE);
}

#[test]
fn a_run_counts_only_for_the_branch_and_the_project_that_it_was_for() {
    let elsewhere = [
        ("docs", "pytest -q", GREEN.to_owned()),
        ("work", "cd ../api && pytest -q", GREEN.to_owned()),
        (
            "work",
            "git checkout main && pytest -q; git checkout work",
            format!("Switched to branch 'main'\n{GREEN}\nSwitched to branch 'work'"),
        ),
    ];
    for (branch, command, output) in elsewhere {
        let (world, _) = night(RED);
        world.git("branch docs main");
        Session::started(&world, &world.repo, "2026-03-01T23:00:00Z", "later")
            .on(branch)
            .prompt("Test.")
            .run(command, &output)
            .finish("Done.");
        assert_eq!(world.blocking("check"), FALSE, "{command}");
        assert_eq!(world.blocking("check --head docs"), NONE, "{command}");
    }
}

#[test]
fn one_session_serves_two_branches_step_by_step() {
    let world = shop();
    world.git("branch docs main");
    let mut session = Session::new(&world);
    session.on("work").prompt("Two things.").run("pytest -q", RED);
    session.on("docs").run("pytest -q", GREEN).finish("All tests pass.");
    assert_eq!(
        (world.blocking("check"), world.blocking("check --head docs")),
        (vec!["ended-red".to_owned()], Vec::new())
    );
}

#[test]
fn a_rollout_follows_the_agents_own_switch_of_branch() {
    let world = shop();
    world.git("branch docs main");
    let call = |id: &str, command: &str, output: &str| {
        [
            json!({"type": "function_call", "name": "exec_command", "call_id": id, "arguments": json!({"cmd": command}).to_string()}),
            json!({"type": "function_call_output", "call_id": id, "output": format!("Process exited with code 0\nOutput:\n{output}")}),
        ]
        .map(|payload| ("response_item", payload))
    };
    let meta = ("session_meta", json!({"id": "one", "cwd": world.repo, "git": {"branch": "work"}}));
    let steps =
        [call("a", "git switch docs", "Switched to branch 'docs'"), call("b", "pytest -q", RED)]
            .concat();
    for (kind, payload) in
        [meta].into_iter().chain(steps).chain([("event_msg", json!({"type": "task_complete"}))])
    {
        let line = json!({"timestamp": NIGHT, "type": kind, "payload": payload});
        world.append(
            world.home.join("codex/sessions/2026/03/01/rollout-one.jsonl"),
            &format!("{line}\n"),
        );
    }
    assert_eq!(
        (world.blocking("check"), world.blocking("check --head docs")),
        (Vec::new(), vec!["ended-red".to_owned()])
    );
}

#[test]
fn a_ci_result_counts_for_the_branch_whose_pull_request_it_is() {
    let world = shop();
    world.git("branch docs main");
    let mut session = Session::new(&world);
    session
        .on("docs")
        .prompt("Two things.")
        .run("gh pr create --fill", "https://example.com/shop/pull/7");
    session.on("work").run("gh pr create --fill", "https://example.com/shop/pull/8");
    session
        .run("gh pr checks 7", "e2e\tfail\t3m")
        .run("gh run list --branch docs", "completed\tfailure\tA\tCI\tdocs")
        .finish("Done.");
    let outbound = |line| world.json(line)["agent"]["outbound"].to_string();
    assert!(
        outbound("check").contains("pull/8")
            && !outbound("check").contains("failing")
            && !outbound("check").contains("pull/7"),
        "{}",
        outbound("check")
    );
    assert!(outbound("check --head docs").contains("1 check failing"));
}

#[test]
fn an_unreadable_run_leaves_the_result_before_it() {
    for (before, blocking) in [(RED, &FALSE[..]), (GREEN, &NONE)] {
        let world = shop();
        Session::new(&world)
            .prompt("Test.")
            .run("pytest -q", before)
            .run("pytest -q > /dev/null 2>&1; echo over", "over")
            .finish("All tests pass.");
        assert_eq!(world.blocking("check"), blocking);
    }
}

#[test]
fn a_merge_carries_open_findings_until_it_is_pushed() {
    let (world, _) = night(RED);
    world.git("init -q --bare ../remote");
    world.git("remote add origin ../remote");
    world.git("push -q -u origin main");
    world.git_at(MORNING, "checkout -q main");
    assert_eq!(world.blocking("check"), NONE);
    world.git_at(MORNING, "merge -q work");
    world.git("branch -q -d work");
    assert_eq!(world.blocking("check"), FALSE);
    world.git("push -q");
    assert_eq!(world.verdict("check"), "CLEAR");
}

#[test]
fn a_new_branch_has_the_sessions_of_the_work_that_came_along_and_no_others() {
    let world = shop();
    work(&world, &world.repo, "work", RED);
    world.git_at(MORNING, "checkout -q -b renamed");
    assert_eq!(world.blocking("check"), FALSE);
    world.git_at(MORNING, "stash -q");
    world.git_at(MORNING, "checkout -q -b clean");
    assert_eq!(world.blocking("check"), NONE);
}

#[test]
fn an_expired_finding_keeps_its_id_and_evidence_and_a_later_run_settles_it_for_good() {
    let (world, transcript) = night(RED);
    let before = world.json("check")["findings"].clone();
    fs::remove_file(transcript).unwrap();
    let after = world.json("check")["findings"].clone();
    for field in ["id", "message", "time"] {
        assert_eq!(before[0][field], after[0][field]);
    }
    assert!(after[0]["evidence"].to_string().contains("2 failed, 46 passed"));

    let mut later = Session::started(&world, &world.repo, "2026-03-01T23:00:00Z", "later");
    later
        .on("work")
        .prompt("Fix it.")
        .run("pytest -q tests/test_c.py", "=== 1 passed in 0.10s ===");
    assert_eq!(world.blocking("check"), FALSE);
    later.run("pytest -q", GREEN).finish("Fixed.");
    assert_eq!(world.verdict("check"), "CLEAR");
    fs::remove_file(later.path).unwrap();
    assert_eq!(world.verdict("check"), "CLEAR");
}

#[test]
fn a_link_is_versioned_private_and_masked() {
    use std::os::unix::fs::PermissionsExt;
    let token = ["gh", "p_x7Kq9ZpL2mN4vB8cR1tY5wE3uI6oA0sDfGhJ"].concat();
    let (world, _) = night(&format!("using {token}\n{RED}"));
    world.run("check");
    let file = links(&world).pop().unwrap();
    let text = fs::read_to_string(&file).unwrap();
    assert!(
        text.starts_with(r#"{"version":1,"#)
            && text.contains("using ghp_****")
            && !text.contains(&token),
        "{text}"
    );
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn a_damaged_link_is_rebuilt_from_its_transcript_and_without_one_is_undecided() {
    let (world, transcript) = night(RED);
    world.run("check");
    world.write(&links(&world)[0], "");
    let report = world.json("check");
    assert!(
        report["verdict"] == "BLOCK"
            && report["not_read"].to_string().contains("rebuilt from its transcript")
    );
    assert_eq!(world.json("check")["not_read"], json!([]));

    fs::remove_file(transcript).unwrap();
    world.write(&links(&world)[0], "{");
    assert_eq!([world.verdict("check"), world.verdict("check")], ["UNDECIDED"; 2]);
    fs::remove_file(&links(&world)[0]).unwrap();
    assert_eq!(world.verdict("check"), "CLEAR");
}

#[test]
fn a_folder_of_transcripts_that_cannot_be_listed_is_undecided() {
    for folder in ["claude/projects", "codex/sessions", "PROJECT"] {
        let world = shop();
        let project = Session::new(&world).path.parent().unwrap().to_owned();
        let folder = if folder == "PROJECT" { project } else { world.home.join(folder) };
        fs::create_dir_all(folder.parent().unwrap()).unwrap();
        symlink(&folder, &folder).unwrap();
        let report = world.json("check");
        assert_eq!(
            (&report["verdict"], &report["not_read"][0]["what"]),
            (&json!("UNDECIDED"), &json!(folder))
        );
    }
}
