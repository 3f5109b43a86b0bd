//! The checks that a shell command ran, recognised by its words and by its output.

use std::sync::Arc;

use regex::regex;

use super::{scope::Scope, tasks};
use crate::{
    analysis::intent::Invocation,
    domain::{
        agent::transcript::{EventId, Exit, Moment, Run},
        checks::report::{Counts, Outcome, Subject, ToolReport},
        path::Ecosystem,
        text::{clipped, counted},
    },
    formats::runner,
};

const TAIL_LINES: usize = 14;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CheckRun {
    /// Shared by every report of the same run.
    pub id: EventId,
    pub started: Moment,
    pub subject: Subject,
    pub ecosystem: Option<Ecosystem>,
    pub scope: Scope,
    pub outcome: Outcome,
    pub counts: Vec<Counts>,
    pub failed_tests: Vec<String>,
    pub cached: bool,
    /// Whether a task runner ran it, perhaps with other steps.
    pub is_task: bool,
    /// The branch that its own line had switched to.
    pub branch: Option<Arc<str>>,
    pub command: String,
    pub exit: Exit,
    pub output_tail: String,
}

impl CheckRun {
    pub fn total(&self) -> Option<Counts> {
        self.counts.iter().copied().reduce(|sum, counts| sum + counts)
    }

    pub fn failures(&self) -> usize {
        self.total().map_or(0, |total| total.failed as usize).max(self.failed_tests.len())
    }

    /// "had 2 failures", or "failed" where there is no count.
    pub fn failure_phrase(&self) -> String {
        match self.failures() {
            0 => "failed".to_owned(),
            failures => format!("had {}", counted(failures, "failure")),
        }
    }

    pub fn is_narrow(&self) -> bool {
        self.scope.is_narrow()
    }

    pub fn is_compiled(&self) -> bool {
        matches!(self.ecosystem, Some(Ecosystem::Rust | Ecosystem::Go | Ecosystem::Jvm))
    }

    /// The names of the tests that failed, if its output gave every one.
    pub fn all_failures(&self) -> &[String] {
        let is_complete =
            self.total().is_some_and(|total| total.failed as usize <= self.failed_tests.len())
                || (self.counts.is_empty() && !self.command.contains('|'));
        if is_complete { &self.failed_tests } else { &[] }
    }

    pub fn shares_tools_with(&self, other: &Self) -> bool {
        self.ecosystem.zip(other.ecosystem).is_none_or(|(ours, theirs)| ours == theirs)
    }

    /// Whether this run is green and no narrower than `earlier`. Running as many tests shows that
    /// too, however the two commands were spelled.
    pub fn settles(&self, earlier: &Self) -> bool {
        let as_many = self.total().zip(earlier.total()).is_some_and(|(ours, theirs)| {
            theirs.passed > 0 && ours.passed >= theirs.passed.saturating_add(theirs.failed)
        });
        self.outcome == Outcome::Green
            && self.shares_tools_with(earlier)
            && (self.scope.covers(&earlier.scope) || (as_many && self.scope.packages.is_empty()))
    }
}

/// A check that a command line asks for.
#[derive(Debug, Clone)]
pub struct Asked {
    pub invocation: Invocation,
    pub folder: String,
    /// Whether exit status 0 would show that it passed.
    pub vouched: bool,
    /// Whether any other exit status can only be its own.
    pub blamed: bool,
    /// Whether all of its output that matters is shown: it is piped at most through `tail`.
    pub is_shown: bool,
    /// Whether the change was stashed, so that the run is about the base.
    pub of_base: bool,
    /// The branch that its own line had switched to.
    pub branch: Option<Arc<str>>,
}

