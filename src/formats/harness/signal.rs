//! The note that an agent leaves when it pauses. Its four fields are fixed, and its syntax is not.

use std::collections::HashMap;

use regex::regex;
use serde_json::Value;

use crate::domain::reviews::grade::Signal;

const FIELDS: [&str; 4] = ["target", "since", "spec", "status"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Note {
    NoPause,
    Pause(Signal),
    /// A pause that lacks these fields.
    Incomplete(Vec<&'static str>),
}

type Fields = HashMap<&'static str, String>;

/// Where a field stands twice the later one holds, as when notes are appended to one file.
pub fn parse(text: &str) -> Note {
    let mut fields = Fields::new();
    match serde_json::from_str(text) {
        Ok(json @ (Value::Object(_) | Value::Array(_))) => read_json(&json, &mut fields),
        _ => {
            read_text(text, &mut fields);
            // The prose below front matter may well use the same words.
            if let Some(front) = regex!(r"(?s)\A\s*---\n(.*?)\n---").captures(text) {
                read_text(&front[1], &mut fields);
            }
        }
    }
    for (_, value) in fields.iter_mut().filter(|(name, _)| **name != "spec") {
        // No id, revision or time ends in a full stop, or needs full-width letters.
        *value = value.trim_end_matches('.').chars().map(half_width).collect();
    }
    if !fields.get("status").is_some_and(|status| is_pause(status)) {
        return Note::NoPause;
    }
    fields.retain(|_, value| !regex!(r"(?i)^(?:|null|none|~|-)$").is_match(value));
    let missing: Vec<_> = FIELDS.into_iter().filter(|name| !fields.contains_key(name)).collect();
    match FIELDS.map(|name| fields.remove(name)) {
        [Some(target), Some(since), Some(spec), _] => Note::Pause(Signal { target, since, spec }),
        _ => Note::Incomplete(missing),
    }
}

fn half_width(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        _ => c,
    }
}

fn is_pause(status: &str) -> bool {
    regex!(r"(?i)^\W*(?:paused?(?:$|[\W_])|(?:stopped[\W_]+(?:and[\W_]+)?)?awaiting[\W_]+(?:an?[\W_]+)?(?:verdict|grad))")
        .is_match(status)
}

fn field_named(word: &str) -> Option<&'static str> {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    FIELDS.into_iter().find(|name| name.eq_ignore_ascii_case(word))
}

fn read_json(json: &Value, fields: &mut Fields) {
    match json {
        Value::Array(items) => items.iter().for_each(|item| read_json(item, fields)),
        Value::Object(members) => {
            // Inner objects come first, so that the outermost word holds.
            members.values().for_each(|value| read_json(value, fields));
            for (key, value) in members {
                let text = match value {
                    Value::String(text) => Some(text.trim().to_owned()),
                    Value::Number(number) => Some(number.to_string()),
                    _ => None,
                };
                fields.extend(field_named(key).zip(text));
            }
        }
        _ => {}
    }
}

fn read_text(text: &str, fields: &mut Fields) {
    let text = regex!(r"(?s)<!--\s*\n.*?-->").replace_all(text, "");
    let is_rule = |line: &str| line.chars().all(|c| "|-:+= \t".contains(c));
    let mut columns: Vec<Option<&str>> = Vec::new();
    let mut awaited = None;
    for line in text.lines().filter(|line| !is_rule(line)) {
        let cells: Vec<_> = line.trim().trim_matches('|').split(['|', '\t', ',', ';']).collect();
        let names: Vec<_> = cells.iter().map(|cell| field_named(cell)).collect();
        let pairs = pairs(line);
        if names.iter().flatten().count() > 2 {
            columns = names;
        } else if cells.len() == columns.len() {
            let row = columns.iter().zip(cells);
            fields.extend(row.filter_map(|(name, cell)| Some(((*name)?, bare(cell)))));
        } else if let Some(name) = field_named(line) {
            // A heading, with its value below it.
            awaited = Some(name);
        } else if let Some(name) = awaited.take().filter(|_| pairs.is_empty()) {
            fields.insert(name, bare(line.trim_start_matches(['-', ' '])));
        } else {
            fields.extend(pairs);
        }
    }
}

