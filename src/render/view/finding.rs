//! What is shown of a finding. Its fields are the finding's JSON, and every other format prints
//! its heading, its evidence and its [`Note`]s.

use jiff::Timestamp;
use serde::Serialize;

use super::phrases::{self, Phrase};
use crate::{
    domain::{
        findings::{
            finding::{Evidence, Finding, FindingState, Source},
            group::Group,
            rule::{Rule, Severity},
        },
        location::Location,
    },
    render::clock::Clock,
};

const NO_RULE: &str = "None is cited. This is a difference of judgement, and cannot block.";

#[derive(Serialize)]
pub struct FindingView<'a> {
    pub id: String,
    pub rule: Rule,
    pub severity: Severity,
    pub lens: &'static str,
    #[serde(flatten)]
    pub location: &'a Location,
    time: Option<Timestamp>,
    pub message: &'a str,
    /// The rule's id and its statement.
    pub cited_rule: Option<String>,
    pub suggested_fix: &'a str,
    auto_fixable: bool,
    pub source: Source,
    pub state: &'static str,
    pub evidence: &'a [Evidence],
    group: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resolution: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decided<'a>>,
    /// The severity, in its colour.
    #[serde(skip)]
    pub label: Phrase,
    /// The location, for a finding in the code. Otherwise empty.
    #[serde(skip)]
    pub code_place: String,
    #[serde(skip)]
    pub statement: &'a str,
}

#[derive(Serialize)]
pub struct Decided<'a> {
    pub reason: &'a str,
    pub who: &'a str,
    time: Timestamp,
}

/// A labelled line that follows the evidence.
pub struct Note<'a> {
    pub label: &'static str,
    /// The label and a remark on it, where there is room for a heading.
    pub heading: (&'static str, String),
    pub text: &'a str,
}

impl<'a> FindingView<'a> {
    pub fn of(finding: &'a Finding) -> Self {
        let (resolution, decision) = match &finding.state {
            FindingState::Open => (None, None),
            FindingState::Resolved(how) => (Some(how.as_str()), None),
            FindingState::Decided(by) => {
                (None, Some(Decided { reason: by.reason.as_str(), who: &by.who, time: by.time }))
            }
        };
        Self {
            id: finding.id.to_string(),
            rule: finding.rule,
            severity: finding.severity,
            lens: finding.rule.lens().name(),
            location: &finding.location,
            time: finding.time,
            message: &finding.message,
            cited_rule: finding.citation(),
            suggested_fix: &finding.suggested_fix,
            auto_fixable: false,
            source: finding.source,
            state: finding.state.name(),
            evidence: &finding.evidence,
            group: Group::of(finding).map(|group| group.id()),
            resolution,
            decision,
            label: phrases::severity(finding),
            code_place: phrases::code_place(finding),
            statement: finding.statement().unwrap_or(NO_RULE),
        }
    }

    pub fn all(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Self> {
        findings.into_iter().map(Self::of).collect()
    }

    pub fn notes(&self) -> Vec<Note<'a>> {
        let lens = format!("{} lens", self.lens);
        vec![
            Note { label: "Rule", heading: ("Rule", lens), text: self.statement },
            Note {
                label: "Fix",
                heading: ("Suggested fix", String::new()),
                text: self.suggested_fix,
            },
        ]
    }

    /// Who reported it, unless dawnwatch did.
    pub fn reporter(&self) -> Option<&'static str> {
        match self.source {
            Source::Dawnwatch => None,
            Source::Harness => Some("the harness's word"),
            Source::Judge => Some("a model's word"),
        }
    }

    /// The reporter in brackets, to follow a heading.
    pub fn reporter_suffix(&self) -> String {
        self.reporter().map_or(String::new(), |reporter| format!(" ({reporter})"))
    }

    /// How it was closed and why, if it is closed.
    pub fn closure(&self, clock: &Clock) -> Option<(String, &'a str)> {
        let decided = self.decision.as_ref().map(|Decided { reason, who, time }| {
            (format!("{} by {who}, {}", self.state, clock.full(*time)), *reason)
        });
        decided.or(self.resolution.map(|how| (self.state.to_owned(), how)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_has_null_for_what_is_unknown_and_omits_a_closure_that_does_not_apply() {
        let mut finding =
            Finding::new(Rule::Stub, Location::new("a.rs", 3), "", "Empty", "Fill it");
        let open = serde_json::to_value(FindingView::of(&finding)).unwrap();
        let keys: Vec<_> = open.as_object().unwrap().keys().map(String::as_str).collect();
        assert_eq!(
            keys.join(" "),
            "auto_fixable cited_rule evidence file group id lens line message rule severity source state suggested_fix time"
        );
        finding.state = FindingState::Resolved("fixed".to_owned());
        assert_eq!(serde_json::to_value(FindingView::of(&finding)).unwrap()["resolution"], "fixed");
    }
}
