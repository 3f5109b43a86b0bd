//! What our own test runs show about each test.

use regex::regex;

use super::Case;
use crate::{
    analysis::{intent::Intent, record::scope::Scope},
    domain::{
        checks::{
            report::{Outcome, Subject, ToolReport},
            run::{Ending, OwnRun},
        },
        findings::finding::Evidence,
        location::Location,
        path::{Ecosystem, file_name, within},
        text::clipped,
    },
    formats::{
        runner::{
            self,
            sections::{self, Section},
        },
        shell::Script,
    },
};

const QUOTED_LINES: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    Passed,
    Failed,
    Nothing,
}

pub struct Results<'a> {
    /// Those in the tree, and those that only a runner named.
    pub cases: Vec<Case>,
    runs: Vec<(&'a OwnRun, Vec<ToolReport>)>,
    /// Each result that a runner named, with the index of its case.
    named: Vec<(usize, Shown)>,
}

/// False for a command that is known to do something else, such as a linter.
pub fn may_run_tests(command: &str) -> bool {
    Script::parse(command).commands.iter().any(|step| match Intent::of(&step.argv) {
        Intent::Check(check) => check.subject == Subject::Tests,
        Intent::Wrapper | Intent::Other => true,
        Intent::Hooked | Intent::CiStatus | Intent::Inert => false,
    })
}

impl<'a> Results<'a> {
    pub fn of(runs: &'a [OwnRun], mut cases: Vec<Case>) -> Self {
        let of_tests = |run: &'a OwnRun| {
            let mut reports = runner::reports(&run.output);
            reports.retain(|report| report.subject == Subject::Tests && run.disturbed.is_empty());
            (run, reports)
        };
        let runs: Vec<_> = runs.iter().map(of_tests).collect();
        let (in_tree, mut named) = (cases.len(), Vec::new());
        for report in runs.iter().flat_map(|(_, reports)| reports) {
            let passed = report.passed_tests.iter().map(|name| (name, Shown::Passed));
            let failed = report.failed_tests.iter().map(|name| (name, Shown::Failed));
            for (name, shown) in passed.chain(failed) {
                let fits: Vec<_> = (cases[..in_tree].iter().enumerate())
                    .filter(|(_, case)| name.contains(&case.name))
                    .filter_map(|(index, case)| Some((case.fit(name)?, index)))
                    .collect();
                let best = fits.iter().map(|(fit, _)| *fit).max();
                let closest = fits.iter().filter(|(fit, _)| Some(*fit) == best);
                named.extend(closest.map(|(_, index)| (*index, shown)));
                if best.is_none() {
                    named.push((cases.len(), shown));
                    cases.push(Case::reported_as(name));
                }
            }
        }
        Self { cases, runs, named }
    }

    pub fn shown(&self, case: &Case) -> Shown {
        let was = |shown| {
            self.named.iter().any(|(index, found)| *found == shown && self.cases[*index] == *case)
        };
        let is_implied = || {
            self.runs.iter().any(|(run, reports)| {
                reports.iter().any(|report| self.must_have_passed(case, run, report))
            })
        };
        if was(Shown::Failed) {
            Shown::Failed
        } else if !case.is_empty && (was(Shown::Passed) || is_implied()) {
            Shown::Passed
        } else {
            Shown::Nothing
        }
    }

    /// Whether a green run that names no passing test cannot have left this one out.
    fn must_have_passed(&self, case: &Case, run: &OwnRun, report: &ToolReport) -> bool {
        let is_green = run.ending == Ending::Exited(0)
            && report.outcome == Outcome::Green
            && !report.is_vacuous()
            && report.passed_tests.is_empty();
        let reach = Reach::of(&run.command);
        let is_taken = |case: &&Case| {
            let file = case.location.as_ref().map(|location| &*location.file);
            file.is_some_and(|file| is_collected(file, report.ecosystem) && reach.takes(file))
        };
        if !is_green || case.is_skipped || !is_taken(&case) {
            return false;
        }
        let (skipped, live): (Vec<_>, Vec<_>) =
            self.cases.iter().filter(is_taken).partition(|case| case.is_skipped);
        // A script or a runner's config can narrow the run unseen, so the numbers must add up.
        match report.total() {
            Some(total) => {
                total.filtered == 0
                    && total.passed as usize >= live.len()
                    && (total.skipped == 0 || !skipped.is_empty())
            }
            None => matches!(reach, Reach::Known(_)),
        }
    }

    /// What keeps the runs from showing anything, and how to fix it.
    pub fn obstacle(&self) -> Option<(String, String)> {
        let obstacle = |why: &str, fix: &str| Some((why.to_owned(), fix.to_owned()));
        let runs = || self.runs.iter().map(|(run, _)| *run);
        let reports = || self.runs.iter().flat_map(|(_, reports)| reports);
        if self.runs.is_empty() {
            let fix = "Set `tests` under [checks], in your own config or in the base commit's \
                .dawnwatch.toml.";
            obstacle("no test command is configured", fix)
        } else if let Some(file) = runs().find_map(|run| run.disturbed.first()) {
            let why = format!("{file} changed while the tests ran");
            obstacle(&why, "Let nothing write to the tree during a grading, then signal again.")
        } else if runs().any(|run| run.ending == Ending::TimedOut) {
            let fix = "Find what hangs, or raise `timeout_seconds` under [checks].";
            obstacle("the test command ran out of time", fix)
        } else if reports().next().is_none() {
            let fix = "Fix the build or the command, so that a test runner prints its results. \
                If the fault was outside the tree, grade with --again.";
            obstacle("the test command's output shows no test results", fix)
        } else if reports().all(ToolReport::is_vacuous) {
            obstacle("the test command ran no test", "Have it collect the project's tests.")
        } else {
            None
        }
    }

    /// Output is quoted only where it holds no test's result, which might be another requirement's.
    pub fn commands(&self, place: &Location) -> Vec<Evidence> {
        let quoted = self.runs.iter().flat_map(|(run, reports)| {
            let lines: Vec<_> = run.output.lines().collect();
            let end = lines.iter().skip(lines.len().saturating_sub(QUOTED_LINES)).copied();
            quote(run, end.filter(|_| reports.is_empty() && run.disturbed.is_empty()), place)
        });
        quoted.collect()
    }

    pub fn failure_of(&self, case: &Case, place: &Location) -> Vec<Evidence> {
        let runs = self.runs.iter().filter(|(run, _)| run.output.contains(&case.name));
        runs.flat_map(|(run, _)| {
            quote(run, failure_lines(&run.output, &case.name).into_iter(), place)
        })
        .collect()
    }
}

