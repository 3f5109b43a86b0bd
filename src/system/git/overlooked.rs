//! What git has been told to overlook, or cannot see, in a working tree.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use super::{
    Git,
    changes::{ChangedFile, Mode, Origin, Version},
    program,
};
use crate::{
    domain::{change::FileStatus, not_read::NotRead, path::RepoPath},
    system::files::{self, Stamp},
};

impl Git {
    /// Those of `paths` that are untracked, and ignored by `.git/info/exclude` alone.
    pub fn excluded_locally(&self, paths: &BTreeSet<RepoPath>) -> Vec<RepoPath> {
        let is_ignored =
            |path: &&RepoPath| self.repo.is_path_ignored(Path::new(&***path)).unwrap_or(false);
        // libgit2 does not say which file a rule is from.
        let is_local = |path: &&RepoPath| {
            let rule = program::text(
                &self.root,
                &["check-ignore", "--verbose", "--", &format!("./{path}")],
            );
            rule.is_ok_and(|rule| {
                rule.contains("info/exclude:") || rule.contains("info/exclude\":")
            })
        };
        paths.iter().filter(is_ignored).filter(is_local).cloned().collect()
    }

    /// libgit2 takes a folder that it cannot list for an empty one.
    pub fn unlisted_folders(&self) -> Vec<NotRead> {
        let unlisted = |(folder, why): (PathBuf, String)| {
            NotRead::decisive(
                files::display(&folder, &self.root),
                format!(
                    "{why}; it may hold part of the change, so make it readable or have git ignore it"
                ),
            )
        };
        self.own_folders().failures.into_iter().map(unlisted).collect()
    }

    /// A file on disk, as one that the change adds.
    pub fn as_added(&self, path: &RepoPath) -> Option<ChangedFile> {
        let file = self.root.join(&**path);
        let stamp = Stamp::from(&fs::symlink_metadata(&file).ok().filter(fs::Metadata::is_file)?);
        let new = Some(Version { mode: Mode::Plain, origin: Origin::Disk(file, stamp) });
        Some(ChangedFile {
            path: path.clone(),
            status: FileStatus::Added,
            is_untracked: true,
            old: None,
            new,
        })
    }
}
