//! The journal's entries in words.

use crate::domain::{
    journal::entry::{Act, Entry},
    reviews::{
        grade::Grading,
        pair::{Escalation, Pass},
    },
    text::counted,
};

/// What one decision did, in a line.
pub fn tally(entries: &[Entry]) -> String {
    let Some(last) = entries.last() else { return String::new() };
    let (label, text) = summary(last);
    if let Act::Reviewed { at, .. } = &last.act {
        return format!("{label} {} of {}", counted(entries.len(), "hunk"), at.file_name());
    }
    match entries.iter().filter(|entry| summary(entry).0 == label).count() {
        1 => format!("{label} {text}"),
        several => format!("{several} {label}, the last of them {text}"),
    }
}

/// What was done, in a word and in a line.
pub fn summary(entry: &Entry) -> (&'static str, String) {
    match &entry.act {
        Act::Override { covers, reason } => {
            ("overridden", format!("{} {}: {}", covers.id, covers.rule, reason.as_str()))
        }
        Act::Dismiss { covers, reason } => {
            ("dismissed", format!("{} {}: {}", covers.id, covers.rule, reason.as_str()))
        }
        Act::Undo { covers } => ("reopened", format!("{} {}", covers.id, covers.rule)),
        Act::Comment { id, anchor, text } => {
            ("commented", format!("{id} {}: {}", anchor.place(), text.as_str()))
        }
        Act::Uncomment { id, at } => ("removed", format!("comment {id} on {at}")),
        Act::SendComment { id, at, .. } => ("sent back", format!("comment {id} on {at}")),
        Act::SendBack { covers, comment, .. } => {
            ("sent back", format!("{} {} {comment}", covers.id, covers.rule))
        }
        Act::Reviewed { at, reviewed: true, .. } => ("reviewed", at.to_string()),
        Act::Reviewed { at, reviewed: false, .. } => ("unreviewed", at.to_string()),
        Act::Attach { at, requirement: Some(to), .. } => ("attached", format!("{at} to {}", to.id)),
        Act::Attach { at, requirement: None, .. } => ("detached", at.to_string()),
        Act::Base { commit: Some(commit) } => ("base", format!("set to {commit:.7}")),
        Act::Base { commit: None } => ("base", "set to the default".to_owned()),
        Act::Grade(grading) => {
            let Grading { verdict, target, checkpoint, .. } = &**grading;
            ("graded", format!("{verdict} @ {target}, checkpoint {checkpoint:.12}"))
        }
        Act::QuizFlag(flag) => ("flagged", format!("a question as faulty: {}", flag.prompt)),
        Act::Verify(run) => ("verified", format!("{}: {}", run.name, run.overall())),
        Act::Prove(proof) => ("proved", proof.to_string()),
        Act::Baseline(mark) => ("baseline", format!("of {:.7}", mark.commit)),
        Act::Evaluate(evaluation) => (
            "evaluated",
            format!(
                "{} for {} of {}",
                evaluation.outcome(),
                evaluation.subject(),
                evaluation.contract
            ),
        ),
        Act::Judged { at, requirement, .. } => {
            ("judged", format!("{at} serves {}, a model says", requirement.id))
        }
        Act::PairReview(pass) => {
            let Pass { slice, round, verdict, stop, .. } = &**pass;
            let stop = stop.map_or(String::new(), |stop| format!(", stopped: {}", stop.name()));
            ("pair", format!("{verdict} for slice {slice}, round {round}{stop}"))
        }
        Act::PairOverride { slice, covers, reason } => (
            "overridden",
            format!("{} {} in slice {slice}: {}", covers.id, covers.rule, reason.as_str()),
        ),
        Act::PairEscalation(Escalation { slice, choice, reason }) => {
            let reason = reason.as_ref().map_or(String::new(), |why| format!(": {}", why.as_str()));
            (
                "escalated",
                format!("slice {slice}, {} ({}){reason}", choice.letter(), choice.meaning()),
            )
        }
        Act::Recovered { set_aside, kept } => {
            ("recovered", format!("{kept} kept; the damaged journal is in {set_aside}"))
        }
        Act::Quiz(attempt) => {
            let result = if attempt.passed { "passed" } else { "failed" };
            ("quiz", format!("{result}, {}", attempt.score()))
        }
    }
}
