//! The reviewed marks that the screen has made, ahead of the journal.

use std::collections::HashMap;

use super::rows::{Anchor, Rows};
use crate::domain::{change::HunkId, decision::Decisions};

#[derive(Default)]
pub struct Marks {
    /// Those on their way through the journal. Keys can come faster than it answers.
    pending: HashMap<HunkId, bool>,
    /// What the last key marked, and where the cursor was.
    pub last: Option<(Vec<HunkId>, Anchor)>,
}

impl Marks {
    pub fn expect(&mut self, hunks: &[HunkId], is_reviewed: bool) {
        self.pending.extend(hunks.iter().map(|hunk| (*hunk, is_reviewed)));
    }

    pub fn settle(&mut self, decisions: &Decisions) {
        self.pending.retain(|hunk, is_reviewed| decisions.is_reviewed(*hunk) != *is_reviewed);
    }

    pub fn is_reviewed(&self, hunk: HunkId, rows: &Rows) -> bool {
        let recorded = || rows.snapshot.history.decisions.is_reviewed(hunk);
        self.pending.get(&hunk).copied().unwrap_or_else(recorded)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Hunk,
    File,
}
