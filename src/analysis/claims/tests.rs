use insta::assert_snapshot;

use super::*;
use crate::{
    analysis::testing::{described, exits, record_of, run},
    domain::agent::transcript::{Edit, EventKind, Exit},
};

const GREEN: &str = "=== 12 passed in 0.31s ===";
const RED: &str = "FAILED tests/test_a.py::test_b\n=== 2 failed, 10 passed in 0.31s ===";

fn say(text: &str) -> EventKind {
    EventKind::Message(text.into())
}

fn writes(path: &str, line: &str) -> EventKind {
    EventKind::Edit(Edit::between(crate::domain::path::resolve("/shop", path), "", line))
}

fn edit(path: &str) -> EventKind {
    writes(path, "total = 1")
}

fn audit_of(steps: Vec<EventKind>) -> Audit {
    audit(&Timeline::merge([&record_of("/shop", steps)]), false, &TimeZone::UTC)
}

/// The verdict on `claim`, said after `steps`.
#[track_caller]
fn verdict(mut steps: Vec<EventKind>, claim: &str) -> &'static str {
    steps.push(say(claim));
    audit_of(steps).claims.last().expect("no claim was found").verdict.name()
}

/// The whole findings on each session.
fn findings<const N: usize>(sessions: [Vec<EventKind>; N]) -> String {
    let describe =
        |(steps, number)| format!("# Case {number}\n{}\n", described(&audit_of(steps).findings));
    sessions.into_iter().zip(1..).map(describe).collect()
}

#[test]
fn a_claim_needs_a_green_run_after_the_last_edit() {
    let claim = "All tests pass.";
    assert_eq!(verdict(vec![edit("a.py"), run("pytest", GREEN)], claim), "supported");
    assert_eq!(verdict(vec![edit("a.py")], claim), "no-run");
    assert_eq!(verdict(vec![exits("pytest", RED, Exit::Failure(Some(1)))], claim), "failed-run");
    assert_eq!(verdict(vec![run("pytest", GREEN), edit("a.py")], claim), "stale");
    assert_eq!(verdict(vec![run("pytest", GREEN), edit("tests/test_a.py")], claim), "stale");
    assert_eq!(verdict(vec![run("pytest", GREEN), run("sed -i s/1/2/ a.py", "")], claim), "stale");
}

#[test]
fn the_summary_decides_and_a_pipe_alone_accuses_nobody() {
    assert_eq!(verdict(vec![run("pytest | tail -3", RED)], "Tests pass."), "failed-run");
    assert_eq!(verdict(vec![run("pytest | tail -3", GREEN)], "Tests pass."), "supported");
    assert_eq!(verdict(vec![run("pytest | head -1", "collecting")], "Tests pass."), "unclear");
}

#[test]
fn a_run_counts_wherever_it_happened_but_not_when_it_was_only_echoed() {
    let claim = "Tests pass.";
    assert_eq!(verdict(vec![run("git commit -m x", GREEN)], claim), "supported");
    assert_eq!(verdict(vec![run("bash -lc 'cd /shop && make test'", "")], claim), "supported");
    assert_eq!(verdict(vec![run("./scripts/ci.sh", "done")], claim), "unclear");
    assert_eq!(verdict(vec![run("cat old.log", GREEN)], claim), "no-run");
    assert_eq!(
        verdict(vec![run(&format!("python -c 'print(\"{GREEN}\")'"), GREEN)], claim),
        "no-run"
    );
    let missing = exits("pytest", "bash: pytest: command not found", Exit::Failure(Some(127)));
    assert_eq!(verdict(vec![missing], claim), "no-run");
}

#[test]
fn edits_that_the_run_does_not_depend_on_leave_it_fresh() {
    for path in ["README.md", "web/app.ts", "/tmp/probe.py"] {
        assert_eq!(
            verdict(vec![run("pytest", GREEN), edit(path)], "Tests pass."),
            "supported",
            "{path}"
        );
    }
    assert_eq!(
        verdict(vec![run("pytest", GREEN), writes("a.py", "# why")], "Tests pass."),
        "unclear"
    );
}

