//! A commit's files, or its history, given to a folder of ours.

use std::{
    fs, io,
    path::{Component, Path},
};

use git2::{Repository, RepositoryInitOptions};

use super::{CommitId, Git, changes::Mode};
use crate::{
    domain::error::{Error, Result},
    system::platform,
};

/// Installed dependencies, which a commit lacks and its checks need.
const LENT: [&str; 3] = ["node_modules", ".venv", "venv"];

impl Git {
    /// Makes `into` a repository of its own at this one's head, for tests that ask git where they
    /// are. It reads this one's objects, and writes none there.
    pub fn lend_history(&self, into: &Path) -> Result<(), git2::Error> {
        let mut options = RepositoryInitOptions::new();
        Repository::init_opts(
            into,
            options.external_template(false).object_format(self.repo.object_format()),
        )?;
        let objects = self.common_dir().join("objects");
        fs::write(
            into.join(".git/objects/info/alternates"),
            objects.as_os_str().as_encoded_bytes(),
        )
        .map_err(|error| git2::Error::from_str(&error.to_string()))?;
        let (copy, Some(head)) = (Repository::open(into)?, self.head()) else { return Ok(()) };
        copy.set_head_detached(head.0)?;
        let mut index = copy.index()?;
        index.read_tree(&copy.find_commit(head.0)?.tree()?)?;
        index.write()
    }

    /// The worktree's installed dependencies are linked in, and nothing else of it.
    pub fn export(&self, commit: CommitId, into: &Path) -> Result<()> {
        let failure = |error: io::Error| {
            Error::unavailable(
                format!("cannot export {commit:.7} to {}: {error}", into.display()),
                "check that the disk has room, and that this clone has all of that commit",
            )
        };
        let (mut folders, mut links) = (std::collections::BTreeSet::new(), Vec::new());
        for (path, (id, mode)) in self.files_of(Some(commit))? {
            // Git refuses to check such a path out, but a tree can hold one.
            if !Path::new(&path).components().all(|part| matches!(part, Component::Normal(_))) {
                continue;
            }
            let (file, folder) = (into.join(&path), Path::new(&path).with_file_name(""));
            fs::create_dir_all(into.join(&folder)).map_err(failure)?;
            folders.insert(folder);
            if mode == Mode::Submodule {
                fs::create_dir_all(file).map_err(failure)?;
                continue;
            }
            let blob = self.repo.find_blob(id).map_err(|error| failure(io::Error::other(error)))?;
            match mode {
                Mode::Symlink => {
                    links.push((String::from_utf8_lossy(blob.content()).into_owned().into(), file));
                    Ok(())
                }
                Mode::Executable => {
                    fs::write(&file, blob.content()).and_then(|()| platform::make_executable(&file))
                }
                _ => fs::write(&file, blob.content()),
            }
            .map_err(failure)?;
        }
        let lent = folders.iter().flat_map(|folder| LENT.map(|name| folder.join(name)));
        links.extend(
            lent.map(|path| (self.root.join(&path), into.join(path)))
                .filter(|(own, _)| own.is_dir()),
        );
        // Links come last, so that no file is written through one.
        links.retain(|(_, link)| !link.exists());
        links.iter().try_for_each(|(target, link)| platform::link(target, link)).map_err(failure)
    }
}
