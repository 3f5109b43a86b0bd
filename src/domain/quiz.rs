//! Questions about a change, and attempts at answering them.

use serde::{Deserialize, Serialize};

use super::{change::HunkId, digest::Digest, location::Location};

pub const OPTIONS: usize = 4;
pub const PASS_PERCENT: usize = 80;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum QuestionKind {
    What,
    Why,
    Risk,
}

impl QuestionKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::What => "what",
            Self::Why => "why",
            Self::Risk => "risk",
        }
    }
}

/// What stands beside a question until it is answered. It never gives the answer away.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exhibit {
    /// The question's hunk, without its requirement ids.
    Hunk,
    /// The hunk's code as it was at the base.
    Before,
    /// The hunk's code as it is now.
    After,
    /// The list of changed files.
    Files,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Question {
    pub kind: QuestionKind,
    pub prompt: String,
    pub options: [String; OPTIONS],
    pub answer: usize,
    pub explanation: String,
    pub location: Location,
    pub hunk: Option<HunkId>,
    pub exhibit: Exhibit,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quiz {
    /// The digest of the change that it asks about.
    pub content: Digest,
    pub questions: Vec<Question>,
}

impl Quiz {
    /// A question with no entry in `chosen` counts as wrong.
    pub fn grade(&self, chosen: &[usize]) -> Attempt {
        let answers: Vec<Answer> = (self.questions.iter().zip(chosen))
            .map(|(question, &choice)| Answer {
                kind: question.kind,
                prompt: question.prompt.clone(),
                at: question.location.clone(),
                correct: choice == question.answer,
            })
            .collect();
        let correct = answers.iter().filter(|answer| answer.correct).count();
        let total = self.questions.len();
        let passed = total > 0 && correct * 100 >= total * PASS_PERCENT;
        Attempt { content: self.content, correct, total, passed, answers }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    pub content: Digest,
    pub correct: usize,
    pub total: usize,
    pub passed: bool,
    pub answers: Vec<Answer>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub kind: QuestionKind,
    pub prompt: String,
    pub at: Location,
    pub correct: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_of_five_pass_and_unanswered_questions_are_wrong() {
        let question = Question {
            kind: QuestionKind::What,
            prompt: String::new(),
            options: Default::default(),
            answer: 2,
            explanation: String::new(),
            location: Location::new("a.rs", 1),
            hunk: None,
            exhibit: Exhibit::Hunk,
        };
        let quiz = Quiz { content: Digest::default(), questions: vec![question; 5] };
        assert!(quiz.grade(&[2, 2, 0, 2, 2]).passed);
        assert!(!quiz.grade(&[2, 2, 0, 1, 2]).passed);
        assert!(!quiz.grade(&[2, 2, 2]).passed);
    }
}
