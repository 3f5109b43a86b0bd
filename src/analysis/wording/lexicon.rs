//! The words of every language, and which language a text is in.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::Deserialize;

use super::class::{Class, Classes};

/// English comes first: every other language borrows from it the words that it does not list.
const FILES: &[&str] = &[
    include_str!("lexicons/english.toml"),
    include_str!("lexicons/chinese.toml"),
    include_str!("lexicons/japanese.toml"),
    include_str!("lexicons/spanish.toml"),
    include_str!("lexicons/portuguese.toml"),
    include_str!("lexicons/german.toml"),
    include_str!("lexicons/french.toml"),
    include_str!("lexicons/russian.toml"),
];

static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::load);

/// A place in `FILES`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Language(usize);

/// What the grammar needs to know of a language.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Syntax {
    /// Negation and mood may come after the verb.
    pub mood_follows: bool,
    /// Adjectives may come after the noun.
    pub adjectives_follow: bool,
    /// A noun and what narrows it are written as one word.
    pub compounds: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    syntax: Syntax,
    words: BTreeMap<Class, String>,
}

/// A trie over the characters of all entries, so that one walk finds the longest.
struct Lexicon {
    nodes: Vec<Node>,
    syntaxes: Vec<Syntax>,
}

#[derive(Default)]
struct Node {
    /// Sorted.
    next: Vec<(char, usize)>,
    /// A bit for each ASCII character in `next`, which saves the search for most text.
    ascii: u128,
    senses: Vec<(Language, Classes)>,
}

impl Node {
    /// Its place in `next`, or where it would go.
    fn edge(&self, letter: char) -> Result<usize, usize> {
        if !letter.is_ascii() {
            return self.next.binary_search_by_key(&letter, |edge| edge.0);
        }
        let bit = 1 << letter as u8;
        let place = (self.ascii & (bit - 1)).count_ones() as usize;
        if self.ascii & bit == 0 { Err(place) } else { Ok(place) }
    }

    fn sense(&self, language: Language) -> Option<Classes> {
        self.senses.iter().find(|(of, _)| *of == language).map(|(_, classes)| *classes)
    }
}

impl Lexicon {
    fn load() -> Self {
        let mut lexicon = Self { nodes: vec![Node::default()], syntaxes: Vec::new() };
        for (index, text) in FILES.iter().enumerate() {
            // A test sees to it that every file parses.
            let file: File = toml::from_str(text).unwrap_or_default();
            lexicon.syntaxes.push(file.syntax);
            for (class, list) in file.words {
                let entries = list.split([',', '\n']).map(str::trim).filter(|e| !e.is_empty());
                for form in entries.flat_map(forms) {
                    lexicon.insert(&form, Language(index), class);
                }
            }
        }
        lexicon
    }

    fn insert(&mut self, form: &str, language: Language, class: Class) {
        let mut at = 0;
        for letter in form.chars().map(fold) {
            let fresh = self.nodes.len();
            let node = &mut self.nodes[at];
            match node.edge(letter) {
                Ok(found) => at = node.next[found].1,
                Err(place) => {
                    node.next.insert(place, (letter, fresh));
                    node.ascii |= 1_u128.checked_shl(letter.into()).unwrap_or(0);
                    self.nodes.push(Node::default());
                    at = fresh;
                }
            }
        }
        match self.nodes[at].senses.last_mut() {
            Some((of, classes)) if *of == language => *classes = *classes | class,
            _ => self.nodes[at].senses.push((language, class.into())),
        }
    }

    /// Visits the entries that `text` starts with, shortest first, each with its length.
    fn entries(&self, text: &str, mut visit: impl FnMut(usize, &Node)) {
        let mut node = &self.nodes[0];
        for (at, letter) in text.char_indices() {
            let Ok(edge) = node.edge(fold(letter)) else { return };
            node = &self.nodes[node.next[edge].1];
            let end = at + letter.len_utf8();
            if !node.senses.is_empty() && (!is_spaced(letter) || !continues_word(&text[end..])) {
                visit(end, node);
            }
        }
    }

