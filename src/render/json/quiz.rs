//! A practice quiz, and the result of a code.

use serde::Serialize;

use crate::domain::{
    location::Location,
    quiz::question::{Attempt, Form, Question, QuestionKind, Quiz},
};

#[derive(Serialize)]
struct Asked<'a> {
    kind: QuestionKind,
    form: Form,
    prompt: &'a str,
    explanation: &'a str,
    #[serde(flatten)]
    location: &'a Location,
    #[serde(flatten)]
    answer: Answer<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer<'a> {
    Revealed { options: &'a [String], answer: usize, also_right: &'a [usize] },
    Given { correct: bool },
}

fn asked<'a>(question: &'a Question, answer: Answer<'a>) -> Asked<'a> {
    let Question { kind, form, prompt, explanation, location, .. } = question;
    Asked { kind: *kind, form: *form, prompt, explanation, location, answer }
}

#[derive(Serialize)]
struct Sample<'a> {
    seed: u64,
    questions: Vec<Asked<'a>>,
    too_small: Option<&'a str>,
}

/// `too_small` says why there are no questions.
pub fn sample<'a>(
    questions: &'a [Question],
    seed: u64,
    too_small: Option<&'a str>,
) -> impl Serialize {
    let questions = questions.iter().map(|one| {
        asked(
            one,
            Answer::Revealed {
                options: &one.options,
                answer: one.answer,
                also_right: &one.also_right,
            },
        )
    });
    Sample { seed, questions: questions.collect(), too_small }
}

#[derive(Serialize)]
struct Score<'a> {
    passed: bool,
    correct: usize,
    total: usize,
    current: bool,
    answers: Vec<Asked<'a>>,
}

pub fn result(quiz: &Quiz, attempt: &Attempt, current: bool) -> impl Serialize {
    let given = attempt.answers.iter().map(|answer| Answer::Given { correct: answer.correct });
    let answers =
        quiz.questions.iter().zip(given).map(|(one, answer)| asked(one, answer)).collect();
    let &Attempt { passed, correct, total, .. } = attempt;
    Score { passed, correct, total, current, answers }
}
