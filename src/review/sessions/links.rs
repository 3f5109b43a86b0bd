//! Keeps each session's link to its branch, so that its open findings outlive its transcript.

use std::path::Path;

use jiff::SignedDuration;

use super::{belonging::Selection, candidate::Candidate, segments::Segment};
use crate::{
    domain::{
        branch::Lineage,
        findings::finding::{About, Finding},
    },
    system::state::links::{Link, LinkedFinding},
};

/// A session that is at work would otherwise have its link written with every line.
const END_PRECISION: SignedDuration = SignedDuration::from_hours(1);

/// The findings of a session whose transcript is gone.
pub fn restored(link: &Link) -> impl Iterator<Item = Finding> {
    link.findings.iter().map(|LinkedFinding { finding, time, subject, tests }| {
        let about = subject.map(|subject| About::Check(subject, tests.clone()));
        let finding = Finding { about, is_restored: true, ..finding.restore(*time) };
        finding.with(
            "Transcript",
            "It is no longer there. This evidence was kept when it was last read.",
        )
    })
}

/// The links that differ from those that are `stored`. `open` are the sessions' findings that no
/// run has resolved.
pub fn changed(
    selection: &Selection,
    lineage: &Lineage,
    open: &[&Finding],
    stored: &[Link],
) -> Vec<Link> {
    let found = selection.sessions.iter().filter(|(candidate, _)| {
        !candidate.is_named
            && !candidate.transcript.is_committed()
            && candidate.transcript.lines().is_some_and(|lines| !lines.is_empty())
    });
    let is_stored = |link: &Link| {
        stored.iter().any(|known| {
            link.ended.duration_since(known.ended) < END_PRECISION
                && *known == Link { ended: known.ended, ..link.clone() }
        })
    };
    found
        .filter_map(|(candidate, segments)| link(candidate, segments, lineage, open))
        .filter(|link| !is_stored(link))
        .collect()
}

fn link(
    candidate: &Candidate,
    segments: &[&Segment],
    lineage: &Lineage,
    open: &[&Finding],
) -> Option<Link> {
    let transcript = &candidate.transcript.path;
    let own = open.iter().filter(|finding| Path::new(&*finding.location.file) == transcript);
    let linked = |finding: &&Finding| {
        let (subject, tests) = match &finding.about {
            Some(About::Check(subject, tests)) => (Some(*subject), tests.clone()),
            _ => (None, Vec::new()),
        };
        LinkedFinding {
            finding: (*finding).clone().into(),
            time: finding.time.unwrap_or_default(),
            subject,
            tests,
        }
    };
    let mut folders: Vec<_> =
        segments.iter().map(|segment| segment.place.checkout.root().clone()).collect();
    folders.dedup();
    let began = segments.iter().map(|segment| segment.began()).min()?;
    Some(Link {
        transcript: transcript.clone(),
        branch: lineage.name().to_owned(),
        branch_id: lineage.id,
        landed: lineage.landed,
        commit: lineage.commits.iter().find(|(time, _)| *time >= began).map(|(_, key)| *key),
        began,
        ended: segments.iter().map(|segment| segment.ended()).max()?,
        folders,
        segments: segments.iter().map(|segment| segment.id()).collect(),
        findings: own.map(linked).collect(),
    })
}
