//! The id of the tree that `git add -A` would make of a working tree. It is the same in every
//! clone, and is worked out in memory.

use std::{collections::BTreeMap, fs, path::Path};

use git2::{
    Delta, DiffOptions, IndexEntry, IndexEntryExtendedFlag, ObjectFormat, ObjectType, Odb, Oid,
    Repository,
};

use super::{CommitId, Git};
use crate::{
    domain::error::{Error, Result},
    system::platform,
};

const PLAIN: u32 = 0o100_644;
const EXECUTABLE: u32 = 0o100_755;
const LINK: u32 = 0o120_000;
const SUBMODULE: u32 = 0o160_000;
const FOLDER: u32 = 0o040_000;

#[derive(Debug, Clone, Copy)]
struct Item {
    mode: u32,
    id: Oid,
    is_untracked: bool,
}

/// Every file of a working tree at one moment.
#[derive(Debug)]
pub struct Listing {
    /// The order of whole paths' bytes is git's order within each tree.
    items: BTreeMap<Vec<u8>, Item>,
    format: ObjectFormat,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Content {
    pub tree: String,
    /// Untracked paths that are no part of it.
    pub left_out: Vec<String>,
}

impl Listing {
    /// Less other repositories that lie untracked in this one, and the untracked files that
    /// `is_record` accepts: neither is reviewed.
    pub fn content(&self, is_record: impl Fn(&str) -> bool) -> Result<Content> {
        let name = |path: &[u8]| String::from_utf8_lossy(path).into_owned();
        let all = self.items.iter().map(|(path, item)| (path.as_slice(), *item));
        let (left_out, kept): (Vec<_>, Vec<_>) = all.partition(|(path, item)| {
            item.is_untracked && (item.mode == SUBMODULE || is_record(&name(path)))
        });
        let tree = tree_id(&kept, self.format)
            .map_err(|error| Error::unavailable(error.message(), "try again"))?;
        Ok(Content {
            tree: tree.to_string(),
            left_out: left_out.iter().map(|(path, _)| name(path)).collect(),
        })
    }
}

fn tree_id(items: &[(&[u8], Item)], format: ObjectFormat) -> Result<Oid, git2::Error> {
    fn split(path: &[u8]) -> Option<(&[u8], &[u8])> {
        memchr::memchr(b'/', path).map(|slash| (&path[..slash], &path[slash + 1..]))
    }
    let folder = |path| split(path).map(|(folder, _)| folder);
    let mut tree = Vec::new();
    for group in items.chunk_by(|(a, _), (b, _)| folder(a).is_some() && folder(a) == folder(b)) {
        let (path, item) = group[0];
        let (mode, name, id) = match folder(path) {
            None => (item.mode, path, item.id),
            Some(name) => {
                let inner = group.iter().filter_map(|(path, item)| Some((split(path)?.1, *item)));
                (FOLDER, name, tree_id(&inner.collect::<Vec<_>>(), format)?)
            }
        };
        tree.extend([format!("{mode:o} ").as_bytes(), name, b"\0", id.as_bytes()].concat());
    }
    Oid::hash_object_ext(ObjectType::Tree, &tree, format)
}

impl Git {
    pub fn content_of(&self, commit: CommitId) -> Result<Content> {
        let commit = self.repo.find_commit(commit.0).map_err(|error| self.failure(&error))?;
        Ok(Content { tree: commit.tree_id().to_string(), left_out: Vec::new() })
    }

