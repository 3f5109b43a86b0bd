//! The `rules.<id>.allow` line that a finding prints. TOML would take it for part of the table above
//! it, or refuse it beside another for the same rule, so each is read as a document of its own.

use regex::regex;

/// The text without such lines, and a document for each. All keep their line numbers.
pub fn split(text: &str) -> (String, Vec<String>) {
    let (mut rest, mut pasted, mut section) = (String::new(), Vec::new(), None);
    for (index, line) in text.lines().enumerate() {
        if regex!(r"^\s*\[[^,=]*\]\s*(?:#.*)?$").is_match(line) {
            section =
                regex!(r#"(?i)^\s*\[\s*(repo\s*\.\s*(?:"[^"]*"|'[^']*'|[\w-]+))"#).captures(line);
        }
        if regex!(r"(?i)^\s*rules\.[\w-]+\.allow\s*=\s*\[.*\]\s*(?:#.*)?$").is_match(line) {
            // Under one repository's section, it holds for that repository.
            let scope = section.as_ref().map_or(String::new(), |found| format!("{}.", &found[1]));
            pasted.push(format!("{}{scope}{}", "\n".repeat(index), line.trim()));
        } else {
            rest.push_str(line);
        }
        rest.push('\n');
    }
    (rest, pasted)
}
