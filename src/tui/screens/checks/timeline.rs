//! The lines of the Checks screen.

use std::cmp::Reverse;

use jiff::Timestamp;

use crate::{
    analysis::record::runs::CheckRun,
    domain::{
        checks::{checkpoint::PHASES, phase_status::PhaseStatus, report::Outcome},
        digest::Digest,
        reviews::pair::Pass,
        text::one_line,
    },
    render::view::{
        phrases::{self, Phrase, Tone, phrase},
        proof,
    },
    review::snapshot::Snapshot,
};

pub struct Line {
    pub id: Digest,
    pub time: Timestamp,
    pub name: String,
    pub kind: Kind,
}

pub type Phases = [Option<PhaseStatus>; PHASES.len()];

pub enum Kind {
    Checkpoint(Phases),
    AgentRun(Phases),
    /// A review, which has a result in words in place of phases.
    Review(Phrase),
}

pub fn id_of_run(run: &CheckRun) -> Digest {
    Digest::of(run.id.0.to_le_bytes())
}

pub fn id_of_pass(pass: &Pass) -> Digest {
    Digest::of(&pass.report)
}

pub fn id_of_evaluation(time: Timestamp) -> Digest {
    Digest::of(format!("evaluation {time}"))
}

fn review(id: Digest, time: Timestamp, name: String, text: &str, tone: Tone) -> Line {
    Line { id, time, name, kind: Kind::Review(phrase(text, tone)) }
}

/// Newest first.
pub fn of(snapshot: &Snapshot) -> Vec<Line> {
    let checkpoints = snapshot.checkpoints.iter().rev().map(|checkpoint| Line {
        id: checkpoint.id,
        time: checkpoint.time,
        name: format!("{}{}", if checkpoint.own.is_some() { "★ " } else { "" }, checkpoint.name),
        kind: Kind::Checkpoint(
            PHASES.map(|(name, _)| checkpoint.phase(name).map(|phase| phase.status)),
        ),
    });
    let runs = snapshot.agent.iter().flat_map(|agent| &agent.test_runs).rev().map(|(time, run)| {
        let status = match run.outcome {
            Outcome::Green => PhaseStatus::Pass,
            Outcome::Red => PhaseStatus::Fail,
            Outcome::Unknown => PhaseStatus::Unknown,
        };
        let kind = Kind::AgentRun(PHASES.map(|(name, _)| (name == "tests").then_some(status)));
        Line {
            id: id_of_run(run),
            time: *time,
            name: format!("$ {}", one_line(&run.command, 80)),
            kind,
        }
    });
    let passes = snapshot.slices.iter().flat_map(|slice| slice.passes()).map(|(time, pass)| {
        let Phrase { text, tone } = phrases::verdict(pass.verdict);
        let result = format!("{text}  {}", phrases::pass_round(pass));
        review(id_of_pass(pass), time, format!("slice {}", pass.slice), &result, tone)
    });
    let che = snapshot.che.iter().map(|record| {
        review(
            record.id,
            record.time,
            format!("che {}", record.event),
            &record.summary,
            Tone::Muted,
        )
    });
    let evaluations = snapshot.verified.evaluations.iter().map(|(time, evaluation)| {
        let name = format!("contract, {}", evaluation.subject());
        let tone = phrases::verdict(evaluation.verdict()).tone;
        review(id_of_evaluation(*time), *time, name, evaluation.outcome(), tone)
    });
    let proofs = snapshot.verified.proofs.iter().map(|(time, shown)| {
        let Phrase { text, tone } = proof::headline(shown);
        review(proof::id(*time), *time, "★ proof".to_owned(), &text, tone)
    });
    let reported = snapshot.harness_verdicts.iter().rev().map(|reported| {
        let tone = if reported.passes { Tone::Muted } else { Tone::Warn };
        review(reported.id, reported.time, "the harness says".to_owned(), &reported.text, tone)
    });
    let mut lines: Vec<_> = checkpoints
        .chain(runs)
        .chain(passes)
        .chain(che)
        .chain(evaluations)
        .chain(proofs)
        .chain(reported)
        .collect();
    lines.sort_by_key(|line| Reverse(line.time));
    lines
}
