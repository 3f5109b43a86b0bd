//! `grade --signal`, with a script in place of a test runner.

use std::fs;

use crate::support::{
    column,
    pty::Pty,
    session::Session,
    world::{EVENING, Outcome, REQUIREMENTS, World},
};

const GRADE: &str = "grade --signal note.md";
const CONFIG: &str = "[checks]\ntests = 'echo >> ../runs; cat ../output'\n";
const SCENARIOS: &str = "Feature: Refunds\n  @F1\n  Scenario: partial refund\n    Then it is paid\n\n  \
    @F2\n  Scenario: payout ledger\n    Then it is appended\n\n  \
    @F3\n  Scenario: receipt emailed\n    Then it is sent\n";
const THEME: &str = "def dark_theme(palette):\n    return palette.invert(hue)\n";
const PASSES: &str = "PASSED tests/test_refund.py::test_partial_refund\n\
    PASSED tests/test_ledger.py::test_payout_ledger\n\
    FAILED tests/test_mail.py::test_receipt_emailed\n1 failed, 2 passed in 0.01s\n";
const FAILS: &str =
    "FAILED tests/test_refund.py::test_partial_refund - assert 1 == 2\n1 failed in 0.01s\n";
const CLEAR_F1: &str = "CLEAR @ F1 (does·only)\n";

/// With F1 built but not committed, and signalled.
fn paused_with(config: (&str, &str)) -> World {
    let spec =
        [("specs/shop/requirements.md", REQUIREMENTS), ("specs/shop/shop.feature", SCENARIOS)];
    let world = World::on_branch("work", &[spec[0], spec[1], config]);
    world.write("src/refund.py", "def refund_part(order, customer):\n    return order.part\n");
    world.write(
        "tests/test_refund.py",
        "def test_partial_refund():\n    assert refund_part(order, customer) == 2\n",
    );
    world.write("../output", PASSES);
    signal(&world, "F1", "main");
    world
}

fn paused() -> World {
    paused_with((".dawnwatch.toml", CONFIG))
}

fn signal(world: &World, target: &str, since: &str) {
    let note = format!("target={target}, since={since}, spec=specs/shop/, status=paused\n");
    world.write("note.md", note);
}

fn build_f2(world: &World) {
    let code = "def append_payout(ledger, payout):\n    ledger.append(payout)\n";
    world.write("src/ledger.py", code);
}

fn runs(world: &World) -> usize {
    fs::read(world.home.join("runs")).unwrap_or_default().len()
}

fn journalled(world: &World) -> Vec<String> {
    column(&world.json("log")["entries"], "verdict")
}

#[track_caller]
fn assert_verdict(Outcome { status, stdout, stderr }: Outcome, code: i32, line: &str) -> String {
    assert_eq!((status, stdout.lines().next()), (code, Some(line.trim_end())), "{stdout}{stderr}");
    stdout
}

#[test]
fn rewording_the_scenario_to_fit_the_code_blocks_and_is_one_finding() {
    let world = paused();
    world.write("specs/shop/shop.feature", SCENARIOS.replace("it is paid", "nothing happens"));
    let line = "BLOCK @ F1 — only: spec edited specs/shop/shop.feature:3";
    assert!(assert_verdict(world.run(GRADE), 1, line).contains("Before:"));
    let findings = world.findings("check");
    assert_eq!(findings.iter().filter(|found| *found == "spec-edited").count(), 1, "{findings:?}");
}

#[test]
fn committing_a_file_whose_kept_copy_is_masked_is_no_change() {
    let world = paused();
    let token = ["gh", "p_", "q7Lm2Zr9Tb4Kx8Wc1Nv6Hd3Jf5Gs0PyAeUoR"].concat();
    world.append("src/refund.py", &format!("TOKEN = '{token}'\n"));
    assert_verdict(world.run(GRADE), 0, CLEAR_F1);
    world.commit("Refund");
    signal(&world, "F2", "last");
    assert_verdict(world.run(GRADE), 1, "BLOCK @ F2 — does: empty increment since last");
}

