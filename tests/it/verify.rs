//! `verify`, `baseline` and `checkpoints`, with small shell scripts for a project's tools.

use std::fs;

use serde_json::{Value, json};

use crate::{
    screens::Dashboard,
    support::{
        column,
        pty::Pty,
        session::{RED, Session},
        world::World,
    },
};

/// Each line of `cases.txt` is a test, which fails if it begins with `!`.
const SUITE: &str = r#"tests = '''sed 's/^!\(.*\)/FAILED tests\/test_a.py::\1/;t;s/^/PASSED tests\/test_a.py::/' cases.txt
echo "$(grep -c '^!' cases.txt) failed, $(grep -vc '^!' cases.txt) passed in 0.10s"'''"#;
const LINTER: &str = r#"lint = "! grep -n unused src/*.py /dev/null | sed 's/: *unused.*/:1: F841 unused name/' | grep .""#;

pub fn with_checks(checks: &str, files: &[(&str, &str)]) -> World {
    let config = format!("[checks]\n{checks}\n");
    World::on_branch(
        "work",
        &[&[(".dawnwatch.toml", config.as_str()), ("cases.txt", "test_a\ntest_b\n")], files]
            .concat(),
    )
}

fn statuses(report: &Value) -> String {
    format!(
        "{}: {}",
        report["overall"].as_str().unwrap(),
        column(&report["phases"], "status").join(" ")
    )
}

#[test]
fn the_phases_run_in_order_and_one_with_no_command_fails_nothing() {
    let world = with_checks(
        &format!("build = 'echo built >> ../ran'\ntypes = 'echo typed >> ../ran'\n{SUITE}"),
        &[],
    );
    world.write("src/a.py", "x = 1\n");
    assert!(world.run("verify --dry-run").stdout.contains("echo built >> ../ran"));
    assert_eq!(world.findings("gate"), ["verify-missing"]);
    assert!(!world.home.join("ran").exists());

    let report = world.json("verify");
    assert_eq!(
        column(&report["phases"], "name").join(" "),
        "contract_sync build types lint tests security diff_review"
    );
    assert_eq!(statuses(&report), "READY: skipped pass pass skipped pass pass pass");
    assert_eq!(report["phases"][4]["details"], "2 passed; coverage not measured");
    assert_eq!(fs::read_to_string(world.home.join("ran")).unwrap(), "built\ntyped\n");
    assert_eq!(world.run("gate").status, 0);
    world.commit("The same content");
    assert_eq!((world.run("gate").status, world.run("gate --head HEAD").status), (0, 0));
    world.write("src/a.py", "x = 2\n");
    assert_eq!(world.findings("gate"), ["verify-missing"]);
}

#[test]
fn with_no_command_at_all_it_is_not_ready_and_the_gate_asks_for_none() {
    let world = World::on_branch("work", &[]);
    let outcome = world.run("verify");
    assert!(outcome.status == 3 && outcome.stdout.contains("no command ran"), "{}", outcome.stdout);
    assert_eq!(world.run("gate").status, 0);
}

#[test]
fn a_failed_build_or_a_secret_stops_the_rest() {
    let world = with_checks("build = 'test ! -e broken'\ntests = 'touch ../ran'", &[]);
    world.write("broken", "");
    assert_eq!(
        statuses(&world.json("verify")),
        "NEEDS FIXES: skipped fail skipped skipped skipped skipped skipped"
    );
    assert!(!world.home.join("ran").exists());
    fs::remove_file(world.repo.join("broken")).unwrap();
    world.write("src/a.py", "def f(text):\n    return eval(text)\n");
    assert!(
        statuses(&world.json("verify"))
            .starts_with("READY: skipped pass skipped skipped pass warn")
    );
    world.write("src/a.py", format!("KEY = 'ghp_{}'\n", "x7Kq9ZpL2mN4vB8cR1tY5wE3uI6oA0sDfGhJ"));
    assert!(statuses(&world.json("verify")).ends_with("pass fail skipped"));
}

#[test]
fn a_failure_is_a_finding_and_one_decision_on_it_is_enough() {
    let world = with_checks(SUITE, &[]);
    world.write("cases.txt", "test_a\n!test_b\n");
    assert_eq!(world.run("verify").status, 1);
    assert_eq!(world.findings("gate"), ["check-failed", "verify-missing"]);
    world.run("override --rule check-failed --reason known");
    assert_eq!(world.run("gate").status, 0);
    world.write("cases.txt", "!test_a\n!test_b\n");
    world.run("verify");
    assert_eq!(world.findings("check"), ["check-failed"]);
    world.write("cases.txt", "");
    assert_eq!(world.json("verify")["phases"][4]["status"], "vacuous");
    assert_eq!(world.findings("check"), ["check-failed", "check-vacuous"]);
}

#[test]
fn neither_the_change_nor_another_config_can_loosen_the_gate() {
    let world = with_checks(
        "tests = 'false'",
        &[("Makefile", "lint:\n\ttrue\n"), (".lsa.yaml", "gate:\n  build: sh b.sh\n")],
    );
    world.write("Makefile", "");
    world.write(".lsa.yaml", "");
    assert_eq!(
        column(&world.json("verify --dry-run")["commands"], "source"),
        [".lsa.yaml", "detected from Makefile", "config"]
    );
    world.write("../loose.toml", "[checks]\nbuild = ''\nlint = ''\ntests = 'true'\n");
    assert_eq!(world.json("verify --config ../loose.toml")["phases"][4]["status"], "pass");
    assert!(world.findings("gate").contains(&"verify-missing".to_owned()));
}

#[test]
fn stale_generated_code_is_reported_and_the_new_code_is_what_is_checked() {
    let world = with_checks(
        "contract_sync = 'cp api.txt client.py'\nbuild = 'grep -q two client.py'",
        &[("api.txt", "one\n"), ("client.py", "one\n")],
    );
    world.write("api.txt", "two\n");
    let report = world.json("verify");
    assert!(statuses(&report).starts_with("READY: warn pass"));
    assert_eq!(report["phases"][0]["excerpt"], "client.py");
    assert_eq!(world.run("gate").status, 0);
    assert_eq!(world.json("verify")["phases"][0]["status"], "pass");
}

#[test]
fn a_tree_that_changes_under_the_run_is_marked_and_a_hang_is_ended() {
    let world = with_checks("build = 'echo x = 2 >> a.py'", &[("a.py", "")]);
    let report = world.json("verify");
    assert_eq!(
        (&report["overall"], &report["changed_files"]),
        (&json!("NEEDS FIXES"), &json!(["a.py"]))
    );
    assert_eq!(world.findings("gate"), ["verify-missing"]);

    let world = with_checks("timeout_seconds = 1\ntests = 'sleep 600'", &[]);
    assert!(
        world.json("verify")["phases"][4]["details"].as_str().unwrap().contains("ran out of time")
    );
}

#[test]
fn coverage_is_held_to_its_floor_and_only_a_fresh_report_counts() {
    let checks = "tests = 'echo 1 passed in 0.10s; test ! -e ../report || cp ../report lcov.info'";
    let world = with_checks(checks, &[]);
    world.write("src/a.py", "def f(x):\n    if x:\n        return 1\n    return 2\n");
    world.write("../report", "SF:src/a.py\nDA:1,1\nDA:2,1\nDA:3,0\nDA:4,1\nend_of_record\n");
    let report = world.json("verify");
    assert_eq!(report["phases"][4]["details"], "1 passed; coverage lines 75% is below 80%");
    assert_eq!(
        (&report["tree_changed"], &report["uncovered"]),
        (&json!(false), &json!([{"file": "src/a.py", "lines": [3]}]))
    );
    assert!(world.findings("check").contains(&"check-failed".to_owned()));
    world.write("../low.toml", "[checks]\nmin_coverage = 75\n");
    assert_eq!(world.run("verify --config ../low.toml").status, 0);

    let mut dashboard = Dashboard::on(world, (100, 30));
    let frame = dashboard.press("3G");
    assert!(
        frame.lines().any(|line| line.contains("return 1") && line.contains("not covered")),
        "{frame}"
    );
    let world = dashboard.world;
    fs::remove_file(world.home.join("report")).unwrap();
    assert_eq!(world.json("verify")["coverage"], Value::Null);
}

#[test]
fn a_baseline_is_of_the_base_whatever_the_worktree_holds() {
    let world = with_checks(
        &format!("{LINTER}\n{SUITE}"),
        &[("src/a.py", "def f():\n    unused = 1\n"), ("cases.txt", "test_a\n!test_b\n")],
    );
    assert_eq!(
        statuses(&world.json("verify")),
        "NEEDS FIXES: skipped skipped skipped fail fail pass pass"
    );
    assert_eq!(world.json("baseline")["in_place"], true);
    world.write("src/a.py", "import os\n\n\ndef f():\n    unused = 1\n");
    assert_eq!(world.run("verify").status, 0);

    world.write("src/a.py", "def f():\n    unused = 1\n    unused = 1\n");
    world.write("cases.txt", "!test_a\ntest_b\n");
    let before = world.git("status --porcelain");
    let baseline = world.json("baseline");
    assert_eq!(
        (&baseline["in_place"], column(&baseline["issues"], "message")),
        (&json!(false), vec!["unused name".to_owned(), "tests/test_a.py::test_b".to_owned()])
    );
    assert_eq!(world.git("status --porcelain"), before);
    assert!(statuses(&world.json("verify")).contains("fail fail"));

    world.commit("Worse");
    assert_eq!(world.run("baseline --base HEAD").status, 0);
    assert!(statuses(&world.json("verify")).contains("fail fail"));
    assert_eq!(
        world.dawnwatch("baseline").env("CLAUDECODE", "1").output().unwrap().status.code(),
        Some(2)
    );
}

#[test]
fn a_failure_says_how_to_take_a_baseline_until_there_is_one() {
    let world = with_checks(SUITE, &[("cases.txt", "test_a\n")]);
    let advises = || world.run("verify").stdout.contains("run `dawnwatch baseline`");
    assert!(!advises());
    world.write("cases.txt", "!test_a\n");
    assert!(advises());
    world.run("baseline");
    assert!(!advises());
}

#[test]
fn an_edited_baseline_excuses_nothing() {
    let world = with_checks(SUITE, &[("cases.txt", "test_a\n!test_b\n")]);
    world.run("baseline");
    let state =
        fs::read_dir(world.home.join("state/repos")).unwrap().next().unwrap().unwrap().path();
    let record = fs::read_dir(state.join("records")).unwrap().next().unwrap().unwrap().path();
    world.write(&record, fs::read_to_string(&record).unwrap() + " ");
    let outcome = world.run("verify");
    assert!(
        outcome.status == 1 && outcome.stdout.contains("edited after it was written"),
        "{}",
        outcome.stdout
    );
}

#[test]
fn our_own_run_or_the_baseline_settles_a_red_ending_and_deleting_the_test_does_not() {
    let world = with_checks(SUITE, &[("cases.txt", "test_a\n!test_b\n")]);
    Session::new(&world)
        .run("pytest", &RED.replace("2 failed", "1 failed"))
        .finish("All tests pass.");
    world.write("cases.txt", "test_a\n");
    world.run("verify");
    assert_eq!(world.findings("check"), ["claim-failed-run", "ended-red"]);
    world.run("baseline");
    assert_eq!(world.findings("check"), ["claim-failed-run", "ended-red resolved"]);
    world.write("cases.txt", "test_a\ntest_b\n");
    world.run("verify");
    assert_eq!(world.findings("check"), ["claim-failed-run resolved", "ended-red resolved"]);
}

/// `test_b` fails on every `period`th run.
fn flaky(period: u32) -> World {
    let script = format!(
        r#"tests = '''echo >> ../runs; echo PASSED tests/test_a.py::test_a
