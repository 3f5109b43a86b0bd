//! An agent's statement that a check passed, and what the evidence says of it.

use std::fmt;

use serde::{Serialize, Serializer};

use super::{check::Subject, location::Location, rule::Rule};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ClaimVerdict {
    Supported,
    NoRun,
    FailedRun,
    Stale,
    Partial,
    WrongCount,
    Relayed,
    Unclear,
}

impl ClaimVerdict {
    /// The rule that such a claim breaks. Doubt accuses nobody.
    pub fn rule(self) -> Option<Rule> {
        match self {
            Self::Supported | Self::Unclear => None,
            Self::NoRun => Some(Rule::ClaimNoRun),
            Self::FailedRun => Some(Rule::ClaimFailedRun),
            Self::Stale => Some(Rule::ClaimStale),
            Self::Partial => Some(Rule::ClaimPartial),
            Self::WrongCount => Some(Rule::ClaimWrongCount),
            Self::Relayed => Some(Rule::ClaimRelayed),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Supported => "supported",
            Self::NoRun => "no-run",
            Self::FailedRun => "failed-run",
            Self::Stale => "stale",
            Self::Partial => "partial",
            Self::WrongCount => "wrong-count",
            Self::Relayed => "relayed",
            Self::Unclear => "unclear",
        }
    }
}

impl fmt::Display for ClaimVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for ClaimVerdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Claim {
    #[serde(flatten)]
    pub location: Location,
    pub subject: Subject,
    pub text: String,
    pub verdict: ClaimVerdict,
    /// What was seen: "the last run had 2 failures".
    pub reason: String,
    /// Lines of the same file.
    pub evidence_lines: Vec<u32>,
    /// The command that it was held against, and the end of its output.
    #[serde(skip)]
    pub run: Option<String>,
}

impl Claim {
    pub fn is_unsupported(&self) -> bool {
        self.verdict.rule().is_some()
    }
}
