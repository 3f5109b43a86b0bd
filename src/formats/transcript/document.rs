//! A session that is one JSON document, with a header around a list of messages.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

/// Whether a file whose first record begins with this line is one. A file of lines opens with a
/// whole record, and no agent's first record holds the messages.
pub fn begins(line: &str) -> bool {
    (line.trim() == "{" && line.ends_with('\n')) || fields(line).is_ok_and(|all| has_messages(&all))
}

/// The header and then each message, with the line that it starts on. No two share a number, since
/// steps are put in order by it.
pub fn split(text: &str, mut take: impl FnMut(u32, &str)) -> serde_json::Result<()> {
    // `opencode export` may print a line of its own first.
    let mut header = fields(&text[text.find('{').unwrap_or(0)..])?;
    let messages = header.remove("messages").map_or("[]", RawValue::get);
    let messages: Vec<&RawValue> = serde_json::from_str(messages)?;
    take(1, &serde_json::to_string(&header)?);
    let (mut counted, mut line, mut number) = (0, 1, 1);
    for message in messages.into_iter().map(RawValue::get) {
        let start = message.as_ptr().addr() - text.as_ptr().addr();
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..start]).count() as u32;
        (counted, number) = (start, line.max(number + 1));
        take(number, message);
    }
    Ok(())
}

fn fields(text: &str) -> serde_json::Result<BTreeMap<String, &RawValue>> {
    serde_json::from_str(text)
}

fn has_messages(fields: &BTreeMap<String, &RawValue>) -> bool {
    fields.get("messages").is_some_and(|list| list.get().starts_with('['))
}
