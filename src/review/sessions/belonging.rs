//! Which steps of which sessions belong to a change.

use std::{collections::HashSet, path::Path};

use jiff::Timestamp;

use super::{
    candidate::Candidate, catalog::Catalog, checkouts::Checkout, segments::Segment,
    transcripts::Transcript,
};
use crate::{
    analysis::record::{
        Step, StepKind, authorship::WrittenHunks, place::Target, timeline::Timeline,
    },
    domain::{
        agent::transcript::EventId,
        branch::{Origin, Period},
        change::HunkId,
    },
    review::code::Code,
    system::state::links::Link,
};

#[derive(Default)]
pub struct Selection<'a> {
    /// Each with its segments that belong.
    pub sessions: Vec<(&'a Candidate, Vec<&'a Segment>)>,
    steps: HashSet<EventId>,
}

impl<'a> Selection<'a> {
    pub fn transcripts(&self) -> Vec<&'a Transcript> {
        self.sessions.iter().map(|(candidate, _)| &candidate.transcript).collect()
    }

    pub fn timeline(&self) -> Timeline<'a> {
        Timeline::merge(self.transcripts().into_iter().flat_map(Transcript::records))
            .only(&self.steps)
    }

    /// Every worktree of the repository that these sessions were in, as they spell it.
    pub fn roots(&self) -> Vec<&'a str> {
        let segments = self.sessions.iter().flat_map(|(candidate, _)| &candidate.segments);
        let named = self.sessions.iter().filter(|(candidate, _)| candidate.is_named);
        let named =
            named.filter_map(|(candidate, _)| candidate.transcript.record.launched_in.as_deref());
        segments.map(|segment| &*segment.place.spelled).chain(named).collect()
    }

    /// The worktree's root, as the step's transcript spells it.
    pub fn root_for(&self, file: &str, step: EventId) -> Option<&'a str> {
        let (_, segments) = self
            .sessions
            .iter()
            .find(|(candidate, _)| *candidate.transcript.record.file == *file)?;
        Some(
            &segments
                .iter()
                .find(|segment| segment.steps.iter().any(|(id, _)| *id == step))?
                .place
                .spelled,
        )
    }
}

pub struct Chooser<'a> {
    pub catalog: &'a Catalog,
    pub code: &'a Code,
    pub root: &'a Path,
    /// Whether the change is what `root` has checked out.
    pub is_checked_out: bool,
}

impl<'a> Chooser<'a> {
    /// Whether what was seen to belong to a branch bears on this change.
    pub fn holds(&self, link: &Link) -> bool {
        let lineage = &self.code.lineage;
        let has_its_commit = lineage.commits.iter().any(|(_, key)| Some(*key) == link.commit);
        has_its_commit
            || match lineage.origin(&link.branch, link.branch_id, link.began) {
                Some(Origin::Own) => lineage.landed.is_none() || lineage.landed == link.landed,
                _ => self.source_of(&link.branch, link.began, link.ended).is_some(),
            }
    }

    pub fn select(&self) -> Selection<'a> {
        let candidates = self.catalog.candidates.values();
        let local = candidates.filter(|candidate| !candidate.transcript.is_committed());
        let all = local.clone().flat_map(|candidate| {
            candidate.segments.iter().map(move |segment| (candidate, segment))
        });
        let (mut ours, rest): (Vec<_>, Vec<_>) =
            all.partition(|(candidate, segment)| self.is_ours(candidate, segment));
        let rest = self.add_contributors(&mut ours, rest);
        // A subagent's segment goes with its session's, and a folder that proved to be a worktree with all its work.
        let is_kin = |(candidate, segment): &(&Candidate, &Segment)| {
            ours.iter().any(|(other, its)| {
                let is_same_session = other.transcript.session().is_some()
                    && other.transcript.session() == candidate.transcript.session();
                let is_proven =
                    matches!(its.place.checkout, Checkout::Unknown(_)) && self.is_recent(segment);
                (&its.place.checkout, &its.branch) == (&segment.place.checkout, &segment.branch)
                    && (is_same_session || is_proven)
            })
        };
        ours.extend(rest.into_iter().filter(is_kin).collect::<Vec<_>>());

