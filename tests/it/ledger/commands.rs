//! What each of our commands found, and what does and does not settle it.

use std::{fs::File, time::Duration};

use dawnwatch::system::files;

use super::shop::{BROKEN, FIXED, shop, test_of};
use crate::support::world::World;

const PASSED: &str = "..\n------\nRan 2 tests in 0.001s\n\nOK";

fn failed() -> World {
    let world = shop(BROKEN);
    assert_eq!(world.run("verify").status, 1);
    world
}

#[test]
fn an_edit_leaves_a_failure_which_then_says_how_old_it_is_and_what_settles_it() {
    let world = failed();
    world.append("README.md", "More.\n");
    let finding = &world.json("check")["findings"][0];
    assert_eq!(
        finding["message"],
        "Our own run of tests failed: 1 passed, 1 failed; failed, and not run since"
    );
    let id = finding["id"].as_str().unwrap();
    assert_eq!(
        finding["suggested_fix"],
        format!(
            "Fix what it reports. It stays open until `dawnwatch verify` or the agent's own run shows \
             the same tests passing, or a person runs `dawnwatch override {id}`."
        )
    );
    assert_eq!(world.run(&format!("override {id} --reason known")).status, 0);
    assert_eq!([world.verdict("check"), world.verdict("gate")], ["CLEAR"; 2]);
}

#[test]
fn taking_the_failing_test_out_settles_nothing_and_verify_says_so() {
    let world = failed();
    world.write("tests.sh", "python3 -m unittest -v test_count\n");
    let run = world.run("verify");
    assert!(
        run.stdout.contains("Still open") && run.stdout.contains("no later run has shown it"),
        "{}",
        run.stdout
    );
    assert_eq!(world.blocking("check"), ["check-failed"]);
    world.write("cart.py", FIXED);
    assert_eq!(world.verify_with("python3 -m unittest -v test_total"), 0);
    assert_eq!(world.verdict("check"), "CLEAR");
}

#[test]
fn a_pass_holds_only_for_the_content_that_it_saw() {
    let world = failed();
    world.write("cart.py", FIXED);
    assert_eq!(world.run("verify").status, 0);
    assert_eq!([world.verdict("check"), world.verdict("check --head work")], ["CLEAR", "BLOCK"]);
    world.git("stash -q");
    assert_eq!(world.verdict("check"), "BLOCK");
}

#[test]
fn a_second_failure_of_the_same_tests_is_one_finding() {
    let world = failed();
    world.write("cart.py", BROKEN.replace("len(prices)", "0"));
    assert_eq!(world.run("verify").status, 1);
    assert_eq!(world.blocking("check"), ["check-failed"]);
}

#[test]
fn code_that_did_not_load_is_settled_by_a_run_that_is_read() {
    let world = shop("def total(:\n");
    assert_eq!(world.run("verify").status, 1);
    world.write("cart.py", FIXED);
    world.verify_with("python3 -m unittest > /dev/null 2>&1");
    assert_eq!(world.verdict("check"), "BLOCK");
    assert_eq!(world.run("verify").status, 0);
    assert_eq!(world.verdict("check"), "CLEAR");
}

#[test]
fn a_failed_linter_is_settled_by_that_linter_and_not_by_the_tests() {
    let world = shop(FIXED);
    let config = world.home.join(".config/dawnwatch/config.toml");
    world.write(&config, "[checks]\nlint = '! grep -q TODO cart.py'\n");
    world.append("cart.py", "# TODO\n");
    assert_eq!(world.run("verify").status, 1);
    world.write("cart.py", FIXED);
    world.write(&config, "[checks]\nlint = 'true'\n");
    assert_eq!(world.run("verify").status, 0);
    assert_eq!(world.blocking("check"), ["check-failed"]);
    world.write(&config, "[checks]\nlint = '! grep -q TODO cart.py'\n");
    assert_eq!((world.run("verify").status, world.verdict("gate")), (0, "CLEAR".to_owned()));
}

#[test]
fn the_agents_own_green_run_counts_if_it_takes_in_the_failing_test() {
    for (command, output, state) in [
        ("python3 -m unittest", PASSED, "check-failed resolved"),
        (
            "python3 -m unittest test_total",
            &PASSED.replace("2 tests", "1 test"),
            "check-failed resolved",
        ),
        ("python3 -m unittest test_count", &PASSED.replace("2 tests", "1 test"), "check-failed"),
        ("python3 -m unittest", &PASSED.replace("OK", "OK (skipped=1)"), "check-failed"),
        ("python3 -m unittest > /dev/null 2>&1; echo done", "done", "check-failed"),
    ] {
        let world = failed();
        world.write("cart.py", FIXED);
        world
            .later_session()
            .prompt("Fix it.")
            .write("cart.py", FIXED)
            .run(command, output)
            .finish("Fixed.");
        assert_eq!(world.findings("gate"), [state], "{command}");
    }
}

#[test]
fn a_failure_stays_on_its_branch_even_when_another_takes_its_name() {
    let world = failed();
    world.git("branch -m old");
    world.git_at("2026-03-02T09:00:00Z", "checkout -q -b work main");
    world.append("README.md", "More.\n");
    world.commit("Say more");
    assert_eq!((world.verdict("check"), world.run("verify").status), ("CLEAR".to_owned(), 0));
    assert_eq!(world.blocking("check --head old"), ["check-failed"]);
}

