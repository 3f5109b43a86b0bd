//! Files that several worktrees change, and that may conflict at the merge.

use std::{collections::BTreeMap, sync::Arc};

use super::night::Night;
use crate::{domain::path::RepoPath, review::snapshot::Snapshot};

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