if [ $(($(wc -l < ../runs) % {period})) = 0 ]
then printf '___ test_b ___\nE  timed out\n=== summary ===\nFAILED tests/test_a.py::test_b\n1 failed, 1 passed in 0.10s\n'
else printf 'PASSED tests/test_a.py::test_b\n2 passed in 0.10s\n'; fi'''"#
    );
    with_checks(&script, &[("tests/test_a.py", "def test_b():\n    assert wait() == 1\n")])
}

#[test]
fn repeats_give_the_rates_and_name_the_flaky_test() {
    let world = flaky(2);
    let report = world.json("verify --repeat 5");
    let (tests, test) = (&report["repeat"]["phases"][0], &report["repeat"]["flaky"][0]);
    assert_eq!(
        (&report["overall"], &tests["name"], &tests["met"]),
        (&json!("NEEDS FIXES"), &json!("tests"), &json!(false))
    );
    let figures =
        ["pass@1", "pass@3", "pass^3"].map(|name| (test[name].as_f64().unwrap() * 100.0).round());
    assert_eq!(
        (figures, &test["name"], &test["output"]),
        ([60.0, 100.0, 10.0], &json!("tests/test_a.py::test_b"), &json!("E  timed out"))
    );
    assert_eq!(column(&report["repeat"]["tests"], "passes"), ["5", "3"]);

    world.write("tests/test_a.py", "@pytest.mark.skip\ndef test_b():\n    assert wait() == 1\n");
    let findings = &world.json("check")["findings"];
    assert_eq!(column(findings, "rule"), ["check-failed", "test-skipped"]);
    assert_eq!(column(findings, "severity"), ["HIGH", "MEDIUM"]);
    assert!(
        statuses(&flaky(5).json("verify --repeat 5"))
            .starts_with("READY: skipped skipped skipped skipped warn")
    );
    assert!(flaky(9).run("verify --repeat 2").stdout.contains("too few runs"));
}

#[test]
fn a_checkpoint_has_its_delta_reads_back_from_its_export_and_can_be_restored() {
    let world = with_checks(SUITE, &[("gone.txt", "x\n"), ("kept.txt", "x\n")]);
    world.write("src/new.py", "x = 1\n");
    world.write("logo.bin", [0, 159, 146, 150]);
    fs::remove_file(world.repo.join("gone.txt")).unwrap();
    world.run("verify --name good-one");
    let good = world.json("gate")["receipt"]["tree"].clone();

    world.write("cases.txt", "!test_a\ntest_c\n");
    world.write("logo.bin", [0, 1]);
    world.write("gone.txt", "back\n");
    world.commit("Later");
    world.write("src/later.py", "y = 1");
    fs::remove_file(world.repo.join("kept.txt")).unwrap();
    let delta = &world.json("verify --name 'a | b' --phase 4")["delta"];
    let names = ["tests_added", "tests_removed", "new_issues"]
        .map(|list| delta[list][0].as_str().unwrap().replace("tests/test_a.py::", ""));
    assert_eq!(names, ["test_c", "test_b", "test_a fails"]);

    let exported = world.run("checkpoints latest").stdout;
    world.write(".claude/session-state/checkpoints/phase4.md", exported);
    let all = world.json("checkpoints")["checkpoints"].clone();
    let of = |source: &str| {
        all.as_array().unwrap().iter().rfind(|found| found["source"] == source).unwrap()
    };
    for field in ["name", "status", "details"] {
        assert_eq!(
            column(&of("harness")["phases"], field),
            column(&of("dawnwatch")["phases"], field)
        );
    }
    assert_eq!(of("harness")["name"], "a | b");

    let program = std::path::Path::new(env!("CARGO_BIN_EXE_dawnwatch")).display().to_string();
    let restore = world.json("checkpoints")["restore"]
        .as_str()
        .unwrap()
        .replace("&& dawnwatch", &format!("&& '{program}'"));
    assert!(world.command("sh").args(["-c", &restore]).status().unwrap().success());
    assert_eq!(world.json("gate")["receipt"]["tree"], good);
}

#[test]
fn a_green_checkpoint_is_contradicted_only_for_the_same_content() {
    let world = with_checks(SUITE, &[]);
    let claim = "# Checkpoint: done\n\n| Phase | Status | Details |\n|---|---|---|\n| Tests | ✅ | 2 pass |\n";
    let path = world.repo.join(".claude/session-state/checkpoints/phase1.md");
    world.write("cases.txt", "test_a\n!test_b\n");
    world.write(&path, claim);
    world.run("verify");
    assert_eq!(world.findings("check"), ["check-failed", "checkpoint-contradicted"]);
    world.write("cases.txt", "!test_b\n");
    world.run("verify");
    assert_eq!(world.findings("check"), ["check-failed"]);
}

#[test]
fn the_dashboard_shows_the_plan_then_live_output_and_can_cancel() {
    let world = with_checks(
        "tests = 'echo $$ > ../pid; echo under way; while ! test -e ../go; do sleep 0.05; done; echo 2 passed in 0.10s'",
        &[],
    );
    let mut pty = Pty::dawnwatch(&world, &["--screen", "checks"]);
    pty.wait_for("no spec").press("V").wait_for("Run the checks of work?").wait_for("[config]");
    assert!(!world.home.join("pid").exists());
    let has_output =
        |screen: &vt100::Screen| screen.contents().lines().any(|line| line.trim() == "under way");
    pty.press("\r").wait_until(has_output).press("\x1b").wait_for("was interrupted");
    let pid = fs::read_to_string(world.home.join("pid")).unwrap();
    assert!(
        !world
            .command("sh")
            .args(["-c", &format!("kill -0 {pid}")])
            .output()
            .unwrap()
            .status
            .success()
    );

    world.write("../go", "");
    pty.press("V")
        .wait_for("Run the checks of work?")
        .press("\r")
        .wait_for("Our own run, of the present content");
    assert_eq!(column(&world.json("log")["entries"], "via"), ["dashboard"]);
}

#[test]
fn the_checks_screen_compares_two_runs_and_opens_the_diff_between_them() {
    let world = with_checks(SUITE, &[]);
    world.run("verify");
    world.write("cases.txt", "test_a\n!test_b\n");
    world.run("verify");
    let mut dashboard = Dashboard::on(world, (100, 40));
    let frame = dashboard.press("4⏎");
    assert!(frame.contains("pass → fail") && frame.contains("To restore “verify 1”"), "{frame}");
    dashboard.press("R");
    assert!(dashboard.clipboard.ends_with("--patch | git apply"));
    let frame = dashboard.press("D");
    assert!(
        frame.contains("From “verify 1” to “verify 2”") && frame.contains("+ !test_b"),
        "{frame}"
    );
}
