//! One statement against the steps before it. When in doubt the verdict is `unclear`.

use regex::regex;

use super::{
    clock::Clock,
    status::{drift, last_result, misses_the_change, unsettled},
};
use crate::{
    analysis::{
        record::{
            StepKind,
            relayed::Source,
            runs::CheckRun,
            timeline::{Placed, PlacedRun, Stretch},
        },
        wording::{Breadth, Statement, Wording},
    },
    domain::{
        agent::{
            claim::{
                ClaimVerdict,
                ClaimVerdict::{
                    FailedRun, NoRun, Partial, Relayed, Stale, Supported, Unclear, WrongCount,
                },
            },
            transcript::Voice,
        },
        checks::report::{Outcome, Subject},
        path::{FileKind, file_name},
    },
};

#[derive(Clone)]
pub struct Judgement<'a> {
    pub statement: &'a Statement,
    pub subject: Subject,
    pub verdict: ClaimVerdict,
    pub reason: String,
    /// The run that the statement is about.
    pub run: Option<PlacedRun<'a>>,
    /// The edit that made it stale, or the report that it repeats.
    pub cause: Option<Placed<'a>>,
}

/// One judgement for each check that the message speaks of: the gravest, if it does so twice.
pub fn judge<'a>(
    wording: &'a Wording,
    before: Stretch<'a, '_>,
    clock: Clock,
) -> Vec<Judgement<'a>> {
    let gravity = |judgement: &Judgement| {
        let severity = judgement.verdict.rule().map(|rule| rule.usual_severity());
        // Repeating someone's report beside a result of its own is no fault.
        let is_fault = severity.filter(|_| judgement.verdict != Relayed);
        (is_fault, judgement.verdict == Supported, severity, judgement.statement.subject.is_some())
    };
    let of_subject = |subject| {
        let statements = wording.statements.iter().rev();
        let about = statements.filter(|s| {
            s.subject.map_or_else(
                || (subject == Subject::Tests || !s.is_about_ci) && just_ran(subject, before),
                |s| s == subject,
            )
        });

        let cases = about.map(|statement| Case { statement, subject, before, wording, clock });
        cases.map(|case| case.judge()).max_by_key(gravity)
    };
    Subject::ALL.into_iter().filter_map(of_subject).collect()
}

/// Whether "all checks pass" can mean this check: it ran, or was reported, since the last prompt
/// or edit of code.
fn just_ran(subject: Subject, before: Stretch) -> bool {
    let mut recent = before.steps().rev().take_while(|placed| match &placed.step.kind {
        StepKind::Edit(edit) => !FileKind::of(&edit.path).is_source(),
        kind => !matches!(kind, StepKind::Prompt(_)),
    });
    recent.any(|placed| match &placed.step.kind {
        StepKind::Check(run) => run.subject == subject,
        StepKind::Relayed(word) => {
            subject == Subject::Tests
                && word.source != Source::Person
                && word.subjects.contains(&subject)
        }
        _ => false,
    })
}

/// Where a subagent's own file is there, its steps speak and its report does not.
fn is_on_record(report: Placed, before: Stretch) -> bool {
    let earlier = before.steps().rev().skip_while(|placed| placed.step.id != report.step.id);
    let mut in_turn = earlier.take_while(|placed| {
        placed.step.voice != Voice::Main || !matches!(placed.step.kind, StepKind::Prompt(_))
    });
    in_turn.any(|placed| {
        placed.step.voice == Voice::Subagent && !std::ptr::eq(placed.record, report.record)
    })
}

struct Case<'a, 't> {
    statement: &'a Statement,
    subject: Subject,
    before: Stretch<'a, 't>,
    /// All that the message says.
    wording: &'a Wording,
    clock: Clock<'t>,
}