/// Those that were `asked` for, and any others that the output shows. `is_wrapped` says that the
/// line ran a task runner, script or hook, whose account of its steps can be believed.
pub fn checks(run: &Run, asked: &[Asked], folder: &str, is_wrapped: bool) -> Vec<CheckRun> {
    let output = runner::plain(&run.output);
    // A summary that stands in the command itself was echoed, not produced.
    let is_echo =
        |line: &&str| line.len() > 8 && line.contains(' ') && run.command.contains(line.trim());
    let produced = output.lines().filter(|line| !is_echo(line)).collect::<Vec<_>>().join("\n");
    let mut reading =
        Reading { run, output: &output, reports: runner::reports(&produced), checks: Vec::new() };
    let echoed = if is_wrapped { tasks::echoed(&produced) } else { Vec::new() };
    for one in asked {
        reading.take_asked(one, asked.len() == 1, &echoed);
    }
    if !asked.iter().any(|asked| asked.of_base) {
        reading.take_unasked(folder);
        // A task stops at the step that fails, so one that was followed by another has passed.
        let all_passed = run.exit == Exit::Success
            && !run.command.contains('|')
            && asked.iter().all(|asked| asked.vouched);
        let is_last = |step: &Invocation| {
            !all_passed && echoed.last().is_some_and(|last| last.subject == step.subject)
        };
        let announced =
            echoed.iter().filter(|step| !is_last(step)).map(|step| (step.subject, Outcome::Green));
        let reported = if is_wrapped { tasks::reported(&produced) } else { Vec::new() };
        announced
            .chain(reported)
            .for_each(|(subject, outcome)| reading.take_step(subject, outcome, folder));
    }
    // A check keeps its id when later news of the same command adds others beside it.
    let mut seen = [0; Subject::ALL.len()];
    for check in &mut reading.checks {
        seen[check.subject as usize] += 1;
        check.id = EventId(run.call.0 ^ (seen[check.subject as usize] << 2 | check.subject as u64));
    }
    reading.checks
}

struct Reading<'a> {
    run: &'a Run,
    output: &'a str,
    /// Those that no check has claimed yet.
    reports: Vec<ToolReport>,
    checks: Vec<CheckRun>,
}

