//! What the review of a slice journals. These are stored formats: see `docs/state.md`.

use serde::{Deserialize, Serialize};

use crate::domain::{
    checks::verification::{Binding, Flagged},
    digest::Digest,
    findings::{
        finding::FindingId, ruling::Justification, stored::StoredFinding, verdict::Verdict,
    },
    not_read::NotRead,
};

/// One review pass over a slice.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pass {
    pub slice: String,
    /// 1 or 2, and 3 for the one rerun.
    pub round: u8,
    pub verdict: Verdict,
    pub stop: Option<Stop>,
    /// Where the slice starts, in words.
    pub start: String,
    /// The kept trees at its two ends.
    pub from: Digest,
    pub to: Digest,
    /// Of the whole change.
    #[serde(flatten)]
    pub binding: Binding,
    /// Of the whole tree that was reviewed.
    pub content: Digest,
    pub terms: Terms,
    pub size: String,
    pub is_judged: bool,
    pub findings: Vec<StoredFinding>,
    /// Those that blocked at the time.
    pub blocking: Vec<FindingId>,
    pub flagged: Flagged,
    /// What would have been findings, had the spec not deferred it.
    pub set_aside: Vec<String>,
    pub not_read: Vec<NotRead>,
    pub report: String,
}

/// What a slice was held to.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub specs: Vec<String>,
    pub envelopes: Vec<String>,
    /// Of their words, so that a ticked box or a new layout is no change.
    pub digest: Digest,
    /// The envelope's paths, with `!` before a forbidden one.
    pub paths: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    #[serde(rename = "no progress")]
    NoProgress,
    #[serde(rename = "round limit")]
    RoundLimit,
}

impl Stop {
    pub fn name(self) -> &'static str {
        match self {
            Self::NoProgress => "no progress",
            Self::RoundLimit => "round limit",
        }
    }
}

/// The ways on from a stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    #[serde(rename = "A")]
    Rerun,
    #[serde(rename = "B")]
    Override,
    #[serde(rename = "C")]
    BackToSpec,
}

impl Choice {
    pub const ALL: [Self; 3] = [Self::Rerun, Self::Override, Self::BackToSpec];

    pub fn letter(self) -> char {
        match self {
            Self::Rerun => 'A',
            Self::Override => 'B',
            Self::BackToSpec => 'C',
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Rerun => "fix and rerun, once",
            Self::Override => "override, with a justification",
            Self::BackToSpec => "back to the spec",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Escalation {
    pub slice: String,
    pub choice: Choice,
    pub reason: Option<Justification>,
}
