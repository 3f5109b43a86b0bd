//! Someone else's word on how a check went.

use regex::regex;
use serde::{Deserialize, Serialize};

use crate::{
    analysis::wording,
    domain::checks::report::{Outcome, Subject},
    formats::runner,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    Subagent,
    Ci,
    Person,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Relayed {
    pub source: Source,
    pub subjects: Vec<Subject>,
    /// The line in which a subagent that reviewed the work asks for changes.
    pub rejection: Option<String>,
}

impl Relayed {
    pub fn by_subagent(report: &str) -> Self {
        Self {
            source: Source::Subagent,
            subjects: wording::subjects_mentioned(report),
            rejection: wording::rejection(report),
        }
    }

    pub fn by_ci() -> Self {
        Self { source: Source::Ci, subjects: Subject::ALL.into(), rejection: None }
    }

    /// Output that a prompt holds, or may hold in a file that it attaches.
    pub fn by_person(prompt: &str) -> Option<Self> {
        let attaches = regex!(r"(?m)^\W*(?:[A-Z]:)?[/\\]\S+\.(?:txt|log)\s*$").is_match(prompt);
        let passes = runner::reports(&runner::plain(prompt)).into_iter().filter(|report| {
            report.outcome == Outcome::Green || report.total().is_some_and(|total| total.passed > 0)
        });
        let subjects: Vec<_> = if attaches {
            Subject::ALL.into()
        } else {
            passes.map(|report| report.subject).collect()
        };
        (!subjects.is_empty()).then_some(Self { source: Source::Person, subjects, rejection: None })
    }
}
