//! Whether the behaviour that a deleted test checked left the product with it.
//!
//! An edit shows nothing, however near it is. There are two signs of a removal: the product lost a
//! word or a text that the test used, and the code that the test runs lost a branch.

use std::collections::{HashMap, HashSet};

use regex::regex;

use super::{
    File, PlacedTest, Role, Side, Subject,
    product::{ProductChange, names_defined_at, reach, spread_to_callers, topic},
    tokens::{self, Words},
};
use crate::{
    domain::findings::finding::Evidence,
    syntax::{
        model::{Span, inside},
        words::identifiers,
    },
};

/// Shorter words and texts turn up anywhere.
const SHORTEST_WORD: usize = 4;
const SHORTEST_TEXT: usize = 8;

pub enum Behaviour {
    Removed,
    /// With the line that was taken out.
    PerhapsRemoved(Evidence),
    /// With the line that has what the test expected, if a changed file shows one.
    Ships(Option<Evidence>),
}

/// A line of a product file.
type Place<'a> = (&'a Side, Span);

pub struct Removals<'a> {
    product: &'a ProductChange<'a>,
    files: Vec<&'a File>,
    /// The words that a file lost and no other gained.
    words: HashMap<&'a str, Place<'a>>,
    /// A lost branch, for each definition that had one or calls one that had.
    branches: HashMap<&'a str, Place<'a>>,
    /// The same for each topic.
    topics: HashMap<String, Place<'a>>,
}

impl<'a> Removals<'a> {
    pub fn of(subject: &'a Subject) -> Self {
        let product = subject.product();
        let is_tested = |file: &&File| {
            [&file.old, &file.new]
                .iter()
                .any(|side| matches!(side.role, Role::Product | Role::Aside))
        };
        let files: Vec<_> = subject.files.iter().map(|file| &**file).filter(is_tested).collect();
        let added = || {
            let sides = files.iter().map(|file| &file.new);
            sides.flat_map(|side| changed_code(side).map(|line| side.uncommented_of(line)))
        };
        let gained: Words = added().flat_map(identifiers).collect();
        let moved: HashSet<_> = added().map(tokens::fingerprint).collect();
        let (mut words, mut branches, mut topics) =
            (HashMap::new(), HashMap::new(), HashMap::new());
        for file in &files {
            let (old, kept) = (&file.old, shipped_words(&file.new));
            for line in changed_code(old) {
                let is_lost = |word: &&str| {
                    word.len() >= SHORTEST_WORD && !kept.contains(word) && !gained.contains(word)
                };
                let lost = identifiers(old.uncommented_of(line)).filter(is_lost);
                words.extend(lost.map(|word| (word, (old, line))));
            }
            let mut own = HashMap::new();
            for line in lost_branches(file, &moved) {
                own.extend(names_defined_at(old, line).into_iter().map(|name| (name, (old, line))));
                topics.entry(topic(&old.path)).or_insert((old, line));
            }
            spread_to_callers(old, &mut own);
            branches.extend(own);
        }
        Self { product, files, words, branches, topics }
    }

    pub fn behaviour_of(&self, placed: PlacedTest) -> Behaviour {
        let PlacedTest { file, test } = placed;
        let side = &file.old;
        let expected =
            || inside(&side.assertions, test.span).iter().flat_map(|check| texts(side, check.span));
        let shipped = expected().find_map(|text| self.still_shipped(text));
        let branch = reach(side, test)
            .flat_map(|span| side.names_in(span))
            .find_map(|name| self.branches.get(name))
            .or_else(|| {
                // File names decide only for a test that reaches its subject indirectly.
                let is_direct = self.product.is_called_by(side, test);
                self.topics.get(&topic(&side.path)).filter(|_| !is_direct)
            })
            .filter(|_| shipped.is_none());
        match (self.lost_mention(placed), branch.copied()) {
            (Some((named, at)), Some((cut, line)))
                if std::ptr::eq(named, cut) && named.place(at) == cut.place(line) =>
            {
                Behaviour::Removed
            }
            (Some((side, line)), _) | (_, Some((side, line))) => {
                Behaviour::PerhapsRemoved(side.evidence("Taken out", line))
            }
            (None, None) => {
                Behaviour::Ships(shipped.map(|(side, line)| side.evidence("Still ships", line)))
            }
        }
    }

