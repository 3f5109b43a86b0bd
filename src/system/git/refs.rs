//! Names of commits, read by libgit2 or, from a reftable, by the git program.

use git2::Oid;

use super::{CommitId, Git, program};

/// One entry of a reflog.
pub(super) struct Move {
    pub to: CommitId,
    pub second: i64,
    pub is_commit: bool,
}

impl Git {
    /// The ref that `name` points at, if it is symbolic.
    pub(super) fn target_of(&self, name: &str) -> Option<String> {
        if self.stand_in.is_some() {
            return program::text(&self.root, &["symbolic-ref", "--quiet", name]).ok();
        }
        let reference = self.repo.find_reference(name).ok()?;
        Some(String::from_utf8_lossy(reference.symbolic_target_bytes()?).into_owned())
    }

    pub(super) fn find(&self, revision: &str) -> Option<CommitId> {
        if self.stand_in.is_some() {
            let commit = format!("{revision}^{{commit}}");
            let found = program::text(
                &self.root,
                &["rev-parse", "--quiet", "--verify", "--end-of-options", &commit],
            );
            return self.commit_id(&found.ok()?);
        }
        Some(CommitId(self.repo.revparse_single(revision).ok()?.peel_to_commit().ok()?.id()))
    }

    /// Newest first.
    pub(super) fn reflog(&self, name: &str) -> Vec<Move> {
        if self.stand_in.is_some() {
            let arguments = [
                "log",
                "-g",
                "--no-show-signature",
                "--date=unix",
                "--format=%H %gd %gs",
                name,
                "--",
            ];
            let parse = |line: &str| {
                let (id, rest) = line.split_once(' ')?;
                let (second, why) = rest.split_once("@{")?.1.split_once('}')?;
                Some(Move {
                    to: self.commit_id(id)?,
                    second: second.parse().ok()?,
                    is_commit: why.starts_with(" commit"),
                })
            };
            return program::text(&self.root, &arguments)
                .unwrap_or_default()
                .lines()
                .filter_map(parse)
                .collect();
        }
        let reflog = self.repo.reflog(name).ok();
        let moves = reflog.iter().flat_map(|reflog| reflog.iter()).map(|entry| Move {
            to: CommitId(entry.id_new()),
            second: entry.committer().when().seconds(),
            is_commit: entry.message_bytes().is_some_and(|why| why.starts_with(b"commit")),
        });
        moves.collect()
    }

    fn commit_id(&self, hex: &str) -> Option<CommitId> {
        Oid::from_str_ext(hex, self.repo.object_format()).ok().map(CommitId)
    }
}