    /// Visits the entries of any language at each place where a word can start.
    fn scan(&self, text: &str, mut visit: impl FnMut(&Node)) {
        let mut in_word = false;
        for (at, letter) in text.char_indices() {
            let was_in_word = std::mem::replace(&mut in_word, is_spaced(letter));
            let is_start = if in_word { !was_in_word } else { !letter.is_ascii() };
            if is_start {
                self.entries(&text[at..], |_, node| visit(node));
            }
        }
    }
}

/// "Pass(|es|ed)" stands for three forms.
fn forms(entry: &str) -> Vec<String> {
    let group = entry.split_once('(').and_then(|(stem, rest)| Some((stem, rest.split_once(')')?)));
    let Some((stem, (endings, rest))) = group else { return vec![entry.to_owned()] };
    let rests = forms(rest);
    let with_ending = |ending| rests.iter().map(move |rest| format!("{stem}{ending}{rest}"));
    endings.split('|').flat_map(with_ending).collect()
}

fn fold(letter: char) -> char {
    match letter {
        _ if letter.is_ascii() => letter.to_ascii_lowercase(),
        '’' => '\'',
        'ё' | 'Ё' => 'е',
        _ => letter.to_lowercase().next().unwrap_or(letter),
    }
}

/// Whether it is a letter or digit of a script that puts spaces between words.
pub fn is_spaced(letter: char) -> bool {
    letter < '\u{2e80}' && letter.is_alphanumeric()
}

/// Whether a word goes on into `rest`, as in `test_case`, `test.rs` and `test-only`.
pub fn continues_word(rest: &str) -> bool {
    let mut letters = rest.chars();
    match letters.next() {
        Some('-' | '_' | '.' | '\'' | '’') => letters.next().is_some_and(is_spaced),
        next => next.is_some_and(is_spaced),
    }
}

/// What one pass over a text shows, before its language is known.
#[derive(Default)]
pub struct Survey {
    /// The classes that its words have in any language.
    pub classes: Classes,
    votes: [usize; FILES.len()],
}

impl Survey {
    pub fn of(text: &str) -> Self {
        let terms = Classes::CHECK | Classes::OUTCOME | Class::Holder;
        let mut survey = Self::default();
        LEXICON.scan(text, |node| {
            // English names of checks and outcomes turn up in every language.
            let is_borrowed = node.sense(Language::ENGLISH).is_some_and(|it| it.meets(terms));
            for (language, classes) in &node.senses {
                survey.classes = survey.classes | *classes;
                if !is_borrowed {
                    survey.votes[language.0] += if classes.meets(terms) { 4 } else { 2 };
                }
            }
        });
        survey
    }

    /// The one that knows most of the words. One small word is not enough to differ from `context`.
    pub fn language(&self, context: Language) -> Language {
        let score = |index: &usize| self.votes[*index] + if *index == context.0 { 3 } else { 0 };
        (0..FILES.len()).rev().max_by_key(score).map_or(context, Language)
    }
}

impl Language {
    pub const ENGLISH: Self = Self(0);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..FILES.len()).map(Self)
    }

    pub fn syntax(self) -> Syntax {
        LEXICON.syntaxes[self.0]
    }

    /// The length and classes of the longest entry that `text` starts with.
    pub fn longest(self, text: &str) -> Option<(usize, Classes)> {
        let sense = |node: &Node| node.sense(self).or_else(|| node.sense(Self::ENGLISH));
        let mut longest = None;
        LEXICON.entries(text, |end, node| longest = sense(node).map(|it| (end, it)).or(longest));
        longest.map(|(end, classes)| (end, classes.for_claims()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_lexicon_parses_and_has_the_words_that_a_claim_needs() {
        for text in FILES {
            let file: File = toml::from_str(text).unwrap();
            for class in [Class::Tests, Class::Pass, Class::Not, Class::Aim] {
                assert!(file.words.contains_key(&class), "{class:?}");
            }
            let mut all = file.words.values().flat_map(|list| list.split([',', '\n']));
            assert_eq!(all.find(|entry| forms(entry).concat().contains(['(', '|', ')'])), None);
        }
    }

    #[test]
    fn brackets_list_the_forms_of_an_entry() {
        assert_eq!(forms("(re|)run(|s)"), ["rerun", "reruns", "run", "runs"]);
    }
}
