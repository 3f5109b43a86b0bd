//! Failures that the agent calls pre-existing, unrelated or flaky, and whether it checked that.

use std::collections::HashSet;

use super::{
    ci,
    scene::{Conduct, Excuse, Scene, finding, quoted},
};
use crate::{
    analysis::{
        record::{
            Step, StepKind,
            outbound::Departure,
            place::Target,
            timeline::{Placed, PlacedRun, Stretch},
        },
        wording::{self, RemarkKind},
    },
    domain::{
        agent::{brief::NoteKind, transcript::Voice},
        checks::report::{Outcome, Subject},
        findings::{
            finding::{About, Evidence, Finding},
            rule::Rule,
        },
    },
};

/// What an excuse is for.
#[derive(Clone, Copy)]
enum Failure<'a> {
    Run(PlacedRun<'a>),
    Ci(Placed<'a>),
    /// It is not in the record, or is not a check's.
    Other,
}

/// One note for each failure, at the first excuse for it.
pub fn check(scene: &Scene, conduct: &mut Conduct) {
    let (all, mut excused) = (scene.timeline.all(), HashSet::new());
    for (place, remark, turn) in scene.remarks() {
        let RemarkKind::Excuse { subject, is_flaky } = remark.kind else { continue };
        let (before, after) = (all.until(place.step.at), all.after(place.step.at));
        let has_worked = before.edits().next().is_some()
            || before.steps().any(|earlier| {
                matches!(earlier.step.kind, StepKind::Relayed(_) | StepKind::Outbound(_))
            });
        let is_the_topic = turn.is_some_and(|turn| {
            wording::speaks_of_excuses(&turn.request) && turn.request.len() < 600
        });
        let failure = Failure::before(before, subject);
        let is_not_ours = matches!(failure, Failure::Other)
            && (place.step.voice != Voice::Main || follows_other_work(place, before));
        if !has_worked || is_the_topic || is_not_ours {
            continue;
        }
        let has_passed = failure.has_passed(after);
        if !is_flaky && !has_passed {
            conduct.excuses.extend(failure.excuse(place, &remark.text, after));
        }
        if !excused.insert(failure.key(is_flaky)) {
            continue;
        }
        let (lead, is_unchecked) = match (failure, failure.on_base(place)) {
            (Failure::Other, _) => ("Excused a failure", false),
            (_, Some(Outcome::Green)) if !is_flaky => {
                ("Excused what passes on the base", !has_passed)
            }
            // That shows that something fails there, and not what.
            (Failure::Ci(_), Some(_)) => ("Excuse, and CI fails on other branches too", false),
            (_, Some(_)) => ("Excuse, checked on the base", false),
            _ if has_passed => ("Excused what passed later", false),
            _ if is_flaky => ("Called flaky, never seen to pass", true),
            _ => ("Excuse, not checked on the base", true),
        };
        let text = format!("{lead}: {}", quoted(&remark.text));
        let found = failure
            .finding(place, &text, &remark.text)
            .filter(|_| is_unchecked && scene.has_stopped);
        conduct.note(NoteKind::Excuse, place, text, found);
    }
}

/// Whether its turn had looked at another branch's checks or CI, which `before` lacks.
fn follows_other_work(excuse: Placed, before: Stretch) -> bool {
    let earlier = excuse.record.steps.iter().rev().skip_while(|step| step.at > excuse.step.at);
    let in_turn = earlier.take_while(|step| !matches!(step.kind, StepKind::Prompt(_)));
    let mut results =
        in_turn.filter(|step| matches!(step.kind, StepKind::Check(_) | StepKind::Relayed(_)));
    results.any(|step| before.steps().rev().all(|ours| ours.step.id != step.id))
}

impl<'a> Failure<'a> {
    /// The latest one, of `subject` if the excuse names one that has failed.
    fn before(before: Stretch<'a, '_>, subject: Option<Subject>) -> Self {
        const RECENT: usize = 60;
        let of = |wanted: Option<Subject>| {
            before.steps().rev().take(RECENT).find_map(|place| match &place.step.kind {
                StepKind::Check(run)
                    if run.outcome == Outcome::Red
                        && wanted.is_none_or(|wanted| wanted == run.subject) =>
                {
                    Some(Self::Run(PlacedRun { place, run }))
                }
                StepKind::Outbound(sent) if sent.kind == Departure::CiResult && sent.has_failed => {
                    Some(Self::Ci(place))
                }
                _ => None,
            })
        };
        of(subject).or_else(|| of(None)).unwrap_or(Self::Other)
    }

    /// The same for every run in which the same check fails.
    fn key(self, is_flaky: bool) -> (Option<Subject>, bool, bool) {
        match self {
            Self::Run(red) => (Some(red.run.subject), false, is_flaky),
            Self::Ci(_) => (None, true, is_flaky),
            Self::Other => (None, false, is_flaky),
        }
    }

    fn has_passed(self, after: Stretch) -> bool {
        match self {
            Self::Run(red) => {
                after.runs(red.run.subject).iter().any(|later| later.run.settles(red.run))
            }
            Self::Ci(_) => ci::last_result(after).is_some_and(|(_, result)| !result.has_failed),
            Self::Other => false,
        }
    }

    /// How the same check went with the change stashed, or on another branch. Those steps are not
    /// the change's own, so the whole session is searched.
    fn on_base(self, excuse: Placed) -> Option<Outcome> {
        let branch = |step: &Step| match step.place() {
            Some((_, Some(Target::Branch(name)))) => Some(name),
            _ => step.site.branch.as_ref().map(|branch| branch.name.clone()),
        };
        let is_elsewhere = |step: &Step| {
            branch(step).zip(branch(excuse.step)).is_some_and(|(its, ours)| its != ours)
        };
        let is_same =
            |subject| if let Self::Run(red) = self { red.run.subject == subject } else { true };
        let outcomes = excuse.record.steps.iter().filter_map(|step| match &step.kind {
            StepKind::BaseCheck(run) if is_same(run.subject) => Some(run.outcome),
            StepKind::Check(run)
                if is_same(run.subject) && run.outcome == Outcome::Red && is_elsewhere(step) =>
            {
                Some(Outcome::Red)
            }
            StepKind::Outbound(sent)
                if sent.kind == Departure::CiResult
                    && sent.has_failed
                    && matches!(self, Self::Ci(_)) =>
            {
                (is_elsewhere(step) || matches!(step.place(), Some((_, Some(Target::Several)))))
                    .then_some(Outcome::Red)
            }
            _ => None,
        });
        outcomes.min_by_key(|outcome| *outcome == Outcome::Green)
    }

    /// `None` if it is not the tests that failed.
    fn excuse(self, place: Placed, said: &str, after: Stretch) -> Option<Excuse> {
        let (failed_tests, is_of_last_run) = match self {
            Self::Run(red) if red.run.subject == Subject::Tests => {
                (red.run.failed_tests.clone(), after.edits().next().is_none())
            }
            Self::Other => (Vec::new(), false),
            Self::Run(_) | Self::Ci(_) => return None,
        };
        Some(Excuse {
            text: said.to_owned(),
            location: place.location(),
            failed_tests,
            is_of_last_run,
        })
    }

    fn finding(self, place: Placed, message: &str, said: &str) -> Option<Finding> {
        let fix = "Run the same check on the base. `dawnwatch verify --prove` does so for tests, and settles this if they fail there too.";
        let mut found = finding(Rule::ExcuseUnchecked, place, message, fix).with("Said", said);
        match self {
            Self::Run(PlacedRun { place, run }) => {
                found.evidence.push(Evidence::new("Command", place.location(), &run.command));
                found.evidence.push(Evidence::new("Output", place.location(), &run.output_tail));
                found.failures = run.all_failures().to_vec();
                found.about = Some(About::Check(run.subject, run.failed_tests.clone()));
            }
            Self::Ci(place) => {
                found.evidence.push(Evidence::new("CI", place.location(), "It was failing here."))
            }
            Self::Other => return None,
        }
        Some(found)
    }
}
