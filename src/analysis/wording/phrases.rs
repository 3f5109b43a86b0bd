//! The ways in which a sentence says that something passed.

use regex::regex;

use super::{
    admissions,
    sentences::{Heading, Sentence},
    vocabulary::{noun, subjects_in},
};
use crate::domain::checks::report::Subject;

pub struct Phrase<'a> {
    /// `None` for checks in general.
    pub subject: Option<Subject>,
    /// The words that name it.
    pub words: &'a str,
    /// From those words to the end of what is said of them, where a count may stand.
    pub sequel: &'a str,
}

pub fn in_sentence<'a>(masked: &'a str, sentence: &Sentence) -> Vec<Phrase<'a>> {
    let clauses = regex!(
        r";| [—–] (?:so|let|now|i)\b|,? \b(?:but|so|because|although|though|while|which|despite)\b"
    );
    let of_clause = |(index, clause)| match asserted(clause) {
        // Only a sentence's opening is under its heading or label, and "but" takes it back.
        none if none.is_empty() && index == 0 && !masked.contains(" but ") => {
            listed(clause, sentence)
        }
        phrases => phrases,
    };
    clauses.split(masked).enumerate().flat_map(of_clause).collect()
}

/// Anything that follows one of these in its clause is planned, hoped, denied or reported.
fn is_hedged(before: &str) -> bool {
    regex!(
        r"\b(?:let me|let's|i'll|we'll|i'm|i am|will|would|should|could|might|may|must|can|going to|needs?|want|to (?:verify|confirm|check|see|ensure|make|get|keep|be)|verify|confirm|ensure|ensuring|mak(?:e|es|ing)|check (?:that|if)|if|once|until|unless|when|whether|hope\w*|expect\w*|assum\w*|probably|likely|not|never|neither|none|no longer|previously|originally|used to|claim\w*|stated|says|why|how|what|requires?|wait\w*)\b|n't\b"
    )
    .is_match(before)
}

fn asserted(clause: &str) -> Vec<Phrase<'_>> {
    let success = regex!(
        r"\b(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|succeed(?:s|ed)?|successful(?:ly)?|happy|ok|fine)\b|\b(?<own>(?:no|zero|0) (?:[\w-]+ ){0,2}(?:errors|issues|warnings|failures|problems|violations)\b|(?:builds|compiles?|type-?checks|linted)(?:$|[.,!]| successfully| and\b| now\b| without\b))"
    );
    let mut phrases = Vec::new();
    let mut from = 0;
    for found in success.captures_iter(clause) {
        let word = found.get_match();
        let (before, after) = (&clause[from..word.start()], &clause[word.end()..]);
        if is_hedged(&clause[..word.start()]) {
            break;
        }
        let sequel = &clause[from..word.end() + after.find([',', '.']).unwrap_or(after.len())];
        let is_pass = word.as_str().starts_with("pass");
        let leads = regex!(r"^\W*(?:(?:it|this|that|now|also|still|all|and|\w+ (?:validation|change|code|fix|branch)|validation|verification)\s+)*$").is_match(before);
        let stated = if found.name("own").is_some() {
            match self_contained(word.as_str(), before, sequel) {
                none if none.is_empty() => continue,
                stated => stated,
            }
        } else if let Some(verb) =
            regex!(r"^ (?:runs|ran) ").find(after).filter(|_| word.as_str() == "successfully")
        {
            items(&after[verb.end()..])
        } else if ends_a_statement(after) {
            let mut stated = subjects_ending(before, sequel);
            let goes_on =
                regex!(r"^(?:[,:]? (?:including|along with|with|for)\b|:| \()").find(after);
            let is_general = stated.iter().all(|phrase| phrase.subject.is_none());
            let list = goes_on.filter(|lead| {
                !stated.is_empty() && (is_general || lead.as_str().contains(['w', 'i']))
            });
            stated.extend(list.iter().flat_map(|lead| items(&after[lead.end()..])));
            stated
        } else if is_pass && leads && word.as_str() != "pass" {
            items(after)
        } else {
            continue;
        };
        phrases.extend(stated);
        from = word.end();
    }
    phrases
}

/// "No lint errors" and "it compiles" hold their own subject; "no errors" takes the one before it.
fn self_contained<'a>(words: &'a str, before: &'a str, sequel: &'a str) -> Vec<Phrase<'a>> {
    let is_verb = !regex!(r"^(?:no|zero|0) ").is_match(words);
    let own = subjects_in(words).last().or(words.starts_with("linted").then_some(Subject::Lint));
    let own = own
        .or(words.contains("type ").then_some(Subject::Types))
        .or(words.starts_with("compile").then_some(Subject::Build));
    // "Builds" after a comma or an adjective is a noun.
    let has_actor = regex!(r"\b(?:it|this|everything|code|project|app|crate|package|module|side|changes?|now|still|also|is|been|formatted and)\s+$").is_match(before);
    match own {
        Some(_) if is_verb && !has_actor => Vec::new(),
        Some(_) => vec![Phrase { subject: own, words, sequel }],
        None => subjects_ending(before, sequel),
    }
}

/// "The tests pass now" ends with its verb; "the test passes a string" goes on to an object.
fn ends_a_statement(after: &str) -> bool {
    let goes_on = regex!(r"^(?:[\w-]| +[a-z_\d])").is_match(after);
    let adverb = regex!(
        r"^ +(?:now|again|too|with|without|in|on|across|after|and|for|under|within|during|at|as well|as expected|here|locally|fine|green|clean|including|except|apart|both|this time|end-to-end|\d+/\d+|\w+ly)\b"
    );
    let not_now = regex!(
        r"^ +(?:on (?:main|master|the base)|in isolation|\w*\s*(?:if|when|once|before|only)\b)"
    );
    (!goes_on || adverb.is_match(after)) && !not_now.is_match(after)
}

