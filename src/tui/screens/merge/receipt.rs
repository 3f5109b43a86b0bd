//! What is known of one worktree's receipt.

use std::sync::Arc;

use crate::{
    domain::{error::Error, journal::receipt::Receipt},
    review::{code::Code, snapshot::Snapshot},
    tui::messages::{Effect, MergeUpdate},
    workflows::gate::Stored,
};

#[derive(Default)]
pub struct ReceiptState {
    /// The code that `stored` is about, or is being looked up for.
    about: Option<Arc<Code>>,
    is_looking: bool,
    stored: Option<Stored>,
    pub is_writing: bool,
    /// Why it could not be looked up, or written. It is shown until the next key.
    pub error: Option<Error>,
}

impl ReceiptState {
    /// Asks git, if what is known is about other code.
    pub fn looking(&mut self, snapshot: &Arc<Snapshot>) -> Option<Effect> {
        if self.is_looking || self.is_about(snapshot) {
            return None;
        }
        (self.about, self.is_looking) = (Some(snapshot.code.clone()), true);
        self.stored.take_if(|stored| matches!(stored, Stored::Receipt(_)));
        Some(Effect::FindReceipt(snapshot.clone()))
    }

    fn is_about(&self, snapshot: &Snapshot) -> bool {
        let code = &snapshot.code;
        self.about.as_ref().is_some_and(|about| {
            (about.digest, &about.base, about.change.commits.first())
                == (code.digest, &code.base, code.change.commits.first())
        })
    }

    /// A receipt is never shown for other code than it was found for.
    pub fn stored_for(&self, snapshot: &Snapshot) -> Option<&Stored> {
        let is_current =
            |stored: &&Stored| !matches!(stored, Stored::Receipt(_)) || self.is_about(snapshot);
        self.stored.as_ref().filter(is_current)
    }

    pub fn receipt_for(&self, snapshot: &Snapshot) -> Option<&Receipt> {
        if let Some(Stored::Receipt(receipt)) = self.stored_for(snapshot) {
            Some(receipt)
        } else {
            None
        }
    }

    pub fn receive(&mut self, snapshot: &Snapshot, update: MergeUpdate) {
        match update {
            MergeUpdate::Found(found) => {
                self.is_looking = false;
                self.stored = found.as_ref().ok().cloned();
                self.error = found.err().or(self.error.take());
            }
            MergeUpdate::Written(Ok(receipt)) => {
                (self.about, self.is_writing) = (Some(snapshot.code.clone()), false);
                self.stored = Some(Stored::Receipt(receipt));
            }
            MergeUpdate::Written(Err(error)) => {
                (self.error, self.is_writing) = (Some(error), false)
            }
        }
    }
}
