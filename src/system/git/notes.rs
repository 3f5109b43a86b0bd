//! Our git notes, which hold receipts.

use git2::{ErrorCode, Signature};

use super::{CommitId, Git};
use crate::domain::{
    error::{Error, Result},
    receipt::NOTES_REF,
};

impl Git {
    pub fn note(&self, commit: CommitId) -> Result<Option<Vec<u8>>> {
        match self.repo.find_note(Some(NOTES_REF), commit.0) {
            Ok(note) => Ok(Some(note.message_bytes().to_vec())),
            Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
            Err(error) => Err(self.failure(&error)),
        }
    }

    /// Takes the place of an earlier note, which stays in the history of the notes.
    pub fn attach_note(&self, commit: CommitId, text: &str) -> Result<()> {
        let author = self.repo.signature().or_else(|_| Signature::now("dawnwatch", "dawnwatch"));
        let written =
            author.and_then(|by| self.repo.note(&by, &by, Some(NOTES_REF), commit.0, text, true));
        written.map(drop).map_err(|error| {
            Error::unavailable(
                format!("cannot write {NOTES_REF} in {}: {}", self.root.display(), error.message()),
                "check that the repository is writable, and try again",
            )
        })
    }
}
