//! `FILE` or `FILE:LINE`, as typed.

use std::{collections::HashSet, convert::Infallible, path::Path, str::FromStr};

use crate::{
    cli::options::Options,
    domain::{
        change::{FileChange, HunkId},
        error::Result,
    },
    review::snapshot::Snapshot,
    system::files,
    workflows::decide::select,
};

#[derive(Clone)]
pub struct Place {
    path: String,
    pub line: Option<u32>,
}

impl FromStr for Place {
    type Err = Infallible;

    fn from_str(typed: &str) -> Result<Self, Infallible> {
        let split =
            typed.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?)));
        Ok(Self {
            path: split.map_or(typed, |(path, _)| path).to_owned(),
            line: split.map(|(_, line)| line),
        })
    }
}

impl Place {
    /// From the current folder, else from the root, as `check` prints it.
    pub fn file<'a>(&self, snapshot: &'a Snapshot, options: &Options) -> Result<&'a FileChange> {
        let nearby = options.locate_new(Path::new(&self.path))?;
        select::file(snapshot, &files::display(&nearby, &snapshot.worktree.root))
            .or_else(|_| select::file(snapshot, &self.path))
    }
}

/// Each once.
pub fn hunks(places: &[Place], snapshot: &Snapshot, options: &Options) -> Result<Vec<HunkId>> {
    let (mut hunks, mut seen) = (Vec::new(), HashSet::new());
    for place in places {
        hunks.extend(select::hunks(place.file(snapshot, options)?, place.line)?);
    }
    hunks.retain(|hunk| seen.insert(*hunk));
    Ok(hunks)
}
