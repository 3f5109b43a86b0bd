//! Gherkin scenarios, and the requirement ids in their tags, names and comments.

use gherkin::{Feature, GherkinEnv};
use regex::{Captures, Regex, regex};

use crate::domain::{
    location::Location,
    not_read::NotRead,
    spec::requirement::{Scenario, Spec},
};

/// `start` is where the text begins: a file's first line, or a fenced block's.
pub fn scenarios(text: &str, start: &Location, spec: &Spec) -> Result<Vec<Scenario>, NotRead> {
    let lines: Vec<&str> = text.lines().collect();
    let feature = Feature::parse(normalised(&lines), GherkinEnv::default())
        .map_err(|error| NotRead::minor(&start.file, format!("not valid Gherkin: {error}")))?;
    let is_english = !names_language(&lines);
    let in_rules = feature.rules.iter().flat_map(|rule| &rule.scenarios);
    let read = |scenario: &gherkin::Scenario| {
        // One line was put on top, and positions count from 1.
        let first = scenario.position.line.saturating_sub(2);
        let last = scenario.steps.last().map_or(first, |step| step.position.line.saturating_sub(2));
        let above = lines.iter().take(first).rev().take_while(|line| is_annotation(line));
        let own = lines.iter().take(last + 1).skip(first);
        let annotated: Vec<&str> = above.chain(own).copied().collect();
        let steps = scenario.steps.iter().map(|step| {
            let below = lines.iter().skip(step.position.line.saturating_sub(1));
            let wrapped =
                below.take_while(|line| is_english && continues_step(line)).map(|line| line.trim());
            [step.keyword.trim(), &step.value]
                .into_iter()
                .chain(wrapped)
                .collect::<Vec<_>>()
                .join(" ")
        });
        let examples = scenario.examples.iter().filter_map(|examples| examples.table.as_ref());
        let rows =
            examples.flat_map(|table| &table.rows).map(|row| format!("| {} |", row.join(" | ")));
        Scenario {
            name: scenario.name.trim().to_owned(),
            steps: steps.chain(rows).collect(),
            tags: tags_at_end(&lines[..first.min(lines.len())]),
            requirements: spec.mentioned_in(&annotated.join("\n").replace('#', "# ")),
            location: Location::new(start.file.clone(), start.line + first as u32),
        }
    };
    Ok(feature.scenarios.iter().chain(in_rules).map(read).collect())
}

/// The `@words` in the annotations with which `lines` end.
pub(super) fn tags_at_end(lines: &[&str]) -> Vec<String> {
    let annotations = lines.iter().rev().take_while(|line| is_annotation(line));
    let words = annotations.flat_map(|line| line.split_whitespace());
    words.filter_map(|word| word.strip_prefix('@')).map(str::to_owned).collect()
}

/// A wrapped line of a step, or a row of its table.
fn continues_step(line: &str) -> bool {
    let line = line.trim();
    line.starts_with('|') || !(line.is_empty() || is_annotation(line) || keyword().is_match(line))
}

fn keyword() -> &'static Regex {
    regex!(
        r"(?i)^\s*(?:(?:scenario outline|scenario|examples|example|background|rule)\s*:|(?:given|when|then|and|but|\*)\s|\|)"
    )
}

fn names_language(lines: &[&str]) -> bool {
    lines.first().is_some_and(|line| regex!(r"^#\s*language:").is_match(line))
}

fn is_annotation(line: &str) -> bool {
    line.trim_start().starts_with(['#', '@'])
}

/// What the strict parser needs, with every line kept in its place: one `Feature:` line on top,
/// keywords in their usual case, no trailing comments, and no prose or wrapped steps.
fn normalised(lines: &[&str]) -> String {
    let keyword = keyword();
    let capitalise = |found: &Captures| {
        let words = found[0].split_inclusive(' ').map(|word| {
            let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
            first.to_uppercase() + &rest.to_lowercase()
        });
        words.collect::<String>().replace(" :", ":")
    };
    if names_language(lines) {
        return format!("\n{}\n", lines.join("\n"));
    }
    let mut text = String::from("Feature: scenarios\n");
    let mut in_scenarios = false;
    for line in lines.iter().map(|line| line.trim()) {
        let found = keyword.find(line);
        in_scenarios |= found.is_some_and(|found| found.as_str().ends_with(':'));
        if in_scenarios && found.is_some() {
            text += regex!(r"\s+#\s.*$").replace(&keyword.replace(line, capitalise), "").as_ref();
        }
        text.push('\n');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::spec::requirement::Requirement;

    fn read(text: &str) -> Result<Vec<(u32, String, String)>, NotRead> {
        let start = Location::new("a.feature", 1);
        let requirement =
            |id: &str| Requirement { id: id.into(), text: String::new(), location: start.clone() };
        let spec =
            Spec { requirements: ["F1", "F2", "F3"].map(requirement).into(), ..Spec::default() };
        let ids = |s: &Scenario| s.requirements.iter().map(|id| id.as_str()).collect::<String>();
        let found = scenarios(text, &start, &spec)?;
        Ok(found.iter().map(|s| (s.location.line, s.name.clone(), ids(s))).collect())
    }

    #[test]
    fn ids_come_from_tags_titles_and_step_comments() {
        let text = "Feature: Export\n  Scenario: Header  # F1\n    Then it has one\n\n  @F2\n  \
                    Scenario: Empty\n    Given no rows\n    Then it exits 0  # F3, F9\n";
        let expected = [(2, "Header".into(), "F1".into()), (6, "Empty".into(), "F2F3".into())];
        assert_eq!(read(text).unwrap(), expected);
    }

    #[test]
    fn a_scenario_has_the_tags_just_above_it() {
        let text = "Feature: Export\n  @old\n  Scenario: A\n    Then a\n  @F2 @no-rows\n  Scenario: B\n    Then b\n";
        let found = scenarios(text, &Location::new("a.md", 7), &Spec::default()).unwrap();
        assert_eq!(found[1].tags, ["F2", "no-rows"]);
    }

    #[test]
    fn a_fragment_with_wrapped_steps_and_other_case_is_read() {
        let text =
            "My notes\n\nSCENARIO: Header\n  GIVEN a month\n    with no rows\n  then ok # F2\n";
        assert_eq!(read(text).unwrap(), [(3, "Header".into(), "F2".into())]);
    }
}