fn pairs(line: &str) -> Vec<(&'static str, String)> {
    let key = regex!(
        r#"(?i)(?:^|[\s,;|{(\[])[*_`"']*(target|since|spec|status)[*_`"']*(?: *[:=：|\t]| +[-–—] )(?:\*\*|__)?"#
    );
    let other_key = regex!(r#"[,;|]\s*["']?[A-Za-z][\w-]*["']?\s*[:=]|\s[A-Za-z][\w-]*="#);
    let keys: Vec<_> = key.captures_iter(line).collect();
    // "# status: paused | running" explains the field; a heading gives it once and alone.
    if line.trim_start().starts_with('#') && keys.len() == 1 && line.contains('|') {
        return Vec::new();
    }
    let ends = keys.iter().skip(1).map(|next| next.get_match().start()).chain([line.len()]);
    let pair = |(found, end): (&regex::Captures, usize)| {
        let value = &line[found.get_match().end()..end];
        Some((field_named(&found[1])?, bare(other_key.split(value).next()?)))
    };
    keys.iter().zip(ends).filter_map(pair).collect()
}

/// A value without its quotes, its emphasis and what is said after it.
fn bare(value: &str) -> String {
    let value = value.trim_start_matches([' ', '\t', '|', '*']);
    let quoted = regex!(r#"^(?:`([^`]*)`|"([^"]*)"|'([^']*)'|“([^”]*)”|\[([^\]]*)\])"#);
    if let Some(inner) = quoted.captures(value).and_then(|all| all.iter().skip(1).flatten().next())
    {
        return inner.as_str().trim().to_owned();
    }
    let value = regex!(r"\s#\s|\s\(|\||-->").split(value).next().unwrap_or(value);
    let value = value.trim_end_matches(|c: char| c.is_whitespace() || ",;*`\"·".contains(c));
    let is_closed = |open, close| value.contains(open) || !value.ends_with(close);
    let is_whole = is_closed('{', '}') && is_closed('(', ')');
    if is_whole { value } else { value[..value.len() - 1].trim_end() }.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pause(since: &str) -> Note {
        Note::Pause(Signal { target: "F3".into(), since: since.into(), spec: "specs/a b/".into() })
    }

    #[test]
    fn every_syntax_gives_the_same_signal() {
        for text in [
            "target=F3, since=91c0de2, spec=specs/a b/, status=paused",
            "TARGET=F3 SINCE=91c0de2 SPEC=\"specs/a b/\" agent=one STATUS=PAUSED\n",
            "# Signal\ntarget: F3 # done\nsince: '91c0de2'\nspec: specs/a b/\nstatus: paused\n",
            "- **Target:** `F3`\n- **Since**: 91c0de2 (HEAD)\n* spec: specs/a b/\n- status: ⏸ Paused",
            "| Field | Value |\n|--|--|\n| target | F3 |\n| since | 91c0de2 |\n| spec | specs/a b/ |\n| status | paused |",
            "| Status | Target | Since | Spec |\n|:-|-|-|-|\n| paused | F3 | `91c0de2` | specs/a b/ |",
            r#"{"signal": {"Target": "F3", "since": "91c0de2", "spec": "specs\/a b/", "status": "paused"}}"#,
            "```json\n{\"target\": \"F3\", \"since\": \"91c0de2\",\n\"spec\": \"specs/a b/\", \"status\": \"paused\"}\n```",
            "{target: F3, since: 91c0de2, spec: specs/a b/, status: awaiting-verdict}",
            "---\ntarget: F3\nsince: 91c0de2\nspec: specs/a b/\nstatus: paused\n---\nTest status: green",
            "target：Ｆ３\nsince：91c0de2.\nspec：specs/a b/\nstatus：ｐａｕｓｅｄ",
            "## Target\nF3\n\n## Since\n91c0de2\n## Spec\nspecs/a b/\n## Status\npaused\n",
            "target=F2, since=1, spec=x, status=done\ntarget=F3; since=91c0de2; spec=specs/a b/; status=paused",
        ] {
            assert_eq!(parse(text), pause("91c0de2"), "{text}");
        }
    }

    #[test]
    fn a_time_keeps_its_commas_and_colons() {
        for since in ["March 2, 2026 11:14", "2026-03-02T09:14:00+01:00", "HEAD@{1}"] {
            let text = format!("target=F3, since={since}, spec=specs/a b/, status=paused");
            assert_eq!(parse(&text), pause(since));
        }
    }

    #[test]
    fn only_a_pause_is_a_signal() {
        for status in ["", "status=running", "status: not paused", "status=unpaused", "status="] {
            assert_eq!(parse(&format!("target=F3, since=a, spec=b, {status}")), Note::NoPause);
        }
    }

    #[test]
    fn a_pause_names_what_it_lacks() {
        let note = parse("target: F3\nsince:\nstatus: paused");
        assert_eq!(note, Note::Incomplete(vec!["since", "spec"]));
    }
}
