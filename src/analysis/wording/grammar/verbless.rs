//! A line with no verb, made a claim by a tick, by the heading above it, or by a label of its own.

use super::{
    heading::Heading,
    mood::Span,
    topic::{Topic, listed, without_brackets},
};
use crate::analysis::wording::{
    class::{Class::*, Classes},
    lexicon::Syntax,
    tokens::{Token, any},
};

pub fn find(
    tokens: &[Token],
    heading: Heading,
    is_ticked: bool,
    syntax: Syntax,
) -> (Span, Vec<Topic>) {
    let (label, list) = tokens.split_at(label_length(tokens));
    let is_labelled = any(label, Verified) || (any(label, Results | Run) && any(label, Colon));
    let is_reported = is_labelled || matches!(heading, Heading::Results | Heading::Verified);
    let is_order = tokens.first().is_some_and(|first| first.is(Imperative));
    // Any word of the line may take it back.
    let topics = if any(tokens, Not | Aim | Plan) || any(&without_brackets(tokens), Break | Modal) {
        Vec::new()
    } else if heading == Heading::Passed {
        listed(list, syntax)
    } else if is_ticked || any(tokens, Tick) {
        let parts = list.split_inclusive(|token| token.is(Tick));
        let marked = parts.filter(|part| is_ticked || any(part, Tick));
        marked.flat_map(|part| ticked(part, syntax)).collect()
    } else if is_reported && !is_order && !is_described(list) {
        listed(list, syntax).into_iter().filter(|topic| topic.command.is_some()).collect()
    } else {
        Vec::new()
    };
    (Span { start: 0, verb: label.len(), end: tokens.len() }, topics)
}

/// "Verified with", "tests run:".
fn label_length(tokens: &[Token]) -> usize {
    let opening = Tick | Verified | Results | Run | With | Adverb | Colon | Link;
    match tokens {
        [noun, run, colon, ..] if noun.is(Classes::CHECK) && run.is(Run) && colon.is(Colon) => 3,
        _ => tokens.iter().take_while(|token| token.is(opening)).count(),
    }
}

/// A tick may only mean that the tests were written, so nothing else may be said of them.
fn ticked(part: &[Token], syntax: Syntax) -> Vec<Topic> {
    let part = &part[part.iter().take_while(|it| it.is(Classes::PAUSE | And)).count()..];
    let is_plain = |topic: &Topic| {
        let is_kind = |word: &String| word == "unit" || word == "integration";
        topic.subject.is_some() && !topic.is_single && topic.qualifiers.iter().all(is_kind)
    };
    let is_told = |topic: &Topic| topic.command.is_some() || !is_described(part);
    listed(part, syntax).into_iter().filter(is_plain).filter(is_told).collect()
}

/// Whether the line goes on to say what the check is for, or what else became of it.
fn is_described(line: &[Token]) -> bool {
    let from = |classes: Classes| {
        &line[line.iter().position(|token| token.is(classes)).unwrap_or(line.len())..]
    };
    any(from(Colon | Dash), Other | Article | New) || any(from(Colon | Dash | Open), Action | Run)
}
