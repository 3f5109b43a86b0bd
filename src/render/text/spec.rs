//! What was read from a spec, as text.

use super::layout::{not_read_section, section, table};
use crate::domain::{
    not_read::NotRead,
    spec::requirement::{Passage, PassageKind, RequirementId, Spec},
    text::{clipped, counted, one_line},
};

const TEXT_WIDTH: usize = 90;
const IDS_WIDTH: usize = 48;

pub fn tasks(spec: &Spec) -> impl Iterator<Item = (&Passage, bool)> {
    spec.passages.iter().filter_map(|passage| match passage.kind {
        PassageKind::Task { is_done } => Some((passage, is_done)),
        _ => None,
    })
}

pub fn non_goals(spec: &Spec) -> impl Iterator<Item = &Passage> {
    spec.passages.iter().filter(|passage| passage.kind == PassageKind::NonGoal)
}

pub fn text(spec: &Spec, unread: &[NotRead]) -> Vec<String> {
    let short = |text: &str| one_line(text, TEXT_WIDTH);
    let ids = |ids: &[RequirementId]| {
        clipped(&ids.iter().map(RequirementId::as_str).collect::<Vec<_>>().join(" "), IDS_WIDTH)
    };
    let requirements = spec.requirements.iter().map(|r| vec![r.id.to_string(), short(&r.text)]);
    let scenarios = spec.scenarios.iter().map(|s| vec![ids(&s.requirements), short(&s.name)]);
    let task_rows = tasks(spec).map(|(task, is_done)| {
        vec![if is_done { "[x]" } else { "[ ]" }.into(), short(&task.text), ids(&task.requirements)]
    });
    let hints = spec.requirements.iter().filter_map(|requirement| {
        let own = spec.hints.iter().filter(|hint| hint.requirement == requirement.id);
        let mut names: Vec<_> = own.map(|hint| hint.names.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        (!names.is_empty()).then(|| vec![requirement.id.to_string(), names.join(", ")])
    });
    let counts = [
        counted(spec.requirements.len(), "requirement"),
        counted(spec.scenarios.len(), "scenario"),
        counted(tasks(spec).count(), "task"),
        counted(non_goals(spec).count(), "non-goal"),
    ];
    let next_step = "Open each requirement with an id, as in `- REQ-1: The export has a header.`";
    [
        vec![format!("{}: {}", spec.folders.join(", "), counts.join(", "))],
        section("Requirements", table(requirements)),
        section("Scenarios", table(scenarios)),
        section("Tasks", table(task_rows)),
        section("File hints", table(hints)),
        section("Non-goals", non_goals(spec).map(|passage| short(&passage.text))),
        not_read_section(unread),
        section("Next", spec.requirements.is_empty().then_some(next_step)),
    ]
    .concat()
}
