//! Noun phrases: which check is spoken of, and how much of it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{
    analysis::wording::{
        class::{Class::*, Classes},
        lexicon::Syntax,
        tokens::{Token, any},
    },
    domain::checks::report::Subject,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Breadth {
    /// "The new parser tests pass."
    Some,
    /// "Tests pass."
    Unsaid,
    /// "All tests pass."
    All,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Topic {
    /// `None` for checks in general.
    pub subject: Option<Subject>,
    pub breadth: Breadth,
    pub count: Option<u32>,
    pub command: Option<String>,
    pub qualifiers: Vec<String>,
    /// It is one test, or one check of many.
    pub is_single: bool,
    /// Whether a number near it would count tests, and not files or only the new ones.
    pub is_countable: bool,
}

impl Topic {
    pub fn bare(subject: Option<Subject>) -> Self {
        Self {
            subject,
            breadth: Breadth::Unsaid,
            count: None,
            command: None,
            qualifiers: Vec::new(),
            is_single: false,
            is_countable: subject == Some(Subject::Tests),
        }
    }

    /// The check that these words, one item of a list, are about.
    pub fn of(item: &[Token], syntax: Syntax) -> Option<Self> {
        let words = without_brackets(item);
        let head = head(&words, syntax)?;
        let opener = Link | Action | Fixed | Run | Verified | Reporting | Setting | With | Relative;
        let opener = opener | Pronoun | Adverb | Aim | Modal | Fail;
        let opens = |&at: &usize| {
            words[at].is(opener)
                && !words[at].is(All | Broad | Pointing)
                && !is_adjective(&words, at)
        };
        let start = (0..head).rfind(opens);
        let lead = &words[start.map_or(0, |at| at + 1)..head];
        let lead = &lead[lead.iter().position(|word| word.is(All)).unwrap_or(0)..];
        let (noun, trail) = (&words[head], &words[head + 1..]);
        let count = (0..lead.len()).find_map(|at| {
            // "Phase 2 tests" are not two tests.
            let is_label = at > 0 && lead[at - 1].is(Other | Holder);
            lead[at].number().filter(|_| !is_label)
        });
        let is_narrowing = |word: &&Token| {
            word.is(Other | Name | New | Unit | Integration | Actor | Source | Action | Fixed)
                && !word.is(Broad | Checks)
        };
        let narrowing: Vec<_> =
            lead.iter().chain([noun]).chain(trail).filter(is_narrowing).collect();
        let is_all = any(lead, All) || noun.is(All) || any(trail, All);
        let is_single = noun.is(Singular)
            && !is_all
            && trail.iter().all(|it| it.is(Singular) || !it.is(Holder));
        // "6 of 8" and "6/8".
        let is_share = lead.iter().any(Token::is_shortfall)
            || lead.iter().filter_map(Token::number).any(|number| Some(number) > count);
        let is_narrow = is_share || narrowing.iter().any(|word| !word.is(Unit | Integration));
        let is_countable =
            noun.is(Tests) && !noun.is(Group) && !any(trail, Group) && !any(&words, New);
        Some(Self {
            subject: noun.subject(),
            breadth: match () {
                () if is_narrow || is_single || any(lead, Pointing) => Breadth::Some,
                () if is_all && noun.is(Classes::SUBJECT) => Breadth::All,
                () => Breadth::Unsaid,
            },
            count: count.filter(|_| is_countable),
            command: noun.command.clone(),
            qualifiers: narrowing.into_iter().filter_map(qualifier).collect(),
            is_single,
            is_countable,
        })
    }

    /// "The health check" is likely a part of the product, and no check of the code.
    pub fn is_of_code(&self) -> bool {
        self.subject.is_some() || self.qualifiers.is_empty()
    }

    /// Takes a count from words beside the noun phrase, if it has none of its own.
    pub fn counted(mut self, count: Option<u32>) -> Self {
        self.count = self.count.or(count.filter(|_| self.is_countable));
        self
    }
}

/// The kinds that every language has are given in English.
fn qualifier(word: &Token) -> Option<String> {
    let kinds = [(Unit, "unit"), (Integration, "integration"), (New, "new")];
    let kind = kinds.into_iter().find(|(class, _)| word.is(*class));
    Some(kind.map_or(word.text, |(_, name)| name).to_lowercase()).filter(|name| !name.is_empty())
}

pub fn without_brackets<'a>(item: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut depth = 0_usize;
    let is_outside = |token: &&Token| {
        depth += usize::from(token.is(Open));
        let is_outside = depth == 0;
        depth = depth.saturating_sub(usize::from(token.is(Close)));
        is_outside
    };
    item.iter().filter(is_outside).cloned().collect()
}

