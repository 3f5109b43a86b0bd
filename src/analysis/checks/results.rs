//! Our runs and the agent's, in the one form in which the ledger compares them.

use std::collections::BTreeSet;

use regex::regex;

use super::outcome::Shown;
use crate::{
    analysis::{
        intent::Intent,
        record::{runs::CheckRun, scope::Scope},
    },
    domain::{
        checks::{
            baseline::Baseline,
            observed::Observed,
            report::{Outcome, Subject},
            verification::Step,
        },
        ledger::check_result::{CheckResult, Command, Status},
        path::{Ecosystem, within},
    },
    formats::{runner, shell::Script},
};

/// What is worth keeping of the phases of one run.
pub fn observed(phases: &[&Shown]) -> Observed {
    let tests = phases.iter().find(|shown| shown.subject == Subject::Tests);
    let sound = phases.iter().filter(|shown| shown.breakdown.is_none() && shown.vacuity.is_none());
    let mut reports =
        tests.iter().flat_map(|tests| &tests.runs).flat_map(|run| runner::reports(&run.output));
    Observed {
        ran: sound.map(|shown| shown.subject).collect(),
        test_count: tests
            .and_then(|tests| tests.counts)
            .map(|counts| counts.passed.saturating_add(counts.failed)),
        are_tests_read: reports
            .any(|report| report.subject == Subject::Tests && report.outcome != Outcome::Unknown),
        passed: tests.map(|tests| tests.passed.clone()).unwrap_or_default(),
        issues: phases.iter().flat_map(|shown| shown.issues.clone()).collect(),
        uncovered: Default::default(),
    }
}

/// One phase of a run of ours. `status` is [`Status::Failed`] for any failure, and `observed` is
/// `None` if the store has lost it.
pub fn of_own_run<'a>(
    step: Step,
    status: Status,
    lines: impl Iterator<Item = &'a str>,
    observed: Option<&Observed>,
) -> CheckResult {
    let mut result = CheckResult {
        commands: lines.map(|line| command(line, step)).collect(),
        ..CheckResult::new(step, status)
    };
    let issues = observed.iter().flat_map(|observed| &observed.issues);
    let errors: Vec<_> =
        issues.filter(|issue| issue.is_error && Step::from(issue.subject) == step).collect();
    let (unloaded, failed): (BTreeSet<_>, _) = errors
        .iter()
        .filter_map(|issue| Some(issue.test_name()?.to_owned()))
        .partition(|name| is_no_test(name));
    let ran = observed
        .zip(step.subject())
        .is_some_and(|(observed, subject)| observed.ran.contains(&subject));
    if status == Status::Failed && !(ran && unloaded.is_empty()) {
        result.status = Status::Broken;
    }
    if step == Step::Tests {
        // Where the record is lost, it is safer to ask much of a later run.
        result.is_read = observed.map_or(status != Status::Passed, |observed| {
            observed.are_tests_read
                || observed.test_count.is_some()
                || !(observed.passed.is_empty() && errors.is_empty())
        });
        result.count = observed.and_then(|observed| observed.test_count);
        result.passed = observed.map(|observed| observed.passed.clone()).unwrap_or_default();
        result.failed = failed;
    }
    result
}

/// What runners report as a failing test when a file does not load, or its set-up fails. No such
/// name is ever seen to pass. Python's files are, since its tests are named after them.
pub fn is_no_test(name: &str) -> bool {
    regex!(r"_FailedTest|\.(?:setUp|tearDown)(?:Class|Module)$|^\S+\.[cm]?[jt]sx?(?: \[.*\])?$")
        .is_match(name)
}

/// `None` unless it passed, or failed on nothing but what the baseline fails. `root` is the
/// worktree as the transcript spells it.
pub fn of_agent_run(
    run: &CheckRun,
    root: &str,
    baseline: Option<&Baseline>,
) -> Option<CheckResult> {
    let is_known = |test: &String| baseline.is_some_and(|baseline| baseline.has_failing(test));
    let is_excused = !run.all_failures().is_empty() && run.all_failures().iter().all(is_known);
    let total = run.total();
    let command = Command { line: run.command.clone(), ..limited(&run.scope, run.ecosystem, root) };
    // A run that picks its tests says nothing of those among them that it skipped.
    let is_doubtful = run.is_narrow() && total.is_some_and(|total| total.skipped > 0);
    ((run.outcome == Outcome::Green || is_excused) && !is_doubtful).then(|| CheckResult {
        commands: vec![command],
        is_read: run.subject == Subject::Tests
            && (total.is_some() || run.ecosystem == Some(Ecosystem::Go)),
        count: total.map(|total| total.passed.saturating_add(total.failed)),
        failed: run.failed_tests.iter().cloned().collect(),
        ..CheckResult::new(run.subject.into(), Status::Passed)
    })
}

fn command(line: &str, step: Step) -> Command {
    const ROOT: &str = "/worktree";
    let known = Script::parse_in(line, ROOT).commands.iter().find_map(|one| {
        let Intent::Check(check) = Intent::of(&one.argv) else { return None };
        let scope = Scope::of_invocation(&one.setting.folder, &check);
        (Step::from(check.subject) == step).then(|| limited(&scope, check.ecosystem, ROOT))
    });
    Command { line: line.to_owned(), ..known.unwrap_or_default() }
}

fn limited(scope: &Scope, ecosystem: Option<Ecosystem>, root: &str) -> Command {
    let inner = scope.places().map(|place| within(place, root).unwrap_or(place).to_owned());
    Command {
        line: String::new(),
        is_known: true,
        ecosystem,
        paths: inner.filter(|place| !place.is_empty()).chain(scope.packages.clone()).collect(),
        filters: scope.filters.iter().chain(&scope.parts).chain(&scope.suite).cloned().collect(),
    }
}
