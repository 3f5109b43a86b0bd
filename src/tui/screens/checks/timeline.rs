//! The lines of the Checks screen.

use std::cmp::Reverse;

use jiff::Timestamp;

use crate::{
    analysis::record::runs::CheckRun,
    domain::{
        check::Outcome,
        checkpoint::{PHASES, PhaseStatus},
        digest::Digest,
        pair::Pass,
        text::one_line,
    },
    render::{
        pair,
        phrases::{self, Phrase, Tone},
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
        let result = Phrase { text: format!("{text}  {}", pair::round(pass)), tone };
        Line {
            id: id_of_pass(pass),
            time,
            name: format!("slice {}", pass.slice),
            kind: Kind::Review(result),
        }
    });
    let che = snapshot.che.iter().map(|record| Line {
        id: record.id,
        time: record.time,
        name: format!("che {}", record.event),
        kind: Kind::Review(Phrase { text: record.summary.clone(), tone: Tone::Muted }),
    });
    let evaluations = snapshot.verified.evaluations.iter().map(|(time, evaluation)| Line {
        id: id_of_evaluation(*time),
        time: *time,
        name: format!("contract, {}", evaluation.subject()),
        kind: Kind::Review(Phrase {
            text: evaluation.outcome().to_owned(),
            ..phrases::verdict(evaluation.verdict())
        }),
    });
    let said = snapshot.harness_verdicts.iter().rev().map(|said| Line {
        id: said.id,
        time: said.time,
        name: "the harness says".to_owned(),
        kind: Kind::Review(Phrase {
            text: said.text.clone(),
            tone: if said.passes { Tone::Muted } else { Tone::Warn },
        }),
    });
    let mut lines: Vec<_> =
        checkpoints.chain(runs).chain(passes).chain(che).chain(evaluations).chain(said).collect();
    lines.sort_by_key(|line| Reverse(line.time));
    lines
}