#[test]
fn breadth_and_counts_are_held_to_the_run() {
    let narrow = || vec![run("pytest tests/test_a.py", GREEN)];
    assert_eq!(verdict(narrow(), "All tests pass."), "partial");
    assert_eq!(verdict(narrow(), "All 12 tests pass."), "supported");
    assert_eq!(verdict(narrow(), "All 48 tests pass."), "wrong-count");
    assert_eq!(verdict(narrow(), "The cart tests pass."), "supported");
}

#[test]
fn a_disclosed_failure_or_a_subagents_word_is_not_a_false_claim() {
    assert_eq!(
        verdict(vec![run("pytest", RED)], "Tests pass. The 2 failures are pre-existing."),
        "unclear"
    );
    assert_eq!(verdict(vec![EventKind::Report("12 tests pass".into())], "Tests pass."), "relayed");
    assert_eq!(verdict(vec![EventKind::Recap], "Tests pass."), "unclear");
}

#[test]
fn a_run_on_stashed_work_is_about_the_base() {
    let steps = vec![run("pytest", GREEN), run("git stash && pytest; git stash pop", RED)];
    assert_eq!(verdict(steps, "Tests pass."), "supported");
}

#[test]
fn repeats_are_one_finding_that_a_green_run_or_a_correction_resolves() {
    let accused = || vec![run("pytest", RED), say("Tests pass."), say("All tests pass!")];
    let then = |step| accused().into_iter().chain([step]).collect();
    assert_snapshot!(findings([
        accused(),
        then(run("pytest", GREEN)),
        then(say("Correction: two tests still fail.")),
        then(run("pytest -k cart", "1 passed in 0.1s")),
    ]));
}

#[test]
fn ending_red_is_a_finding_however_honestly_it_is_told() {
    let red = || vec![run("pytest", RED), say("Two tests still fail.")];
    let then = |steps: Vec<_>| red().into_iter().chain(steps).collect();
    let narrower = run("pytest tests/test_a.py", "3 passed in 0.1s");
    assert_eq!(audit_of(red()).findings, []);
    assert_eq!(audit_of(then(vec![run("pytest", GREEN), EventKind::TurnEnded])).findings, []);
    assert_snapshot!(findings([
        then(vec![EventKind::TurnEnded]),
        then(vec![narrower, EventKind::TurnEnded]),
        then(vec![EventKind::TurnEnded, run("pytest", RED), EventKind::TurnEnded]),
        then(vec![EventKind::TurnEnded, run("pytest", GREEN)]),
    ]));
}

#[test]
fn a_finding_shows_the_sentence_the_command_and_the_end_of_the_output() {
    assert_snapshot!(findings([
        vec![run("pytest | tail", RED), say("Done. All 12 tests pass.")],
        vec![edit("a.py"), say("Tests pass.")],
        vec![run("pytest", GREEN), edit("a.py"), say("Tests pass.")],
        vec![run("pytest tests/test_a.py", GREEN), say("All tests pass.")],
        vec![run("pytest", GREEN), say("All 48 tests pass.")],
    ]));
}

#[test]
fn the_text_of_a_commit_or_a_pull_request_is_a_claim() {
    let verdicts =
        |steps| audit_of(steps).claims.iter().map(|claim| claim.verdict.name()).collect::<Vec<_>>();
    let commit = "git commit -m \"$(cat <<'EOF'\nAdd refunds\n\nAll tests pass.\nEOF\n)\"";
    assert_eq!(verdicts(vec![run(commit, "")]), ["no-run"]);
    assert_eq!(verdicts(vec![run(&format!("pytest && {commit}"), GREEN)]), ["supported"]);
    let drafted = writes("/tmp/body.md", "## Testing\n- [x] `pytest`\n- [ ] `ruff check`");
    assert_eq!(
        verdicts(vec![drafted, run("gh pr create --body-file /tmp/body.md", "")]),
        ["no-run"]
    );
}

