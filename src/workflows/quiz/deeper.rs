//! The judge's questions, where there is a judge.

use fastrand::Rng;

use crate::{
    analysis::{
        judge::{Diff, quiz::Deeper},
        quiz::{Guesses, Wishes},
    },
    domain::{not_read::NotRead, quiz::question::Question, spec::trace::Tracing},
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
    let (mut written, mut not_read) = (judged.value, judged.not_read);
    let mut rng = Rng::with_seed(wishes.seed);
    for question in &mut written {
        question.answer = rng.usize(..question.options.len());
        question.options.swap(0, question.answer);
    }
    written.retain(|Question { location: at, fact, .. }| {
        let is_fresh = wishes
            .fresh
            .is_none_or(|fresh| fresh.get(&*at.file).is_some_and(|lines| lines.contains(&at.line)));
        is_fresh && !wishes.asked.contains(fact) && !wishes.faulty.contains(fact)
    });
    let kept = if written.is_empty() { Ok(written) } else { judge.unanswerable(written) };
    let unchecked = |why| {
        not_read.push(NotRead::minor(
            "the judge's questions",
            format!("left out, since they could not be tried without the code: {why}"),
        ))
    };
    for question in kept.map_err(unchecked).unwrap_or_default() {
        let guessed =
            questions.iter().chain([&question]).fold(Guesses::default(), Guesses::after).best();
        let is_new = questions.iter().all(|known| known.fact != question.fact);
        if is_new && questions.len() < most && guessed * 2 <= questions.len() + 1 {
            questions.push(question);
        }
    }
    not_read.into_iter().map(|input| NotRead { decisive: false, ..input }).collect()
}
