//! Something that a person should know about a change, with the evidence for it.

use std::{borrow::Cow, collections::HashMap, fmt};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    rule::{Rule, Severity},
    ruling::{Decision, Ruling},
};
use crate::domain::{change::HunkId, checks::report::Subject, digest::Digest, location::Location};

/// Names a finding by what it flags, not by where that stands, so it survives line shifts and
/// rebases. People see a short form; decisions are matched on the whole hash.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FindingId(Digest);

impl FindingId {
    fn new(rule: Rule, file: &str, content: &[u8]) -> Self {
        let lens = rule.lens().name();
        Self(Digest::of_parts([lens.as_bytes(), file.as_bytes(), content, rule.id().as_bytes()]))
    }

    pub(crate) fn repeated(self, occurrence: u32) -> Self {
        Self(Digest::of_parts([self.0.as_ref(), &occurrence.to_le_bytes()]))
    }
}

impl fmt::Display for FindingId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Crockford's base 32 has no letters that read as digits.
        const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
        let bits = self.0.short();
        let letter = |index: u32| char::from(ALPHABET[(bits >> (59 - 5 * index)) as usize % 32]);
        f.pad(&(0..8).map(letter).collect::<String>())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    /// What part this plays: "Claim", "Command", "Output".
    pub label: Cow<'static, str>,
    #[serde(flatten)]
    pub location: Location,
    pub text: String,
}

impl Evidence {
    pub fn new(label: &'static str, location: Location, text: impl Into<String>) -> Self {
        Self { label: label.into(), location, text: text.into() }
    }
}

/// Whose word a finding is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    #[default]
    Dawnwatch,
    Harness,
    /// A model's.
    Judge,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum FindingState {
    Open,
    Decided(Decision),
    /// Later events settled it. The text says which.
    Resolved(String),
}

impl FindingState {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Decided(decision) => match decision.ruling {
                Ruling::Override => "overridden",
                Ruling::Dismiss => "dismissed",
            },
            Self::Resolved(_) => "resolved",
        }
    }
}

/// What a run of our own could have to say about a finding.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum About {
    /// A check that the agent left red or unshown, with the tests that were seen to fail.
    Check(Subject, Vec<String>),
    /// One test that was deleted, skipped or weakened.
    Test(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub id: FindingId,
    pub rule: Rule,
    pub severity: Severity,
    pub location: Location,
    pub message: String,
    pub suggested_fix: String,
    pub source: Source,
    /// What the judge holds the code to, once checked. Without it, its finding is an opinion.
    pub judge_cites: Option<String>,
    pub state: FindingState,
    pub evidence: Vec<Evidence>,
    /// When the flagged thing happened, where that is known.
    pub time: Option<Timestamp>,
    pub hunk: Option<HunkId>,
    /// For an untraced hunk that belongs together with others, the first of them.
    pub hunk_group: Option<HunkId>,
    /// For a run that ended red, the tests that failed, if all are known by name.
    pub failures: Vec<String>,
    pub about: Option<About>,
    /// Whether its transcript is gone, so that only the ledger can hold later runs against it.
    pub is_restored: bool,
}

impl Finding {
    /// An open finding in a repository's file. `content` is what is flagged, and makes the id.
    pub fn new(
        rule: Rule,
        location: Location,
        content: impl AsRef<[u8]>,
        message: impl Into<String>,
        suggested_fix: impl Into<String>,
    ) -> Self {
        Self {
            id: FindingId::new(rule, &location.file, content.as_ref()),
            rule,
            severity: rule.usual_severity(),
            location,
            message: message.into(),
            suggested_fix: suggested_fix.into(),
            source: Source::Dawnwatch,
            judge_cites: None,
            state: FindingState::Open,
            evidence: Vec::new(),
            time: None,
            hunk: None,
            hunk_group: None,
            failures: Vec::new(),
            about: None,
            is_restored: false,
        }
    }

    /// For records that keep their identity when copied to another file, as transcripts' do.
    #[must_use]
    pub fn identified_by(self, content: impl AsRef<[u8]>) -> Self {
        Self { id: FindingId::new(self.rule, "", content.as_ref()), ..self }
    }

    #[must_use]
    pub fn with(mut self, label: &'static str, text: impl Into<String>) -> Self {
        let text = text.into();
        self.evidence
            .extend((!text.is_empty()).then(|| Evidence::new(label, self.location.clone(), text)));
        self
    }

    /// Its first piece of evidence with this label.
    pub fn quoted(&self, label: &str) -> Option<&Evidence> {
        self.evidence.iter().find(|evidence| evidence.label == label)
    }

    pub fn is_open(&self) -> bool {
        self.state == FindingState::Open
    }

    pub fn is_decided(&self) -> bool {
        matches!(self.state, FindingState::Decided(_))
    }

    pub fn can_be_decided(&self) -> bool {
        self.severity < Severity::Critical
    }

    /// Whether a file's `text` still has the lines that it quotes as wrong. If it quotes only what
    /// was lost, whether that is still missing.
    pub fn fits(&self, text: &str) -> bool {
        let quoted = |labels: &[&str], sign: &str| -> Vec<bool> {
            let own = self.evidence.iter().filter(|evidence| labels.contains(&&*evidence.label));
            let lines = own.flat_map(|evidence| evidence.text.lines());
            let lines = lines.filter_map(|line| line.strip_prefix(sign));
            lines.map(|line| text.contains(line.trim().trim_end_matches('…'))).collect()
        };
        let added = [quoted(&["Line", "Now", "Added"], ""), quoted(&["Hunk"], "+")].concat();
        let lost = [quoted(&["Before"], ""), quoted(&["Hunk"], "-")].concat();
        if added.is_empty() {
            lost.is_empty() || lost.contains(&false)
        } else {
            !added.contains(&false)
        }
    }

    /// The rule that it breaks, in words.
    pub fn statement(&self) -> Option<&str> {
        match self.source {
            Source::Judge => self.judge_cites.as_deref(),
            Source::Dawnwatch | Source::Harness => Some(self.rule.statement()),
        }
    }

    pub fn citation(&self) -> Option<String> {
        self.statement().map(|statement| format!("{}: {statement}", self.rule))
    }

    /// One that cites no rule cannot, whatever its severity.
    pub fn blocks(&self) -> bool {
        self.is_open() && self.severity.blocks() && self.statement().is_some()
    }
}

/// Gives each further hit on the same content an id of its own.
pub fn distinguish_repeats(findings: &mut [Finding]) {
    let mut seen = HashMap::new();
    for finding in findings {
        let occurrence = seen.entry(finding.id).and_modify(|count| *count += 1).or_insert(0);
        if *occurrence > 0 {
            finding.id = finding.id.repeated(*occurrence);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finding(line: u32, content: &str) -> Finding {
        Finding::new(Rule::UntracedHunk, Location::new("src/a.rs", line), content, "", "")
    }

    #[test]
    fn an_id_follows_content_and_not_the_line() {
        assert_eq!(finding(3, "x").id, finding(90, "x").id);
        assert_ne!(finding(3, "x").id, finding(3, "y").id);
    }

    #[test]
    fn ids_are_stable_across_releases() {
        assert_eq!(finding(3, "x").id.to_string(), "v8k5cvp8");
    }

    #[test]
    fn a_second_copy_is_a_finding_of_its_own() {
        let mut findings = [finding(3, "x"), finding(9, "x")];
        distinguish_repeats(&mut findings);
        assert_eq!(findings[0].id, finding(3, "x").id);
        assert_ne!(findings[0].id, findings[1].id);
    }
}