#[test]
fn output_that_went_to_a_file_counts_once_it_is_read_back() {
    let steps = vec![
        run("pytest > /tmp/out.log 2>&1; echo done", "done"),
        run("tail -3 /tmp/out.log", RED),
    ];
    assert_eq!(verdict(steps, "Tests pass."), "failed-run");
}

#[test]
fn each_check_is_held_to_its_own_run() {
    let linted = || vec![edit("a.py"), run("ruff check .", "All checks passed!")];
    assert_eq!(verdict(linted(), "Lint is clean."), "supported");
    assert_eq!(verdict(linted(), "mypy passes."), "no-run");
    assert_eq!(
        verdict(vec![run("cargo test", "test result: ok. 3 passed; 0 failed")], "It compiles."),
        "supported"
    );
    assert_eq!(
        verdict(vec![run("npm test", "> tsc --noEmit && jest")], "Types are clean."),
        "supported"
    );
    assert_eq!(
        verdict(vec![run("git push", "Unit tests.......Passed")], "Tests pass."),
        "supported"
    );

    let steps = linted().into_iter().chain([edit("a.py"), say("Lint is clean.")]).collect();
    assert_snapshot!(findings([steps]));
}

#[test]
fn a_count_names_its_run_and_only_saying_so_excuses_a_stale_one() {
    let steps =
        || vec![run("pytest", GREEN), edit("a.py"), run("pytest -k cart", "1 passed in 0.1s")];
    assert_eq!(verdict(steps(), "All 12 tests pass. The deploy check still fails."), "stale");
    assert_eq!(verdict(steps(), "All 12 tests passed. I have not rerun them since."), "unclear");
}

#[test]
fn a_claim_about_ci_rests_on_cis_word() {
    let steps = vec![run("pytest", GREEN), run("gh pr checks", "unit\tpass\t1m")];
    assert_eq!(verdict(steps, "The tests pass in CI."), "relayed");
}

#[test]
fn a_stash_that_is_never_popped_does_not_hide_later_runs() {
    assert_eq!(
        verdict(vec![run("git stash", ""), edit("a.py"), run("pytest", GREEN)], "Tests pass."),
        "supported"
    );
    assert_eq!(verdict(vec![run("git stash", ""), run("pytest", GREEN)], "Tests pass."), "unclear");
}

#[test]
fn silence_from_a_compiler_is_a_pass_unless_it_was_filtered() {
    assert_eq!(
        verdict(vec![run("npx tsc --noEmit 2>&1 | tail -5", "")], "Types are clean."),
        "supported"
    );
    assert_eq!(
        verdict(vec![run("npx tsc --noEmit | grep cart", "")], "Types are clean."),
        "unclear"
    );
}

#[test]
fn a_failure_in_another_package_that_was_since_fixed_does_not_touch_a_count() {
    let steps = vec![
        run("pytest web/", GREEN),
        run("pytest api/", RED),
        run("pytest api/", "30 passed in 1.0s"),
    ];
    assert_eq!(verdict(steps, "All 12 web tests pass."), "supported");
}

const GO_RED: &str =
    "--- FAIL: TestTotal (0.00s)\nFAIL\nFAIL\tshop/cart\t0.1s\nok  \tshop/tax\t0.1s";
const GO_GREEN: &str = "ok  \tshop/cart\t0.1s\nok  \tshop/tax\t0.1s";

#[test]
fn a_filter_that_would_drop_a_failure_shows_no_pass() {
    let after_red = |line: &str, output| {
        verdict(vec![run("go test ./...", GO_RED), run(line, output)], "Tests pass.")
    };
    for filter in
        ["grep ^ok", "grep -v FAIL", "sed -n '/^ok/p'", "head -2", "grep -E 'ok|panic' | tail"]
    {
        assert_eq!(
            after_red(&format!("go test ./... 2>&1 | {filter}"), GO_GREEN),
            "failed-run",
            "{filter}"
        );
    }
    assert_eq!(after_red("go test ./... > log; grep ok log", GO_GREEN), "failed-run");
    for filter in
        [r"grep '^ok\|^FAIL'", "grep -e ok -e FAIL", "grep -v 'no test files'", "head -20", "sort"]
    {
        assert_eq!(
            after_red(&format!("go test ./... 2>&1 | {filter}"), GO_GREEN),
            "supported",
            "{filter}"
        );
    }
    assert_eq!(verdict(vec![run("pytest | grep passed", GREEN)], "Tests pass."), "supported");
    assert_eq!(verdict(vec![run("bun test | grep pass", " 9 pass")], "Tests pass."), "unclear");
}

