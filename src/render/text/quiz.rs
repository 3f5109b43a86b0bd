//! A practice quiz, and the result of a code, as text.

use super::layout::section;
use crate::domain::quiz::question::{Attempt, Question, Quiz};

pub fn sample(questions: &[Question]) -> Vec<String> {
    let mut lines = vec![
        "A practice quiz. Nothing is recorded, and a real attempt asks about other things."
            .to_owned(),
    ];
    for (question, number) in questions.iter().zip(1..) {
        let options = question.options.iter().zip('a'..);
        let title = format!("{number}. ({}) {}", question.kind.name(), question.prompt);
        lines
            .extend(section(&title, options.map(|(option, letter)| format!("{letter}  {option}"))));
    }
    let answers = questions.iter().zip(1..).map(|(question, number)| {
        let Question { answer, location, explanation, .. } = question;
        let letter = char::from(b'a' + *answer as u8);
        format!("{number}. {letter}  {location}  {explanation}")
    });
    lines.extend(section("Answers", answers));
    lines
}

pub fn score(attempt: &Attempt) -> String {
    format!("{}: {}", if attempt.passed { "✔ Passed" } else { "✖ Failed" }, attempt.score())
}

pub const MOVED_ON: &str =
    "The change has moved on since these questions were set. The result holds for it as it was.";

pub fn result(quiz: &Quiz, attempt: &Attempt, is_current: bool) -> Vec<String> {
    let mut lines = vec![score(attempt)];
    lines.extend((!is_current).then(|| MOVED_ON.to_owned()));
    for ((question, answer), number) in quiz.questions.iter().zip(&attempt.answers).zip(1..) {
        let (mark, read) = if answer.correct { ("✔", "See") } else { ("✖", "Read") };
        let rows = vec![
            question.options[question.answer].clone(),
            question.explanation.clone(),
            format!("{read} {}", question.location),
        ];
        lines.extend(section(&format!("{mark} {number}. {}", question.prompt), rows));
    }
    lines
}
