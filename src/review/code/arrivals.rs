//! What a change brings in that is hard to take out again.

use std::sync::Arc;

use crate::{
    domain::{
        change::{Change, FileChange, FileStatus},
        path::{RepoPath, is_migration},
    },
    formats::manifest,
};

#[derive(Debug, Default)]
pub struct Arrivals {
    pub migrations: Vec<RepoPath>,
    /// Each with the manifest that names it.
    pub dependencies: Vec<(String, RepoPath)>,
}

impl Arrivals {
    pub fn of(change: &Change) -> Self {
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
