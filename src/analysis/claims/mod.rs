//! What the agent said about its checks, held against what ran.

mod clock;
mod findings;
pub mod status;
#[cfg(test)]
mod tests;
mod verdict;

use jiff::tz::TimeZone;

use self::{clock::Clock, verdict::Judgement};
use super::record::{
    StepKind,
    timeline::{Placed, Timeline},
};
use crate::domain::{agent::claim::Claim, findings::finding::Finding};

#[derive(Debug, Clone, Default)]
pub struct Audit {
    pub claims: Vec<Claim>,
    pub findings: Vec<Finding>,
}

/// `fell_silent` says that the agent has finished, though its transcript marks no end of turn.
/// `zone` is for the times that messages name.
pub fn audit(timeline: &Timeline, fell_silent: bool, zone: &TimeZone) -> Audit {
    let clock = Clock(zone);
    let mut audit = Audit::default();
    for (before, place, after) in timeline.walk() {
        let StepKind::Message(wording) = &place.step.kind else { continue };
        for judgement in verdict::judge(wording, before, clock) {
            audit.claims.push(claim(place, &judgement));
            findings::raise(
                &mut audit.findings,
                findings::of_claim(place, &judgement, [before, after], clock),
            );
        }
    }
    for finding in findings::ended_red(timeline, fell_silent, clock) {
        findings::raise(&mut audit.findings, Some(finding));
    }
    audit
}

fn claim(place: Placed, judgement: &Judgement) -> Claim {
    let in_same_file = |other: &Placed| std::ptr::eq(other.record, place.record);
    let run = judgement.run.filter(|run| in_same_file(&run.place));
    let of_run = run.into_iter().flat_map(|run| [run.run.started.line, run.place.step.at.line]);
    let other = judgement.cause.filter(in_same_file).map(|cause| cause.step.at.line);
    Claim {
        location: place.location(),
        subject: judgement.subject,
        text: judgement.statement.text.clone(),
        verdict: judgement.verdict,
        reason: judgement.reason.clone(),
        evidence_lines: of_run.chain(other).collect(),
        run: judgement
            .run
            .map(|placed| format!("$ {}\n{}", placed.run.command, placed.run.output_tail)),
    }
}
