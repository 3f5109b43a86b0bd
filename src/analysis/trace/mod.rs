//! Which requirement each part of a change serves, in two steps.
//!
//! First, which hunks belong to the spec at all. Sure evidence comes first, and spreads along the
//! ties between hunks. What is left is judged in groups that hang together, so that one lucky word
//! does not carry an unrelated piece of work, and one terse hunk does not fall out of a related one.
//! Then `rank` weighs the requirements for each part of those hunks.

pub mod assigned;
mod declared;
mod findings;
mod follows;
mod index;
mod inferred;
mod links;
mod planned;
mod rank;
mod subject;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

pub use self::findings::untraced_findings;
use self::{
    assigned::Assignment,
    index::{Index, PLAUSIBLE, WORDS_OF_A_SUBJECT},
    links::Links,
    subject::{Known, Subject},
};
use crate::{
    analysis::{parts::Parsed, scenarios::Binder},
    domain::{
        change::Change,
        path::RepoPath,
        spec::{
            requirement::Spec,
            trace::{Trace, Tracing, Tracings},
        },
    },
    formats::spec::belongs_to,
};

/// How well work must [fit](Index::fit) the spec for its words alone to trace it.
const CONVINCING: f32 = 0.55;
/// A helper's helper follows too, but a longer chain says little.
const LONGEST_CHAIN: usize = 3;

/// `is_record` tells the files that a harness keeps about the work, which are no part of it.
pub fn trace(
    change: &Change,
    spec: &Spec,
    assignments: &[Assignment],
    is_record: impl Fn(&str) -> bool,
    parsed: Parsed,
) -> Tracings {
    let is_exempt =
        |path: &str| spec.folders.iter().any(|folder| belongs_to(folder, path)) || is_record(path);
    let (exempt, hunks): (Vec<_>, Vec<_>) =
        change.hunks().partition(|(file, _)| is_exempt(&file.path));
    let files: Vec<_> =
        change.files.iter().filter(|file| !is_exempt(&file.path)).map(|file| &**file).collect();
    let (known, index) = rayon::join(|| Known::in_files(files.iter().copied()), || Index::of(spec));
    let subjects: Vec<_> =
        hunks.par_iter().map(|(file, hunk)| Subject::new(file, hunk, &known)).collect();
    let links = Links::between(&subjects);
    let commits = declared::commits(&change.commits, spec);
    let by_place = |subject: &Subject| {
        [declared::in_commit(subject, &commits, &index), planned::by_place(subject, &index)]
            .concat()
    };

    let binder = Binder::of(spec);
    let sure = |subject: &Subject| {
        let is_believed =
            subject.stems.len() < WORDS_OF_A_SUBJECT || index.fit(&subject.stems) > 0.0;
        let labels = if is_believed { declared::in_hunk(subject, spec) } else { Vec::new() };
        [labels, declared::in_tests(subject, &binder), planned::by_new_name(subject, &index)]
            .concat()
    };
    let mut traces: Vec<Vec<Trace>> = subjects.par_iter().map(sure).collect();
    follows::along_ties(&subjects, &links, &mut traces, by_place);

    let mut is_plausible = vec![true; subjects.len()];
    for group in links.groups(|hunk| traces[hunk].is_empty()) {
        let stems = links::pooled(&subjects, &group);
        let (fit, is_slight) = (index.fit(&stems), stems.len() < WORDS_OF_A_SUBJECT);
        let is_convincing = fit >= CONVINCING && index.is_beyond_luck(&stems);
        for hunk in group {
            is_plausible[hunk] = fit >= PLAUSIBLE;
            if is_plausible[hunk] {
                traces[hunk] = by_place(&subjects[hunk]);
            } else if is_slight {
                // A commit's label does not carry a small edit that nothing else ties to the spec.
                traces[hunk] = planned::by_place(&subjects[hunk], &index);
            }
            if traces[hunk].is_empty() && is_convincing {
                traces[hunk] = inferred::traces(&subjects[hunk], &index);
            }
        }
    }
    for _ in 0..LONGEST_CHAIN {
        follows::along_ties(&subjects, &links, &mut traces, |_| Vec::new());
        if !follows::by_need(&subjects, &mut traces, |hunk| is_plausible[hunk]) {
            break;
        }
    }

    // Where nothing else in a commit is traced, its label can only be about its small edits.
    let is_traced = |path: &RepoPath| {
        subjects
            .iter()
            .zip(&traces)
            .any(|(subject, traces)| subject.file.path == *path && !traces.is_empty())
    };
    let idle: Vec<_> =
        commits.iter().filter(|(commit, _)| !commit.files.iter().any(is_traced)).cloned().collect();
    for (subject, traces) in subjects.iter().zip(&mut traces) {
        if traces.is_empty() && subject.stems.len() < WORDS_OF_A_SUBJECT {
            *traces = declared::in_commit(subject, &idle, &index);
        }
    }

    let groups = links.groups(|hunk| traces[hunk].is_empty());
    let groups =
        groups.iter().map(|group| group.iter().map(|&hunk| subjects[hunk].hunk.id).collect());
    let tracing = |traces: Vec<Trace>| {
        if traces.is_empty() { Tracing::Untraced } else { Tracing::Traced(traces) }
    };
    let belonging =
        subjects.iter().zip(traces).map(|(subject, traces)| (subject.hunk.id, tracing(traces)));
    let belonging =
        belonging.chain(exempt.iter().map(|(_, hunk)| (hunk.id, Tracing::Exempt))).collect();
    let ranked = rank::rank(change, &index, &belonging, assignments, parsed);
    Tracings::new(ranked.parts, groups, ranked.progress)
}
