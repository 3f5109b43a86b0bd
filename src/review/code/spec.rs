//! Which spec a change is held to. One that merely exists is offered, never assumed.

use std::{collections::BTreeSet, path::Path};

use super::spec_source::SpecSource;
use crate::{
    analysis::spec_edits::{self, Revision, path_at_base},
    domain::{
        change::{Change, FileStatus},
        error::Result,
        findings::finding::Finding,
        not_read::NotRead,
        path::{RepoPath, file_name},
        spec::requirement::Spec,
    },
    formats::spec,
    system::{
        cache::Cache,
        git::{CommitId, Git},
    },
};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SpecChoice {
    pub spec: Option<Spec>,
    /// Why this one: "named after the branch".
    pub reason: &'static str,
    /// Places that look like specs, when none is in use.
    pub offered: Vec<String>,
    pub not_read: Vec<NotRead>,
}

pub struct SpecFinder<'a> {
    pub git: &'a Git,
    /// The commit to read from, in place of the working tree.
    pub head: Option<CommitId>,
    pub cache: &'a Cache,
}

impl SpecFinder<'_> {
    pub fn named(&self, path: &Path, reason: &'static str) -> Result<SpecChoice> {
        let (spec, not_read) = self.source(self.head).named(path, reason)?;
        Ok(SpecChoice { spec: Some(spec), reason, offered: Vec::new(), not_read })
    }

    pub fn detect(&self, branch: Option<&str>, change: &Change) -> SpecChoice {
        let places = self.present_places(change);
        let mut edited: Vec<&String> = (places.iter())
            .filter(|place| change.files.iter().any(|file| is_edited_by(place, &file.path)))
            .collect();
        let all_edited = edited.clone();
        edited.retain(|place| !all_edited.iter().any(|other| spec::is_copy(other, place)));
        let candidates = [
            (namesakes(branch.unwrap_or_default(), &places), "the branch is named after it"),
            (edited, "the change edits it"),
        ];
        let mut not_read = Vec::new();
        for (places, reason) in candidates {
            let mut specs = Vec::new();
            for place in places {
                let (spec, problems) = self.source(self.head).read(place);
                not_read.extend(problems);
                if spec.requirements.is_empty() {
                    not_read.push(NotRead::minor(
                        place,
                        "it looks like a spec, but no requirement in it could be read",
                    ));
                } else {
                    specs.push(spec);
                }
            }
            if !specs.is_empty() {
                return SpecChoice {
                    spec: Some(Spec::merge(specs)),
                    reason,
                    offered: Vec::new(),
                    not_read,
                };
            }
        }
        not_read.dedup();
        SpecChoice { offered: places.into_iter().collect(), not_read, ..SpecChoice::default() }
    }

    /// Looks at every spec that the change touches, since deleting one also takes it out of use.
    pub fn edits(
        &self,
        base: Option<CommitId>,
        change: &Change,
        used: Option<&Spec>,
    ) -> Vec<Finding> {
        let is_document = |path: &str| path.ends_with(".md") || path.ends_with(".feature");
        let altered = change.files.iter().filter(|file| file.status != FileStatus::Added);
        let altered: Vec<&str> = altered.map(|file| path_at_base(file)).collect();
        if base.is_none() || !altered.iter().any(|path| is_document(path)) {
            return Vec::new();
        }
        let used: Vec<String> = used.map(|spec| spec.folders.clone()).unwrap_or_default();
        let mut former = places_of(self.git.tracked(base, spec::is_marker));
        former.extend(used.iter().filter(|place| Path::new(place).is_relative()).cloned());
        former.retain(|place| altered.iter().any(|path| spec::is_read_for(place, path)));
        let mut present = self.present_places(change);
        present
            .retain(|place| change.files.iter().any(|file| spec::is_read_for(place, &file.path)));
        present.extend(used);

        let mut revisions = Vec::new();
        for place in &former {
            let now = moved_to(place, change, &present, &former).unwrap_or(place).to_owned();
            let (mut before, _) = self.source(base).read(place);
            let (after, not_read) = self.source(self.head).read(&now);
            // What could not be read is not known to be gone.
            let was_read = |file: &str| not_read.iter().all(|input| input.what != file);
            before.requirements.retain(|requirement| was_read(&requirement.location.file));
            before.scenarios.retain(|scenario| was_read(&scenario.location.file));
            revisions.push(Revision { before, after });
        }
        for place in &present {
            if !revisions.iter().any(|revision| revision.after.folders.contains(place)) {
                let (after, _) = self.source(self.head).read(place);
                revisions.push(Revision { before: Spec::default(), after });
            }
        }
        spec_edits::findings(change, &revisions)
    }

    fn source(&self, commit: Option<CommitId>) -> SpecSource<'_> {
        SpecSource {
            root: self.git.root(),
            commit: commit.map(|commit| (self.git, commit)),
            cache: self.cache,
        }
    }

    /// The index still lists a file that was deleted or moved without staging.
    fn present_places(&self, change: &Change) -> BTreeSet<String> {
        let mut markers = self.git.tracked(self.head, spec::is_marker);
        for file in &change.files {
            if spec::is_marker(path_at_base(file)) {
                markers.retain(|path| path != path_at_base(file));
            }
            if file.status != FileStatus::Deleted && spec::is_marker(&file.path) {
                markers.push(file.path.to_string());
            }
        }
        places_of(markers)
    }
}

fn places_of(markers: Vec<String>) -> BTreeSet<String> {
    markers.iter().filter_map(|path| Some(spec::marked_by(path)?.to_owned())).collect()
}

/// A document further down, as in `docs/guide/` beside `docs/spec.md`, is not enough.
fn is_edited_by(place: &str, path: &RepoPath) -> bool {
    let is_near = || [place, RepoPath::from(place).folder()].contains(&path.folder());
    spec::is_read_for(place, path) && (is_near() || spec::marked_by(path) == Some(place))
}

/// `feature/invoice-export` is named after `2026-03-02-invoice-export`, unless a spec has its very
/// name. A capability of OpenSpec describes what exists, and is no work to name a branch after.
fn namesakes<'a>(branch: &str, places: &'a BTreeSet<String>) -> Vec<&'a String> {
    let name = spec::bare_name(branch);
    let mut alike: Vec<_> = (places.iter())
        .filter(|place| !name.is_empty() && spec::bare_name(place) == name)
        .filter(|place| !place.contains("openspec/specs/"))
        .collect();
    let is_exact = |place: &&String| file_name(place) == file_name(branch);
    if alike.iter().any(is_exact) {
        alike.retain(is_exact);
    }
    alike
}

/// Where the spec that the base had at `place` went, if it is no longer there.
fn moved_to<'a>(
    place: &str,
    change: &'a Change,
    present: &'a BTreeSet<String>,
    former: &'a BTreeSet<String>,
) -> Option<&'a str> {
    if present.contains(place) {
        return None;
    }
    let mut arrived = present.difference(former).map(String::as_str);
    arrived.find(|new| spec::bare_name(new) == spec::bare_name(place)).or_else(|| {
        let moved =
            change.files.iter().filter(|file| spec::marked_by(path_at_base(file)) == Some(place));
        moved.filter_map(|file| spec::marked_by(&file.path)).next()
    })
}
