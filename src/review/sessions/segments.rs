//! Splits a transcript by the worktree and the branch that each of its steps was for.

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::checkouts::{Checkout, Checkouts, Located};
use crate::{
    analysis::record::{
        FileEdit, Record, Step, StepKind,
        outbound::Departure,
        place::{self, Target},
    },
    domain::{agent::transcript::EventId, path::FileKind},
};

/// What a transcript did in one worktree, on one branch.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Segment {
    pub place: Located,
    /// `None` on a detached head, or where nothing says.
    pub branch: Option<Arc<str>>,
    /// In order, and never empty.
    pub steps: Vec<(EventId, Timestamp)>,
    /// The pull requests that it opened.
    pub opened: Vec<u32>,
    pub edits: Vec<Arc<FileEdit>>,
}

impl Segment {
    pub fn id(&self) -> u64 {
        self.steps.first().map_or(0, |(id, _)| id.0)
    }

    pub fn began(&self) -> Timestamp {
        self.steps.first().map(|(_, time)| *time).unwrap_or_default()
    }

    pub fn ended(&self) -> Timestamp {
        self.steps.last().map(|(_, time)| *time).unwrap_or_default()
    }
}

/// A worktree and a branch. `None` is somewhere outside the repository.
type Key = Option<(Located, Option<Arc<str>>)>;

pub struct Splitter<'a, 'r> {
    pub checkouts: &'a mut Checkouts<'r>,
    /// Checkouts that hold for this transcript alone.
    pub own: &'a [(String, Checkout)],
    /// For a transcript that names no folder.
    pub filed_under: Option<Located>,
}

impl Splitter<'_, '_> {
    pub fn split(&mut self, record: &Record, segments: &mut Vec<Segment>) {
        let launch =
            record.launched_in.as_ref().and_then(|folder| self.checkouts.locate(folder, self.own));
        let launch = launch.as_ref().map(|located| &located.checkout);
        // The last work that was done, which later words are about.
        let mut focus: Option<(&Step, Key)> = None;
        for turn in record.steps.chunk_by(|_, next| !matches!(next.kind, StepKind::Prompt(_))) {
            let placed: Vec<Option<Key>> =
                turn.iter().map(|step| Some(self.key(step, step.place()?, launch))).collect();
            let work = |index: usize| {
                Some((
                    &turn[index],
                    placed[index].clone().filter(|key| is_work(&turn[index], key))?,
                ))
            };
            let first_work = (0..turn.len()).find_map(work);
            let (mut has_worked, mut served) = (false, Vec::new());
            for (index, step) in turn.iter().enumerate() {
                if let Some(done) = work(index) {
                    (focus, has_worked) = (Some(done), true);
                }
                let claims = matches!(&step.kind, StepKind::Message(wording) if !wording.statements.is_empty());
                let earlier =
                    focus.as_ref().filter(|(done, _)| has_worked || done.site == step.site);
                let about = if has_worked || claims {
                    earlier.or(first_work.as_ref())
                } else {
                    first_work.as_ref().or(earlier)
                };
                let key = placed[index].clone().or(about.map(|(_, key)| key.clone()));
                let key = key.unwrap_or_else(|| self.key(step, (&step.site.cwd, None), launch));
                served.extend(add(segments, key, step).filter(|segment| !served.contains(segment)));
                // The agent stops for every branch that it worked on in this turn.
                if matches!(step.kind, StepKind::TurnEnded) {
                    served
                        .iter()
                        .for_each(|segment| segments[*segment].steps.push((step.id, step.at.time)));
                }
            }
        }
        segments.iter_mut().for_each(|segment| segment.steps.dedup());
    }

    fn key(
        &mut self,
        step: &Step,
        (path, target): (&str, Option<Target>),
        launch: Option<&Checkout>,
    ) -> Key {
        let place = if step.site.cwd.is_empty() && !path.starts_with('/') {
            self.filed_under.clone()
        } else {
            self.checkouts.locate(path, self.own)
        }?;
        let branch = match target {
            Some(Target::Several) => return None,
            Some(Target::Branch(name)) => Some(name),
            Some(Target::PullRequest(_)) | None => self.branch(step, &place.checkout, launch),
        };
        Some((place, branch))
    }

    /// A transcript speaks for the worktree that it was started in, and the reflog for any other.
    fn branch(
        &mut self,
        step: &Step,
        checkout: &Checkout,
        launch: Option<&Checkout>,
    ) -> Option<Arc<str>> {
        let is_there = self
            .checkouts
            .locate(&step.site.cwd, self.own)
            .is_some_and(|cwd| cwd.checkout == *checkout);
        let stated = step.site.branch.as_ref().filter(|_| is_there);
        let logged = self.checkouts.checked_out(checkout, step.at.time);
        match (stated, logged) {
            (Some(stated), Some((since, name)))
                if launch != Some(checkout) || stated.as_of.is_some_and(|time| time < *since) =>
            {
                Some((**name).into())
            }
            (Some(stated), _) => Some(stated.name.clone()),
            (None, logged) => logged.map(|(_, name)| (**name).into()),
        }
    }
}

/// Notes and scratch files outside the repository do not change what the agent is working on.
fn is_work(step: &Step, key: &Key) -> bool {
    match &step.kind {
        StepKind::Edit(edit) => key.is_some() || FileKind::of(&edit.path).is_source(),
        kind => matches!(kind, StepKind::Check(_)),
    }
}

/// Returns the segment's index.
fn add(segments: &mut Vec<Segment>, key: Key, step: &Step) -> Option<usize> {
    let (place, branch) = key?;
    let known =
        segments.iter().position(|segment| segment.place == place && segment.branch == branch);
    let index = known.unwrap_or_else(|| {
        segments.push(Segment {
            place,
            branch,
            steps: Vec::new(),
            opened: Vec::new(),
            edits: Vec::new(),
        });
        segments.len() - 1
    });
    segments[index].steps.push((step.id, step.at.time));
    if let StepKind::Edit(edit) = &step.kind {
        segments[index].edits.push(edit.clone());
    }
    if let StepKind::Outbound(left) = &step.kind
        && left.kind == Departure::PullRequest
    {
        segments[index].opened.extend(place::pull_request(&left.text));
    }
    Some(index)
}
