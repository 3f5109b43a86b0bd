//! che SPECs: tables of rules, behaviours and slices. They live outside the repository.

use regex::regex;

use super::{
    dialect::Dialect,
    document::{Document, SpecFile},
    reading::Reading,
};
use crate::{
    domain::{
        path::file_name,
        spec::requirement::{HintKind, RequirementId},
    },
    formats::markdown::{Block, BlockKind},
};

pub(super) const DIALECT: Dialect = Dialect::new(|_| None, read);

/// Versions pile up in one folder, each named by its time.
pub(super) fn is_superseded(file: &SpecFile, files: &[SpecFile]) -> bool {
    let is_version = |path| regex!(r"^\d{8}-\d{6}-spec\.md$").is_match(file_name(path));
    is_version(&file.path) && files.iter().any(|new| is_version(&new.path) && new.path > file.path)
}

fn read(documents: &[Document], reading: &mut Reading) {
    let is_spec = |found: &&Document| regex!(r"(?m)^(?:#.*§|spec_id:)").is_match(found.source);
    for document in documents.iter().filter(is_spec) {
        let mut header: &[String] = &[];
        for block in &document.blocks {
            match &block.kind {
                BlockKind::Row { cells, is_header: true } => header = cells,
                BlockKind::Row { cells, .. } => read_row(document, block, header, cells, reading),
                _ => {}
            }
        }
    }
}

fn read_row(
    document: &Document,
    row: &Block,
    header: &[String],
    cells: &[String],
    reading: &mut Reading,
) {
    let Some((first, rest)) = cells.split_first() else { return };
    let opening = regex!(r"^\s*((?:AB|B|A)-[0-9]+[a-z]?|[FR][0-9]+)(?:\W*H-OVERRIDE-[0-9]+)?\W*$");
    let Some(found) = opening.captures(first) else { return };
    let (id, text) = (RequirementId::from(&found[1]), rest.join("; "));
    if id.as_str().starts_with('F') {
        let behaviours = reading.spec.mentioned_in(&text);
        reading.hint(&text, &behaviours, HintKind::Plan, &document.at(row));
    }
    reading.define(id.clone(), &text, document, (row, &[]));
    let step = |(title, cell): (&String, &String)| {
        let keyword = regex!(r"(?i)\b(?:given|when|then)\b").find(title)?;
        Some(format!("{} {}", keyword.as_str(), cell.trim()))
    };
    let steps: Vec<String> = header.iter().zip(cells).filter_map(step).collect();
    if !steps.is_empty() {
        reading.add_steps(id.as_str(), vec![id.clone()], steps, (document, row));
    }
}

#[cfg(test)]
mod tests {
    use crate::{
        domain::spec::requirement::PassageKind,
        formats::spec::testing::{hints, requirements, spec},
    };

    #[test]
    fn reads_the_tables_of_the_newest_version() {
        let text = "---\nspec_id: notes\n---\n## §1 Why\n- **Non-goals (deferred by design):**\n  - Sharing\n\
            ## §2 Scope\n### ⛔ CANNOT TOUCH\n- `auth/**`\n### §4.2\n| Id | Given | When | Then |\n|-|-|-|-|\n\
            | **B-1** | a note | saved | listed |\n| AB-1 | no text | saved | refused |\n\n### §4.5\n\
            | Id | Name | Covers | Files |\n|-|-|-|-|\n| **F0** H-OVERRIDE-1 | Save | B-1 | `ui/new.tsx` (UI) |\n";
        let old = text.replace("AB-1", "AB-7");
        let spec = spec(&[("20260301-090000-spec.md", &old), ("20260302-090000-spec.md", text)]);
        let expected = [
            "B-1 a note; saved; listed",
            "AB-1 no text; saved; refused",
            "F0 Save; B-1; `ui/new.tsx` (UI)",
        ];
        assert_eq!(requirements(&spec), expected);
        assert_eq!(hints(&spec), ["B-1 ui/new.tsx", "F0 ui/new.tsx"]);
        assert_eq!(spec.scenarios[1].steps, ["Given no text", "When saved", "Then refused"]);
        let non_goals = spec.passages.iter().filter(|found| found.kind == PassageKind::NonGoal);
        assert_eq!(
            non_goals.map(|found| &found.text).collect::<Vec<_>>(),
            ["Sharing", "`auth/**`"]
        );
    }
}
