//! Fills the copy. Source and small ignored files are copied, installed dependencies are linked,
//! and whatever leads back to the worktree's own code is made to lead to the copy's.

use std::{
    collections::HashSet,
    env,
    fs::{self, DirEntry, File},
    io,
    path::{Path, PathBuf},
};

use regex::regex;

use crate::system::{command::Cancel, files, git::Git, platform};

/// For each ignored folder that is neither a dependency nor a cache.
const MOST_IGNORED_BYTES: u64 = 256 << 20;
const MOST_IGNORED_FILES: usize = 20_000;

pub struct Copier<'a> {
    worktree: &'a Path,
    root: &'a Path,
    /// The temporary folder that holds the copy. It may lie inside the worktree.
    scratch: &'a Path,
    /// The project's own files and their folders, as against ignored ones.
    own: HashSet<PathBuf>,
    cancel: &'a Cancel,
    pub target: Option<PathBuf>,
    pub left_out: Vec<String>,
}

impl<'a> Copier<'a> {
    pub fn new(
        git: &'a Git,
        changed: &[&str],
        root: &'a Path,
        scratch: &'a Path,
        cancel: &'a Cancel,
    ) -> Self {
        let tracked = git.tracked(None, |_| true);
        let paths = tracked.iter().map(String::as_str).chain(changed.iter().copied());
        let own = paths.flat_map(|path| Path::new(path).ancestors()).map(Path::to_owned).collect();
        Self {
            worktree: git.root(),
            root,
            scratch,
            own,
            cancel,
            target: None,
            left_out: Vec::new(),
        }
    }

    pub fn copy(&mut self) -> io::Result<()> {
        self.folder(Path::new(""))?;
        let shared = env::var_os("CARGO_TARGET_DIR").map(|folder| self.worktree.join(folder));
        match shared.filter(|folder| {
            self.target.is_none() && folder.is_dir() && self.root.join("Cargo.toml").exists()
        }) {
            Some(folder) => self.cargo_target(&folder, &self.root.join("target")),
            None => Ok(()),
        }
    }

    fn folder(&mut self, inner: &Path) -> io::Result<()> {
        fs::create_dir_all(self.root.join(inner))?;
        for entry in self.entries(&self.worktree.join(inner))? {
            let (from, inner, kind) =
                (entry.path(), inner.join(entry.file_name()), entry.file_type()?);
            let (to, is_own) = (self.root.join(&inner), self.own.contains(&inner));
            if from.ends_with(".git") || from == self.scratch {
            } else if !is_own && from.ends_with("node_modules") && from.is_dir() {
                self.packages(&from, &to)?;
            } else if kind.is_symlink() {
                platform::link(&self.redirected(&from)?, &to)?;
            } else if kind.is_dir() && is_own {
                self.folder(&inner)?;
            } else if kind.is_dir() {
                self.ignored_folder(&inner)?;
            } else if kind.is_file() {
                // What was built keeps its time and the source does not, so all is built once more.
                copy_file(&from, &to, !is_own)?;
            }
        }
        Ok(())
    }

    fn ignored_folder(&mut self, inner: &Path) -> io::Result<()> {
        let (from, to) = (self.worktree.join(inner), self.root.join(inner));
        let has = |name: &str| from.join(name).exists();
        if has("pyvenv.cfg") || has("conda-meta") {
            platform::link(&from, &to)
        } else if has(".rustc_info.json") {
            self.cargo_target(&from, &to)
        } else if has("CACHEDIR.TAG") || has(".git") || is_cache(&from) {
            Ok(())
        } else if is_large(&from) {
            self.left_out.push(inner.display().to_string());
            Ok(())
        } else {
            self.folder(inner)
        }
    }

