//! What has come of the latest review that was sent to the agent.

use jiff::Timestamp;
use serde::Serialize;

use crate::{
    domain::{
        agent::feedback::Progress,
        findings::finding::{FindingId, FindingState},
        text::counted,
    },
    review::snapshot::Snapshot,
};

#[derive(Serialize)]
pub struct SentReview<'a> {
    pub time: Timestamp,
    pub progress: Progress,
    pub findings: Vec<SentFinding<'a>>,
}

#[derive(Serialize)]
pub struct SentFinding<'a> {
    pub id: FindingId,
    pub message: &'a str,
    pub state: Fate,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Fate {
    Open,
    /// By evidence: the code is gone, or a run has passed.
    Settled,
    /// By a person.
    Decided,
}

impl<'a> SentReview<'a> {
    pub fn of(snapshot: &'a Snapshot) -> Option<Self> {
        let (letter, progress) = snapshot.agent.as_ref()?.review.as_ref()?;
        let findings = letter.findings.iter().map(|(id, message)| {
            let state = match snapshot.finding(*id).map(|found| &found.state) {
                Some(FindingState::Open) => Fate::Open,
                Some(FindingState::Decided(_)) => Fate::Decided,
                Some(FindingState::Resolved(_)) | None => Fate::Settled,
            };
            SentFinding { id: *id, message, state }
        });
        Some(Self { time: letter.time, progress: *progress, findings: findings.collect() })
    }

    pub fn headline(&self) -> String {
        let settled = self.findings.iter().filter(|found| found.state == Fate::Settled).count();
        match self.progress {
            Progress::NotDelivered => "Your review is not delivered yet, and is kept".to_owned(),
            Progress::Delivered => "Your review is delivered, and not answered yet".to_owned(),
            Progress::Answered if self.findings.is_empty() => "Your review is answered".to_owned(),
            Progress::Answered => {
                format!(
                    "Your review is answered: {settled} of {} settled",
                    counted(self.findings.len(), "finding")
                )
            }
        }
    }
}
