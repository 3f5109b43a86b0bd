//! Which files differ from the base, and their bytes on each side. Hunks are cut elsewhere.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use git2::{
    AttrValue, Delta, DiffFile, DiffFindOptions, DiffOptions, FileMode, Index, IndexEntry,
    IndexEntryExtendedFlag, IndexEntryFlag, Oid,
};
use serde::{Deserialize, Serialize};

use super::{CommitId, Git};
use crate::{
    domain::{change::FileStatus, error::Result, path::RepoPath},
    formats::text::quoted,
    system::files::{self, Stamp},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Plain,
    Executable,
    Symlink,
    Submodule,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Origin {
    Object(Oid),
    Disk(PathBuf, Stamp),
    /// Our copy in the state folder, which is named by its content.
    Kept(PathBuf),
}

/// One version of a file. Two that are equal and [settled](Self::is_settled) have equal content.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Version {
    pub mode: Mode,
    pub(super) origin: Origin,
}

impl Version {
    /// Stands in for content that cannot be read. Kept trees hash it, so it must stay as it is.
    pub fn fingerprint(&self) -> String {
        let path = |path: &Path| quoted(&path.to_string_lossy());
        let origin = match &self.origin {
            Origin::Object(id) => format!("Object({id})"),
            Origin::Disk(file, stamp) => format!("Disk({}, {})", path(file), stamp.fingerprint()),
            Origin::Kept(file) => format!("Kept({})", path(file)),
        };
        format!("Version {{ mode: {}, origin: {origin} }}", self.mode)
    }

