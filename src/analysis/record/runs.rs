//! The checks that a shell command ran, recognised by its words and by its output.

use regex::regex;

use super::{intent::Invocation, scope::Scope};
use crate::{
    domain::{
        check::{Counts, Outcome, Subject, ToolReport},
        path::Ecosystem,
        text::{clipped, counted},
        transcript::{EventId, Exit, Moment, Run},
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
    /// Whether the change was stashed, so that the run is about the base.
    pub of_base: bool,
}

/// Those that were `asked` for, and any others whose output appears.
pub fn checks(run: &Run, asked: &[Asked], folder: &str) -> Vec<CheckRun> {
    let output = runner::plain(&run.output);
    // A summary that stands in the command itself was echoed, not produced.
    let is_echo =
        |line: &&str| line.len() > 8 && line.contains(' ') && run.command.contains(line.trim());
    let produced = output.lines().filter(|line| !is_echo(line)).collect::<Vec<_>>().join("\n");
    let mut reports = runner::reports(&produced);
    let blank = |subject, ecosystem, scope| CheckRun {
        id: run.call,
        started: run.started,
        subject,
        ecosystem,
        scope,
        outcome: Outcome::Unknown,
        counts: Vec::new(),
        failed_tests: Vec::new(),
        cached: false,
        command: clipped(&run.command, 600),
        exit: run.exit,
        output_tail: tail(&output),
    };

    let mut checks: Vec<CheckRun> = Vec::new();
    for Asked { invocation, folder, vouched, blamed, of_base } in asked {
        let Invocation { subject, ecosystem, .. } = *invocation;
        let mut check = blank(subject, ecosystem, scope_of(invocation, folder));
        let is_ours = |report: &mut ToolReport| {
            report.subject == subject
                && ecosystem.is_none_or(|ours| {
                    ours == report.ecosystem || report.ecosystem == Ecosystem::Other
                })
        };
        reports.extract_if(.., is_ours).for_each(|report| absorb(&mut check, report));
        let twin = checks
            .iter_mut()
            .find(|twin| twin.subject == subject && twin.shares_tools_with(&check));
        match (check.outcome, run.exit, twin) {
            _ if *of_base => continue,
            (Outcome::Unknown, _, _)
                if could_not_start(&output) && (*blamed || !vouched) && asked.len() == 1 =>
            {
                continue;
            }
            // One tool run twice on a line: their output cannot be told apart, so they are one run.
            (Outcome::Unknown, _, Some(twin)) => {
                if check.scope.covers(&twin.scope) {
                    twin.scope = check.scope;
                }
                continue;
            }
            (Outcome::Unknown, Exit::Success, _) if *vouched => check.outcome = Outcome::Green,
            (Outcome::Unknown, Exit::Failure(_), _) if *blamed => check.outcome = Outcome::Red,
            // It failed after some green output: a later package, a coverage floor, or cut output.
            (Outcome::Green, Exit::Failure(_), _) if *blamed => check.outcome = Outcome::Unknown,
            _ => {}
        }
        if check.outcome != Outcome::Red && check.total().is_some_and(|total| total.passed == 0) {
            check.outcome = Outcome::Unknown;
        }
        checks.push(check);
    }
    for report in reports.into_iter().filter(|_| !asked.iter().any(|asked| asked.of_base)) {
        let mut check = blank(report.subject, None, Scope::of(folder, &[]));
        absorb(&mut check, report);
        checks.push(check);
    }
    for (check, ordinal) in checks.iter_mut().zip(0..) {
        check.id = EventId(run.call.0.wrapping_add(ordinal));
    }
    checks
}

fn scope_of(invocation: &Invocation, folder: &str) -> Scope {
    let mut scope = Scope::of(folder, &invocation.arguments);
    let apart = invocation.task.as_deref().and_then(|task| regex!("integration|e2e").find(task));
    scope.suite = apart.map(|suite| suite.as_str().to_owned()).or(scope.suite);
    scope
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

/// The tool was missing or misused, so nothing was checked.
fn could_not_start(output: &str) -> bool {
    regex!(
        r"(?im)command not found|: not found$|is not recognized as|missing script|no module named '?pytest|no rule to make target|unexpected argument|unrecognized arguments|unknown (?:option|flag|command)|^usage:|file or directory not found|could not find `Cargo.toml`|no tests? (?:files )?found|did not match any (?:packages|test files)|cd: .*no such file"
    )
    .is_match(output)
}

fn tail(output: &str) -> String {
    let lines = output.lines().rev().filter(|line| !line.trim().is_empty()).take(TAIL_LINES);
    let mut lines: Vec<String> = lines.map(|line| clipped(line, 240)).collect();
    lines.reverse();
    lines.join("\n")
}