impl Reading<'_> {
    fn take_asked(&mut self, asked: &Asked, is_alone: bool, echoed: &[Invocation]) {
        let Asked { invocation, folder, vouched, blamed, is_shown, of_base, branch } = asked;
        let Invocation { subject, ecosystem, .. } = *invocation;
        let mut check = self.blank(subject, ecosystem, Scope::of_invocation(folder, invocation));
        check.branch.clone_from(branch);
        check.is_task = invocation.task.is_some();
        // A task may add its own paths to those that it was given.
        if echoed.iter().any(|inner| {
            inner.subject == subject && inner.arguments.iter().any(|word| word == "./...")
        }) {
            check.scope.paths.clear();
        }
        let is_ours = |report: &mut ToolReport| {
            // A clean run of clippy prints what a build prints.
            let is_clippy = (subject, report.subject, ecosystem)
                == (Subject::Lint, Subject::Build, Some(Ecosystem::Rust));
            (report.subject == subject || is_clippy)
                && ecosystem.is_none_or(|ours| [ours, Ecosystem::Other].contains(&report.ecosystem))
        };
        self.reports.extract_if(.., is_ours).for_each(|report| absorb(&mut check, report));
        let duplicate = self
            .checks
            .iter_mut()
            .find(|duplicate| duplicate.subject == subject && duplicate.shares_tools_with(&check));
        match (check.outcome, self.run.exit, duplicate) {
            _ if *of_base => return,
            (Outcome::Unknown, ..)
                if is_alone && (*blamed || !vouched) && could_not_start(self.output) =>
            {
                return;
            }
            // One tool run twice on a line: their output cannot be told apart, so they are one run.
            (Outcome::Unknown, _, Some(duplicate)) => {
                if check.scope.covers(&duplicate.scope) {
                    duplicate.scope = check.scope;
                }
                return;
            }
            (Outcome::Unknown, Exit::Success, _) if *vouched => check.outcome = Outcome::Green,
            (Outcome::Unknown, Exit::Success, _)
                if *is_shown && says_nothing_is_wrong(subject, self.output) =>
            {
                check.outcome = Outcome::Green
            }
            (Outcome::Unknown, Exit::Failure(_), _) if *blamed => check.outcome = Outcome::Red,
            // It failed after some green output: a later package, a coverage floor, or cut output.
            (Outcome::Green, Exit::Failure(_), _) if *blamed => check.outcome = Outcome::Unknown,
            _ => {}
        }
        if check.outcome != Outcome::Red && check.total().is_some_and(|total| total.passed == 0) {
            check.outcome = Outcome::Unknown;
        }
        self.checks.push(check);
    }

    fn take_unasked(&mut self, folder: &str) {
        for report in std::mem::take(&mut self.reports) {
            if report.is_vacuous() || report.outcome == Outcome::Unknown {
                continue;
            }
            let mut check = self.blank(report.subject, None, Scope::whole(folder));
            absorb(&mut check, report);
            self.checks.push(check);
        }
    }

    /// A tool's own summary says more than its task runner, except that a failed task is red.
    fn take_step(&mut self, subject: Subject, outcome: Outcome, folder: &str) {
        match self.checks.iter_mut().find(|check| check.subject == subject) {
            Some(check)
                if outcome == Outcome::Red
                    || (check.outcome == Outcome::Unknown && check.counts.is_empty()) =>
            {
                check.outcome = outcome;
            }
            Some(_) => {}
            None => self
                .checks
                .push(CheckRun { outcome, ..self.blank(subject, None, Scope::whole(folder)) }),
        }
    }

    fn blank(&self, subject: Subject, ecosystem: Option<Ecosystem>, scope: Scope) -> CheckRun {
        CheckRun {
            id: self.run.call,
            started: self.run.started,
            subject,
            ecosystem,
            scope,
            outcome: Outcome::Unknown,
            counts: Vec::new(),
            failed_tests: Vec::new(),
            cached: false,
            is_task: false,
            branch: None,
            command: clipped(&self.run.command, 600),
            exit: self.run.exit,
            output_tail: tail(self.output),
        }
    }
}

fn absorb(check: &mut CheckRun, report: ToolReport) {
    if check.outcome != Outcome::Red {
        check.outcome = report.outcome;
    }
    check.ecosystem = check.ecosystem.or(Some(report.ecosystem));
    check.counts.extend(report.counts);
    check.failed_tests.extend(report.failed_tests);
    check.cached |= report.cached;
}

/// Compilers and linters report only trouble. Test runners always say something, so for them only
/// a task runner's own tally will do.
fn says_nothing_is_wrong(subject: Subject, output: &str) -> bool {
    let tally = regex!(r"Tasks: +(\d+) successful, (\d+) total").captures(output);
    let trouble =
        regex!(r"(?i-u)error|fail|cannot|not found|no such|exit|problem|undefined|:\d+:\d+");
    tally.map_or_else(
        || subject != Subject::Tests && !trouble.is_match(output),
        |tally| tally[1] == tally[2],
    )
}

/// The tool was missing or misused, so nothing was checked.
fn could_not_start(output: &str) -> bool {
    regex!(
        r"(?im)command not found|: not found$|is not recognized as|missing script|no module named '?pytest|no rule to make target|unexpected argument|unrecognized arguments|unknown (?:option|flag|command)|^usage:|^for help, run|file or directory not found|could not find `Cargo.toml`|no tests? (?:files )?found|did not match any (?:packages|test files)|cd: .*no such file"
    )
    .is_match(output)
}

fn tail(output: &str) -> String {
    let lines = output.lines().rev().filter(|line| !line.trim().is_empty()).take(TAIL_LINES);
    let mut lines: Vec<String> = lines.map(|line| clipped(line, 240)).collect();
    lines.reverse();
    lines.join("\n")
}
