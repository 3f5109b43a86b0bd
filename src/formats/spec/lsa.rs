//! lsa specs: `requirements.md`, and file hints in a conformance table.

use regex::regex;

use super::{
    dialect::{Dialect, folder_of},
    document::Document,
    labelled,
    reading::Reading,
};
use crate::{
    domain::spec::requirement::{HintKind, RequirementId},
    formats::markdown::BlockKind,
};

pub(super) const DIALECT: Dialect = Dialect::new(|path| folder_of(path, "requirements.md"), read);

fn read(documents: &[Document], reading: &mut Reading) {
    for document in DIALECT.defining(documents) {
        labelled::define_all(document, definition, reading);
    }
    for requirement in &mut reading.spec.requirements {
        requirement.text = unlabelled(&requirement.text);
    }
    for document in documents.iter().filter(|document| document.is_report()) {
        for block in &document.blocks {
            if let BlockKind::Row { cells, is_header: false } = &block.kind
                && let [cited, files, ..] = &cells[..]
            {
                let ids = reading.spec.mentioned_in(cited);
                reading.hint(files, &ids, HintKind::Report, &document.at(block));
            }
        }
    }
}

/// "(Export). The system…" reads as "Export: The system…".
fn unlabelled(text: &str) -> String {
    regex!(r"^\(([^()\d]*)\)[.:]? ").replace(text, "$1: ").into_owned()
}

/// Splits "F1 (Export). The system…" into its id and the rest.
fn definition(text: &str) -> Option<(RequirementId, &str)> {
    let opening = regex!(
        r"^[\s*]*((?i:NF|AC|[FRGN]))(\d+(?:\.\d+)*[a-z]?)(?:[.:)*]*(?:\s+|$)|[—–])[\s*—–:-]*"
    );
    let found = opening.captures(text)?;
    let id = format!("{}{}", found[1].to_uppercase(), &found[2]);
    Some((id.as_str().into(), text[found[0].len()..].trim()))
}

#[cfg(test)]
mod tests {
    use crate::{domain::spec::requirement::HintKind, formats::spec::testing::spec};

    fn defined(text: &str) -> Vec<String> {
        let requirements = spec(&[("Requirements.md", text)]).requirements;
        requirements.iter().map(|found| format!("{} {}", found.id, found.text)).collect()
    }

    #[test]
    fn reads_every_spelling_of_a_definition() {
        let text = "- F1 (Export). Writes\n  a file\n  - with a header\n- **F1b** — Quotes\n\
                    - R1. Header.** Once\n- f1.2 When empty\n- [ ] **AC1.** Exits 0\n\n\
                    | Id | Text |\n|-|-|\n| NF1 | Is fast |\n\n### G2: Logs\nEach call.\n";
        let expected = [
            "F1 Export: Writes a file with a header",
            "F1b Quotes",
            "R1 Header. Once",
            "F1.2 When empty",
            "AC1 Exits 0",
            "NF1 Is fast",
            "G2 Logs Each call.",
        ];
        assert_eq!(defined(text), expected);
    }

    #[test]
    fn a_mention_is_not_a_definition() {
        let text = "| Flow | Result |\n|-|-|\n| F1 Kickoff | starts |\n\n\
                    - D1 Use F3\n- `F4` is a key\n- F5's text\n- OQ1 Why?\n\n> - F6 quoted\n\n\
                    ```\n- F7 fenced\n```\n";
        assert_eq!(defined(text), [""; 0]);
        assert_eq!(defined("### F2 Stop\n- F2.1 Ends\n"), ["F2.1 Ends"]);
    }

    #[test]
    fn hints_come_from_requirements_tasks_and_conformance() {
        let spec = spec(&[
            (
                "requirements.md",
                "- F1 `write_header` is in `src/csv.rs:12`, not `true`\n- F2 Logs\n",
            ),
            ("tasks.md", "## Logging\n**Covers:** F2\n\n- edit src/log.rs\n"),
            ("conformance.md", "| Req | Files |\n|-|-|\n| F2 (logs) | `main.rs` |\n"),
        ]);
        let hints: Vec<_> =
            spec.hints.iter().map(|h| (h.requirement.as_str(), &*h.names, h.kind)).collect();
        let expected = [
            ("F2", "main.rs", HintKind::Report),
            ("F1", "src/csv.rs", HintKind::Plan),
            ("F1", "write_header", HintKind::Plan),
            ("F2", "src/log.rs", HintKind::Plan),
        ];
        assert_eq!(hints, expected);
    }

    #[test]
    fn fenced_scenarios_keep_their_line() {
        let text = "- F1 Exports\n\n```gherkin\nScenario: Empty\n  Then ok  # F1\n```\n";
        let spec = spec(&[("requirements.md", text)]);
        let scenario = spec.scenarios_of(&"F1".into()).next().cloned().unwrap();
        assert_eq!((&*scenario.name, scenario.location.line), ("Empty", 4));
    }
}
