//! What speaks for each requirement in one part by itself, the strongest first.

use std::collections::HashMap;

use rayon::prelude::*;

use super::{
    piece::Piece,
    tally::Tally,
    vocabulary::{Likeness, Vocabulary},
};
use crate::{
    analysis::{
        scenarios::{Binder, Case},
        trace::{
            assigned::{self, Assignment},
            declared,
            index::{Index, Mention},
        },
    },
    domain::{
        change::{Change, Commit, FileStatus},
        spec::{
            requirement::{Passage, PassageKind, RequirementId, Spec},
            trace::{Basis, PartKind},
        },
    },
};

const NAMED: f32 = 3.0;
const SCENARIO: f32 = 2.5;
const ASSIGNED: f32 = 2.8;
const DEFINED: f32 = 2.0;
const PLANNED: f32 = 1.0;
const IN_HEADING: f32 = 2.0;
/// The most that shared words can give, which they do from this likeness on.
const WORDS: f32 = 1.5;
const CLOSE: f32 = 0.35;
const FILE: f32 = 0.4;
const COMMIT: f32 = 0.5;
const TICKED: f32 = 0.4;

pub struct Evidence<'a> {
    pub spec: &'a Spec,
    pub vocabulary: Vocabulary,
    /// The tasks that this change marks as done.
    pub ticked: Vec<&'a Passage>,
    index: &'a Index<'a>,
    position: HashMap<&'a RequirementId, usize>,
    binder: Binder<'a>,
    commits: Vec<(&'a Commit, Vec<RequirementId>)>,
    assignments: &'a [Assignment],
}

impl<'a> Evidence<'a> {
    pub fn new(change: &'a Change, index: &'a Index<'a>, assignments: &'a [Assignment]) -> Self {
        let spec = index.spec;
        let position =
            spec.requirements.iter().zip(0..).map(|(found, index)| (&found.id, index)).collect();
        let is_ticked = |task: &&Passage| {
            let at = &task.location;
            let hunks = change.file(&at.file).into_iter().flat_map(|file| &file.hunks);
            task.kind == PassageKind::Task { is_done: true }
                && hunks.flat_map(|hunk| hunk.added()).any(|line| line.new_number == at.line)
        };
        Self {
            spec,
            vocabulary: Vocabulary::of(spec, &position),
            ticked: spec.passages.iter().filter(is_ticked).collect(),
            index,
            position,
            binder: Binder::of(spec),
            commits: declared::commits(&change.commits, spec),
            assignments,
        }
    }

