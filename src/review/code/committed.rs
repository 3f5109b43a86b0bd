//! Sessions that travel with the repository: those that the commits of a change name.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use crate::{
    domain::{change::Change, not_read::NotRead, text::counted},
    system::{
        git::{
            Git,
            entire::{self, SessionCopy},
        },
        transcripts::address::Address,
    },
};

/// Of all the sessions of one change. The newest are read.
const MOST_BYTES: u64 = 256 << 20;

/// The sessions that the commits of one change name.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Committed {
    pub sessions: BTreeMap<PathBuf, Share>,
    pub not_read: Vec<NotRead>,
}

/// What part of a session the commits are the work of.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Share {
    pub branches: BTreeSet<String>,
    /// The lines up to this one led to earlier commits.
    pub start: u32,
}

impl Committed {
    pub fn of(git: &Git, change: &Change) -> Self {
        let mut ids: Vec<_> =
            change.commits.iter().flat_map(|commit| entire::named_in(&commit.message)).collect();
        ids.dedup();
        if ids.is_empty() {
            return Self::default();
        }
        let branches = git.checkpoint_branches();
        let found: Vec<_> = ids.iter().filter_map(|id| git.checkpoint(id, &branches)).collect();
        let unfetched = ids.len() - found.len();
        let (mut committed, git_dir) = (Self::default(), git.common_dir());
        let (mut length, mut left_out) = (0, 0);
        for (copy, share) in by_session(found.into_iter().flatten()) {
            length += copy.length;
            if length > MOST_BYTES {
                left_out += 1;
            } else {
                committed.add(&git_dir, &copy, share);
            }
        }
        let fetch =
            format!("git fetch origin {0}:{0} 'refs/entire/*:refs/entire/*'", entire::BRANCH);
        committed.not_read.extend((unfetched > 0).then(|| {
            let what = format!("{} that the commits name", counted(unfetched, "Entire checkpoint"));
            NotRead::minor(
                what,
                format!("these saved sessions are not in this clone; `{fetch}` gets them"),
            )
        }));
        committed.not_read.extend((left_out > 0).then(|| {
            let what = format!("{} that the commits name", counted(left_out, "older session"));
            NotRead::minor(
                what,
                format!("over {} MiB in all; review fewer commits", MOST_BYTES >> 20),
            )
        }));
        committed
    }

    fn add(&mut self, git_dir: &Path, copy: &SessionCopy, share: Share) {
        for subagent in &copy.subagents {
            self.sessions
                .insert(Address::inside(git_dir, subagent), Share { start: 0, ..share.clone() });
        }
        self.sessions.insert(Address::inside(git_dir, &copy.transcript), share);
    }
}

/// Each checkpoint has the whole session so far, so the longest copy holds all the others.
fn by_session(copies: impl Iterator<Item = SessionCopy>) -> Vec<(SessionCopy, Share)> {
    let mut sessions: Vec<(SessionCopy, Share)> = Vec::new();
    for mut copy in copies {
        let is_same = |(known, _): &&mut (SessionCopy, Share)| {
            known.session_id == copy.session_id && !copy.session_id.is_empty()
        };
        let branch = copy.branch.clone();
        let Some((longest, share)) = sessions.iter_mut().find(is_same) else {
            let share = Share { branches: branch.into_iter().collect(), start: copy.start };
            sessions.push((copy, share));
            continue;
        };
        share.branches.extend(branch);
        share.start = share.start.min(copy.start);
        if copy.length > longest.length {
            std::mem::swap(longest, &mut copy);
        }
        longest.subagents.append(&mut copy.subagents);
    }
    sessions
}
