//! Kiro specs. Ids are not written out: `2.3` is the third criterion of the second requirement.

use regex::regex;

use super::{
    dialect::{Dialect, folder_of},
    document::{Document, outline, until},
    reading::Reading,
};
use crate::formats::markdown::Block;

pub(super) const DIALECT: Dialect = Dialect::new(|path| folder_of(path, "requirements.md"), read);

fn read(documents: &[Document], reading: &mut Reading) {
    for document in DIALECT.defining(documents) {
        // Where requirements are headed as such, a merely numbered heading is a chapter.
        let is_worded = document.sections().any(|(heading, _)| worded_number(heading).is_some());
        let number_of = if is_worded { worded_number } else { bare_number };
        for (heading, section) in document.sections() {
            let Some(requirement) = number_of(heading) else { continue };
            let section = until(section, |block| number_of(block).is_some());
            let list = match labelled_criteria(section) {
                Some(list) => list,
                None if is_worded || section.iter().any(is_obligation) => section,
                None => continue,
            };
            let mut last = 0;
            for (item, details) in outline(list).filter(|(item, _)| item.nesting == 1) {
                let Some(written) = item.number else { continue };
                // Markdown lets every item be written as "1.".
                last = written.max(last + 1);
                let id = format!("{requirement}.{last}");
                reading.define(id.as_str().into(), &item.text, document, (item, details));
            }
        }
    }
}

fn worded_number(block: &Block) -> Option<u32> {
    block.heading_level()?;
    let opening = regex!(
        r"(?i)^\W*(?:requirement|req\.?|要件|要求|需求|요구사항|requisito|exigence|anforderung|требование)\s*([0-9]+)(?:$|[^0-9.]|\.(?:$|[^0-9]))"
    );
    opening.captures(&block.text)?[1].parse().ok()
}

fn bare_number(block: &Block) -> Option<u32> {
    block.heading_level()?;
    regex!(r"^([0-9]+)[.:)．：](?:$|[^0-9])").captures(&block.text)?[1].parse().ok()
}

/// What follows "Acceptance Criteria", up to the next heading of its rank.
fn labelled_criteria(section: &[Block]) -> Option<&[Block]> {
    let label = regex!(
        r"(?im)^\W*(?:acceptance criteria|受け?入れ?(?:条件|基準)|验收标准|驗收標準|(?:수용|인수|승인) ?(?:기준|조건)|crit[eéè]r\w+ d.{1,2}ac\w+|akzeptanzkriterien|критерии при\w+)"
    );
    let start = section.iter().position(|block| !block.is_item() && label.is_match(&block.text))?;
    let rank = section[start].heading_level().unwrap_or(usize::MAX);
    Some(until(&section[start + 1..], |block| block.heading_level().is_some_and(|l| l <= rank)))
}

fn is_obligation(block: &Block) -> bool {
    block.number.is_some() && regex!(r"SHALL|shall|WHEN|なければならない").is_match(&block.text)
}

#[cfg(test)]
mod tests {
    use crate::formats::spec::testing::{hints, requirements, spec};

    const EXPORT: &str = "## 1. Introduction\n1. Not a criterion\n\n### Requirement 1: Export\n\
        **User Story:** As a clerk, I want a file.\n\n#### Acceptance Criteria\n\
        1. WHEN asked THEN it SHALL write\n   1. a header\n1. It SHALL quote\n\n#### Notes\n\
        1. Not one either\n\n### Requirement 3\n#### Acceptance Criteria\n1. It SHALL log\n";

    #[test]
    fn criteria_are_numbered_within_their_requirement() {
        let expected = [
            "1.1 WHEN asked THEN it SHALL write a header",
            "1.2 It SHALL quote",
            "3.1 It SHALL log",
        ];
        assert_eq!(requirements(&spec(&[("requirements.md", EXPORT)])), expected);
    }

    #[test]
    fn japanese_headings_are_read() {
        let text = "## 要件\n### 2. 出力\n#### 受け入れ条件\n1. 見出しをsrc/csv.rsで書く\n";
        let spec = spec(&[("requirements.md", text)]);
        assert_eq!(requirements(&spec), ["2.1 見出しをsrc/csv.rsで書く"]);
        assert_eq!(hints(&spec), ["2.1 src/csv.rs"]);
    }

    #[test]
    fn a_task_serves_what_it_cites_and_not_its_own_number() {
        let tasks = "- [x] 3.1 Write\n  - Add src/csv.rs\n  - _Requirements: 1_\n\
                     - [ ]* 1.1 Log in `log.rs`\n  - _Requirements:_ 3.1\n- [ ] 1.2 Tidy `a.rs`\n";
        let spec = spec(&[("requirements.md", EXPORT), ("tasks.md", tasks)]);
        assert_eq!(hints(&spec), ["1.1 src/csv.rs", "1.2 src/csv.rs", "3.1 log.rs"]);
        let story = spec.passages.iter().find(|passage| passage.text.contains("clerk")).unwrap();
        assert_eq!(story.requirements, ["1.1".into(), "1.2".into()]);
    }
}
