//! Numbers and groups picked out of a line.

use regex::{Captures, Regex, regex};

/// Adds up the numbers that stand before any of `words`, as in "3 passed, 1 failed".
pub fn count(summary: &str, words: &[&str]) -> u32 {
    let pairs = regex!(r"(\d+) ([a-z]+)").captures_iter(summary);
    let wanted = pairs.filter(|pair| words.contains(&&pair[2]));
    wanted.filter_map(|pair| pair[1].parse().ok()).fold(0, u32::saturating_add)
}

/// Nearly every line fails to match, and finding that out is far cheaper without the groups.
pub fn groups<'a>(pattern: &Regex, line: &'a str) -> Option<Captures<'a>> {
    pattern.is_match(line).then(|| pattern.captures(line))?
}

/// Digits that a pattern matched, which can fail to parse only by being too many.
pub fn number(digits: &str) -> u32 {
    digits.parse().unwrap_or(u32::MAX)
}
