//! The steps of several transcripts in one order, so that a run in one can speak to a claim in
//! another.

use std::{collections::HashSet, sync::Arc};

use jiff::Timestamp;

use super::{
    FileEdit, Record, Step, StepKind,
    outbound::{Departure, Outbound},
    runs::CheckRun,
};
use crate::domain::{
    agent::transcript::{EventId, Moment},
    checks::report::Subject,
    location::Location,
};

/// How many steps back a claim is held against. It is several nights' worth, and keeps the cost of
/// a very long record from growing with its square.
const HORIZON: usize = 5_000;

/// A step, and the transcript that it stands in.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub record: &'a Record,
    pub step: &'a Step,
}

impl Placed<'_> {
    pub fn location(&self) -> Location {
        Location::new(self.record.file.clone(), self.step.at.line)
    }
}

#[derive(Clone, Copy)]
pub struct PlacedRun<'a> {
    pub place: Placed<'a>,
    pub run: &'a CheckRun,
}

#[derive(Clone, Copy)]
pub struct PlacedEdit<'a> {
    pub place: Placed<'a>,
    pub edit: &'a FileEdit,
}

pub struct Timeline<'a>(Vec<Placed<'a>>);

impl<'a> Timeline<'a> {
    /// A step that recurs in a second file, as after resuming, is taken once.
    pub fn merge(records: impl IntoIterator<Item = &'a Record>) -> Self {
        let mut seen = HashSet::new();
        let steps =
            |record: &'a Record| record.steps.iter().map(move |step| Placed { record, step });
        let mut placed: Vec<_> = records.into_iter().flat_map(steps).collect();
        placed.retain(|placed| seen.insert(placed.step.id));
        placed.sort_by_key(|placed| placed.step.at.time);
        Self(placed)
    }

    /// The steps of one change, out of sessions that may have served several.
    #[must_use]
    pub fn only(mut self, steps: &HashSet<EventId>) -> Self {
        self.0.retain(|placed| steps.contains(&placed.step.id));
        self
    }

    pub fn all(&self) -> Stretch<'a, '_> {
        Stretch(&self.0)
    }

    /// Each step, with what came before it, up to the horizon, and all that came after.
    pub fn walk(&self) -> impl Iterator<Item = (Stretch<'a, '_>, Placed<'a>, Stretch<'a, '_>)> {
        let around = |(index, placed): (usize, &Placed<'a>)| {
            (
                Stretch(&self.0[index.saturating_sub(HORIZON)..index]),
                *placed,
                Stretch(&self.0[index + 1..]),
            )
        };
        self.0.iter().enumerate().map(around)
    }
}

/// Consecutive steps of a timeline.
#[derive(Clone, Copy)]
pub struct Stretch<'a, 't>(&'t [Placed<'a>]);

impl<'a, 't> Stretch<'a, 't> {
    pub fn steps(self) -> impl DoubleEndedIterator<Item = Placed<'a>> + 't {
        self.0.iter().copied()
    }

    /// What came later than `moment`. Lines of different files are not comparable, so steps of
    /// the very same instant count only by their line.
    pub fn after(self, moment: Moment) -> Self {
        let start = self.0.partition_point(|placed| placed.step.at.time < moment.time);
        let tied = self.0[start..].iter().take_while(|placed| placed.step.at <= moment).count();
        Self(&self.0[start + tied..])
    }

    /// What came no later than `moment`.
    pub fn until(self, moment: Moment) -> Self {
        Self(&self.0[..self.0.len() - self.after(moment).0.len()])
    }

    /// The runs of one check, oldest first, each as it was last reported.
    pub fn runs(self, subject: Subject) -> Vec<PlacedRun<'a>> {
        let mut reported = HashSet::new();
        let newest_first = self.steps().rev().filter_map(|place| match &place.step.kind {
            StepKind::Check(run) if run.subject == subject => Some(PlacedRun { place, run }),
            _ => None,
        });
        let mut runs: Vec<_> =
            newest_first.filter(|placed| reported.insert(placed.run.id)).collect();
        runs.reverse();
        runs.sort_by_key(|placed| placed.run.started.time);
        runs
    }

    /// What left the machine, oldest first, each as it was last reported. Of CI results that
    /// follow one another, the last is enough.
    pub fn outbound(self) -> Vec<(Timestamp, Arc<Outbound>)> {
        let mut reported = HashSet::new();
        let newest_first = self.steps().rev().filter_map(|placed| match &placed.step.kind {
            StepKind::Outbound(outbound) if reported.insert(outbound.id) => {
                Some((placed.step.at.time, outbound.clone()))
            }
            _ => None,
        });
        let mut all: Vec<_> = newest_first.collect();
        all.dedup_by(|(_, earlier), (_, later)| {
            [earlier.kind, later.kind] == [Departure::CiResult; 2]
        });
        all.reverse();
        all
    }

    pub fn prompts(self) -> usize {
        self.steps().filter(|placed| matches!(placed.step.kind, StepKind::Prompt(_))).count()
    }

    pub fn edits(self) -> impl DoubleEndedIterator<Item = PlacedEdit<'a>> + 't {
        self.steps().filter_map(|place| match &place.step.kind {
            StepKind::Edit(edit) => Some(PlacedEdit { place, edit }),
            _ => None,
        })
    }
}