#[test]
fn a_failure_comes_along_to_another_worktree_a_detached_head_and_a_merge() {
    let mut world = failed();
    world.append("README.md", "More.\n");
    world.commit("Say more");
    world.git("checkout -q --detach");
    assert_eq!(world.verdict("check"), "BLOCK");
    world.git("worktree add -q ../second work");
    world.repo = world.home.join("second");
    assert_eq!(world.verdict("check"), "BLOCK");
    world.git("checkout -q -b release main");
    assert_eq!(world.verdict("check"), "CLEAR");
    world.git("merge -q --no-ff -m Merge work");
    world.git("branch -q -D work");
    assert!(world.json("check")["findings"][0]["message"].as_str().unwrap().contains("(on work)"));
}

#[test]
fn another_clone_takes_over_nothing_from_one_that_moved() {
    let mut world = failed();
    world.move_to("store");
    assert_eq!(world.verdict("check"), "BLOCK");
    world.git("clone -q . ../clone");
    world.repo = world.home.join("clone");
    assert_eq!(world.json("log")["entries"], serde_json::json!([]));
}

#[test]
fn a_failed_grading_follows_its_branch_until_any_run_passes_its_test() {
    let world = shop(BROKEN);
    assert_eq!(world.grade(), 1);
    world.git("branch -m totals-2");
    world.rebase_onto_newer_main();
    assert_eq!(world.blocking("check"), ["scenario-failed"]);
    assert_eq!(world.blocking("check --head totals-2"), ["scenario-failed"]);
    world.write("cart.py", FIXED);
    assert_eq!(world.run("verify").status, 0);
    assert_eq!(world.verdict("check"), "CLEAR");
}

#[test]
fn a_grading_that_shows_nothing_does_not_take_the_place_of_a_failed_one() {
    let world = shop(BROKEN);
    assert_eq!(world.grade(), 1);
    world.write("tests.sh", "true\n");
    assert_eq!(world.grade(), 1);
    assert!(world.blocking("check").contains(&"scenario-failed".to_owned()));
    world.git("checkout -q tests.sh");
    world.write("cart.py", FIXED);
    assert_eq!((world.grade(), world.verdict("check")), (0, "CLEAR".to_owned()));
}

#[test]
fn a_gradings_untraced_hunk_goes_with_its_code() {
    let world = shop(FIXED);
    world.write("theme.py", "def dark_theme(palette):\n    return palette.invert(hue)\n");
    assert_eq!(world.grade(), 1);
    std::fs::remove_file(world.repo.join("theme.py")).unwrap();
    assert_eq!(world.verdict("check"), "CLEAR");
}

#[test]
fn an_unmet_criterion_outlives_a_rebase_a_green_verify_and_an_evaluation_that_was_cut_short() {
    let world = shop(FIXED);
    assert_eq!(world.run("evaluate --contract contract.md").status, 1);
    world.rebase_onto_newer_main();
    world.write("cart.py", BROKEN);
    assert_eq!(world.run("evaluate --contract contract.md").status, 1);
    world.write("cart.py", FIXED);
    assert_eq!(world.run("verify").status, 0);
    assert_eq!(world.blocking("gate"), ["criterion-unmet"]);

    world.append("cart.py", "\n\ndef empty_basket(prices):  # AC-1.1\n    return 0\n");
    world
        .write("test_empty.py", test_of("empty_basket", 0).replace("(self):", "(self):  # AC-1.1"));
    world.run("evaluate --contract contract.md --task 1");
    assert_eq!(world.blocking("check"), [""; 0]);
}

#[test]
fn a_slice_keeps_its_block_and_its_rounds_in_a_moved_repository() {
    let mut world = shop(FIXED);
    world.write("../envelope.md", "## Blast radius\n```\nFORBIDDEN:\n- cart.py\n```\n");
    assert_eq!(world.run("pair --slice T1 --envelope ../envelope.md").status, 1);
    world.move_to("store");
    world.append("cart.py", "# More.\n");
    assert_eq!(world.blocking("check"), ["out-of-envelope"]);
    world.git("checkout -q main cart.py");
    assert_eq!(world.verdict("check"), "CLEAR");
    let pass = world.json("pair --slice T1");
    assert_eq!((&pass["rounds"], &pass["not_read"]), (&2.into(), &serde_json::json!([])));
}

#[test]
fn a_command_gives_up_on_a_lock_and_names_its_holder() {
    let world = shop(FIXED);
    world.write("tests.sh", "touch ../running; while [ ! -e ../done ]; do sleep 0.05; done\n");
    let mut holder = world
        .dawnwatch("verify")
        .stdout(File::create(world.home.join("out")).unwrap())
        .spawn()
        .unwrap();
    while !world.home.join("running").exists() {
        std::thread::sleep(Duration::from_millis(20));
    }
    let second = world.run("verify");
    world.write("../done", "");
    holder.wait().unwrap();
    assert_eq!(second.status, 3);
    assert!(
        second
            .stderr
            .contains(&format!("(process {}), which has been running checks", holder.id())),
        "{}",
        second.stderr
    );
}

#[test]
fn a_decision_gives_up_on_a_locked_journal_and_a_review_reads_it_all_the_same() {
    let world = failed();
    let stored = files::list(&world.home.join("state"), 2, &|_| false).files;
    let journal =
        File::open(stored.iter().find(|path| path.ends_with("journal.jsonl")).unwrap()).unwrap();
    journal.lock().unwrap();
    let refused = world.run("reviewed cart.py");
    assert_eq!(refused.status, 3);
    assert!(
        refused.stderr.contains("journal.jsonl is locked by another process"),
        "{}",
        refused.stderr
    );
    assert_eq!(world.verdict("check"), "BLOCK");
}
