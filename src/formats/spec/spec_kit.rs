//! spec-kit: bold ids and user stories in `spec.md`.

use regex::regex;

use super::{
    dialect::{Dialect, folder_of},
    document::{Document, joined, outline, until},
    labelled,
    reading::Reading,
};
use crate::{
    domain::spec::requirement::{RequirementId, Spec},
    formats::markdown::Block,
};

pub(super) const DIALECT: Dialect =
    Dialect { cited, ..Dialect::new(|path| folder_of(path, "spec.md"), read) };

fn read(documents: &[Document], reading: &mut Reading) {
    for document in DIALECT.defining(documents) {
        for (heading, section) in document.sections() {
            read_story(document, heading, section, reading);
        }
        labelled::define_all(document, definition, reading);
    }
}

fn definition(text: &str) -> Option<(RequirementId, &str)> {
    let id = regex!(r"^(?:N?FR|SC)(?:-[A-Z][A-Z0-9]*)*-[A-Z]*[0-9]+(?:[.-][0-9]+)*(?:-?[a-z])?");
    labelled::split(id, text)
}

fn read_story(document: &Document, heading: &Block, section: &[Block], reading: &mut Reading) {
    let opening = regex!(
        r"(?i)^\W*(?:user story|ユーザーストーリー|用户故事|US)\s*([0-9]+[a-z]?)(?-u:\b)[\s:：.—–-]*"
    );
    let Some(found) = opening.captures(&heading.text) else { return };
    let id = RequirementId::from(format!("US{}", &found[1]).as_str());
    let title = regex!(r"\s*[(（][^()]*P[0-9][)）].*").replace(&heading.text[found[0].len()..], "");
    let story = until(section, |block| {
        block.heading_level().is_some()
            || is_scenario(block)
            || regex!(r"(?i)^(why this priority|independent test|acceptance scenarios)")
                .is_match(&block.text)
    });
    reading.define(id.clone(), &format!("{title}:"), document, (heading, story));
    for (item, details) in outline(section).filter(|(block, _)| is_scenario(block)) {
        let text = joined(&item.text, details);
        let steps = regex!(r"[,、]?\s+(When|Then|And) ").replace_all(&text, "\n$1 ");
        let steps = steps.lines().map(str::to_owned).collect();
        reading.take(document, item, details);
        reading.add_steps(&text, vec![id.clone()], steps, (document, item));
    }
}

fn is_scenario(block: &Block) -> bool {
    block.is_item()
        && block.nesting == 1
        && regex!(r"(?s)(?:Given|When|GIVEN|WHEN|前提).*(?:[Tt]hen|THEN|ならば|結果)")
            .is_match(&block.text)
}

fn cited(spec: &Spec, text: &str) -> Vec<RequirementId> {
    spec.mentioned_in(&regex!(r"(?i)user story\s*([0-9])").replace_all(text, "US$1"))
}

#[cfg(test)]
mod tests {
    use crate::formats::spec::testing::{hints, requirements, spec};

    const SPEC: &str = "### User Story 1 - Export a month (Priority: P1)\nA clerk exports.\n\n\
        **Why this priority**: Tax.\n\n1. **Given** no rows, **When** it runs,\n   **Then** it ends\n\n\
        ## Requirements\n- **FR-001**: MUST write\n  - **FR-001a**: a header\n- **SC-001**: Fast\n\
        - See FR-009\n- FR-008's text\n";

    #[test]
    fn reads_ids_stories_and_their_scenarios() {
        let spec = spec(&[("spec.md", SPEC), ("checklists/requirements.md", "- F1 Is clear\n")]);
        let expected = [
            "US1 Export a month: A clerk exports.",
            "FR-001 MUST write",
            "FR-001a a header",
            "SC-001 Fast",
        ];
        assert_eq!(requirements(&spec), expected);
        assert_eq!(spec.scenarios[0].steps, ["Given no rows", "When it runs", "Then it ends"]);
        assert_eq!(spec.scenarios[0].requirements, ["US1".into()]);
    }

    #[test]
    fn a_task_points_to_its_story_or_to_the_one_it_stands_under() {
        let tasks = "- [X] T001 Set up `Cargo.toml`\n- [x] T002 [P] [US1] Write in\n  `a/csv.rs` (FR-001)\n\n\
                     ## Phase 3: User Story 1\n- [ ] T003 Edit b.rs\n";
        let spec = spec(&[("spec.md", SPEC), ("tasks.md", tasks)]);
        assert_eq!(hints(&spec), ["US1 a/csv.rs", "FR-001 a/csv.rs", "US1 b.rs"]);
    }
}