/// The runner's section on a failing test, else the lines that name it.
pub fn failure_lines<'a>(output: &'a str, test: &str) -> Vec<&'a str> {
    let sections = sections::all(output);
    let Some(Section { lines: section, .. }) = sections.into_iter().find(|one| one.is_about(test))
    else {
        let naming = output.lines().filter(|line| sections::has_word(line, test));
        return naming.take(QUOTED_LINES).collect();
    };
    // A traceback ends in its cause, and other reports begin with theirs.
    let cause = section.iter().position(|line| line.starts_with("> ")).unwrap_or(0);
    section.into_iter().skip(cause).take(QUOTED_LINES).collect()
}

fn quote<'a>(
    run: &OwnRun,
    lines: impl Iterator<Item = &'a str>,
    place: &Location,
) -> Vec<Evidence> {
    let lines: Vec<_> = lines.take(QUOTED_LINES).map(|line| clipped(line, 200)).collect();
    let parts = [("Command", run.command.clone()), ("Output", lines.join("\n"))];
    let present = parts.into_iter().filter(|(_, text)| !text.is_empty());
    present.map(|(label, text)| Evidence::new(label, place.clone(), text)).collect()
}

/// Whether a runner for `ecosystem` finds this file without being told to.
fn is_collected(file: &str, ecosystem: Ecosystem) -> bool {
    let is_named_so = regex!(r"^test.*\.py$|_test\.py$").is_match(file_name(file));
    Ecosystem::of(file) == Some(ecosystem) && (ecosystem != Ecosystem::Python || is_named_so)
}

/// Which test files a command line takes in whole.
enum Reach {
    Known(Vec<Scope>),
    /// A script or task hides the runner's arguments.
    Hidden,
}

impl Reach {
    fn of(command: &str) -> Self {
        let mut scopes = Vec::new();
        for step in Script::parse(command).commands {
            if let Intent::Check(check) = Intent::of(&step.argv)
                && check.subject == Subject::Tests
                && check.task.is_none()
            {
                scopes.push(Scope::of_invocation(&step.setting.folder, &check));
            }
        }
        if scopes.is_empty() { Self::Hidden } else { Self::Known(scopes) }
    }

    fn takes(&self, file: &str) -> bool {
        let Self::Known(scopes) = self else { return true };
        scopes.iter().any(|scope| {
            scope.filters.is_empty()
                && scope.parts.is_empty()
                && scope.reaches(file)
                && scope.places().any(|place| within(file, place).is_some())
        })
    }
}
