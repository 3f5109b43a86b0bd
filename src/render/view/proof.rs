//! A proof, in the words that every screen and format uses.

use jiff::Timestamp;

use super::phrases::{Phrase, Tone, phrase};
use crate::{
    analysis::proof::test_name,
    domain::{
        checks::{
            phase_status::PhaseStatus,
            proof::{PartResult, PartState, PartTally, Proof},
        },
        digest::Digest,
        findings::rule::Rule,
        text::{counted, one_line},
    },
    review::snapshot::Snapshot,
};

pub fn id(time: Timestamp) -> Digest {
    Digest::of(format!("proof {time}"))
}

/// "9 of 11 parts held by tests", or why nothing is claimed.
pub fn summary(proof: &Proof) -> Phrase {
    let has = |status| proof.experiments.iter().any(|result| result.status == status);
    let tone = match proof.is_controlled() {
        true if has(PhaseStatus::Fail) => Tone::Bad,
        true if !has(PhaseStatus::Warn) => Tone::Good,
        _ => Tone::Warn,
    };
    phrase(proof, tone)
}

/// As [`summary`], after a count of what it found.
pub fn headline(proof: &Proof) -> Phrase {
    match proof.findings.iter().filter(|found| found.finding.rule != Rule::PartUntested).count() {
        0 => summary(proof),
        count => phrase(format!("{}; {proof}", counted(count, "finding")), summary(proof).tone),
    }
}

/// A pass holds only for the content that it saw. `None` if this branch has had no proof.
pub fn status(snapshot: &Snapshot) -> Option<Phrase> {
    let verified = &snapshot.verified;
    let stale =
        || verified.proofs.last().map(|_| phrase("not proved since the last edit", Tone::Muted));
    verified.proof.as_ref().map(summary).or_else(stale)
}

/// "2 of 3", for a column.
pub fn share(tally: PartTally) -> Phrase {
    match tally.all {
        0 => phrase("", Tone::Muted),
        all => phrase(
            format!("{} of {all}", tally.held),
            if tally.held == all { Tone::Good } else { Tone::Warn },
        ),
    }
}

pub fn mark(state: PartState) -> Phrase {
    match state {
        PartState::Held => phrase("●", Tone::Good),
        PartState::Unheld => phrase("○", Tone::Warn),
        PartState::NotTried => phrase("?", Tone::Muted),
    }
}

/// "held by test_refund and others"
pub fn state(part: &PartResult) -> Phrase {
    let mut titles: Vec<_> =
        part.tests.iter().map(|test| one_line(test_name::title(test), 80)).collect();
    titles.dedup();
    let text = match (part.state, &titles[..], &part.why) {
        (PartState::Held, [only], _) => format!("held by {only}"),
        (PartState::Held, [first, ..], _) => format!("held by {first} and others"),
        (PartState::Held, [], why) => format!("held {}", why.as_deref().unwrap_or_default()),
        (PartState::Unheld, _, why) => {
            format!("unheld: {}", why.as_deref().unwrap_or("no test fails without it"))
        }
        (PartState::NotTried, _, why) => {
            format!("not tried: {}", why.as_deref().unwrap_or_default())
        }
    };
    Phrase { text, ..mark(part.state) }
}

pub fn cost(proof: &Proof) -> String {
    format!(
        "{} of the tests in {:.1} s",
        counted(proof.runs as usize, "run"),
        proof.milliseconds as f64 / 1000.0
    )
}