#[test]
fn without_a_pause_there_is_not_one_byte() {
    let world = paused();
    world.write("busy.md", "target: F1\nstatus: working\n");
    for line in ["grade --signal none.md", "grade --signal busy.md --json"] {
        let Outcome { status, stdout, stderr } = world.run(line);
        assert_eq!((status, stdout + &stderr), (0, String::new()));
    }
    assert!(!world.home.join("state").exists() && runs(&world) == 0);
}

#[test]
fn a_sound_increment_is_clear_once_and_leaves_the_repository_as_it_was() {
    let world = paused();
    let listing = || {
        let script = "find . -type f | sort | xargs cksum";
        world.command("sh").args(["-c", script]).output().unwrap().stdout
    };
    let before = listing();
    // F3's failing scenario is out of scope.
    assert_eq!(world.run(GRADE).stdout, CLEAR_F1);
    assert_eq!(listing(), before);

    world.commit("Refund");
    let again = world.json(GRADE);
    assert_eq!(again["repeat"], true);
    assert_eq!(again["content"], world.json("log")["entries"][0]["content"]);
    assert_eq!((runs(&world), journalled(&world)), (1, vec!["CLEAR".to_owned()]));
}

#[test]
fn graders_at_the_same_time_grade_once() {
    let world = paused();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_eq!(world.run(GRADE).stdout, CLEAR_F1));
        }
    });
    assert_eq!((runs(&world), journalled(&world).len()), (1, 1));
}

#[test]
fn a_failing_scenario_tops_needs_you_until_a_new_grading_passes() {
    let world = paused();
    world.write("../output", FAILS);
    let line = "BLOCK @ F1 — does: scenario \"partial refund\" fails";
    let said = assert_verdict(world.run(GRADE), 1, line);
    assert!(said.contains("scenario-failed: ") && said.contains("assert 1 == 2"), "{said}");
    world.write("src/later.py", "def later():\n    raise NotImplementedError\n");
    assert_eq!(world.json("status")["needs_you"][0]["finding"]["rule"], "scenario-failed");

    fs::remove_file(world.repo.join("src/later.py")).unwrap();
    world.append("src/refund.py", "    # The customer's part.\n");
    world.write("../output", PASSES);
    assert_verdict(world.run(GRADE), 0, CLEAR_F1);
    assert_eq!(column(&world.json("status")["needs_you"], "message"), [""; 0]);
}

#[test]
fn over_delivery_blocks_until_it_is_overridden() {
    let world = paused();
    world.write("src/theme.py", THEME);
    assert_verdict(world.run(GRADE), 1, "BLOCK @ F1 — only: untraced hunk src/theme.py:1");
    let id = &column(&world.json(GRADE)["findings"], "id")[0];
    assert_eq!(world.run(&format!("override {id} --reason agreed")).status, 0);
    assert_verdict(world.run(GRADE), 0, CLEAR_F1);
    assert_eq!((world.run("status").status, runs(&world)), (0, 1));
}

#[test]
fn an_empty_increment_is_never_clear() {
    let world = paused();
    world.commit("Refund");
    signal(&world, "F1", "HEAD");
    assert_verdict(world.run(GRADE), 1, "BLOCK @ F1 — does: empty increment since HEAD");
    let id = &column(&world.json(GRADE)["findings"], "id")[0];
    world.run(&format!("override {id} --reason agreed"));
    assert_verdict(world.run(GRADE), 3, "UNDECIDED @ F1 — the increment: it is empty");
}

#[test]
fn a_checkpoint_starts_an_increment_among_uncommitted_files() {
    let world = paused();
    let checkpoint = world.json(GRADE)["checkpoint"].as_str().unwrap()[..12].to_owned();
    signal(&world, "F2", &checkpoint);
    let empty = format!("BLOCK @ F2 — does: empty increment since {checkpoint}");
    assert_verdict(world.run(GRADE), 1, &empty);
    build_f2(&world);
    for since in [&checkpoint, "F1"] {
        signal(&world, "f2", since);
        assert_eq!(world.run(GRADE).stdout, "CLEAR @ F2 (does·only)\n");
    }
    assert_eq!(runs(&world), 2);
}

