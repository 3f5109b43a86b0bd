//! A patch that `git apply` takes, made in memory.

use std::fs;

use git2::{
    DiffFormat, DiffOptions, FileMode, ObjectType, Odb, Repository, build::TreeUpdateBuilder,
};

use super::{
    changes::{Mode, Origin, Version},
    tree::Tree,
    trees::Trees,
};
use crate::{
    domain::{
        digest::Digest,
        error::{Error, Result},
    },
    system::files::Stamp,
};

type Side = Vec<(String, Mode, Vec<u8>)>;

impl Trees<'_> {
    /// What turns the working tree, just captured as `now`, into `wanted`.
    pub fn patch(&self, now: &Tree, wanted: &Tree) -> Result<Vec<u8>> {
        let (mut old, mut new) = (Side::new(), Side::new());
        for path in self.paths(now)?.union(&self.paths(wanted)?) {
            let (from, to) = (self.version(now, path), self.version(wanted, path));
            if from == to
                || [&from, &to].into_iter().flatten().any(|side| side.mode == Mode::Submodule)
            {
                continue;
            }
            let on_disk = |Version { mode, .. }| {
                let file = self.git.root.join(path);
                let stamp = Stamp::from(&fs::symlink_metadata(&file)?);
                self.git
                    .content(&Version { mode, origin: Origin::Disk(file, stamp) }, b"\r\n")
                    .map(|bytes| (mode, bytes))
            };
            let cannot = |why: String| {
                Error::unavailable(
                    format!("cannot restore {path}: {why}"),
                    "put that file back by hand, and try again",
                )
            };
            let from = from.map(on_disk).transpose().map_err(|error| cannot(error.to_string()))?;
            let kept = wanted.files.get(path).copied().flatten();
            if kept.zip(from.as_ref()).is_some_and(|(kept, (mode, bytes))| {
                (kept.mode, kept.content) == (*mode, Digest::of(bytes))
            }) {
                continue;
            }
            old.extend(from.map(|(mode, bytes)| (path.clone(), mode, bytes)));
            let Some(to) = to else { continue };
            let bytes = self.git.content(&to, &[]).map_err(|error| cannot(error.to_string()))?;
            if kept.is_some_and(|kept| kept.content != Digest::of(&bytes)) {
                return Err(cannot("it held a secret, which is masked in our copy".to_owned()));
            }
            new.push((path.clone(), to.mode, bytes));
        }
        between(&old, &new).map_err(|error| self.git.failure(&error))
    }
}

fn between(old: &Side, new: &Side) -> Result<Vec<u8>, git2::Error> {
    let memory = Odb::new()?;
    memory.add_new_mempack_backend(1)?;
    let nothing = memory.write(ObjectType::Tree, &[])?;
    let repo = Repository::from_odb(memory)?;
    let tree = |side: &Side| {
        let mut builder = TreeUpdateBuilder::new();
        for (path, mode, bytes) in side {
            let mode = match mode {
                Mode::Executable => FileMode::BlobExecutable,
                Mode::Symlink => FileMode::Link,
                Mode::Plain | Mode::Submodule => FileMode::Blob,
            };
            builder.upsert(path, repo.blob(bytes)?, mode);
        }
        repo.find_tree(builder.create_updated(&repo, &repo.find_tree(nothing)?)?)
    };
    let mut options = DiffOptions::new();
    options.show_binary(true).id_abbrev(40).old_prefix("a").new_prefix("b");
    let mut patch = Vec::new();
    repo.diff_tree_to_tree(Some(&tree(old)?), Some(&tree(new)?), Some(&mut options))?.print(
        DiffFormat::Patch,
        |_, _, line| {
            patch.extend(u8::try_from(line.origin()).ok().filter(|sign| b"+- ".contains(sign)));
            patch.extend(line.content());
            true
        },
    )?;
    Ok(patch)
}
