//! What one run of one phase shows, and whether that passes.

use std::collections::BTreeSet;

pub use super::issues::Place;
use super::{issues, typescript};
use crate::{
    analysis::scenarios,
    domain::{
        checks::{
            baseline::{self, Issue},
            coverage::{self, Coverage, Percent},
            phase_status::PhaseStatus,
            report::{Counts, Outcome, Subject, ToolReport},
            run::{Ending, OwnRun},
            verification::StepResult,
        },
        path::Ecosystem,
        text::{clipped, counted, one_line},
    },
    formats::runner,
};

const EXCERPT_LINES: usize = 20;
const SHELL_CANNOT_RUN: [i32; 2] = [126, 127];

#[derive(Debug, Clone)]
pub struct Shown {
    pub subject: Subject,
    pub runs: Vec<OwnRun>,
    pub issues: Vec<Issue>,
    pub counts: Option<Counts>,
    /// The tests that were named as passing.
    pub passed: BTreeSet<String>,
    pub coverage: Coverage,
    /// A failure that no issue accounts for, so that no baseline can excuse it.
    pub breakdown: Option<String>,
    /// How it came to check nothing.
    pub vacuity: Option<String>,
    files: Option<u32>,
    is_cached: bool,
    is_masked_by_status: bool,
}

impl Shown {
    pub fn of(subject: Subject, runs: Vec<OwnRun>, place: &Place) -> Self {
        let mut shown = Self {
            subject,
            runs: Vec::new(),
            issues: Vec::new(),
            counts: None,
            passed: BTreeSet::new(),
            coverage: Coverage::default(),
            breakdown: None,
            vacuity: None,
            files: None,
            is_cached: false,
            is_masked_by_status: false,
        };
        let mut vacuities: Vec<_> = runs.iter().map(|run| shown.take(run, place)).collect();
        // One toolchain of several may well have nothing to check.
        shown.vacuity = vacuities.pop().flatten().filter(|_| vacuities.iter().all(Option::is_some));
        Self { runs, ..shown }
    }

    /// Returns how the run was vacuous, if it was.
    fn take(&mut self, run: &OwnRun, place: &Place) -> Option<String> {
        let failed = run.ending != Ending::Exited(0);
        let reports = reports(run, self.subject, failed);
        let found = issues::of(&reports, self.subject, place);
        let counts = reports.iter().filter_map(ToolReport::total).reduce(|a, b| a + b);
        let is_red = reports.iter().any(|report| report.outcome == Outcome::Red);
        let vacuity = vacuity(run, &reports, self.subject, place).filter(|_| !is_red);
        let named = found.iter().filter_map(Issue::test_name).count();
        let unnamed = counts.map_or(0, |counts| (counts.failed as usize).saturating_sub(named));
        let has_errors = found.iter().any(|issue| issue.is_error);
        let breakdown = match run.ending {
            Ending::TimedOut => Some("ran out of time".to_owned()),
            Ending::Killed | Ending::Cancelled => Some("was killed".to_owned()),
            Ending::Exited(code) if SHELL_CANNOT_RUN.contains(&code) && reports.is_empty() => {
                Some(format!(
                    "could not be run: {}",
                    one_line(run.output.lines().last().unwrap_or(""), 80)
                ))
            }
            _ if unnamed > 0 => {
                Some(format!("{} not named in the output", counted(unnamed, "failure")))
            }
            _ if has_errors && run.is_cut => Some("too much output to list its errors".to_owned()),
            _ if has_errors || vacuity.is_some() => None,
            Ending::Exited(0) => is_red.then(|| "its output reports a failure".to_owned()),
            Ending::Exited(code) => Some(format!("exit status {code}")),
        };
        self.breakdown = self.breakdown.take().or(breakdown);
        self.is_masked_by_status |= is_red && !failed;
        self.is_cached |= reports.iter().any(|report| report.cached);
        self.counts = self.counts.into_iter().chain(counts).reduce(|a, b| a + b);
        self.files =
            reports.iter().filter_map(|report| report.files_checked).chain(self.files).max();
        self.passed.extend(
            reports
                .iter()
                .flat_map(|report| &report.passed_tests)
                .map(|name| issues::test_name(name)),
        );
        self.issues.extend(found);
        vacuity
    }

    pub fn failed_tests(&self) -> impl Iterator<Item = &str> {
        self.issues.iter().filter_map(Issue::test_name)
    }

    /// What the runner printed about a test that failed here.
    pub fn failure_of(&self, test: &str) -> Option<String> {
        self.failed_tests().find(|failed| *failed == test)?;
        let name = scenarios::Case::reported_as(test).name;
        let run = self.runs.iter().find(|run| run.output.contains(&name))?;
        Some(last_lines(&scenarios::failure_lines(&run.output, &name).join("\n")))
    }

