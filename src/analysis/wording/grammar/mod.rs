//! One grammar for every language. It sees only the classes of words, and says of each predicate
//! who says it, in what mood, and about what.

mod failure;
pub mod heading;
pub mod mood;
pub mod outcome;
mod place;
pub mod remark;
mod success;
pub mod topic;
mod verbless;

use self::{
    heading::Heading,
    mood::{Mood, Span, Voice},
    outcome::Outcome,
    topic::Topic,
};
use super::{class::Class, lexicon::Syntax, tokens::Token};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Predicate {
    pub voice: Voice,
    pub mood: Mood,
    pub outcome: Outcome,
    pub topics: Vec<Topic>,
}

pub fn parse(
    tokens: &[Token],
    heading: Heading,
    is_ticked: bool,
    syntax: Syntax,
) -> Vec<Predicate> {
    let predicate = |span: Span, outcome, topics| Predicate {
        voice: mood::voice(tokens, span, heading),
        mood: match outcome {
            Outcome::Passed => mood::mood(tokens, span, heading, syntax),
            Outcome::Failed if failure::is_taken_as_given(tokens, span) => Mood::Fact,
            // A failure listed under "Next steps" is no plan to fail.
            _ => mood::mood(tokens, span, Heading::Other, syntax),
        },
        outcome,
        topics,
    };
    let failures = failure::find(tokens);
    let mut successes = success::find(tokens, syntax);
    // Only a sentence's opening is under its heading or label.
    let opening = tokens.split(|token| token.is(Class::Stop)).next().unwrap_or_default();
    let spans = successes.iter().map(|it| it.0).chain(failures.iter().map(|it| it.0));
    if spans.into_iter().all(|span| span.verb > opening.len()) {
        successes.push(verbless::find(opening, heading, is_ticked, syntax));
    }
    let passed = successes.into_iter().map(|(span, topics)| (span, Outcome::Passed, topics));
    passed.chain(failures).map(|(span, outcome, topics)| predicate(span, outcome, topics)).collect()
}