    pub fn places<'i>(&self, ids: impl IntoIterator<Item = &'i RequirementId>) -> Vec<usize> {
        let mut places: Vec<_> =
            ids.into_iter().filter_map(|id| self.position.get(id).copied()).collect();
        places.sort_unstable();
        places.dedup();
        places
    }

    pub fn of_each(&self, pieces: &[Piece]) -> Vec<Tally> {
        let words: Vec<_> = pieces.iter().map(|piece| &piece.words).collect();
        let likenesses = self.vocabulary.likenesses(&words);
        pieces
            .par_iter()
            .zip(likenesses)
            .map(|(piece, likeness)| self.of(piece, likeness))
            .collect()
    }

    fn of(&self, piece: &Piece, likeness: Vec<Likeness>) -> Tally {
        let mut tally = Tally::default();
        self.by_ids(piece, &mut tally);
        self.by_assignment(piece, &mut tally);
        self.by_name(piece, &mut tally);
        for (requirement, likeness) in
            likeness.into_iter().enumerate().filter(|(_, likeness)| likeness.score > 0.0)
        {
            let weight = WORDS * (likeness.score / CLOSE).min(1.0 + likeness.score);
            tally.add(requirement, weight, Basis::Inferred, || {
                format!("shares its words: {}", likeness.telling_words())
            });
        }
        self.by_place(piece, &mut tally);
        tally
    }

    fn by_ids(&self, piece: &Piece, tally: &mut Tally) {
        let mut name = |places: Vec<usize>, weight: f32, basis, reason: String| {
            for &place in &places {
                tally
                    .add(place, weight / (places.len() as f32).sqrt(), basis, || reason.clone())
                    .is_named = true;
            }
        };
        let mut ids = assigned::named_in(&piece.said, self.spec);
        if piece.part.kind == PartKind::Test {
            let suite =
                piece.definition.as_ref().map(|test| test.owner.clone()).unwrap_or_default();
            let (scenarios, carried) = self.binder.bind(&Case {
                name: piece.name().to_owned(),
                suite,
                labels: piece.said.clone(),
                ..Case::default()
            });
            ids.extend(carried);
            if let Some(first) = scenarios.first() {
                let served =
                    self.places(scenarios.iter().flat_map(|scenario| &scenario.requirements));
                name(
                    served,
                    SCENARIO,
                    Basis::Tested,
                    format!("tests the scenario “{}”", first.name),
                );
            }
        }
        name(
            self.places(&ids),
            NAMED,
            Basis::Declared,
            format!("a comment or a name at {} gives the id", piece.location()),
        );
        let in_heading = self.places(&assigned::named_in(&piece.heading, self.spec));
        tally.share(&in_heading, IN_HEADING, Basis::Declared, || {
            "the comment on its suite or section gives the id".to_owned()
        });
    }

    fn by_assignment(&self, piece: &Piece, tally: &mut Tally) {
        let written = piece.lines().count().max(1) as f32;
        for Assignment { lines, requirements, source, .. } in
            self.assignments.iter().filter(|one| one.file == piece.file.path)
        {
            let share = piece.lines().filter(|line| lines.contains(&line.new_number)).count()
                as f32
                / written;
            if share > 0.0 {
                tally.share(
                    &self.places(requirements),
                    ASSIGNED * share.sqrt(),
                    Basis::Assigned,
                    || format!("was written for {source}"),
                );
            }
        }
    }

    /// A name that is only used says nothing, and an old function is only a place. A requirement's
    /// own word counts for more than a plan's.
    fn by_name(&self, piece: &Piece, tally: &mut Tally) {
        let name = piece.name();
        let mut mentions = self.index.mentions_of_symbol(name);
        mentions.retain(|mention| {
            !mention.requirements.is_empty() && piece.part.kind == PartKind::Code
        });
        let is_own = |mention: &Mention| {
            self.spec.requirements.iter().any(|one| one.location == *mention.location)
        };
        let is_required = mentions.iter().any(is_own);
        mentions.retain(|mention| !is_required || is_own(mention));
        let Some(Mention { location, .. }) = mentions.first() else { return };
        let weight = match (piece.is_new, is_required) {
            (true, true) => DEFINED,
            (true, false) | (false, true) => PLANNED,
            (false, false) => FILE,
        };
        let places = self.places(mentions.iter().flat_map(|mention| mention.requirements));
        let verb = if piece.is_new { "defines" } else { "changes" };
        let reason =
            || format!("{verb} {name}, which {}:{} names", location.file_name(), location.line);
        tally.share(&places, weight / (places.len() as f32).sqrt(), Basis::Planned, reason);
    }

    /// What is said of its whole file, or of the whole change.
    fn by_place(&self, piece: &Piece, tally: &mut Tally) {
        let path = &piece.file.path;
        let mentions = self.index.mentions_of_file(path);
        if let Some(Mention { name, location, .. }) =
            mentions.iter().find(|mention| !mention.requirements.is_empty())
        {
            let places = self.places(mentions.iter().flat_map(|mention| mention.requirements));
            let weight = if piece.file.status == FileStatus::Added { PLANNED } else { FILE };
            tally.share(&places, weight, Basis::Planned, || {
                format!("{}:{} names {name}", location.file_name(), location.line)
            });
        }
        let own: Vec<_> =
            self.commits.iter().filter(|(commit, _)| commit.files.contains(path)).collect();
        for place in self.places(own.iter().flat_map(|(_, ids)| ids)) {
            let id = &self.spec.requirements[place].id;
            let Some((commit, ids)) =
                own.iter().filter(|(_, ids)| ids.contains(id)).min_by_key(|(_, ids)| ids.len())
            else {
                continue;
            };
            tally.add(place, COMMIT / (ids.len() as f32).sqrt(), Basis::Declared, || {
                format!("commit {:.7}, which changed this file, names it", commit.id)
            });
        }
        for place in self.places(self.ticked.iter().flat_map(|task| &task.requirements)) {
            if tally.get(place).is_some() {
                tally.add(place, 0.0, Basis::Planned, String::new).score += TICKED;
            }
        }
    }
}
