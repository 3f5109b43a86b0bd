//! Git, read-only: nothing here runs a program, and only [`Git::attach_note`] writes to a
//! repository or takes a lock.

pub mod base;
pub mod changes;
pub mod content;
mod export;
mod history;
pub mod notes;
mod patch;
pub mod trees;

use std::{
    io,
    path::{Path, PathBuf},
};

use git2::{ErrorCode, ObjectType, Oid, Repository, TreeWalkMode, TreeWalkResult};

pub use self::history::CommitCache;
use super::files;
use crate::domain::error::{Error, Result};

pub struct Git {
    repo: Repository,
    root: PathBuf,
}

/// A commit that is known to exist.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct CommitId(Oid);

impl std::fmt::Display for CommitId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&self.0.to_string())
    }
}

impl Git {
    /// Opens the repository that holds `folder`.
    pub fn discover(folder: &Path) -> Result<Self> {
        let shown = folder.display();
        if !folder.is_dir() {
            return Err(Error::usage(
                format!("{shown} is not a folder"),
                "give the path of a git worktree",
            ));
        }
        let repo = Repository::discover(folder).map_err(|error| match error.code() {
            ErrorCode::NotFound => Error::usage(
                format!("{shown} is not inside a git repository"),
                "run dawnwatch in one, name one with -C DIR, or try `dawnwatch demo`",
            ),
            _ => Error::unavailable(
                format!("cannot open the repository at {shown}: {}", error.message()),
                "check that `git status` works there; docs/formats.md lists the kinds of repository that are read",
            ),
        })?;
        Ok(Self::of(repo))
    }

    /// Opens the worktree at exactly `root`, never one above it.
    pub fn open(root: &Path) -> Result<Self> {
        Repository::open(root).map(Self::of).map_err(|error| failure(root, &error))
    }

    fn of(repo: Repository) -> Self {
        let root = real(repo.workdir().unwrap_or(repo.path()));
        Self { repo, root }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn is_bare(&self) -> bool {
        self.repo.is_bare()
    }

    /// The git folder that all worktrees share.
    pub fn common_dir(&self) -> PathBuf {
        real(self.repo.commondir())
    }

    /// The main worktree, or the git folder of a bare repository.
    pub fn main_root(&self) -> PathBuf {
        Repository::open(self.repo.commondir())
            .map_or_else(|_| self.root.clone(), |repo| Self::of(repo).root)
    }

    /// The main worktree first, then the linked ones that still exist.
    pub fn worktrees(&self) -> Vec<PathBuf> {
        let main = Repository::open(self.repo.commondir()).ok();
        let main = main.as_ref().and_then(Repository::workdir).map(real);
        let names = self.repo.worktrees().ok();
        let names = names
            .iter()
            .flat_map(|names| names.iter_bytes())
            .filter_map(|name| str::from_utf8(name).ok());
        let linked = names.filter_map(|name| self.repo.find_worktree(name).ok());
        let mut linked: Vec<_> =
            linked.filter(|tree| tree.validate().is_ok()).map(|tree| real(tree.path())).collect();
        linked.sort();
        main.into_iter().chain(linked).collect()
    }

    /// `None` on a detached head.
    pub fn branch(&self) -> Option<String> {
        let head = self.repo.find_reference("HEAD").ok()?;
        let target = String::from_utf8_lossy(head.symbolic_target_bytes()?);
        Some(target.trim_start_matches("refs/heads/").to_owned())
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Option<CommitId> {
        self.find("HEAD")
    }

    pub fn resolve(&self, revision: &str) -> Result<CommitId> {
        self.find(revision).ok_or_else(|| {
            Error::usage(
                format!("`{revision}` is not a commit in {}", self.root.display()),
                "check the spelling against `git log --oneline --all`, or fetch it first",
            )
        })
    }

    fn find(&self, revision: &str) -> Option<CommitId> {
        Some(CommitId(self.repo.revparse_single(revision).ok()?.peel_to_commit().ok()?.id()))
    }

    /// "Name <address>", as git would sign a commit here.
    pub fn identity(&self) -> Option<String> {
        let config = self.repo.config().ok()?;
        let name = config.get_string("user.name").ok()?;
        Some(
            config
                .get_string("user.email")
                .map_or(name.clone(), |address| format!("{name} <{address}>")),
        )
    }

    /// A file as of a commit. `None` if the commit has no such file.
    pub fn read_at(&self, commit: CommitId, path: &str) -> Option<io::Result<Vec<u8>>> {
        let entry =
            self.repo.find_commit(commit.0).ok()?.tree().ok()?.get_path(Path::new(path)).ok()?;
        Some(self.blob(entry.id()))
    }

    fn blob(&self, id: Oid) -> io::Result<Vec<u8>> {
        let missing = |_| io::Error::other("its content is not in this clone");
        let blob = self.repo.find_blob(id).map_err(missing)?;
        files::check_size(blob.size() as u64)?;
        Ok(blob.content().to_vec())
    }

    /// The paths that `keep` accepts, among the files of a commit or else of the index.
    pub fn tracked(&self, commit: Option<CommitId>, keep: impl Fn(&str) -> bool) -> Vec<String> {
        let Some(commit) = commit else {
            let index = self.repo.index().ok();
            let paths = index.iter().flat_map(|index| index.iter());
            return paths
                .filter_map(|entry| String::from_utf8(entry.path).ok())
                .filter(|path| keep(path))
                .collect();
        };
        let mut paths = Vec::new();
        let tree = self.repo.find_commit(commit.0).and_then(|commit| commit.tree());
        // A tree that is missing fails the diff first, with a better message.
        let _ = tree.and_then(|tree| {
            tree.walk(TreeWalkMode::PreOrder, |folder, entry| {
                let path = format!("{folder}{}", String::from_utf8_lossy(entry.name_bytes()));
                paths.extend(
                    (entry.kind() == Some(ObjectType::Blob) && keep(&path)).then_some(path),
                );
                TreeWalkResult::Ok
            })
        });
        paths
    }

    /// The folders in which a write can alter the change: the worktree's, less the ignored ones
    /// and other repositories, and those of git that hold the head, index and branches.
    pub fn folders(&self) -> Vec<PathBuf> {
        let is_foreign = |folder: &Path| {
            let inner = folder.strip_prefix(&self.root).unwrap_or(folder);
            folder.ends_with(".git")
                || self.repo.is_path_ignored(inner).unwrap_or(true)
                || folder.join(".git").exists()
        };
        let mut folders = files::list(&self.root, usize::MAX, &is_foreign).folders;
        folders.extend(files::list(&self.common_dir().join("refs/heads"), 4, &|_| false).folders);
        folders.push(real(self.repo.path()));
        folders
    }

    fn failure(&self, error: &git2::Error) -> Error {
        failure(&self.root, error)
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn failure(root: &Path, error: &git2::Error) -> Error {
    Error::unavailable(
        format!("cannot read the repository at {}: {}", root.display(), error.message()),
        "check that `git status` works there; docs/formats.md lists the kinds of repository that are read",
    )
}
