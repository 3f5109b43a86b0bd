//! Attaching code to a requirement, so that the next key can take it back.

use std::sync::Arc;

use super::Reply;
use crate::{
    domain::change::HunkId,
    review::snapshot::Snapshot,
    tui::messages::Effect,
    workflows::decide::{UserAction, parts},
};

/// What puts back the attachments as they were.
pub struct Reversal(Arc<Snapshot>, UserAction);

impl Reversal {
    pub fn of(snapshot: &Arc<Snapshot>, ids: &[HunkId]) -> Self {
        let restore = |&hunk: &HunkId| {
            let mut before = parts::attached_to(snapshot, hunk).into_iter();
            let first = UserAction::Attach { hunk, requirement: before.next() };
            let rest =
                before.map(move |requirement| UserAction::Confirm { part: hunk, requirement });
            [first].into_iter().chain(rest)
        };
        Self(snapshot.clone(), ids.iter().flat_map(restore).collect())
    }

    pub fn reply(self) -> Reply {
        Reply::Do(Effect::Record(self.0, self.1))
    }
}
