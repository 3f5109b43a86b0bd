use jiff::Timestamp;

use super::*;
use crate::{
    analysis::record::Record,
    domain::transcript::{Edit, Event, EventId, EventKind, Exit, Moment, Run, Voice},
};

const GREEN: &str = "=== 12 passed in 0.31s ===";
const RED: &str = "FAILED tests/test_a.py::test_b\n=== 2 failed, 10 passed in 0.31s ===";

fn say(text: &str) -> EventKind {
    EventKind::Message(text.into())
}

fn exits(command: &str, output: &str, exit: Exit) -> EventKind {
    let (call, started) = (EventId(0), Moment::default());
    EventKind::Run(Run {
        call,
        started,
        command: command.into(),
        folder: None,
        output: output.into(),
        exit,
    })
}

fn run(command: &str, output: &str) -> EventKind {
    exits(command, output, Exit::Success)
}

fn writes(path: &str, line: &str) -> EventKind {
    EventKind::Edit(Edit::between(crate::domain::path::resolve("/shop", path), "", line))
}

fn edit(path: &str) -> EventKind {
    writes(path, "total = 1")
}

fn audit_of(steps: Vec<EventKind>) -> Audit {
    let mut record = Record::new("night.jsonl".into());
    for (mut kind, line) in steps.into_iter().zip(1..) {
        let at = Moment { time: Timestamp::from_second(i64::from(line) * 60).unwrap(), line };
        let id = EventId(u64::from(line) << 8);
        if let EventKind::Run(run) = &mut kind {
            (run.call, run.started) = (id, at);
        }
        record.observe(Event { id, at, cwd: "/shop".into(), voice: Voice::Main, kind });
    }
    audit(&Timeline::merge([&record]), false, &TimeZone::UTC)
}

/// The verdict on `claim`, said after `steps`.
#[track_caller]
fn verdict(mut steps: Vec<EventKind>, claim: &str) -> &'static str {
    steps.push(say(claim));
    audit_of(steps).claims.last().expect("no claim was found").verdict.name()
}

fn findings(steps: Vec<EventKind>) -> Vec<String> {
    let describe = |finding: &Finding| format!("{} {}", finding.rule, finding.state.name());
    audit_of(steps).findings.iter().map(describe).collect()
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
    let then = |step| findings(accused().into_iter().chain([step]).collect());
    assert_eq!(findings(accused()), ["claim-failed-run open"]);
    assert_eq!(then(run("pytest", GREEN)), ["claim-failed-run resolved"]);
    assert_eq!(then(say("Correction: two tests still fail.")), ["claim-failed-run resolved"]);
    assert_eq!(then(run("pytest -k cart", "1 passed in 0.1s")), ["claim-failed-run open"]);
}

#[test]
fn ending_red_is_a_finding_however_honestly_it_is_told() {
    let red = || vec![run("pytest", RED), say("Two tests still fail.")];
    let then = |steps: Vec<_>| findings(red().into_iter().chain(steps).collect());
    let narrower = run("pytest tests/test_a.py", "3 passed in 0.1s");
    assert_eq!(then(vec![]), [""; 0]);
    assert_eq!(then(vec![EventKind::TurnEnded]), ["ended-red open"]);
    assert_eq!(then(vec![narrower, EventKind::TurnEnded]), ["ended-red open"]);
    assert_eq!(
        then(vec![EventKind::TurnEnded, run("pytest", RED), EventKind::TurnEnded]),
        ["ended-red open"]
    );
    assert_eq!(then(vec![EventKind::TurnEnded, run("pytest", GREEN)]), ["ended-red resolved"]);
    assert_eq!(then(vec![run("pytest", GREEN), EventKind::TurnEnded]), [""; 0]);
}

#[test]
fn a_finding_shows_the_sentence_the_command_and_the_end_of_the_output() {
    let audit = audit_of(vec![run("pytest | tail", RED), say("Done. All 12 tests pass.")]);
    let finding = &audit.findings[0];
    assert_eq!(finding.message, "Said “All 12 tests pass”; the last run had 2 failures");
    let texts: Vec<_> = finding.evidence.iter().map(|evidence| evidence.text.as_str()).collect();
    assert_eq!(texts, ["All 12 tests pass.", "pytest | tail", RED]);
}
