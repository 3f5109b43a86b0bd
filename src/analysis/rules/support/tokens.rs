//! Code reduced to what a formatter cannot change, and measures of likeness.

use std::collections::HashSet;

use regex::regex;

use crate::syntax::words::identifiers;

pub type Words<'a> = HashSet<&'a str>;

/// Leaves out white space, quotes, brackets and separators.
pub fn fingerprint(text: &str) -> String {
    let mut kept = text.to_owned();
    kept.retain(|c| !c.is_whitespace() && !"\"'`(){},;\\".contains(c));
    kept
}

pub fn words(text: &str) -> Words<'_> {
    identifiers(text).collect()
}

/// The lower-case parts of a name or title, without the word that marks it as a test.
pub fn name_parts(name: &str) -> HashSet<String> {
    let parts = regex!(r"\p{Lu}?\p{Ll}+|\p{Lu}+|\d+|\p{Lo}+").find_iter(name);
    parts.map(|part| part.as_str().to_lowercase()).filter(|part| part != "test").collect()
}

/// From 0 for nothing in common to 1 for the same.
pub fn likeness<T: Eq + std::hash::Hash>(a: &HashSet<T>, b: &HashSet<T>) -> f32 {
    let shared = a.intersection(b).count();
    shared as f32 / (a.len() + b.len() - shared).max(1) as f32
}