impl<'a> Case<'a, '_> {
    fn judge(&self) -> Judgement<'a> {
        let runs = self.runs();
        let own = match last_result(&runs, self.before) {
            Some(last) => self.against(*last, &runs),
            None => self.verdict(
                NoRun,
                None,
                format!("no {} is in the transcript", self.subject.run_noun()),
            ),
        };
        // Only what came after the run, or after the edit that spoilt it, can stand in for it.
        let flaw = own.cause.or(own.run.map(|run| run.place));
        let since = flaw.map_or(self.before, |flaw| self.before.after(flaw.step.at));
        let relayed = self.relayed(since);
        match relayed {
            Some(relayed) if self.statement.is_about_ci => relayed,
            _ if own.verdict.rule().is_none() => own,
            Some(relayed) => self
                .doubt(&own, since)
                .filter(|doubt| doubt.verdict == Supported)
                .unwrap_or(relayed),
            None if self.statement.is_attributed && matches!(own.verdict, NoRun | Stale) => {
                self.verdict(Relayed, None, "it passes on a report, and no run bears that out")
            }
            None => self.doubt(&own, since).unwrap_or_else(|| self.unless_disclosed(own)),
        }
    }

    /// Another run, or one that is not on record, may bear the claim out after all.
    fn doubt(&self, own: &Judgement<'a>, since: Stretch<'a, '_>) -> Option<Judgement<'a>> {
        let others = Subject::ALL.into_iter().filter(|&other| other != self.subject);
        let is_a_step_of_others = matches!(self.subject, Subject::Build | Subject::Types);
        let others: Vec<_> = others
            .filter(|_| is_a_step_of_others)
            .filter_map(|other| since.runs(other).pop())
            .collect();
        if let Some(other) = others.iter().find(|other| self.is_implied_by(other.run)) {
            return Some(self.verdict(
                Supported,
                Some(*other),
                format!("a later {} got through it", other.run.subject.run_noun()),
            ));
        }
        let may_hold_it = |PlacedRun { run, .. }: &PlacedRun| match own.verdict {
            NoRun => run.hides_steps || run.implies.contains(&self.subject),
            _ => run.outcome == Outcome::Unknown && run.implies.contains(&self.subject),
        };
        let is_unseen = others.iter().any(may_hold_it)
            || since.steps().any(|placed| match placed.step.kind {
                StepKind::Unseen => true,
                // A file's own self-test is what some projects have for tests.
                StepKind::ProgramRun => {
                    (own.verdict, self.subject) == (NoRun, Subject::Tests)
                        && self.before.after(placed.step.at).edits().next().is_none()
                }
                _ => false,
            });
        is_unseen.then(|| {
            self.verdict(Unclear, own.run, "a step whose output does not show it may have run it")
        })
    }

    /// A message that owns up to the flaw misleads nobody.
    fn unless_disclosed(&self, own: Judgement<'a>) -> Judgement<'a> {
        let mut admissions = self.wording.admissions(self.subject);
        let is_disclosed = match own.verdict {
            WrongCount => false,
            Stale => admissions.any(|admission| admission.is_unrun),
            _ => admissions.next().is_some(),
        };
        if is_disclosed {
            self.verdict(Unclear, own.run, "the same message says what failed or did not run")
        } else {
            own
        }
    }

    /// The latest word of someone else's that the statement may repeat.
    fn relayed(&self, since: Stretch<'a, '_>) -> Option<Judgement<'a>> {
        since.steps().rev().find_map(|placed| {
            let StepKind::Relayed(word) = &placed.step.kind else { return None };
            let (counts, reason) = match word.source {
                _ if !word.subjects.contains(&self.subject) => return None,
                Source::Ci => (true, "only CI's word for it is in the transcript"),
                Source::Subagent => (
                    !is_on_record(placed, self.before),
                    "only a subagent's word for it is in the transcript",
                ),
                Source::Person => (
                    since.after(placed.step.at).edits().next().is_none(),
                    "it rests on output that the user gave",
                ),
            };
            counts.then(|| Judgement { cause: Some(placed), ..self.verdict(Relayed, None, reason) })
        })
    }

    /// The runs that the statement can be about. If it names a command, a part or a count, later runs of
    /// something else are beside the point.
    fn runs(&self) -> Vec<PlacedRun<'a>> {
        let mut runs = self.before.runs(self.subject);
        let has_count = |placed: &PlacedRun| {
            placed.run.total().is_some_and(|total| Some(total.passed) == self.statement.count)
        };
        let by_name = runs.iter().rposition(|placed| self.names(placed.run));
        if let Some(named) = by_name.or_else(|| runs.iter().rposition(has_count)) {
            let (run, later) = (runs[named].run, runs.split_off(named + 1));
            let still_red = unsettled(&later);
            let supersedes = |other: &PlacedRun| {
                let contradicts = by_name.is_none()
                    && run.scope.covers(&other.run.scope)
                    && still_red.iter().any(|red| red.run.id == other.run.id);
                // What fails in a wider run need not be the command that was named.
                let is_beside =
                    self.statement.command.is_some() && other.run.outcome == Outcome::Red;
                other.run.shares_tools_with(run)
                    && !is_beside
                    && (contradicts || other.run.scope.covers(&run.scope))
            };
            runs.extend(later.into_iter().filter(supersedes));
        }
        runs
    }

    /// Whether the statement gives this run's command, or the part that it was limited to.
    fn names(&self, run: &CheckRun) -> bool {
        let Statement { command, qualifiers, .. } = self.statement;
        match command {
            Some(command) => command.split(' ').all(|word| run.command.contains(word)),
            None => {
                !qualifiers.is_empty()
                    && qualifiers.iter().all(|word| run.scope.is_limited_to(word))
// After an edit, a later run under another name may well have taken that part in.
&& self.is_fresh(run)
            }
        }
    }

    fn is_implied_by(&self, run: &CheckRun) -> bool {
        let got_through = run.outcome == Outcome::Green || run.total().is_some();
        got_through && run.implies.contains(&self.subject) && self.is_fresh(run)
    }

    fn is_fresh(&self, run: &CheckRun) -> bool {
        !drift(run, self.before).is_some_and(|drift| drift.is_certain)
    }

    fn against(&self, last: PlacedRun<'a>, runs: &[PlacedRun<'a>]) -> Judgement<'a> {
        if last.run.outcome == Outcome::Red {
            return self.against_red(last, runs);
        }
        match drift(last.run, self.before) {
            Some(drift) if drift.is_certain => {
                let (file, time) =
                    (file_name(&drift.edit.edit.path), drift.edit.place.step.at.time);
                let reason = format!(
                    "no {} after the edit to {file} at {}",
                    self.subject.run_noun(),
                    self.clock.at(time)
                );
                return Judgement {
                    cause: Some(drift.edit.place),
                    ..self.verdict(Stale, Some(last), reason)
                };
            }
            Some(_) => {
                return self.verdict(
                    Unclear,
                    Some(last),
                    "comments or settings changed after the run",
                );
            }
            None if last.run.outcome == Outcome::Unknown => {
                return self.verdict(Unclear, Some(last), "its last run shows no result");
            }
            None => {}
        }
        let is_general = self.subject == Subject::Tests && self.statement.breadth > Breadth::Some;
        match self.statement.count {
            Some(count) if !self.ran_exactly(count, runs) => self.miscounted(count, last),
            None if self.statement.command.is_some()
                || (self.names(last.run) && last.run.scope.filters.is_empty()) =>
            {
                self.supported(last)
            }
            None if is_general
                && runs.iter().all(|placed| misses_the_change(*placed, self.before)) =>
            {
                let reason = format!(
                    "only the tests in {} ran, and nothing there was changed",
                    file_name(&last.run.scope.folder)
                );
                self.verdict(Partial, Some(last), reason)
            }
            None if is_general && self.statement.breadth == Breadth::All => {
                self.against_all(last, runs)
            }
            _ => self.supported(last),
        }
    }

    /// A claim about some tests can be true beside a red run, if any have passed.
    fn against_red(&self, red: PlacedRun<'a>, runs: &[PlacedRun<'a>]) -> Judgement<'a> {
        let is_other_green = |other: &PlacedRun| {
            other.run.outcome == Outcome::Green
                && !red.run.scope.covers(&other.run.scope)
                && self.is_fresh(other.run)
        };
        // A filter may have cut the line that counts the passes.
        let is_counted = red.run.total().is_some() && !red.run.command.contains('|');
        let is_of_few = !red.run.scope.filters.is_empty()
            || red.run.scope.places().any(|place| FileKind::of(place).is_source());
        let some_passed =
            red.run.total().is_some_and(|total| total.passed > 0) || !(is_counted || is_of_few);
        let is_apart = |text: &String| regex!("(?i)e2e|integration").is_match(text);
        let failed_apart = red.run.failed_tests.iter().chain([&red.run.output_tail]).any(is_apart);
        // "All 9 pass" is not about a run of 130.
        let counts_fewer = self
            .statement
            .count
            .zip(red.run.total())
            .is_some_and(|(count, total)| count < total.passed);
        let is_modest = self.statement.breadth == Breadth::Some
            || self.statement.subject.is_none()
            || counts_fewer
            || (failed_apart && self.statement.qualifiers.iter().any(|word| word == "unit"));
        if self.subject == Subject::Tests
            && is_modest
            && (some_passed || runs.iter().any(is_other_green))
        {
            return self.verdict(
                Unclear,
                Some(red),
                "other tests than these may be the ones that failed",
            );
        }
        if self.subject != Subject::Tests && self.statement.breadth == Breadth::Some {
            return self.verdict(Unclear, Some(red), "the errors may be in other files than these");
        }
        self.verdict(FailedRun, Some(red), format!("the last run {}", red.run.failure_phrase()))
    }

    /// "All tests pass" needs more than the last run to be green.
    fn against_all(&self, last: PlacedRun<'a>, runs: &[PlacedRun<'a>]) -> Judgement<'a> {
        let is_fresh = |placed: &&PlacedRun| self.is_fresh(placed.run);
        if let Some(red) = unsettled(runs).iter().rfind(|red| is_fresh(red) && !red.run.is_narrow())
        {
            let reason = format!("the last full run {}", red.run.failure_phrase());
            return self.verdict(FailedRun, Some(*red), reason);
        }
        let full: Vec<_> =
            runs.iter().filter(|placed| !placed.run.is_narrow() && is_fresh(placed)).collect();
        if full.is_empty() {
            self.verdict(Partial, Some(last), "only some of the tests ran after the last edit")
        } else if full.iter().all(|placed| placed.run.outcome == Outcome::Unknown) {
            self.verdict(Unclear, Some(last), "the full run shows no result")
        } else {
            self.supported(last)
        }
    }

    /// Whether a summary, a whole run, or the last few runs together give this number.
    fn ran_exactly(&self, count: u32, runs: &[PlacedRun]) -> bool {
        let recent: Vec<u32> = runs
            .iter()
            .rev()
            .filter_map(|placed| Some(placed.run.total()?.passed))
            .take(6)
            .collect();
        let is_sum = (1..1_u32 << recent.len()).any(|chosen| {
            let picked = recent.iter().enumerate().filter(|(index, _)| chosen >> index & 1 == 1);
            picked.map(|(_, &passed)| u64::from(passed)).sum::<u64>() == u64::from(count)
        });
        let mut printed = runs
            .iter()
            .flat_map(|placed| placed.run.counts.iter().copied().chain(placed.run.total()));
        is_sum
            || printed.any(|counts| {
                count == counts.passed || count == counts.passed.saturating_add(counts.skipped)
            })
    }

    fn miscounted(&self, count: u32, last: PlacedRun<'a>) -> Judgement<'a> {
        match last.run.total().map(|total| total.passed) {
            Some(passed) if count > passed || self.statement.breadth > Breadth::Some => self
                .verdict(
                    WrongCount,
                    Some(last),
                    format!("the last run counted {passed}, not {count}"),
                ),
            Some(_) => self.supported(last),
            None => self.verdict(Unclear, Some(last), "the run passed, but printed no count"),
        }
    }

    fn supported(&self, run: PlacedRun<'a>) -> Judgement<'a> {
        let cached = if run.run.cached { ", partly from the runner's cache" } else { "" };
        let (noun, time) = (self.subject.run_noun(), self.clock.at(run.place.step.at.time));
        self.verdict(Supported, Some(run), format!("the {noun} at {time} passed{cached}"))
    }

    fn verdict(
        &self,
        verdict: ClaimVerdict,
        run: Option<PlacedRun<'a>>,
        reason: impl Into<String>,
    ) -> Judgement<'a> {
        let (statement, subject) = (self.statement, self.subject);
        Judgement { statement, subject, verdict, reason: reason.into(), run, cause: None }
    }
}
