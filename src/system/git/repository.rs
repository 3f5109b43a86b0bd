//! An open repository.

use std::{
    cell::RefCell,
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
    rc::Rc,
};

use git2::{
    ErrorCode, ObjectFormat, ObjectType, Oid, Repository, TreeEntry, TreeWalkMode, TreeWalkResult,
};

use super::program::{self, StandIn};
use crate::{
    domain::{
        error::{Error, Result},
        path::FileKind,
    },
    formats::text,
    system::files::{
        Listing, {self},
    },
};

pub struct Git {
    pub(super) repo: Repository,
    pub(super) root: PathBuf,
    /// What `repo` really has open, if libgit2 refuses the repository itself.
    pub(super) stand_in: Option<StandIn>,
    /// For each folder, the text of all the files that can set attributes in it.
    pub(super) attributes: RefCell<HashMap<PathBuf, Rc<str>>>,
}

/// A commit that is known to exist.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct CommitId(pub(super) Oid);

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
        Self::of(Repository::discover(folder), folder).map_err(|error| match error.code() {
            ErrorCode::NotFound => Error::usage(
                format!("{shown} is not inside a git repository"),
                "run dawnwatch in one, name one with -C DIR, or try `dawnwatch demo`",
            ),
            _ => Error::unavailable(
                format!("cannot open the repository at {shown}: {}", error.message()),
                "check that `git status` works there; docs/formats.md lists the kinds of repository that are read",
            ),
        })
    }

    /// Opens the worktree at exactly `root`, never one above it.
    pub fn open(root: &Path) -> Result<Self> {
        Self::of(Repository::open(root), root).map_err(|error| failure(root, &error))
    }

    pub(super) fn of(
        opened: Result<Repository, git2::Error>,
        folder: &Path,
    ) -> Result<Self, git2::Error> {
        // Git itself does not check each object that it touches, and doing so doubles the cost.
        git2::opts::strict_hash_verification(false);
        git2::opts::strict_object_creation(false);
        let (repo, stand_in) = match opened {
            Err(error) if StandIn::is_cure_for(&error) => {
                let stand_in = StandIn::of(folder).map_err(program::cause)?;
                (stand_in.open()?, Some(stand_in))
            }
            opened => (opened?, None),
        };
        let mut git = Self { repo, root: PathBuf::new(), stand_in, attributes: Default::default() };
        git.root = real(git.repo.workdir().unwrap_or(git.git_dir()));
        git.ignore_dependencies();
        // Reading the index only to see whether it can be read would slow every other repository.
        if !git.is_bare() && (git.is_sparse() || git.has_split_index()) && git.repo.index().is_err()
        {
            git.repo.set_index(&mut program::index(&git.root, git.repo.object_format())?)?;
        }
        Ok(git)
    }

    pub(super) fn git_dir(&self) -> &Path {
        self.stand_in.as_ref().map_or(self.repo.path(), |stand_in| &stand_in.git_dir)
    }

    pub(super) fn is_sparse(&self) -> bool {
        self.git_dir().join("info/sparse-checkout").exists()
    }

    pub(super) fn has_split_index(&self) -> bool {
        let mut entries = fs::read_dir(self.git_dir()).into_iter().flatten().flatten();
        entries.any(|entry| entry.file_name().as_encoded_bytes().starts_with(b"sharedindex."))
    }

    /// What sets it apart from a plain repository.
    pub fn traits(&self) -> Vec<&'static str> {
        let all = [
            (self.is_bare(), "bare"),
            (self.is_shallow(), "shallow"),
            (self.is_sparse(), "sparse"),
            (self.has_split_index(), "split index"),
            (self.stand_in.is_some(), "refs read by the git program"),
            (self.repo.object_format() != ObjectFormat::Sha1, "SHA-256"),
        ];
        all.into_iter().filter_map(|(holds, name)| holds.then_some(name)).collect()
    }

    pub fn hooks_folder(&self) -> PathBuf {
        let configured = self.repo.config().and_then(|config| config.get_path("core.hooksPath"));
        configured.map_or_else(|_| self.common_dir().join("hooks"), |folder| self.root.join(folder))
    }

    /// The id that git would give a file with this content.
    pub(super) fn blob_id_of(&self, bytes: &[u8]) -> Result<Oid, git2::Error> {
        Oid::hash_object_ext(ObjectType::Blob, bytes, self.repo.object_format())
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn is_bare(&self) -> bool {
        self.repo.is_bare()
    }

    /// The git folder that all worktrees share.
    pub fn common_dir(&self) -> PathBuf {
        real(self.stand_in.as_ref().map_or(self.repo.commondir(), |stand_in| &stand_in.common_dir))
    }

    /// The main worktree, or the git folder of a bare repository.
    pub fn main_root(&self) -> PathBuf {
        self.of_main(|main| main.root.clone())
    }

    pub(super) fn of_main<T>(&self, read: impl Fn(&Self) -> T) -> T {
        let common = self.common_dir();
        let is_linked = real(self.git_dir()) != common;
        read(is_linked.then(|| Self::open(&common).ok()).flatten().as_ref().unwrap_or(self))
    }

    /// `None` on a detached head.
    pub fn branch(&self) -> Option<String> {
        Some(self.target_of("HEAD")?.trim_start_matches("refs/heads/").to_owned())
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

    /// The path and text of each test file of a commit that has one of `names` in it.
    pub fn tests_at(&self, commit: CommitId, names: &[&str]) -> Vec<(String, String)> {
        let paths = self.tracked(Some(commit), |path| FileKind::of(path) == FileKind::Test);
        let read = |path: String| {
            let text = text::decode(&self.read_at(commit, &path)?.ok()?);
            names.iter().any(|name| text.contains(name)).then_some((path, text))
        };
        paths.into_iter().filter_map(read).collect()
    }

    pub(super) fn blob(&self, id: Oid) -> io::Result<Vec<u8>> {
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
        // A tree that is missing fails the diff first, with a better message.
        let _ = self.walk(commit, |path, entry| {
            paths.extend((entry.kind() == Some(ObjectType::Blob) && keep(&path)).then_some(path));
        });
        paths
    }

    /// As [`Self::tracked`], within one folder of a commit.
    pub fn tracked_below(
        &self,
        commit: CommitId,
        folder: &str,
        keep: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        if folder.is_empty() {
            return self.tracked(Some(commit), keep);
        }
        let root = self.repo.find_commit(commit.0).and_then(|commit| commit.tree());
        let tree = root.and_then(|root| self.repo.find_tree(root.get_path(folder.as_ref())?.id()));
        let mut paths = Vec::new();
        let _ = tree.and_then(|tree| {
            tree.walk(TreeWalkMode::PreOrder, |inner, entry| {
                let path =
                    format!("{folder}/{inner}{}", String::from_utf8_lossy(entry.name_bytes()));
                paths.extend(
                    (entry.kind() == Some(ObjectType::Blob) && keep(&path)).then_some(path),
                );
                TreeWalkResult::Ok
            })
        });
        paths
    }

    pub(super) fn walk(
        &self,
        commit: CommitId,
        mut visit: impl FnMut(String, &TreeEntry),
    ) -> Result<(), git2::Error> {
        self.repo.find_commit(commit.0)?.tree()?.walk(TreeWalkMode::PreOrder, |folder, entry| {
            visit(format!("{folder}{}", String::from_utf8_lossy(entry.name_bytes())), entry);
            TreeWalkResult::Ok
        })
    }

    /// The working tree, less what is ignored and other repositories. `ignored` is told of each
    /// folder that is left out as such.
    pub(super) fn own_folders(&self, ignored: &dyn Fn(&Path)) -> Listing {
        let is_foreign = |folder: &Path| {
            let inner = folder.strip_prefix(&self.root).unwrap_or(folder);
            let is_ignored = || {
                self.repo.is_path_ignored(inner).unwrap_or(true).then(|| ignored(inner)).is_some()
            };
            folder.ends_with(".git") || is_ignored() || folder.join(".git").exists()
        };
        files::list(&self.root, usize::MAX, &is_foreign)
    }

    /// The folders in which a write can alter the change: the worktree's, less the ignored ones
    /// and other repositories, and those of git that hold the head, index and branches.
    pub fn folders(&self) -> Vec<PathBuf> {
        let mut folders = self.own_folders(&|_| {}).folders;
        folders.extend(files::list(&self.common_dir().join("refs/heads"), 4, &|_| false).folders);
        folders.push(real(self.git_dir()));
        if self.stand_in.is_some() {
            folders.extend(
                [self.common_dir(), real(self.git_dir())].map(|folder| folder.join("reftable")),
            );
        }
        folders
    }

    pub(super) fn failure(&self, error: &git2::Error) -> Error {
        failure(&self.root, error)
    }
}

pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn failure(root: &Path, error: &git2::Error) -> Error {
    Error::unavailable(
        format!("cannot read the repository at {}: {}", root.display(), error.message()),
        "check that `git status` works there; docs/formats.md lists the kinds of repository that are read",
    )
}
