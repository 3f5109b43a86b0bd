//! What git has been told to overlook, or cannot see, in a working tree.

use std::{
    cell::RefCell,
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
    domain::{change::FileStatus, not_read::NotRead, path::RepoPath, text::some_of},
    system::files::{self, Stamp},
};

/// Folders that only ever hold what a package manager or a build has put there.
const DEPENDENCIES: [&str; 5] =
    ["node_modules", "bower_components", "site-packages", ".venv", ".tox"];

impl Git {
    /// For this handle alone. Files in them that git tracks are still part of the change.
    pub(super) fn ignore_dependencies(&self) {
        let is_built = self.root.join("target/CACHEDIR.TAG").exists();
        let rules = DEPENDENCIES.into_iter().chain(is_built.then_some("/target"));
        let _ =
            self.repo.add_ignore_rule(&rules.map(|name| format!("{name}/\n")).collect::<String>());
    }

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

    /// Those that cannot be listed, which libgit2 takes for empty, and dependencies that git does
    /// not ignore.
    pub fn unlisted_folders(&self) -> Vec<NotRead> {
        let unlisted = |(folder, why): (PathBuf, String)| {
            NotRead::decisive(
                files::display(&folder, &self.root),
                format!(
                    "{why}; it may hold part of the change, so make it readable or have git ignore it"
                ),
            )
        };
        let ignored = RefCell::new(Vec::new());
        let listing = self.own_folders(&|folder| {
            ignored.borrow_mut().push(files::display(folder, &self.root) + "/")
        });
        let mut by_us = ignored.into_inner();
        let _ = self.repo.clear_ignore_rules();
        by_us.retain(|folder| !self.repo.is_path_ignored(folder).unwrap_or(true));
        self.ignore_dependencies();
        by_us.sort();
        let why = "installed or built files that git does not ignore; add that to .gitignore";
        let dependencies = (!by_us.is_empty()).then(|| NotRead::minor(some_of(by_us.iter()), why));
        listing.failures.into_iter().map(unlisted).chain(dependencies).collect()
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
