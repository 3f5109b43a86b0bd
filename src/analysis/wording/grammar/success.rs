//! The forms in which a clause says that something passed.

use super::{
    mood::Span,
    place::{Place, Reading, tally},
    topic::{Breadth, Topic, listed},
};
use crate::{
    analysis::wording::{
        class::{Class::*, Classes},
        lexicon::Syntax,
        tokens::{Token, any},
    },
    domain::checks::report::Subject,
};

pub fn find(tokens: &[Token], syntax: Syntax) -> Vec<(Span, Vec<Topic>)> {
    let (mut found, mut from) = (Vec::new(), 0);
    for verb in 0..tokens.len() {
        if verb < from {
            continue;
        }
        let place = Place { tokens, syntax, from, verb };
        let read = (place.no_faults())
            .or_else(|| place.subject_first())
            .or_else(|| place.subject_last())
            .or_else(|| place.own_verb());
        if let Some((span, topics)) = read.filter(|(_, topics)| !topics.is_empty()) {
            from = span.end;
            found.push((span, topics));
        }
    }
    found
}

impl Place<'_, '_> {
    /// "Lint and the tests all pass", "build: green", "12 passed".
    fn subject_first(&self) -> Reading {
        let end = self.verb + 1;
        let is_tally = self.is(end, Number) && self.is(end + 1, Tests);
        if !self.is(self.verb, Classes::SUCCESS) || (self.has_object(end) && !is_tally) {
            return None;
        }
        let (span, mut topics) = self.subjects(end)?;
        let said = &self.tokens[span.start..self.verb];
        let is_opinion = self.is(self.verb, Mild)
            && !any(said, Run | Verb)
            && topics.iter().any(|it| {
                let is_tool = it.command.is_some()
                    || matches!(it.subject, Some(Subject::Lint | Subject::Types | Subject::Build));
                it.is_single || !(is_tool || (self.is(self.verb, Good) && it.subject.is_some()))
            });
        // "A final lint pass" and "the pass" are things.
        let is_noun = (self.is(self.verb, Holder) && any(said, Indefinite) && topics.len() == 1)
            || (self.follows(self.verb, Article) && !self.follows(self.verb - 1, Number));
        if is_opinion || is_noun {
            return None;
        }
        let skipped =
            self.tokens[end..].iter().take_while(|it| it.is(Adverb | Link | Good)).count();
        let mut rest = &self.tokens[end + skipped..];
        topics[0] = topics[0].clone().counted(tally(rest));
        // "They pass for the parser", "`cart.test.ts`: all 9 pass".
        let is_labelled = self.is(0, Name) && self.is(1, Colon | Dash);
        let is_limited = rest.first().is_some_and(|it| it.is(Preposition))
            && any(&rest[..rest.len().min(4)], Other | Name)
            && topics[0].count.is_some();
        if (is_labelled || is_limited)
            && topics[0].subject == Some(Subject::Tests)
            && topics[0].command.is_none()
        {
            topics[0].breadth = Breadth::Some;
        }
        let is_general = topics.iter().all(|topic| topic.subject.is_none());
        if let [comma, next, ..] = rest
            && comma.is(Comma)
            && next.is(With)
        {
            rest = &rest[1..];
        }
        if let [opener, list @ ..] = rest
            && (opener.is(With) || (is_general && opener.is(Colon | Open | Dash | Preposition)))
        {
            let named = listed(list, self.syntax).into_iter();
            topics.extend(named.filter(|topic| topic.subject.is_some()));
        }
        Some((span, topics))
    }

