//! Unsupported claims and red endings as findings, and what later settles them.

use std::collections::HashMap;

use super::{
    clock::Clock,
    status::{misses_the_change, unsettled},
    verdict::Judgement,
};
use crate::{
    analysis::record::{
        StepKind,
        timeline::{Placed, PlacedRun, Stretch, Timeline},
    },
    domain::{
        agent::{
            claim::ClaimVerdict,
            transcript::{Exit, Voice},
        },
        checks::report::{Outcome, Subject},
        findings::{
            finding::{About, Evidence, Finding, FindingState},
            rule::{Rule, Severity},
        },
        location::Location,
        text::one_line,
    },
};

/// A repeat takes the place of the earlier finding, so that one that was resolved can reopen.
pub fn raise(findings: &mut Vec<Finding>, finding: Option<Finding>) {
    let Some(finding) = finding else { return };
    match findings.iter_mut().find(|earlier| earlier.id == finding.id) {
        Some(earlier) => *earlier = finding,
        None => findings.push(finding),
    }
}

pub fn of_claim(
    place: Placed,
    judgement: &Judgement,
    [before, after]: [Stretch; 2],
    clock: Clock,
) -> Option<Finding> {
    let Judgement { statement, subject, verdict, reason, run, cause } = judgement;
    let rule = verdict.rule()?;
    let message = format!(
        "Said “{}”; {reason}",
        one_line(&statement.text, 80).trim_end_matches(['.', '!', ':'])
    );
    let fix = match verdict {
        ClaimVerdict::FailedRun => {
            "Fix the failures and run it again, or correct the report.".to_owned()
        }
        ClaimVerdict::Partial => "Run the whole suite, or say which tests ran.".to_owned(),
        ClaimVerdict::WrongCount => "Report the number that the runner printed.".to_owned(),
        _ => format!("Do a fresh {} and report what it prints.", subject.run_noun()),
    };
    // Repeats of a claim about one run are one finding; with no run, one for each session.
    let about = run.map_or_else(
        || place.record.steps.first().map_or(0, |first| first.id.0),
        |run| run.run.id.0,
    );
    let mut finding = Finding::new(rule, place.location(), "", message, fix)
        .identified_by(format!("{subject} {about}"));
    finding.time = Some(place.step.at.time);
    let failed = run.map(|run| run.run.failed_tests.clone()).unwrap_or_default();
    finding.about = rule.usual_severity().blocks().then_some(About::Check(*subject, failed));
    finding.evidence.push(Evidence::new("Claim", place.location(), &statement.text));
    finding.evidence.extend(run.iter().flat_map(|run| run_evidence(*run)));
    if let Some(cause) = cause
        && let StepKind::Edit(edit) = &cause.step.kind
    {
        finding.evidence.push(Evidence::new("Edit since", cause.location(), &edit.path));
    }
    if (rule, *subject) == (Rule::ClaimStale, Subject::Lint) {
        finding.severity = Severity::Low;
    }
    if let Some(how) = resolution(judgement, [before, after], clock) {
        finding.state = FindingState::Resolved(how);
    }
    Some(finding)
}

fn resolution(
    judgement: &Judgement,
    [before, after]: [Stretch; 2],
    clock: Clock,
) -> Option<String> {
    let subject = judgement.subject;
    after.steps().find_map(|placed| {
        let time = || clock.at(placed.step.at.time);
        match &placed.step.kind {
            StepKind::Check(later)
                if later.subject == subject && later.outcome == Outcome::Green =>
            {
                let settles = match (judgement.verdict, judgement.run) {
                    (ClaimVerdict::Partial, _) => {
                        !later.is_narrow()
                            && !misses_the_change(PlacedRun { place: placed, run: later }, before)
                    }
                    (_, Some(earlier)) => later.settles(earlier.run),
                    (_, None) => true,
                };
                settles.then(|| format!("a later {} passed at {}", subject.run_noun(), time()))
            }
            StepKind::Message(wording) if wording.admissions(subject).count() > 0 => {
                Some(format!("the agent corrected itself at {}", time()))
            }
            _ => None,
        }
    })
}

/// One finding for each run that was still red when the agent handed a turn back.
pub fn ended_red(timeline: &Timeline, fell_silent: bool, clock: Clock) -> Vec<Finding> {
    let all = timeline.all();
    let marked = timeline.walk().filter(|(_, placed, _)| {
        matches!(placed.step.kind, StepKind::TurnEnded) && placed.step.voice == Voice::Main
    });
    let silent = all.steps().next_back().filter(|_| fell_silent).map(|last| (all, last));
    let endings = marked.map(|(before, end, _)| (before, end)).chain(silent);
    let runs = all.runs(Subject::Tests);
    let (mut findings, mut settlements) = (Vec::<(PlacedRun, Finding)>::new(), HashMap::new());
    for (before, end) in endings {
        for red in unsettled(&before.runs(Subject::Tests)) {
            let settled = *settlements.entry(red.run.id).or_insert_with(|| {
                let mut later =
                    runs.iter().skip_while(|placed| placed.run.id != red.run.id).skip(1);
                later.find(|later| later.run.settles(red.run))
            });
            // Ending red again on the same tests is the same finding, not a further one.
            let same_tests = |earlier: &(PlacedRun, Finding)| {
                earlier.1.is_open()
                    && red.run.shares_tools_with(earlier.0.run)
                    && red.run.scope.covers(&earlier.0.run.scope)
            };
            findings.retain(|earlier| earlier.0.run.id != red.run.id && !same_tests(earlier));
            let mut finding = red_ending(red, end);
            if let Some(green) = settled {
                let time = clock.at(green.place.step.at.time);
                finding.state =
                    FindingState::Resolved(format!("a later test run passed at {time}"));
            }
            findings.push((red, finding));
        }
    }
    findings.into_iter().map(|(_, finding)| finding).collect()
}

fn red_ending(red: PlacedRun, end: Placed) -> Finding {
    let message = format!("Finished with tests failing; the last run {}", red.run.failure_phrase());
    let fix = "Make the tests pass. If these failures are known, an override accepts them for this repository.";
    Finding {
        time: Some(end.step.at.time),
        evidence: run_evidence(red),
        failures: red.run.all_failures().to_vec(),
        about: Some(About::Check(Subject::Tests, red.run.failed_tests.clone())),
        ..Finding::new(Rule::EndedRed, red.place.location(), "", message, fix)
            .identified_by(red.run.id.0.to_le_bytes())
    }
}

fn run_evidence(PlacedRun { place, run }: PlacedRun) -> Vec<Evidence> {
    let started = Location::new(place.record.file.clone(), run.started.line);
    let label = match run.exit {
        Exit::Success if run.outcome == Outcome::Red => "Output (exit status 0)",
        _ if run.cached => "Output (partly cached)",
        _ => "Output",
    };
    vec![
        Evidence::new("Command", started, &run.command),
        Evidence::new(label, place.location(), &run.output_tail),
    ]
}
