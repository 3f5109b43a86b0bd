//! Who says a thing, and whether it is said as a fact.

use super::{heading::Heading, topic::without_brackets};
use crate::analysis::wording::{
    class::{Class::*, Classes},
    lexicon::Syntax,
    tokens::{Token, any},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    Own,
    /// Passed on from a subagent, a reviewer or CI, who is named.
    Attributed,
    /// Someone else's words, or the agent's earlier ones.
    Quoted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mood {
    Fact,
    Denied,
    /// How things stood before.
    Past,
    /// A plan, aim, wish, condition, question, instruction or description.
    Unreal,
}

/// Where a predicate stands in its sentence: its subject starts at `start`, and its own words are
/// `verb..end`.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    pub start: usize,
    pub verb: usize,
    pub end: usize,
}

/// The tokens of the clause that leads up to `at`, without the brackets that closed before it.
fn governing<'t, 'a>(tokens: &'t [Token<'a>], at: usize) -> Vec<&'t Token<'a>> {
    let (mut clause, mut depth) = (Vec::new(), 0_usize);
    let mut is_beyond = false;
    for (index, token) in tokens[..at].iter().enumerate().rev() {
        let previous = index.checked_sub(1).map(|index| &tokens[index]);
        let after = |classes: Classes| previous.is_some_and(|previous| previous.is(classes));
        match token {
            _ if token.is(Close) => depth += 1,
            _ if depth > 0 => depth -= usize::from(token.is(Open)),
            _ if token.is(Break) || (token.is(Dash) && !after(Plan | Aim)) => break,
            _ if token.is(Purpose) && after(Comma | Dash) => {}
            // In "it is 404 when the id is wrong, and the tests pass", the condition has ended.
            _ if is_beyond && token.is(Proviso) && index > 0 => {}
            _ => clause.push(token),
        }
        if token.is(And) && after(Comma.into()) {
            let item = tokens[..index - 1].rsplit(|it| it.is(Comma)).next().unwrap_or_default();
            is_beyond |= item.len() > 4;
        }
    }
    clause.reverse();
    clause
}

/// Whether the word at `at` stands in a plan, a condition or a question.
pub fn is_aimed(tokens: &[Token], at: usize) -> bool {
    governing(tokens, at).iter().any(|token| token.is(Aim)) || any(&tokens[at..], Question)
}

pub fn voice(tokens: &[Token], span: Span, heading: Heading) -> Voice {
    let clause = governing(tokens, span.verb);
    // A check that "reports no errors" is the subject, and not a speaker.
    let is_speech = |at: usize| {
        clause[at].is(Reporting)
            && !clause[at..].iter().any(|token| token.is(And) && clause[at].is(Link))
            && !(clause[at].is(Link) && at > 0 && clause[at - 1].is(Classes::SUBJECT | Holder))
    };
    let has_source = clause.iter().any(|token| token.is(Source));
    let is_confirmed = clause.windows(2).any(|pair| pair[0].is(Source) && pair[1].is(Verified));
    match (0..clause.len()).rfind(|at| is_speech(*at)) {
        Some(_) if has_source => Voice::Attributed,
        Some(at) if !clause[at].is(Link) => Voice::Quoted,
        _ if is_confirmed || heading == Heading::Attributed => Voice::Attributed,
        _ if heading == Heading::Quoted => Voice::Quoted,
        _ => Voice::Own,
    }
}

pub fn mood(tokens: &[Token], span: Span, heading: Heading, syntax: Syntax) -> Mood {
    let clause = governing(tokens, span.verb);
    let is_label = |class| {
        clause.windows(2).any(|it| it[0].is(class) && it[1].is(Colon | Dash))
            || clause.windows(3).any(|it| it[0].is(class) && it[1].is(Link) && it[2].is(Relative))
    };
    let own = &without_brackets(&tokens[span.start..span.verb]);
    let own = if any(own, Classes::CHECK) { own } else { &tokens[span.start..span.verb] };
    let is_named = Classes::CHECK | Article | All | Broad | Unit | Holder | Link | Adverb;
    let is_moment = own.iter().rfind(|token| !token.is(is_named)).is_some_and(|it| it.is(Time));
    // "I have not checked that lint and the tests pass."
    let mut phrase = clause.iter().rev().take_while(|token| !token.is(Comma | Colon));
    let is_under_denial =
        phrase.any(|it| it.is(Relative | Verified)) && phrase.any(|it| it.is(Not));
    let rest = &tokens[span.end..];
    let tail = &rest[..rest.iter().take_while(|token| !token.is(Classes::PAUSE | And)).count()];
    let marked =
        |classes: Classes| any(own, classes) || (syntax.mood_follows && any(tail, classes));
    let next =
        tail.iter().find(|token| token.is(Proviso) || !token.is(Adverb | Link | Good | Mild));
    // "Tests pass, shall I commit?" asks about something else.
    let asked = rest.iter().position(|token| token.is(Question));
    let is_asked = asked.is_some_and(|mark| {
        let mut pauses = rest[..mark].windows(2).filter(|it| it[0].is(Comma | Dash | Break));
        !pauses.any(|it| it[1].is(Aim | Modal))
    });
    if heading == Heading::Plan
        || is_asked
        || is_moment
        || is_label(Plan)
        || clause.iter().any(|token| token.is(Aim | Purpose | Question))
        // What fails only sometimes still fails.
        || (next.is_some_and(|next| next.is(Proviso)) && !tokens[span.verb].is(Fail))
        || marked(Modal | Aim)
    {
        Mood::Unreal
    } else if marked(Past.into()) || is_label(Past) || next.is_some_and(|next| next.is(Past)) {
        Mood::Past
    } else if marked(Not.into()) || any(own, Zero) || is_under_denial {
        Mood::Denied
    } else {
        Mood::Fact
    }
}
