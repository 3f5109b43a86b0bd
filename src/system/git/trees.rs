//! Keeps the working tree outside the repository, and reads it back.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::Path,
};

use git2::Oid;

pub use super::tree::{KeptFile, Tree};
use super::{
    CommitId, Git,
    changes::{ChangedFile, Mode, Origin, Version, mode_of},
};
use crate::{
    domain::{change::FileStatus, digest::Digest, error::Result},
    system::state::Store,
};

#[derive(Debug, Clone)]
pub struct Capture {
    pub tree: Tree,
    /// Of every file, so that committing them does not change it.
    pub content: Digest,
}

/// A repository's commits and our copies of uncommitted files, read as one.
#[derive(Clone, Copy)]
pub struct Trees<'a> {
    pub git: &'a Git,
    pub state: &'a Store,
}

impl Git {
    pub(super) fn files_of(
        &self,
        commit: Option<CommitId>,
    ) -> Result<BTreeMap<String, (Oid, Mode)>> {
        let mut all = BTreeMap::new();
        let Some(commit) = commit else { return Ok(all) };
        let walked = self.walk(commit, |path, entry| {
            all.extend(mode_of(entry.filemode()).map(|mode| (path, (entry.id(), mode))));
        });
        walked.map(|()| all).map_err(|error| self.failure(&error))
    }
}

impl Trees<'_> {
    /// Copies the uncommitted files into the state folder, less those that are `left_out`.
    pub fn capture(&self, left_out: &dyn Fn(&str) -> bool) -> Result<Capture> {
        let head = self.git.head();
        let (mut tree, mut all) = (Tree::of_commit(head), self.git.files_of(head)?);
        for file in self.git.changed_files(head, None)? {
            if let FileStatus::Renamed { from } = &file.status {
                tree.files.insert(from.to_string(), None);
                all.remove(&**from);
            }
            if left_out(&file.path) {
                continue;
            }
            let path = file.path.to_string();
            let Some(new) = &file.new else {
                all.remove(&path);
                tree.files.insert(path, None);
                continue;
            };
            let old = file.old.as_ref().and_then(|old| self.git.content(old, &[]).ok());
            let (bytes, content) = match self.git.content(new, &old.unwrap_or_default()) {
                Ok(bytes) => {
                    let content = self.state.keep_file(&bytes)?;
                    (bytes, content)
                }
                // What cannot be read is known by its size and time, and has no copy.
                Err(_) => (new.fingerprint().into_bytes(), Digest::of(new.fingerprint())),
            };
            let id = self.git.blob_id_of(&bytes);
            all.insert(path.clone(), (id.map_err(|error| self.git.failure(&error))?, new.mode));
            tree.files.insert(path, Some(KeptFile { content, mode: new.mode }));
        }
        all.retain(|path, _| !left_out(path));
        let parts = all.iter().map(|(path, (id, mode))| format!("{id} {} {path}", *mode as u8));
        Ok(Capture { tree, content: Digest::of_parts(parts) })
    }

    /// Fails if git has since dropped the commit.
    pub fn commit_of(&self, tree: &Tree) -> Result<Option<CommitId>> {
        tree.commit.as_deref().map(|commit| self.git.resolve(commit)).transpose()
    }

    pub fn paths(&self, tree: &Tree) -> Result<BTreeSet<String>> {
        let committed = self.git.files_of(self.commit_of(tree)?)?.into_keys();
        let all = committed.chain(tree.files.keys().cloned());
        Ok(all.filter(|path| tree.files.get(path) != Some(&None)).collect())
    }

    /// `None` if the tree has no such file.
    pub fn read(&self, tree: &Tree, path: &str) -> Option<io::Result<Vec<u8>>> {
        self.version(tree, path).map(|version| self.git.content(&version, &[]))
    }

    pub fn is_committed(&self, tree: &Tree, path: &str) -> bool {
        self.committed(tree, path).is_some()
    }

    pub fn differ_in(&self, a: &Tree, b: &Tree, path: &str) -> bool {
        let content = |tree| self.read(tree, path).map(io::Result::ok);
        self.version(a, path) != self.version(b, path) && content(a) != content(b)
    }

    /// Makes `path` stand in `tree` as it does in `source`.
    pub fn copy_file(&self, source: &Tree, tree: &mut Tree, path: &str) -> Result<()> {
        let Some(version) = self.version(source, path) else { return Ok(()) };
        if let Ok(bytes) = self.git.content(&version, &[]) {
            let kept = KeptFile { content: self.state.keep_file(&bytes)?, mode: version.mode };
            tree.files.insert(path.to_owned(), Some(kept));
        }
        Ok(())
    }

    pub(super) fn version(&self, tree: &Tree, path: &str) -> Option<Version> {
        let Some(kept) = tree.files.get(path) else { return self.committed(tree, path) };
        kept.map(|KeptFile { content, mode }| Version {
            mode,
            origin: Origin::Kept(self.state.file(content)),
        })
    }

    fn committed(&self, tree: &Tree, path: &str) -> Option<Version> {
        let commit = self.git.repo.find_commit(self.commit_of(tree).ok()??.0).ok()?;
        let entry = commit.tree().ok()?.get_path(Path::new(path)).ok()?;
        Some(Version { mode: mode_of(entry.filemode())?, origin: Origin::Object(entry.id()) })
    }

    /// The files that may differ between two trees.
    pub fn between(&self, from: &Tree, to: &Tree) -> Result<Vec<ChangedFile>> {
        let listed = match self.commit_of(to)? {
            Some(end) => self.git.changed_files(self.commit_of(from)?, Some(end))?,
            None => Vec::new(),
        };
        Ok(self.amended(listed, from.files.keys().chain(to.files.keys()), from, to))
    }

    /// As [`Self::between`], up to a tree that was just captured. Git then sees which of its
    /// uncommitted files were renamed.
    pub fn up_to_now(&self, from: &Tree, now: &Tree) -> Result<Vec<ChangedFile>> {
        let listed = self.git.changed_files(self.commit_of(from)?, None)?;
        Ok(self.amended(listed, from.files.keys(), from, now))
    }

    /// Git's list, with its word on the `kept` paths replaced by ours.
    fn amended<'a>(
        &self,
        mut listed: Vec<ChangedFile>,
        kept: impl Iterator<Item = &'a String>,
        from: &Tree,
        to: &Tree,
    ) -> Vec<ChangedFile> {
        let mut paths: BTreeSet<String> = kept.cloned().collect();
        listed.retain(|file| {
            let mut ends = vec![file.path.to_string()];
            if let FileStatus::Renamed { from } = &file.status {
                ends.push(from.to_string());
            }
            let is_kept = ends.iter().any(|path| paths.contains(path));
            paths.extend(ends.into_iter().filter(|_| is_kept));
            !is_kept
        });
        listed.extend(paths.iter().filter_map(|path| {
            let (old, new) = (self.version(from, path), self.version(to, path));
            let status = match (&old, &new) {
                _ if old == new => return None,
                (None, _) => FileStatus::Added,
                (_, None) => FileStatus::Deleted,
                _ => FileStatus::Modified,
            };
            Some(ChangedFile { path: path.as_str().into(), status, is_untracked: false, old, new })
        }));
        listed.sort_by(|a, b| a.path.cmp(&b.path));
        listed
    }
}