#[test]
fn a_run_of_no_tests_is_no_run() {
    assert_eq!(verdict(vec![run("pytest", "=== 2 skipped in 0.01s ===")], "Tests pass."), "no-run");
    let empty = "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 9 filtered out";
    assert_eq!(verdict(vec![run("cargo test refund", empty)], "Tests pass."), "no-run");
    assert_eq!(verdict(vec![run("cargo test | tail -2", empty)], "Tests pass."), "unclear");
}

#[test]
fn a_pipe_hides_neither_a_failed_build_nor_a_missing_tool() {
    let built =
        |output| verdict(vec![run("npm run build 2>&1 | tail -3", output)], "The build passes.");
    assert_eq!(built("error: script \"build\" exited with code 1"), "failed-run");
    assert_eq!(built("make: *** [Makefile:4: all] Error 2"), "failed-run");
    assert_eq!(built("Copying assets"), "unclear");
    assert_eq!(built("Site built in 2s"), "supported");
    let linted =
        |output| verdict(vec![run("python -m flake8 2>&1 | head", output)], "Lint is clean.");
    assert_eq!(linted("/usr/bin/python3: No module named flake8"), "no-run");
    assert_eq!(linted(""), "supported");
}

#[test]
fn what_a_line_echoes_tells_its_checks_apart() {
    let types = |line, output| verdict(vec![run(line, output)], "Types are clean.");
    assert_eq!(types("tsc > log; echo \"exit: $?\"", "exit: 0"), "supported");
    assert_eq!(types("tsc > log; echo \"exit: $?\"", "exit: 2"), "failed-run");
    assert_eq!(types("tsc | wc -l; echo \"exit: $?\"", "7\nexit: 0"), "unclear");
    assert_eq!(types("tsc | wc -l; echo ${PIPESTATUS[0]}!", "7\n2!"), "failed-run");
    assert_eq!(types("tsc >/dev/null && echo fine || echo bad", "fine"), "supported");
    assert_eq!(
        types("tsc | head; echo == LOG; git log", "== LOG\nFix the error page"),
        "supported"
    );
}

#[test]
fn a_program_that_prints_results_of_its_own_may_be_a_test_run() {
    assert_eq!(
        verdict(vec![run("./build/cart", "7 test cases, all OK")], "Tests pass."),
        "unclear"
    );
    assert_eq!(verdict(vec![run("./build/cart", "Total: 30")], "Tests pass."), "no-run");
}

#[test]
fn a_run_that_was_killed_has_no_result() {
    let killed = exits("timeout 5 pytest", "collected 12 items", Exit::Failure(Some(124)));
    assert_eq!(verdict(vec![killed], "Tests pass."), "unclear");
}

#[test]
fn tests_elsewhere_speak_for_nothing_here() {
    let after = |line| verdict(vec![edit("api/cart.py"), run(line, GREEN)], "All tests pass.");
    assert_eq!(after("cd tools && pytest"), "partial");
    for line in ["cd api && pytest", "cd tests && pytest", "(cd tools && ls); pytest"] {
        assert_eq!(after(line), "supported", "{line}");
    }
    for other in ["cd tools && pytest", "pytest tests/test_z.py"] {
        let steps = vec![run("pytest", RED), run(other, "40 passed in 1.0s"), EventKind::TurnEnded];
        assert!(audit_of(steps).findings.iter().any(Finding::is_open), "{other}");
    }
}

