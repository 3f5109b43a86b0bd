//! A repository's worktrees, listed without opening it.

use std::{fs, path::PathBuf};

use super::{Git, repository::real};
use crate::system::files;

pub struct Worktrees {
    /// `None` in a bare repository.
    main: Option<PathBuf>,
    /// The folder in which git records the linked ones.
    records: PathBuf,
}

impl Git {
    pub fn worktrees(&self) -> Worktrees {
        Worktrees {
            main: self.of_main(|main| main.repo.workdir().map(real)),
            records: self.common_dir().join("worktrees"),
        }
    }
}

impl Worktrees {
    /// The main worktree first, then the linked ones that exist now.
    pub fn roots(&self) -> Vec<PathBuf> {
        let root_of = |record: fs::DirEntry| {
            let link = record.path().join(
                files::read_text(&record.path().join("gitdir"))
                    .ok()?
                    .trim_end_matches(['\r', '\n']),
            );
            // `git worktree add` writes the head last.
            link.parent().filter(|_| link.exists() && record.path().join("HEAD").exists()).map(real)
        };
        let mut linked: Vec<_> = fs::read_dir(&self.records)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(root_of)
            .collect();
        linked.sort();
        self.main.iter().cloned().chain(linked).collect()
    }
}
