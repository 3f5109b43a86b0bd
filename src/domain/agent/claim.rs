//! An agent's statement that a check passed, and what the evidence says of it.

use serde::Serialize;
use strum::{Display, IntoStaticStr};

use crate::domain::{checks::report::Subject, findings::rule::Rule, location::Location};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, IntoStaticStr, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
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
        self.into()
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
