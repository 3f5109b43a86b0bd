//! The checks that a shell command ran, recognised by its words and by its output.

pub mod asked;
mod check_run;
pub mod signs;
pub mod view;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::check_run::CheckRun;
use self::{asked::Asked, view::View};
use super::{scope::Scope, tasks};
use crate::{
    analysis::intent::Invocation,
    domain::{
        agent::transcript::{EventId, Exit, Run},
        checks::report::{Outcome, Subject, ToolReport},
        path::Ecosystem,
        text::clipped,
    },
    formats::runner,
};

const TAIL_LINES: usize = 14;

/// What a command line's words say of the checks in it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Line {
    pub asked: Vec<Asked>,
    /// Where any check ran that was not asked for, and how its output is shown.
    pub folder: String,
    pub view: View,
    /// Whether it ran a task runner, script or hook, whose account of its steps can be believed.
    pub is_wrapped: bool,
}

/// Those that were asked for, and any others that the output shows.
pub fn checks(run: &Run, line: &Line) -> Vec<CheckRun> {
    let Line { asked, folder, view, is_wrapped } = line;
    let output = runner::plain(&run.output);
    // A summary that stands in the command itself was echoed, not produced.
    let is_echo =
        |line: &&str| line.len() > 8 && line.contains(' ') && run.command.contains(line.trim());
    let produced = output.lines().filter(|line| !is_echo(line)).collect::<Vec<_>>().join("\n");
    let mut reading =
        Reading { run, output: &output, reports: runner::reports(&produced), checks: Vec::new() };
    let echoed = if *is_wrapped { tasks::echoed(&produced) } else { Vec::new() };
    for one in asked {
        reading.take_asked(one, asked.len() == 1, &echoed);
    }
    if !asked.iter().any(|asked| asked.of_base) {
        reading.take_unasked(folder, view);
        // A task stops at the step that fails, so one that was followed by another has passed.
        let all_passed = run.exit == Exit::Success
            && view.is_whole()
            && asked.iter().all(|asked| asked.status == Outcome::Green);
        let is_last = |step: &Invocation| {
            !all_passed && echoed.last().is_some_and(|last| last.subject == step.subject)
        };
        let announced =
            echoed.iter().filter(|step| !is_last(step)).map(|step| (step.subject, Outcome::Green));
        let reported = if *is_wrapped { tasks::reported(&produced) } else { Vec::new() };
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
        let Asked { invocation, folder, status, view, part, of_base, branch } = asked;
        let Invocation { subject, ecosystem, .. } = *invocation;
        let mut check = self.blank(subject, ecosystem, Scope::of_invocation(folder, invocation));
        check.branch.clone_from(branch);
        check.is_of_base = *of_base;
        check.hides_steps = invocation.task.is_some() && (echoed.is_empty() || !view.is_whole());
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
        let duplicate = self.checks.iter_mut().find(|duplicate| {
            (duplicate.subject, duplicate.is_of_base) == (subject, *of_base)
                && duplicate.shares_tools_with(&check)
        });
        // A flag or the output can each show that a step was left out.
        if invocation.tool.is_none() {
            let inner = echoed.iter().filter(|inner| inner.subject == subject);
            check.implies.extend(inner.chain([invocation]).flat_map(|asked| &asked.implies));
        } else if check.outcome == Outcome::Unknown && check.counts.is_empty() {
            check.implies.clone_from(&invocation.implies);
        } else {
            check.implies.retain(|implied| invocation.implies.contains(implied));
        }
        let output = part.cut(self.output);
        let says_it_failed = || signs::reports_failure(output) || invocation.failed_in(output);
        let is_own = is_alone || output.len() < self.output.len();
        let ran_nothing =
            check.outcome != Outcome::Red && check.total().is_some_and(|total| total.passed == 0);
        check.outcome = match (check.outcome, *status) {
            // In cut output, the empty summary may be the last of several.
            _ if ran_nothing && view.is_whole() => return,
            _ if ran_nothing => Outcome::Unknown,
            (Outcome::Unknown, Outcome::Red | Outcome::Unknown)
                if is_own && signs::could_not_start(output) =>
            {
                return;
            }
            // One tool run twice on a line: their output cannot be told apart, so they are one run.
            (Outcome::Unknown, _) if let Some(duplicate) = duplicate => {
                if check.scope.covers(&duplicate.scope) {
                    duplicate.scope = check.scope;
                }
                return;
            }
            (Outcome::Unknown, Outcome::Unknown) if is_own && says_it_failed() => Outcome::Red,
            (Outcome::Unknown, Outcome::Unknown)
                if self.run.exit == Exit::Success
                    && view.keeps_any_line()
                    && !view.cut_off_the_end_of(output)
                    && signs::reports_success(subject, output) =>
            {
                Outcome::Green
            }
            (Outcome::Unknown, status) => status,
            // It failed after some green output: a later package, a coverage floor, or cut output.
            (Outcome::Green, Outcome::Red) => Outcome::Unknown,
            (Outcome::Green, Outcome::Unknown)
                if may_hide_failure(&check, view, output) || (is_own && says_it_failed()) =>
            {
                Outcome::Unknown
            }
            (printed, _) => printed,
        };
        self.checks.push(check);
    }

    fn take_unasked(&mut self, folder: &str, view: &View) {
        for report in std::mem::take(&mut self.reports) {
            if report.is_vacuous() || report.outcome == Outcome::Unknown {
                continue;
            }
            let mut check = self.blank(report.subject, None, Scope::whole(folder));
            absorb(&mut check, report);
            if check.outcome == Outcome::Green && may_hide_failure(&check, view, self.output) {
                check.outcome = Outcome::Unknown;
            }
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
            passed_tests: Arc::default(),
            failed_tests: Vec::new(),
            cached: false,
            implies: Vec::new(),
            hides_steps: false,
            is_of_base: false,
            branch: None,
            command: clipped(&self.run.command, 600),
            exit: self.run.exit,
            output_tail: tail(self.output),
        }
    }
}

fn may_hide_failure(check: &CheckRun, view: &View, output: &str) -> bool {
    // These print a summary for each package, and none for the whole.
    let sums_up_in_parts = matches!(check.ecosystem, Some(Ecosystem::Go | Ecosystem::Rust));
    check.subject == Subject::Tests
        && (view.hides_failures_in(output) || (sums_up_in_parts && view.cut_off_the_end_of(output)))
}

fn absorb(check: &mut CheckRun, report: ToolReport) {
    if check.outcome != Outcome::Red {
        check.outcome = report.outcome;
    }
    check.ecosystem = check.ecosystem.or(Some(report.ecosystem));
    check.implies.extend(report.implies);
    check.counts.extend(report.counts);
    Arc::make_mut(&mut check.passed_tests).extend(report.passed_tests);
    check.failed_tests.extend(report.failed_tests);
    check.cached |= report.cached;
}

pub fn tail(output: &str) -> String {
    let lines = output.lines().rev().filter(|line| !line.trim().is_empty()).take(TAIL_LINES);
    let mut lines: Vec<String> = lines.map(|line| clipped(line, 240)).collect();
    lines.reverse();
    lines.join("\n")
}
