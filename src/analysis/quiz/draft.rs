//! A question before its wrong options are chosen.

use std::{collections::BTreeMap, ops::RangeInclusive};

use super::wording;
use crate::{
    analysis::reach::File,
    domain::{
        change::HunkId,
        digest::Digest,
        location::Location,
        quiz::question::{Exhibit, Place, QuestionKind},
    },
};

/// With fewer places than this beside the right one, a guess would be too good.
const FEWEST_WRONG_LINES: usize = 3;
const ENOUGH_WRONG_LINES: usize = 5;

#[derive(Debug, Clone)]
pub struct Draft {
    pub kind: QuestionKind,
    pub prompt: String,
    pub answers: Answers,
    /// What follows from the right answer.
    pub explanation: String,
    pub location: Location,
    pub subject: Subject,
    pub exhibit: Exhibit,
    /// Shared by questions of which one would give the other away.
    pub fact: Digest,
}

#[derive(Debug, Clone)]
pub enum Answers {
    Choice { right: String, wrong: Vec<String> },
    Point { right: Line, wrong: Vec<Line> },
}

/// A line of the diff.
#[derive(Debug, Clone)]
pub struct Line {
    pub place: Place,
    pub text: String,
}

/// The changed code that a question is about.
#[derive(Debug, Clone)]
pub struct Subject {
    pub at: Location,
    pub lines: RangeInclusive<u32>,
    pub hunk: Option<HunkId>,
    /// The function or the file, so that a quiz can spread over several.
    pub name: String,
    pub weight: i32,
}

/// What is asked about, before the form is chosen.
pub struct Topic {
    kind: QuestionKind,
    subject: Subject,
    fact: Digest,
    explanation: String,
}

impl Subject {
    /// `fact` is what the question turns on, within this subject.
    pub fn topic(self, kind: QuestionKind, fact: &str, explanation: String) -> Topic {
        Topic { kind, fact: Digest::of_parts([&self.name, fact]), subject: self, explanation }
    }
}

impl Topic {
    /// It takes the first of `prompts` that has no word of the right line. `wrong` are the other
    /// places, those most like the right one first; a later list is used only if it is needed.
    pub fn point<const N: usize>(
        self,
        prompts: impl IntoIterator<Item = String>,
        right: Line,
        wrong: [Vec<Line>; N],
    ) -> Option<Draft> {
        let prompt =
            prompts.into_iter().find(|prompt| !wording::gives_away(prompt, &right.text))?;
        let (mut all, mut places) = (BTreeMap::new(), Vec::new());
        for lines in wrong {
            if places.len() < ENOUGH_WRONG_LINES {
                let others = lines
                    .into_iter()
                    .filter(|line| line.text != right.text && line.place != right.place);
                all.extend(
                    others.map(|line| ((line.place.at.file.clone(), line.place.at.line), line)),
                );
                places = spaced(&right, all.values());
            }
        }
        let location = right.place.at.clone();
        let is_enough = places.len() >= FEWEST_WRONG_LINES;
        is_enough.then(|| Draft {
            location,
            ..self.draft(prompt, Answers::Point { right, wrong: places })
        })
    }

    /// `None` with fewer than `fewest` options that can be told apart.
    pub fn choice(
        self,
        prompt: String,
        right: &str,
        wrong: impl IntoIterator<Item: AsRef<str>>,
        fewest: usize,
    ) -> Option<Draft> {
        let mut others: Vec<String> = Vec::new();
        for option in wrong {
            let plain = wording::plain(option.as_ref());
            if plain != wording::plain(right)
                && others.iter().all(|known| wording::plain(known) != plain)
            {
                others.push(option.as_ref().to_owned());
            }
        }
        (others.len() + 1 >= fewest)
            .then(|| self.draft(prompt, Answers::Choice { right: right.to_owned(), wrong: others }))
    }

    fn draft(self, prompt: String, answers: Answers) -> Draft {
        let Self { kind, subject, fact, explanation } = self;
        let (location, exhibit) = (subject.at.clone(), Exhibit::Hunk);
        Draft { kind, prompt, answers, explanation, location, subject, exhibit, fact }
    }
}

/// The lines around the right one are seldom plainly wrong, so it stands apart. Unless the others
/// stand as far from each other, the numbers alone would give it away.
fn spaced<'a>(right: &Line, wrong: impl Iterator<Item = &'a Line>) -> Vec<Line> {
    let at = &right.place.at;
    let (mut near, mut kept): (Vec<_>, Vec<_>) =
        wrong.partition(|line| line.place.at.file == at.file);
    near.sort_by_key(|line| line.place.at.line.abs_diff(at.line));
    let gap = near.first().map_or(0, |line| line.place.at.line.abs_diff(at.line));
    let mut last = [at.line; 2];
    for line in near {
        let number = line.place.at.line;
        let last = &mut last[usize::from(number > at.line)];
        if number.abs_diff(*last) * 5 >= gap * 4 {
            *last = number;
            kept.push(line);
        }
    }
    kept.into_iter().cloned().collect()
}

impl Draft {
    /// Whether the right line can only be the first place, or only the last.
    pub fn is_at_an_end(&self) -> bool {
        let Answers::Point { right, wrong } = &self.answers else { return false };
        let before = wrong.iter().filter(|line| line.place.at.line < right.place.at.line).count();
        before == 0 || before == wrong.len()
    }

    /// For one whose answer stands outside its subject.
    #[must_use]
    pub fn located(self, file: &File, line: u32) -> Self {
        Self { location: file.path.at(line), ..self }
    }

    #[must_use]
    pub fn beside(self, exhibit: Exhibit) -> Self {
        Self { exhibit, ..self }
    }

    pub fn is_choice(&self) -> bool {
        matches!(self.answers, Answers::Choice { .. })
    }
}
