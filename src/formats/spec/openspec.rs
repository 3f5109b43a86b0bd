//! OpenSpec changes. A requirement's id is its name, in `specs/<capability>/spec.md`.

use regex::regex;

use super::{
    dialect::{Dialect, folder_of},
    document::{Document, SpecFile, before_subheadings, joined, outline},
    reading::Reading,
};
use crate::{
    domain::{
        path::{extension, within},
        spec::requirement::RequirementId,
    },
    formats::markdown::Block,
};

pub(super) const DIALECT: Dialect = Dialect::new(place, read);

fn place(path: &str) -> Option<&str> {
    let delta = regex!(r"^((?:.*/)?changes/(?:archive/)?[^/]+)/specs/(?:[^/]+/)*spec\.md$");
    Some(delta.captures(path)?.get(1)?.as_str())
}

pub(super) fn is_delta(file: &SpecFile) -> bool {
    folder_of(&file.path, "spec.md").is_some() && has_delta_heading(&file.text)
}

fn has_delta_heading(text: &str) -> bool {
    regex!(r"(?im)^## +(?:added|modified|removed|renamed) requirements").is_match(text)
}

/// Whether `path` is among the capabilities that archiving the change at `place` copies into.
pub fn is_copy(place: &str, path: &str) -> bool {
    let found = regex!(r"^(.*/)?changes/(?:archive/)?[^/]+$").captures(place);
    let root = found.and_then(|found| found.get(1));
    root.and_then(|root| path.strip_prefix(root.as_str()))
        .is_some_and(|inner| inner.starts_with("specs/") && matches!(extension(inner), "md" | ""))
}

pub(super) fn was_archived_from(place: &str, path: &str) -> bool {
    let archived = regex!(r"^(.*changes/)archive/(?:\d{4}-\d\d-\d\d-)?([^/]+)$").captures(place);
    archived.is_some_and(|found| within(path, &format!("{}{}", &found[1], &found[2])).is_some())
}

fn read(documents: &[Document], reading: &mut Reading) {
    // By name alone, since a change may have been copied out of its `changes` folder.
    let defines = |found: &&Document| {
        documents.len() == 1
            || folder_of(found.path, "spec.md").is_some()
            || regex!("(?:^|/)specs/").is_match(found.path) && has_delta_heading(found.source)
    };
    let labelled = regex!(r"(?im)^\s*#+\s*requirement\s*[:：]\s*(\S.*?)\s*$");
    for document in documents.iter().filter(defines) {
        let lines: Vec<&str> = document.source.lines().collect();
        // Agents sometimes leave the label out, and head each requirement with its name alone.
        let is_bare = has_delta_heading(document.source) && !labelled.is_match(document.source);
        let naming = if is_bare { regex!(r"^###\s+(\S.*?)\s*$") } else { labelled };
        for (heading, section) in document.sections() {
            // From the source: a name may hold `*` or `_`, which Markdown would take for emphasis.
            let line = lines.get(heading.line as usize - 1).copied().unwrap_or_default();
            if let Some(found) = naming.captures(line) {
                read_requirement(&found[1], document, (heading, section), reading);
            }
        }
    }
}

fn read_requirement(
    name: &str,
    document: &Document,
    (heading, section): (&Block, &[Block]),
    reading: &mut Reading,
) {
    let (id, body) = (RequirementId::from(name), before_subheadings(section));
    // Two capabilities may each have a requirement of one name.
    match reading.spec.requirements.iter_mut().find(|known| known.id == id) {
        Some(known) => known.text = joined(&known.text, body),
        None => {
            let opening = if body.is_empty() { name } else { "" };
            reading.define(id.clone(), opening, document, (heading, body));
        }
    }
    for (block, steps) in outline(section).filter(|(block, _)| block.heading_level().is_some()) {
        if let Some(label) = regex!(r"(?i)^(?:scenario|シナリオ|场景)\s*[:：]").find(&block.text)
        {
            let title = &block.text[label.end()..];
            reading.add_scenario(title, vec![id.clone()], document, (block, steps));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::formats::spec::{
        marked_by,
        testing::{requirements, spec},
    };

    #[test]
    fn names_are_ids_in_every_capability() {
        let export = "## ADDED Requirements\n### Requirement: Export *.csv, *all*\nIt SHALL write.\n\n\
                      #### Scenario: Empty month\n- **WHEN** no rows\n- **THEN** a header\n\n\
                      ```\n### Requirement: Example\n```\n";
        let removed = "## REMOVED Requirements\n### Requirement: 旧形式\n**Reason**: 不要\n";
        let spec = spec(&[("specs/a/spec.md", export), ("specs/b/spec.md", removed)]);
        let expected = ["Export *.csv, *all* It SHALL write.", "旧形式 Reason: 不要"];
        assert_eq!(requirements(&spec), expected);
        assert_eq!(spec.scenarios[0].name, "Empty month");
        assert_eq!(spec.scenarios[0].steps[..2], ["WHEN no rows", "THEN a header"]);
    }

    #[test]
    fn a_delta_is_read_without_its_labels_and_under_another_file_name() {
        let bare =
            "## ADDED Requirements\n### Branding\nIt has a name.\n#### Scenario: Title\n- shown\n";
        let renamed = "## MODIFIED Requirements\n### Requirement: Tree\nIt lists.\n### Notes\n";
        let spec = spec(&[("specs/a/spec.md", bare), ("specs/b/delta.md", renamed)]);
        assert_eq!(requirements(&spec), ["Branding It has a name.", "Tree It lists."]);
    }

    #[test]
    fn the_spec_is_the_folder_of_the_change() {
        for change in ["openspec/changes/export", "openspec/changes/archive/2026-03-02-export"] {
            assert_eq!(marked_by(&format!("{change}/specs/csv/spec.md")), Some(change));
        }
    }
}
