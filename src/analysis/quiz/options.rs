//! Picks and orders the options, so that neither place, length nor wording points to the answer.

use std::collections::HashSet;

use fastrand::Rng;

use super::draft::{Answers, Draft, Line};
use crate::{
    domain::quiz::question::{CHOICES, Form, PLACES, Question},
    syntax::words::stems,
};

const TRIES: usize = 24;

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
    let mut arrange = |_| {
        let (form, (options, answer), lines) = match &draft.answers {
            Answers::Choice { right, wrong } => {
                (Form::Choice, choices(right, wrong, rng), Vec::new())
            }
            Answers::Point { right, others } => {
                let (lines, answer) = offered(right, others, rng);
                (
                    Form::Point,
                    (lines.iter().map(|line| line.place.at.to_string()).collect(), answer),
                    lines,
                )
            }
        };
        Question {
            kind: draft.kind,
            form,
            prompt: draft.prompt.clone(),
            options,
            places: lines.iter().map(|line| line.place.clone()).collect(),
            answer,
            also_right: (0..lines.len()).filter(|index| lines[*index].is_also_right).collect(),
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
    (0..TRIES).map(&mut arrange).find(|question| guesses.after(question).best() <= allowed)
}

/// With the place of the right one.
fn choices(right: &str, wrong: &[String], rng: &mut Rng) -> (Vec<String>, usize) {
    let mut options = rng.choose_multiple(wrong.iter().cloned(), CHOICES - 1);
    rng.shuffle(&mut options);
    let answer = rng.usize(..=options.len());
    options.insert(answer, right.to_owned());
    (options, answer)
}

/// How many come before the right one is drawn by lot.
fn offered<'a>(right: &'a Line, others: &'a [Line], rng: &mut Rng) -> (Vec<&'a Line>, usize) {
    let mut all: Vec<_> = others.iter().chain([right]).collect();
    all.sort_by_key(|line| (&line.place.at.file, line.place.at.line));
    let own = all.iter().take_while(|line| line.place != right.place).count();
    let count = all.len().min(PLACES);
    let first = rng.usize((own + 1).saturating_sub(count)..=own.min(all.len() - count));
    (all[first..first + count].to_vec(), own - first)
}
