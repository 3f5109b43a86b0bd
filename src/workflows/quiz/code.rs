//! Grades the code that a report's page made, once.

use jiff::Timestamp;

use crate::{
    domain::{
        error::{Error, Result},
        journal::entry::{Act, Via},
        quiz::{
            code::QuizCode,
            question::{Attempt, Quiz},
        },
    },
    review::{history::History, snapshot::Snapshot},
    system::{
        command::Cancel,
        state::{IssuedQuiz, Work},
    },
    workflows::record,
};

const AGAIN: &str = "write a new report with `dawnwatch report`, and take its quiz";

pub fn grade(
    snapshot: &Snapshot,
    typed: &str,
    via: Via,
    now: Timestamp,
) -> Result<(Quiz, Attempt)> {
    record::require_person(&snapshot.worktree)?;
    let QuizCode { quiz: id, chosen } = typed.parse().map_err(|why| {
        Error::usage(
            format!("`{typed}` is not a quiz code: {why}"),
            "copy it from the page again; the attempt is not used up",
        )
    })?;
    let state = &snapshot.worktree.state;
    let issued = state.quizzes().into_iter().find(|known| {
        known.is_page && known.quiz.id == id && known.quiz.questions.len() == chosen.len()
    });
    let issued = issued.ok_or_else(|| {
        Error::usage(
            format!("no report of this repository has the quiz {id}"),
            "run this where the report was written, with the same state folder",
        )
    })?;
    // The journal is read under the lock, so that of two callers only one is graded.
    let _turn = state.store(state.folder()).lock(Work::GradingQuiz, &Cancel::default())?;
    check_open(&issued, &History::of(state.journal().read()))?;
    let attempt = issued.quiz.grade(&chosen);
    record::append(snapshot, vec![Act::Quiz(attempt.clone())], via, now)?;
    Ok((issued.quiz, attempt))
}

pub(super) fn check_open(
    IssuedQuiz { time, quiz, .. }: &IssuedQuiz,
    history: &History,
) -> Result<()> {
    for (entry, attempt) in history.attempts() {
        if attempt.quiz.as_ref() == Some(&quiz.id) {
            let message = format!(
                "the quiz {} was graded already: {} of {} right",
                quiz.id, attempt.correct, attempt.total
            );
            return Err(Error::usage(message, AGAIN));
        }
        let is_shown = |fact| attempt.answers.iter().any(|answer| answer.fact == Some(fact));
        if entry.time > *time && quiz.questions.iter().any(|question| is_shown(question.fact)) {
            return Err(Error::usage(
                "a later attempt has shown some of this page's answers",
                AGAIN,
            ));
        }
    }
    Ok(())
}
