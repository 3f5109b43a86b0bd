//! The one rule behind every verdict.

use serde::{Deserialize, Serialize};
use strum::Display;

use super::finding::Finding;
use crate::domain::not_read::NotRead;

/// Ordered from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Verdict {
    Clear,
    Undecided,
    Block,
}

impl Verdict {
    pub fn of(findings: &[Finding], not_read: &[NotRead]) -> Self {
        if findings.iter().any(Finding::blocks) {
            Self::Block
        } else if not_read.iter().any(|input| input.decisive) {
            Self::Undecided
        } else {
            Self::Clear
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::{
        findings::{finding::FindingState, rule::Rule},
        location::Location,
    };

    fn finding(rule: Rule) -> Finding {
        Finding::new(rule, Location::new("a.rs", 1), "", "", "")
    }

    #[test]
    fn only_open_serious_findings_block() {
        let resolved =
            Finding { state: FindingState::Resolved(String::new()), ..finding(Rule::EndedRed) };
        assert_eq!(Verdict::of(&[finding(Rule::HarnessWarning), resolved], &[]), Verdict::Clear);
        assert_eq!(Verdict::of(&[finding(Rule::EndedRed)], &[]), Verdict::Block);
    }

    #[test]
    fn unknown_is_not_clear_and_does_not_hide_a_block() {
        let unknown = [NotRead::decisive("spec", "unreadable")];
        assert_eq!(Verdict::of(&[], &unknown), Verdict::Undecided);
        assert_eq!(Verdict::of(&[finding(Rule::EndedRed)], &unknown), Verdict::Block);
        assert_eq!(Verdict::of(&[], &[NotRead::minor("a line", "not JSON")]), Verdict::Clear);
    }
}
