//! Which hunks and parts an attachment is recorded on.

use std::ops::RangeInclusive;

use crate::{
    domain::{
        change::HunkId,
        spec::{
            requirement::{Requirement, RequirementId},
            trace::{Attachment, Basis, Part, Tracing},
        },
    },
    review::snapshot::Snapshot,
};

/// The parts of a hunk at these lines, or with no lines all of them.
pub fn at<'a>(
    snapshot: &'a Snapshot,
    hunk: HunkId,
    lines: Option<&RangeInclusive<u32>>,
) -> Vec<&'a Part> {
    let tracings = &snapshot.code.tracings;
    let is_named = |part: &&Part| {
        lines.is_none_or(|lines| {
            tracings.part_at(hunk, *lines.start()) == Some(part)
                || lines.start() < lines.end()
                    && (lines.contains(&part.first_changed_line) || part.new.contains(*lines.end()))
        })
    };
    tracings.parts(hunk).iter().filter(is_named).collect()
}

/// Untraced code is attached by its hunk, which is what its finding is about.
pub fn to_attach(hunk: HunkId, parts: &[&Part]) -> Vec<HunkId> {
    if parts.is_empty() || parts.iter().any(|part| part.tracing == Tracing::Untraced) {
        return vec![hunk];
    }
    parts.iter().map(|part| part.id).collect()
}

/// What holds the attachments of these parts: each itself, or else its hunk.
pub fn to_detach(snapshot: &Snapshot, hunk: HunkId, parts: &[&Part]) -> Vec<HunkId> {
    let has_one = |id: &HunkId| snapshot.history.decisions.attachments().contains_key(id);
    let mut ids: Vec<_> = parts.iter().map(|part| part.id).filter(has_one).collect();
    let is_all = parts.len() == snapshot.code.tracings.parts(hunk).len();
    let is_by_hunk = |part: &&Part| part.attached().is_some() && !has_one(&part.id);
    if has_one(&hunk) && !ids.contains(&hunk) && (is_all || parts.iter().any(is_by_hunk)) {
        ids.push(hunk);
    }
    ids
}

/// What a person has attached a hunk or a part to, the oldest first.
pub fn attached_to(snapshot: &Snapshot, id: HunkId) -> Vec<RequirementId> {
    let last = snapshot.history.decisions.attachments().get(&id);
    let all = last.into_iter().flat_map(|last| last.earlier.iter().chain([last]));
    let defined = |given: &Attachment| {
        let is_it = |found: &&Requirement| {
            found.id.as_str() == given.requirement && *found.location.file == *given.defined_in
        };
        Some(snapshot.code.spec()?.requirements.iter().find(is_it)?.id.clone())
    };
    all.filter(|given| given.basis == Basis::Manual).filter_map(defined).collect()
}
