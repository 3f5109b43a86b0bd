//! `FILE`, `FILE:LINE` or `FILE:FIRST-LAST`, as typed.

use std::{collections::HashSet, ops::RangeInclusive, path::Path, str::FromStr};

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
    pub lines: Option<RangeInclusive<u32>>,
}

impl FromStr for Place {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let split = typed.rsplit_once(':').and_then(|(path, lines)| {
            let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
            Some((path, first.parse().ok()?..=last.parse().ok()?))
        });
        match split {
            Some((_, lines)) if lines.is_empty() => Err("the range ends before it begins"),
            Some((path, lines)) => Ok(Self { path: path.to_owned(), lines: Some(lines) }),
            None => Ok(Self { path: typed.to_owned(), lines: None }),
        }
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
        hunks.extend(select::hunks(place.file(snapshot, options)?, place.lines.as_ref())?);
    }
    hunks.retain(|hunk| seen.insert(*hunk));
    Ok(hunks)
}
