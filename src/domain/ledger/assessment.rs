//! What one run looked at, found, and showed to pass.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::check_result::{CheckResult, Rerun};
use crate::domain::{
    branch::Origin,
    digest::Digest,
    findings::{
        finding::{Finding, FindingId, Source},
        rule::Lifetime,
    },
    not_read::NotRead,
};

/// What was assessed, and by which command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Topic {
    Checks,
    Proof,
    Increment {
        spec: String,
        target: String,
    },
    Slice(String),
    /// One task of it, or all.
    Contract {
        file: String,
        task: Option<u32>,
    },
    /// A check that the agent ran itself. It can show a pass, and raises nothing.
    AgentRun {
        tests_edited: Option<Timestamp>,
    },
}

impl Topic {
    /// Whether all of `other` is assessed when this is.
    fn includes(&self, other: &Self) -> bool {
        self == other
            || (matches!(self, Self::Contract { task: None, .. }) && self.has_contract_of(other))
    }

    fn has_contract_of(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Contract { file: a, .. }, Self::Contract { file: b, .. }) if a == b)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Assessment {
    pub time: Timestamp,
    pub topic: Topic,
    pub origin: Origin,
    /// Whether it saw exactly the content that is under review.
    pub is_current: bool,
    pub failures: Vec<Failure>,
    pub checks: Vec<CheckResult>,
    /// The criteria and the like that it looked at, and whether it could decide each.
    pub items: BTreeMap<String, bool>,
    /// Whether it got through its topic, so that what it does not report is not there.
    pub is_complete: bool,
    pub is_judged: bool,
    pub not_read: Vec<NotRead>,
}

/// A finding of an assessment, with what a later one has to cover.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    pub finding: Finding,
    /// The run that failed.
    pub check: Option<CheckResult>,
    /// The one of [`Assessment::items`] that failed.
    pub item: Option<String>,
    /// The hash of its file's change, if that file was part of the change.
    pub file: Option<Digest>,
    /// Findings of the rules that have the same cause, and need no decision while this one stands.
    pub replaces: Vec<FindingId>,
}

impl Failure {
    /// What a run has to put right is no piece of code, whichever rule it breaks.
    pub fn lifetime(&self) -> Lifetime {
        if self.check.is_some() { Lifetime::UntilPass } else { self.finding.rule.lifetime() }
    }
}

impl From<Finding> for Failure {
    fn from(finding: Finding) -> Self {
        Self { finding, check: None, item: None, file: None, replaces: Vec::new() }
    }
}

impl Assessment {
    /// One of the present branch that has found nothing yet.
    pub fn new(time: Timestamp, topic: Topic) -> Self {
        Self {
            time,
            topic,
            origin: Origin::Own,
            is_current: false,
            failures: Vec::new(),
            checks: Vec::new(),
            items: BTreeMap::new(),
            is_complete: false,
            is_judged: false,
            not_read: Vec::new(),
        }
    }

    pub fn is_agents(&self) -> bool {
        matches!(self.topic, Topic::AgentRun { .. })
    }

    /// Whether this later one has looked again at a `failure` of `earlier`. If that still fails,
    /// this one has a finding of its own.
    pub fn covers(&self, earlier: &Self, failure: &Failure) -> bool {
        // A pass holds only on its own branch, and says nothing against a failure of this very content.
        let applies = (self.origin == Origin::Own || self.origin == earlier.origin)
            && (self.is_current || !earlier.is_current);
        let rerun = Rerun {
            reports_failures: self.topic == earlier.topic,
            were_tests_edited: matches!(self.topic, Topic::AgentRun { tests_edited } if tests_edited > Some(earlier.time)),
        };
        let is_rerun = |failed| self.checks.iter().any(|check| check.covers(failed, rerun));
        applies
            && (failure.check.as_ref().is_some_and(is_rerun) || self.reassesses(earlier, failure))
    }

    fn reassesses(&self, earlier: &Self, failure: &Failure) -> bool {
        let includes = self.topic.includes(&earlier.topic);
        let has_decided = match failure.item.as_ref().and_then(|item| self.items.get(item)) {
            Some(is_decided) => {
                *is_decided && (includes || self.topic.has_contract_of(&earlier.topic))
            }
            None => includes,
        };
        has_decided
            && self.is_complete
            && (self.is_judged || failure.finding.source != Source::Judge)
    }
}
