//! What breaks no rule, and is worth knowing before a merge.

use std::{collections::BTreeMap, sync::Arc};

use super::{night::Night, snapshot::Snapshot};
use crate::{
    domain::{
        change::{Change, FileChange, FileStatus},
        path::{RepoPath, is_migration},
    },
    formats::manifest,
};

/// What a change brings in that is hard to take out again.
#[derive(Debug, Default)]
pub struct Arrivals {
    pub migrations: Vec<RepoPath>,
    /// Each with the manifest that names it.
    pub dependencies: Vec<(String, RepoPath)>,
}

impl Arrivals {
    pub(super) fn of(change: &Change) -> Self {
        let added = change.files.iter().filter(|file| file.status == FileStatus::Added);
        let named_in = |file: &Arc<FileChange>| {
            let path = file.path.clone();
            manifest::added(&path, &file.old_text, &file.new_text)
                .into_iter()
                .map(move |name| (name, path.clone()))
        };
        Self {
            migrations: added
                .map(|file| file.path.clone())
                .filter(|path| is_migration(path))
                .collect(),
            dependencies: change.files.iter().flat_map(named_in).collect(),
        }
    }
}

/// Files that each of these worktrees changes.
pub struct Overlap<'a> {
    pub worktrees: Vec<&'a Arc<Snapshot>>,
    pub files: Vec<&'a RepoPath>,
}

/// The very same edit, as in stacked branches, is no overlap.
pub fn overlaps(night: &Night) -> Vec<Overlap<'_>> {
    let mut edits: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let open = night
        .worktrees
        .iter()
        .enumerate()
        .filter(|(_, snapshot)| !snapshot.code.is_merged && night.worktrees.len() > 1);
    for (index, snapshot) in open {
        for file in &snapshot.code.change.files {
            edits
                .entry((snapshot.worktree.state.folder(), &file.path))
                .or_default()
                .push((index, file.digest));
        }
    }
    let mut groups: BTreeMap<Vec<usize>, Vec<&RepoPath>> = BTreeMap::new();
    for ((_, path), edits) in edits {
        if edits.iter().any(|(_, digest)| *digest != edits[0].1) {
            groups.entry(edits.iter().map(|(index, _)| *index).collect()).or_default().push(path);
        }
    }
    let named =
        |group: Vec<usize>| group.into_iter().map(|index| &night.worktrees[index]).collect();
    groups.into_iter().map(|(group, files)| Overlap { worktrees: named(group), files }).collect()
}
