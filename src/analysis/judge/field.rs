//! The fields of a reply, read as a model writes them.

use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;

use crate::domain::text::one_line;

/// The most characters that are kept of one of the judge's sentences.
pub const LONGEST_REMARK: usize = 400;

pub struct Field {
    pub name: &'static str,
    pub kind: Kind,
    pub meaning: &'static str,
}

pub enum Kind {
    Text,
    Number,
    OneOf(&'static [&'static str]),
}

/// On one line, with each run of white space as one space.
pub fn folded(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A label as a model may write it: `F3`, `[F3]` or `[F3] Receipts are emailed`.
pub fn label_in(text: &str) -> &str {
    let text = text.trim();
    let bracketed = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    bracketed.map_or(text, |(label, _)| label.trim())
}

/// A sentence of the judge's that an answer cannot do without.
pub fn remark(text: &str) -> Result<String, String> {
    Some(one_line(text, LONGEST_REMARK))
        .filter(|remark| !remark.is_empty())
        .ok_or_else(|| "it gives no reason".to_owned())
}

/// A [`remark`] that is shown where nothing else tells whose it is.
pub fn attributed(text: &str) -> Result<String, String> {
    remark(text).map(|remark| format!("a model says: {remark}"))
}

/// Text, for which a model may write a number or null.
pub(super) fn text<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    match Value::deserialize(from)? {
        Value::String(text) => Ok(text),
        Value::Number(number) => Ok(number.to_string()),
        Value::Null => Ok(String::new()),
        other => Err(D::Error::custom(format!("{other} is not text"))),
    }
}

/// A number, which a model may put in quotes.
pub(super) fn number<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    let text = text(from)?;
    text.trim().parse().map_err(|_| D::Error::custom(format!("“{text}” is not a number")))
}
