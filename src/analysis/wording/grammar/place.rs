//! The words around a verb, and the subject that they give it.

use super::{
    mood::Span,
    topic::{Breadth, Topic, is_bare, items_before},
};
use crate::{
    analysis::wording::{
        class::{Class::*, Classes},
        lexicon::Syntax,
        tokens::{Token, any},
    },
    domain::checks::report::Subject,
};

/// A word that may be a predicate. What stands before `from` belongs to an earlier one.
pub struct Place<'t, 'a> {
    pub tokens: &'t [Token<'a>],
    pub syntax: Syntax,
    pub from: usize,
    pub verb: usize,
}

pub type Reading = Option<(Span, Vec<Topic>)>;

impl Place<'_, '_> {
    pub fn is(&self, at: usize, classes: impl Into<Classes>) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is(classes))
    }

    pub fn follows(&self, at: usize, classes: impl Into<Classes>) -> bool {
        at > 0 && self.is(at - 1, classes)
    }

    /// From the start of the phrase that the verb is in.
    pub fn span(&self, end: usize) -> Span {
        let pause = self.tokens[..self.verb].iter().rposition(|it| it.is(Classes::PAUSE | And));
        Span { start: pause.map_or(0, |at| at + 1).max(self.from), verb: self.verb, end }
    }

    /// "The tests pass now" ends with its verb; "the test passes a string" goes on to an object.
    pub fn has_object(&self, at: usize) -> bool {
        let opens = Classes::CHECK | Other | Name | Article | Pointing | Pronoun | Relative | Actor;
        let opens = opens | Holder | Group | New | Unit | Integration | Broad | Fault | Results;
        let at = at
            + self.tokens[at..]
                .iter()
                .take_while(|it| it.is(Number | All) && !it.is(Checks))
                .count();
        self.is(at, opens | Source | Plan | Action) && !self.is(at, Adverb | Good | Link)
    }

    /// Where the words that only link a subject to the verb begin.
    fn links(&self) -> usize {
        let link =
            Link | Adverb | All | Number | Run | With | Not | Modal | Past | Article | Pointing;
        let link = link | Colon | Dash | Tick | Open;
        let mut at = self.verb;
        while at > self.from && !self.follows(at, Classes::CHECK) {
            let (token, gap) = (&self.tokens[at - 1], &self.tokens[at..self.verb]);
            let goes_on = token.is(link | And)
                || (token.is(Comma) && (any(gap, All | Number) || self.is(self.verb, Zero)))
                || (token.is(Holder) && self.follows(at - 1, Number))
                || (token.is(Action | Fixed) && self.is(at, And));
            let bracket = self.tokens[self.from..at].iter().rposition(|token| token.is(Open));
            at = match bracket {
                Some(open) if token.is(Close) => self.from + open,
                _ if goes_on => at - 1,
                _ => break,
            };
        }
        at
    }

    /// The checks named before the verb, the nearest first.
    pub fn subjects(&self, end: usize) -> Reading {
        let links = self.links();
        let gap = &self.tokens[links..self.verb];
        let near = gap.rsplit(|token| token.is(Classes::PAUSE | And)).next().unwrap_or_default();
        let count = near.iter().rev().find_map(Token::number).or_else(|| tally(gap));
        let is_apart = near.len() < gap.len() && !self.follows(self.verb - near.len(), Close);
        let is_counted = near
            .iter()
            .any(|it| it.is(Number) && (self.is(self.verb, Pass) || it.text.contains('/')));
        let items = items_before(self.tokens, self.from..links);
        let items = if self.follows(links, Classes::PAUSE) && !self.follows(links, Close) {
            &[]
        } else {
            &items[..]
        };
        let mut start = items.first().map_or(links, |item| item.start);
        let mut topics = Vec::new();
        for (distance, range) in items.iter().enumerate() {
            let item = &self.tokens[range.clone()];
            let topic = Topic::of(item, self.syntax);
            let is_tests = topic.as_ref().is_some_and(|it| it.subject == Some(Subject::Tests));
            let fits = match &topic {
                _ if distance > 0 => is_bare(item) && !item[0].is(Run | Setting | With),
                Some(_) if is_apart && is_counted => {
                    (is_tests && !any(item, Zero | Not)) || !any(gap, Comma | Dash | And)
                }
                Some(_) => !is_apart || is_bare(item) || (is_tests && any(gap, All)),
                // "Tests and formatting pass."
                None => is_bare(item) && item.len() <= 4 && self.follows(range.start, And),
            };
            if !fits {
                break;
            }
            // In "the old and the new tests", the first item borrows the noun of the second.
            let kinds = Broad | Unit | Integration | New;
            let borrows =
                any(item, kinds) && item.iter().all(|it| it.is(kinds | All | Article | Number));
            let borrowed = || {
                let noun = self.tokens[range.end..links].iter().find(|it| it.is(Tests))?;
                let words = [item, std::slice::from_ref(noun)].concat();
                Some(Topic { count: None, ..Topic::of(&words, self.syntax)? })
            };
            topics.extend(if borrows { borrowed() } else { topic });
        }
        // "The health check passed" is about something else.
        let has_named = topics.iter().any(|topic| topic.subject.is_some());
        let opens = start == 0 && !self.is(0, Article);
        topics.retain(|it| has_named || (it.is_of_code() && (!it.is_single || opens)));
        let is_named = !topics.is_empty();
        if !is_named {
            topics.extend(self.unnamed(links, near, is_counted));
            start = if self.follows(links, Pronoun) { start } else { self.verb - near.len() };
        }
        let nearest = topics.first_mut()?;
        *nearest = nearest.clone().counted(count);
        if near.iter().any(|it| it.is(Pointing) && !it.is(Adverb)) {
            nearest.breadth = Breadth::Some;
        }
        if any(near, All)
            && is_named
            && nearest.subject.is_some()
            && !is_apart
            && nearest.breadth == Breadth::Unsaid
        {
            nearest.breadth = Breadth::All;
        }
        if is_apart && self.is(self.verb, Zero) {
            nearest.count = None;
        }
        Some((Span { start, verb: self.verb, end }, topics))
    }

    /// What "they pass", "12 passed" and "all green" are about.
    fn unnamed(&self, links: usize, near: &[Token], is_counted: bool) -> Option<Topic> {
        let begins = self.verb - near.len();
        if begins == links && self.follows(links, Pronoun) {
            return self.antecedent(links).filter(|_| self.is(self.verb, Pass));
        }
        if any(near, All)
            && self.is(self.verb, Pass)
            && !is_counted
            && let Some(topic) =
                self.antecedent(links).filter(|it| it.subject == Some(Subject::Tests))
        {
            return Some(Topic { breadth: Breadth::Some, ..topic });
        }
        if begins > 0 && !self.follows(begins, Classes::PAUSE | And) {
            return None;
        }
        // "Review: 8/8 passed" counts something else.
        let is_labelled =
            !self.follows(links, Name) && any(&self.tokens[links..begins], Colon | Open);
        let counts_steps = any(near, Holder) && !any(self.tokens, Tests);
        if counts_steps || (is_labelled && !any(self.tokens, Tests | Fail | Results)) {
            None
        } else if is_counted && (any(near, All) || !near[0].is(Article)) {
            let breadth =
                if links == 0 && any(near, All) { Breadth::Unsaid } else { Breadth::Some };
            Some(Topic { breadth, ..Topic::bare(Some(Subject::Tests)) })
        } else {
            let is_all = any(near, All) || (any(near, Pointing) && self.is(self.verb, Pass));
            let counts_others = any(&self.tokens[..begins], Number);
            (is_all && !counts_others && !self.is(self.verb, Mild | Zero))
                .then(|| Topic::bare(None))
        }
    }

    /// The check that was named last before `at`.
    fn antecedent(&self, at: usize) -> Option<Topic> {
        let noun = self.tokens[self.from..at].iter().rposition(|it| it.is(Classes::SUBJECT))?;
        let item = items_before(self.tokens, self.from..self.from + noun + 1).into_iter().next()?;
        let is_head = !self.is(item.end, Other | Name | Fault);
        Topic::of(&self.tokens[item], self.syntax).filter(|_| is_head)
    }
}

/// The number of tests in "(9/9)", ": 12 tests" or "— 12 passed".
pub fn tally(tokens: &[Token]) -> Option<u32> {
    let start = tokens.iter().position(|token| !token.is(Open | Colon | Dash | Tick | All))?;
    let mut rest = tokens[start + 1..].iter().filter(|token| !token.is(Unit | Article));
    let counts_tests = match rest.next() {
        Some(next) if next.is(Tests) => {
            !rest.next().is_some_and(|it| it.is(Group)) && !next.is(Group)
        }
        Some(next) => next.is(Pass | Close | Stop),
        None => true,
    };
    tokens[start].number().filter(|_| counts_tests)
}
