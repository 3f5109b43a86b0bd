//! The stretch of a runner's output that is about one failing test.

use regex::regex;

pub struct Section<'a> {
    heading: &'a str,
    /// Without empty ones.
    pub lines: Vec<&'a str>,
}

impl Section<'_> {
    pub fn is_about(&self, title: &str) -> bool {
        has_word(self.heading, title)
    }
}

/// Whether `title` stands in the line, and not only as the start of a longer name.
pub fn has_word(line: &str, title: &str) -> bool {
    let mut after = line.split(title).skip(1);
    after.any(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
}

pub fn all(output: &str) -> Vec<Section<'_>> {
    let opens = regex!(
        r"^\s*(?:_+ [^_ ].* _+$|_{3,} |-{3,} |● |FAIL |\d+\) |(?:FAIL|ERROR): \w+ \(|not ok \d|=== RUN )"
    );
    let closes =
        regex!(r"^(?:={3}|⎯|failures:|stack backtrace:|FAIL$|Ran \d+ test|\s*# Subtest: )");
    let (mut sections, mut is_open) = (Vec::<Section>::new(), false);
    for line in output.lines().filter(|line| !line.trim_matches([' ', '-']).is_empty()) {
        if opens.is_match(line) {
            sections.push(Section { heading: line, lines: Vec::new() });
            is_open = true;
        } else if closes.is_match(line) {
            is_open = false;
        } else if is_open && let Some(last) = sections.last_mut() {
            last.lines.push(line);
        }
    }
    // Vitest lists the tests that share one error above it.
    let is_listed = |section: &Section| section.heading.trim_start().starts_with("FAIL ");
    for index in (1..sections.len()).rev() {
        if sections[index - 1].lines.is_empty() && sections[index - 1..=index].iter().all(is_listed)
        {
            sections[index - 1].lines = sections[index].lines.clone();
        }
    }
    sections.retain(|section| !section.lines.is_empty());
    sections
}
