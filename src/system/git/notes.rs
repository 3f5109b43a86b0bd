//! Our git notes, which hold receipts.

use git2::{ErrorCode, Signature};

use super::{CommitId, Git, program};
use crate::domain::{
    error::{Error, Result},
    journal::receipt::NOTES_REF,
};

impl Git {
    pub fn note(&self, commit: CommitId) -> Result<Option<Vec<u8>>> {
        if self.stand_in.is_some() {
            return Ok(program::run(
                &self.root,
                &["notes", "--ref", NOTES_REF, "show", &commit.to_string()],
            )
            .ok());
        }
        match self.repo.find_note(Some(NOTES_REF), commit.0) {
            Ok(note) => Ok(Some(note.message_bytes().to_vec())),
            Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
            Err(error) => Err(self.failure(&error)),
        }
    }

    /// Takes the place of an earlier note, which stays in the history of the notes.
    pub fn attach_note(&self, commit: CommitId, text: &str) -> Result<()> {
        let author = self.repo.signature().or_else(|_| Signature::now("dawnwatch", "dawnwatch"));
        let written = author.and_then(|by| match self.stand_in {
            Some(_) => self.attach_by_program(commit, text, &by),
            None => self.repo.note(&by, &by, Some(NOTES_REF), commit.0, text, true).map(drop),
        });
        written.map_err(|error| {
            Error::unavailable(
                format!("cannot write {NOTES_REF} in {}: {}", self.root.display(), error.message()),
                "check that the repository is writable, and try again",
            )
        })
    }

    fn attach_by_program(
        &self,
        commit: CommitId,
        text: &str,
        by: &Signature,
    ) -> Result<(), git2::Error> {
        let identity = [("name", by.name_bytes()), ("email", by.email_bytes())];
        let [name, email] =
            identity.map(|(key, value)| format!("user.{key}={}", String::from_utf8_lossy(value)));
        let (blob, commit) = (self.repo.blob(text.as_bytes())?.to_string(), commit.to_string());
        let arguments = [
            "-c", &name, "-c", &email, "notes", "--ref", NOTES_REF, "add", "-f", "-C", &blob,
            &commit,
        ];
        program::run(&self.root, &arguments).map(drop).map_err(program::cause)
    }
}
