//! JSON lines as agents really write them.

use std::borrow::Cow;

use jiff::Timestamp;
use regex::{Captures, regex};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::reader::Skip;

/// A field that is left unparsed until it is needed.
pub type Raw<'a> = Option<&'a RawValue>;

/// Hands over each record of a line. There can be several, when two writers ran together.
pub fn each_record<'a, T: Deserialize<'a>>(
    line: &'a str,
    mut take: impl FnMut(T) -> Result<(), Skip>,
) -> Result<(), Skip> {
    let mut records = serde_json::Deserializer::from_str(line).into_iter();
    records.try_for_each(|record| take(record.map_err(|_| Skip::Malformed)?))
}

/// Reads a value that was left unparsed. Another shape than expected is `None`.
pub fn parse<'a, T: Deserialize<'a>>(raw: &'a RawValue) -> Option<T> {
    serde_json::from_str(raw.get()).ok()
}

/// Reads a string, even one in which truncation has cut an emoji in half.
pub fn string(raw: &RawValue) -> Option<String> {
    if !raw.get().starts_with('"') {
        return None;
    }
    parse(raw).or_else(|| serde_json::from_str(&without_lone_surrogates(raw.get())).ok())
}

/// Reads a time that is either text or milliseconds.
pub fn time(raw: Raw) -> Option<Timestamp> {
    parse(raw?).or_else(|| Timestamp::from_millisecond(parse(raw?)?).ok())
}

/// Reads content that is either a string or a list of blocks with a `text` each.
pub fn text(raw: &RawValue) -> String {
    string(raw).unwrap_or_else(|| texts(raw).join("\n"))
}

/// As [`text`], with the blocks kept apart.
pub fn texts(raw: &RawValue) -> Vec<String> {
    #[derive(Deserialize)]
    struct Block<'a> {
        #[serde(borrow)]
        text: Option<&'a RawValue>,
    }
    let blocks: Vec<Block> = parse(raw).unwrap_or_default();
    string(raw).into_iter().chain(blocks.iter().filter_map(|block| string(block.text?))).collect()
}

fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    let escape = regex!(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)");
    escape.replace_all(json, |found: &Captures| match found.get(1) {
        Some(_) => "\u{fffd}".to_owned(),
        None => found[0].to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_an_emoji_spoils_nothing_else() {
        let raw: &RawValue = serde_json::from_str(r#""\ud83d\ude00 \\ud83d \ud83d""#).unwrap();
        assert_eq!(string(raw).as_deref(), Some("😀 \\ud83d \u{fffd}"));
    }
}
