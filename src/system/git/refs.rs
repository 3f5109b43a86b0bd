//! Names of commits, read by libgit2 or, from a reftable, by the git program.

use git2::{BranchType, Oid};
use jiff::Timestamp;

use super::{CommitId, Git, program};

/// One entry of a reflog.
#[derive(Clone)]
pub(super) struct Move {
    pub to: CommitId,
    pub second: i64,
    pub why: String,
}

impl Move {
    pub fn time(&self) -> Timestamp {
        Timestamp::from_second(self.second).unwrap_or_default()
    }

    /// Of the commit that it made, if it made one.
    pub fn subject(&self) -> Option<&str> {
        Some(self.why.strip_prefix("commit")?.split_once(':')?.1.trim())
    }

    /// The branch that was left, and the one that was entered.
    pub fn checkout(&self) -> Option<(&str, &str)> {
        self.why.strip_prefix("checkout: moving from ")?.split_once(" to ")
    }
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

    /// Each with its tip.
    pub(super) fn local_branches(&self) -> Vec<(String, CommitId)> {
        if self.stand_in.is_some() {
            let arguments = ["for-each-ref", "--format=%(objectname) %(refname)", "refs/heads"];
            let listed = program::text(&self.root, &arguments).unwrap_or_default();
            let pairs = listed.lines().filter_map(|line| line.split_once(" refs/heads/"));
            return pairs
                .filter_map(|(id, name)| Some((name.to_owned(), self.commit_id(id)?)))
                .collect();
        }
        let branches = self.repo.branches(Some(BranchType::Local)).into_iter().flatten().flatten();
        let named = branches.filter_map(|(branch, _)| {
            let name = String::from_utf8_lossy(branch.name_bytes().ok()?).into_owned();
            Some((name, CommitId(branch.get().target()?)))
        });
        named.collect()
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
                    why: why.trim().to_owned(),
                })
            };
            return program::text(&self.root, &arguments)
                .unwrap_or_default()
                .lines()
                .filter_map(parse)
                .collect();
        }
        // Asked for a log that does not exist, libgit2 would create it.
        let exists = self.repo.reference_has_log(name).unwrap_or(false);
        let reflog = exists.then(|| self.repo.reflog(name).ok()).flatten();
        let moves = reflog.iter().flat_map(|reflog| reflog.iter()).map(|entry| Move {
            to: CommitId(entry.id_new()),
            second: entry.committer().when().seconds(),
            why: String::from_utf8_lossy(entry.message_bytes().unwrap_or_default()).into_owned(),
        });
        moves.collect()
    }

    fn commit_id(&self, hex: &str) -> Option<CommitId> {
        Oid::from_str_ext(hex, self.repo.object_format()).ok().map(CommitId)
    }
}