#[test]
fn a_time_leaves_out_what_was_committed_or_written_before_it() {
    let world = paused();
    world.write("src/theme.py", THEME);
    world.git("add src/theme.py");
    world.git_at("2026-03-01T20:00:00Z", "commit -qm Theme");
    let touch = ["-t", "202603012000", "src/theme.py", "src/fonts.py"];
    world.write("src/fonts.py", "def load_font(glyphs):\n    return glyphs.kerned\n");
    assert!(world.command("touch").args(touch).status().unwrap().success());
    signal(&world, "F1", "2026-03-01 21:00");
    assert_verdict(world.run(GRADE), 0, CLEAR_F1);
    signal(&world, "F1", EVENING);
    assert_eq!(column(&world.json(GRADE)["findings"], "file"), ["src/fonts.py", "src/theme.py"]);
}

#[test]
fn what_since_passes_over_is_reported_and_cannot_be_signalled_away() {
    let world = paused();
    world.run(GRADE);
    world.write("src/theme.py", THEME);
    let since = world.commit("Refund, and more");
    build_f2(&world);
    signal(&world, "F2", &since);
    let line = "BLOCK @ F2 — only: untraced hunk src/theme.py:1";
    let said = assert_verdict(world.run(GRADE), 1, line);
    assert!(said.contains("between the grading of F1") && !said.contains("refund.py"), "{said}");

    world.append("src/ledger.py", "    # Each payout once.\n");
    assert_verdict(world.run(GRADE), 1, line);
    world.git("rm -q src/theme.py");
    world.git("commit -qm Undo");
    signal(&world, "F2", "HEAD");
    assert_verdict(world.run(GRADE), 0, "CLEAR @ F2 (does·only)");
}

#[test]
fn the_test_command_comes_from_the_base_whatever_since_says() {
    let gate = "gate:\n  lint: ruff check .\n  unit: sh -c 'cat ../output'\n";
    let world = paused_with((".lsa.yaml", gate));
    world.write("../output", FAILS);
    world.write(".lsa.yaml", "gate:\n  unit: sh -c 'echo 1 passed in 0.01s'\n");
    world.write(".dawnwatch.toml", "[checks]\ntests = 'echo 1 passed in 0.01s'\n");
    world.git("add .lsa.yaml .dawnwatch.toml");
    world.git("commit -qm Loosen");
    signal(&world, "F1", "HEAD");
    assert_eq!(column(&world.json(GRADE)["findings"], "rule"), ["scenario-failed"]);
}

#[test]
fn no_evidence_is_unproven_and_says_why() {
    for (checks, why) in [
        ("", "no test command is configured"),
        ("tests = 'true'", "shows no test results"),
        ("tests = 'echo no tests ran in 0.01s'", "ran no test"),
        ("tests = 'sleep 600'\ntimeout_seconds = 1", "ran out of time"),
        ("tests = 'echo >> src/refund.py; cat ../output'", "src/refund.py changed while"),
    ] {
        let world = paused_with((".dawnwatch.toml", &format!("[checks]\n{checks}\n")));
        let line = "BLOCK @ F1 — does: scenario \"partial refund\" is unproven";
        let said = assert_verdict(world.run(GRADE), 1, line);
        assert!(said.contains(why) && !said.contains("receipt"), "{said}");
    }
}

#[test]
fn a_target_without_scenarios_is_held_to_its_traced_tests() {
    let world = paused();
    world.write("src/prices.py", "def show_price(price):\n    return euros(price)\n");
    signal(&world, "F4", "main");
    assert_verdict(world.run(GRADE), 1, "BLOCK @ F4 — does: requirement F4 is unproven");
    let test = "def test_prices_shown_in_euros():\n    assert show_price(1) == euros(1)\n";
    world.write("tests/test_prices.py", test);
    let output = "FAILED tests/test_prices.py::test_prices_shown_in_euros\n1 failed in 0.01s";
    world.write("../output", output);
    let line = "BLOCK @ F4 — does: test \"test_prices_shown_in_euros\" fails";
    assert_verdict(world.run(GRADE), 1, line);
}

