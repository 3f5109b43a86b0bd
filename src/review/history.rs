//! The journal of a repository, and what it adds up to.

use jiff::Timestamp;

use crate::{
    domain::{
        branch::{Lineage, Origin},
        decision::Decisions,
        journal::entry::{Act, Entry},
        not_read::NotRead,
        quiz::question::Attempt,
        reviews::grade::Grading,
    },
    system::journal::{Contents, Sound},
};

#[derive(Debug, Default)]
pub struct History {
    pub entries: Vec<Entry>,
    pub decisions: Decisions,
    pub damage: Option<NotRead>,
    pub sound: Option<Sound>,
}

impl History {
    pub fn of(Contents { entries, damage, sound }: Contents) -> Self {
        Self { decisions: Decisions::replay(&entries), entries, damage, sound }
    }

    /// Those made on a branch, under any of its names and in any worktree. Oldest first.
    pub fn on<'a>(&'a self, branch: &'a Lineage) -> impl DoubleEndedIterator<Item = &'a Entry> {
        self.entries.iter().filter(|entry| entry.origin(branch) == Some(Origin::Own))
    }

    pub fn gradings<'a>(
        &'a self,
        branch: &'a Lineage,
    ) -> impl DoubleEndedIterator<Item = (Timestamp, &'a Grading)> {
        self.on(branch).filter_map(|entry| match &entry.act {
            Act::Grade(grading) => Some((entry.time, &**grading)),
            _ => None,
        })
    }

    /// At any quiz, from every worktree. Oldest first.
    pub fn attempts(&self) -> impl DoubleEndedIterator<Item = (&Entry, &Attempt)> {
        self.entries.iter().filter_map(|entry| match &entry.act {
            Act::Quiz(attempt) => Some((entry, attempt)),
            _ => None,
        })
    }
}
