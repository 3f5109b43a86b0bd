//! What people have decided, as the journal's entries add up to it.

pub mod comment;
pub mod line_context;
pub mod occurrence;

use std::collections::{HashMap, HashSet};

use self::{
    comment::{Comment, PlacedComment},
    occurrence::Occurrences,
};
use super::{
    branch::{Lineage, Origin},
    change::{Change, HunkId},
    findings::{
        finding::{Finding, FindingId, FindingState},
        ruling::{Decision, Justification, Ruling},
    },
    journal::entry::{Act, Entry},
    spec::trace::{Attachment, Basis},
};

/// The decisions in force.
#[derive(Debug, Clone, Default)]
pub struct Decisions {
    rulings: HashMap<FindingId, Decision>,
    /// Tests that are accepted as failing, each with the override that said so.
    accepted_failures: HashMap<String, Decision>,
    reviewed: HashSet<HunkId>,
    attachments: HashMap<HunkId, Attachment>,
    /// What was said of each finding that has been sent back.
    sent_back: HashMap<FindingId, Vec<String>>,
    /// Each with the entry that made it.
    comments: Vec<(Entry, Comment)>,
    pub occurrences: Occurrences,
}

impl Decisions {
    pub fn replay<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let mut decisions = Self::default();
        for entry in entries {
            decisions.take(entry);
        }
        decisions
    }

    fn take(&mut self, entry: &Entry) {
        let decision = |ruling, reason: &Justification| Decision {
            ruling,
            reason: reason.clone(),
            who: entry.who.clone(),
            time: entry.time,
        };
        if let Some(covers) = entry.act.covers()
            && let Some(occurrence) = &covers.occurrence
        {
            self.occurrences.note(covers.digest, &covers.location.file, occurrence);
        }
        match &entry.act {
            Act::Override { covers, reason } | Act::PairOverride { covers, reason, .. } => {
                let decision = decision(Ruling::Override, reason);
                self.accepted_failures
                    .extend(covers.failures.iter().map(|test| (test.clone(), decision.clone())));
                self.rulings.insert(covers.digest, decision);
            }
            Act::Dismiss { covers, reason } => {
                self.rulings.insert(covers.digest, decision(Ruling::Dismiss, reason));
            }
            Act::Undo { covers } => {
                if self.rulings.remove(&covers.digest).is_none() {
                    self.sent_back.remove(&covers.digest);
                }
                self.accepted_failures.retain(|test, _| !covers.failures.contains(test));
            }
            Act::Reviewed { hunk, reviewed: true, .. } => {
                self.reviewed.insert(*hunk);
            }
            Act::Reviewed { hunk, reviewed: false, .. } => {
                self.reviewed.remove(hunk);
            }
            Act::Attach { hunk, requirement: Some(to), also, .. } => {
                let reason = format!("{} attached it", entry.who);
                let given =
                    Attachment { is_addition: *also, ..Attachment::new(to, Basis::Manual, reason) };
                let kept = self.attachments.remove(hunk).filter(|_| *also);
                self.attachments.insert(*hunk, kept.into_iter().fold(given, Attachment::beside));
            }
            Act::Judged { hunk, requirement, reason, .. } => {
                let judged = || Attachment::new(requirement, Basis::Judged, reason.clone());
                self.attachments.entry(*hunk).or_insert_with(judged);
            }
            Act::Attach { hunk, requirement: None, .. } => {
                self.attachments.remove(hunk);
            }
            Act::SendBack { covers, comment, .. } => {
                let said = self.sent_back.entry(covers.digest).or_default();
                if !comment.trim().is_empty() && !said.contains(comment) {
                    said.push(comment.clone());
                }
            }
            Act::Comment { id, anchor, text } => {
                let (id, anchor, text) = (id.clone(), anchor.clone(), text.clone());
                let comment = Comment { id, anchor, text, who: entry.who.clone(), is_sent: false };
                self.comments.push((entry.clone(), comment));
            }
            Act::Uncomment { id, .. } => self.comments.retain(|(_, comment)| comment.id != *id),
            Act::SendComment { id, .. } => self
                .comments
                .iter_mut()
                .for_each(|(_, comment)| comment.is_sent |= comment.id == *id),
            Act::Base { .. }
            | Act::Quiz(_)
            | Act::Grade(_)
            | Act::QuizFlag(_)
            | Act::Verify(_)
            | Act::Prove(_)
            | Act::Baseline(_)
            | Act::Evaluate(_)
            | Act::PairReview(_)
            | Act::PairEscalation(_)
            | Act::Recovered { .. } => {}
        }
    }

    /// A CRITICAL finding stays open, even if it was decided while it was milder.
    pub fn apply_to(&self, finding: &mut Finding) {
        if finding.is_open()
            && finding.can_be_decided()
            && let Some(decision) =
                self.rulings.get(&finding.id).or_else(|| self.acceptance(finding))
        {
            finding.state = FindingState::Decided(decision.clone());
        }
    }

    /// A later run that fails on nothing but accepted tests needs no second decision.
    fn acceptance(&self, finding: &Finding) -> Option<&Decision> {
        let each: Option<Vec<_>> =
            finding.failures.iter().map(|test| self.accepted_failures.get(test)).collect();
        each?.into_iter().max_by_key(|decision| decision.time)
    }

    /// The comments that went with it, if it was sent back and is still open.
    pub fn sent_back(&self, finding: &Finding) -> Option<&[String]> {
        self.sent_back.get(&finding.id).filter(|_| finding.is_open()).map(Vec::as_slice)
    }

    /// As [`FindingState::name`], but it tells what was sent back from what is merely open.
    pub fn state_name(&self, finding: &Finding) -> &'static str {
        self.sent_back(finding).map_or(finding.state.name(), |_| "sent back")
    }

    /// A branch's line comments, in the order of the diff.
    pub fn comments(&self, branch: &Lineage, change: &Change) -> Vec<PlacedComment> {
        let own =
            self.comments.iter().filter(|(entry, _)| entry.origin(branch) == Some(Origin::Own));
        let mut placed: Vec<_> = own.map(|(_, comment)| comment.placed_in(change)).collect();
        placed.sort_by_key(|placed| (placed.at.file.clone(), placed.at.line));
        placed
    }

    pub fn is_reviewed(&self, hunk: HunkId) -> bool {
        self.reviewed.contains(&hunk)
    }

    pub fn attachments(&self) -> &HashMap<HunkId, Attachment> {
        &self.attachments
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::domain::{
        findings::rule::{Rule, Severity},
        journal::entry::Via,
        location::Location,
    };

    fn finding() -> Finding {
        Finding::new(Rule::UntracedHunk, Location::new("a.rs", 1), "x", "", "")
    }

    fn state_after(acts: Vec<Act>, mut finding: Finding) -> &'static str {
        let entry = |act| Entry {
            time: Timestamp::UNIX_EPOCH,
            who: "dev".into(),
            via: Via::Script,
            worktree: "/srv/shop".into(),
            branch: "main".into(),
            branch_id: None,
            act,
        };
        let entries: Vec<_> = acts.into_iter().map(entry).collect();
        Decisions::replay(&entries).apply_to(&mut finding);
        finding.state.name()
    }

    fn overriding() -> Act {
        Act::Override { covers: (&finding()).into(), reason: "fine".to_owned().try_into().unwrap() }
    }

    #[test]
    fn the_latest_entry_holds() {
        let undo = || Act::Undo { covers: (&finding()).into() };
        assert_eq!(state_after(vec![overriding()], finding()), "overridden");
        assert_eq!(state_after(vec![overriding(), undo()], finding()), "open");
        assert_eq!(state_after(vec![overriding(), undo(), overriding()], finding()), "overridden");
    }

    #[test]
    fn an_old_override_does_not_cover_what_became_critical() {
        let critical = Finding { severity: Severity::Critical, ..finding() };
        assert_eq!(state_after(vec![overriding()], critical), "open");
    }

    #[test]
    fn a_reason_is_kept_as_typed_unless_it_is_blank() {
        for blank in ["", " \t\n", "\u{3000}\u{200b}"] {
            assert!(Justification::try_from(blank.to_owned()).is_err());
        }
        let typed = "  agreed\n見た ";
        assert_eq!(Justification::try_from(typed.to_owned()).unwrap().as_str(), typed);
    }

    #[test]
    fn no_order_of_decisions_clears_a_critical() {
        let covers = || (&finding()).into();
        let mut random = fastrand::Rng::with_seed(1);
        for length in (0..8).cycle().take(400) {
            let act = |_| match random.u8(..4) {
                0 => overriding(),
                1 => Act::Dismiss { covers: covers(), reason: "no".to_owned().try_into().unwrap() },
                2 => Act::PairOverride {
                    slice: "one".into(),
                    covers: covers(),
                    reason: "no".to_owned().try_into().unwrap(),
                },
                _ => Act::Undo { covers: covers() },
            };
            assert_eq!(
                state_after(
                    (0..length).map(act).collect(),
                    Finding { severity: Severity::Critical, ..finding() }
                ),
                "open"
            );
        }
    }
}
