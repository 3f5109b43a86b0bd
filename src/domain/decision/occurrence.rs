//! Identical hits in one file are numbered from the top, so adding or removing one renumbers the
//! rest. A decision therefore notes which of them it was about, and takes its id along.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use serde::{Deserialize, Serialize};

use super::line_context::LineContext;
use crate::domain::{
    change::{Change, FileChange},
    findings::{
        finding::{Finding, FindingId},
        rule::Rule,
    },
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Occurrence {
    /// The id of the first duplicate, which depends on their content alone.
    family: FindingId,
    #[serde(flatten)]
    context: LineContext,
}

impl Occurrence {
    /// `raised` are the change's findings as the rules numbered them.
    pub fn of(finding: &Finding, raised: &[Finding], change: &Change) -> Option<Self> {
        let file = change.files.iter().find(|file| *file.path == *finding.location.file)?;
        let is_it = |index: &usize| {
            let found = &raised[*index];
            (found.rule, &found.location, &found.message)
                == (finding.rule, &finding.location, &finding.message)
        };
        let duplicates =
            families(raised, file).into_iter().find(|duplicates| duplicates.iter().any(is_it))?;
        let lines: Vec<_> = duplicates.iter().map(|index| raised[*index].location.line).collect();
        let text: Vec<_> = file.new_text.lines().collect();
        let context = LineContext::take(&text, finding.location.line, &lines);
        Some(Self { family: raised[duplicates[0]].id, context })
    }
}

#[derive(Debug, Clone, Default)]
pub struct Occurrences {
    by_family: HashMap<FindingId, Vec<(FindingId, LineContext)>>,
    files: HashSet<String>,
}

impl Occurrences {
    pub(super) fn note(&mut self, id: FindingId, file: &str, occurrence: &Occurrence) {
        let occurrences = self.by_family.entry(occurrence.family).or_default();
        occurrences.push((id, occurrence.context.clone()));
        self.files.insert(file.to_owned());
    }

    /// Gives each duplicate that was decided the id that it had then.
    pub fn restore_ids(&self, findings: &mut [Finding], change: &Change) {
        for file in change.files.iter().filter(|file| self.files.contains(&*file.path)) {
            let text: Vec<_> = file.new_text.lines().collect();
            for duplicates in families(findings, file) {
                let Some(occurrences) = self.by_family.get(&findings[duplicates[0]].id) else {
                    continue;
                };
                let hits: Vec<_> = duplicates.iter().map(|index| &findings[*index]).collect();
                for (index, id) in duplicates.iter().zip(assign(occurrences, &hits, &text)) {
                    findings[*index].id = id;
                }
            }
        }
    }
}

/// An id for each hit. The best likenesses are served first, and the rest in order.
fn assign(
    occurrences: &[(FindingId, LineContext)],
    hits: &[&Finding],
    text: &[&str],
) -> Vec<FindingId> {
    // Of several decisions on one id, the last knows best where it stands.
    let mut seen = HashSet::new();
    let mut occurrences: Vec<_> =
        occurrences.iter().rev().filter(|(id, _)| seen.insert(id)).collect();
    occurrences.reverse();
    let mut pairs = Vec::new();
    for (id, context) in &occurrences {
        let likeness = hits.iter().map(|hit| context.likeness(text, hit.location.line));
        pairs.extend(likeness.enumerate().map(|(hit, likeness)| (likeness, hit, *id)));
    }
    pairs.retain(|(likeness, ..)| *likeness > 0);
    pairs.sort_by_key(|(likeness, ..)| Reverse(*likeness));
    let (mut ids, mut taken) = (vec![None; hits.len()], HashSet::new());
    for (_, hit, id) in pairs {
        if ids[hit].is_none() && taken.insert(id) {
            ids[hit] = Some(id);
        }
    }
    taken
        .extend(occurrences.iter().filter(|(_, at)| at.may_be_gone(hits.len())).map(|(id, _)| *id));
    let first = hits[0].id;
    let usual = hits.iter().map(|hit| hit.id).chain((1..).map(|number| first.repeated(number)));
    let mut free = usual.filter(|id| taken.insert(*id));
    ids.into_iter().filter_map(|id| id.or_else(|| free.next())).collect()
}

/// The places among `findings` of each set of identical hits in `file`. Most sets hold one.
fn families(findings: &[Finding], file: &FileChange) -> Vec<Vec<usize>> {
    let is_here = |(_, found): &(_, &Finding)| *found.location.file == *file.path;
    let (untraced, hits): (Vec<_>, Vec<_>) = (findings.iter().enumerate().filter(is_here))
        .partition(|(_, found)| found.rule == Rule::UntracedHunk);

    let mut alike: HashMap<Vec<_>, Vec<usize>> = HashMap::new();
    for (index, found) in untraced {
        let Some(hunk) = file.hunks.iter().find(|hunk| Some(hunk.id) == found.hunk) else {
            continue;
        };
        let content = hunk.changed().map(|line| (line.kind.sign(), &line.text)).collect();
        alike.entry(content).or_default().push(index);
    }
    let mut families: Vec<_> = alike.into_values().collect();

    let mut left: HashMap<_, _> = hits.iter().map(|(index, found)| (found.id, *index)).collect();
    for (_, Finding { id, .. }) in hits {
        let ids = [*id].into_iter().chain((1..).map(|number| id.repeated(number)));
        families.push(ids.map_while(|id| left.remove(&id)).collect());
    }
    families.retain(|duplicates| !duplicates.is_empty());
    families
}
