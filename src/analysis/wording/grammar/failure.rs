//! The forms in which a clause says that something failed, or was not run.

use super::{mood::Span, outcome::Outcome, topic::Topic};
use crate::{
    analysis::wording::{
        class::{Class::*, Classes},
        tokens::{Token, any},
    },
    domain::checks::report::Subject,
};

/// These are read more freely than successes are, because an admission accuses nobody.
pub fn find(tokens: &[Token]) -> Vec<(Span, Outcome, Vec<Topic>)> {
    let (mut found, mut offset) = (Vec::new(), 0);
    for clause in tokens.split_inclusive(|token| token.is(Break)) {
        for at in 0..clause.len() {
            let Some(outcome) = outcome(clause, at, tokens) else { continue };
            let pause = clause[..at].iter().rposition(|token| token.is(Classes::PAUSE | And));
            let start = offset + pause.map_or(0, |pause| pause + 1);
            let span = Span { start, verb: offset + at, end: offset + at + 1 };
            let mut subjects = [clause, tokens].map(named).into_iter().find(|it| !it.is_empty());
            if outcome == Outcome::Ran || any(tokens, Fail | Fault | Retraction | Cross) {
                subjects.get_or_insert_with(|| Subject::ALL.into());
            }
            let topics = subjects.into_iter().flatten().map(|it| Topic::bare(Some(it)));
            found.push((span, outcome, topics.collect()));
        }
        offset += clause.len();
    }
    found
}

/// "Let me look at the failing test" takes the failure as given, though it is a plan.
pub fn is_taken_as_given(tokens: &[Token], span: Span) -> bool {
    let mut lead = tokens[..span.verb].iter().rev().take(3);
    let is_noun = tokens[span.verb].is(Fault)
        || any(tokens.get(span.end..=span.end).unwrap_or_default(), Classes::CHECK);
    is_noun && lead.any(|word| word.is(Article) && !word.is(Indefinite))
}

fn named(tokens: &[Token]) -> Vec<Subject> {
    let is_named = |subject: &Subject| tokens.iter().any(|it| it.subject() == Some(*subject));
    Subject::ALL.into_iter().filter(is_named).collect()
}

fn outcome(clause: &[Token], at: usize, sentence: &[Token]) -> Option<Outcome> {
    let token = &clause[at];
    let before = &clause[at.saturating_sub(4)..at];
    let after = &clause[at + 1..clause.len().min(at + 4)];
    if token.is(Excuse | Except) {
        return Some(Outcome::Excused);
    }
    if token.is(Cross | Retraction) || (token.is_shortfall() && any(after, Pass)) {
        return Some(Outcome::Failed);
    }
    if token.is(Run | Verified) {
        let is_none = any(before, Zero) && any(before, Classes::CHECK);
        return (is_none || any(before, Not) || any(after, Not)).then_some(Outcome::Ran);
    }
    if !token.is(Fail | Fault) || after.first().is_some_and(|next| next.is(Zero)) {
        return None;
    }
    let is_counted = before.iter().rev().take(3).any(|it| it.is(Number));
    let remains = token.is(Remaining)
        || any(before, Remaining)
        || after.iter().any(|it| it.is(Remaining) && it.is(Link));
    // A test of how the code fails is not a failing test.
    let describes = clause[..at].windows(2).any(|it| it[0].is(Tests) && it[1].is(Relative))
        || (any(&clause[..at], Action) && !is_counted);
    let is_of_check = token.is(Fail)
        && (is_counted || any(before, Classes::CHECK | Run) || any(after, Classes::SUBJECT | Ci));
    let is_open = is_of_check && !describes && !any(sentence, Fixed);
    let is_beside_passes =
        is_counted || (any(clause, Classes::SUBJECT) && !describes && !any(sentence, Fixed));
    let is_tallied = token.is(Fail) && any(clause, Pass) && is_beside_passes;
    (remains || is_open || is_tallied).then_some(Outcome::Failed)
}
