//! The entries of the journal. Their serialised form is a stored format: see `docs/state.md`.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::review_mark::ReviewMark;
use crate::domain::{
    branch::{BranchId, Lineage, Origin},
    change::HunkId,
    checks::{baseline::BaselineMark, proof::Proof, verification::Verification},
    decision::{comment::LineAnchor, occurrence::Occurrence},
    findings::{
        finding::{Finding, FindingId},
        rule::Severity,
        ruling::Justification,
    },
    location::Location,
    quiz::question::{Attempt, Flag},
    reviews::{
        evaluation::Evaluation,
        grade::Grading,
        pair::{Escalation, Pass},
    },
    spec::trace::Attached,
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub time: Timestamp,
    pub who: String,
    pub via: Via,
    pub worktree: String,
    pub branch: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch_id: Option<BranchId>,
    #[serde(flatten)]
    pub act: Act,
}

impl Entry {
    pub fn origin(&self, lineage: &Lineage) -> Option<Origin> {
        lineage.origin(&self.branch, self.branch_id, self.time)
    }
}

/// How a decision was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    Dashboard,
    Terminal,
    Script,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Act {
    Override {
        covers: Covered,
        reason: Justification,
    },
    Dismiss {
        covers: Covered,
        reason: Justification,
    },
    Undo {
        covers: Covered,
    },
    SendBack {
        covers: Covered,
        comment: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        look: Option<ReviewMark>,
    },
    Comment {
        id: String,
        #[serde(flatten)]
        anchor: LineAnchor,
        text: Justification,
    },
    Uncomment {
        id: String,
        at: Location,
    },
    /// A line comment went to the agent.
    SendComment {
        id: String,
        at: Location,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        look: Option<ReviewMark>,
    },
    Reviewed {
        hunk: HunkId,
        at: Location,
        reviewed: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        look: Option<ReviewMark>,
    },
    /// A person's word that a hunk serves a requirement. `None` takes it back.
    Attach {
        hunk: HunkId,
        at: Location,
        requirement: Option<Attached>,
        /// Whether the earlier attachments of this hunk or part still hold.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        also: bool,
    },
    /// A base picked for the entry's branch. `None` returns to the default.
    Base {
        commit: Option<String>,
    },
    Quiz(Attempt),
    QuizFlag(Flag),
    Grade(Box<Grading>),
    Verify(Box<Verification>),
    Prove(Box<Proof>),
    Baseline(BaselineMark),
    Evaluate(Box<Evaluation>),
    /// The judge's word that a hunk serves a requirement.
    Judged {
        hunk: HunkId,
        at: Location,
        requirement: Attached,
        reason: String,
    },
    PairReview(Box<Pass>),
    /// One for each finding that choice B accepts.
    PairOverride {
        slice: String,
        covers: Covered,
        reason: Justification,
    },
    PairEscalation(Escalation),
    /// The journal was damaged, and begun again from what its chain vouched for.
    Recovered {
        set_aside: String,
        kept: usize,
    },
}

impl Act {
    /// The finding that it is about.
    pub fn covers(&self) -> Option<&Covered> {
        match self {
            Self::Override { covers, .. }
            | Self::Dismiss { covers, .. }
            | Self::Undo { covers }
            | Self::SendBack { covers, .. }
            | Self::PairOverride { covers, .. } => Some(covers),
            _ => None,
        }
    }

    pub fn review_mark(&self) -> Option<&ReviewMark> {
        match self {
            Self::SendBack { look, .. }
            | Self::SendComment { look, .. }
            | Self::Reviewed { look, .. } => look.as_ref(),
            _ => None,
        }
    }

    /// Whether it is a person's word, which no agent may give.
    pub fn is_decision(&self) -> bool {
        !matches!(
            self,
            Self::Grade(_)
                | Self::Judged { .. }
                | Self::PairReview(_)
                | Self::Verify(_)
                | Self::Prove(_)
                | Self::Evaluate(_)
        )
    }
}

/// A finding as it stood when it was decided, so that the entry can be read on its own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Covered {
    pub id: String,
    pub digest: FindingId,
    pub rule: String,
    pub severity: Severity,
    #[serde(flatten)]
    pub location: Location,
    pub message: String,
    /// The failing tests that an override of `ended-red` accepts for this repository.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<String>,
    /// Which it was, should its file hold identical ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(rename = "seat")]
    pub occurrence: Option<Occurrence>,
}

impl From<&Finding> for Covered {
    fn from(finding: &Finding) -> Self {
        Self {
            id: finding.id.to_string(),
            digest: finding.id,
            rule: finding.rule.id().to_owned(),
            severity: finding.severity,
            location: finding.location.clone(),
            message: finding.message.clone(),
            failures: finding.failures.clone(),
            occurrence: None,
        }
    }
}
