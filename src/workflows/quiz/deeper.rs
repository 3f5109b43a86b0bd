//! The judge's questions, where there is a judge.

use fastrand::Rng;

use crate::{
    analysis::{
        judge::{Diff, quiz::Deeper},
        quiz::{Guesses, Wishes},
    },
    domain::{
        not_read::NotRead,
        quiz::question::{OPTIONS, Question},
        spec::trace::Tracing,
    },
    review::snapshot::Snapshot,
    system::command::Cancel,
    workflows::judge::Judge,
};

const MOST_ADDED: usize = 2;
const LONGEST_QUIZ: usize = 8;

/// The quiz is whole without them, so a judge that fails is only remarked on.
pub fn add(
    questions: &mut Vec<Question>,
    snapshot: &Snapshot,
    wishes: &Wishes,
    cancel: &Cancel,
) -> Vec<NotRead> {
    let most = LONGEST_QUIZ.min(questions.len() + MOST_ADDED);
    let Some(judge) = Judge::of(snapshot, cancel).filter(|_| questions.len() < most) else {
        return Vec::new();
    };
    let code = &snapshot.code;
    let judged = judge.ask(
        &Deeper { spec: code.spec() },
        &Diff::of(&code.change, |hunk| *code.tracings.of(hunk.id) != Tracing::Exempt),
    );
    let after = |guesses: Guesses, question: &Question| {
        guesses.after(&question.prompt, &question.options, question.answer)
    };
    let mut rng = Rng::with_seed(wishes.seed);
    for mut question in judged.value {
        question.answer = rng.usize(..OPTIONS);
        question.options.swap(0, question.answer);
        let at = &question.location;
        let is_fresh = wishes
            .fresh
            .is_none_or(|fresh| fresh.get(&*at.file).is_some_and(|lines| lines.contains(&at.line)));
        let is_new = !wishes.asked.contains(&question.fact)
            && !wishes.faulty.contains(&question.fact)
            && questions.iter().all(|known| known.fact != question.fact);
        let guessed = questions.iter().chain([&question]).fold(Guesses::default(), after).best();
        if is_fresh && is_new && questions.len() < most && guessed * 2 <= questions.len() + 1 {
            questions.push(question);
        }
    }
    judged.not_read.into_iter().map(|input| NotRead { decisive: false, ..input }).collect()
}
