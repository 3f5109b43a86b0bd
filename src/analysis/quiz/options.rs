//! Picks and orders the options, so that neither place, length nor wording points to the answer.

use std::collections::HashSet;

use fastrand::Rng;

use super::draft::{Answers, Draft, Line};
use crate::{
    domain::quiz::question::{CHOICES, Form, PLACES, Place, Question},
    syntax::words::stems,
};

const TRIES: usize = 24;
/// The places come from among so many neighbours of the right one, so that they can be read together.
const NEIGHBOURS: usize = 9;

/// The ways to pick an option without reading the code: each place, the last, the longest, the
/// shortest, the most words in common with the question, and the most with the other options.
const HABITS: usize = PLACES + 5;

/// How many questions each habit has got right so far.
#[derive(Debug, Clone, Copy, Default)]
pub struct Guesses([usize; HABITS]);

impl Guesses {
    #[must_use]
    pub fn after(mut self, Question { prompt, options, answer, .. }: &Question) -> Self {
        let words = |text: &str| stems(text).into_keys().collect::<HashSet<_>>();
        let shared = |one: &str, other: &str| words(one).intersection(&words(other)).count() as i64;
        let first_best = |score: &dyn Fn(&String) -> i64| {
            (0..options.len()).min_by_key(|index| -score(&options[*index])).unwrap_or(0)
        };
        let picks = (0..PLACES).chain([
            options.len().saturating_sub(1),
            first_best(&|option| option.len() as i64),
            first_best(&|option| -(option.len() as i64)),
            first_best(&|option| shared(prompt, option)),
            first_best(&|option| {
                options
                    .iter()
                    .filter(|other| *other != option)
                    .map(|other| shared(other, option))
                    .sum()
            }),
        ]);
        self.0
            .iter_mut()
            .zip(picks)
            .for_each(|(right, pick)| *right += usize::from(pick == *answer));
        self
    }

    pub fn best(self) -> usize {
        self.0.into_iter().max().unwrap_or(0)
    }
}

/// `None` if every arrangement would let some habit get more than `allowed` right.
pub fn finish(draft: &Draft, guesses: Guesses, allowed: usize, rng: &mut Rng) -> Option<Question> {
    let may_stand_out = rng.usize(..PLACES) == 0;
    let mut arrange = |_| {
        let (form, (options, answer), places) = match &draft.answers {
            Answers::Choice { right, wrong } => {
                (Form::Choice, choices(right, wrong, rng), Vec::new())
            }
            Answers::Point { right, wrong } => {
                let (places, answer) = places(right, wrong, rng);
                (
                    Form::Point,
                    (places.iter().map(|place| place.at.to_string()).collect(), answer),
                    places,
                )
            }
        };
        Question {
            kind: draft.kind,
            form,
            prompt: draft.prompt.clone(),
            options,
            places,
            answer,
            explanation: draft.explanation.clone(),
            location: draft.location.clone(),
            excerpt: Vec::new(),
            changed: draft.subject.at.clone(),
            hunk: draft.subject.hunk,
            exhibit: draft.exhibit,
            fact: draft.fact,
            is_judged: false,
        }
    };
    let fair =
        (0..TRIES).map(&mut arrange).filter(|question| guesses.after(question).best() <= allowed);
    let mut first = None;
    for question in fair {
        if question.form == Form::Choice || stands_out(&question) == may_stand_out {
            return Some(question);
        }
        first.get_or_insert(question);
    }
    first
}

/// Whether no place is further from its nearest neighbour than the right one.
fn stands_out(Question { places, answer, .. }: &Question) -> bool {
    let gap = |one: &Place| {
        places
            .iter()
            .filter(|other| *other != one)
            .map(|other| other.at.line.abs_diff(one.at.line))
            .min()
    };
    places.iter().all(|place| gap(place) <= gap(&places[*answer]))
}

/// With the place of the right one.
fn choices(right: &str, wrong: &[String], rng: &mut Rng) -> (Vec<String>, usize) {
    let mut options = rng.choose_multiple(wrong.iter().cloned(), CHOICES - 1);
    rng.shuffle(&mut options);
    let answer = rng.usize(..=options.len());
    options.insert(answer, right.to_owned());
    (options, answer)
}

/// They stand in the order of the diff, so it is the number before the right one that is drawn by lot.
fn places(right: &Line, wrong: &[Line], rng: &mut Rng) -> (Vec<Place>, usize) {
    let order = |place: &&Place| (place.at.file.clone(), place.at.line);
    let mut all: Vec<_> = wrong.iter().map(|line| &line.place).collect();
    all.sort_by_key(order);
    let (before, after) =
        all.split_at(all.partition_point(|place| order(place) < order(&&right.place)));
    let count = all.len().min(PLACES - 1);
    let answer = rng.usize(count.saturating_sub(after.len())..=count.min(before.len()));
    // As many neighbours for each place on either side, or the right one would stand in a crowd.
    let mut some = |near: &mut dyn Iterator<Item = &&Place>, count: usize| -> Vec<Place> {
        rng.choose_multiple(
            near.take(count * NEIGHBOURS / (PLACES - 1)).map(|place| (*place).clone()),
            count,
        )
    };
    let mut places = [
        some(&mut before.iter().rev(), answer),
        some(&mut after.iter(), count - answer),
        vec![right.place.clone()],
    ]
    .concat();
    places.sort_by_key(|place| order(&place));
    (places, answer)
}
