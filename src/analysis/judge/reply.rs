//! Finds the answer in whatever the judge printed, and keeps the entries that check out.

use serde::Deserialize;
use serde_json::Value;

use super::{
    Part,
    question::{Judged, Question, subject},
};
use crate::domain::{not_read::NotRead, text::one_line};

/// Beyond this, dropped entries are only counted.
const MOST_LISTED: usize = 10;

/// The entries of the last object that has the token, be it amid prose, in a fence, or in a field
/// or a string of a tool's own JSON. An earlier one is a draft.
pub fn entries_in(output: &str, token: &str) -> Option<Vec<Value>> {
    let (mut rest, mut last) = (output, None);
    while let Some(start) = rest.find('{') {
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter();
        let length = match values.next() {
            Some(Ok(value)) => {
                last = within(&value, token).or(last);
                values.byte_offset()
            }
            _ => 1,
        };
        rest = &rest[start + length..];
    }
    last
}

fn within(value: &Value, token: &str) -> Option<Vec<Value>> {
    match value {
        Value::Object(_) if value["token"] == token => value["answers"].as_array().cloned(),
        // The wrapper of a call that failed, whatever else it holds.
        Value::Object(_) if value["is_error"] == true => None,
        Value::Object(fields) => fields.values().rev().find_map(|value| within(value, token)),
        Value::Array(items) => items.iter().rev().find_map(|value| within(value, token)),
        Value::String(text) if text.contains(token) => entries_in(text, token),
        _ => None,
    }
}

/// An error if there are entries, and not one has the form that was asked for.
pub fn read<Q: Question>(
    question: &Q,
    entries: &[Value],
    shown: &Part,
) -> Result<Judged<Vec<Q::Answer>>, String> {
    let entries: Vec<_> = (entries.iter().map(Q::Entry::deserialize))
        .map(|entry| entry.map_err(|error| one_line(&error.to_string(), 160)))
        .collect();
    if let Some(Err(why)) = entries.first()
        && entries.iter().all(Result::is_err)
    {
        return Err(format!("no answer in its reply has the form that was asked for: {why}"));
    }
    let (mut value, mut dropped) = (Vec::new(), Vec::new());
    for entry in entries {
        match entry.and_then(|entry| question.check(entry, shown)) {
            Ok(answer) => value.push(answer),
            Err(why) => dropped.push(format!("an answer was dropped: {why}")),
        }
    }
    if dropped.len() > MOST_LISTED {
        let more = dropped.drain(MOST_LISTED - 1..).count();
        dropped.push(format!("{more} more answers were dropped"));
    }
    let not_read = dropped.into_iter().map(|why| NotRead::minor(subject::<Q>(), why)).collect();
    Ok(Judged { value, not_read })
}
