//! Small helpers for the sentences that findings and screens are made of.

use unicode_segmentation::UnicodeSegmentation;

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b, c and 2 more".
pub fn some_of(all: impl ExactSizeIterator<Item = impl ToString>) -> String {
    const MOST_NAMED: usize = 3;
    let more = all.len().saturating_sub(MOST_NAMED);
    let named = all.take(MOST_NAMED).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{named} and {more} more") } else { named }
}

/// `next_step`, after a guess at what was meant if there is one.
pub fn suggesting(meant: Option<&str>, next_step: &str) -> String {
    meant.map_or(next_step.to_owned(), |meant| {
        format!("did you mean `{meant}`? If not, {next_step}")
    })
}

/// The name that `typed` is most likely a slip for, if any is close.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let scored =
        names.into_iter().map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name));
    scored
        .filter(|(score, _)| *score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// At most `limit` characters, with an ellipsis where the text was cut.
pub fn clipped(text: &str, limit: usize) -> String {
    let mut starts = text.grapheme_indices(true).map(|(start, _)| start);
    match (starts.nth(limit.saturating_sub(1)), starts.next()) {
        (Some(cut), Some(_)) => format!("{}…", text[..cut].trim_end()),
        _ => text.to_owned(),
    }
}

/// [`clipped`], with each run of white space folded into one space.
pub fn one_line(text: &str, limit: usize) -> String {
    clipped(&text.split_whitespace().take(limit).collect::<Vec<_>>().join(" "), limit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clips_between_characters_and_only_when_needed() {
        assert_eq!(clipped("abcd", 4), "abcd");
        assert_eq!(clipped("abcde", 4), "abc…");
        assert_eq!(clipped("e\u{301}e\u{301}e\u{301}", 2), "e\u{301}…");
        assert_eq!(one_line(" a\n\n b\tc ", 20), "a b c");
    }
}
