//! What the agent was working on when it wrote some lines.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use regex::regex;
use serde::{Deserialize, Serialize};

use crate::{
    analysis::record::{StepKind, authorship, timeline::Timeline, turns},
    domain::{
        change::Change,
        path::RepoPath,
        spec::requirement::{Passage, PassageKind, RequirementId, Spec},
        text::one_line,
    },
    syntax::words,
};

/// A text that names more than this is about the whole spec.
const MOST_IDS: usize = 6;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assignment {
    pub file: RepoPath,
    /// Of the new text.
    pub lines: BTreeSet<u32>,
    pub requirements: Vec<RequirementId>,
    /// "the task “…”", "the request “…”".
    pub source: String,
}

/// For each edit, the task that was in progress, or else the request that was being answered.
pub fn all(timeline: &Timeline, change: &Change, spec: &Spec) -> Vec<Assignment> {
    let mut known: HashMap<Arc<str>, Vec<RequirementId>> = HashMap::new();
    let mut assignments: Vec<Assignment> = Vec::new();
    for (placed, turn) in turns::walk(timeline) {
        let StepKind::Edit(edit) = &placed.step.kind else { continue };
        let texts = [("task", edit.task.clone()), ("request", turn.map(|turn| turn.request))];
        let named = texts.into_iter().find_map(|(what, text)| {
            let text = text?;
            let ids = known.entry(text.clone()).or_insert_with(|| requirements_of(&text, spec));
            (!ids.is_empty())
                .then(|| (ids.clone(), format!("the {what} “{}”", one_line(&text, 60))))
        });
        let Some((requirements, source)) = named else { continue };
        let Some((file, lines)) = authorship::lines_of(edit, change) else { continue };
        match assignments.iter_mut().find(|one| one.file == file.path && one.source == source) {
            Some(known) => known.lines.extend(lines),
            None => assignments.push(Assignment {
                file: file.path.clone(),
                lines,
                requirements,
                source,
            }),
        }
    }
    assignments
}

/// Those that a task or a request names, or else that the spec's task of the same number or
/// wording is for.
fn requirements_of(text: &str, spec: &Spec) -> Vec<RequirementId> {
    let mut ids = named_in(text, spec);
    if ids.is_empty() {
        let stems = words::stems(text);
        let is_same = |title: &str| {
            let theirs = words::stems(title.lines().next().unwrap_or(""));
            let shared = theirs.keys().filter(|stem| stems.contains_key(*stem)).count();
            shared >= 2
                && shared * 3 >= theirs.len().min(stems.len()) * 2
                && shared * 3 >= stems.len()
        };
        let of_tasks: Vec<_> = tasks(spec)
            .filter(|task| is_same(&task.text))
            .map(|task| &task.requirements[..])
            .collect();
        let alike: Vec<_> = spec
            .requirements
            .iter()
            .filter(|one| is_same(&one.text))
            .map(|one| std::slice::from_ref(&one.id))
            .collect();
        if let ([only], _) | ([], [only]) = (&of_tasks[..], &alike[..]) {
            ids = only.to_vec();
        }
    }
    if ids.len() <= MOST_IDS && ids.len() < spec.requirements.len() { ids } else { Vec::new() }
}

/// By their own ids, or by the number of a task that is for them: "T012", "task 2.1".
pub fn named_in(text: &str, spec: &Spec) -> Vec<RequirementId> {
    if !text.contains(|letter: char| letter.is_ascii_digit())
        && spec.requirements.iter().all(|one| !one.id.as_str().contains(' '))
    {
        return Vec::new();
    }
    let mut ids = spec.mentioned_in(text);
    let numbers = regex!(r"\b(T\d{2,}[a-z]?)\b|(?i:\btask) (\d+(?:\.\d+)*)").captures_iter(text);
    for number in numbers.filter_map(|found| found.get(1).or(found.get(2))).take(MOST_IDS) {
        let is_it = |task: &&Passage| {
            task.text
                .split_whitespace()
                .next()
                .is_some_and(|first| first.trim_matches(['.', ':', '*']) == number.as_str())
        };
        let of_task = tasks(spec).find(is_it).into_iter().flat_map(|task| &task.requirements);
        ids.extend(of_task.filter(|id| !ids.contains(id)).cloned().collect::<Vec<_>>());
    }
    ids
}

fn tasks(spec: &Spec) -> impl Iterator<Item = &Passage> {
    spec.passages.iter().filter(|passage| matches!(passage.kind, PassageKind::Task { .. }))
}
