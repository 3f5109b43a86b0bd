//! As much of a transcript as it takes to tell whether it belongs to a change. People keep months
//! of sessions, and nearly all are about other work.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    checkouts::{Roots, normal},
    segments::Segment,
    transcripts::Transcript,
};
use crate::{domain::path::within, system::files::Stamp};

/// While this stays the same, so does a transcript.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Version {
    File(Stamp),
    /// When a session in a database last had a prompt. It has long been at rest.
    Session(Timestamp),
}

#[derive(Serialize, Deserialize)]
pub struct Summary {
    session: Option<String>,
    has_main_voice: bool,
    did_work: bool,
    /// Each with its first and its last step alone.
    segments: Vec<Segment>,
    home: Option<PathBuf>,
    /// What the segments were told apart by: the worktrees, and the folders that the steps were in.
    roots: Roots,
    folders: BTreeSet<String>,
    /// With whether it was there.
    launched_in: Option<(String, bool)>,
}

impl Summary {
    pub fn of(
        transcript: &Transcript,
        segments: &[Segment],
        home: Option<&Path>,
        roots: &Roots,
    ) -> Self {
        let record = &transcript.record;
        let shortened = |segment: &Segment| {
            let ends = segment.steps.first().into_iter().chain(segment.steps.last());
            Segment { steps: ends.copied().collect(), ..segment.clone() }
        };
        let places = record
            .steps
            .iter()
            .flat_map(|step| [Some(&*step.site.cwd), step.place().map(|(path, _)| path)]);
        let places: BTreeSet<_> = places.flatten().collect();
        Self {
            session: transcript.session().map(str::to_owned),
            has_main_voice: record.has_main_voice,
            did_work: record.did_work,
            segments: segments.iter().map(shortened).collect(),
            home: home.map(Path::to_owned),
            roots: roots.clone(),
            folders: places.into_iter().map(|place| normal(place.as_ref())).collect(),
            launched_in: record
                .launched_in
                .as_deref()
                .map(|folder| (folder.to_owned(), Path::new(folder).exists())),
        }
    }

    /// Worktrees come and go, and only one that it has been in makes a difference.
    pub fn holds_for(&self, now: &Roots) -> bool {
        let (then, all) = (&self.roots, self.roots.checkouts.iter().chain(&now.checkouts));
        let mut changed =
            all.filter(|root| then.checkouts.contains(root) != now.checkouts.contains(root));
        let was_in = |root: &str| {
            self.folders.iter().any(|folder| within(folder, root).is_some())
                || self.segments.iter().any(|segment| normal(segment.place.checkout.root()) == root)
        };
        then.aliases == now.aliases
            && !changed.any(|(root, _)| was_in(root))
            && self
                .launched_in
                .as_ref()
                .is_none_or(|(folder, was_there)| Path::new(folder).exists() == *was_there)
    }

    pub fn into_parts(self, path: &Path) -> (Transcript, Vec<Segment>, Option<PathBuf>) {
        (
            Transcript::summarised(path, self.session, self.has_main_voice, self.did_work),
            self.segments,
            self.home,
        )
    }
}