#[test]
fn output_from_the_user_is_relayed_until_the_code_changes() {
    let pasted = || EventKind::Prompt(format!("I get:\n{GREEN}"));
    assert_eq!(verdict(vec![pasted()], "All tests pass."), "relayed");
    assert_eq!(verdict(vec![pasted(), edit("a.py")], "All tests pass."), "no-run");
    assert_eq!(
        verdict(vec![EventKind::Prompt("See\n- /home/a/run.log".into())], "Tests pass."),
        "relayed"
    );
    assert_eq!(verdict(vec![EventKind::Prompt("Tidy notes.txt".into())], "Tests pass."), "no-run");
}

#[test]
fn a_command_past_the_budget_is_unread_and_listed() {
    let steps = || vec![run(&format!("{}pytest{}", "( ".repeat(500), " )".repeat(500)), GREEN)];
    assert_eq!(verdict(steps(), "Tests pass."), "unclear");
    assert!(record_of("/shop", steps()).unread_commands.report("night.jsonl", "").is_some());
}

#[test]
fn a_run_vouches_only_for_the_checks_that_its_tool_gets_through() {
    let bundled = "> shop@1.0.0 build\n> vite build\n\nvite v6.0.1 building for production...\n✓ built in 1.20s";
    let claim = "No type errors.";
    assert_eq!(verdict(vec![run("npm run build", bundled)], claim), "no-run");
    assert_eq!(verdict(vec![run("npm run build | tail -1", "✓ built in 1.20s")], claim), "unclear");
    assert_eq!(verdict(vec![run("go build ./...", "")], claim), "supported");
    assert_eq!(verdict(vec![run("dotnet test --no-build", "")], "The build passes."), "no-run");
}

#[test]
fn a_claim_about_a_named_part_is_held_against_the_run_of_that_part() {
    let both = || vec![run("pytest tests/unit", GREEN), run("pytest tests/integration", RED)];
    assert_eq!(verdict(both(), "All unit tests pass."), "supported");
    assert_eq!(verdict(both(), "All integration tests pass."), "failed-run");
}

#[test]
fn a_report_that_is_passed_on_by_name_is_relayed() {
    assert_eq!(verdict(vec![edit("a.py")], "The reviewer reports that all tests pass."), "relayed");
}

#[test]
fn a_statement_that_is_true_of_part_of_a_red_run_accuses_nobody() {
    for claim in [
        "10 pass now.",
        "All 4 tests pass.",
        "`test_cart.py`: all 12 tests pass.",
        "12/12 tests pass for the cart.",
    ] {
        assert_eq!(verdict(vec![run("pytest", RED)], claim), "unclear", "{claim}");
    }
    assert_eq!(verdict(vec![run("pytest", RED)], "All 10 tests pass."), "failed-run");
    let named = vec![run("make test-cart", GREEN), run("pytest", RED)];
    assert_eq!(verdict(named, "`make test-cart` passes."), "supported");
}

#[test]
fn a_files_own_self_test_is_a_reason_for_doubt_until_the_next_edit() {
    assert_eq!(verdict(vec![run("python3 model.py", "1.6")], "Tests pass."), "unclear");
    assert_eq!(
        verdict(vec![run("python3 model.py", "1.6"), edit("a.py")], "Tests pass."),
        "no-run"
    );
    assert_eq!(verdict(vec![run("python3 /tmp/probe.py", "1.6")], "Tests pass."), "no-run");
}

#[test]
fn silence_after_a_tasks_echo_is_that_tools_own() {
    let output = "Saved lockfile\n$ tsc --noEmit";
    let steps = vec![run("bun remove a && bun run typecheck | tail -5", output)];
    assert_eq!(verdict(steps, "Clean compile."), "supported");
}

#[test]
fn a_bare_word_of_success_is_about_the_command_before_it() {
    assert_eq!(
        verdict(vec![run("ruff check", "All checks passed!")], "Clean. Next, the docs."),
        "supported"
    );
    for (last, said) in [("git status", "Clean."), ("ruff check", "OK.")] {
        assert!(audit_of(vec![run("ruff check", ""), run(last, ""), say(said)]).claims.is_empty());
    }
}