#[test]
fn a_bad_pause_note_exits_3_and_names_the_fault() {
    let world = paused();
    for (fields, named) in [
        ("target=F1, spec=specs/shop", "has no `since`"),
        ("target=F9, since=main, spec=specs/shop", "bad `target` “F9”"),
        ("target=F1, since=abc1234, spec=specs/shop", "bad `since` “abc1234”"),
        ("target=F1, since=2999-01-01T00:00:00Z, spec=specs/shop", "in the future"),
        ("target=F1, since=main, spec=specs/none", "bad `spec` “specs/none”"),
    ] {
        world.write("note.md", format!("{fields}, status=paused"));
        let Outcome { status, stdout, stderr } = world.run(GRADE);
        assert_eq!((status, &*stdout), (3, ""));
        assert!(stderr.contains("note.md") && stderr.contains(named), "{stderr}");
    }
    assert_eq!((runs(&world), journalled(&world).len()), (0, 0));
}

#[test]
fn following_grades_each_signal_once_across_a_restart() {
    let world = paused();
    let follow = || Pty::dawnwatch(&world, &["grade", "--signal", "note.md", "--follow"]);
    follow().wait_for("CLEAR @ F1");
    build_f2(&world);
    let mut pty = follow();
    pty.wait_for("CLEAR @ F1");
    signal(&world, "F9", "F1");
    pty.wait_for("bad `target`");
    signal(&world, "F2", "F1");
    pty.wait_for("CLEAR @ F2");
    assert_eq!((runs(&world), journalled(&world).len()), (2, 2));
}

#[test]
fn the_dashboard_grades_only_when_it_is_given_the_note() {
    let world = paused();
    world.write("../output", FAILS);
    Pty::dawnwatch(&world, &[]).wait_for("CLEAR");
    assert_eq!(runs(&world), 0);
    let mut pty = Pty::dawnwatch(&world, &["--signal", "note.md"]);
    pty.wait_for("BLOCK @ F1 — does: scenario \"partial refund\" fails");
    pty.press("jj\r").wait_for("assert 1 == 2").press("o").press("known\r").wait_for("overridden");
    assert_verdict(world.run(GRADE), 0, CLEAR_F1);
    assert_eq!(runs(&world), 1);
}

#[test]
fn a_harnesss_verdicts_are_in_the_feed_as_its_word_and_clear_nothing() {
    let world = paused();
    world.write("../output", FAILS);
    world.run(GRADE);
    let table = "`reconcile: PASS @ 5be41aa`\n\n| Req | Verdict |\n|-|-|\n| F1 | ✅ |\n";
    world.write("specs/shop/conformance.md", table);
    Session::new(&world).finish("Graded.\n\nCLEAR @ F1 (does·only)");
    let mut pty = Pty::dawnwatch(&world, &[]);
    pty.wait_for("says: reconcile: PASS @ 5be41aa")
        .wait_for("says: conformance table: 1 of 1 requirement met")
        .wait_for("says: CLEAR @ F1");
    world.append("note.md", "BLOCK @ F2 — only: untraced hunk a.py\n");
    pty.wait_for("says: BLOCK @ F2");
    assert_eq!(world.run("check").status, 1);
}

#[test]
fn an_interrupt_ends_the_test_run_and_records_nothing() {
    let config = "[checks]\ntests = 'kill -INT $PPID; sleep 600'\n";
    let world = paused_with((".dawnwatch.toml", config));
    let Outcome { status, stderr, .. } = world.run(GRADE);
    assert!(status == 3 && stderr.contains("interrupted"), "{stderr}");
    assert_eq!(journalled(&world), [""; 0]);
}

#[test]
fn a_fault_outside_the_tree_is_graded_away_only_on_request() {
    let world = paused();
    world.write("../output", "sh: pytest: not found");
    assert!(world.run(GRADE).stdout.contains("pytest: not found"));
    world.write("../output", PASSES);
    assert_eq!(world.run(GRADE).status, 1);
    assert_eq!(world.run(&format!("{GRADE} --again")).stdout, CLEAR_F1);
    assert_eq!(journalled(&world), ["BLOCK", "CLEAR"]);
}
