//! Whatever a spec holds besides requirements and scenarios: tasks, non-goals and design.

use regex::regex;

use super::{
    dialect::Dialect,
    document::{Document, before_subheadings, held_by, joined, until},
    names, non_goals,
    reading::Reading,
};
use crate::{
    domain::{
        path::file_name,
        spec::requirement::{HintKind, Passage, PassageKind, RequirementId},
    },
    formats::markdown::{Block, BlockKind},
};

/// A heading or task whose citations hold for the blocks under it.
struct Scope {
    end: usize,
    requirements: Vec<RequirementId>,
}

pub(super) fn read(document: &Document, dialect: &Dialect, reading: &mut Reading) {
    let blocks = &document.blocks;
    let left_out = non_goals::among(blocks);
    let lists_tasks = regex!("(?i)task|todo").is_match(file_name(document.path));
    let mut scopes: Vec<Scope> = Vec::new();
    let mut header: &[String] = &[];
    let mut next = 0;
    for (index, block) in blocks.iter().enumerate() {
        if index < next {
            continue;
        }
        scopes.retain(|scope| index < scope.end);
        let held = held_by(block, &blocks[index + 1..]);
        let (kind, details) = match task(block, held, lists_tasks) {
            _ if left_out[index] => (PassageKind::NonGoal, &[][..]),
            Some((is_done, details)) => {
                let length = left_out[index + 1..].iter().take(details.len());
                let length = length.take_while(|is_left_out| !**is_left_out).count();
                (PassageKind::Task { is_done }, &details[..length])
            }
            None => (PassageKind::Design, &[][..]),
        };
        let is_task = matches!(kind, PassageKind::Task { .. });
        let text = if block.is_code() { block.text.clone() } else { joined(&block.text, details) };
        let citing = match &block.kind {
            BlockKind::Row { cells, is_header: true } => {
                header = cells;
                continue;
            }
            BlockKind::Row { cells, .. } => under_headers(header, cells),
            BlockKind::Heading(_) if !is_task => format!("{text}; {}", coverage_lines(held)),
            _ => text.clone(),
        };
        let mut requirements = (dialect.cited)(&reading.spec, &citing);
        if let Some(scope) = scopes.last().filter(|_| requirements.is_empty()) {
            requirements.clone_from(&scope.requirements);
        }
        if !held.is_empty() {
            scopes.push(Scope { end: index + 1 + held.len(), requirements: requirements.clone() });
        }

        let location = document.at(block);
        let own = || [block].into_iter().chain(details);
        let names = names::distinct(own().flat_map(names::in_block));
        let is_title = block.heading_level().is_some() && !is_task && names.is_empty();
        let is_label = left_out[index] && non_goals::is_bare_label(block);
        if is_title || is_label || text.is_empty() || reading.has_taken(&location) {
            continue;
        }
        next = index + 1 + details.len();
        // The path in a constraint may be the very place that it forbids.
        let forbids =
            !is_task && regex!(r"(?i)\b(?:must|shall|may|do) not\b|\bnever\b").is_match(&text);
        if kind != PassageKind::NonGoal && !forbids {
            // A code sample names much that it merely uses.
            let prose: Vec<_> = own().filter(|b| !b.is_code()).map(|b| b.text.as_str()).collect();
            reading.hint(&prose.join("\n"), &requirements, HintKind::Plan, &location);
        }
        reading.spec.passages.push(Passage { kind, text, names, requirements, location });
    }
}

/// If `block` is a task: whether it is done, and the blocks that detail it.
fn task<'a>(block: &Block, held: &'a [Block], lists_tasks: bool) -> Option<(bool, &'a [Block])> {
    let is_labelled = regex!(r"(?i)^\W*(?:task|タスク|T-?)\s*[0-9]").is_match(&block.text);
    if let Some(is_ticked) = block.is_ticked {
        let details = until(held, |detail| detail.is_ticked.is_some());
        return (lists_tasks || is_labelled).then_some((is_ticked, details));
    }
    block.heading_level()?;
    let is_numbered = lists_tasks && regex!(r"^[0-9]+\.").is_match(&block.text);
    let details = before_subheadings(held);
    let only_groups =
        details.is_empty() || (lists_tasks && held.iter().any(|below| below.is_ticked.is_some()));
    let is_done =
        regex!(r"✅|✓|\[[xX]\]|\bDONE\b|(?i)\((?:done|completed?)\)").is_match(&block.text);
    ((is_labelled || is_numbered) && !only_groups).then_some((is_done, details))
}

/// Lines such as "Covers: F2" speak for their whole section, unless they are part of a task.
fn coverage_lines(section: &[Block]) -> String {
    let label = regex!(r"(?i)^\W*(?:covers|validates|implements|satisfies|requirements?|要件)\b");
    let own =
        before_subheadings(section).iter().filter(|b| b.nesting <= 1 && b.is_ticked.is_none());
    let lines = own.filter(|block| !block.is_code()).flat_map(|block| block.text.lines());
    lines.filter(|line| label.is_match(line)).collect::<Vec<_>>().join("; ")
}

/// A bare `1.2` is an id in a column headed "Requirements".
fn under_headers(header: &[String], cells: &[String]) -> String {
    let labelled = header.iter().zip(cells).map(|(title, cell)| {
        let lead =
            if regex!(r"(?i)\breq(?:uirement)?s?\b|要件").is_match(title) { "req " } else { "" };
        format!("{lead}{cell}; ")
    });
    labelled.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::spec::testing::{hints, spec};

    fn passages(name: &str, text: &str) -> Vec<(PassageKind, String)> {
        let passages = spec(&[("requirements.md", "- F1 Exports\n"), (name, text)]).passages;
        passages.into_iter().map(|passage| (passage.kind, passage.text)).collect()
    }

    #[test]
    fn a_task_holds_its_bullets_but_not_its_subtasks() {
        let text =
            "- [x] 1 Export\n  - quote\n  - [-] 1.1 Header\n\n### Task 2: Log ✅\nEach call.\n";
        let expected =
            [(true, "1 Export quote"), (false, "1.1 Header"), (true, "Task 2: Log ✅ Each call.")];
        let expected = expected.map(|(is_done, text)| (PassageKind::Task { is_done }, text.into()));
        assert_eq!(passages("tasks.md", text), expected);
    }

    #[test]
    fn non_goals_stand_under_a_heading_or_a_label() {
        let text = "## Goals / Non-Goals\n**Goals:**\n- CSV\n\n**Non-Goals:**\n- PDF\n\nProse.\n\n\
                    ## Deferred loading\n- Lazy\n- Out of scope: mail\n\n## 対象外\n- 印刷\n";
        let mut found = passages("design.md", text);
        found.retain(|(kind, _)| *kind == PassageKind::NonGoal);
        let texts: Vec<_> = found.into_iter().map(|(_, text)| text).collect();
        assert_eq!(texts, ["PDF", "Out of scope: mail", "印刷"]);
    }

    #[test]
    fn a_path_in_a_non_goal_is_no_hint() {
        let text = "- F1 Exports\n\nF1 lives in a.rs.\n\n## Out of Scope\n- F1 for `src/pdf.rs`\n";
        let spec = spec(&[("requirements.md", text)]);
        assert_eq!(hints(&spec), ["F1 a.rs"]);
        assert_eq!(spec.passages[1].names, ["src/pdf.rs"]);
    }
}
