//! The git program, for what libgit2 cannot read: a split or sparse index, and extensions such as
//! the reftable. None of these commands runs a filter or a hook, or takes the index's lock.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use git2::{Index, IndexEntry, IndexTime, ObjectFormat, Oid, Repository};
use regex::regex;
use tempfile::TempDir;

use crate::system::platform;

/// What git printed, or why it failed.
pub fn run(folder: &Path, arguments: &[&str]) -> io::Result<Vec<u8>> {
    let mut git = Command::new("git");
    // Inside a git hook these would point at the caller's repository.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"] {
        git.env_remove(name);
    }
    git.args([
        "--no-optional-locks",
        "-c",
        "core.fsmonitor=false",
        "-c",
        "core.hooksPath=/dev/null",
    ]);
    let output = git
        .args(arguments)
        .env("GIT_NO_LAZY_FETCH", "1")
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .map_err(|error| io::Error::other(format!("this kind needs the git program: {error}")))?;
    if !output.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
    }
    Ok(output.stdout)
}

pub fn text(folder: &Path, arguments: &[&str]) -> io::Result<String> {
    run(folder, arguments)
        .map(|bytes| String::from_utf8_lossy(&bytes).trim_end_matches('\n').to_owned())
}

pub fn cause(error: impl ToString) -> git2::Error {
    git2::Error::from_str(&error.to_string())
}

/// The whole index of the worktree at `root`, in memory.
pub fn index(root: &Path, format: ObjectFormat) -> Result<Index, git2::Error> {
    let listed = run(root, &["ls-files", "--stage", "--debug", "-z"]).map_err(cause)?;
    let entry = regex::bytes::regex!(
        r"(?x-u) ([0-7]+)\ ([0-9a-f]+)\ (\d)\t ([^\x00]+)\x00
          \s*ctime:\ (\d+):(\d+) \s*mtime:\ (\d+):(\d+) \s*dev:\ (\d+) \s*ino:\ (\d+)
          \s*uid:\ (\d+) \s*gid:\ (\d+) \s*size:\ (\d+) \s*flags:\ ([0-9a-f]+)\n"
    );
    let mut index = Index::new_ext(format)?;
    let mut count = 0;
    for found in entry.captures_iter(&listed) {
        let field = |group: usize| str::from_utf8(&found[group]).unwrap_or_default();
        let number = |group, radix| u32::from_str_radix(field(group), radix).unwrap_or_default();
        let time = |group| IndexTime::new(number(group, 10).cast_signed(), number(group + 1, 10));
        index.add(&IndexEntry {
            mode: number(1, 8),
            id: Oid::from_str_ext(field(2), format)?,
            flags: (number(3, 10) as u16) << 12,
            path: found[4].to_vec(),
            ctime: time(5),
            mtime: time(7),
            dev: number(9, 10),
            ino: number(10, 10),
            uid: number(11, 10),
            gid: number(12, 10),
            file_size: number(13, 10),
            // Skip-worktree and intent-to-add.
            flags_extended: (number(14, 16) >> 16) as u16 & 0x6000,
        })?;
        count += 1;
    }
    if count != memchr::memchr_iter(0, &listed).count() {
        return Err(cause("this version of git lists its index in an unknown form"));
    }
    Ok(index)
}

/// A git folder that libgit2 will open. It shares the real one's objects, and has no refs.
pub struct StandIn {
    folder: TempDir,
    pub git_dir: PathBuf,
    pub common_dir: PathBuf,
    worktree: Option<PathBuf>,
}

impl StandIn {
    pub fn is_cure_for(error: &git2::Error) -> bool {
        regex!(r"(?i)extensions\.(?:refstorage|relativeworktrees|partialclone)")
            .is_match(error.message())
    }

    pub fn of(inside: &Path) -> io::Result<Self> {
        let place = |which| {
            text(inside, &["rev-parse", "--path-format=absolute", which]).map(PathBuf::from)
        };
        let (git_dir, common_dir) = (place("--git-dir")?, place("--git-common-dir")?);
        let beside = || git_dir.parent().filter(|_| git_dir.ends_with(".git")).map(Path::to_owned);
        let worktree = place("--show-toplevel").ok().or_else(beside);
        let folder =
            tempfile::Builder::new().prefix("dawnwatch-git-").tempdir_in(env::temp_dir())?;
        let config = fs::read_to_string(common_dir.join("config"))?;
        let unknown =
            regex!(r"(?im)^\s*(?:refstorage|relativeworktrees|partialclone|worktree)\s*=.*$");
        fs::write(folder.path().join("config"), &*unknown.replace_all(&config, ""))?;
        fs::write(folder.path().join("HEAD"), "ref: refs/heads/none\n")?;
        fs::create_dir(folder.path().join("refs"))?;
        for (home, name) in [
            (&common_dir, "objects"),
            (&common_dir, "info"),
            (&common_dir, "shallow"),
            (&git_dir, "index"),
        ] {
            platform::link(&home.join(name), &folder.path().join(name))?;
        }
        Ok(Self { folder, git_dir, common_dir, worktree })
    }

    pub fn open(&self) -> Result<Repository, git2::Error> {
        let repo = Repository::open_bare(self.folder.path())?;
        self.worktree.iter().try_for_each(|root| repo.set_workdir(root, false))?;
        Ok(repo)
    }
}
