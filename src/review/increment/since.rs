//! Where an increment starts: at a commit, a time or a checkpoint.

use jiff::Timestamp;
use regex::regex;

use super::{IncrementReader, Start};
use crate::{
    domain::{change::FileStatus, digest::Digest, error::Result},
    formats::time,
    system::{files::Stamp, git::trees::Tree},
};

impl IncrementReader<'_> {
    pub fn start(&self, since: &str, present: &Tree, now: Timestamp) -> Result<Start> {
        let git = self.trees.git;
        let bad = |why: &str| {
            let next_step = "give a commit of this branch, a past time such as \
                2026-03-02T09:14:00Z, or a checkpoint from `dawnwatch log`";
            self.bad_note("since", since, why, next_step)
        };
        if let Ok(commit) = git.resolve(since) {
            if !git.head().is_some_and(|head| git.leads_to(commit, head)) {
                return Err(bad("that commit is not in the history of HEAD"));
            }
            return Ok(Start { tree: Tree::of_commit(Some(commit)), time: None });
        }
        if let Some((time, id)) = self.checkpoint_named(since) {
            let tree = self.kept(id).map_err(|error| bad(&error.message))?;
            return Ok(Start { tree, time: Some(time) });
        }
        match self.time_named(since) {
            Some(time) if time > now => Err(bad("that time is in the future")),
            Some(time) => Ok(Start { tree: self.tree_at(time, present)?, time: Some(time) }),
            None => Err(bad("it is not a commit, a time or a checkpoint")),
        }
    }

    /// Fails if the tree or its commit is gone.
    pub fn kept(&self, id: Digest) -> Result<Tree> {
        let tree = self.trees.state.tree(id)?;
        self.trees.commit_of(&tree).map(|_| tree)
    }

    /// By the start of its id, by the target that it graded, or as `last`.
    fn checkpoint_named(&self, since: &str) -> Option<(Timestamp, Digest)> {
        const SHORTEST_ID: usize = 7;
        let name = regex!(r"(?i)^checkpoint[\s:@-]+").replace(since, "").to_lowercase();
        let (time, grading) = self.snapshot.gradings().rfind(|(_, grading)| {
            matches!(&*name, "last" | "latest")
                || grading.target.to_lowercase() == name
                || (name.len() >= SHORTEST_ID && grading.checkpoint.to_string().starts_with(&name))
        })?;
        Some((time, grading.checkpoint))
    }

    /// A harness's checkpoint holds no content, so it stands for its time.
    fn time_named(&self, since: &str) -> Option<Timestamp> {
        // A shorter number is more likely a mistyped commit than a time.
        if let Some(number) = regex!(r"^@?(\d{10}|\d{13})(?:\.\d+)?$").captures(since) {
            return time::from_epoch(number[1].parse().ok()?);
        }
        let of_harness = || self.snapshot.checkpoints.iter().rfind(|found| found.name == since);
        time::parse(since, &self.context.environment.zone).or_else(|| Some(of_harness()?.time))
    }

    /// The commit that was checked out then, or a checkpoint made on it by then, with each file
    /// that has not been written since as it is now.
    fn tree_at(&self, time: Timestamp, present: &Tree) -> Result<Tree> {
        let git = self.trees.git;
        let commit = git.head().and_then(|head| git.head_at(head, time));
        let checkpoint = (self.snapshot.gradings().rfind(|(graded, _)| *graded <= time))
            .and_then(|(_, grading)| self.kept(grading.checkpoint).ok())
            .filter(|tree| self.trees.commit_of(tree) == Ok(commit));
        let mut tree = checkpoint.unwrap_or_else(|| Tree::of_commit(commit));
        for file in self.trees.up_to_now(&tree, present)? {
            // Moving a file leaves its time as it was.
            let is_moved = matches!(file.status, FileStatus::Renamed { .. });
            let stamp = Stamp::of(&git.root().join(&*file.path));
            if !is_moved && stamp.is_ok_and(|stamp| stamp.modified() < time) {
                self.trees.copy_file(present, &mut tree, &file.path)?;
            }
        }
        Ok(tree)
    }
}