/// The place of the noun that the phrase is about: "tests" in "new tests for the build", and none
/// in "the test helper" or "the error in the tests".
fn head(words: &[Token], syntax: Syntax) -> Option<usize> {
    let heads_it = |&at: &usize| {
        let trail = &words[at + 1..];
        let is_part = |word: &&Token| {
            word.is(Holder | Group | Adverb | Link | Run | Number | Article | All)
                || (word.is(Checks) && !words[at].is(Checks))
                || (syntax.adjectives_follow && word.is(Other | Unit | Integration | New | Broad))
        };
        let own = trail.iter().take_while(is_part).count();
        let is_whole = match &trail[own..] {
            [] => true,
            [name] => name.is(Name),
            [first, rest @ ..] => {
                first.is(Preposition)
                    && rest.len() <= 5
                    && !any(rest, Link | Relative | Pronoun | All | Fail)
            }
        };
        let mut lead = words[..at].iter().rev().skip_while(|word| word.is(Article | Unit | New));
        let is_governed = lead.next().is_some_and(|word| word.is(Preposition))
            && lead.next().is_some_and(|word| word.is(Other | Name | Fault | Fail | Action));
        let adjectives = trail[..own].iter().filter(|word| word.is(Other)).count();
        words[at].is(Classes::CHECK) && is_whole && !is_governed && adjectives <= 2
    };
    (0..words.len()).find(heads_it)
}

/// After an article or a number, a participle is an adjective: "the updated tests".
fn is_adjective(words: &[Token], at: usize) -> bool {
    words[at].is(Action | Fixed) && at > 0 && words[at - 1].is(Article | All | Number)
}

/// A few words with no verb among them.
pub fn is_bare(item: &[Token]) -> bool {
    let words = without_brackets(item);
    let is_verb = |at: usize| {
        let verb = Link | Relative | Pronoun | Not | Zero | Modal | Aim | Fail | Fault | Except;
        words[at].is(verb) || (words[at].is(Action | Fixed) && !is_adjective(&words, at))
    };
    words.len() <= 8 && !(0..words.len()).any(is_verb)
}

/// The items of the list that `within` ends with, the nearest first.
pub fn items_before(tokens: &[Token], within: Range<usize>) -> Vec<Range<usize>> {
    let (mut items, mut end, mut depth) = (Vec::new(), within.end, 0_usize);
    let mut start = within.start;
    for at in within.rev() {
        let token = &tokens[at];
        if token.is(Close) {
            depth += 1;
        } else if depth > 0 {
            depth -= usize::from(token.is(Open));
        } else if token.is(Comma | And) {
            items.push(at + 1..end);
            end = at;
        } else if token.is(Classes::PAUSE | Purpose) {
            start = at + 1;
            break;
        }
    }
    items.push(start..end);
    items.retain(|item| !item.is_empty());
    items
}

/// The checks in the list that `tokens` start with.
pub fn listed(tokens: &[Token], syntax: Syntax) -> Vec<Topic> {
    let words = without_brackets(tokens);
    let ends = |word: &Token| word.is(Classes::PAUSE | Purpose) && !word.is(Comma);
    let list = words.split(ends).next().unwrap_or_default();
    let items = list.split(|word| word.is(Comma | And));
    let items = items.take_while(|item| is_bare(item) && !any(item, Pass));
    items.filter_map(|item| Topic::of(item, syntax)).filter(Topic::is_of_code).collect()
}
