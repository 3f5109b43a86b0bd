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
