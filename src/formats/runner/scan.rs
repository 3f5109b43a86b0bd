//! Numbers and text picked out of a line.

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

/// Adds up the numbers that follow any of `labels`, as in "Passed: 3, Failed: 1".
pub fn labelled(summary: &str, labels: &[&str]) -> u32 {
    let pairs = summary.split(',').filter_map(|pair| pair.rsplit_once(':'));
    let wanted = pairs.filter(|(label, _)| labels.contains(&label.trim()));
    let numbers = wanted.filter_map(|(_, value)| value.trim().trim_end_matches('.').parse().ok());
    numbers.fold(0, u32::saturating_add)
}

/// Whether the whole line has this shape, in which `{}` is any text and `{#}` is a number.
pub fn fits(line: &str, shape: &str) -> bool {
    holes::<0>(line, shape).is_some()
}

pub fn fits_any(line: &str, shapes: &[&str]) -> bool {
    shapes.iter().any(|shape| fits(line, shape))
}

/// What stands for each `{}`, in a line that [`fits`]. Each takes as little as it can.
pub fn holes<'a, const N: usize>(line: &'a str, shape: &str) -> Option<[&'a str; N]> {
    // Nearly every line is turned away by its first or last byte.
    let agree =
        |ours: Option<u8>, theirs: Option<u8>| matches!(ours, Some(b'{' | b'}')) || ours == theirs;
    if !agree(shape.bytes().next(), line.bytes().next())
        || !agree(shape.bytes().last(), line.bytes().last())
    {
        return None;
    }
    if !line.starts_with(shape.split('{').next()?) || !line.ends_with(shape.rsplit('}').next()?) {
        return None;
    }
    let mut pieces = shape.split("{}").peekable();
    let mut rest = after(line, pieces.next()?)?;
    let mut found = [""; N];
    let mut slots = found.iter_mut();
    while let Some(piece) = pieces.next() {
        let is_last = pieces.peek().is_none();
        let try_at = |at: usize| {
            after(&rest[at..], piece).filter(|end| !is_last || end.is_empty()).map(|end| (at, end))
        };
        let (at, end) = match piece.chars().next() {
            Some(first) => rest.match_indices(first).find_map(|(at, _)| try_at(at))?,
            None => (rest.len(), ""),
        };
        if let Some(slot) = slots.next() {
            *slot = &rest[..at];
        }
        rest = end;
    }
    rest.is_empty().then_some(found)
}

/// What follows `piece` at the start of `text`.
fn after<'a>(text: &'a str, piece: &str) -> Option<&'a str> {
    let mut literals = piece.split("{#}");
    let rest = text.strip_prefix(literals.next()?)?;
    literals.try_fold(rest, |rest, literal| {
        let end = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        end.strip_prefix(literal).filter(|_| end.len() < rest.len())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_is_the_whole_line() {
        assert_eq!(holes("adds (a) (12ms)", "{} ({#}ms)"), Some(["adds (a)"]));
        assert_eq!(holes("é: b: c", "{}: {}"), Some(["é", "b: c"]));
        for line in ["Found  errors", "Found 2 errors.", " Found 2 errors", ""] {
            assert!(!fits(line, "Found {#} errors"), "{line}");
        }
    }
}
