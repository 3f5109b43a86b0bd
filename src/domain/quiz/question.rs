//! Questions about a change, and attempts at answering them. Both are stored: see `docs/state.md`.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::domain::{
    change::HunkId, digest::Digest, journal::review_mark::ReviewMark, location::Location,
};

/// The most options of a choice, and of a question that points.
pub const CHOICES: usize = 4;
pub const PLACES: usize = 16;
pub const PASS_PERCENT: usize = 80;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum QuestionKind {
    What,
    Why,
    Paths,
    Risk,
}

impl QuestionKind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    #[default]
    Choice,
    /// The reader picks a line of the diff.
    Point,
}

/// A line that may be picked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    #[serde(flatten)]
    pub at: Location,
    pub hunk: HunkId,
}

/// What stands beside a choice until it is answered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Exhibit {
    /// The question's hunk, without its requirement ids.
    Hunk,
    /// The list of changed files. Older quizzes have one side of the hunk in its place.
    #[serde(alias = "before", alias = "after")]
    Files,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub kind: QuestionKind,
    #[serde(default)]
    pub form: Form,
    pub prompt: String,
    /// For one that points, its places as `file:line`.
    pub options: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<Place>,
    pub answer: usize,
    /// Lines beside the answer that count as well, such as the rest of its statement.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_right: Vec<usize>,
    pub explanation: String,
    /// Where the answer stands, which may be outside the diff.
    #[serde(flatten)]
    pub location: Location,
    /// The lines around `location`, with their numbers.
    pub excerpt: Vec<(u32, String)>,
    /// The changed code that it is about.
    pub changed: Location,
    pub hunk: Option<HunkId>,
    pub exhibit: Exhibit,
    /// Shared by questions of which one would give the other away.
    pub fact: Digest,
    /// Whether a model wrote it.
    pub is_judged: bool,
}

impl Question {
    pub fn accepts(&self, choice: usize) -> bool {
        choice == self.answer || self.also_right.contains(&choice)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quiz {
    /// Random, so that it says nothing of the answers.
    pub id: String,
    /// The digest of the change that it asks about.
    pub content: Digest,
    /// The work as it then stood, from which a further change is told.
    pub look: Option<ReviewMark>,
    /// Whether it asks only about what changed since a pass.
    pub is_follow_up: bool,
    pub questions: Vec<Question>,
    /// To take the place of questions that are flagged as faulty.
    pub spares: Vec<Question>,
}

impl Quiz {
    /// A question with no entry in `chosen` counts as wrong.
    pub fn grade(&self, chosen: &[usize]) -> Attempt {
        let answers: Vec<Answer> = (self.questions.iter().zip(chosen))
            .map(|(question, &choice)| Answer {
                kind: question.kind,
                prompt: question.prompt.clone(),
                at: question.location.clone(),
                correct: question.accepts(choice),
                fact: Some(question.fact),
            })
            .collect();
        let correct = answers.iter().filter(|answer| answer.correct).count();
        let total = self.questions.len();
        let passed = total > 0 && correct * 100 >= total * PASS_PERCENT;
        let (quiz, look) = (Some(self.id.clone()), self.look.clone());
        Attempt { content: self.content, correct, total, passed, answers, quiz, look }
    }

    /// Puts a spare in a question's place, of the same kind if there is one.
    pub fn replace(&mut self, position: usize) -> bool {
        let Some(faulty) = self.questions.get_mut(position).filter(|_| !self.spares.is_empty())
        else {
            return false;
        };
        let alike = self.spares.iter().position(|spare| spare.kind == faulty.kind);
        *faulty = self.spares.remove(alike.unwrap_or(0));
        true
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    pub content: Digest,
    pub correct: usize,
    pub total: usize,
    pub passed: bool,
    pub answers: Vec<Answer>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quiz: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub look: Option<ReviewMark>,
}

impl Attempt {
    /// "4 of 5 right"
    pub fn score(&self) -> String {
        format!("{} of {} right", self.correct, self.total)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub kind: QuestionKind,
    pub prompt: String,
    pub at: Location,
    pub correct: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fact: Option<Digest>,
}

/// A person's word that a question is faulty.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flag {
    pub quiz: String,
    pub prompt: String,
    pub at: Location,
    pub fact: Digest,
    /// Whether its answer had been shown.
    pub was_answered: bool,
}
