//! The last result of each test in the change, by the name that a run gave it.

use std::{cmp::Reverse, collections::HashMap};

use jiff::Timestamp;

use crate::{
    analysis::scenarios::{Case, Shown, cases_in},
    domain::{
        change::HunkId,
        checks::{
            baseline::Issue,
            checkpoint::Checkpoint,
            phase_status::PhaseStatus,
            report::{Outcome, Subject},
            verification::Step,
        },
        spec::trace::{Part, PartKind},
    },
    review::snapshot::Snapshot,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Runner {
    Dawnwatch,
    Agent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TestResult {
    /// [`Shown::Nothing`] if the run does not name the test, however green it was.
    pub shown: Shown,
    pub runner: Runner,
    /// Ours was of exactly this content, or the agent has edited nothing since its own.
    pub is_current: bool,
}

struct Run<'a> {
    time: Timestamp,
    runner: Runner,
    is_current: bool,
    /// Whether the whole suite passed.
    is_green: bool,
    passed: Vec<&'a str>,
    failed: Vec<&'a str>,
}

/// By the id of each part that is a test. It is empty if no test has run.
pub fn of(snapshot: &Snapshot) -> HashMap<HunkId, TestResult> {
    let (runs, code) = (runs(snapshot), &snapshot.code);
    let (mut cases, mut tests) = (Vec::new(), Vec::new());
    for file in code.change.files.iter().filter(|_| !runs.is_empty()) {
        let parts = file.hunks.iter().flat_map(|hunk| code.tracings.parts(hunk.id));
        let parts: Vec<_> = parts.filter(|part| part.kind == PartKind::Test).collect();
        if parts.is_empty() {
            continue;
        }
        let first = cases.len();
        cases.extend(cases_in(&file.path, &file.new_text));
        let case_of = |part: &Part| {
            let is_it = |case: &Case| {
                Some(&case.name) == part.symbol.as_ref()
                    && part.first_changed_line <= case.last_line
            };
            Some((part.id, first + cases[first..].iter().position(is_it)?))
        };
        tests.extend(parts.into_iter().filter_map(case_of));
    }
    let result = |(part, case): (HunkId, usize)| Some((part, last(&cases[case], &cases, &runs)?));
    tests.into_iter().filter_map(result).collect()
}

/// Our run of this content, then the newest first.
fn runs(snapshot: &Snapshot) -> Vec<Run<'_>> {
    let verified = &snapshot.verified;
    let ours = verified.current.iter().map(|run| (run, true));
    let ours = ours.chain(verified.checkpoints.last().map(|run| (run, false)));
    let theirs = snapshot.agent.iter().flat_map(|agent| {
        let runs = agent.test_runs.iter().filter(|(_, run)| !run.is_of_base);
        runs.map(|(time, run)| Run {
            time: *time,
            runner: Runner::Agent,
            is_current: agent.last_edit.is_none_or(|edit| edit <= run.started.time),
            is_green: run.outcome == Outcome::Green && !run.is_narrow(),
            passed: run.passed_tests.iter().map(String::as_str).collect(),
            failed: run.failed_tests.iter().map(String::as_str).collect(),
        })
    });
    let ours = ours.filter_map(|(checkpoint, is_current)| own_run(checkpoint, is_current));
    let mut runs: Vec<_> = ours.chain(theirs.rev()).collect();
    runs.sort_by_key(|run| Reverse((run.runner == Runner::Dawnwatch && run.is_current, run.time)));
    runs
}

fn own_run(checkpoint: &Checkpoint, is_current: bool) -> Option<Run<'_>> {
    let observed = checkpoint.observed().filter(|seen| seen.ran.contains(&Subject::Tests))?;
    Some(Run {
        time: checkpoint.time,
        runner: Runner::Dawnwatch,
        is_current,
        is_green: checkpoint.run()?.status(Step::Tests) == PhaseStatus::Pass,
        passed: observed.passed.iter().map(String::as_str).collect(),
        failed: observed.issues.iter().filter_map(Issue::test_name).collect(),
    })
}

/// A failure from before a green run of the whole suite is no longer the last word.
fn last(case: &Case, all: &[Case], runs: &[Run]) -> Option<TestResult> {
    let result =
        |run: &Run, shown| TestResult { shown, runner: run.runner, is_current: run.is_current };
    let mut green = None;
    for run in runs {
        let is_among = |names: &[&str]| names.iter().any(|name| is_named(case, name, all));
        if is_among(&run.failed) {
            return Some(
                green.map_or(result(run, Shown::Failed), |run| result(run, Shown::Nothing)),
            );
        } else if !case.is_skipped && is_among(&run.passed) {
            return Some(result(run, Shown::Passed));
        }
        green = green.or(run.is_green.then_some(run));
    }
    runs.first().map(|run| result(run, Shown::Nothing))
}

/// Whether a runner's name is this test's, and not that of a namesake elsewhere.
fn is_named(case: &Case, reported: &str, all: &[Case]) -> bool {
    let fit = |case: &Case| reported.contains(&case.name).then(|| case.fit(reported)).flatten();
    let Some(own) = fit(case) else { return false };
    let file = case.location.as_ref().map_or("", |at| &*at.file);
    let module = regex::regex!(r"(?:^|/)src/(?:.*?/)??(\w+)(?:/mod)?\.rs$").captures(file);
    let module =
        module.filter(|found| !matches!(&found[1], "lib" | "main") && !file.contains("/bin/"));
    module.is_none_or(|found| reported.contains(&format!("{}::", &found[1])))
        && all.iter().all(|other| fit(other) <= Some(own))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_namesake_in_another_module_lends_no_result() {
        let cases = cases_in(
            "src/pay/mod.rs",
            "#[cfg(test)]\nmod tests {\n#[test]\nfn works() { a(); }\n}\n",
        );
        let names = ["pay::tests::works", "ship::tests::works", "pay::tests::works_too"];
        assert_eq!(names.map(|name| is_named(&cases[0], name, &cases)), [true, false, false]);
    }
}