    pub fn is_settled(&self) -> bool {
        match &self.origin {
            Origin::Object(_) | Origin::Kept(_) => true,
            Origin::Disk(_, stamp) => stamp.settled().is_some(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChangedFile {
    pub path: RepoPath,
    pub status: FileStatus,
    pub is_untracked: bool,
    pub old: Option<Version>,
    pub new: Option<Version>,
}

impl Git {
    /// From `base` to `head`, or with no `head` to the working tree, untracked files included.
    pub fn changed_files(
        &self,
        base: Option<CommitId>,
        head: Option<CommitId>,
    ) -> Result<Vec<ChangedFile>> {
        self.diff(base, head).map_err(|error| self.failure(&error))
    }

    /// Lets [`Self::changed_files`] list, unread, the files of which the index has no size, as after
    /// `git read-tree`. It is for a caller that compares them itself and remembers the result:
    /// libgit2 would hash each one at every look. Only this handle's copy of the index is altered.
    pub fn suspect_unsized_files(&self) {
        let Ok(mut index) = self.repo.index() else { return };
        let is_plain = |entry: &IndexEntry| {
            let Ok(path) = str::from_utf8(&entry.path).map(Path::new) else { return false };
            let is_readable = |found: fs::Metadata| {
                found.is_file() && (1..=files::LARGEST_FILE).contains(&found.len())
            };
            !self.may_convert(path)
                && fs::symlink_metadata(self.root.join(path)).is_ok_and(is_readable)
        };
        let unsized_files: Vec<_> =
            index.iter().filter(|entry| entry.file_size == 0 && is_plain(entry)).collect();
        if !index.has_conflicts() {
            // An entry that is refused is hashed as before.
            unsized_files
                .into_iter()
                .for_each(|entry| drop(index.add(&IndexEntry { file_size: u32::MAX, ..entry })));
        }
    }

    /// This handle's copy of the index, less the flags that make git overlook a file that is on disk.
    pub(super) fn watchful_index(&self) -> Result<Index, git2::Error> {
        let (assumed, skipped) =
            (IndexEntryFlag::VALID.bits(), IndexEntryExtendedFlag::SKIP_WORKTREE.bits());
        let mut index = self.repo.index()?;
        let is_on_disk = |entry: &IndexEntry| {
            str::from_utf8(&entry.path)
                .is_ok_and(|path| self.root.join(path).symlink_metadata().is_ok())
        };
        let overlooked = index.iter().filter(|entry| {
            entry.flags & assumed != 0 || (entry.flags_extended & skipped != 0 && is_on_disk(entry))
        });
        for entry in overlooked.collect::<Vec<_>>() {
            index.add(&IndexEntry {
                flags: entry.flags & !assumed,
                flags_extended: entry.flags_extended & !skipped,
                ..entry
            })?;
        }
        Ok(index)
    }

    fn diff(
        &self,
        base: Option<CommitId>,
        head: Option<CommitId>,
    ) -> Result<Vec<ChangedFile>, git2::Error> {
        let tree = |commit: Option<CommitId>| {
            commit.map(|id| self.repo.find_commit(id.0)?.tree()).transpose()
        };
        let mut options = DiffOptions::new();
        options
            .include_untracked(true)
            .recurse_untracked_dirs(true)
            .include_typechange(true)
            .skip_binary_check(true);
        let (old, new) = (tree(base)?, tree(head)?);
        let (mut diff, index) = match &new {
            Some(new) => {
                (self.repo.diff_tree_to_tree(old.as_ref(), Some(new), Some(&mut options))?, None)
            }
            None => {
                let index = self.watchful_index()?;
                (
                    self.repo.diff_tree_to_workdir_with_index(old.as_ref(), Some(&mut options))?,
                    Some(index),
                )
            }
        };
        if diff.deltas().any(|delta| delta.status() == Delta::Deleted) {
            // Without rename detection the change is still right, only longer.
            let _ =
                diff.find_similar(Some(DiffFindOptions::new().renames(true).for_untracked(true)));
        }
        let has_conflicts = index.as_ref().is_some_and(Index::has_conflicts);
        let mut files: Vec<ChangedFile> = (diff.deltas())
            .filter_map(|delta| {
                let (path, from) = (path_of(&delta.new_file())?, path_of(&delta.old_file())?);
                // A conflicted entry does not carry the base's version. Looking every one up would be slow, as
                // libgit2 reads a large folder anew each time.
                let old = match delta.status() {
                    Delta::Modified | Delta::Deleted | Delta::Renamed if !has_conflicts => {
                        stored(&delta.old_file())
                    }
                    Delta::Added if !has_conflicts => None,
                    _ => old.as_ref().and_then(|tree| {
                        let entry = tree.get_path(delta.old_file().path()?).ok()?;
                        Some(Version {
                            mode: mode_of(entry.filemode())?,
                            origin: Origin::Object(entry.id()),
                        })
                    }),
                };
                let new = match &index {
                    Some(index) => self.on_disk(&delta.new_file(), old.as_ref(), index),
                    None => stored(&delta.new_file()),
                };
                let status = match (&old, &new) {
                    _ if old == new && from == path => return None,
                    (None, _) => FileStatus::Added,
                    (_, None) => FileStatus::Deleted,
                    _ if from != path => FileStatus::Renamed { from },
                    _ => FileStatus::Modified,
                };
                Some(ChangedFile {
                    path,
                    status,
                    is_untracked: delta.status() == Delta::Untracked,
                    old,
                    new,
                })
            })
            .collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path);
        Ok(files)
    }

    fn on_disk(&self, file: &DiffFile, old: Option<&Version>, index: &Index) -> Option<Version> {
        let inner = file.path()?;
        let path = self.root.join(inner);
        let indexed = index.get_path(inner, 0);
        let from_index = || {
            let entry = indexed.as_ref()?;
            Some(Version { mode: mode_of(entry.mode as i32)?, origin: Origin::Object(entry.id) })
        };
        let Ok(metadata) = fs::symlink_metadata(&path) else {
            // Outside the cone of a sparse checkout, a file is absent but not deleted.
            let flags =
                IndexEntryExtendedFlag::from_bits_truncate(indexed.as_ref()?.flags_extended);
            return flags.is_skip_worktree().then(from_index).flatten();
        };
        if metadata.is_dir() {
            // An untracked repository, such as a worktree kept inside this one, is its own change.
            let submodule = from_index().filter(|version| version.mode == Mode::Submodule)?;
            return stored(file).or(Some(submodule));
        }
        if indexed.as_ref().is_some_and(|entry| self.is_filtered_as(entry, inner, &metadata)) {
            return from_index();
        }
        let is_tracked = indexed.is_some() || index.conflict_get(inner).is_ok();
        if !is_tracked && self.repo.is_path_ignored(inner).unwrap_or(false) {
            // After `git rm --cached`, a file is present but deleted.
            return None;
        }
        let mode = match mode_of(i32::from(file.mode())).or(old.map(|old| old.mode)) {
            _ if metadata.is_symlink() => Mode::Symlink,
            Some(Mode::Executable) => Mode::Executable,
            _ => Mode::Plain,
        };
        Some(Version { mode, origin: Origin::Disk(path, Stamp::from(&metadata)) })
    }

    /// A link gives its target's name and is not followed. A submodule gives its commit.
    pub fn content(&self, version: &Version, old: &[u8]) -> io::Result<Vec<u8>> {
        match (&version.origin, version.mode) {
            (Origin::Object(id), Mode::Submodule) => {
                Ok(format!("Subproject commit {id}\n").into_bytes())
            }
            (Origin::Object(id), _) => self.blob(*id),
            (Origin::Kept(path), _) if !path.exists() => {
                Err(io::Error::other("dawnwatch has no copy of it as it then stood"))
            }
            (Origin::Kept(path), _) => files::read(path),
            (Origin::Disk(path, _), Mode::Symlink) => {
                Ok(fs::read_link(path)?.into_os_string().into_encoded_bytes())
            }
            (Origin::Disk(path, _), _) => self.as_git_would_store(path, old),
        }
    }

    fn as_git_would_store(&self, path: &Path, old: &[u8]) -> io::Result<Vec<u8>> {
        let inner = path.strip_prefix(&self.root).unwrap_or(path);
        let attribute = |name| self.has_attribute(inner, name);
        if attribute("filter") {
            return Err(io::Error::other(
                "git stores it through a filter, which dawnwatch does not run",
            ));
        }
        let bytes = files::read(path)?;
        let has_crlf = |bytes: &[u8]| memchr::memmem::find(bytes, b"\r\n").is_some();
        let converts = || {
            let is_on = |config: git2::Config| {
                config.get_bool("core.autocrlf").or_else(|_| {
                    Ok(config.get_string("core.autocrlf")?.eq_ignore_ascii_case("input"))
                })
            };
            let is_binary = self.attribute_is(inner, "text", AttrValue::False);
            !is_binary
                && (self.repo.config().and_then(is_on).unwrap_or(false)
                    || attribute("text")
                    || attribute("eol"))
        };
        if has_crlf(&bytes) && !has_crlf(old) && converts() {
            return Ok(regex::bytes::regex!(r"\r\n").replace_all(&bytes, b"\n").into_owned());
        }
        Ok(bytes)
    }
}

fn path_of(file: &DiffFile) -> Option<RepoPath> {
    Some(String::from_utf8_lossy(file.path_bytes()?).trim_end_matches('/').into())
}

fn stored(file: &DiffFile) -> Option<Version> {
    let mode = mode_of(i32::from(file.mode())).filter(|_| !file.id().is_zero())?;
    Some(Version { mode, origin: Origin::Object(file.id()) })
}

pub(super) fn mode_of(bits: i32) -> Option<Mode> {
    let known = [
        (FileMode::Blob, Mode::Plain),
        (FileMode::BlobGroupWritable, Mode::Plain),
        (FileMode::BlobExecutable, Mode::Executable),
        (FileMode::Link, Mode::Symlink),
        (FileMode::Commit, Mode::Submodule),
    ];
    known.into_iter().find(|(mode, _)| i32::from(*mode) == bits).map(|(_, mode)| mode)
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;
    use crate::domain::digest::Digest;

    #[test]
    fn an_unreadable_file_has_the_digest_that_the_first_release_stored() {
        let file = tempfile::tempfile().unwrap();
        file.set_len(200_000_000).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_millis(1_772_402_400_500))
            .unwrap();
        let origin =
            Origin::Disk("/tmp/shop/big.bin".into(), Stamp::from(&file.metadata().unwrap()));
        assert_eq!(
            Digest::of(Version { mode: Mode::Plain, origin }.fingerprint()).to_string(),
            "2693da7dc154b6b43789aae1a46727416590daccb1bec90264c13a167b891470"
        );
    }
}
