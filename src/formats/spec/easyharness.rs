//! easyharness: a contract, with a plan and an SDD spec that share its stem.

use regex::regex;

use super::{dialect::Dialect, document::Document, labelled, reading::Reading};
use crate::domain::spec::requirement::{RequirementId, Spec};

pub(super) const DIALECT: Dialect = Dialect { place, read, cited };

fn place(path: &str) -> Option<&str> {
    regex!(r"(?:^|/)(?:plans/|\d{4}-\d\d-\d\d-)[^/]+-contract\.md$").is_match(path).then_some(path)
}

pub(super) fn stem(contract: &str) -> Option<&str> {
    contract.strip_suffix("-contract.md")
}

pub(super) fn is_companion(contract: &str, path: &str) -> bool {
    let ending = stem(contract).and_then(|stem| path.strip_prefix(stem));
    matches!(ending, Some(".md" | "-sdd-spec.md" | "-design.md"))
}

fn read(documents: &[Document], reading: &mut Reading) {
    for document in DIALECT.defining(documents) {
        labelled::define_all(document, definition, reading);
    }
    for document in documents {
        for (heading, steps) in document.sections() {
            let opening = regex!(r"(?i)^scenario\s*([0-9]+)\.[0-9]+[\s:：.—–-]*");
            let Some(found) = opening.captures(&heading.text) else { continue };
            // Its number shares the task with a criterion, but need not match it.
            let texts = [heading].into_iter().chain(steps).map(|block| block.text.as_str());
            let mut served = reading.spec.mentioned_in(&texts.collect::<Vec<_>>().join("\n"));
            if served.is_empty() {
                served = criteria_of(&found[1], &reading.spec);
            }
            let name = &heading.text[found[0].len()..];
            reading.add_scenario(name, served, document, (heading, steps));
        }
    }
}

fn definition(text: &str) -> Option<(RequirementId, &str)> {
    labelled::split(regex!(r"^AC-[0-9]+(?:\.[0-9]+)*[a-z]?"), text)
}

fn cited(spec: &Spec, text: &str) -> Vec<RequirementId> {
    match regex!(r"(?i)^\W*task\s*([0-9]+)").captures(text) {
        Some(task) => criteria_of(&task[1], spec),
        None => spec.mentioned_in(text),
    }
}

fn criteria_of(task: &str, spec: &Spec) -> Vec<RequirementId> {
    let opening = format!("AC-{task}.");
    let ids = spec.requirements.iter().map(|requirement| &requirement.id);
    ids.filter(|id| id.as_str().starts_with(&opening)).cloned().collect()
}

#[cfg(test)]
mod tests {
    use crate::formats::spec::testing::{hints, requirements, spec};

    #[test]
    fn files_and_scenarios_lead_to_the_criteria_of_their_task() {
        let contract = "## Task 1: Query\n- [x] AC-1.1: finds rows\n## Task 2: Writer\n\
                        ### Acceptance Criteria\n- [ ] AC-2.1: a header\n- [ ] AC-2.2: quotes\n\
                        ### Architectural Constraints\n- It must not import from `src/ui/`\n";
        let spec = spec(&[
            ("plans/export-contract.md", contract),
            ("plans/export-sdd-spec.md", "### Scenario 2.3: Empty\n- **Given** no rows\n"),
            ("plans/export.md", "### Task 2: Writer\n**Files:** `src/csv.rs`\n"),
        ]);
        assert_eq!(requirements(&spec), ["AC-1.1 finds rows", "AC-2.1 a header", "AC-2.2 quotes"]);
        assert_eq!(hints(&spec), ["AC-2.1 src/csv.rs", "AC-2.2 src/csv.rs"]);
        assert_eq!(spec.scenarios[0].requirements, ["AC-2.1".into(), "AC-2.2".into()]);
    }
}