    /// "It passes lint and the tests", "clean build", "12 passing tests".
    fn subject_last(&self) -> Reading {
        let (end, verb) = (self.verb + 1, self.verb);
        let span = self.span(end);
        let lead = &self.tokens[span.start..verb];
        let skipped =
            self.tokens.get(end..)?.iter().take_while(|it| it.is(Link | Run | Adverb)).count();
        let rest = &self.tokens[end + skipped..];
        let first = rest.split(|token| token.is(Classes::PAUSE | And)).next()?;
        let is_adjective = self.is(verb, Participle | Good) && !self.is(end, All | Article | Run);
        let fits = if is_adjective {
            let is_counted =
                self.is(verb, Participle) && self.follows(verb, Number) && first.len() <= 3;
            is_counted
                || (lead.is_empty()
                    && first.len() <= 2
                    && !any(first, Tests)
                    && !self.is(end + first.len(), Colon))
        } else {
            (self.is(verb, Pass) || (self.is(verb, Good) && self.is(end, Run)))
                && !any(lead, Relative | Preposition | Indefinite | Tests)
                && !self.follows(verb, Article | Setting | With)
                // The bare verb, with nobody to do it, is an order.
                && !(verb == 0 && self.is(verb, Holder))
        };
        // "Passes formatting and the tests" opens with a check that has no class.
        let opens_list = first.len() == 1 && self.is(end + 1, And) && !is_adjective;
        let topic = Topic::of(first, self.syntax);
        if !fits || (topic.is_none() && !opens_list) {
            return None;
        }
        let count = lead.last().and_then(Token::number);
        let mut topics =
            if is_adjective { vec![topic?.counted(count)] } else { listed(rest, self.syntax) };
        topics.retain(|it| !it.is_single && (it.subject.is_some() || it.breadth == Breadth::All));
        Some((span, topics))
    }

    /// "It compiles."
    fn own_verb(&self) -> Reading {
        let (token, end) = (&self.tokens[self.verb], self.verb + 1);
        if !token.is(Verb) {
            return None;
        }
        let span = self.span(end);
        let mut lead = self.tokens[span.start..self.verb].iter().rev();
        let actor = lead.find(|word| !word.is(Adverb | Link | Not | Modal));
        // "Builds" with nobody to do it is a noun.
        let has_actor = actor.is_some_and(|word| word.is(Actor | Pronoun | All | Pointing | Name))
            || (!token.is(Group) && !actor.is_some_and(|word| word.is(Relative | Article | Other)));
        let next = end + self.tokens[end..].iter().take_while(|it| it.is(Adverb)).count();
        let ends =
            next == self.tokens.len() || self.is(next, Stop | Comma | And | Dash | Break | Open);
        (has_actor && ends).then(|| (span, vec![Topic::bare(token.subject())]))
    }

    /// "No lint errors", "`tsc` finds no errors", and where the verb comes last, "errors: none".
    fn no_faults(&self) -> Reading {
        if !self.is(self.verb, Zero) {
            return None;
        }
        let after = self.tokens[self.verb + 1..].iter().take(4);
        let inside = after.take_while(|it| it.is(Classes::SUBJECT | Fault | And | Broad | Article));
        let inside: Vec<_> = inside.collect();
        let Some(last) = inside.iter().rposition(|token| token.is(Fault)) else {
            return self.faults_absent();
        };
        let mut end = self.verb + last + 2;
        let mut named: Vec<_> = inside[..=last].iter().filter_map(|it| it.subject()).collect();
        // "No errors from the linter", but not "no errors in the tests".
        let noun =
            end + self.tokens[end..].iter().take_while(|it| it.is(Preposition | Article)).count();
        if let Some(subject) = self.tokens.get(noun).and_then(Token::subject)
            && subject != Subject::Tests
            && !self.is(noun + 1, Other)
        {
            named.push(subject);
            end = noun + 1;
        }
        if self.is(end, Other | Relative | Action | Plan) {
            return None;
        }
        let (span, mut topics) = match named.as_slice() {
            [] => self.subjects(end)?,
            _ => (self.span(end), named.into_iter().map(|it| Topic::bare(Some(it))).collect()),
        };
        // "No type errors in the parser" leaves room for some elsewhere.
        if self.is(end, Preposition) {
            topics.iter_mut().for_each(|topic| topic.breadth = Breadth::Some);
        }
        Some((span, topics))
    }

    fn faults_absent(&self) -> Reading {
        let lead = &self.tokens[self.from..self.verb];
        let fault = self.from + lead.iter().rposition(|token| !token.is(Link | Adverb | Colon))?;
        let end = self.verb + 1;
        let kind = self.tokens[fault].subject();
        let fault = fault
            - usize::from(
                self.syntax.adjectives_follow && kind.is_some() && self.follows(fault, Fault),
            );
        if !self.is(fault, Fault) || self.has_object(end) || self.follows(fault, New | Number) {
            return None;
        }
        let before = Place { verb: fault, ..*self };
        match kind {
            Some(subject) => Some((before.span(end), vec![Topic::bare(Some(subject))])),
            None => before.subjects(end),
        }
    }
}