        let mut selection = Selection::default();
        for candidate in local {
            let own = ours.iter().filter(|(other, _)| std::ptr::eq(*other, candidate));
            let segments: Vec<_> = own.map(|(_, segment)| *segment).collect();
            let is_here = candidate.home.as_deref() == Some(self.root);
            if candidate.is_named && is_here {
                let steps = candidate.transcript.records().flat_map(|record| &record.steps);
                selection.steps.extend(steps.map(|step| step.id));
            } else if segments.is_empty() && !(is_here && candidate.segments.is_empty()) {
                continue;
            }
            selection.steps.extend(segments.iter().flat_map(|segment| self.steps_of(segment)));
            selection.sessions.push((candidate, segments));
        }
        self.add_committed(&mut selection);
        self.sort_pull_requests(&mut selection);
        selection
    }

    /// A session that is on this machine too is read from there.
    fn add_committed(&self, selection: &mut Selection<'a>) {
        let local: HashSet<_> =
            selection.transcripts().iter().filter_map(|one| one.session()).collect();
        for (path, share) in &self.code.committed.sessions {
            let Some(candidate) = self.catalog.candidates.get(path) else { continue };
            if candidate.transcript.session().is_some_and(|session| local.contains(session)) {
                continue;
            }
            let steps = &candidate.transcript.record.steps;
            // A claim must not be parted from its run, so the share begins with a whole turn.
            let opens_turn = |step: &Step| {
                step.at.line <= share.start && matches!(step.kind, StepKind::Prompt(_))
            };
            let first = steps.iter().rposition(opens_turn).unwrap_or(0);
            let shared: HashSet<_> = steps[first..].iter().map(|step| step.id).collect();
            let is_ours =
                |segment: &&Segment| {
                    segment.branch.as_deref().is_none_or(|name| {
                        share.branches.is_empty() || share.branches.contains(name)
                    }) || self.surviving(segment).iter().any(|hunks| !hunks.is_empty())
                };
            let mut segments: Vec<_> = candidate.segments.iter().filter(is_ours).collect();
            // It knew the branch under an earlier name.
            if segments.is_empty() {
                segments.extend(&candidate.segments);
            }
            let own = segments.iter().flat_map(|segment| &segment.steps).map(|(id, _)| *id);
            selection.steps.extend(own.filter(|id| shared.contains(id)));
            selection.sessions.push((candidate, segments));
        }
    }

    fn is_ours(&self, candidate: &Candidate, segment: &Segment) -> bool {
        let is_linked = |link: &Link| {
            link.transcript == candidate.transcript.path
                && link.segments.contains(&segment.id())
                && self.holds(link)
        };
        let is_known = !matches!(segment.place.checkout, Checkout::Unknown(_));
        let is_inherited = segment
            .branch
            .as_ref()
            .and_then(|name| self.source_of(name, segment.began(), segment.ended()));
        let has_contributed = || self.surviving(segment).iter().any(|hunks| !hunks.is_empty());
        self.catalog.links.iter().any(is_linked)
            || (is_known && is_inherited.is_some())
            || (is_known
                && self.is_on_branch(segment)
                && (self.is_recent(segment) || has_contributed()))
    }

    fn is_on_branch(&self, segment: &Segment) -> bool {
        match &segment.branch {
            Some(name) => self
                .code
                .lineage
                .names
                .iter()
                .any(|period| period.meets(name, segment.began(), segment.ended())),
            None => self.is_checked_out && segment.place.checkout.root() == self.root,
        }
    }

    fn is_recent(&self, segment: &Segment) -> bool {
        Some(segment.began()) >= self.code.lineage.since
    }

    /// With no change, nothing has come along from another branch.
    fn source_of(&self, name: &str, began: Timestamp, ended: Timestamp) -> Option<&'a Period> {
        let sources =
            self.code.lineage.sources.iter().filter(|_| !self.code.change.files.is_empty());
        sources
            .filter(|period| period.meets(name, began, ended))
            .min_by_key(|period| period.until.map(std::cmp::Reverse))
    }

    /// Work can also arrive as a patch or a stash, of which git keeps no record. It is known by its
    /// edits: most of them stand in hunks that no session of the branch wrote. Returns the others.
    fn add_contributors(
        &self,
        ours: &mut Vec<(&'a Candidate, &'a Segment)>,
        mut rest: Vec<(&'a Candidate, &'a Segment)>,
    ) -> Vec<(&'a Candidate, &'a Segment)> {
        let written = std::cell::LazyCell::new(|| -> HashSet<HunkId> {
            ours.iter().flat_map(|(_, segment)| self.surviving(segment)).flatten().collect()
        });
        let lineage = &self.code.lineage;
        let contributors: Vec<_> = rest
            .extract_if(.., |(_, segment)| {
                let is_anothers = segment
                    .branch
                    .as_ref()
                    .is_some_and(|name| lineage.others.iter().any(|other| **other == **name));
                let is_old = Some(segment.ended()) < lineage.since
                    && segment.place.checkout.root() != self.root;
                if is_anothers || is_old {
                    return false;
                }
                let edits = self.surviving(segment);
                edits
                    .iter()
                    .filter(|hunks| hunks.iter().any(|hunk| !written.contains(hunk)))
                    .count()
                    * 2
                    > edits.len()
            })
            .collect();
        ours.extend(contributors);
        rest
    }

    /// For each of its edits, the hunks in which that still stands.
    fn surviving(&self, segment: &Segment) -> Vec<Vec<HunkId>> {
        let hunks = self.code.hunks_written.get_or_init(|| WrittenHunks::of(&self.code.change));
        segment.edits.iter().map(|edit| hunks.surviving(edit)).collect()
    }

    /// What another branch went on to do is not ours. Its earlier steps stay, since a claim must
    /// not be parted from its run.
    fn steps_of(&self, segment: &Segment) -> Vec<EventId> {
        let source = segment.branch.as_ref().filter(|_| !self.is_on_branch(segment));
        let until =
            source.and_then(|name| self.source_of(name, segment.began(), segment.ended())?.until);
        segment
            .steps
            .iter()
            .filter(|(_, time)| until.is_none_or(|until| *time < until))
            .map(|(id, _)| *id)
            .collect()
    }

    /// What is asked about a pull request by its number counts for the branch that opened it.
    fn sort_pull_requests(&self, selection: &mut Selection) {
        let opened = |segments: Vec<&Segment>| -> HashSet<u32> {
            segments.iter().flat_map(|segment| segment.opened.iter().copied()).collect()
        };
        let ours = opened(
            selection.sessions.iter().flat_map(|(_, segments)| segments.iter().copied()).collect(),
        );
        let known = opened(
            self.catalog.candidates.values().flat_map(|candidate| &candidate.segments).collect(),
        );
        let unnamed = selection.sessions.iter().filter(|(candidate, _)| !candidate.is_named);
        for step in unnamed
            .flat_map(|(candidate, _)| candidate.transcript.records())
            .flat_map(|record| &record.steps)
        {
            match step.place() {
                Some((_, Some(Target::PullRequest(number)))) if ours.contains(&number) => {
                    selection.steps.insert(step.id)
                }
                Some((_, Some(Target::PullRequest(number))))
                    if known.contains(&number) || !ours.is_empty() =>
                {
                    selection.steps.remove(&step.id)
                }
                _ => continue,
            };
        }
    }
}
