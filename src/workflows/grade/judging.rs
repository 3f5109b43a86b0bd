//! What a grading asks the judge: about untraced hunks, and about scenarios that no test covers.

use jiff::Timestamp;

use crate::{
    analysis::{
        judge::{
            Diff,
            scenarios::{self, Scenarios},
        },
        scenarios::Answer,
    },
    domain::{
        change::Change,
        findings::finding::Evidence,
        journal::entry::Act,
        reviews::grade::{JudgedHunk, Opinion, Reason, ScenarioPass},
        spec::{
            requirement::{Requirement, Spec},
            trace::{Basis, Trace, Tracing, Tracings},
        },
        text::counted,
    },
    workflows::judge::{Judge, Judged},
};

pub fn second_look(
    judge: Option<&Judge>,
    change: &Change,
    spec: &Spec,
    tracings: &Tracings,
) -> Judged<Vec<Act>> {
    if let Some(judge) = judge {
        return judge.second_look(change, spec, tracings);
    }
    let untraced = change.hunks().filter(|(_, hunk)| *tracings.of(hunk.id) == Tracing::Untraced);
    let not_read = match untraced.count() {
        0 => Vec::new(),
        count => vec![Judge::absent(counted(count, "untraced hunk"))],
    };
    Judged { value: Vec::new(), not_read }
}

/// Those from earlier gradings too, so that each verdict shows how much of it is a model's.
pub fn judged_hunks(change: &Change, tracings: &Tracings) -> Vec<JudgedHunk> {
    let mut judged = Vec::new();
    for (file, hunk) in change.hunks() {
        let mut attached =
            tracings.parts(hunk.id).iter().filter_map(|part| Some((part, part.attached()?)));
        if let Some((part, Trace { id, reason, .. })) =
            attached.find(|(_, trace)| trace.basis == Basis::Judged)
        {
            let location = file.path.at(part.first_changed_line);
            let opinion = Opinion { location, reason: reason.clone() };
            judged.push(JudgedHunk { requirement: id.to_string(), opinion });
        }
    }
    judged
}

/// Turns an uncovered scenario's reason into a proof where the judge finds that it holds. No
/// other reason is put to it.
pub fn scenarios(
    judge: Option<&Judge>,
    target: &Requirement,
    change: &Change,
    tracings: &Tracings,
    Answer { mut proofs, mut reasons, uncovered }: Answer,
) -> Judged<(Vec<ScenarioPass>, Vec<Reason>)> {
    let Some(judge) = judge.filter(|_| !uncovered.is_empty()) else {
        let not_read = uncovered.iter().map(|open| Judge::absent(&open.name)).collect();
        return Judged { value: (proofs, reasons), not_read };
    };
    let question = Scenarios {
        target,
        uncovered: uncovered.iter().map(|open| open.scenario.as_ref()).collect(),
    };
    let judged =
        judge.ask(&question, &Diff::of(change, |hunk| *tracings.of(hunk.id) != Tracing::Exempt));
    let mut settled = Vec::new();
    for (index, open) in uncovered.iter().enumerate() {
        // One part of the diff that speaks against it outweighs the others.
        let about_it = judged.value.iter().filter(|answer| answer.index == index);
        let Some(scenarios::Answer { holds, opinion, .. }) =
            about_it.min_by_key(|answer| answer.holds)
        else {
            continue;
        };
        if !holds {
            reasons[open.reason] = doubted(&reasons[open.reason], opinion);
        } else if judged.is_complete() {
            let scenario = open.scenario.as_ref().map(|scenario| scenario.name.clone());
            proofs.push(ScenarioPass {
                scenario,
                tests: Vec::new(),
                judged: Some(opinion.clone()),
            });
            settled.push(open.reason);
        }
    }
    for index in settled.into_iter().rev() {
        reasons.remove(index);
    }
    judged.map(|_| (proofs, reasons))
}

/// The same finding, with the judge's word as further evidence.
fn doubted(reason: &Reason, Opinion { location, reason: why }: &Opinion) -> Reason {
    let mut finding = reason.finding(Timestamp::default());
    let text = format!("It fails at {location}, {why}");
    finding.evidence.push(Evidence::new("Judge", location.clone(), text));
    Reason::new(reason.summary.clone(), finding)
}
