//! Any other Markdown whose requirements open with an id such as `REQ-12`.

use regex::regex;

use super::{dialect::Dialect, document::Document, labelled, reading::Reading};
use crate::domain::spec::requirement::RequirementId;

pub(super) const DIALECT: Dialect = Dialect::new(|_| None, read);

fn read(documents: &[Document], reading: &mut Reading) {
    let has_marker = documents.iter().any(|document| document.is_marker);
    for document in documents.iter().filter(|found| !has_marker || found.is_marker) {
        labelled::define_all(document, definition, reading);
    }
}

/// A prefix of the project's own counts only before an obligation, since tickets, decisions and
/// standards are numbered the same way.
fn definition(text: &str) -> Option<(RequirementId, &str)> {
    let usual = regex!(
        r"^(?:(?:REQ|N?FR|US|UC|AC)(?:[-_][A-Z][A-Z0-9]*)*[-_]?|(?:SC|[BSTU]R|RQ|NF|[RF]|STORY)(?:-[A-Z]+)*-)[A-Z]?[0-9]+(?:[.-][0-9]+)*[a-z]?"
    );
    let other = regex!(r"^[A-Z]{2,}(?:-[A-Z]+)*-[0-9]+(?:\.[0-9]+)*[a-z]?");
    let never = regex!(r"^(?:ADR|CVE|CWE|DD|DEC|ISO|OQ|RFC|RISK|SHA|TASK|TC|UTF)-");
    labelled::split(usual, text).or_else(|| {
        labelled::split(other, text).filter(|(id, rest)| {
            !never.is_match(id.as_str()) && regex!(r"(?i)\b(?:shall|must)\b").is_match(rest)
        })
    })
}

#[cfg(test)]
mod tests {
    use crate::formats::spec::testing::{requirements, spec};

    #[test]
    fn ids_open_items_headings_paragraphs_and_rows() {
        let text = "- REQ-12 is new\n- [REQ-12] Exports\n- FR-3: Quotes\n- CSV-1: It must end\n\n\
                    **NFR-1**: Is\nfast\n**NFR-2**: Is small\n\n#### US-001: Clerk\n##### Criteria\n- Sees it\n\n\
                    | Id | Priority | Description |\n|-|-|-|\n| REQ-13 | High | Logs |\n";
        let expected = [
            "REQ-12 Exports",
            "FR-3 Quotes",
            "CSV-1 It must end",
            "NFR-1 Is fast",
            "NFR-2 Is small",
            "US-001 Clerk Criteria Sees it",
            "REQ-13 Logs",
        ];
        assert_eq!(requirements(&spec(&[("export.md", text)])), expected);
    }

    #[test]
    fn tickets_and_standards_are_not_requirements() {
        let text = "- SHOP-41: fix the cart\n- UTF-8 must be used\n\nREQ-9 was dropped.\n";
        assert_eq!(requirements(&spec(&[("notes.md", text)])), [""; 0]);
    }
}