    /// A real folder with a link for each package, so that caches are written here.
    fn packages(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::create_dir_all(to)?;
        for entry in self.entries(from)?.iter().filter(|entry| !is_cache(&entry.path())) {
            let (path, name) = (entry.path(), entry.file_name());
            if entry.file_type()?.is_dir()
                && (name == ".bin" || name.as_encoded_bytes().starts_with(b"@"))
            {
                self.packages(&path, &to.join(name))?;
            } else {
                let workspace = path.canonicalize().ok().and_then(|real| self.in_copy(&real));
                platform::link(&workspace.unwrap_or(path), &to.join(name))?;
            }
        }
        Ok(())
    }

    /// The built dependencies, without the programs and incremental state that are made again anyway.
    fn cargo_target(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        self.target.get_or_insert_with(|| to.to_owned());
        for part in ["debug/.fingerprint", "debug/build", "debug/deps"] {
            let listing = files::list(&from.join(part), usize::MAX, &|_| false);
            let is_library = |file: &&PathBuf| {
                ["rlib", "rmeta", "so", "dylib", "dll", "d"]
                    .iter()
                    .any(|kind| files::has_extension(file, kind))
            };
            for file in listing.files.iter().filter(|file| part != "debug/deps" || is_library(file))
            {
                self.go_on()?;
                let copy = to.join(file.strip_prefix(from).unwrap_or(file));
                fs::create_dir_all(copy.parent().unwrap_or(to))?;
                copy_file(file, &copy, true)?;
            }
        }
        Ok(())
    }

    /// Where the copy of a link is to lead.
    fn redirected(&self, link: &Path) -> io::Result<PathBuf> {
        let written = fs::read_link(link)?;
        Ok(match link.canonicalize() {
            Ok(real) if written.is_relative() && real.starts_with(self.worktree) => written,
            Ok(real) => self.in_copy(&real).unwrap_or(real),
            Err(_) => written,
        })
    }

    /// `None` for an installed package, and for what lies outside the worktree.
    fn in_copy(&self, real: &Path) -> Option<PathBuf> {
        let inner = real.strip_prefix(self.worktree).ok()?;
        inner.iter().all(|part| part != "node_modules").then(|| self.root.join(inner))
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<DirEntry>> {
        self.go_on()?;
        match fs::read_dir(folder) {
            Err(error) if is_unreadable(&error) => Ok(Vec::new()),
            entries => entries?.collect(),
        }
    }

    fn go_on(&self) -> io::Result<()> {
        if self.cancel.is_set() { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    }
}

/// For a file that a run has changed or removed. A link that led within the worktree still does so in the copy.
pub fn again(from: &Path, to: &Path) -> io::Result<()> {
    match fs::read_link(from) {
        Ok(target) if target.is_relative() => platform::link(&target, to),
        Ok(_) => Ok(()),
        Err(_) => copy_file(from, to, true),
    }
}

fn copy_file(from: &Path, to: &Path, keeps_time: bool) -> io::Result<()> {
    let copied = fs::copy(from, to).and_then(|_| {
        let time =
            if keeps_time { from.metadata()?.modified()? } else { std::time::SystemTime::now() };
        File::open(to)?.set_modified(time)
    });
    copied.or_else(|error| if is_unreadable(&error) { Ok(()) } else { Err(error) })
}

/// The tests could not read it in the worktree either.
fn is_unreadable(error: &io::Error) -> bool {
    files::is_absent(error) || error.kind() == io::ErrorKind::PermissionDenied
}

/// Tools fill these again, and some would write into them through a link.
pub fn is_cache(path: &Path) -> bool {
    let names = regex!(
        r"^(?:__pycache__|\.(?:cache|vite|vite-temp|vitest|tmp|tox|nox)|jest_[0-9a-z]{1,6}|node-compile-cache)$"
    );
    path.file_name().is_some_and(|name| names.is_match(&name.to_string_lossy()))
}

fn is_large(folder: &Path) -> bool {
    let (mut pending, mut files, mut bytes) = (vec![folder.to_owned()], 0, 0);
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            pending.extend(metadata.is_dir().then(|| entry.path()));
            (files, bytes) = (files + 1, bytes + metadata.len());
            if files > MOST_IGNORED_FILES || bytes > MOST_IGNORED_BYTES {
                return true;
            }
        }
    }
    false
}
