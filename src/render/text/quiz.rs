//! A practice quiz, and the result of a code, as text.

use super::layout::section;
use crate::{
    domain::{
        change::{Change, LineKind},
        quiz::question::{Attempt, Form, Question, Quiz},
        text::clipped,
    },
    render::view::listing::{self, Listed},
};

pub fn sample(questions: &[Question], change: &Change) -> Vec<String> {
    let mut lines = vec![
        "A practice quiz. Nothing is recorded, and a real attempt asks about other things."
            .to_owned(),
    ];
    for (question, number) in questions.iter().zip(1..) {
        let title = format!("{number}. ({}) {}", question.kind.name(), question.prompt);
        let choices = question
            .options
            .iter()
            .enumerate()
            .map(|(index, option)| format!("{}  {option}", letter(index)));
        lines.extend(section(
            &title,
            if question.form == Form::Point {
                listing(question, change)
            } else {
                choices.collect()
            },
        ));
    }
    let answers = questions.iter().zip(1..).map(|(question, number)| {
        let Question { answer, location, explanation, .. } = question;
        format!("{number}. {}  {location}  {explanation}", letter(*answer))
    });
    lines.extend(section("Answers", answers));
    lines
}

fn letter(option: usize) -> char {
    char::from(b'a' + option as u8)
}

fn listing(question: &Question, change: &Change) -> Vec<String> {
    let row = |Listed { line, option, .. }: &Listed| {
        let mark = option.map_or("  ".to_owned(), |option| format!("{}▸", letter(option)));
        let number = if line.kind == LineKind::Removed {
            String::new()
        } else {
            line.new_number.to_string()
        };
        format!(
            "{mark} {number:>4} {} {}",
            line.kind.sign(),
            clipped(&line.text.replace('\t', "    "), 160)
        )
    };
    let stretches = listing::stretches(question, change);
    stretches
        .iter()
        .flat_map(|stretch| {
            [stretch.file.path.to_string()].into_iter().chain(stretch.lines.iter().map(row))
        })
        .collect()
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
        let mut rows = vec![
            question.options[question.answer].clone(),
            question.explanation.clone(),
            format!("{read} {}", question.location),
        ];
        let code = question.excerpt.iter().filter(|_| !answer.correct);
        rows.extend(code.map(|(number, text)| {
            format!(
                "{} {number:>4}  {text}",
                if *number == question.location.line { "▸" } else { " " }
            )
        }));
        lines.extend(section(&format!("{mark} {number}. {}", question.prompt), rows));
    }
    lines
}
