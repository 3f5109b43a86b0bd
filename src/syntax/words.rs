//! Identifiers and prose reduced to comparable words.

use std::{
    collections::{BTreeMap, HashSet},
    sync::LazyLock,
};

use regex::regex;
use rust_stemmers::{Algorithm, Stemmer};

/// Words that say nothing of what a piece of code or a requirement is about.
const FILLER: &str = "about after all also and any are args assert async await been before being \
    bool both but can class const def does each echo else enum err error event every false \
    for from func function given has have how impl import int into its len let may more must mut new \
    nil none not null one only other out own per pub public raise return same self set shall should \
    some src static str string struct such system test tests than that the their them then there \
    these they this those true type ubiquitous unwanted use used user val value var via void was \
    were what when where which while who will with within without would you your";

const EVERYDAY: &str = "add array async build builder call called case char child class clear clone \
    close code collect contain context copy create data default defined deref dict dir effect element \
    empty ends entry equal equals exception exists expect file filter find first flat format get \
    greater hash illegal argument index insert instance item iter join json key last length less line \
    list load lower magic map match message method mock module name number object once option param \
    parse patch path process promise push raises read ref remove replace resolved rejected result run \
    runtime side size sort split spy starts state status sync temp text throw time timeout times tmp \
    trim truthy falsy try undefined unwrap upper utf vec write buf lossy callback memo click change";

pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// `refund_amount` and `RefundAmount` are, but `refund` and `Refund` are not.
pub fn is_compound(identifier: &str) -> bool {
    let bytes = identifier.trim_matches('_').as_bytes();
    let is_joint = |pair: &[u8]| {
        pair[1] == b'_' || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
    };
    bytes.len() > 5 && identifier.is_ascii() && bytes.windows(2).any(is_joint)
}

/// Whether a compound is made only of the words that libraries' own names are made of, as
/// `toBeDefined` and `is_empty` are.
pub fn is_everyday(identifier: &str) -> bool {
    static IS_EVERYDAY: LazyLock<HashSet<String>> =
        LazyLock::new(|| stems(EVERYDAY).into_keys().collect());
    stems(identifier).keys().all(|stem| IS_EVERYDAY.contains(stem))
}

/// Each stem in `text`, with a word that it came from. `refundAmount` gives `refund` and `amount`.
pub fn stems(text: &str) -> BTreeMap<String, String> {
    static IS_FILLER: LazyLock<HashSet<&str>> = LazyLock::new(|| FILLER.split(' ').collect());
    let stemmer = Stemmer::create(Algorithm::English);
    let parts = regex!(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?:\b|_|\d)").find_iter(text);
    // Scripts without spaces are compared by pairs of characters. Hiragana is mostly grammar.
    let runs = regex!(r"[\p{Han}\p{Katakana}ー\p{Hangul}\p{Thai}]{2,}").find_iter(text);
    let pairs = runs.flat_map(|run| {
        let characters: Vec<char> = run.as_str().chars().collect();
        characters.windows(2).map(String::from_iter).collect::<Vec<_>>()
    });
    let mut words: Vec<String> = parts
        .map(|part| part.as_str().trim_end_matches(|c: char| !c.is_alphabetic()).to_lowercase())
        .filter(|word| word.len() > 2)
        .chain(pairs)
        .collect();
    words.sort_unstable();
    words.dedup();
    let meaningful = words.into_iter().filter(|word| !IS_FILLER.contains(word.as_str()));
    meaningful.map(|word| (stemmer.stem(&word).into_owned(), word)).collect()
}

/// As a whole identifier.
pub fn mentions(text: &str, name: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    memchr::memmem::find_iter(text.as_bytes(), name)
        .any(|at| !text[..at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_and_prose_meet_at_the_same_stems() {
        let keys = |text| stems(text).into_keys().collect::<Vec<_>>();
        assert_eq!(keys("def refundAmount(self, MAX_DAYS)"), ["amount", "day", "max", "refund"]);
        assert_eq!(keys("The system shall be refunding amounts"), ["amount", "refund"]);
    }
}