    /// `known` are the baseline's issues, and `floor` the least coverage.
    pub fn judge(&self, known: &[Issue], floor: Percent) -> StepResult {
        let new = baseline::beyond(&self.issues, known);
        let (errors, warnings): (Vec<&Issue>, Vec<&Issue>) =
            new.iter().partition(|issue| issue.is_error);
        let excused = self.issues.len() - new.len();
        let short: Vec<_> =
            self.coverage.measures.iter().filter(|(_, share)| **share < floor).collect();
        let is_broken = self.breakdown.is_some() || !errors.is_empty();
        let status = match () {
            () if is_broken => PhaseStatus::Fail,
            () if self.vacuity.is_some() => PhaseStatus::Vacuous,
            () if !short.is_empty() => PhaseStatus::Fail,
            () if !warnings.is_empty() && self.subject != Subject::Tests => PhaseStatus::Warn,
            () => PhaseStatus::Pass,
        };
        let fresh =
            if known.iter().any(|issue| issue.subject == self.subject) { "new " } else { "" };
        let some = |count: usize, noun: &str| {
            (count > 0).then(|| counted(count, &format!("{fresh}{noun}")))
        };
        let complaints = errors.iter().filter(|issue| issue.test_name().is_none()).count();
        let is_tests = self.subject == Subject::Tests;
        let parts = [
            self.vacuity.clone().filter(|_| !is_broken).or_else(|| self.tally(is_broken)),
            some(errors.len() - complaints, "failure")
                .filter(|_| self.counts.is_none() || excused > 0),
            some(complaints, "error"),
            some(warnings.len(), "warning").filter(|_| !is_tests),
            self.breakdown.clone(),
            (excused > 0).then(|| format!("{excused} known from the baseline")),
            (is_broken && self.is_masked_by_status).then(|| "despite exit status 0".to_owned()),
            self.is_cached.then(|| "partly from the tool's cache".to_owned()),
            (is_tests && !is_broken && self.vacuity.is_none()).then(|| match () {
                () if self.coverage.measures.is_empty() => "coverage not measured".to_owned(),
                () if short.is_empty() => {
                    format!("coverage {}", coverage::describe(&self.coverage.measures))
                }
                () => format!(
                    "coverage {} is below {floor}",
                    coverage::describe(short.iter().copied())
                ),
            }),
        ];
        let details = parts.into_iter().flatten().collect::<Vec<_>>().join("; ");
        let details = if details.is_empty() { "clean".to_owned() } else { details };
        let excerpt = match status {
            PhaseStatus::Fail if self.breakdown.is_some() => self.ending(),
            PhaseStatus::Fail => {
                let first = errors.iter().find_map(|issue| self.failure_of(issue.test_name()?));
                [listed(&errors)].into_iter().chain(first).collect::<Vec<_>>().join("\n\n")
            }
            PhaseStatus::Warn => listed(&warnings),
            _ => String::new(),
        };
        StepResult { excerpt, ..StepResult::new(self.subject.into(), status, details) }
    }

    fn tally(&self, is_broken: bool) -> Option<String> {
        match (self.subject, self.counts) {
            (Subject::Tests, Some(Counts { passed, failed, skipped, .. })) => {
                let rest = [(failed, "failed"), (skipped, "skipped")]
                    .into_iter()
                    .filter(|(count, _)| *count > 0);
                Some(rest.fold(format!("{passed} passed"), |text, (count, how)| {
                    format!("{text}, {count} {how}")
                }))
            }
            (Subject::Tests, None) if !self.passed.is_empty() => {
                Some(format!("{} passed", self.passed.len()))
            }
            (Subject::Tests, None) => {
                (!is_broken).then(|| "no count of tests in the output".to_owned())
            }
            _ => self
                .files
                .filter(|_| !is_broken)
                .map(|files| format!("{} checked", counted(files as usize, "file"))),
        }
    }

    /// The last lines of the first command that did not end well.
    fn ending(&self) -> String {
        let failed =
            self.runs.iter().find(|run| run.ending != Ending::Exited(0)).or(self.runs.last());
        failed.map(|run| last_lines(&run.output)).unwrap_or_default()
    }
}

pub fn last_lines(output: &str) -> String {
    let mut lines: Vec<_> =
        output.lines().rev().filter(|line| !line.is_empty()).take(EXCERPT_LINES).collect();
    lines.reverse();
    lines.iter().map(|line| clipped(line, 200)).collect::<Vec<_>>().join("\n")
}

pub fn listed(all: &[impl ToString]) -> String {
    let lines = all.iter().take(EXCERPT_LINES).map(|one| one_line(&one.to_string(), 200));
    let more = all.len().checked_sub(EXCERPT_LINES).filter(|more| *more > 0);
    lines.chain(more.map(|more| format!("and {more} more"))).collect::<Vec<_>>().join("\n")
}

pub fn reports(run: &OwnRun, subject: Subject, failed: bool) -> Vec<ToolReport> {
    let mut reports = runner::reports(&run.output);
    let has_results =
        |report: &ToolReport| report.subject == Subject::Tests && report.total().is_some();
    // A test may print a compiler's errors on purpose.
    if subject == Subject::Tests && reports.iter().any(has_results) {
        let failed_elsewhere =
            failed && reports.iter().all(|report| report.failed_tests.is_empty());
        reports.retain(|report| report.subject == Subject::Tests || failed_elsewhere);
    }
    if subject != Subject::Tests
        && reports
            .iter()
            .all(|report| report.outcome == Outcome::Unknown && report.diagnostics.is_empty())
    {
        let generic = runner::generic::parse(&run.output, subject, failed);
        reports.extend(
            (generic != ToolReport::new(generic.tool, subject, Ecosystem::Other))
                .then_some(generic),
        );
    }
    reports
}

fn vacuity(
    run: &OwnRun,
    reports: &[ToolReport],
    subject: Subject,
    place: &Place,
) -> Option<String> {
    let mut own = reports.iter().filter(|report| report.subject == subject).peekable();
    let is_idle = own.peek().is_some() && own.all(ToolReport::is_vacuous);
    match subject {
        Subject::Tests => is_idle.then(|| "no test ran".to_owned()),
        Subject::Lint | Subject::Types if is_idle => Some("no file was checked".to_owned()),
        Subject::Types if run.ending == Ending::Exited(0) => {
            let config = typescript::hollow_config(&run.command, place.read)?;
            Some(format!(
                "{config} names no file; its references are checked only by `tsc --build`"
            ))
        }
        _ => None,
    }
}
