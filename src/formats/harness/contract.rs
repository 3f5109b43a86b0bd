//! The tasks of an easyharness contract. Its criteria and scenarios are read as a spec.

use regex::regex;

use crate::{
    domain::{
        location::Location,
        spec::{contract::Task, envelope::Term, requirement::Spec},
    },
    formats::markdown::{self, Block, BlockKind},
};

#[derive(Clone, Copy)]
enum Section {
    Constraints,
    Guards,
    Other,
}

/// The first has no number, and holds what stands outside every task.
pub fn tasks(file: &str, text: &str, spec: &Spec) -> Vec<Task> {
    let mut tasks = vec![Task::default()];
    let (mut current, mut level, mut section) = (0, 0, Section::Other);
    let mut starts = vec![(0, 0)];
    for block in markdown::blocks(text) {
        let mut body = block.text.as_str();
        if let Some(depth) = block.heading_level() {
            if let Some(found) = regex!(r"(?i)^\W*task\s*(\d+)[\s:：.—–-]*(.*)").captures(body)
            {
                let title =
                    regex!(r"(?i)\s*✅\W*(?:done)?\s*$").replace(&found[2], "").into_owned();
                tasks.push(Task { number: found[1].parse().ok(), title, ..Task::default() });
                (current, level) = (tasks.len() - 1, depth);
            } else if depth < level || (depth == level && section_named(body).is_none()) {
                current = 0;
            }
            starts.push((block.line, current));
            section = section_named(body).unwrap_or(Section::Other);
            continue;
        }
        if let Some((named, rest)) = label(&block) {
            (section, body) = (named, rest);
        }
        let task = &mut tasks[current];
        let terms = match section {
            Section::Constraints => &mut task.constraints,
            Section::Guards => &mut task.guards,
            Section::Other => continue,
        };
        let text = body.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_blank =
            regex!(r"(?i)^(?:\W*(?:none|n/?a|not applicable)\b.*|\[.*\]|\W*)$").is_match(&text);
        if !is_blank && !block.is_code() && !text.ends_with(':') {
            terms.push(Term { text, location: Location::new(file, block.line) });
        }
    }
    for criterion in spec.requirements.iter().filter(|found| *found.location.file == *file) {
        let above = starts.iter().rfind(|(line, _)| *line <= criterion.location.line);
        tasks[above.map_or(0, |(_, task)| *task)].criteria.push(criterion.id.clone());
    }
    tasks
}

fn section_named(name: &str) -> Option<Section> {
    if regex!(r"(?i)^\W*(?:(?:architectur\w+|global|general) )*constraints?\b").is_match(name) {
        Some(Section::Constraints)
    } else if regex!(r"(?i)^\W*regression(?: guards?)?\W*$").is_match(name) {
        Some(Section::Guards)
    } else {
        regex!(r"(?i)^\W*(?:acceptance criteria|test requirements?|complexity)\b")
            .is_match(name)
            .then_some(Section::Other)
    }
}

/// A section that is opened by a bold label, and not by a heading.
fn label(block: &Block) -> Option<(Section, &str)> {
    let (name, rest) = block.text.split_once(':').unwrap_or((&block.text, ""));
    let is_label = block.kind == BlockKind::Paragraph && name.split_whitespace().count() <= 3;
    section_named(name).filter(|_| is_label).map(|section| (section, rest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::spec::{self, SpecFile};

    #[test]
    fn each_task_has_its_own_terms_and_the_rest_holds_for_all() {
        let text = "# Contract\n\n## Constraints\n- No new dependencies\n\n## Task 1: Rows ✅ DONE\n\
            ### Acceptance Criteria\n- [x] AC-1.1: rows are sorted\n### Architectural Constraints\nNone\n\n\
            ## TASK 2 — CSV writer\n### Acceptance criteria\n- [ ] AC-2.1: a header\n\n\
            **Regression guard:** AC-1.1 still holds\n\n### Architectural Constraints\n- Code in `a/` must not\n  import `b/`\n\
            ### Complexity: simple\nIt is small.\n";
        let path = "plans/x-contract.md";
        let (spec, _) =
            spec::parse(path, &[SpecFile { path: path.to_owned(), text: text.to_owned() }]);
        let words =
            |terms: &[Term]| terms.iter().map(|term| &*term.text).collect::<Vec<_>>().join("|");
        let describe = |task: &Task| {
            let ids: Vec<_> = task.criteria.iter().map(|id| id.as_str()).collect();
            format!(
                "{:?} {} {ids:?} {} / {}",
                task.number,
                task.title,
                words(&task.constraints),
                words(&task.guards)
            )
        };
        assert_eq!(
            tasks(path, text, &spec).iter().map(describe).collect::<Vec<_>>(),
            [
                "None  [] No new dependencies / ",
                "Some(1) Rows [\"AC-1.1\"]  / ",
                "Some(2) CSV writer [\"AC-2.1\"] Code in `a/` must not import `b/` / AC-1.1 still holds",
            ]
        );
    }
}
