//! A config file as a flat list of settings. Indentation and section headers give the nesting, so
//! one reading serves TOML, INI, YAML, JSON and configs written in JavaScript.

use regex::regex;

use super::{Source, model::Span};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Setting {
    /// The section and the keys around it, joined by `/`.
    pub context: String,
    /// The last of those keys, whole. It may be a path.
    pub parent: String,
    pub key: String,
    /// Without quotes. Each item of a list is a setting of its own.
    pub value: String,
    pub line: Span,
}

pub fn read(source: &Source) -> Vec<Setting> {
    let assignment =
        regex!(r#"^[-{\s]*(?:["']([^"']+)["']|([\w@./*-]+))\s*(?:=|:(?:\s|$)|:["\[{\d])"#);
    let (mut settings, mut section) = (Vec::new(), "");
    let mut open: Vec<(usize, &str)> = Vec::new();
    for line in (1..=source.whole().last_line).map(|line| source.line(line)) {
        let text = source.uncommented_of(line).trim_end();
        if text.is_empty() {
            continue;
        }
        if let Some(header) = regex!(r"^\[+([^\[\],]+)\]+$").captures(text).and_then(|c| c.get(1)) {
            (section, open) = (header.as_str(), Vec::new());
            continue;
        }
        let indent = text.len() - text.trim_start_matches([' ', '\t', '-']).len();
        open.retain(|(outer, _)| *outer < indent);
        let mut rest = text;
        // Tables written on one line open several keys.
        while let Some(key) = assignment.captures(rest).and_then(|c| c.get(1).or(c.get(2))) {
            open.push((indent, key.as_str()));
            rest = rest[key.end()..].trim_start_matches(['"', '\'']).trim_start()[1..].trim_start();
            if !rest.starts_with('{') {
                break;
            }
        }
        let Some(((_, key), outer)) = open.split_last() else { continue };
        let parent = outer.last().map_or(section, |(_, key)| key);
        let context = [section].into_iter().chain(outer.iter().map(|(_, key)| *key));
        let context = context.collect::<Vec<_>>().join("/");
        for item in rest.split(',') {
            let sibling = assignment.captures(item).and_then(|c| c.get(1).or(c.get(2)));
            let (key, item) = match sibling.filter(|_| text.contains('{')) {
                Some(key) => {
                    (key.as_str(), item[key.end()..].trim_start_matches(['"', ':', '=', ' ']))
                }
                None => (*key, item),
            };
            let value = item.trim().trim_start_matches("- ");
            let value = value.trim_matches(|c| "\"'[]{}(); ".contains(c));
            if !value.is_empty() {
                let (context, key, value) = (context.clone(), key.to_owned(), value.to_owned());
                settings.push(Setting { context, parent: parent.to_owned(), key, value, line });
            }
        }
    }
    settings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flat(path: &str, text: &str) -> Vec<String> {
        let settings = read(&Source::parse(path, text));
        settings.iter().map(|s| format!("{}/{}={}", s.context, s.key, s.value)).collect()
    }

    #[test]
    fn lists_and_tables_read_alike_in_every_notation() {
        assert_eq!(
            flat("a.toml", "[lint]\nignore = [\n  'E1', # why\n  'E2',\n]\n"),
            ["lint/ignore=E1", "lint/ignore=E2"]
        );
        assert_eq!(flat("a.yml", "lint:\n  disable:\n  - vet\n"), ["/lint/disable=vet"]);
        assert_eq!(
            flat("a.json", r#"{"global": {"lines": 80, "branches": 70}}"#),
            ["/global/lines=80", "/global/branches=70"]
        );
    }
}
