//! `verify --prove`

use serde::Serialize;

use crate::{
    domain::{
        checks::proof::{ExperimentResult, PartState, Proof},
        findings::finding::Finding,
        location::Location,
    },
    render::view::{finding::FindingView, proof},
};

/// What `verify` gives, with the proof beside it.
#[derive(Serialize)]
pub struct Proved<'a, T> {
    #[serde(flatten)]
    pub checks: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<ProofJson<'a>>,
}

#[derive(Serialize)]
pub struct ProofJson<'a> {
    control: &'static str,
    summary: String,
    experiments: &'a [ExperimentResult],
    parts: Vec<PartJson<'a>>,
    findings: Vec<FindingView<'a>>,
    base_failures: Vec<&'a String>,
    not_tried: &'a [String],
    commands: &'a [String],
    runs: u32,
    milliseconds: u64,
}

#[derive(Serialize)]
struct PartJson<'a> {
    #[serde(flatten)]
    at: &'a Location,
    symbol: Option<&'a str>,
    state: PartState,
    tests: &'a [String],
    why: Option<&'a str>,
}

impl<'a> ProofJson<'a> {
    /// `findings` are the review's, of which it lists its own.
    pub fn of(shown: &'a Proof, findings: &'a [Finding]) -> Self {
        let parts = shown.parts.iter().map(|part| PartJson {
            at: &part.at,
            symbol: part.symbol.as_deref(),
            state: part.state,
            tests: &part.tests,
            why: part.why.as_deref(),
        });
        Self {
            control: if shown.is_controlled() { "ok" } else { "failed" },
            summary: proof::summary(shown).text,
            experiments: &shown.experiments,
            parts: parts.collect(),
            findings: FindingView::all(shown.own(findings)),
            base_failures: shown.base_failures.iter().collect(),
            not_tried: &shown.not_tried,
            commands: &shown.commands,
            runs: shown.runs,
            milliseconds: shown.milliseconds,
        }
    }
}
