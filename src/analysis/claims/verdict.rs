//! One statement against the steps before it. When in doubt the verdict is `unclear`.

use super::{
    Clock, implies,
    standing::{drift, unsettled},
    wording::{Breadth, Statement, Wording},
};
use crate::{
    analysis::record::{
        StepKind,
        timeline::{Placed, PlacedRun, Stretch},
    },
    domain::{
        check::{Outcome, Subject},
        claim::ClaimVerdict::{
            self, FailedRun, NoRun, Partial, Relayed, Stale, Supported, Unclear, WrongCount,
        },
        path::file_name,
        transcript::Voice,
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
        (severity, judgement.statement.subject.is_some(), judgement.verdict == Supported)
    };
    let of_subject = |subject| {
        let statements = wording.statements.iter().rev();
        let about = statements
            .filter(|s| s.subject.map_or_else(|| just_ran(subject, before), |s| s == subject));
        let is_disclosed = wording.admissions.contains(&subject);
        let cases = about.map(|statement| Case { statement, subject, before, is_disclosed, clock });
        cases.map(|case| case.judge()).max_by_key(gravity)
    };
    Subject::ALL.into_iter().filter_map(of_subject).collect()
}

/// Whether "all checks pass" can mean this check: it ran, or was reported, since the last prompt
/// or edit of code.
fn just_ran(subject: Subject, before: Stretch) -> bool {
    let mut recent = before.steps().rev().take_while(|placed| match &placed.step.kind {
        StepKind::Edit(edit) => !crate::domain::path::FileKind::of(&edit.path).is_source(),
        kind => !matches!(kind, StepKind::Prompt(_)),
    });
    recent.any(|placed| match &placed.step.kind {
        StepKind::Check(run) => run.subject == subject,
        StepKind::Hearsay(subjects) => subject == Subject::Tests && subjects.contains(&subject),
        _ => false,
    })
}

struct Case<'a, 't> {
    statement: &'a Statement,
    subject: Subject,
    before: Stretch<'a, 't>,
    /// Whether the same message owns up to a failure of this check.
    is_disclosed: bool,
    clock: Clock<'t>,
}

impl<'a> Case<'a, '_> {
    fn judge(&self) -> Judgement<'a> {
        let runs = self.runs();
        let last = runs.last().copied();
        let since = last.map_or(self.before, |last| self.before.after(last.place.step.at));
        let own = match last {
            Some(last) => self.against(last, &runs),
            None => self.verdict(
                NoRun,
                None,
                format!("no {} is in the transcript", self.subject.run_noun()),
            ),
        };
        if own.verdict.rule().is_none() {
            return own;
        }
        if let Some(other) = self.implied_by(since) {
            let reason = format!("a later {} passed", other.run.subject.run_noun());
            return self.verdict(Supported, Some(other), reason);
        }
        let doubt = since.steps().rev().find(|placed| match &placed.step.kind {
            StepKind::Hearsay(subjects) => subjects.contains(&self.subject),
            kind => matches!(kind, StepKind::Unseen),
        });
        match doubt {
            Some(unseen) if matches!(unseen.step.kind, StepKind::Unseen) => {
                self.verdict(Unclear, last, "a step whose output shows no result may have run it")
            }
            Some(report) if !self.has_subagent_steps(since) => Judgement {
                cause: Some(report),
                ..self.verdict(
                    Relayed,
                    None,
                    "only a subagent's or CI's word for it is in the transcript",
                )
            },
            _ if self.is_disclosed && own.verdict != WrongCount => {
                self.verdict(Unclear, last, "the same message reports a failure")
            }
            _ => own,
        }
    }

    /// Where a subagent's own steps are on record, they speak and its report does not.
    fn has_subagent_steps(&self, since: Stretch) -> bool {
        since.steps().any(|placed| {
            placed.step.voice == Voice::Subagent && matches!(placed.step.kind, StepKind::Edit(_))
        })
    }

    /// The runs that the statement can be about: those of the command or the count that it names,
    /// if there are any.
    fn runs(&self) -> Vec<PlacedRun<'a>> {
        let mut runs = self.before.runs(self.subject);
        if let Some(command) = &self.statement.command {
            let is_named = |placed: &PlacedRun| {
                command.split(' ').all(|word| placed.run.command.contains(word))
            };
            if runs.iter().any(is_named) {
                runs.retain(is_named);
            }
        }
        runs
    }

    fn implied_by(&self, since: Stretch<'a, '_>) -> Option<PlacedRun<'a>> {
        let others = Subject::ALL
            .into_iter()
            .filter(|&other| other != self.subject && implies(other, self.subject));
        let latest = others.filter_map(|other| since.runs(other).pop());
        latest.into_iter().find(|placed| {
            let compiled = placed.run.outcome == Outcome::Green || placed.run.total().is_some();
            compiled && !drift(placed.run, self.before).is_some_and(|drift| drift.is_certain)
        })
    }

    fn against(&self, last: PlacedRun<'a>, runs: &[PlacedRun<'a>]) -> Judgement<'a> {
        let noun = self.subject.run_noun();
        let is_sweeping =
            self.statement.breadth > Breadth::Some && self.statement.subject.is_some();
        match last.run.outcome {
            Outcome::Unknown => {
                return self.verdict(Unclear, Some(last), "its last run shows no result");
            }
            Outcome::Red if is_sweeping || !self.some_passed(last) => {
                return self.verdict(
                    FailedRun,
                    Some(last),
                    format!("the last run {}", last.run.failure_phrase()),
                );
            }
            Outcome::Red => {
                return self.verdict(Unclear, Some(last), "other tests of that run failed");
            }
            Outcome::Green => {}
        }
        match drift(last.run, self.before) {
            Some(drift) if drift.is_certain => {
                let (file, time) =
                    (file_name(&drift.edit.edit.path), drift.edit.place.step.at.time);
                let reason =
                    format!("no {noun} after the edit to {file} at {}", self.clock.at(time));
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
            None => {}
        }
        let claims_all = self.subject == Subject::Tests && self.statement.breadth == Breadth::All;
        match self.statement.count {
            Some(count) if !self.ran_exactly(count, runs) => self.miscounted(count, last),
            None if claims_all && self.statement.command.is_none() => self.against_all(last, runs),
            _ => self.supported(last),
        }
    }

    fn some_passed(&self, red: PlacedRun) -> bool {
        !red.run.is_narrow() || red.run.total().is_some_and(|total| total.passed > 0)
    }

    /// "All tests pass" needs more than the last run to be green.
    fn against_all(&self, last: PlacedRun<'a>, runs: &[PlacedRun<'a>]) -> Judgement<'a> {
        let is_fresh =
            |placed: &&PlacedRun| !drift(placed.run, self.before).is_some_and(|d| d.is_certain);
        if let Some(red) = unsettled(runs).iter().rfind(|red| is_fresh(red) && !red.run.is_narrow())
        {
            let reason = format!("the last full run {}", red.run.failure_phrase());
            return self.verdict(FailedRun, Some(*red), reason);
        }
        if runs.iter().filter(is_fresh).all(|placed| placed.run.is_narrow()) {
            return self.verdict(
                Partial,
                Some(last),
                "only some of the tests ran after the last edit",
            );
        }
        self.supported(last)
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