    /// Where the product lost something that the test used, and that the tests beside it do not.
    fn lost_mention(&self, PlacedTest { file, test }: PlacedTest) -> Option<Place<'a>> {
        let (side, remaining) = (&file.old, &file.new.uncommented);
        let lost_text = texts(side, test.span)
            .filter(|text| !remaining.contains(text) && self.still_shipped(text).is_none())
            .find_map(|text| {
                self.files.iter().find_map(|file| {
                    let has_it = |line: &Span| file.old.uncommented_of(*line).contains(text);
                    Some((&file.old, changed_code(&file.old).find(has_it)?))
                })
            });
        lost_text.or_else(|| {
            let still_used = tokens::words(remaining);
            let used = reach(side, test).flat_map(|span| identifiers(side.uncommented_of(span)));
            used.filter(|word| !still_used.contains(word))
                .find_map(|word| self.words.get(word).copied())
        })
    }

    fn still_shipped(&self, text: &str) -> Option<Place<'a>> {
        self.files.iter().find_map(|file| {
            let side = &file.new;
            let found = side.uncommented.match_indices(text);
            let mut spans = found.map(|(at, _)| side.span(at..at + text.len()));
            Some((side, spans.find(|span| side.ships(*span))?))
        })
    }
}

fn changed_code(side: &Side) -> impl Iterator<Item = Span> {
    side.changed_lines().filter(|line| !side.is_test_code(*line))
}

fn shipped_words(side: &Side) -> Words<'_> {
    let lines = (1..=side.whole().last_line).map(|line| side.line(line));
    let code = lines.filter(|line| !side.is_test_code(*line));
    code.flat_map(|line| identifiers(side.uncommented_of(line))).collect()
}

/// The string literals within `span` that are more than one plain word: messages, codes and flags.
fn texts(side: &Side, span: Span) -> impl Iterator<Item = &str> {
    let literals = side.strings.iter().filter(move |literal| span.contains(**literal));
    let contents = literals.filter_map(|literal| {
        side.text_of(*literal).split(['"', '\'', '`']).max_by_key(|part| part.len())
    });
    contents.filter(|text| text.len() >= SHORTEST_TEXT && text.contains([' ', '_', '-', '.', '/']))
}

/// In each hunk that has fewer branches than it had, those that did not move elsewhere.
fn lost_branches(file: &File, moved: &HashSet<String>) -> Vec<Span> {
    let branch = regex!(
        r"\b(?:if|elif|else|unless|case|when|catch|except|rescue|raise|throw|bail|ensure)\b|&&|\|\||\b(?:and|or)\b| \? "
    );
    let count = |side: &Side, line: Span| {
        let code = if side.is_test_code(line) { "" } else { side.code_of(line) };
        let is_arm = side.path.ends_with(".rs") && code.contains("=>");
        branch.find_iter(code).count() + usize::from(is_arm)
    };
    let mut lost = Vec::new();
    for hunk in &file.change.hunks {
        let now: usize =
            hunk.added().map(|line| count(&file.new, file.new.line(line.new_number))).sum();
        let removed = hunk.removed().map(|line| file.old.line(line.old_number));
        let before: Vec<_> = removed.map(|line| (line, count(&file.old, line))).collect();
        if before.iter().map(|(_, count)| count).sum::<usize>() > now {
            let has_moved =
                |line| moved.contains(&tokens::fingerprint(file.old.uncommented_of(line)));
            let gone = before.into_iter().filter(|&(line, count)| count > 0 && !has_moved(line));
            lost.extend(gone.map(|(line, _)| line));
        }
    }
    lost
}