    pub fn listing(&self) -> Result<Listing> {
        let failure = |error| self.failure(&error);
        let index = self.watchful_index().map_err(failure)?;
        let scratch = Self::open(&self.root)?;
        let tracked = |entry: IndexEntry| {
            (entry.path, Item { mode: entry.mode, id: entry.id, is_untracked: false })
        };
        let mut items: BTreeMap<_, _> = index.iter().map(tracked).collect();
        let mut options = DiffOptions::new();
        options.include_untracked(true).recurse_untracked_dirs(true).include_typechange(true);
        let diff = self.repo.diff_index_to_workdir(Some(&index), Some(&mut options));
        for delta in diff.map_err(failure)?.deltas() {
            let file = delta.new_file();
            let (Some(path), Some(bytes)) = (file.path(), file.path_bytes()) else { continue };
            let key = bytes.strip_suffix(b"/").unwrap_or(bytes);
            if delta.status() == Delta::Deleted {
                // Outside the cone of a sparse checkout, a file is absent but not deleted.
                let flags = index.get_path(path, 0).map_or(0, |entry| entry.flags_extended);
                if !IndexEntryExtendedFlag::from_bits_truncate(flags).is_skip_worktree() {
                    items.remove(key);
                }
                continue;
            }
            let on_disk =
                index.get_path(path, 0).zip(fs::symlink_metadata(self.root.join(path)).ok());
            if on_disk.is_some_and(|(entry, metadata)| self.is_filtered_as(&entry, path, &metadata))
            {
                continue;
            }
            let indexed = items.remove(key);
            let item = self.item(&scratch.repo, path, indexed).map_err(|cause| {
                Error::unavailable(
                    format!("cannot tell what git would store for {}: {cause}", path.display()),
                    "commit it, and run `dawnwatch gate --head HEAD`",
                )
            })?;
            items.extend(item.map(|item| (key.to_vec(), item)));
        }
        Ok(Listing { items, format: self.repo.object_format() })
    }

    fn item(
        &self,
        scratch: &Repository,
        path: &Path,
        indexed: Option<Item>,
    ) -> Result<Option<Item>, Box<dyn std::error::Error>> {
        let (full, was) = (self.root.join(path), indexed.map(|item| item.mode));
        let Ok(metadata) = fs::symlink_metadata(&full) else { return Ok(None) };
        let trusts =
            |key| self.repo.config().and_then(|config| config.get_bool(key)).unwrap_or(true);
        let (mode, id) = if metadata.is_symlink() {
            let target = fs::read_link(&full)?.into_os_string();
            (LINK, self.blob_id_of(target.as_encoded_bytes())?)
        } else if metadata.is_dir() {
            let Some(head) = Self::open(&full).ok().and_then(|inner| inner.head()) else {
                return Ok(indexed.filter(|item| item.mode == SUBMODULE));
            };
            (SUBMODULE, head.0)
        } else {
            let marked = platform::is_executable(&metadata).filter(|_| trusts("core.fileMode"));
            let mode = match marked.unwrap_or(was == Some(EXECUTABLE)) {
                _ if was == Some(LINK) && !trusts("core.symlinks") => LINK,
                true => EXECUTABLE,
                false => PLAIN,
            };
            let is_converted = |name| self.has_attribute(path, name);
            if is_converted("filter") || is_converted("working-tree-encoding") {
                return Err("it goes through a filter, which dawnwatch does not run".into());
            }
            (
                mode,
                self.blob_id(scratch, &full, indexed)
                    .map_err(|error| error.message().to_owned())?,
            )
        };
        Ok(Some(Item { mode, id, is_untracked: indexed.is_none() }))
    }

    /// Has libgit2 store the file, with its own handling of line endings and `ident`, in a
    /// database that is only memory. `scratch` is a second handle on this repository.
    fn blob_id(
        &self,
        scratch: &Repository,
        file: &Path,
        indexed: Option<Item>,
    ) -> Result<Oid, git2::Error> {
        let memory = Odb::new_ext(self.repo.object_format())?;
        let _backend = memory.add_new_mempack_backend(1)?;
        // Line endings are left alone in a file that the index holds with CRLF.
        if let Some(blob) = indexed.and_then(|item| self.repo.find_blob(item.id).ok()) {
            memory.write(ObjectType::Blob, blob.content())?;
        }
        scratch.set_odb(&memory)?;
        scratch.blob_path(file)
    }
}
