//! A record of how the checks stood at one moment.

use std::sync::Arc;

use jiff::Timestamp;
use serde::Serialize;

use super::{
    observed::{Delta, Observed},
    phase_status::PhaseStatus,
    verification::Verification,
};
use crate::domain::digest::Digest;

/// The usual phases in running order, each with its heading on screen.
pub const PHASES: [(&str, &str); 6] = [
    ("build", "Build"),
    ("types", "Types"),
    ("lint", "Lint"),
    ("tests", "Tests"),
    ("security", "Secur"),
    ("diff_review", "Diff"),
];

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Phase {
    /// One of [`PHASES`], or the harness's own word.
    pub name: String,
    pub status: PhaseStatus,
    pub details: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Checkpoint {
    /// Of the text: copies of one checkpoint share it.
    #[serde(skip)]
    pub id: Digest,
    pub name: String,
    pub time: Timestamp,
    /// Empty for a note on the state of the work, which has no verdict.
    pub phases: Vec<Phase>,
    pub trigger: Option<String>,
    pub file: String,
    /// Whether the file is gone, so that this is our own copy.
    pub deleted: bool,
    #[serde(skip)]
    pub text: String,
    /// When its file was written, which a harness cannot misstate.
    #[serde(skip)]
    pub written: Timestamp,
    /// `None` for a harness's.
    #[serde(skip)]
    pub own: Option<Arc<OwnCheckpoint>>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct OwnCheckpoint {
    pub run: Verification,
    /// `None` if the store has lost it, or it is too old to be kept at hand.
    pub observed: Option<Arc<Observed>>,
}

impl Checkpoint {
    pub fn of_run(time: Timestamp, run: Verification, observed: Option<Arc<Observed>>) -> Self {
        let phases = run.phases.iter().map(|phase| Phase {
            name: phase.name.to_string(),
            status: phase.status,
            details: phase.details.clone(),
        });
        Self {
            id: Digest::of(format!("{time} {}", run.tree)),
            name: run.name.clone(),
            time,
            phases: phases.collect(),
            trigger: Some(run.trigger.clone()),
            file: String::new(),
            deleted: false,
            text: String::new(),
            written: time,
            own: Some(OwnCheckpoint { run, observed }.into()),
        }
    }

    pub fn run(&self) -> Option<&Verification> {
        self.own.as_ref().map(|own| &own.run)
    }

    pub fn observed(&self) -> Option<&Observed> {
        self.own.as_ref()?.observed.as_deref()
    }

    pub fn short_id(&self) -> String {
        format!("{:.8}", self.id)
    }

    /// `None` unless both are our own.
    pub fn delta_since(&self, earlier: &Self) -> Option<Delta> {
        let coverage = [earlier.run()?.coverage.clone(), self.run()?.coverage.clone()];
        Some(self.observed()?.since(earlier.observed()?, coverage))
    }

    pub fn phase(&self, name: &str) -> Option<&Phase> {
        self.phases.iter().find(|phase| phase.name == name)
    }

    /// "tests fail, lint warn", or "6 phases pass".
    pub fn summary(&self) -> String {
        let is_told = |phase: &&Phase| self.own.is_none() || phase.status != PhaseStatus::Skipped;
        let (passed, rest): (Vec<_>, Vec<_>) =
            self.phases.iter().filter(is_told).partition(|phase| phase.status == PhaseStatus::Pass);
        let describe = |phase: &&Phase| format!("{} {}", phase.name, phase.status.name());
        match (passed.len(), rest.is_empty()) {
            (0, true) => "notes only".to_owned(),
            (1, true) => "1 phase passes".to_owned(),
            (count, true) => format!("{count} phases pass"),
            _ => rest.iter().map(describe).collect::<Vec<_>>().join(", "),
        }
    }

    /// The phases that read differently in `earlier`, each with what it was.
    pub fn changes_since<'a>(&'a self, earlier: &'a Self) -> Vec<(Option<&'a Phase>, &'a Phase)> {
        let pairs = self.phases.iter().map(|phase| (earlier.phase(&phase.name), phase));
        pairs.filter(|(before, now)| *before != Some(now)).collect()
    }
}
