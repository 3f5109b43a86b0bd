//! A question before its wrong options are chosen.

use std::ops::RangeInclusive;

use super::wording;
use crate::{
    analysis::reach::File,
    domain::{
        change::HunkId,
        digest::Digest,
        location::Location,
        quiz::question::{CHOICES, Exhibit, Place, QuestionKind},
    },
};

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
    /// Its places stand for whole parts of the change, one line for each.
    pub is_among_parts: bool,
}

#[derive(Debug, Clone)]
pub enum Answers {
    Choice { right: String, wrong: Vec<String> },
    Point { right: Line, others: Vec<Line> },
}

/// A line of the diff.
#[derive(Debug, Clone)]
pub struct Line {
    pub place: Place,
    pub text: String,
    /// It goes on with the answer, or stands beside it and could be argued for.
    pub is_also_right: bool,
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
    /// It takes the first of `prompts` that has no word of the right line.
    pub fn point(
        self,
        prompts: impl IntoIterator<Item = String>,
        right: Line,
        mut places: Vec<Line>,
    ) -> Option<Draft> {
        let prompt =
            prompts.into_iter().find(|prompt| !wording::gives_away(prompt, &right.text))?;
        places.retain(|line| line.text != right.text);
        let location = right.place.at.clone();
        Some(Draft { location, ..self.draft(prompt, Answers::Point { right, others: places }) })
    }

    /// As [`Self::point`], with one line for each part that is offered.
    pub fn point_at_part(
        self,
        prompts: impl IntoIterator<Item = String>,
        right: Line,
        parts: Vec<Line>,
    ) -> Option<Draft> {
        let is_enough = parts.iter().filter(|line| line.text != right.text).count() + 1 >= CHOICES;
        Some(Draft {
            is_among_parts: true,
            ..self.point(prompts, right, parts).filter(|_| is_enough)?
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
        Draft {
            kind,
            prompt,
            answers,
            explanation,
            location,
            subject,
            exhibit,
            fact,
            is_among_parts: false,
        }
    }
}

impl Draft {
    /// How much better than by chance a reader could guess its line from its lying at their edge.
    pub fn exposure(&self) -> i32 {
        let (Answers::Point { right, others }, false) = (&self.answers, self.is_among_parts) else {
            return 0;
        };
        let (before, after): (Vec<_>, Vec<_>) =
            others.iter().partition(|line| line.place.at.line < right.place.at.line);
        [before, after].iter().map(|side| 4 - side.len().min(4) as i32).sum()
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