fn split_list(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let items: Vec<&str> = regex!(r",|\band\b|[&+:—–/]").split(text).collect();
    items.into_iter().filter(|item| item.contains(char::is_alphanumeric))
}

/// A few words with no verb among them.
fn is_bare(item: &str) -> bool {
    // After an article, a participle is an adjective: "the updated tests".
    let item = &regex!(r"\bthe \w+ed\b").replace(item, "the");
    let verb = regex!(
        r"\b(?:added|updated|fixed|removed|changed|created|wrote|written|ran|fix|add|adds|run \w|is|are|was|were|no|not|zero|coverage|this|that|it|used|uses|\w+ed in)\b"
    );
    item.split_whitespace().count() <= 7 && !verb.is_match(item)
}

/// The check that these words end with, and so are about.
fn head(item: &str) -> Option<Subject> {
    let trailing = regex!(
        r"^(?:[\s.)]*$|\s*\(|\s*(?:in|for|of|under|across|from|on) \S+(?: \S+){0,3}\s*$| (?:checks?|step|gate|job|task|run|script|pass)[\s.)]*$)"
    );
    let ends = |subject: &Subject| {
        noun(*subject)
            .find_iter(item)
            .last()
            .is_some_and(|found| trailing.is_match(&item[found.end()..]))
    };
    // "Type check" and "lint tests" can match twice; the more particular wins.
    [Subject::Types, Subject::Lint, Subject::Build, Subject::Tests].into_iter().find(ends)
}

/// The checks in a list that follows its verb.
fn items(list: &str) -> Vec<Phrase<'_>> {
    let bare = split_list(list).take_while(|item| is_bare(item));
    bare.filter_map(|words| Some(Phrase { subject: Some(head(words)?), words, sequel: words }))
        .collect()
}

/// The subject that `before` ends with, and those listed with it: "lint, types and tests all".
fn subjects_ending<'a>(before: &'a str, sequel: &'a str) -> Vec<Phrase<'a>> {
    let linking = regex!(
        r"(?:\([^)]*\)|\b(?:all|both|are|is|now|still|also|again|have|has|in place and|remains?|stays?|comes? back|came back|ran|runs|continue to|completed?|completes|finished|shows?|reports?|reported|found|with)\b|\b\d+(?:/\d+)?|[\s:|=→—–✅✓✔\x{fe0f}-])*$"
    );
    let named = &before[..linking.find(before).map_or(before.len(), |found| found.start())];
    let mut phrases = Vec::new();
    let mut names_checks = false;
    for (distance, words) in split_list(named).rev().enumerate() {
        let subject = head(words);
        if !is_bare(words) && (distance > 0 || subject.is_none()) {
            break;
        }
        names_checks |= distance == 0 && regex!(r"\b(?:checks?|gates|hooks|tasks|jobs|verifications?|validation|everything|workflow|pipeline|ci)\s*$").is_match(words);
        phrases.extend(subject.map(|subject| Phrase {
            subject: Some(subject),
            words,
            sequel: if distance == 0 { sequel } else { words },
        }));
    }
    let is_counted = regex!(r"(?:^|[(,:—–]|\ball)\s*\d+(?:/\d+)?\s*$").is_match(before)
        && sequel.contains("pass");
    let is_all = named.trim_matches(|c: char| !c.is_alphanumeric()).is_empty()
        && regex!(r"\b(?:all|both)\b").is_match(before);
    if phrases.is_empty() && is_counted {
        phrases.push(Phrase { subject: Some(Subject::Tests), words: "", sequel });
    } else if names_checks || (is_all && !sequel.ends_with("clean")) {
        phrases.push(Phrase { subject: None, words: "", sequel });
    }
    phrases
}

/// A line with no verb, made a claim by a tick, by the heading above it, or by a label of its own.
fn listed<'a>(masked: &'a str, sentence: &Sentence) -> Vec<Phrase<'a>> {
    let label = regex!(r"^(?:(?:locally )?(?:verified|validated|tested|checked)(?: locally)? (?:with|via|by running|using)|verification|validation|tests? run|testing):?\s").find(masked);
    let list = &masked[label.map_or(0, |label| label.end())..];
    let is_ticked = sentence.is_ticked || masked.contains(['✅', '✓', '✔']);
    let is_marked = is_ticked
        || label.is_some()
        || matches!(sentence.heading, Heading::Passed | Heading::Results);
    if !is_marked || is_hedged(masked) || !admissions::in_sentence(masked).is_empty() {
        return Vec::new();
    }

    let list = regex!(r"^\W*(?:ran |run )?(.*?)[\s|✅✓✔\x{fe0f}]*$")
        .captures(list)
        .and_then(|found| found.get(1))
        .map_or(list, |found| found.as_str());
    let mut phrases = items(list.split(['|', '✅', '✓', '✔']).next().unwrap_or(list));
    match sentence.heading {
        Heading::Passed => {}
        // A tick may only mean that the tests were written.
        _ if is_ticked => phrases.retain(|phrase| regex!(r"^[\W\d]*(?:(?:all|unit|integration|\d+) )*(?:\w+_cmd|tests|lint\w*|build|type[- ]?check\w*|types|clippy|tsc)\b[\W\d]*$").is_match(phrase.words)),
        _ if label.is_some() || sentence.heading == Heading::Results => phrases.retain(|phrase| phrase.words.contains("_cmd")),
        _ => phrases.clear(),
    }
    phrases
}
