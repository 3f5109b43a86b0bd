//! A practice quiz, and the result of a code, as text and JSON.

use serde::Serialize;
use serde_json::{Value, json};

use super::{json::document, text};
use crate::domain::quiz::{Attempt, Question, Quiz};

fn letter(option: usize) -> char {
    char::from(b'a' + option as u8)
}

pub fn sample(questions: &[Question]) -> Vec<String> {
    let mut lines = vec![
        "A practice quiz. Nothing is recorded, and a real attempt asks about other things."
            .to_owned(),
    ];
    for (question, number) in questions.iter().zip(1..) {
        let options = question
            .options
            .iter()
            .enumerate()
            .map(|(index, option)| format!("{}  {option}", letter(index)));
        lines.extend(text::section(
            &format!("{number}. ({}) {}", question.kind.name(), question.prompt),
            options.collect(),
        ));
    }
    let answers = questions.iter().zip(1..).map(|(question, number)| {
        format!(
            "{number}. {}  {}  {}",
            letter(question.answer),
            question.location,
            question.explanation
        )
    });
    lines.extend(text::section("Answers", answers.collect()));
    lines
}

/// `too_small` says why there are no questions.
pub fn sample_json(questions: &[Question], seed: u64, too_small: Option<&str>) -> impl Serialize {
    let question =
        |Question { kind, prompt, options, answer, explanation, location, .. }: &Question| json!({ "kind": kind, "prompt": prompt, "options": options, "answer": answer, "explanation": explanation, "file": location.file, "line": location.line });
    document(
        json!({ "seed": seed, "questions": questions.iter().map(question).collect::<Value>(), "too_small": too_small }),
    )
}

pub fn score(attempt: &Attempt) -> String {
    format!(
        "{}: {} of {} right",
        if attempt.passed { "✔ Passed" } else { "✖ Not passed" },
        attempt.correct,
        attempt.total
    )
}

pub const MOVED_ON: &str =
    "The change has moved on since these questions were set. The result holds for it as it was.";

pub fn result(quiz: &Quiz, attempt: &Attempt, is_current: bool) -> Vec<String> {
    let mut lines = vec![score(attempt)];
    lines.extend((!is_current).then(|| MOVED_ON.to_owned()));
    for ((question, answer), number) in quiz.questions.iter().zip(&attempt.answers).zip(1..) {
        let (mark, read) = if answer.correct { ("✔", "See") } else { ("✖", "Read") };
        let told = vec![
            question.options[question.answer].clone(),
            question.explanation.clone(),
            format!("{read} {}", question.location),
        ];
        lines.extend(text::section(&format!("{mark} {number}. {}", question.prompt), told));
    }
    lines
}

pub fn result_json(quiz: &Quiz, attempt: &Attempt, is_current: bool) -> impl Serialize {
    let answers = quiz.questions.iter().zip(&attempt.answers).map(|(question, answer)| {
        let Question { kind, prompt, explanation, location, .. } = question;
        json!({ "kind": kind, "prompt": prompt, "correct": answer.correct, "explanation": explanation, "file": location.file, "line": location.line })
    });
    let Attempt { passed, correct, total, .. } = attempt;
    document(
        json!({ "passed": passed, "correct": correct, "total": total, "current": is_current, "answers": answers.collect::<Value>() }),
    )
}
