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

pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Each stem in `text`, with a word that it came from. `refundAmount` gives `refund` and `amount`.
pub fn stems(text: &str) -> BTreeMap<String, String> {
    static IS_FILLER: LazyLock<HashSet<&str>> = LazyLock::new(|| FILLER.split(' ').collect());
    let stemmer = Stemmer::create(Algorithm::English);
    let parts = regex!(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?:\b|_|\d)|\p{Lo}+").find_iter(text);
    let mut words: Vec<String> = parts
        .map(|part| part.as_str().trim_end_matches(|c: char| !c.is_alphabetic()).to_lowercase())
        .filter(|word| word.len() > 2)
        .collect();
    words.sort_unstable();
    words.dedup();
    let meaningful = words.into_iter().filter(|word| !IS_FILLER.contains(word.as_str()));
    meaningful.map(|word| (stemmer.stem(&word).into_owned(), word)).collect()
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
